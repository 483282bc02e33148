//! Keeps a threshold that spans namespaces from making others pay for what a file with a limit does.
//!
//! Such a threshold does not count what would have gone without the file, nor what only the file calls finished. Where it is
//! unclear whether the file is the cause, it counts as the cause, so that fewer objects go.

use super::{Solver, precedence};
use crate::object::known;
use crate::plan::facts::{Going, Removal, closure};
use crate::plan::{Guard, Hold, triggers};
use crate::policy::{CollectId, Per, Threshold};
use crate::snapshot::{Id, Target};

impl Solver<'_> {
    /// Whether the rule is a threshold through which a file with a limit could reach other namespaces.
    pub(super) fn crosses_limits(&self, rule: CollectId, threshold: &Threshold) -> bool {
        let policies = self.facts.policies;
        Per::spans_namespaces(&threshold.per)
            && !policies.collect[rule].scope.limit.is_set()
            && policies.names.values().flatten().any(|limit| limit.is_set())
    }

    /// What a timer would have taken, but for files with a limit.
    pub(super) fn spared_by_limited_files(&self) -> Removal {
        let facts = self.facts;
        let would_have_gone = |id: &Id| {
            let mut timings = triggers::timings(facts, *id);
            timings.retain(|(rule, _)| !facts.policies.collect[*rule].scope.limit.is_set());
            precedence::deciding(facts.policies, &timings).is_some_and(|(rule, timer)| {
                timer.due.reached(facts.now) && {
                    let vetoes = self.guards.ask(facts.case(*id, rule), &timer.owners, &|user| self.goes(user));
                    let has_a_limited_rule =
                        || self.matches_a_limited_rule(*id, |target| matches!(target, Target::Collect(_)));
                    vetoes.holds().iter().all(|hold| self.may_be_by_a_limited_file(*id, hold))
                        && (!vetoes.holds().is_empty() || has_a_limited_rule())
                }
            })
        };
        let spared = facts.snapshot.ids().filter(|id| !self.perhaps_going.goes(*id)).filter(would_have_gone);
        let mut removal = Removal::default();
        removal.remove(&facts.graph, spared.map(|id| Going { id, cascades: true }));
        removal
    }

    pub(super) fn may_have_finished_by_a_limited_file(&self, id: Id) -> bool {
        let object = self.facts.object(id);
        (object.usage.is_live_pod || !object.kind.is(known::POD))
            && self.facts.policies.lifecycles.has_a_limited_one_for(&object.kind, object.namespace())
    }

    pub(super) fn may_be_by_a_limited_file(&self, id: Id, hold: &Hold) -> bool {
        let facts = self.facts;
        let home = facts.object(id).namespace();
        let relatives =
            || closure([id], |id| facts.graph.below(id)).into_iter().chain(closure([id], |id| facts.graph.above(id)));
        let by_a_preserve_rule =
            || relatives().any(|id| self.matches_a_limited_rule(id, |target| matches!(target, Target::Preserve(_))));
        let by_a_notice = || {
            let gives_notice =
                |target| matches!(target, Target::Collect(rule) if facts.policies.collect[rule].notice.is_some());
            relatives().any(|id| self.matches_a_limited_rule(id, gives_notice))
        };
        let by_a_lifecycle =
            || relatives().any(|id| facts.policies.lifecycles.has_a_limited_one_for(&facts.object(id).kind, home));
        let by_a_reference = || {
            facts
                .policies
                .references
                .all
                .iter()
                .any(|it| it.limits.iter().all(|limit| limit.is_set()) && it.reaches(home))
        };
        match hold.guard() {
            Guard::Preserved => by_a_preserve_rule(),
            Guard::Promised => by_a_notice(),
            Guard::InUse => by_a_reference(),
            Guard::Active | Guard::ActiveOwner | Guard::UnknownOwner => by_a_lifecycle(),
            Guard::Cascade | Guard::Undetermined => {
                by_a_preserve_rule() || by_a_notice() || by_a_lifecycle() || by_a_reference()
            }
            _ => false,
        }
    }

    fn matches_a_limited_rule(&self, id: Id, of_interest: impl Fn(Target) -> bool) -> bool {
        let policies = self.facts.policies;
        let mut targets =
            self.facts.snapshot.entry(id).matches.iter().map(|found| found.target).filter(|it| of_interest(*it));
        targets.any(|target| match target {
            Target::Collect(rule) => policies.collect[rule].scope.limit.is_set(),
            Target::Preserve(rule) => policies.preserve[rule].scope.limit.is_set(),
            Target::Owner(_) => false,
        })
    }
}
