//! Reads that are forbidden, or that fail for another cause.

use std::collections::BTreeSet;

use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::planning::{Failure, Outcome};
use crate::plan::properties::rules::Collect;
use crate::plan::properties::tally::Tally;
use crate::plan::properties::thing::{BACKUP, GADGET, KINDS, VOLUME};
use crate::plan::{Guard, Reason};
use crate::policy::{self, PolicySet};

/// One of any kind, and two that the cluster has. Without Pods or Namespaces next to nothing goes.
fn kinds_to_fail(case: &Case) -> BTreeSet<&'static str> {
    let mut rng = case.rng();
    let mut present = BTreeSet::from_iter(case.things.iter().map(|thing| thing.kind));
    present.retain(|kind| !["Pod", "Namespace"].contains(kind));
    let (_, any) = rng.choice(KINDS).unwrap();
    rng.choose_multiple(present, 2).into_iter().chain([any]).collect()
}

#[track_caller]
fn assert_loses_nothing(case: &Case, outcome: &Outcome, index: usize, rule: &Collect) {
    let at_risk = case.oracle().at_risk(index, rule);
    let gone = case.gone_after(outcome);
    let mut needs = case.oracle().needs_at_stake(index, rule);
    needs.retain(|need| !gone.contains(&need.user));
    assert!(at_risk.is_empty() && needs.is_empty(), "{at_risk:?} {needs:?}, {}", case.explain(outcome, index));
}

#[test]
fn a_failed_read_of_any_kind_loses_nothing_adds_nothing_and_is_told() {
    let mut held_without = Tally::new();
    let mut went_on_without = Tally::new();
    for case in cases() {
        for kind in kinds_to_fail(case) {
            let partial = case.outcome_with(Failure { kind, is_forbidden: case.seed.is_multiple_of(2) });
            if !partial.met_the_failure {
                continue;
            }
            case.due(&partial).for_each(|(index, rule)| assert_loses_nothing(case, &partial, index, rule));
            let going = partial.with_reason(Reason::deletes);
            let expected = case.outcome.with_reason(Reason::deletes);
            if let Some(index) = going.difference(&expected).next() {
                panic!("{:?} with {kind} unread, {}", partial.verdicts[index], case.explain(&case.outcome, *index));
            }
            assert_eq!(partial.failures.len(), 1, "seed {}: {kind} is unread, {:?}", case.seed, partial.failures);
            held_without.extend((going != expected).then_some(kind));
            went_on_without.extend((!going.is_empty()).then_some(kind));
        }
    }
    held_without.assert_met([GADGET, "ReplicaSet", "Ingress", "RoleBinding", "ServiceAccount", "Widget", VOLUME]);
    // Only what is cluster-scoped can own a volume.
    went_on_without.assert_met([VOLUME]);
}

fn with_gadgets_tolerated(case: &Case) -> Outcome {
    let tolerated_unread = ["gadget.*".parse().unwrap()].into_iter().collect();
    let policies = PolicySet { tolerated_unread, ..policy::from_texts(&case.rules.texts()) };
    Outcome::of(&case.things, &policies, Some(Failure { kind: GADGET, is_forbidden: true }))
}

#[test]
fn a_tolerated_kind_holds_nothing_unless_it_is_seen_to_own_what_must_stay() {
    let mut held = Tally::new();
    let mut is_unaffected = Tally::new();
    for case in cases() {
        let outcome = with_gadgets_tolerated(case);
        assert_eq!(outcome.failures, [""; 0], "seed {}", case.seed);
        for (index, rule) in case.due(&outcome) {
            // Only a Gadget itself, or what is held by one, can go unseen.
            let is_seen = |other: &usize| case.things[*other].kind != GADGET;
            let lost = case.oracle().at_risk(index, rule).into_iter().filter(is_seen);
            let lost =
                Vec::from_iter(lost.filter(|other| case.things[*other].keep || case.things[*other].is_running()));
            assert_eq!(lost, [0; 0], "{}", case.explain(&outcome, index));
        }
        let is_held = case.outcome.with_reason(|reason| reason == Reason::Held(Guard::Cascade));
        let in_doubt = outcome.with_reason(|reason| reason == Reason::Held(Guard::Undetermined));
        held.extend(is_held.intersection(&in_doubt).map(|index| case.things[*index].kind));

        if case.things.iter().all(|thing| thing.kind != GADGET) {
            assert_eq!(
                outcome.with_reason(Reason::deletes),
                case.outcome.with_reason(Reason::deletes),
                "seed {}",
                case.seed
            );
            is_unaffected.add(outcome.met_the_failure);
        }
    }
    held.assert_met(["Pod", "Job", "TFJob", BACKUP, "Secret"]);
    is_unaffected.assert_met([true]);
}
