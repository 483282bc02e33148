//! Which objects the preserve rules keep.

use std::collections::BTreeMap;

use super::{Facts, groups, helm};
use crate::object::{Due, RunState, Time, Ttl};
use crate::policy::PreserveId;
use crate::snapshot::{Cause, Doubt, Id, IdMap};

#[derive(Default)]
pub struct Preserved {
    objects: IdMap<Preservation>,
    pub doubts: IdMap<Doubt>,
    /// How many objects each rule matched.
    pub matched: BTreeMap<PreserveId, usize>,
}

struct Preservation {
    firmest: Keeper,
    /// When the last of the rules that hold the object ends.
    until: Due,
    /// The same as `firmest`, among the rules that do not have `yieldsToOwner`.
    against_owners: Option<Keeper>,
}

/// A preserve rule that holds an object. The firmest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keeper {
    /// A threshold may take the object, last.
    pub yields: bool,
    pub rule: PreserveId,
}

impl Preserved {
    pub fn new(facts: &Facts) -> Self {
        let mut preserved = Self::default();
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for id in facts.snapshot.ids() {
            for (rule, doubt) in facts.preserve_rules(id) {
                match doubt {
                    None => members.entry(rule).or_default().push(id),
                    Some(doubt) => drop(preserved.doubts.insert(id, doubt)),
                }
            }
        }
        for (rule, members) in members {
            preserved.matched.insert(rule, members.len());
            preserved.apply(facts, rule, members);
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

    fn apply(&mut self, facts: &Facts, rule: PreserveId, members: Vec<Id>) {
        let rule = &facts.policies.preserve[rule];
        let mut kept = Vec::new();
        let mut timed = Vec::new();
        for id in members {
            let object = facts.object(id);
            if object.state == RunState::Unfinished || (rule.period == Ttl::Never && rule.last.is_none()) {
                kept.push(id);
            } else if let Some(start) = object.aged_since() {
                timed.push((object.release().and_then(|it| it.last_deploy).unwrap_or(start), id));
            } else {
                self.doubts.insert(id, Cause::NoTimeToPreserveFrom(rule.id).into());
            }
        }
        // After a restore all have one creation time. The last names then count as the newest.
        let name = |id: Id| natural_order(&facts.object(id).name);
        timed.sort_unstable_by(|a, b| b.0.cmp(&a.0).then_with(|| name(b.1).cmp(name(a.1))).then(b.1.cmp(&a.1)));
        let mut newest: Vec<_> = timed.into_iter().map(|(_, id)| id).collect();
        if let Some(last) = &rule.last {
            let groups =
                groups::split(facts, newest.into_iter().filter(|id| !facts.object(*id).terminating), &last.per);
            let rankings = groups.into_iter().flat_map(|group| [helm::by_revision(facts, &group), group]);
            newest = rankings.flat_map(|ranking| first_to_fill(facts, ranking, last.count)).collect();
        }
        let within = |id: &Id| {
            facts.object(*id).aged_since().is_some_and(|start| !rule.period.after(start).reached(facts.end_of_grace()))
        };
        let keeper = Keeper { yields: rule.yields_to_threshold, rule: rule.id };
        for id in kept.into_iter().chain(newest.into_iter().filter(within)) {
            let end = facts.object(id).aged_since().map_or(Due::Never, |start| rule.period.after(start));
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

/// An object that this run may already have deleted fills none of the places.
fn first_to_fill(facts: &Facts, group: Vec<Id>, mut places: usize) -> impl Iterator<Item = Id> {
    group.into_iter().take_while(move |id| {
        let has_room = places > 0;
        places = places.saturating_sub(usize::from(!facts.snapshot.taken.contains(&*facts.object(*id).uid)));
        has_room
    })
}

/// A key by which `v9` comes before `v10`: a run of digits is a number, and more digits make a larger one.
pub fn natural_order(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|chunk| match chunk {
        [b'0'..=b'9', ..] => {
            let digits = &chunk[chunk.iter().take_while(|digit| **digit == b'0').count()..];
            (b'0', digits.len(), digits)
        }
        _ => (chunk[0], 0, chunk),
    })
}
