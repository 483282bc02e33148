//! Rules, once they are known to be sound.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::globs::Globs;
use super::time_source::TimeSource;
use super::{CollectId, Limit, Matcher, PreserveId, Selector};
use crate::object::{Cleaner, Kind, KindName, Object, Outcome, Span, Time, Ttl, known};

/// A policy's `spec.namespaces`.
#[derive(Default)]
pub struct Scope {
    pub(super) include: Option<Globs>,
    pub(super) exclude: Globs,
    pub selector: Option<Selector>,
    /// That of its file.
    pub limit: Limit,
}

pub struct Collect {
    pub id: CollectId,
    /// `POLICY/RULE`.
    pub name: String,
    pub description: Option<String>,
    pub scope: Arc<Scope>,
    pub matcher: Matcher,
    pub trigger: Trigger,
    /// The kinds that may go with a Helm release. Empty unless the rule takes releases.
    pub members: Vec<KindName>,
    pub priority: i64,
    pub ignored_guards: Vec<Ignorable>,
    pub propagation: Propagation,
    pub archive: bool,
    pub defers_to_own_ttl: bool,
    pub spares_bound_claims: bool,
    /// More than zero.
    pub keeps_volume_for: Option<Span>,
    /// Only on a timer, and more than zero.
    pub notice: Option<Span>,
    /// Only beside a notice.
    pub max_delay: Option<Span>,
    /// Its policy has the name of one in the default set, as an edited copy has too.
    pub in_default_set: bool,
}

pub struct Preserve {
    pub id: PreserveId,
    pub name: String,
    pub scope: Arc<Scope>,
    pub matcher: Matcher,
    pub period: Ttl,
    pub last: Option<Last>,
    pub yields_to_threshold: bool,
    pub yields_to_owner: bool,
}

pub struct Last {
    pub count: usize,
    pub per: Vec<Per>,
}

pub enum Trigger {
    AfterFinished(OutcomeTtl),
    AfterOwnerFinished(OwnersTtl),
    Orphaned(OrphanAge),
    AfterCreation(Ttl),
    After(LatestTtl),
    Unused(Span),
    ExpiryMarks(Vec<Cleaner>),
    Threshold(Threshold),
}

pub struct OwnersTtl {
    pub ttl: OutcomeTtl,
    pub owners: Vec<OwnerEntry>,
}

pub struct OrphanAge {
    pub min_age: Span,
    pub owners: Vec<OwnerEntry>,
}

pub struct LatestTtl {
    pub ttl: Ttl,
    pub latest_of: Vec<TimeSource>,
}

/// `None` means that the rule does not apply to that outcome.
pub struct OutcomeTtl {
    pub(super) succeeded: Option<Ttl>,
    pub(super) failed: Option<Ttl>,
    pub(super) evicted: Option<Ttl>,
}

