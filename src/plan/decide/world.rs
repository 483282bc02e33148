//! A snapshot and the policies, with the look-ups that every step of planning shares.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::amendment::Amendment;
use super::forecast::Forecast;
use super::graph::{Graph, Ownership, closure};
use super::idleness::Idleness;
use crate::object::{Due, Kind, Marks, Object, Query, RunState, Time, known};
use crate::plan::needs::{Look, Needs};
use crate::policy::{Collect, Ignorable, Matcher, PolicySet, Propagation, Scope, Trigger};
use crate::snapshot::{Cause, Consequence, Coverage, Doubt, Id, Snapshot, Target};

pub struct World<'a> {
    pub snapshot: &'a Snapshot,
    pub policies: &'a PolicySet,
    pub now: Time,
    pub graph: Graph,
    pub(super) needs: Needs<'a>,
    pub(super) look: Look<'a>,
    /// True in the plan that the forecast is read from. There, every notice has run out.
    pub(super) is_forecasting: bool,
    pub(super) forecast: Forecast,
    /// True only in a survey.
    pub(super) skips_grace_periods: bool,
    /// Filled in before the first verdict. The timer of `unusedFor` depends on who uses what.
    pub(super) idleness: HashMap<Id, Idleness>,
    /// `None` in every plan that is shown or carried out.
    amendment: Option<Amendment>,
    namespaces: HashMap<&'a str, Result<Option<Id>, Doubt>>,
    asking_for_a_time: HashSet<Id>,
}

impl<'a> World<'a> {
    pub fn new(snapshot: &'a Snapshot, policies: &'a PolicySet, amendment: Option<Amendment>) -> Self {
        let mut namespaces = HashMap::new();
        for home in snapshot.ids().filter_map(|id| snapshot.object(id).home()) {
            namespaces.entry(home).or_insert_with(|| snapshot.namespace(home));
        }
        let graph = Graph::new(snapshot, policies);
        let asking_for_a_time = asking_for_a_time(snapshot, &graph);
        let needs = Needs::of(policies);
        let now = snapshot.now;
        let is_forecasting = false;
        let forecast = Forecast::default();
        Self {
            snapshot,
            policies,
            now,
            graph,
            needs,
            look: Look::new(snapshot, policies),
            is_forecasting,
            forecast,
            skips_grace_periods: policies.skips_grace_periods,
            idleness: HashMap::new(),
            amendment,
            namespaces,
            asking_for_a_time,
        }
    }

    /// A timer of the rule counts as due if it is due by this time.
    pub fn horizon(&self, rule: &Collect) -> Time {
        match self.skips_grace_periods {
            true if rule.trigger.is_a_grace_period() => self.end_of_grace(),
            false if self.is_forecasting => rule.notice_horizon(self.now),
            _ => self.now,
        }
    }

    /// A grace period counts as over if it ends by this time.
    pub fn end_of_grace(&self) -> Time {
        if self.skips_grace_periods { Time::from_timestamp(jiff::Timestamp::MAX) } else { self.now }
    }

    /// When the object's notice under this rule runs out, if one that it lacks is given now.
    pub fn end_of_notice(&self, id: Id, rule: usize) -> Option<Time> {
        let start = self.object(id).stamps().noticed.unwrap_or(self.now);
        Some(start.saturating_plus(self.policies.collect[rule].notice?))
    }

    /// True under a rule that gives none.
    pub fn has_had_its_notice(&self, id: Id, rule: usize) -> bool {
        self.policies.collect[rule].notice.is_none_or(|period| {
            self.object(id).stamps().noticed.is_some_and(|given| given.plus(period).reached(self.now))
        })
    }

    /// Whether the object, or a run above it, has a TTL field or another cleaner's mark.
    pub fn asks_for_a_time(&self, id: Id) -> bool {
        self.asking_for_a_time.contains(&id)
    }

