//! Random schedules. An object's name and UID are its number.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use serde_json::json;

use crate::object::wire::Item;
use crate::object::{Catalog, Kind, Resource, known};
use crate::plan::Reason;
use crate::plan::schedule::{Action, Follower, Grounds, Group, Planned, Reach, Schedule, Step, Tie};
use crate::policy::{PolicySet, Propagation};
use crate::snapshot::Reducer;

/// The numbers from here on are followers.
const FIRST_FOLLOWER: usize = 100;

/// A schedule as plain numbers, which the checks read without the ledger's help.
#[derive(Clone, Debug)]
pub struct Sketch {
    /// Each group's steps, with their stages.
    pub groups: Vec<Vec<(usize, u32)>>,
    /// From an earlier group to a later one.
    pub ties: BTreeSet<(usize, usize, Tie)>,
    /// Each follower, and the steps that it needs.
    pub followers: Vec<(usize, Vec<usize>)>,
}

impl Sketch {
    pub fn random(random: &mut Rng) -> Self {
        let mut numbers = 0..;
        let group = |_| {
            let size = if random.u8(..5) == 0 { random.u32(2..4) } else { 1 };
            let stages = if random.bool() { size } else { 1 };
            (0..size).filter_map(|place| Some((numbers.next()?, place * stages / size))).collect()
        };
        let mut sketch = Self { groups: (0..14).map(group).collect(), ties: BTreeSet::new(), followers: Vec::new() };
        (0..random.usize(..14)).for_each(|_| sketch.add_a_tie(random));
        let steps = Vec::from_iter(sketch.steps());
        for follower in FIRST_FOLLOWER..FIRST_FOLLOWER + 4 {
            let count = random.usize(1..3);
            sketch.followers.push((follower, random.choose_multiple(steps.iter().copied(), count)));
        }
        sketch
    }

    pub fn add_a_tie(&mut self, random: &mut Rng) {
        let later = random.usize(1..self.groups.len());
        self.ties.insert((random.usize(..later), later, if random.bool() { Tie::Owner } else { Tie::Used }));
    }

    pub fn steps(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flatten().map(|(number, _)| *number)
    }

    pub fn group_of(&self, number: usize) -> Option<usize> {
        self.groups.iter().position(|group| group.iter().any(|(other, _)| *other == number))
    }

    /// The steps that this one must follow directly. Within a group, the earlier stage is taken to be a dependent.
    pub fn before(&self, number: usize) -> Vec<(usize, Tie)> {
        let Some(group) = self.group_of(number) else { return Vec::new() };
        let stage = self.groups[group].iter().find(|(other, _)| *other == number).map(|(_, stage)| *stage);
        let mates =
            self.groups[group].iter().filter(|(_, other)| Some(*other) < stage).map(|(mate, _)| (*mate, Tie::Owner));
        let ties = self.ties.iter().filter(|(_, later, _)| *later == group);
        ties.flat_map(|(earlier, _, tie)| self.groups[*earlier].iter().map(|(step, _)| (*step, *tie)))
            .chain(mates)
            .collect()
    }

    pub fn has_followers(&self, number: usize) -> bool {
        self.followers.iter().any(|(_, needs)| needs.contains(&number))
    }

    /// A group that is left empty loses its ties, as an object that no longer goes ties nothing together.
    pub fn remove(&mut self, number: usize) {
        self.groups.iter_mut().for_each(|group| group.retain(|(other, _)| *other != number));
        self.ties.retain(|(earlier, later, _)| !self.groups[*earlier].is_empty() && !self.groups[*later].is_empty());
        self.followers.retain(|(_, needs)| !needs.contains(&number));
    }

    pub fn schedule(&self, objects: &Objects) -> Schedule {
        let mut schedule = Schedule::default();
        let filled = |group: &usize| !self.groups[*group].is_empty();
        for group in (0..self.groups.len()).filter(filled) {
            let first = schedule.steps.len();
            schedule.steps.extend(self.groups[group].iter().map(|(number, stage)| self.step(*number, *stage, objects)));
            let ties = self.ties.iter().filter(|(earlier, later, _)| *earlier == group && filled(later));
            let followed_by = ties.map(|(_, later, tie)| ((0..*later).filter(filled).count(), *tie)).collect();
            schedule.groups.push(Group { steps: first..schedule.steps.len(), followed_by });
        }
        schedule
    }

    fn step(&self, number: usize, stage: u32, objects: &Objects) -> Step {
        let followers = self.followers.iter().filter(|(_, needs)| needs.contains(&number));
        let follower = |(follower, needs): &(usize, Vec<usize>)| Follower {
            planned: objects.get(*follower),
            is_a_part: false,
            also_needs: needs.iter().filter(|other| **other != number).map(|other| objects.get(*other).key()).collect(),
        };
        Step {
            kinds_afar: Arc::default(),
            target: objects.get(number),
            action: Action::Delete(Propagation::Background),
            premises: Arc::default(),
            takes_along: followers.map(follower).collect(),
            reach: Reach::ItsNamespace,
            stage,
            batch: (number % 5) as u32,
        }
    }
}

/// Pods in six namespaces.
pub struct Objects(Vec<Arc<Planned>>);

impl Objects {
    pub fn new() -> Self {
        let policies = PolicySet::default();
        let pods = Resource::assumed(&Kind::of(known::POD));
        let mut reducer = Reducer::new(&policies, &Catalog::default(), "2026-01-01".parse().unwrap());
        let planned = |number: usize| {
            let name = number.to_string();
            let namespace = format!("n{}", number % 6);
            let json = json!({"metadata": {"name": name, "namespace": namespace, "uid": name, "resourceVersion": "1"}});
            let grounds = Grounds {
                reason: Reason::OverThreshold,
                rule: Default::default(),
                message: "it is due".into(),
                release: None,
            };
            Arc::new(Planned {
                volume_to_keep: None,
                entry: Arc::new(reducer.item(&pods, &Item::parse(&json.to_string())).unwrap()),
                grounds: Some(grounds),
            })
        };
        Self((0..FIRST_FOLLOWER + 4).map(planned).collect())
    }

    pub fn get(&self, number: usize) -> Arc<Planned> {
        self.0[number].clone()
    }
}
