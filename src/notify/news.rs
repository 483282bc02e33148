//! All that a run has to tell.

use crate::archive::{Archive, RunIdentity};
use crate::object::{Object, Time, known};
use crate::plan::schedule::NewNotice;
use crate::plan::{Notice, Plan, Verdict};
use crate::policy::{CollectId, Occasion};
use crate::snapshot::Id;
use crate::sweep::{Fate, Outcome, Swept};

pub struct News<'a> {
    pub plan: &'a Plan<'a>,
    pub run: &'a RunIdentity,
    pub archive: Option<&'a Archive>,
    pub swept: &'a Swept,
    /// They are stamped once their messages have been delivered.
    pub notices: &'a [NewNotice],
    /// No stamp will be earlier than this.
    pub now: Time,
}

/// One thing to tell of one object.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub id: Id,
    pub rule: CollectId,
    pub what: What<'a>,
}

#[derive(Clone, Copy)]
pub enum What<'a> {
    /// With its place among the notices of the news.
    Notice(usize, &'a Notice),
    Deleted(&'a Verdict),
    Failed(&'a Outcome),
}

impl<'a> News<'a> {
    /// What destroys data comes first.
    pub(super) fn items(&self) -> Vec<Item<'a>> {
        let snapshot = self.plan.snapshot();
        let notices = self.notices.iter().enumerate().filter_map(|(place, (planned, notice))| {
            Some(Item {
                id: snapshot.counterpart(planned.object())?,
                rule: notice.rule,
                what: What::Notice(place, notice),
            })
        });
        let results = self.plan.verdicts().filter_map(|(id, verdict)| {
            let what = match [&self.swept.outcomes, &self.swept.stamped].map(|it| it.of(snapshot.object(id))) {
                [Some(outcome), _] if outcome.fate.removed() => What::Deleted(verdict),
                [Some(outcome), _] | [_, Some(outcome)] if outcome.fate == Fate::Failed => What::Failed(outcome),
                _ => return None,
            };
            Some(Item { id, rule: verdict.rule(), what })
        });
        let mut items = Vec::from_iter(notices.chain(results));
        items.sort_by_key(|item| !holds_data(snapshot.object(item.id)));
        items
    }
}

impl Item<'_> {
    pub fn occasion(&self) -> Occasion {
        match self.what {
            What::Notice(..) => Occasion::Notice,
            What::Deleted(_) => Occasion::Deleted,
            What::Failed(_) => Occasion::Failed,
        }
    }
}

/// A message names each of these, however many there are.
pub fn holds_data(object: &Object) -> bool {
    [known::CLAIM, known::VOLUME, known::NAMESPACE, known::RELEASE].into_iter().any(|kind| object.kind.is(kind))
}
