//! Properties of the planner over random clusters and policies. A failure names its seed.
//!
//! The oracle knows the whole generated cluster, whether the planner read it or not. It shares no code and no data
//! with the planner: it knows each reference, sign and TTL because the generator made it.

mod case;
mod claims;
mod cluster;
mod kubernetes;
mod manifest;
mod oracle;
mod own_ttl;
mod plain;
mod planning;
mod references;
mod rules;
mod scenes;
mod schedule_checks;
mod server;
mod signs;
mod tally;
mod thing;
