//! `--lean` deletes what a full plan does.

use std::collections::BTreeSet;

use crate::plan::Reason;
use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::planning::Outcome;
use crate::plan::properties::rules::{Rules, Trigger};
use crate::plan::properties::tally::Tally;
use crate::plan::properties::thing::{Phase, Thing, VOLUME};
use crate::policy::Guard;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Situation {
    WholeCluster,
    NoNamespace,
    SawMoreThanAFullPlan,
    SomeNamespaces(Reason),
}

/// The case with one rule at a time, and with all. Each rule alone leaves far more namespaces with nothing due.
fn variants(case: &Case) -> Vec<(Vec<Thing>, Rules)> {
    let alone = case.rules.collect.iter().map(|rule| Rules { collect: vec![rule.clone()], ..case.rules.clone() });
    // Anything cluster-scoped that is due ends the narrowing, so that is left to the whole case.
    let mut namespaced = case.rules.clone();
    namespaced.collect.retain(|rule| ![VOLUME, "Namespace"].contains(&rule.kind));
    let mut timers = namespaced.clone();
    timers.collect.retain(|rule| !matches!(rule.trigger, Trigger::Threshold { per: "", .. }));
    let all = alone.chain([case.rules.clone(), namespaced, timers]).filter(|rules| !rules.collect.is_empty());
    all.map(|rules| (case.things.clone(), rules)).collect()
}

fn requests(outcome: &Outcome) -> BTreeSet<(usize, bool)> {
    outcome.deletes().map(|delete| (delete.target, delete.orphans)).collect()
}

/// The one way in which the two may differ. A lean plan lists every workload kind, and a full plan only those that it
/// has cause to. So the lean one can find what must stay below an object that the full one deletes.
fn holds_for_what_only_it_saw(things: &[Thing], lean: &Outcome, full: &Outcome) -> bool {
    let must_stay = |thing: &Thing| thing.keep || thing.phase == Some(Phase::Running);
    let is_below_a_deleted = |index: usize| {
        let mut above = BTreeSet::from([index]);
        (0..things.len())
            .for_each(|_| above.extend(Vec::from_iter(above.iter().flat_map(|it| things[*it].owners.clone()))));
        full.deletes().any(|delete| above.contains(&delete.target))
    };
    lean.seen.difference(&full.seen).any(|index| must_stay(&things[*index]) && is_below_a_deleted(*index))
}

#[test]
fn a_lean_plan_deletes_what_a_full_plan_does_and_hides_no_doubt() {
    let mut tally = Tally::new();
    for original in cases() {
        for (things, rules) in variants(original) {
            let case = Case::new(original.seed, things, rules);
            let (lean, narrowing) = Outcome::of_a_lean_plan(&case.things, &case.policies);
            let (full, explain) = (&case.outcome, |index| {
                format!(
                    "{narrowing:?}\nfull: {}\nlean: {}",
                    case.explain(&case.outcome, index),
                    case.explain(&lean, index)
                )
            });
            if holds_for_what_only_it_saw(&case.things, &lean, full) {
                let is_by_a_timer = |index| lean.verdicts[&index].reason != Reason::OverThreshold;
                for delete in lean.deletes().filter(|delete| is_by_a_timer(delete.target)) {
                    let is_due_in_full = case.due(full).any(|(index, _)| index == delete.target);
                    assert!(is_due_in_full, "only the lean plan deletes it\n{}", explain(delete.target));
                }
                tally.add(Situation::SawMoreThanAFullPlan);
                continue;
            }
            if let Some((index, _)) = requests(full).symmetric_difference(&requests(&lean)).next() {
                panic!("only one of the two deletes it\n{}", explain(*index));
            }
            for (index, _) in case.due(full) {
                let (then, now) = (&full.verdicts[&index], &lean.verdicts[&index]);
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
        Reason::TtlAfterFinished,
        Reason::TtlAfterOwnerFinished,
        Reason::TtlAfterCreation,
        Reason::Orphaned,
        Reason::OverThreshold,
        Reason::WithOwner,
    ];
    let whole = [Situation::WholeCluster, Situation::NoNamespace];
    tally.assert_met(reasons.map(Situation::SomeNamespaces).into_iter().chain(whole));
}
