//! Why an object that the plan does not take cannot simply be said to stay.

use std::collections::HashSet;

use super::Whereabouts;
use crate::object::{Object, RunState, known};
use crate::plan::facts::closure;
use crate::plan::{Guard, Plan, Reason, Timing, Verdict, WhyKept, guards};
use crate::policy::{Ignorable, Matcher};
use crate::snapshot::{Consequence, Doubt, Id, Target};

pub enum Reservation {
    /// It might go if this read had worked.
    FailedRead(Doubt),
    /// Someone has already deleted this owner above it, or its Namespace.
    TerminatingAbove(Id),
}

impl<'a> Plan<'a> {
    /// For an object that the plan does not take. It need not be in the snapshot.
    pub fn reservation(&self, object: &Object) -> Option<Reservation> {
        let snapshot = self.snapshot();
        let id = snapshot.counterpart(object);
        if let Some(doubt) = id.and_then(|id| self.undetermined_by_a_read(id)) {
            return Some(Reservation::FailedRead(doubt));
        }
        let namespace = object.namespace().and_then(|name| snapshot.namespace(name).ok().flatten());
        let owners = object.owners.iter().filter_map(|owner| match self.whereabouts(object, owner) {
            Whereabouts::Found(id) => Some(id),
            _ => None,
        });
        let nearest: Vec<_> = id.into_iter().chain(owners).chain(namespace).collect();
        let lineage = closure(nearest.iter().copied(), |id| self.facts.graph.above(id));
        let is_anchored = id.is_some_and(|id| self.is_anchored(id));

        let failed = || (!is_anchored).then(|| self.failed_read_that_matters(object, &nearest)).flatten();
        let terminating = lineage.iter().find(|other| Some(**other) != id && snapshot.object(**other).terminating);
        failed().map(Reservation::FailedRead).or(terminating.copied().map(Reservation::TerminatingAbove))
    }

    /// No rule can take it or an owner of it, whatever else is in the cluster.
    fn is_anchored(&self, id: Id) -> bool {
        let all_heed_active = || !self.policies().collect.iter().any(|rule| rule.ignores(Ignorable::Active));
        guards::keep_mark(&self.facts, id).is_some()
            || (self.facts.object(id).state == RunState::Unfinished && all_heed_active())
    }

    fn undetermined_by_a_read(&self, id: Id) -> Option<Doubt> {
        self.verdict(id)?.doubt().filter(|doubt| doubt.is_for_a_failed_read()).cloned()
    }

    /// Looks at the object, at all that could take it along, and at the users that hold any of those.
    fn failed_read_that_matters(&self, object: &Object, nearest: &[Id]) -> Option<Doubt> {
        let any_failure = self.snapshot().first_failure()?;
        let is_open = |id: &Id| !self.is_anchored(*id);
        let bearing_on = |id| {
            let if_used = self.verdict(id).filter(|verdict| verdict.hold().is_some_and(|hold| hold.may_be_by_users()));
            let users = if_used.map(|verdict| self.facts.case(id, verdict.rule()).users_in_the_way());
            self.facts.graph.above(id).chain(users.into_iter().flatten()).filter(is_open)
        };
        let others = closure(nearest.iter().copied().filter(is_open), bearing_on);
        let crowded =
            self.solution.counts.iter().flat_map(|count| count.groups.iter().filter(|it| it.len() > count.target));
        let crowded: HashSet<_> = crowded.flatten().collect();
        let doubt_about = |id: &Id| {
            let other = self.facts.object(*id);
            let of_its_own = self.undetermined_by_a_read(*id).or_else(|| self.doubt_about_rules(*id));
            let in_a_crowd = || crowded.contains(id).then(|| any_failure.so(Consequence::CountedAmongDoubtful));
            let doubt =
                of_its_own.or_else(|| self.doubt_about_what_is_above(other, &any_failure)).or_else(in_a_crowd)?;
            Some(if other == object { doubt } else { doubt.so(Consequence::DependsOn(*id)) })
        };
        self.doubt_about_what_is_above(object, &any_failure).or_else(|| others.iter().find_map(doubt_about))
    }

    /// An owner that was not read may be due, or be below something that a failed read hides.
    fn doubt_about_what_is_above(&self, object: &Object, any_failure: &Doubt) -> Option<Doubt> {
        let by_owner = object.owners.iter().find_map(|owner| match self.whereabouts(object, owner) {
            Whereabouts::Failed(doubt) => Some(doubt.so(Consequence::MayGoWithOwner(owner.clone()))),
            Whereabouts::NotRead => Some(any_failure.so(Consequence::MayGoWithWhatIsAbove(owner.clone()))),
            Whereabouts::Found(_) | Whereabouts::Gone => None,
        });
        let by_namespace = || {
            let are_collected = self.policies().collected_kinds().any(|name| name.guess().is(known::NAMESPACE));
            let doubt = self.snapshot().namespace(object.namespace().filter(|_| are_collected)?).err()?;
            Some(doubt.so(Consequence::MayGoWithNamespace))
        };
        by_owner.or_else(by_namespace)
    }

    /// A rule that could not be applied, or that counts objects of which some could not be listed.
    fn doubt_about_rules(&self, id: Id) -> Option<Doubt> {
        let policies = self.policies();
        let reason = self.verdict(id).map(Verdict::reason);
        let miscounted = |rule: Target, matcher: &Matcher| {
            let (_, unread) = self.snapshot().failed_reads().find(|(query, _)| matcher.takes_kind(&query.kind))?;
            Some(unread.doubt.so(Consequence::RuleCannotCount(rule)))
        };
        let by_collect = self.timings(id).into_iter().find_map(|(rule, timing)| match timing {
            Timing::Unknown(doubt) if doubt.is_for_a_failed_read() => Some(doubt),
            Timing::Idle(WhyKept::UnderThreshold(_)) => {
                miscounted(Target::Collect(rule), &policies.collect[rule].matcher)
            }
            _ => None,
        });
        // What holds a `Cascade` may be any preserved object below.
        let may_hold = |preserve| match reason {
            Some(Reason::Held(Guard::Preserved)) => self.preserve_rules_matching(id).any(|rule| rule == preserve),
            other => other == Some(Reason::Held(Guard::Cascade)),
        };
        let mut ranking = policies.preserve.iter().filter(|rule| rule.last.is_some() && may_hold(rule.id));
        by_collect.or_else(|| ranking.find_map(|rule| miscounted(Target::Preserve(rule.id), &rule.matcher)))
    }
}