    pub fn object(&self, id: Id) -> &'a Object {
        self.snapshot.object(id)
    }

    /// Why it cannot be told whether the object has finished.
    pub fn doubt_about_state(&self, object: &Object) -> Option<Doubt> {
        match &object.state {
            RunState::Unknown(why) => Some(self.snapshot.doubt_about_state(object, why)),
            _ => None,
        }
    }

    /// The Namespace that the object is in, or is.
    pub fn namespace_of(&self, object: &Object) -> &Result<Option<Id>, Doubt> {
        object.home().and_then(|home| self.namespaces.get(home)).unwrap_or(&Ok(None))
    }

    /// The collect and preserve rules that match the object, or might.
    pub fn matches(&self, id: Id) -> impl Iterator<Item = (Target, Option<Doubt>)> {
        let entry = self.snapshot.entry(id);
        let object = self.object(id);
        let matches = if self.snapshot.in_scope(object) { &entry.matches[..] } else { &[] };
        matches.iter().filter(|found| !self.is_dropped(found.target)).filter_map(move |found| {
            let (_, scope, matcher) = self.rule(found.target)?;
            let collects = matches!(found.target, Target::Collect(_));
            let doubt = match (self.rest_of_match(object, scope, matcher), &found.doubt) {
                (Ok(false), _) => return None,
                (Err(doubt), _) => Some(doubt),
                (Ok(true), Some(doubt)) => Some(doubt.so(Consequence::RuleCannotBeApplied(found.target))),
                // Only a cluster shows that a custom kind is cluster-scoped, so loading cannot refuse this.
                (Ok(true), None) if collects && object.home().is_none() && !matcher.is_narrowed() => {
                    Some(Cause::RuleTooWide { rule: found.target, kind: object.kind.clone() }.into())
                }
                (Ok(true), None) => None,
            };
            Some((found.target, doubt))
        })
    }

    /// A rule's name, scope and match. An `owners` entry is no rule.
    pub fn rule(&self, target: Target) -> Option<(&'a str, &'a Scope, &'a Matcher)> {
        match target {
            Target::Collect(index) => self.policies.collect.get(index).map(|r| (&*r.name, &*r.scope, &r.matcher)),
            Target::Preserve(index) => self.policies.preserve.get(index).map(|r| (&*r.name, &*r.scope, &r.matcher)),
            Target::Owner(_) => None,
        }
    }

    /// Whether the object's Namespace passes the policy's `namespaces.selector`.
    pub fn selected(&self, object: &Object, scope: &Scope) -> Result<bool, Doubt> {
        if scope.selector.is_none() || object.home().is_none() {
            return Ok(true);
        }
        self.snapshot.selected(scope, self.namespace_of(object))
    }

    fn rest_of_match(&self, object: &Object, scope: &Scope, matcher: &Matcher) -> Result<bool, Doubt> {
        let outcome = match (matcher.outcome, &object.state) {
            (None, _) => Ok(true),
            (Some(_), RunState::Unknown(why)) => Err(self.snapshot.doubt_about_state(object, why)),
            (Some(wanted), state) => Ok(state.outcome().is_some_and(|actual| wanted.includes(actual))),
        };
        match (self.selected(object, scope), outcome) {
            (Ok(false), _) | (_, Ok(false)) => Ok(false),
            (selected, outcome) => selected.and(outcome),
        }
    }

    /// An explicit Background or Foreground would strip an `orphan` finalizer, so that wins. So does the same wish
    /// beside the mark of a cleaner that the rule stands in for.
    pub fn propagation(&self, id: Id, rule: usize) -> Propagation {
        let object = self.object(id);
        let rule = &self.policies.collect[rule];
        let is_heeded =
            |cleaner| matches!(&rule.trigger, Trigger::ExpiryMarks(cleaners) if cleaners.contains(&cleaner));
        let asks_to_orphan = object.marks().retentions.iter().any(|it| it.orphans && it.cleaner.is_some_and(is_heeded));
        if object.has_orphan_finalizer || asks_to_orphan { Propagation::Orphan } else { rule.propagation }
    }

    /// The doubt that is left by a read which only looks for what might object. An amended plan says what a change could
    /// take, so there a look that was not made is taken to find nothing.
    pub fn doubt_left_by_a_look(&self, list: &Query, coverage: Coverage) -> Option<Doubt> {
        match coverage.unless_tolerated() {
            Coverage::NotRead if self.amendment.is_some() => None,
            coverage => self.snapshot.doubt_left_by(list, coverage),
        }
    }

    /// Whether the list of what may use or mention the object has failed, and no tolerance covers that for this object.
    /// A dormant pod spec may go unread only for an object that has an owner.
    pub fn cannot_do_without(&self, list: &Query, coverage: &Coverage, object: &Object) -> bool {
        matches!(coverage, Coverage::Failed(_))
            && object.owners.is_empty()
            && !self.policies.tolerates_unread(&list.kind)
    }

    /// Its owners, if it is a leftover: it has owners, all that are left have finished, and nobody has marked it to stay.
    pub fn finished_owners(&self, id: Id) -> Option<Vec<Id>> {
        if self.keep_marks(id).own_keep(self.now).is_some() {
            return None;
        }
        let finished = |edge: &Ownership| edge.owner().filter(|owner| self.object(*owner).state.outcome().is_some());
        let left = self.graph.edges(id).iter().filter(|edge| **edge != Ownership::Absent);
        left.map(finished).collect::<Option<Vec<_>>>().filter(|owners| !owners.is_empty())
    }

    /// The volume that a claim is bound to, if that was read.
    pub fn volume_of(&self, claim: Id) -> Option<Id> {
        let name = self.object(claim).usage.volume.as_ref()?;
        self.snapshot.find(&Kind::of(known::VOLUME), None, name)
    }

    /// Whether deleting it takes what is below it. A Namespace is emptied whatever the policy.
    pub fn cascades(&self, id: Id, rule: usize) -> bool {
        self.propagation(id, rule) != Propagation::Orphan || self.object(id).kind.is(known::NAMESPACE)
    }
}

