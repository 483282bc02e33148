//! Keeps a threshold that spans namespaces from making others pay for what a file with a limit does.
//!
//! Such a threshold does not count what would have gone without the file, nor what only the file calls finished. Where it is
//! unclear whether the file is the cause, it counts as the cause, so that fewer objects go.

use super::{Solver, precedence};
use crate::object::known;
use crate::plan::facts::{By, Going, Removal, closure};
use crate::plan::{Guard, Hold, triggers};
use crate::policy::CollectId;
use crate::snapshot::{Id, Target};

impl Solver<'_> {
    /// Whether the rule has no limit itself, and is loaded beside a file that has one.
    pub(super) fn meets_limited_files(&self, rule: CollectId) -> bool {
        let policies = self.facts.policies;
        !policies.collect[rule].scope.limit.is_set() && policies.names.values().flatten().any(|limit| limit.is_set())
    }

    /// What a timer or an earlier threshold would have taken, but for files with a limit.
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
        let spared = spared.chain(self.spared_from_thresholds.iter().copied());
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
        // A file can keep a user, or an owner, dependent or user of that.
        let by_a_user = || {
            let users = |id| [By::Name, By::Mention, By::Selector].map(|by| facts.users.of(id, by)).concat();
            let tied = |id| users(id).into_iter().chain(facts.graph.owners(id)).chain(facts.graph.below(id));
            closure(closure([id], |id| facts.graph.below(id)).into_iter().flat_map(users), tied).into_iter().any(|id| {
                self.matches_a_limited_rule(id, |_| true)
                    || facts.policies.lifecycles.has_a_limited_one_for(&facts.object(id).kind, home)
            })
        };
        match hold.guard() {
            Guard::Preserved => by_a_preserve_rule(),
            Guard::Promised => by_a_notice(),
            Guard::InUse => by_a_reference() || by_a_user(),
            Guard::Mentioned => by_a_user(),
            Guard::Active | Guard::ActiveOwner | Guard::UnknownOwner => by_a_lifecycle(),
            Guard::Cascade | Guard::Undetermined => {
                by_a_preserve_rule() || by_a_notice() || by_a_lifecycle() || by_a_reference() || by_a_user()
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
