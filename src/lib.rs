//! A policy-driven garbage collector for Kubernetes.
//!
//! The command line and the file formats are the public interface. `docs/architecture.md` describes the inside.

mod archive;
mod cli;
mod cluster;
mod moment;
mod notify;
mod object;
mod observe;
mod plan;
mod policy;
mod printable;
mod report;
mod restore;
mod snapshot;
mod survey;
mod sweep;
mod yaml;

pub use cli::main;
