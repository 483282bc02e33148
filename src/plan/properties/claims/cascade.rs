//! What Kubernetes takes along, through kinds that kube-gc knows nothing about too.

use crate::plan::Reason;
use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::kubernetes::reach;
use crate::plan::properties::tally::Tally;
use crate::plan::properties::thing::GADGET;
use crate::policy::Guard;

/// Through how many unknown owners in a row it hangs, up to two.
fn depth_below_gadgets(case: &Case, index: usize) -> usize {
    let gadgets_above = |index: usize| {
        case.things[index].owners.iter().copied().filter(|owner| case.things[*owner].kind == GADGET).collect()
    };
    reach(gadgets_above(index), gadgets_above).len().min(2)
}

#[test]
fn nothing_marked_preserved_or_unfinished_is_lost_through_any_chain_of_owners() {
    let mut depths = Tally::new();
    for case in cases() {
        for (index, verdict, rule) in case.judged(&case.outcome) {
            let at_risk = case.oracle().at_risk(index, rule);
            if verdict.reason.is_due() {
                assert_eq!(at_risk, [0; 0], "{}", case.explain(&case.outcome, index));
            } else if let ([only], Reason::Held(Guard::Cascade)) = (&at_risk[..], verdict.reason) {
                depths.add(depth_below_gadgets(case, *only));
            }
        }
    }
    depths.assert_met([0, 1, 2]);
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
