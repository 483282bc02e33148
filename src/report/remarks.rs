//! The section "Remarks". The default policies name a dozen optional kinds, so remarks of one sort share a line.

use super::Report;
use super::numbers::{count, listed};
use crate::object::KindName;
use crate::plan::{Plan, Remark};
use crate::policy::Matcher;

/// Up to this many of the default set's kinds or rules are named. More are only counted, unless all are asked for.
const FEW: usize = 2;
const MOST_KINDS: usize = 4;
const ON_REQUEST: &str = " (--all names them)";

pub fn lines(report: &Report, all: bool) -> Vec<String> {
    let plan = report.objects.plan;
    let names = |reason| {
        let alike = report.remarks.iter().filter(|remark| remark.reason == reason);
        alike.filter_map(|remark| remark.kind.clone().or_else(|| remark.rule.clone())).collect::<Vec<_>>()
    };
    let (idle, unmatched): (Vec<_>, Vec<_>) =
        names(Remark::NO_MATCH).into_iter().partition(|rule| has_no_kind_here(plan, rule));
    let shared = [
        not_installed(plan, names(Remark::NOT_SERVED), &idle, all),
        not_in_the_dump(&names(Remark::NOT_IN_DUMP)),
        not_checked_in_the_dump(&names(Remark::NOT_CHECKED_IN_DUMP), all),
        tolerated(&names(Remark::TOLERATED), all),
        matching_nothing(plan, unmatched, all),
    ];
    let is_shared = |reason| {
        [Remark::NOT_SERVED, Remark::NOT_IN_DUMP, Remark::NOT_CHECKED_IN_DUMP, Remark::TOLERATED, Remark::NO_MATCH]
            .contains(&reason)
    };
    let single = report.remarks.iter().filter(|remark| !is_shared(remark.reason));
    single.map(|remark| remark.message.clone()).chain(shared.into_iter().flatten()).collect()
}

fn matcher_of<'a>(plan: &Plan<'a>, name: &str) -> Option<&'a Matcher> {
    let mut rules = plan.all_rules().filter_map(|it| plan.rule(it));
    rules.find(|(rule, ..)| *rule == name).map(|(.., matcher)| matcher)
}

fn has_no_kind_here(plan: &Plan, rule: &str) -> bool {
    let snapshot = plan.snapshot();
    let is_served = |name: &KindName| snapshot.serves(&snapshot.catalog.kind_named(name));
    matcher_of(plan, rule).is_some_and(|matcher| !matcher.kinds.iter().any(is_served))
}

/// A kind that kube-gc has never heard of may be misspelt, so it is always named.
fn not_installed(plan: &Plan, kinds: Vec<String>, idle_rules: &[String], all: bool) -> Option<String> {
    let is_known = |kind: &String| {
        kind.parse().is_ok_and(|name: KindName| plan.policies().lifecycles.builtin_name(name.guess()).is_some())
    };
    let (mut named, counted) = named_and_counted(kinds, all, is_known);
    let more = if named.is_empty() { "" } else { " more" };
    named.extend((counted > 0).then(|| format!("{counted}{more} kinds")));
    let idle = match idle_rules.len() {
        0 => String::new(),
        rules if counted > 0 => format!(", so {} idle", count(rules, "rule is", "rules are")),
        1 => format!(", so {} is idle", idle_rules.concat()),
        _ => format!(", so {} are idle", listed(idle_rules)),
    };
    let hint = if counted > 0 { ON_REQUEST } else { "" };
    (!named.is_empty()).then(|| format!("not installed here: {}{idle}{hint}", listed(&named)))
}

fn not_in_the_dump(kinds: &[String]) -> Option<String> {
    (!kinds.is_empty()).then(|| {
        let consequence = "A missing owner counts as gone if its kind can finish, or if a rule links to it";
        format!("the dump has no object of these owner kinds: {}. {consequence}", kinds.join(", "))
    })
}

fn not_checked_in_the_dump(kinds: &[String], all: bool) -> Option<String> {
    let consequence = "On the cluster, one of those or a custom resource could keep what this plan takes";
    (!kinds.is_empty()).then(|| format!("the dump has no {}. {consequence}", some_kinds(kinds, all)))
}

fn tolerated(kinds: &[String], all: bool) -> Option<String> {
    (!kinds.is_empty()).then(|| format!("could not be read, and so went unchecked: {}", some_kinds(kinds, all)))
}

fn some_kinds(kinds: &[String], all: bool) -> String {
    match kinds.split_at_checked(MOST_KINDS) {
        Some((named, rest @ [_, _, ..])) if !all => {
            format!("{} and {} more kinds{ON_REQUEST}", named.join(", "), rest.len())
        }
        _ => kinds.join(", "),
    }
}

/// Somebody's own rule that matches nothing may have a mistake, so it is always named.
fn matching_nothing(plan: &Plan, rules: Vec<String>, all: bool) -> Option<String> {
    let policy = |rule: &str| rule.split_once('/').map(|(policy, _)| policy.to_owned());
    let default_rules = plan.policies().collect.iter().filter(|rule| rule.in_default_set);
    let default_policies: Vec<_> = default_rules.map(|rule| policy(&rule.name)).collect();
    let (mut named, counted) = named_and_counted(rules, all, |rule| default_policies.contains(&policy(rule)));
    named.extend((counted > 0).then(|| format!("{counted} rules of the default set{ON_REQUEST}")));
    (!named.is_empty()).then(|| format!("matches nothing: {}", listed(&named)))
}

/// The names to show, and how many others there are.
fn named_and_counted(mut names: Vec<String>, all: bool, is_routine: impl Fn(&String) -> bool) -> (Vec<String>, usize) {
    let routine = names.iter().filter(|name| is_routine(name)).count();
    if all || routine <= FEW {
        return (names, 0);
    }
    names.retain(|name| !is_routine(name));
    (names, routine)
}
