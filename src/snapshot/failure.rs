//! What went wrong in reading. It is an error, so it prints itself, also where there is no plan.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use crate::object::{Kind, Query};

/// The parser's own error is never shown. It may quote the object, which may be a Secret.
pub const MALFORMED: &str = "the server's copy of it is malformed";
const OUT_OF_TIME: &str =
    "kube-gc stopped reading, to leave time for deleting; raise --deadline, or narrow the run with -n";
/// If more of Kubernetes' own kinds than this fail for one cause, they are summed up in one line.
const MOST_ALIKE: usize = 10;
const MOST_KINDS_NAMED: usize = 5;

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Failure {
    /// With the server's or the client's error.
    Read {
        query: Query,
        error: String,
    },
    Forbidden {
        query: Query,
        error: String,
    },
    OutOfTime(Query),
    /// With the object's full name.
    Malformed(String),
}

/// What `--tolerate-unread` makes of a failed read.
#[derive(Clone, Copy, PartialEq)]
pub enum Tolerance {
    Impossible,
    /// The flag could cover the kind, and does not.
    Possible,
    Granted,
}

/// What the failures of one line have in common. One fault, such as an old role, makes hundreds of reads fail.
#[derive(PartialEq, Eq, Hash)]
enum Fault<'a> {
    Role,
    OutOfTime,
    ApiGroup(&'a str),
    Kind(&'a Kind),
    Error(&'a str),
    Object(&'a str),
}

/// The failures in words, in their order, with one line for each fault.
pub fn summed_up<'a>(failures: &[(&'a Failure, Tolerance)]) -> Vec<String> {
    let mut kinds_by_error = HashMap::<_, BTreeSet<_>>::new();
    for (failure, _) in failures {
        if let Failure::Read { query, error } = failure {
            kinds_by_error.entry(error).or_default().insert(&query.kind);
        }
    }
    let fault = |failure: &'a Failure| match failure {
        Failure::Forbidden { .. } => Fault::Role,
        Failure::OutOfTime(_) => Fault::OutOfTime,
        Failure::Read { query, .. } if query.kind.is_custom() => Fault::ApiGroup(query.kind.group()),
        Failure::Read { error, .. } if kinds_by_error[error].len() > MOST_ALIKE => Fault::Error(error),
        Failure::Read { query, .. } => Fault::Kind(&query.kind),
        Failure::Malformed(object) => Fault::Object(object),
    };
    let mut by_fault = HashMap::<_, Vec<_>>::new();
    failures.iter().for_each(|failed| by_fault.entry(fault(failed.0)).or_default().push(*failed));
    // The kinds that no flag can excuse matter most, so they are the ones to be named.
    by_fault.values_mut().for_each(|alike| alike.sort_by_key(|(_, tolerance)| *tolerance != Tolerance::Impossible));
    failures.iter().filter_map(|(failure, _)| line(&by_fault.remove(&fault(failure))?)).collect()
}

fn line(alike: &[(&Failure, Tolerance)]) -> Option<String> {
    let (first, _) = alike.first()?;
    let Some((query, cause)) = first.read_and_cause() else { return Some(first.to_string()) };
    let reads = || alike.iter().filter_map(|(failure, tolerance)| Some((failure.read_and_cause()?.0, *tolerance)));
    let mut seen = BTreeSet::from([&query.kind]);
    let others = Vec::from_iter(reads().map(|(other, _)| &other.kind).filter(|kind| seen.insert(kind)));
    let others = match (alike.len() - 1, others.len()) {
        (0, _) => String::new(),
        (1, 0) => ", and 1 more read of this kind failed too".to_owned(),
        (reads, 0) => format!(", and {reads} more reads of this kind failed too"),
        (_, kinds) => {
            let named =
                Vec::from_iter(others.iter().take(MOST_KINDS_NAMED).map(|kind| kind.resource_name())).join(", ");
            let more = if kinds > MOST_KINDS_NAMED {
                format!(" and {} more kinds", kinds - MOST_KINDS_NAMED)
            } else {
                String::new()
            };
            format!(", nor {named}{more}")
        }
    };
    let tolerable = reads().filter(|(_, tolerance)| *tolerance == Tolerance::Possible).map(|(query, _)| &query.kind);
    let remedy = glob_for(tolerable.collect()).filter(|_| !matches!(first, Failure::OutOfTime(_))).map(|glob| {
        format!(". To delete without a look at such kinds, and so risk what they hide, add --tolerate-unread '{glob}'")
    });
    Some(format!("cannot {query}{others}: {cause}{}", remedy.unwrap_or_default()))
}

/// The narrowest simple glob that has all these kinds.
fn glob_for(kinds: BTreeSet<&Kind>) -> Option<String> {
    let first = kinds.first()?;
    Some(match kinds.len() {
        1 => first.to_string(),
        _ if first.is_custom() && kinds.iter().all(|kind| kind.group() == first.group()) => {
            format!("*.{}", first.group())
        }
        _ => "*".to_owned(),
    })
}

impl Failure {
    pub fn query(&self) -> Option<&Query> {
        self.read_and_cause().map(|(query, _)| query)
    }

    fn read_and_cause(&self) -> Option<(&Query, &str)> {
        match self {
            Self::Read { query, error } | Self::Forbidden { query, error } => Some((query, error)),
            Self::OutOfTime(query) => Some((query, OUT_OF_TIME)),
            Self::Malformed(_) => None,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Read { query, error } => write!(f, "cannot {query}: {error}"),
            // The one line for all forbidden reads has the server's words, and the remedies.
            Self::Forbidden { query, .. } => write!(f, "cannot {query}: forbidden"),
            Self::OutOfTime(query) => write!(f, "cannot {query}: {OUT_OF_TIME}"),
            Self::Malformed(object) => write!(f, "cannot read {object}: {MALFORMED}"),
        }
    }
}
