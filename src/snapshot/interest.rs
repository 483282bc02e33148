//! What the policies ask of one kind, and of that kind in one namespace. Each is worked out once.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::idle_facts::IdleInterest;
use super::{Cause, Match, Target};
use crate::object::{Kind, helm, known, storage};
use crate::policy::{Limit, Link, Matcher, Nature, OwnerEntry, PolicySet, Reading, Referrer, Scope, Subject};

pub struct Interest<'p> {
    policies: &'p PolicySet,
    kind: Kind,
    pub rules: Vec<(Target, &'p Scope, &'p Matcher)>,
    owner_entries: Vec<(&'p Limit, &'p OwnerEntry)>,
    /// One with no owner can go, and a referrer may select it by any of its labels.
    pub is_selectable_when_unowned: bool,
    /// A container may wait for one by any of its labels, whether it has an owner or not.
    pub is_always_selectable: bool,
    /// Helm stores records in the kind, and some rule names `Release.helm.sh`.
    pub makes_up_releases: bool,
    /// It is StatefulSet or an autoscaler, and some rule counts replicas.
    pub has_to_do_with_scaling: bool,
    pub idle: IdleInterest,
    /// A metadata-only read would leave out something that planning needs, or the size of a disk.
    pub needs_body: bool,
    /// For the namespaces in which no file with a limit has a reference from the kind.
    usual_referrer: Rc<Referrer<'p>>,
    by_home: RefCell<FxHashMap<Box<str>, Rc<LocalInterest<'p>>>>,
}

/// With two hundred teams' files, few of the rules concern any one namespace.
pub struct LocalInterest<'p> {
    rules: Vec<(Target, &'p Matcher)>,
    owner_entries: Vec<&'p OwnerEntry>,
    pub is_run: bool,
    pub referrer: Rc<Referrer<'p>>,
}

impl<'p> Interest<'p> {
    pub fn new(policies: &'p PolicySet, kind: &Kind) -> Self {
        let collect = policies.collect.iter().map(|rule| (Target::Collect(rule.id), &*rule.scope, &rule.matcher));
        let preserve = policies.preserve.iter().map(|rule| (Target::Preserve(rule.id), &*rule.scope, &rule.matcher));
        let rules = Vec::from_iter(collect.chain(preserve).filter(|(_, _, matcher)| matcher.takes_kind(kind)));
        let entries = policies
            .collect
            .iter()
            .flat_map(|rule| rule.trigger.owners().iter().map(|entry| (&rule.scope.limit, entry)));
        let owner_entries = Vec::from_iter(entries.filter(|(_, entry)| entry.takes_kind(kind)));
        let has_to_do_with_scaling = owner_entries.iter().any(|(_, entry)| matches!(entry.link, Link::Replica));
        let idle = IdleInterest::new(policies, kind);
        let usual_referrer = Rc::new(policies.references.of_kind(kind, |_| false));
        let is_asked_for = idle.reads_body
            || has_to_do_with_scaling
            || usual_referrer.reads_body
            || policies.lifecycles.may_finish(kind)
            || rules.iter().any(|(_, _, matcher)| matcher.reads_body());
        Self {
            policies,
            kind: kind.clone(),
            rules,
            owner_entries,
            is_selectable_when_unowned: policies.references.holding(kind).any(|it| it.reading == Reading::Selector)
                && [kind, &Kind::of(known::NAMESPACE)].into_iter().any(|kind| policies.may_take_unowned(kind)),
            is_always_selectable: policies
                .references
                .holding(kind)
                .any(|it| it.reading == Reading::SelectorsInAContainer),
            makes_up_releases: helm::is_a_store(kind) && policies.names(known::RELEASE),
            has_to_do_with_scaling,
            idle,
            needs_body: !kind.is(known::SECRET)
                && (is_asked_for || storage::is_storage(kind) || kind.is(known::SERVICE)),
            usual_referrer,
            by_home: RefCell::new(FxHashMap::default()),
        }
    }

    pub fn within(&self, home: Option<&str>) -> Rc<LocalInterest<'p>> {
        let key = home.unwrap_or_default();
        if let Some(local) = self.by_home.borrow().get(key) {
            return local.clone();
        }
        let references = &self.policies.references;
        let has_a_limited_reference = references.all.iter().any(|it| {
            it.declared_by.is_some()
                && it.from.same_as_kind(&self.kind)
                && it.limits.iter().all(Limit::is_set)
                && it.reaches(home)
        });
        // Only an owner that is named, or is cluster-scoped, can be outside the namespace of what it owns.
        let is_anywhere = |entry: &OwnerEntry| {
            home.is_none() || self.kind.is(known::NAMESPACE) || matches!(entry.link, Link::Named(_))
        };
        let entries = self.owner_entries.iter().filter(|(limit, entry)| is_anywhere(entry) || limit.admits(home));
        let rules = self.rules.iter().filter(|(_, scope, _)| scope.admits(home));
        let local = Rc::new(LocalInterest {
            rules: rules.map(|&(target, _, matcher)| (target, matcher)).collect(),
            owner_entries: entries.map(|(_, entry)| *entry).collect(),
            is_run: self.policies.lifecycles.nature_in(&self.kind, home) == Nature::Run,
            referrer: match has_a_limited_reference {
                true => Rc::new(references.of_kind(&self.kind, |limit| limit.admits(home))),
                false => self.usual_referrer.clone(),
            },
        });
        self.by_home.borrow_mut().insert(key.into(), local.clone());
        local
    }
}

impl LocalInterest<'_> {
    pub fn matches(&self, subject: &Subject, owners: &[Kind]) -> Vec<Match> {
        let rules = self.rules.iter().filter_map(|&(target, matcher)| match matcher.test(subject, owners) {
            Ok(matched) => matched.then_some(Match { target, doubt: None }),
            Err(cause) => Some(Match { target, doubt: Some(Cause::WhereFailed(cause).into()) }),
        });
        let labels = &subject.envelope.metadata.labels;
        let entries =
            self.owner_entries.iter().filter(|entry| entry.selector.as_ref().is_none_or(|s| s.matches(labels)));
        rules.chain(entries.map(|entry| Match { target: Target::Owner(entry.id), doubt: None })).collect()
    }

    /// All that an object might match.
    pub fn targets(&self) -> impl Iterator<Item = Target> {
        self.rules
            .iter()
            .map(|(target, _)| *target)
            .chain(self.owner_entries.iter().map(|entry| Target::Owner(entry.id)))
    }
}
