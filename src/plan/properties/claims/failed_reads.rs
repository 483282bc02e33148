//! Reads that are forbidden, or that fail for another cause.

use std::collections::BTreeSet;

use crate::plan::Reason;
use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::kubernetes::{below, reach};
use crate::plan::properties::oracle::Oracle;
use crate::plan::properties::planning::{Failure, Outcome};
use crate::plan::properties::rules::{Collect, Rules, Trigger};
use crate::plan::properties::tally::Tally;
use crate::plan::properties::thing::{BACKUP, GADGET, KINDS, STANDING, Thing, is_custom, is_run};
use crate::policy::Guard;

const GADGETS_FORBIDDEN: Failure = Failure { kind: GADGET, is_forbidden: true };

/// The limit: an unread kind that is custom, or that the cascade check is not promised to see, holds its built-in
/// owners only for the sake of something that is still visible. One that has no lifecycle and that no rule names
/// holds its custom owners no better. So those owners are taken from each object of the kind that hides something
/// which may have to stay, be that the object itself.
///
/// A kind that is not promised may also be seen only because it owns the unread kind. An object of it that has
/// nothing promised below it then holds its owners by luck, so it loses them too.
fn within_the_stated_limit(oracle: Oracle, unread: &str) -> Vec<Thing> {
    let things = oracle.things;
    let holds_every_owner = oracle.is_promised(unread) && !is_custom(unread);
    let holds_custom_owners = oracle.is_promised(unread) || is_run(unread) || STANDING.contains(&unread);
    let is_hidden_and_may_stay = |index: usize| {
        let is_hidden = things[index].kind == unread || !oracle.is_promised(things[index].kind);
        is_hidden && (oracle.may_have_to_stay(index) || !oracle.needs_of(index).is_empty())
    };
    let of_the_kind = (0..things.len()).filter(|index| things[*index].kind == unread);
    let its_owners = of_the_kind.flat_map(|index| things[index].owners.clone()).collect();
    let above = reach(its_owners, |index| things[index].owners.clone());
    let holds_by_luck = |index: usize| {
        above.iter().any(|owner| things[*owner].kind == things[index].kind)
            && is_hidden_and_may_stay(index)
            && !below(things, index).into_iter().chain([index]).any(|it| oracle.is_promised(things[it].kind))
    };
    let limit = |(index, thing): (usize, &Thing)| {
        let mut thing = thing.clone();
        if thing.kind == unread
            && !holds_every_owner
            && (is_custom(unread) || !oracle.stands_between(index))
            && below(things, index).into_iter().chain([index]).any(is_hidden_and_may_stay)
        {
            thing.owners.retain(|owner| holds_custom_owners && is_custom(things[*owner].kind));
        } else if thing.kind != unread && holds_by_luck(index) {
            thing.owners.clear();
        }
        thing
    };
    things.iter().enumerate().map(limit).collect()
}

/// One of any kind, and two that the cluster has. Without Pods or Namespaces next to nothing goes.
fn kinds_to_fail(case: &Case) -> BTreeSet<&'static str> {
    let (mut rng, mut present) = (case.rng(), BTreeSet::from_iter(case.things.iter().map(|thing| thing.kind)));
    present.retain(|kind| !["Pod", "Namespace"].contains(kind));
    let (_, any) = rng.choice(KINDS).unwrap();
    rng.choose_multiple(present, 2).into_iter().chain([any]).collect()
}

#[test]
fn a_failed_read_never_adds_an_object_to_what_goes() {
    let mut went_on_without = Tally::new();
    for case in cases() {
        for kind in kinds_to_fail(case) {
            let things = within_the_stated_limit(case.oracle(), kind);
            let partial = Outcome::of(&things, &case.policies, Some(Failure { kind, is_forbidden: false }));
            if !partial.met_the_failure {
                continue;
            }
            let is_changed = things.iter().zip(&case.things).any(|(limited, thing)| limited.owners != thing.owners);
            let replanned = is_changed.then(|| Outcome::of(&things, &case.policies, None));
            let whole = replanned.as_ref().unwrap_or(&case.outcome);
            let (going, expected) = (partial.with_reason(Reason::deletes), whole.with_reason(Reason::deletes));
            if let Some(index) = going.difference(&expected).next() {
                panic!("{:?} with {kind} unread, {}", partial.verdicts[index], case.explain(whole, *index));
            }
            assert!(!partial.failures.is_empty(), "seed {}: {kind} is unread, and nothing says so", case.seed);
            went_on_without.extend((!going.is_empty()).then_some(kind));
        }
    }
    went_on_without.assert_met([GADGET, "ReplicaSet", "Ingress", "RoleBinding", "ServiceAccount", "Widget"]);
}

#[track_caller]
fn assert_loses_nothing(case: &Case, outcome: &Outcome, index: usize, rule: &Collect) {
    let (at_risk, gone) = (case.oracle().at_risk(index, rule), case.gone_after(outcome));
    let mut needs = case.oracle().needs_at_stake(index, rule);
    needs.retain(|need| !gone.contains(&need.user));
    assert!(at_risk.is_empty() && needs.is_empty(), "{at_risk:?} {needs:?}, {}", case.explain(outcome, index));
}

