//! The story of an object that the plan has read.

use super::case::Case;
use super::page::Story;
use super::{PolicySources, advice, headline, notice, owners, rules, state, when};
use crate::plan::{Hold, Plan};
use crate::report::wording;
use crate::snapshot::{Focus, Id};

impl Story {
    pub fn of(plan: &Plan, id: Id, focus: &Focus, sources: &PolicySources) -> Self {
        let case = Case::new(plan, id, sources);
        let followers = plan.followers([id]).into_iter().map(|id| plan.snapshot().object(id).short());
        let guard = |hold: &Hold| format!("{:?}: {}", hold.guard(), wording::hold(plan, id, hold));
        let sections = vec![
            ("State", vec![state::describe(plan, case.object)]),
            ("Owners", owners::of_read(plan, id)),
            ("Policies", vec![sources.describe(plan.policies())]),
            ("Rules", rules::matching(plan, id)),
            ("Nearly", rules::near_misses(plan, id, focus)),
            ("Guards", case.holds.iter().map(guard).collect()),
            ("Notice", notice::lines(&case)),
            ("When", when::lines(&case)),
            ("Goes with it", followers.collect()),
            ("To change", advice::lines(&case)),
        ];
        Self::new(headline::of(&case), plan.deletes(id), sections)
    }
}
