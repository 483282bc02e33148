//! The guards that look at the object itself, and at what is above it.

use crate::plan::properties::case::cases;
use crate::plan::properties::signs::Sign;
use crate::plan::properties::tally::Tally;
use crate::plan::{Guard, Reason};

#[test]
fn nothing_that_is_vetoed_is_deleted() {
    let mut reasons = Tally::new();
    for case in cases() {
        for (index, rule) in case.due(&case.outcome) {
            assert_eq!(case.oracle().vetoes(index, rule), [""; 0], "{}", case.explain(&case.outcome, index));
        }
        reasons.extend(case.outcome.verdicts.values().map(|verdict| verdict.reason.to_string()));
    }
    let expected = "Active ActiveOwner Cascade GitOps InUse MarkedKeep NotDue NotFinished Orphaned OverThreshold \
        OwnerExists Preserved SystemNamespace TTLAfterCreation TTLAfterFinished TTLAfterOwnerFinished Terminating \
        UnderThreshold Undetermined UnknownOwner WithOwner";
    reasons.assert_met(expected.split(' ').map(str::to_owned));
}

#[test]
fn gitops_holds_only_what_a_tool_would_create_again() {
    let mut held = Tally::new();
    let mut taken = Tally::new();
    for case in cases() {
        for (index, verdict, rule) in case.judged(&case.outcome) {
            let sign = case.things[index].sign;
            if verdict.reason == Reason::Held(Guard::GitOps) {
                let vetoes = case.oracle().vetoes(index, rule);
                assert!(vetoes.contains(&"GitOps"), "{}", case.explain(&case.outcome, index));
                held.extend(sign);
            } else if verdict.reason.is_due() && rule.heeds("GitOps") && case.things[index].owners.is_empty() {
                taken.extend(sign);
            }
        }
    }
    held.assert_met(Sign::ALL.into_iter().filter(|sign| *sign != Sign::InnocentInstanceLabel));
    taken.assert_met([Sign::InnocentInstanceLabel, Sign::Helm]);
}
