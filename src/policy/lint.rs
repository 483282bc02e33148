//! Finds rules that are valid, but can never fire or do not mean what they seem to.

mod fields;
mod schema;

use std::collections::BTreeMap;

use super::globs::Globs;
use super::{
    Collect, Ignorable, Link, Matcher, Nature, OwnerEntry, PolicySet, Problem, Scope, Selector, Source, Trigger,
};
use crate::object::{Outcome, SYSTEM_NAMESPACES, Ttl, known};
use crate::yaml::Position;

const OUTCOMES: [Outcome; 3] = [Outcome::Succeeded, Outcome::Failed, Outcome::Evicted];

/// Where each rule is written.
pub(super) type Places<'a> = BTreeMap<(String, String), (&'a Source, Position)>;

/// Files with different limits can have rules of one name.
pub(super) fn key_of(rule: &str, scope: &Scope) -> (String, String) {
    (rule.to_owned(), scope.limit.to_string())
}

pub(super) fn warnings(set: &PolicySet, places: &Places) -> Vec<Problem> {
    let collect = set.collect.iter().map(|rule| {
        let cause = matches_nothing(&rule.scope, &rule.matcher)
            .or_else(|| never_due(rule, set))
            .or_else(|| shadowed(rule, set));
        (key_of(&rule.name, &rule.scope), cause)
    });
    let preserve = set.preserve.iter().map(|rule| {
        let keeps_none = rule.last.as_ref().is_some_and(|last| last.count == 0).then(|| "last.count is 0".to_owned());
        (key_of(&rule.name, &rule.scope), matches_nothing(&rule.scope, &rule.matcher).or(keeps_none))
    });
    let warn = |(key, cause): ((String, String), Option<String>)| {
        let (source, at) = places.get(&key)?;
        Some(Problem::at(source, *at, format!("the rule {} can never fire: {}", key.0, cause?)))
    };
    let matchers = set.collect.iter().map(|rule| (&rule.name, &rule.scope, &rule.matcher));
    let matchers = matchers.chain(set.preserve.iter().map(|rule| (&rule.name, &rule.scope, &rule.matcher)));
    let doubts = matchers.flat_map(|(name, scope, matcher)| doubts(matcher).map(move |doubt| (name, scope, doubt)));
    let doubts = doubts.filter_map(|(name, scope, doubt)| {
        let (source, at) = places.get(&key_of(name, scope))?;
        Some(Problem::at(source, *at, format!("the rule {name} may not mean what it says: {doubt}")))
    });
    let unwarned = set.collect.iter().filter(|rule| rule.trigger.is_unused_for() && rule.notice.is_none());
    let unwarned = unwarned.filter_map(|rule| {
        let (source, at) = places.get(&key_of(&rule.name, &rule.scope))?;
        let message = format!(
            "the rule {} has unusedFor and no notice. kube-gc cannot see a program that reads an object through the API, \
             so add a notice, like notice: 3d, to give people time to object",
            rule.name
        );
        Some(Problem::at(source, *at, message))
    });
    collect.chain(preserve).filter_map(warn).chain(doubts).chain(unwarned).collect()
}

fn doubts(matcher: &Matcher) -> impl Iterator<Item = String> {
    let unknown_fields = matcher.condition.iter().flat_map(|condition| fields::unknown(condition, &matcher.kinds));
    unknown_fields.chain(hidden_of_secrets(matcher)).chain(impossible_name(matcher))
}

fn hidden_of_secrets(matcher: &Matcher) -> Option<String> {
    let takes_secrets = matcher.kinds.iter().any(|kind| kind.guess().is(known::SECRET));
    let hidden = matcher.condition.as_ref().filter(|_| takes_secrets)?.asks_of_a_secret()?;
    Some(format!("{hidden} A Secret that the rule cannot decide is kept as Undetermined."))
}

fn impossible_name(matcher: &Matcher) -> Option<String> {
    // Only RBAC's names may have capitals.
    let lower_case = matcher.kinds.iter().all(|kind| !kind.guess().group().starts_with("rbac."));
    let mut patterns = matcher.names.iter().chain([&matcher.exclude_names]).flat_map(Globs::patterns);
    let odd =
        patterns.find(|pattern| pattern.contains("-.*") || (lower_case && pattern.contains(char::is_uppercase)))?;
    Some(format!("{odd:?} can match no name; names are in lower case, and this is a glob, not a regular expression"))
}

fn matches_nothing(scope: &Scope, matcher: &Matcher) -> Option<String> {
    let all_excluded = |include: &Option<Globs>, exclude: &Globs| {
        exclude.patterns().iter().any(|pattern| pattern == "*")
            || include.as_ref().is_some_and(|include| {
                include.patterns().iter().all(|pattern| exclude.patterns().contains(pattern))
                    || include.literals().is_some_and(|names| names.iter().all(|name| exclude.matches(name)))
            })
    };
    let namespaced = matcher.kinds.iter().all(|kind| kind.guess().namespaced() != Some(false));
    if let Some(key) = matcher.selector.iter().chain(&scope.selector).find_map(Selector::contradiction) {
        Some(format!("its selector contradicts itself on {key:?}"))
    } else if all_excluded(&matcher.names, &matcher.exclude_names) {
        Some("excludeNames excludes every name".into())
    } else if namespaced && all_excluded(&scope.include, &scope.exclude) {
        Some("namespaces.exclude excludes every namespace".into())
    } else {
        let evictable = matcher.kinds.iter().any(|kind| kind.guess().is(known::POD));
        (matcher.outcome == Some(Outcome::Evicted) && !evictable).then(|| "only pods are evicted".into())
    }
}

