//! Which built-in policies it takes for an object to go.

use std::collections::{BTreeMap, HashMap};

use super::sorting::goes;
use crate::object::RunState;
use crate::plan::{Plan, Verdict};
use crate::policy::DEFAULT_SET;
use crate::snapshot::Id;

/// The policy in `own-rules.yaml`, which `-p` cannot name.
const THE_SURVEY_S_OWN: &str = "survey";

/// Policies are known by the name that follows `builtin:`.
pub struct Takers<'p> {
    plan: &'p Plan<'p>,
    /// For an object that is free only because its users go, those users.
    leaving_users: HashMap<Id, Vec<Id>>,
}

impl<'p> Takers<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        let mut leaving_users = HashMap::<_, Vec<_>>::new();
        for (user, all_used) in BTreeMap::from_iter(plan.waiting_for_users()) {
            all_used.into_iter().for_each(|used| leaving_users.entry(used).or_default().push(user));
        }
        Self { plan, leaving_users }
    }

    /// The one whose rule decides. `None` when no built-in policy takes the object.
    pub fn deciding(&self, id: Id) -> Option<&'p str> {
        policy_of(self.plan, self.plan.verdict(id).filter(|_| goes(self.plan, id))?)
    }

    /// Those that have a rule for a run above it, and so say when that has finished, and those that take its users.
    pub fn others(&self, id: Id) -> Vec<&'p str> {
        let owners = self.plan.owners(id).next().map(|_| self.plan.with_all_above(id)).unwrap_or_default();
        let runs = owners.into_iter().filter(|owner| self.plan.snapshot().object(*owner).state != RunState::NotARun);
        let users = self.leaving_users.get(&id).into_iter().flatten().copied();
        runs.chain(users).filter_map(|other| policy_of(self.plan, self.plan.verdict(other)?)).collect()
    }
}

/// `None` for a rule of the survey's own.
pub fn policy_of<'p>(plan: &Plan<'p>, verdict: &Verdict) -> Option<&'p str> {
    let rule = &plan.policies().collect[verdict.rule()];
    if rule.in_default_set {
        Some(DEFAULT_SET)
    } else {
        rule.name.split('/').next().filter(|it| *it != THE_SURVEY_S_OWN)
    }
}
