//! The seeded cases. Each is generated, loaded and planned once, for all the properties.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::LazyLock;

use fastrand::Rng;

use super::cluster;
use super::kubernetes::{self, reach};
use super::oracle::Oracle;
use super::planning::{Failure, Outcome, Verdict};
use super::rules::{Collect, Rules};
use super::thing::Thing;
use super::{scenes, schedule_checks};
use crate::policy::{self, PolicySet};

pub struct Case {
    pub seed: u64,
    pub things: Vec<Thing>,
    pub rules: Rules,
    pub policies: PolicySet,
    /// With no read failing.
    pub outcome: Outcome,
}

/// `KUBE_GC_TEST_SEEDS` asks for a longer search.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("KUBE_GC_TEST_SEEDS").map_or(330, |count| count.parse().unwrap())
}

pub fn cases() -> &'static [Case] {
    static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| seeds().map(Case::generate).collect());
    &CASES
}

impl Case {
    /// Every third seed is left wholly to chance. The others are scenes, which cost far less to plan.
    fn generate(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        if !seed.is_multiple_of(3) {
            let (things, rules) = scenes::generate(&mut rng, (seed - seed.div_ceil(3)).try_into().unwrap());
            return Self::new(seed, things, rules);
        }
        let things = cluster::generate(&mut rng);
        let rules = Rules::generate(&mut rng, &things);
        Self::new(seed, things, rules)
    }

    pub fn new(seed: u64, things: Vec<Thing>, rules: Rules) -> Self {
        assert!(things.len() <= schedule_checks::MOST_OBJECTS, "seed {seed} would have its schedule go unchecked");
        let policies = policy::from_texts(&rules.texts());
        let outcome = Outcome::of(&things, &policies, None);
        Self { seed, things, rules, policies, outcome }
    }

    /// For a property's own choices, which must not repeat those that made the case.
    pub fn rng(&self) -> Rng {
        Rng::with_seed(!self.seed)
    }

    pub fn oracle(&self) -> Oracle<'_> {
        Oracle { things: &self.things, rules: &self.rules }
    }

    pub fn outcome_with(&self, failure: Failure) -> Outcome {
        Outcome::of(&self.things, &self.policies, Some(failure))
    }

    /// Each object that has a verdict, with the rule that decided.
    pub fn judged<'a>(&'a self, outcome: &'a Outcome) -> impl Iterator<Item = (usize, &'a Verdict, &'a Collect)> {
        outcome.verdicts.iter().map(|(index, verdict)| (*index, verdict, self.rules.get(&verdict.rule)))
    }

    /// Each object that goes by a rule of its own, with that rule.
    pub fn due<'a>(&'a self, outcome: &'a Outcome) -> impl Iterator<Item = (usize, &'a Collect)> {
        self.judged(outcome).filter(|(_, verdict, _)| verdict.reason.is_due()).map(|(index, _, rule)| (index, rule))
    }

    pub fn gone_after(&self, outcome: &Outcome) -> BTreeSet<usize> {
        kubernetes::gone_after(&self.things, outcome.deletes())
    }

    /// For a failure: the seed, the object and all that is tied to it, with their verdicts, and the rules.
    pub fn explain(&self, outcome: &Outcome, index: usize) -> String {
        let names = |from: usize, to: usize| {
            self.things[from].owners.contains(&to) || self.things[from].uses.is_some_and(|it| it.target == to)
        };
        let tied = |one| (0..self.things.len()).filter(|other| names(one, *other) || names(*other, one)).collect();
        let mut text = format!("seed {}, object {index}", self.seed);
        for other in reach(vec![index], tied) {
            write!(text, "\n{:?}\n    {:?}", self.things[other], outcome.verdicts.get(&other)).unwrap();
        }
        format!("{text}\n{}", self.rules.texts().join("\n"))
    }
}
