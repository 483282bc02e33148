//! The story of an object that the plan has read.

use super::case::Case;
use super::page::Story;
use super::section::{Line, Section};
use super::{NextRun, PolicySources, advice, headline, notice, owners, rules, state, when};
use crate::plan::{Hold, Plan};
use crate::report::wording;
use crate::snapshot::{Focus, Id};

impl Story {
    pub fn of(plan: &Plan, id: Id, focus: &Focus, sources: &PolicySources, next_run: NextRun) -> Self {
        let case = Case::new(plan, id, sources, next_run);
        let followers = plan.followers([id]).into_iter().map(|id| plan.snapshot().object(id).short());
        let headline = headline::of(&case);
        let guard = |hold: &Hold| match (hold.guard().name(), wording::hold(plan, id, hold)) {
            (guard, why) if headline.text.contains(&why) => {
                Line::Repeat { full: format!("{guard}: {why}"), brief: None }
            }
            (guard, why) => Line::Text(format!("{guard}: {why}")),
        };
        let when = when::lines(&case).into_iter();
        let when =
            when.map(|full| if plan.deletes(id) { Line::Repeat { full, brief: None } } else { Line::Text(full) });
        let leading = vec![
            Section::new("When", "when", when),
            Section::new("What to do", "advice", advice::lines(&case)),
            Section::new("Notice", "notice", notice::lines(&case)),
            Section::new("Goes with it", "goesWithIt", followers),
        ];
        let facts = vec![
            Section::new("Guards", "guards", case.holds.iter().map(guard)),
            Section::new("State", "state", [state::describe(plan, case.object)]),
            Section::new("Owners", "owners", owners::of_read(plan, id)),
            Section::new("Rules", "rules", rules::matching(plan, id, &headline.text)),
            Section::new("Nearly", "nearMatches", rules::near_misses(plan, id, focus))
                .on_request_if(rules::some_collect_rule_matches(plan, id)),
            Section::new("Policies", "policies", [sources.describe(plan.policies())]),
        ];
        Self::new(case.object.into(), headline, leading, facts)
    }
}