/// The facts that an amendment can change.
impl<'a> World<'a> {
    pub fn ignores(&self, rule: usize, guard: Ignorable) -> bool {
        self.policies.collect[rule].ignores(guard)
            || matches!(self.amendment, Some(Amendment::Ignore { rule: r, guard: g }) if (r, g) == (rule, guard))
    }

    pub fn names_literally(&self, rule: usize, system_namespace: &str) -> bool {
        let scope = |rule: usize| &self.policies.collect[rule].scope;
        scope(rule).names_literally(system_namespace)
            || matches!(&self.amendment, Some(Amendment::Include { rule: sibling, namespace })
                if namespace == system_namespace && Arc::ptr_eq(scope(*sibling), scope(rule)))
    }

    /// When a timer of the rule is due.
    pub fn shortened(&self, rule: usize, due: Due) -> Due {
        match self.amendment {
            Some(Amendment::Shorten { rule: shortened, due_by }) if shortened == rule && due.reached(due_by) => {
                due.min(Due::At(self.now))
            }
            _ => due,
        }
    }

    fn is_dropped(&self, target: Target) -> bool {
        matches!(self.amendment, Some(Amendment::DropPreserve(rule)) if target == Target::Preserve(rule))
    }

    /// The object's marks, to be asked only whether they keep it.
    pub fn keep_marks(&self, id: Id) -> &'a Marks {
        static NONE: Marks = Marks::NONE;
        match &self.amendment {
            Some(Amendment::Unmark(ids)) if ids.contains(&id) => &NONE,
            _ => self.object(id).marks(),
        }
    }

    /// Whether it has a mark that also keeps what is inside or below it.
    pub fn passes_on_a_keep_mark(&self, id: Id) -> bool {
        self.keep_marks(id).inherited_keep(self.now).is_some()
    }
}

/// The objects that ask for a time, and all that are below such a run. No other has to look upwards.
fn asking_for_a_time(snapshot: &Snapshot, graph: &Graph) -> HashSet<Id> {
    let asking = snapshot.ids().filter(|id| !snapshot.object(*id).marks().retentions.is_empty());
    closure(asking, |id| graph.below_run(id)).into_iter().collect()
}
