//! What went wrong in reading. It is an error, so it prints itself, also where there is no plan.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use crate::object::Query;

/// The parser's own error is never shown. It may quote the object, which may be a Secret.
pub const MALFORMED: &str = "the server's copy of it is malformed";

const OUT_OF_TIME: &str =
    "kube-gc stopped reading, to leave time for deleting; raise --deadline, or narrow the run with -n";
/// More reads than this that failed for one cause are summed up in one line.
const MOST_ALIKE: usize = 10;

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Failure {
    /// With the server's or the client's error.
    Read {
        query: Query,
        error: String,
    },
    /// A read that no printed role grants was forbidden.
    NotGranted(Query),
    OutOfTime(Query),
    /// With the object's full name.
    Malformed(String),
}

/// The failures in words, in their order.
pub fn summed_up(failures: &[&Failure]) -> Vec<String> {
    let mut alike = HashMap::<_, Vec<_>>::new();
    for (query, cause) in failures.iter().filter_map(|failure| failure.read_and_cause()) {
        alike.entry(cause).or_default().push(query);
    }
    let line = |failure: &&Failure| {
        let Some((query, cause)) = failure.read_and_cause() else { return Some(failure.to_string()) };
        match &alike[cause][..] {
            few if few.len() == 1 || (few.len() <= MOST_ALIKE && cause != OUT_OF_TIME) => Some(failure.to_string()),
            [first, others @ ..] if *first == query => {
                let kinds = others.iter().map(|it| &it.kind).chain([&query.kind]).collect::<BTreeSet<_>>().len();
                let kinds = if kinds == 1 { "this kind".to_owned() } else { format!("{kinds} kinds in all") };
                Some(format!("cannot {query}, and {} more reads of {kinds} failed too: {cause}", others.len()))
            }
            _ => None,
        }
    };
    failures.iter().filter_map(line).collect()
}

impl Failure {
    fn read_and_cause(&self) -> Option<(&Query, &str)> {
        match self {
            Self::Read { query, error } => Some((query, error)),
            Self::OutOfTime(query) => Some((query, OUT_OF_TIME)),
            Self::NotGranted(_) | Self::Malformed(_) => None,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Read { query, error } => write!(f, "cannot {query}: {error}"),
            Self::NotGranted(query) => {
                let resource = query.kind.resource_name();
                write!(f, "cannot {query}: forbidden; add the permission list on {resource} to kube-gc's role")
            }
            Self::OutOfTime(query) => write!(f, "cannot {query}: {OUT_OF_TIME}"),
            Self::Malformed(object) => write!(f, "cannot read {object}: {MALFORMED}"),
        }
    }
}
