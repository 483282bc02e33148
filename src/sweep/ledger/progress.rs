//! How far each group of the current schedule has got.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::record::{Records, Ticket};
use crate::plan::schedule::{Phase, Schedule};

pub struct Progress {
    pub schedule: Arc<Schedule>,
    /// By step. `None` for one that the first schedule does not have.
    pub tickets: Vec<Option<Ticket>>,
    pub groups: Vec<GroupProgress>,
    /// The groups that are not admitted yet, although all that they follow is.
    pub admissible: BTreeSet<usize>,
    /// Those that had their turn, and were in a lane whose deletes fail, or too large for what was left of the budget.
    pub passed_over: Vec<usize>,
    /// For the group of a Helm release or of one of its members, the release's. Empty where there is no budget to share.
    releases: HashMap<usize, usize>,
    /// The groups that each must follow. Empty when `releases` is.
    earlier: HashMap<usize, Vec<usize>>,
}

#[derive(Clone, Default)]
pub struct GroupProgress {
    /// Of the groups that it must follow.
    pub unfinished_before: u32,
    unadmitted_before: u32,
    /// It has its share of `--max-deletions`, or needs none.
    pub is_admitted: bool,
    pub is_held: bool,
    pub is_finished: bool,
    /// How many of its first steps are known to have ended, so that a large group is not gone through after each.
    pub ended: usize,
    /// The stage whose steps have been put in the queue.
    pub queued_stage: Option<u32>,
}

impl Progress {
    pub fn new(schedule: Arc<Schedule>, records: &mut Records, has_a_budget: bool) -> Self {
        records.tickets().for_each(|ticket| records[ticket].place = None);
        let tickets: Vec<_> = schedule.steps.iter().map(|step| records.ticket_of(step)).collect();
        for (ticket, place) in tickets.iter().zip(0..) {
            ticket.iter().for_each(|ticket| records[*ticket].place = Some(place));
        }
        let mut groups = vec![GroupProgress::default(); schedule.groups.len()];
        for (later, _) in schedule.groups.iter().flat_map(|group| &group.followed_by) {
            groups[*later].unfinished_before += 1;
            groups[*later].unadmitted_before += 1;
        }
        let admissible = (0..groups.len()).filter(|group| groups[*group].unadmitted_before == 0).collect();
        let mut progress = Self {
            schedule,
            tickets,
            groups,
            admissible,
            passed_over: Vec::new(),
            releases: HashMap::new(),
            earlier: HashMap::new(),
        };
        if has_a_budget {
            progress.find_releases(records);
        }
        progress
    }

    fn find_releases(&mut self, records: &Records) {
        for (place, step) in self.schedule.steps.iter().enumerate() {
            let release = step
                .target
                .grounds
                .as_ref()
                .and_then(|it| records.ticket(Phase::Deletes, &it.release.as_ref()?.0.object.uid));
            if let Some(release) =
                release.and_then(|ticket| records[ticket].place).map(|place| self.group_of(place as usize))
            {
                self.releases.extend([(self.group_of(place), release), (release, release)]);
            }
        }
        for (place, group) in self.schedule.groups.iter().enumerate().filter(|_| !self.releases.is_empty()) {
            group.followed_by.iter().for_each(|(later, _)| self.earlier.entry(*later).or_default().push(place));
        }
    }

    pub fn is_of_a_release(&self, group: usize) -> bool {
        self.releases.contains_key(&group)
    }

    /// The group, and if it is of a release, all else that has yet to be let in for that release to go.
    pub fn going_together(&self, group: usize) -> BTreeSet<usize> {
        let mut together = BTreeSet::new();
        let mut pending = Vec::from_iter(self.releases.get(&group).copied());
        while let Some(next) = pending.pop() {
            if !self.groups[next].is_admitted && together.insert(next) {
                pending.extend(self.earlier.get(&next).into_iter().flatten().chain(self.releases.get(&next)));
            }
        }
        together.insert(group);
        together
    }

    pub fn group_of(&self, step: usize) -> usize {
        self.schedule.groups.partition_point(|group| group.steps.end <= step)
    }

    /// The group's steps that the first schedule has too.
    pub fn members(&self, group: usize) -> Vec<(usize, Ticket)> {
        self.schedule.groups[group].steps.clone().filter_map(|step| Some((step, self.tickets[step]?))).collect()
    }

    pub fn mark_admitted(&mut self, group: usize) {
        if std::mem::replace(&mut self.groups[group].is_admitted, true) {
            return;
        }
        self.admissible.remove(&group);
        for (later, _) in &self.schedule.groups[group].followed_by {
            let progress = &mut self.groups[*later];
            progress.unadmitted_before -= 1;
            if progress.unadmitted_before == 0 && !progress.is_admitted {
                self.admissible.insert(*later);
            }
        }
    }

    /// Gives the groups that now have nothing more to wait for.
    pub fn mark_finished(&mut self, group: usize) -> Vec<usize> {
        self.mark_admitted(group);
        let mut freed = Vec::new();
        if !std::mem::replace(&mut self.groups[group].is_finished, true) {
            for (later, _) in &self.schedule.groups[group].followed_by {
                self.groups[*later].unfinished_before -= 1;
                freed.extend((self.groups[*later].unfinished_before == 0).then_some(*later));
            }
        }
        freed
    }
}
