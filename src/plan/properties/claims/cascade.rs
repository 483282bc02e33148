//! What Kubernetes takes along, through kinds that kube-gc knows nothing about too.

use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::kubernetes::reach;
use crate::plan::properties::tally::Tally;
use crate::plan::properties::thing::is_unheard_of;
use crate::plan::{Guard, Reason};

/// Through how many unknown owners in a row it hangs, up to two.
fn depth_below_gadgets(case: &Case, index: usize) -> usize {
    let gadgets_above = |index: usize| {
        case.things[index].owners.iter().copied().filter(|owner| is_unheard_of(case.things[*owner].kind)).collect()
    };
    reach(gadgets_above(index), gadgets_above).len().min(2)
}

#[test]
fn nothing_marked_preserved_or_unfinished_is_lost_through_any_chain_of_owners() {
    let mut depths = Tally::new();
    let mut is_of_an_unknown_kind = Tally::new();
    for case in cases() {
        for (index, verdict, rule) in case.judged(&case.outcome) {
            let at_risk = case.oracle().at_risk(index, rule);
            if verdict.reason.is_due() {
                assert_eq!(at_risk, [0; 0], "{}", case.explain(&case.outcome, index));
            } else if let ([only], Reason::Held(Guard::Cascade)) = (&at_risk[..], verdict.reason) {
                depths.add(depth_below_gadgets(case, *only));
                is_of_an_unknown_kind.add(is_unheard_of(case.things[*only].kind));
            }
        }
    }
    depths.assert_met([0, 1, 2]);
    is_of_an_unknown_kind.assert_met([true, false]);
}

#[test]
fn all_that_goes_along_is_in_the_plan_whatever_its_kind() {
    let mut is_of_an_unknown_kind = Tally::new();
    for case in cases() {
        let has_a_dangling_owner =
            |index: usize| case.things[index].owners.iter().any(|owner| !case.things[*owner].exists);
        let gone = case.gone_after(&case.outcome);
        // Kubernetes drops a reference to an owner that is gone within moments, so a plan need not reckon with one.
        if gone.iter().any(|index| has_a_dangling_owner(*index)) {
            continue;
        }
        let planned = case.outcome.with_reason(Reason::deletes);
        for index in gone.into_iter().filter(|index| !case.things[*index].terminating) {
            assert!(planned.contains(&index), "{}", case.explain(&case.outcome, index));
            is_of_an_unknown_kind.add(is_unheard_of(case.things[index].kind));
        }
    }
    is_of_an_unknown_kind.assert_met([true, false]);
}

#[test]
fn all_that_is_said_to_go_with_an_owner_does() {
    let mut reasons = Tally::new();
    for case in cases() {
        let gone = case.gone_after(&case.outcome);
        for index in case.outcome.with_reason(Reason::deletes) {
            assert!(gone.contains(&index), "{}", case.explain(&case.outcome, index));
            reasons.add(case.outcome.verdicts[&index].reason);
        }
    }
    reasons.assert_met([Reason::WithOwner]);
}
