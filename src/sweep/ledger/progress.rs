//! How far each group of the current schedule has got.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::record::{Records, Ticket};
use crate::plan::schedule::Schedule;

pub struct Progress {
    pub schedule: Arc<Schedule>,
    /// By step. `None` for one that the first schedule does not have.
    pub tickets: Vec<Option<Ticket>>,
    pub groups: Vec<GroupProgress>,
    /// The groups that are not admitted yet, although all that they follow is.
    pub admissible: BTreeSet<usize>,
    /// Those that had their turn, and were in a lane whose deletes fail, or too large for what was left of the budget.
    pub passed_over: Vec<usize>,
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
    pub fn new(schedule: Arc<Schedule>, records: &mut Records) -> Self {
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
        Self { schedule, tickets, groups, admissible, passed_over: Vec::new() }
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
