//! What went wrong in reading. It is an error, so it prints itself, also where there is no plan.

use std::fmt;

use crate::object::Query;

/// The parser's own error is never shown. It may quote the object, which may be a Secret.
pub const MALFORMED: &str = "the server's copy of it is malformed";

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Failure {
    /// With the server's or the client's error.
    Read { query: Query, error: String },
    /// A read that no printed role grants was forbidden.
    NotGranted(Query),
    /// With the object's full name.
    Malformed(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Read { query, error } => write!(f, "cannot {query}: {error}"),
            Self::NotGranted(query) => {
                let resource = query.kind.resource_name();
                write!(f, "cannot {query}: forbidden; add the permission list on {resource} to kube-gc's role")
            }
            Self::Malformed(object) => write!(f, "cannot read {object}: {MALFORMED}"),
        }
    }
}
