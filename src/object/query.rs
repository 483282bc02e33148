//! One read: a kind, in a namespace or everywhere, perhaps narrowed.

use std::fmt;

use super::mentions::SoughtNames;
use super::{Kind, Object};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Query {
    pub kind: Kind,
    /// `None` is the whole cluster.
    pub namespace: Option<String>,
    pub filter: Filter,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Filter {
    All,
    Name(String),
    Labels(Vec<(String, String)>),
    /// The records of the Helm release of this name.
    Release(String),
    /// The same, read just before a part of that release is deleted. No watch or earlier read may stand in for it.
    Revisions(String),
    /// The record of this name, with its body. No list stands in for it, as lists ask only for metadata.
    Body(String),
    /// The whole list, with each object searched for these names. Only a search for them stands in for it.
    Mentions(SoughtNames),
    /// At most one object. It shows whether the kind has any.
    First,
    /// Only for scouting. An object's facts do not show whether it fits, so [`Query::finds`] takes any to.
    Selected(Box<Selection>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Selection {
    /// A label selector in kubectl's form.
    pub labels: Option<String>,
    pub phases: Phases,
}

/// Of pods. The phase Unknown is among both the ended and the live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Phases {
    Any,
    Ended,
    Live,
}

impl Filter {
    pub fn is_a_whole_list(&self) -> bool {
        matches!(self, Self::All | Self::Mentions(_))
    }
}

impl Query {
    pub fn new(kind: &Kind, namespace: Option<&str>, filter: Filter) -> Self {
        Self { kind: kind.clone(), namespace: namespace.map(str::to_owned), filter }
    }

    /// Whether an API server would return the object.
    pub fn finds(&self, object: &Object) -> bool {
        object.kind == self.kind
            && self.namespace.as_deref().is_none_or(|namespace| object.namespace() == Some(namespace))
            && match &self.filter {
                Filter::All | Filter::Mentions(_) | Filter::First | Filter::Selected(_) => true,
                Filter::Name(name) | Filter::Body(name) => *object.name == **name,
                Filter::Labels(labels) => labels.iter().all(|(key, value)| object.labels.get(key) == Some(value)),
                Filter::Release(name) | Filter::Revisions(name) => {
                    object.marks().helm_record.as_ref().is_some_and(|r| r.release == *name)
                }
            }
    }
}

/// The step, for an error: `list jobs.batch in ci`.
impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let resource = self.kind.resource_name();
        match &self.filter {
            Filter::Name(name) if self.namespace.is_some() || self.kind.namespaced() == Some(false) => {
                write!(f, "get {resource} {name}")?;
            }
            Filter::Body(name) => write!(f, "get {resource} {name}")?,
            _ => write!(f, "list {resource}")?,
        }
        self.namespace.as_ref().map_or(Ok(()), |namespace| write!(f, " in {namespace}"))
    }
}