#[test]
fn no_owner_loses_anything_through_a_kind_whose_read_broke() {
    let mut held = Tally::new();
    for case in cases() {
        let outcome = case.outcome_with(Failure { kind: GADGET, is_forbidden: false });
        case.due(&outcome).for_each(|(index, rule)| assert_loses_nothing(case, &outcome, index, rule));
        held.extend(newly_in_doubt(case, &outcome));
    }
    held.assert_met(["Pod", "Job", "TFJob", BACKUP, "Secret"]);
}

/// The kinds of the owners that are held as `Cascade` when all is read, and as `Undetermined` in this outcome.
fn newly_in_doubt(case: &Case, outcome: &Outcome) -> Vec<&'static str> {
    let held = case.outcome.with_reason(|reason| reason == Reason::Held(Guard::Cascade));
    let in_doubt = outcome.with_reason(|reason| reason == Reason::Held(Guard::Undetermined));
    held.intersection(&in_doubt).map(|index| case.things[*index].kind).collect()
}

#[test]
fn only_the_excepted_owners_go_unchecked_when_a_kind_in_between_is_forbidden() {
    let mut held = Tally::new();
    for case in cases() {
        let outcome = case.outcome_with(GADGETS_FORBIDDEN);
        for (index, rule) in case.due(&outcome).filter(|(_, rule)| !rule.may_skip_a_forbidden_check()) {
            assert_loses_nothing(case, &outcome, index, rule);
        }
        let in_doubt = newly_in_doubt(case, &outcome);
        assert!(in_doubt.is_empty() || !outcome.failures.is_empty(), "seed {}: nothing says why", case.seed);
        held.extend(in_doubt);
    }
    held.assert_met([BACKUP, "Secret", "ConfigMap", "Widget"]);
}

/// With no check, it is as if the forbidden objects had no owners.
#[test]
fn the_excepted_owners_go_as_if_there_were_no_check_and_the_run_is_whole() {
    let mut went_unchecked = Tally::new();
    for case in cases() {
        let mut collect = case.rules.collect.clone();
        // `orphaned` must know whether each owner exists, which is no part of the check.
        let asks_about_a_gadget = |rule: &Collect| {
            let is_below_one = |thing: &Thing| thing.owners.iter().any(|owner| case.things[*owner].kind == GADGET);
            matches!(rule.trigger, Trigger::Orphaned { .. })
                && case.things.iter().any(|thing| thing.kind == rule.kind && is_below_one(thing))
        };
        collect.retain(|rule| rule.may_skip_a_forbidden_check() && !asks_about_a_gadget(rule));
        let mut things = case.things.clone();
        things.iter_mut().filter(|thing| thing.kind == GADGET).for_each(|gadget| gadget.owners.clear());
        let unchecked = Case::new(case.seed, things, Rules { collect, ..case.rules.clone() });
        let outcome = Outcome::of(&case.things, &unchecked.policies, Some(GADGETS_FORBIDDEN));
        assert_eq!(outcome.failures, [""; 0], "seed {}", case.seed);
        let (due, expected) = (outcome.with_reason(Reason::is_due), unchecked.outcome.with_reason(Reason::is_due));
        if let Some(index) = due.symmetric_difference(&expected).next() {
            panic!("expected {:?}, {}", unchecked.outcome.verdicts.get(index), case.explain(&outcome, *index));
        }
        for (_, rule) in unchecked.due(&outcome).filter(|_| outcome.met_the_failure) {
            went_unchecked.add(match rule.trigger {
                _ if is_run(rule.kind) || STANDING.contains(&rule.kind) => rule.kind,
                Trigger::Orphaned { .. } => "as the hook's",
                _ => "as the default set's",
            });
        }
    }
    went_unchecked.assert_met(["Pod", "Job", "TFJob", "as the hook's", "as the default set's"]);
}

#[test]
fn a_forbidden_referrer_keeps_what_it_may_use_from_all_but_the_excepted_rules() {
    let mut held_without = Tally::new();
    for case in cases() {
        let users = case.things.iter().filter(|thing| thing.uses.is_some()).map(|user| user.kind);
        let Some(kind) = case.rng().choice(users.collect::<Vec<_>>()) else { continue };
        let outcome = case.outcome_with(Failure { kind, is_forbidden: true });
        let gone = case.gone_after(&outcome);
        for (index, verdict, rule) in case.judged(&outcome) {
            let needs = case.oracle().needs_of(index);
            let is_needed = needs.iter().any(|need| case.things[need.user].kind == kind && !gone.contains(&need.user));
            if is_needed && rule.heeds("InUse") && !rule.is_in_the_default_set() && rule.exact_name.is_none() {
                assert!(!verdict.reason.is_due(), "with {kind} forbidden, {}", case.explain(&outcome, index));
                held_without.extend((verdict.reason == Reason::Held(Guard::Undetermined)).then_some(kind));
            }
        }
    }
    held_without.assert_met(["Pod", "ReplicaSet", "Ingress", "RoleBinding", "ServiceAccount", "Widget"]);
}
