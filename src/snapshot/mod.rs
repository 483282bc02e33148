//! The facts and rule matches of all that was read, and how sure each read is.

mod by_uid;
mod contents;
mod coverage;
mod doubt;
mod entry;
mod failure;
mod id;
mod idle_facts;
mod interest;
mod interner;
mod namespaces;
mod narrowing;
mod read;
mod reduce;
mod releases;
mod searches;

pub use by_uid::ByUid;
pub use contents::Snapshot;
pub use coverage::Coverage;
pub use doubt::{Cause, Consequence, Doubt};
pub use entry::{Entry, Match};
pub use failure::MALFORMED;
pub use id::{Id, IdMap, IdSet, OwnerId, Target};
pub use interner::Interner;
pub use narrowing::Narrowing;
pub use read::{Read, ReadError, Unread};
pub use reduce::{Focus, Reducer};
pub use releases::Role;