pub struct Threshold {
    pub max: usize,
    /// `max` less the headroom.
    pub target: usize,
    pub per: Vec<Per>,
    pub fair_across: Option<FairAcross>,
    pub min_age: Span,
    /// Those of the rule's kinds that never finish. Each object of these counts, from its creation.
    pub unfinishing: Vec<KindName>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FairAcross {
    Namespace,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Per {
    Namespace,
    Owner,
    Outcome,
    Label(String),
}

pub struct OwnerEntry {
    /// Its place among the entries of all rules.
    pub id: usize,
    /// Empty for a Helm release.
    pub kinds: Vec<KindName>,
    pub selector: Option<Selector>,
    pub link: Link,
}

pub enum Link {
    References,
    SameLabels(Vec<String>),
    NameInLabel(String),
    NameInAnnotation(String),
    SameName,
    Named(Place),
    HelmRelease(Place),
    HelmReleaseInLabel(String),
    /// The replica of a StatefulSet that a claim was made for. The entry's kinds are StatefulSet and the autoscalers.
    Replica,
}

/// A name in one namespace, or in any.
pub struct Place {
    pub namespace: Option<String>,
    pub name: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Propagation {
    #[default]
    Background,
    Foreground,
    Orphan,
}

/// The guards that `ignoreGuards` may name.
#[derive(Clone, Copy, PartialEq)]
pub enum Ignorable {
    Active,
    ActiveOwner,
    UnknownOwner,
    InUse,
    GitOps,
    DeleteHooks,
    Managed,
    Mentioned,
}

impl Scope {
    /// By `include` and `exclude`. The selector needs the Namespace, and is tested apart.
    pub fn admits_name(&self, namespace: &str) -> bool {
        self.includes(namespace) && !self.exclude.matches(namespace)
    }

    fn includes(&self, namespace: &str) -> bool {
        self.limit.admits(Some(namespace)) && self.include.as_ref().is_none_or(|include| include.matches(namespace))
    }

    /// `include` and `exclude` say nothing of what is in no namespace.
    pub fn admits(&self, home: Option<&str>) -> bool {
        home.map_or(!self.limit.is_set(), |home| self.admits_name(home))
    }

    /// It has `include` or `selector`.
    pub fn is_narrowed(&self) -> bool {
        self.include.is_some() || self.selector.is_some()
    }

    pub fn names_literally(&self, namespace: &str) -> bool {
        self.limit.opens(namespace) && self.include.iter().flat_map(Globs::patterns).any(|pattern| pattern == namespace)
    }
}

impl Collect {
    pub fn ignores(&self, guard: Ignorable) -> bool {
        self.ignored_guards.contains(&guard)
    }

    /// An object that is due by this time concerns the rule now: it goes, or gets its notice.
    pub fn notice_horizon(&self, now: Time) -> Time {
        self.notice.map_or(now, |notice| now.saturating_plus(notice))
    }

    pub fn takes_as_a_member(&self, kind: &Kind) -> bool {
        self.members.iter().any(|name| name.same_as_kind(kind))
    }

    pub fn writes_stamps(&self) -> bool {
        self.notice.is_some() || self.trigger.is_unused_for() || self.times_deploys()
    }

    /// Whether it counts from the last deploy in a Namespace.
    pub fn times_deploys(&self) -> bool {
        self.trigger.counts_from_the_last_deploy()
            && self.matcher.kinds.iter().any(|name| name.guess().is(known::NAMESPACE))
    }

    /// The name of its policy.
    pub fn policy(&self) -> &str {
        self.name.split_once('/').map_or(&self.name, |(policy, _)| policy)
    }

    /// Whether the rule could have stamped the object, by what cannot change: its kind, namespace and name.
    /// The printed RBAC allows to patch these. `exclude` is left aside: it is how a team that was warned gets exempted.
    pub fn may_stamp(&self, object: &Object) -> bool {
        self.writes_stamps()
            && self.matcher.takes_kind(&object.kind)
            && object.home().map_or(!self.scope.limit.is_set(), |home| self.scope.includes(home))
            && self.matcher.literal_names().is_none_or(|names| names.iter().any(|name| **name == *object.name))
    }

    /// It can take an object with no owner, and heeds this guard.
    pub fn asks_about_unowned(&self, guard: Ignorable) -> bool {
        let needs_an_owner = !self.matcher.owner_kinds().is_empty() || self.trigger.follows_owner_references();
        !needs_an_owner && !self.ignores(guard)
    }

    /// Whether it can delete an object of the kind by a request of its own.
    pub fn may_take(&self, kind: &Kind) -> bool {
        self.matcher.kinds.iter().any(|name| name.same_as_kind(kind)) || self.takes_as_a_member(kind)
    }

    /// Whether Kubernetes can take anything along. A Namespace is emptied whatever the propagation policy.
    pub fn may_cascade(&self) -> bool {
        self.propagation != Propagation::Orphan || self.may_take(&Kind::of(known::NAMESPACE))
    }
}

impl Trigger {
    pub fn owners(&self) -> &[OwnerEntry] {
        match self {
            Self::AfterOwnerFinished(OwnersTtl { owners, .. }) | Self::Orphaned(OrphanAge { owners, .. }) => owners,
            _ => &[],
        }
    }

    /// It applies only to an object that has an ownerReference.
    pub fn follows_owner_references(&self) -> bool {
        !self.owners().is_empty() && self.owners().iter().all(|entry| matches!(entry.link, Link::References))
    }

    /// It counts from when the object was already done with. Under any other timer, only age shows that.
    pub fn is_a_grace_period(&self) -> bool {
        let is_of_a_leftover_claim =
            |entry: &OwnerEntry| matches!(entry.link, Link::Replica | Link::HelmReleaseInLabel(_));
        matches!(self, Self::AfterFinished(_) | Self::AfterOwnerFinished { .. } | Self::Unused(_))
            || self.owners().iter().any(is_of_a_leftover_claim)
    }

    pub fn counts_replicas(&self) -> bool {
        self.owners().iter().any(|entry| matches!(entry.link, Link::Replica))
    }

    pub fn is_unused_for(&self) -> bool {
        matches!(self, Self::Unused(_))
    }

    /// Empty unless it is `ttlAfter`.
    pub fn time_sources(&self) -> &[TimeSource] {
        match self {
            Self::After(after) => &after.latest_of,
            _ => &[],
        }
    }

    pub fn counts_from_the_last_deploy(&self) -> bool {
        self.time_sources().contains(&TimeSource::LastDeploy)
    }

    pub fn heeds_other_cleaners(&self) -> bool {
        matches!(self, Self::ExpiryMarks(from) if from.iter().any(|cleaner| *cleaner != Cleaner::KubeGc))
    }

    pub fn threshold(&self) -> Option<&Threshold> {
        match self {
            Self::Threshold(threshold) => Some(threshold),
            _ => None,
        }
    }
}

impl Per {
    /// Whether one group of this `per` can have objects in several namespaces.
    pub fn spans_namespaces(per: &[Self]) -> bool {
        per.iter().all(|per| *per == Self::Outcome)
    }
}

impl OutcomeTtl {
    /// `None` when no outcome ever makes anything due.
    pub fn shortest(&self) -> Option<Span> {
        match [self.succeeded, self.failed, self.evicted].into_iter().flatten().min()? {
            Ttl::After(span) => Some(span),
            Ttl::Never => None,
        }
    }

    pub fn of(&self, outcome: Outcome) -> Option<Ttl> {
        match outcome {
            Outcome::Succeeded => self.succeeded,
            Outcome::Failed => self.failed,
            Outcome::Evicted => self.evicted.or(self.failed),
        }
    }
}

impl OwnerEntry {
    pub fn takes_kind(&self, kind: &Kind) -> bool {
        self.kinds.iter().any(|name| name.names(kind))
    }

    /// `named` and `helmRelease` give every object one and the same owner.
    pub fn links_everything(&self) -> bool {
        matches!(self.link, Link::Named(_) | Link::HelmRelease(_))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(f, "{namespace}/{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}
