//! Identity, and the few facts that are kept of an object.

mod builtin_kinds;
mod catalog;
mod containers;
pub mod deploys;
mod finish;
pub mod helm;
mod idle_facts;
pub mod job;
mod kind;
mod labels;
mod marks;
mod mentions;
mod origin;
pub mod pod;
mod query;
pub mod resources;
mod shared;
pub mod stamps;
pub mod storage;
pub mod time;
mod uses;
mod version;
pub mod wire;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

pub use builtin_kinds::builtin_kind_names;
pub use catalog::{Catalog, Presence, Resource};
pub use containers::{ContainerLog, Containers};
pub use finish::{Clock, Finish, Outcome, RunState, WhyUnknown};
pub use idle_facts::{IdleFacts, SourcedTime};
pub use kind::{Kind, KindName, KindNameError, known};
pub use labels::{Label, LabelSource, Labels};
pub use marks::{Asked, Cleaner, KEEP, KEEP_UNTIL, Marks, PauseMark, Retention, Tracking};
pub use mentions::{Mention, Mentions, SoughtNames, is_mentionable};
pub use origin::{Origin, Pause};
pub use query::{Filter, Phases, Query, Selection};
pub use resources::{Amounts, Holding};
pub use shared::Shared;
pub use stamps::Stamps;
pub use time::{AsOf, Due, Span, Time, Ttl};
pub use uses::{Location, Scaling, Usage, Use, service_selector};
pub use version::Version;

/// What planning needs to know of one object. It is small, because 150,000 are held at once.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub kind: Kind,
    pub namespace: Option<Shared<str>>,
    pub name: Box<str>,
    /// Empty in a plain manifest.
    pub uid: Box<str>,
    pub resource_version: Version,
    pub created: Option<Time>,
    pub terminating: bool,
    pub has_finalizers: bool,
    pub has_orphan_finalizer: bool,
    pub owners: Shared<[OwnerRef]>,
    pub state: RunState,
    /// Only the labels that something will ask for.
    pub labels: Labels,
    pub marks: Option<Box<Marks>>,
    pub usage: Arc<Usage>,
    /// For reports alone.
    pub holding: Option<Arc<Holding>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OwnerRef {
    pub kind: Kind,
    pub name: Box<str>,
    pub uid: Box<str>,
    pub controller: bool,
}

pub const SYSTEM_NAMESPACES: [&str; 3] = ["kube-system", "kube-public", "kube-node-lease"];

pub fn is_namespace_name(text: &str) -> bool {
    let edge = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    text.len() <= 63 && text.starts_with(edge) && text.ends_with(edge) && text.chars().all(|c| edge(c) || c == '-')
}

/// Whether it is a name that an object of most kinds can have.
pub fn could_be_a_name(text: &str) -> bool {
    text.len() <= 253
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.'))
}

impl Object {
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// The namespace that it counts as inside. A Namespace is inside itself.
    pub fn home(&self) -> Option<&str> {
        if self.kind.is(known::NAMESPACE) { Some(&self.name) } else { self.namespace() }
    }

    /// A mark on a Namespace or a volume is not a tenant's, so `maxDelay` never ends it.
    pub fn has_lasting_marks(&self) -> bool {
        self.kind.is(known::NAMESPACE) || self.kind.is(known::VOLUME)
    }

    /// When a run finished, or when anything else was created.
    pub fn aged_since(&self) -> Option<Time> {
        if self.state == RunState::NotARun { self.created } else { self.state.finish().map(|finish| finish.at) }
    }

    /// The read that finds it by name.
    pub fn query(&self) -> Query {
        let stored = self.stored();
        Query::new(&stored.kind, self.namespace(), Filter::Name(stored.name.to_string()))
    }

    /// The object as a server knows it. For a Helm release that is its newest record, whose UID and version it has.
    pub fn stored(&self) -> Cow<'_, Self> {
        match self.release() {
            Some(release) => Cow::Owned(Self {
                kind: release.store.clone(),
                name: release.record.clone(),
                marks: None,
                ..self.clone()
            }),
            None => Cow::Borrowed(self),
        }
    }

    pub fn release(&self) -> Option<&helm::Release> {
        self.marks().release.as_deref()
    }

    pub fn marks(&self) -> &Marks {
        static NONE: Marks = Marks::NONE;
        self.marks.as_deref().unwrap_or(&NONE)
    }

    pub fn idle_facts(&self) -> &IdleFacts {
        static NONE: IdleFacts = IdleFacts::NONE;
        self.marks().idle.as_deref().unwrap_or(&NONE)
    }

    pub fn stamps(&self) -> &Stamps {
        &self.marks().stamps
    }

    /// `Kind/name`, for a sentence in which the namespace is plain.
    pub fn short(&self) -> String {
        format!("{}/{}", self.kind.label(), self.name)
    }

    /// `Kind/namespace/name` for people, with the kind as [`Kind::label`] has it.
    pub fn label(&self) -> String {
        self.namespace().map_or_else(|| self.short(), |home| format!("{}/{home}/{}", self.kind.label(), self.name))
    }
}

/// `Kind/namespace/name`, or `Kind/name` for a cluster-scoped object.
impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.namespace() {
            Some(namespace) => write!(f, "{}/{namespace}/{}", self.kind.name(), self.name),
            None => write!(f, "{}/{}", self.kind.name(), self.name),
        }
    }
}

impl OwnerRef {
    /// Whether an object of the right kind and name is the one meant. Plain manifests have no UIDs.
    pub fn means(&self, object: &Object) -> bool {
        self.uid == object.uid || self.uid.is_empty() || object.uid.is_empty()
    }
}

impl fmt::Display for OwnerRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.kind.label(), self.name)
    }
}
