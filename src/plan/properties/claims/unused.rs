//! `unusedFor` takes nothing that is used, owned or unread.

use std::collections::BTreeSet;

use crate::plan::Reason;
use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::planning::{Failure, Outcome};
use crate::plan::properties::rules::{Collect, Trigger};
use crate::plan::properties::tally::Tally;
use crate::plan::properties::thing::CLAIM;
use crate::plan::triggers::TimerKind;

const USABLE: [&str; 4] = ["Secret", "ConfigMap", CLAIM, "ServiceAccount"];

/// The case's own rules stay, so that some users go in the same plan.
fn with_unused_for(case: &Case) -> Case {
    let mut rules = case.rules.clone();
    let rule = |kind: &'static str| Collect {
        name: kind.to_lowercase(),
        priority: 5,
        ..Collect::plain(kind, Trigger::Unused)
    };
    rules.collect.extend(USABLE.map(rule));
    Case::new(case.seed, case.things.clone(), rules)
}

fn found_unused(outcome: &Outcome) -> BTreeSet<usize> {
    outcome.with_reason(|reason| reason == Reason::Due(TimerKind::Unused))
}

#[test]
fn nothing_is_unused_that_has_an_owner_or_a_user_whatever_is_read() {
    let mut taken = Tally::new();
    let mut spared_by_a_failure = Tally::new();
    for case in cases().iter().map(with_unused_for) {
        let unused = found_unused(&case.outcome);
        for &index in &unused {
            let is_free = case.things[index].owners.is_empty() && case.oracle().needs_of(index).is_empty();
            assert!(is_free, "{}", case.explain(&case.outcome, index));
            taken.add(case.things[index].kind);
        }

        let (lean, _) = Outcome::of_a_lean_plan(&case.things, &case.policies);
        if let Some(index) = found_unused(&lean).difference(&unused).next() {
            panic!("only the lean plan takes it\n{}", case.explain(&lean, *index));
        }

        let users = case.things.iter().filter(|thing| thing.uses.is_some()).map(|user| user.kind);
        let Some(kind) = case.rng().choice(Vec::from_iter(users)) else { continue };
        let partial = case.outcome_with(Failure { kind, is_forbidden: false });
        for index in found_unused(&partial) {
            assert!(case.oracle().needs_of(index).is_empty(), "{kind} failed\n{}", case.explain(&partial, index));
        }
        spared_by_a_failure.extend(unused.difference(&found_unused(&partial)).map(|index| case.things[*index].kind));
    }
    taken.assert_met(USABLE);
    spared_by_a_failure.assert_met(USABLE);
}
