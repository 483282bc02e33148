//! The properties themselves.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::cluster::{self, KINDS, Phase, Thing};
use super::oracle::Oracle;
use super::rules::{Collect, Preserve, Rules};
use super::{Verdicts, verdicts};
use crate::plan::Reason;
use crate::policy::Guard;

/// `KUBE_GC_TEST_SEEDS` asks for a longer search.
fn cases() -> impl Iterator<Item = (u64, Rng, Vec<Thing>, Rules)> {
    let count = std::env::var("KUBE_GC_TEST_SEEDS").map_or(300, |count| count.parse().unwrap());
    (0..count).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let (things, rules) = (cluster::generate(&mut rng), Rules::generate(&mut rng));
        (seed, rng, things, rules)
    })
}

fn in_order(things: &[Thing]) -> Vec<usize> {
    (0..things.len()).collect()
}

fn plan(things: &[Thing], rules: &Rules) -> Verdicts {
    verdicts(things, &in_order(things), &rules.texts(), |_| false)
}

fn picked(verdicts: &Verdicts, pick: impl Fn(Reason) -> bool) -> BTreeSet<&str> {
    verdicts.iter().filter(|(_, (reason, ..))| pick(*reason)).map(|(name, _)| name.as_str()).collect()
}

/// Each object that goes by a rule of its own, with that rule.
fn due<'a>(
    things: &'a [Thing],
    rules: &'a Rules,
    verdicts: &'a Verdicts,
) -> impl Iterator<Item = (usize, &'a Collect)> {
    let verdict = |(index, thing): (usize, &Thing)| Some((index, verdicts.get(&thing.name)?));
    things
        .iter()
        .enumerate()
        .filter_map(verdict)
        .filter(|(_, (reason, ..))| reason.is_due())
        .map(|(index, (_, rule, _))| (index, rules.get(rule)))
}

#[test]
fn nothing_that_is_vetoed_is_deleted() {
    let mut reasons = BTreeSet::new();
    for (seed, _, things, rules) in cases() {
        let (verdicts, oracle) = (plan(&things, &rules), Oracle { things: &things, rules: &rules });
        for (index, rule) in due(&things, &rules, &verdicts) {
            assert_eq!(oracle.vetoes(index, rule), [""; 0], "seed {seed}: {:?} goes by {rule:?}", things[index]);
        }
        reasons.extend(verdicts.into_values().map(|(reason, ..)| reason.to_string()));
    }
    let expected = "Active ActiveOwner Cascade GitOps InUse MarkedKeep NotDue NotFinished Orphaned OverThreshold OwnerExists Preserved \
        SystemNamespace TTLAfterCreation TTLAfterFinished TTLAfterOwnerFinished Terminating UnderThreshold UnknownOwner WithOwner";
    assert_eq!(Vec::from_iter(reasons).join(" "), expected, "the cases must reach every reason");
}

#[test]
fn nothing_that_the_cascade_check_covers_goes_with_an_owner() {
    for (seed, _, things, rules) in cases() {
        let (verdicts, oracle) = (plan(&things, &rules), Oracle { things: &things, rules: &rules });
        for (index, rule) in due(&things, &rules, &verdicts) {
            assert_eq!(oracle.at_risk(index, rule), [0; 0], "seed {seed}: {:?} goes by {rule:?}", things[index]);
        }
    }
}

#[test]
fn the_order_of_files_rules_and_objects_changes_nothing() {
    for (seed, mut rng, things, rules) in cases() {
        let (mut order, mut texts) = (in_order(&things), rules.texts());
        rng.shuffle(&mut order);
        rng.shuffle(&mut texts);
        assert_eq!(verdicts(&things, &order, &texts, |_| false), plan(&things, &rules), "seed {seed}");
    }
}