fn never_due(rule: &Collect, set: &PolicySet) -> Option<String> {
    let is_system = |name: &String| SYSTEM_NAMESPACES.contains(&name.as_str()) && !rule.scope.names_literally(name);
    let only_namespaces = rule.matcher.kinds.iter().all(|kind| kind.guess().is(known::NAMESPACE));
    if only_namespaces
        && rule.matcher.names.as_ref().and_then(Globs::literals).is_some_and(|names| names.iter().all(is_system))
    {
        return Some("it names only system namespaces, which the SystemNamespace guard keeps".into());
    }
    let by_reference = |entry: &OwnerEntry| matches!(entry.link, Link::References);
    let owners = rule.trigger.owners();
    if rule.matcher.owner_kinds.as_deref() == Some(&[]) && !owners.is_empty() && owners.iter().all(by_reference) {
        return Some(
            "ownerKinds: [] matches only objects with no ownerReference, but its owners entry needs an ownerReference"
                .into(),
        );
    }
    if rule.trigger.is_unused_for() && !rule.matcher.owner_kinds().is_empty() {
        return Some("ownerKinds matches only what has an owner, and that is never unused".into());
    }
    let Trigger::AfterFinished(ttl) = &rule.trigger else {
        let only_runs = rule
            .matcher
            .kinds
            .iter()
            .all(|kind| set.lifecycles.nature_under(kind.guess(), &rule.scope.limit) == Nature::Run);
        let wants_unfinished = rule.matcher.condition.as_ref().is_some_and(|condition| {
            let source = condition.source().replace([' ', '"', '\''], "");
            ["object.status.phase==Pending", "object.status.phase==Running"].contains(&source.as_str())
        });
        let held = only_runs && wants_unfinished && !rule.ignores(Ignorable::Active);
        return held.then(|| {
            "it matches only objects that have not finished, which the Active guard keeps; see ignoreGuards".into()
        });
    };
    let evictable = rule.matcher.kinds.iter().any(|kind| kind.guess().is(known::POD));
    let possible = |actual: &Outcome| {
        rule.matcher.outcome.is_none_or(|wanted| wanted.includes(*actual)) && (evictable || *actual != Outcome::Evicted)
    };
    let timed = OUTCOMES.into_iter().filter(possible).any(|actual| ttl.of(actual).is_some());
    (!timed).then(|| "it has no TTL for any outcome that it can match".into())
}

fn shadowed(rule: &Collect, set: &PolicySet) -> Option<String> {
    let is_threshold = rule.trigger.threshold().is_some();
    let keeper = set.preserve.iter().find(|other| {
        let for_ever = other.period == Ttl::Never && other.last.is_none();
        for_ever && !(is_threshold && other.yields_to_threshold) && covers(&other.scope, &other.matcher, rule)
    });
    if let Some(keeper) = keeper {
        return Some(format!("{} preserves all that it matches, for ever", keeper.name));
    }
    let winner = set.collect.iter().filter(|_| !is_threshold).find(|other| {
        // `None` where the other rule leaves out an outcome that this one times.
        let always_later = match (&other.trigger, &rule.trigger) {
            (Trigger::AfterCreation(theirs), Trigger::AfterCreation(ours)) => Some(theirs > ours),
            (Trigger::AfterCreation(_), _) => Some(false),
            (Trigger::AfterFinished(theirs), Trigger::AfterFinished(ours)) => {
                let mut timed =
                    OUTCOMES.into_iter().filter_map(|outcome| Some((theirs.of(outcome), ours.of(outcome)?)));
                timed.try_fold(true, |later, (theirs, ours)| Some((theirs? > ours) && later))
            }
            _ => None,
        };
        let wins = always_later.is_some_and(|later| (other.priority, later) > (rule.priority, false));
        wins && covers(&other.scope, &other.matcher, rule)
    })?;
    let how = if winner.priority > rule.priority { "a higher priority" } else { "the same priority and a longer TTL" };
    Some(format!("{} matches all that it does, with {how}; raise this rule's priority", winner.name))
}

/// Whether the scope and the matcher surely take every object that the rule does.
fn covers(scope: &std::sync::Arc<Scope>, wide: &Matcher, rule: &Collect) -> bool {
    let narrow = &rule.matcher;
    let unscoped = scope.include.is_none() && scope.selector.is_none() && scope.exclude.patterns().is_empty();
    ((unscoped && (!scope.limit.is_set() || scope.limit == rule.scope.limit))
        || std::sync::Arc::ptr_eq(scope, &rule.scope))
        && narrow.kinds.iter().all(|kind| wide.kinds.iter().any(|other| other.same(kind)))
        && (wide.selector.is_none() || wide.selector == narrow.selector)
        && (wide.owner_kinds.is_none() || wide.owner_kinds == narrow.owner_kinds)
        && (wide.outcome.is_none() || wide.outcome == narrow.outcome)
        && (wide.condition.is_none() || wide.condition == narrow.condition)
        && wide.names.is_none()
        && wide.exclude_names.patterns().is_empty()
}
