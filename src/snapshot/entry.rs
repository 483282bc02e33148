//! One object's facts, with the rules that it matched while it was still whole.

use std::sync::Arc;

use super::doubt::Doubt;
use super::id::Target;
use crate::object::helm::{PackedBody, ReleaseBody};
use crate::object::stamps::NOTICE_LABEL;
use crate::object::{Finish, Kind, Mentions, Object, RunState, Shared, WhyUnknown};

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub object: Object,
    /// All but `outcome` and `namespaces.selector` has been tested.
    pub matches: Shared<[Match]>,
    /// `None` if it would be empty, so that equal entries compare so.
    pub(super) extras: Option<Box<Extras>>,
}

// A snapshot holds 150,000 at once. Box or share what would make this larger.
const _: () = assert!(size_of::<Entry>() <= 152);

/// What few entries have.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Extras {
    pub main_exits: Option<MainExits>,
    pub record: Option<Box<RecordParts>>,
    /// What a search found in it, on its way to the snapshot's `searches`.
    pub mentions: Option<Box<Mentions>>,
}

/// What is kept of a Helm record when some rule names `Release.helm.sh`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct RecordParts {
    /// The release's entry if this were its only record. It has no version, so that it compares by its facts.
    pub as_a_release: Entry,
    pub body: Option<Body>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Body {
    /// From a dump, which is read before it is known which releases would go.
    Packed(PackedBody),
    Decoded(Arc<Result<ReleaseBody, &'static str>>),
}

/// The states that a pod can have. Which one holds depends on its Namespace's labels, and those can change.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct MainExits {
    pub by_phase: RunState,
    /// With the index of each Pod lifecycle that fits.
    pub by_lifecycle: Box<[(usize, RunState)]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Match {
    pub target: Target,
    /// Set when it could not be told whether the object matches.
    pub doubt: Option<Doubt>,
}

impl Entry {
    pub fn key(&self) -> (Option<&str>, &Kind, &str) {
        (self.object.namespace(), &self.object.kind, &self.object.name)
    }

    /// The object could not be parsed in full.
    pub fn is_malformed(&self) -> bool {
        matches!(&self.object.state, RunState::Unknown(why) if **why == WhyUnknown::Malformed)
    }

    pub fn has_mentions(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.mentions.is_some())
    }

    pub fn with_mentions(mut self, mentions: Option<Box<Mentions>>) -> Self {
        self.change_extras(|extras| extras.mentions = mentions);
        self
    }

    pub fn take_mentions(&mut self) -> Option<Box<Mentions>> {
        self.change_extras(|extras| extras.mentions.take())
    }

    pub(super) fn change_extras<T>(&mut self, change: impl FnOnce(&mut Extras) -> T) -> T {
        let mut extras = self.extras.take().map(|extras| *extras).unwrap_or_default();
        let result = change(&mut extras);
        self.extras = extras.unless_empty();
        result
    }

    pub(super) fn main_exits(&self) -> Option<&MainExits> {
        self.extras.as_ref()?.main_exits.as_ref()
    }

    fn record(&self) -> Option<&RecordParts> {
        self.extras.as_ref()?.record.as_deref()
    }

    pub(super) fn as_a_release(&self) -> Option<&Entry> {
        Some(&self.record()?.as_a_release)
    }

    pub(super) fn body(&self) -> Option<&Body> {
        self.record()?.body.as_ref()
    }

    /// For the answer to a `Filter::Body`. Only what the body lists is kept, and never its values.
    pub fn with_its_body_decoded(mut self, json: &str) -> Self {
        if let Some(record) = self.extras.as_mut().and_then(|extras| extras.record.as_mut()) {
            record.body = Some(Body::Decoded(Arc::new(PackedBody::of(&self.object.kind, json).decode())));
        }
        self
    }

    pub fn may_own(&self, owners_entry: usize) -> bool {
        self.matches.iter().any(|found| found.target == Target::Owner(owners_entry))
    }

    /// Whether the two would get the same verdict. Every fact counts, including any that is added later, apart from
    /// the resources that it holds.
    pub fn has_the_facts_of(&self, other: &Self) -> bool {
        let resource_version = other.object.resource_version.clone();
        let holding = other.object.holding.clone();
        let object = Object { resource_version, holding, ..self.object.clone() };
        Self { object, ..self.clone() } == *other
    }

    pub fn differs_only_in_stamps(&self, other: &Self) -> bool {
        let unstamped = |entry: &Self| {
            let marks = entry.object.marks().without_stamps();
            let labels = entry.object.labels.without(NOTICE_LABEL);
            Self { object: Object { marks: Some(marks.into()), labels, ..entry.object.clone() }, ..entry.clone() }
        };
        self.object.stamps() != other.object.stamps() && unstamped(self).has_the_facts_of(&unstamped(other))
    }

    /// For a dependent that was read again. Its owners are left out, as they go one by one.
    pub fn may_go_as_planned(&self, then: &Self) -> bool {
        let object = Object { owners: then.object.owners.clone(), ..self.object.clone() };
        self.object.uid == then.object.uid
            && (self.object.terminating || Self { object, ..self.clone() }.has_the_facts_of(then))
    }
}

impl Extras {
    pub fn unless_empty(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }
}

impl MainExits {
    /// Where several Pod lifecycles hold, the run ends with the last of their containers.
    pub fn state(&self, lifecycle_holds: impl Fn(usize) -> Result<bool, Doubt>) -> RunState {
        let mut end: Option<Finish> = None;
        for (index, state) in &self.by_lifecycle {
            match (lifecycle_holds(*index), state) {
                (Err(_), _) => return RunState::unknown(WhyUnknown::NamespaceInDoubt),
                (Ok(false), _) => {}
                (Ok(true), RunState::Finished(exit)) => {
                    let other = end.unwrap_or(*exit);
                    end = Some(Finish { outcome: exit.outcome.max(other.outcome), at: exit.at.max(other.at), ..*exit });
                }
                (Ok(true), unfinished) => return unfinished.clone(),
            }
        }
        end.map_or_else(|| self.by_phase.clone(), RunState::Finished)
    }
}
