//! One table of what each rule and guard must read. The reads and the RBAC both come from it.
//!
//! Nothing here knows a plan or a verdict.

pub mod access;
mod at_stake;
mod look;
mod queries;
mod stage;
mod table;

pub(super) use at_stake::could_go;
pub(super) use look::Look;
pub(super) use queries::{lists_in_scope, reads_of_namespaces, release_queries, still_open};
pub(super) use table::Needs;