#[test]
fn a_preserve_rule_or_a_keep_mark_never_makes_a_timer_delete_more() {
    let by_timer = |reason: Reason| reason.is_due() && reason != Reason::OverThreshold;
    for (seed, mut rng, mut things, mut rules) in cases() {
        let before = plan(&things, &rules);
        if rng.bool() {
            rules.preserve.push(Preserve::generate(&mut rng, 9));
        } else {
            rng.choice(&mut things).unwrap().keep = true;
        }
        let after = plan(&things, &rules);
        let more: Vec<_> = picked(&after, by_timer).difference(&picked(&before, by_timer)).copied().collect();
        assert_eq!(more, [""; 0], "seed {seed}");
    }
}

/// See `blind_spots`: only custom resources own the unread kind, unless it is one of Kubernetes' own
/// that the cascade check is promised to see.
fn within_the_stated_limit(things: &[Thing], rules: &Rules, unread: &str) -> Vec<Thing> {
    let always_seen = |thing: &Thing| ["Pod", "Job", "PersistentVolumeClaim"].contains(&thing.kind);
    let limit = |(index, thing): (usize, &Thing)| {
        let between = thing.api_version() == "apps/v1"
            && things.iter().any(|child| child.exists && always_seen(child) && child.owners.contains(&index));
        let promised = !thing.is_custom() && (always_seen(thing) || rules.name_kind(thing.kind) || between);
        let possible = |owner: &usize| thing.kind != unread || promised || things[*owner].is_custom();
        Thing { owners: thing.owners.iter().copied().filter(possible).collect(), ..thing.clone() }
    };
    things.iter().enumerate().map(limit).collect()
}

#[test]
fn a_failed_read_never_adds_an_object_to_what_goes() {
    let mut went_on = 0;
    for (seed, mut rng, things, rules) in cases() {
        for (_, kind) in rng.choose_multiple(KINDS, 3) {
            let things = within_the_stated_limit(&things, &rules, kind);
            let whole = plan(&things, &rules);
            let partial = verdicts(&things, &in_order(&things), &rules.texts(), |query| query.kind.name() == kind);
            let more: Vec<_> = picked(&partial, Reason::deletes)
                .difference(&picked(&whole, Reason::deletes))
                .map(|name| (&partial[*name], whole.get(*name), *name))
                .collect();
            assert_eq!(more, [], "seed {seed}, with {kind} unread");
            went_on += usize::from(partial != whole && !picked(&partial, Reason::deletes).is_empty());
        }
    }
    assert!(went_on > 0, "no case deleted anything beside a failed read");
}

/// Each pod is owned by the one before it.
fn chain(length: usize) -> Vec<Thing> {
    let link = |index: usize| Thing {
        owners: Vec::from_iter(index.checked_sub(1)),
        ..Thing::plain("Pod", "a", &format!("p{index}"))
    };
    (0..length).map(link).collect()
}

fn reasons(things: &[Thing]) -> BTreeSet<Reason> {
    let rules = Rules { collect: vec![Collect::plain("Pod", "ttlAfterFinished: 1h")], preserve: Vec::new() };
    plan(things, &rules).into_values().map(|(reason, ..)| reason).collect()
}

#[test]
fn a_deep_chain_ends_and_a_guard_reaches_along_all_of_it() {
    let mut things = chain(10_000);
    assert_eq!(reasons(&things), [Reason::TtlAfterFinished].into());
    things[5_000].phase = Some(Phase::Running);
    assert_eq!(
        reasons(&things),
        [Reason::Held(Guard::ActiveOwner), Reason::Held(Guard::Cascade), Reason::NotFinished].into()
    );
}

#[test]
fn a_cycle_ends_and_a_mark_holds_all_of_it() {
    let mut things = chain(100);
    things[0].owners = vec![99];
    assert_eq!(reasons(&things), [Reason::TtlAfterFinished].into());
    things[7].keep = true;
    assert_eq!(reasons(&things), [Reason::Held(Guard::MarkedKeep)].into());
}
