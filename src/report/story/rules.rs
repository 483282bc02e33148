//! The sections "Rules" and "Nearly": what each rule makes of the object.

use super::section::Line;
use crate::plan::{Plan, Reason, Timing};
use crate::policy::Miss;
use crate::printable::cut;
use crate::report::wording;
use crate::snapshot::{Focus, Id, Target};

/// A `where` can be pages long.
const LONGEST_CONDITION: usize = 100;

pub fn some_collect_rule_matches(plan: &Plan, id: Id) -> bool {
    plan.timings(id).iter().any(|(_, timing)| !matches!(timing, Timing::Unlinked))
}

pub fn matching(plan: &Plan, id: Id, headline: &str) -> Vec<Line> {
    let deciding = plan.verdict(id).filter(|verdict| verdict.reason() != Reason::WithOwner);
    let mut timings = plan.timings(id);
    timings.sort_by_key(|(index, _)| Some(*index) != deciding.map(|verdict| verdict.rule()));
    let collect = timings.into_iter().filter_map(|(index, timing)| {
        let rule = &plan.policies().collect[index];
        let own = deciding.filter(|verdict| verdict.rule() == index);
        let says = match (timing, own) {
            (Timing::Unlinked, _) => return None,
            (Timing::Applies(timer), _) => {
                wording::decision(plan, id, &timer.decision(plan.snapshot().now), timer.due.time())
            }
            (Timing::Idle(..), Some(verdict)) => wording::verdict(plan, id, verdict),
            (Timing::Idle(why), None) => wording::why_kept(plan, id, &why, None),
            (Timing::Unknown(doubt) | Timing::Untimed(doubt), _) => wording::doubt(plan, &doubt),
        };
        let priority = if rule.priority == 0 { String::new() } else { format!(" (priority {})", rule.priority) };
        let name = format!("{}{priority}{}", rule.name, if own.is_some() { " decides" } else { "" });
        let full = format!("{name}: {says}");
        Some(match (headline.ends_with(&says), own) {
            (true, Some(_)) => Line::Repeat { full, brief: Some(name) },
            (true, None) => Line::Repeat { full, brief: Some(format!("{name}: the same")) },
            (false, _) => Line::Text(full),
        })
    });
    let preserve = plan.preserve_rules_matching(id).map(|rule| &plan.policies().preserve[rule].name);
    let preserve = preserve.map(|name| Line::Text(format!("{name}: a preserve rule that matches it")));
    let in_vain = plan.judged_in_its_place(id).into_iter().flat_map(|(_, rules)| rules);
    let in_vain = in_vain.map(|rule| {
        Line::Text(format!(
            "{}: it matches, but cannot take a release's newest record",
            plan.policies().collect[rule].name
        ))
    });
    let lines: Vec<_> = collect.chain(in_vain).chain(preserve).collect();
    if lines.is_empty() { vec![Line::Text("none matches it".into())] } else { lines }
}

/// The rules for its kind that fail on exactly one key.
pub fn near_misses(plan: &Plan, id: Id, focus: &Focus) -> Vec<String> {
    let object = plan.snapshot().object(id);
    let unlinked: Vec<_> = plan
        .timings(id)
        .into_iter()
        .filter(|(_, t)| matches!(t, Timing::Unlinked))
        .map(|(rule, _)| Target::Collect(rule))
        .collect();

    let near_miss = |target| {
        let (name, scope, matcher) = plan.rule(target)?;
        let mut misses =
            focus.misses.get(&(object.kind.clone(), object.namespace().map(str::to_owned), target))?.clone();
        let miss = |key, wants: String| Miss { key, wants };
        let outcome =
            matcher.outcome.filter(|wanted| !object.state.outcome().is_some_and(|actual| wanted.includes(actual)));
        misses.extend(outcome.map(|wanted| miss("outcome", wanted.to_string())));
        let outside =
            object.home().filter(|home| !scope.admits_name(home) || plan.fails_namespace_selector(object, scope));
        misses.extend(outside.map(|home| miss("namespaces", format!("its policy leaves out {home}"))));
        misses.extend(unlinked.contains(&target).then(|| miss("owners", "no owner is linked to it".into())));
        let [Miss { key, wants }] = &misses[..] else { return None };
        let wants = cut(&wants.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_CONDITION);
        Some(format!("{name} would match but for its {key} ({wants})"))
    };
    plan.all_rules().filter_map(near_miss).collect()
}
