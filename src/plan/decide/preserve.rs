//! Which objects the preserve rules keep.

use std::collections::HashMap;

use super::groups;
use super::world::World;
use crate::object::{Due, RunState, Time, Ttl};
use crate::snapshot::{Cause, Doubt, Id, Target};

#[derive(Default)]
pub struct Preserved {
    objects: HashMap<Id, Preservation>,
    pub doubts: HashMap<Id, Doubt>,
    /// How many objects each rule matched.
    pub matched: Vec<usize>,
}

struct Preservation {
    firmest: Keeper,
    /// When the last of the rules that hold the object ends.
    until: Due,
    /// The same as `firmest`, among the rules that do not have `yieldsToOwner`.
    against_owners: Option<Keeper>,
}

/// A preserve rule that holds an object. The firmest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keeper {
    /// A threshold may take the object, last.
    pub yields: bool,
    pub rule: usize,
}

impl Preserved {
    pub fn new(world: &World) -> Self {
        let mut preserved = Self::default();
        let mut members = vec![Vec::new(); world.policies.preserve.len()];
        for id in world.snapshot.ids() {
            for (target, doubt) in world.matches(id) {
                match (target, doubt) {
                    (Target::Preserve(rule), None) => members[rule].push(id),
                    (Target::Preserve(_), Some(doubt)) => drop(preserved.doubts.insert(id, doubt)),
                    _ => {}
                }
            }
        }
        for (rule, members) in members.into_iter().enumerate() {
            preserved.matched.push(members.len());
            preserved.apply(world, rule, members);
        }
        preserved
    }

    /// The rule that keeps the object most firmly. It yields only if all of them do.
    pub fn by(&self, id: Id) -> Option<Keeper> {
        self.objects.get(&id).map(|preservation| preservation.firmest)
    }

    /// The same, for the rules that also keep whatever would take the object along.
    pub fn against_owners(&self, id: Id) -> Option<Keeper> {
        self.objects.get(&id)?.against_owners
    }

    pub fn until(&self, id: Id) -> Option<Time> {
        self.objects.get(&id)?.until.time()
    }

    fn apply(&mut self, world: &World, index: usize, members: Vec<Id>) {
        let rule = &world.policies.preserve[index];
        let mut kept = Vec::new();
        let mut timed = Vec::new();
        for id in members {
            let object = world.object(id);
            if object.state == RunState::Unfinished || (rule.period == Ttl::Never && rule.last.is_none()) {
                kept.push(id);
            } else if let Some(start) = object.aged_since() {
                timed.push((start, id));
            } else {
                self.doubts.insert(id, Cause::NoTimeToPreserveFrom(index).into());
            }
        }
        // After a restore all have one creation time. The last names then count as the newest.
        let name = |id: Id| natural_order(&world.object(id).name);
        timed.sort_unstable_by(|a, b| b.0.cmp(&a.0).then_with(|| name(b.1).cmp(name(a.1))).then(b.1.cmp(&a.1)));
        let mut newest: Vec<_> = timed.into_iter().map(|(_, id)| id).collect();
        if let Some(last) = &rule.last {
            let groups =
                groups::split(world, newest.into_iter().filter(|id| !world.object(*id).terminating), &last.per);
            let rankings = groups.into_iter().flat_map(|group| [by_revision(world, &group), group]);
            newest = rankings.flat_map(|ranking| first_to_fill(world, ranking, last.count)).collect();
        }
        let within = |id: &Id| {
            world.object(*id).aged_since().is_some_and(|start| !rule.period.after(start).reached(world.end_of_grace()))
        };
        let keeper = Keeper { yields: rule.yields_to_threshold, rule: index };
        for id in kept.into_iter().chain(newest.into_iter().filter(within)) {
            let end = world.object(id).aged_since().map_or(Due::Never, |start| rule.period.after(start));
            let preservation =
                self.objects.entry(id).or_insert(Preservation { firmest: keeper, until: end, against_owners: None });
            preservation.firmest = preservation.firmest.min(keeper);
            preservation.until = preservation.until.max(end);
            if !rule.yields_to_owner {
                preservation.against_owners =
                    Some(preservation.against_owners.map_or(keeper, |other| other.min(keeper)));
            }
        }
    }
}

/// The Helm records of a group, with the highest revision first. Those are kept as well as the latest created, because a
/// restored backup has its records created in any order.
fn by_revision(world: &World, group: &[Id]) -> Vec<Id> {
    let record = |id: &Id| world.object(*id).marks().helm_record.as_deref();
    let release = |id: &Id| record(id).map(|record| (world.object(*id).namespace(), &record.release));
    let is_of_one_release =
        group.iter().all(|id| record(id).is_some() && release(id) == group.first().and_then(release));
    let mut records = if is_of_one_release { group.to_vec() } else { Vec::new() };
    records.sort_by_key(|id| std::cmp::Reverse(record(id).map(|record| record.revision)));
    records
}

/// An object that this run may already have deleted fills none of the places.
fn first_to_fill(world: &World, group: Vec<Id>, mut places: usize) -> impl Iterator<Item = Id> {
    group.into_iter().take_while(move |id| {
        let has_room = places > 0;
        places = places.saturating_sub(usize::from(!world.snapshot.taken.contains(&*world.object(*id).uid)));
        has_room
    })
}

/// A key by which `v9` comes before `v10`: a run of digits is a number, and more digits make a larger one.
fn natural_order(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|chunk| match chunk {
        [b'0'..=b'9', ..] => {
            let digits = &chunk[chunk.iter().take_while(|digit| **digit == b'0').count()..];
            (b'0', digits.len(), digits)
        }
        _ => (chunk[0], 0, chunk),
    })
}
