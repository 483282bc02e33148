//! `--max-deletions`. Groups are let in by their order in the schedule, and each delete claims one. A step that
//! surely deleted nothing gives its claim back, so refusals cannot use the budget up. A patch claims nothing. A Helm release
//! is let in whole, with all that it must follow.

use super::{Fate, Ledger, Ticket};

impl Ledger {
    /// Lets in all that the budget allows.
    pub(super) fn admit(&mut self) {
        let most = self.limits.max_deletions.unwrap_or(usize::MAX);
        while self.claims < most {
            if let Some(group) = self.pop_admissible() {
                let cost = self.cost_with_its_release(group);
                if cost > most {
                    let why =
                        format!("it is one of {cost} objects that must go together, and --max-deletions allows fewer");
                    let outcome = Fate::Deferred.because(why);
                    let members = self
                        .progress
                        .going_together(group)
                        .into_iter()
                        .filter(|it| *it == group || self.progress.is_of_a_release(*it));
                    Vec::from_iter(members).into_iter().for_each(|group| self.hold(group, &outcome));
                } else if cost > most - self.claims || self.is_in_a_failing_lane(group) {
                    self.progress.passed_over.push(group);
                } else {
                    self.let_in(group);
                }
                continue;
            }
            // At random, for the same reason as in the queue.
            let start = self.queue.random.usize(..=self.progress.passed_over.len());
            let count = self.progress.passed_over.len();
            let fits = |group| self.cost_with_its_release(group) <= most - self.claims;
            let mut places = (start..start + count).map(|place| place % count);
            let Some(place) = places.find(|place| fits(self.progress.passed_over[*place])) else { return };
            let group = self.progress.passed_over.swap_remove(place);
            self.let_in(group);
        }
    }

    /// When many lanes are in trouble, the oldest work is likely stuck too, and would use the budget up in every run.
    fn pop_admissible(&mut self) -> Option<usize> {
        let admissible = &mut self.progress.admissible;
        let first = *admissible.first()?;
        let last = *admissible.last()?;
        let start = if self.queue.is_trouble_wide() { self.queue.random.usize(first..=last) } else { first };
        let group = *admissible.range(start..).next()?;
        admissible.take(&group)
    }

    fn cost_with_its_release(&self, group: usize) -> usize {
        self.progress.going_together(group).into_iter().map(|group| self.cost_of(group)).sum()
    }

    /// The claims that the group still lacks.
    pub(super) fn cost_of(&self, group: usize) -> usize {
        let lacks_a_claim = |ticket: Ticket| self.records[ticket].outcome().is_none() && !self.is_let_in(ticket);
        self.progress.members(group).into_iter().filter(|(_, ticket)| lacks_a_claim(*ticket)).count()
    }

    pub(super) fn is_let_in(&self, ticket: Ticket) -> bool {
        self.records[ticket].claims_budget || self.records.first_step(ticket).patch().is_some()
    }

    fn is_in_a_failing_lane(&self, group: usize) -> bool {
        let schedule = &self.progress.schedule;
        schedule.steps[schedule.groups[group].steps.clone()]
            .iter()
            .any(|step| self.queue.is_failing(step.target.object()))
    }

    fn let_in(&mut self, group: usize) {
        self.progress.going_together(group).into_iter().for_each(|group| self.let_in_alone(group));
    }

    fn let_in_alone(&mut self, group: usize) {
        for (_, ticket) in self.progress.members(group) {
            let record = &mut self.records[ticket];
            if record.outcome().is_none() && !std::mem::replace(&mut record.claims_budget, true) {
                self.claims += 1;
            }
        }
        self.progress.mark_admitted(group);
        self.advance(group);
    }
}
