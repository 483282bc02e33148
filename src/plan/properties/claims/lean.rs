//! `--lean` deletes what a full plan does.

use std::collections::BTreeSet;

use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::planning::Outcome;
use crate::plan::properties::rules::{Rules, Trigger};
use crate::plan::properties::tally::Tally;
use crate::plan::properties::thing::{Thing, VOLUME};
use crate::plan::triggers::TimerKind;
use crate::plan::{Guard, Reason};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Situation {
    WholeCluster,
    NoNamespace,
    SomeNamespaces(Reason),
}

/// The case with one rule at a time, and with all. Each rule alone leaves far more namespaces with nothing due.
fn variants(case: &Case) -> Vec<(Vec<Thing>, Rules)> {
    let alone = case.rules.collect.iter().map(|rule| Rules { collect: vec![rule.clone()], ..case.rules.clone() });
    // Anything cluster-scoped that is due ends the narrowing, so that is left to the whole case.
    let mut namespaced = case.rules.clone();
    namespaced.collect.retain(|rule| ![VOLUME, "Namespace"].contains(&rule.kind));
    let mut timers = namespaced.clone();
    timers.collect.retain(|rule| !matches!(rule.trigger, Trigger::Threshold { per: "" | "fairAcross: namespace", .. }));
    let all = alone.chain([case.rules.clone(), namespaced, timers]).filter(|rules| !rules.collect.is_empty());
    all.map(|rules| (case.things.clone(), rules)).collect()
}

fn requests(outcome: &Outcome) -> BTreeSet<(usize, bool)> {
    outcome.deletes().map(|delete| (delete.target, delete.orphans)).collect()
}

#[test]
fn a_lean_plan_deletes_what_a_full_plan_does_and_hides_no_doubt() {
    let mut tally = Tally::new();
    for original in cases() {
        for (things, rules) in variants(original) {
            let case = Case::new(original.seed, things, rules);
            let (lean, narrowing) = Outcome::of_a_lean_plan(&case.things, &case.policies);
            let full = &case.outcome;
            let explain = |index| {
                format!(
                    "{narrowing:?}\nfull: {}\nlean: {}",
                    case.explain(&case.outcome, index),
                    case.explain(&lean, index)
                )
            };
            if let Some((index, _)) = requests(full).symmetric_difference(&requests(&lean)).next() {
                panic!("only one of the two deletes it\n{}", explain(*index));
            }
            for (index, _) in case.due(full) {
                let then = &full.verdicts[&index];
                let now = &lean.verdicts[&index];
                assert_eq!((then.reason, &then.rule), (now.reason, &now.rule), "{}", explain(index));
            }
            for index in full.with_reason(|reason| reason == Reason::Held(Guard::Undetermined)) {
                // Scouting passes over a dependent that is surely held, and does not look at its owners' TTLs.
                let is_for_an_owners_ttl = full.verdicts[&index].cause.contains("UnreadableOwnTtl { run_above: Some");
                assert!(
                    is_for_an_owners_ttl || lean.verdicts.contains_key(&index),
                    "a doubt is left out\n{}",
                    explain(index)
                );
            }
            match narrowing.map(|narrowing| (narrowing.namespaces.len(), narrowing.namespaces_in_all)) {
                None => tally.add(Situation::WholeCluster),
                Some((0, _)) => tally.add(Situation::NoNamespace),
                Some((some, all)) if some < all => {
                    tally.extend(lean.verdicts.values().map(|verdict| Situation::SomeNamespaces(verdict.reason)));
                }
                Some(_) => {}
            }
        }
    }
    let reasons = [
        Reason::Due(TimerKind::AfterFinished),
        Reason::Due(TimerKind::AfterOwnerFinished),
        Reason::Due(TimerKind::AfterCreation),
        Reason::Due(TimerKind::Orphaned),
        Reason::OverThreshold,
        Reason::WithOwner,
    ];
    let whole = [Situation::WholeCluster, Situation::NoNamespace];
    tally.assert_met(reasons.map(Situation::SomeNamespaces).into_iter().chain(whole));
}
