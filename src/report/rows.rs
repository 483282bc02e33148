//! The report's `objects`. Rows are made as they are written, so that 150,000 are never held at once.

use std::fmt;

use serde::{Serialize, Serializer};

use super::wording;
use crate::object::{Object, Time};
use crate::plan::{Plan, Reason, Verdict};
use crate::snapshot::Id;
use crate::sweep::{Fate, Outcome, Swept};

pub struct Rows<'a> {
    pub plan: &'a Plan<'a>,
    pub swept: Option<&'a Swept>,
    /// The plan of the policies that `--compare` names.
    pub earlier: Option<&'a Plan<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row<'a> {
    api_version: String,
    pub kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    uid: &'a str,
    verdict: &'static str,
    pub reason: Reason,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_at: Option<Time>,
    pub message: Message<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Fate>,
    /// Why the result is not the plain one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Was<'a>>,
}

/// A verdict, put into words only when it is written. Most rows of a table are only counted.
pub struct Message<'a> {
    plan: &'a Plan<'a>,
    judged: Option<(Id, &'a Verdict)>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    NewlyDeleted,
    NewlyKept,
}

#[derive(Serialize)]
pub struct Was<'a> {
    pub reason: Reason,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'a str>,
}

impl<'a> Rows<'a> {
    /// By namespace, kind and name.
    pub fn iter(&self) -> Box<dyn Iterator<Item = Row<'a>> + '_> {
        let Some(earlier) = self.earlier else {
            return Box::new(self.plan.verdicts().map(|(id, _)| {
                let outcome = self.outcome(id);
                let (result, detail) = (outcome.map(|it| it.fate), outcome.and_then(|it| it.detail.as_deref()));
                Row { result, detail, ..row(self.plan, self.plan, id) }
            }));
        };
        let only_in = |one: &'a Plan<'a>, other: &'a Plan<'a>, change| {
            let spared =
                |id: &Id| !other.snapshot().counterpart(one.snapshot().object(*id)).is_some_and(|id| other.deletes(id));
            one.snapshot().ids().filter(|id| one.deletes(*id)).filter(spared).map(move |id| {
                let Row { reason, rule, .. } = row(earlier, one, id);
                Row { change: Some(change), was: Some(Was { reason, rule }), ..row(self.plan, one, id) }
            })
        };
        let mut rows: Vec<_> = only_in(self.plan, earlier, Change::NewlyDeleted)
            .chain(only_in(earlier, self.plan, Change::NewlyKept))
            .collect();
        rows.sort_by_key(|row| (row.namespace, row.kind, row.name));
        Box::new(rows.into_iter())
    }

    pub fn outcome(&self, id: Id) -> Option<&'a Outcome> {
        self.swept.filter(|_| self.plan.deletes(id))?.outcomes.of(self.plan.snapshot().object(id))
    }

    /// After the plan, or after what the run really did.
    pub fn stays(&self, id: Id) -> bool {
        !self.plan.deletes(id) || self.outcome(id).is_some_and(|outcome| outcome.fate.stays())
    }
}

/// What `plan` says of the object that has this id in `home`.
fn row<'a>(plan: &'a Plan<'a>, home: &'a Plan, id: Id) -> Row<'a> {
    let object: &Object = home.snapshot().object(id);
    let id =
        if std::ptr::eq(plan.snapshot(), home.snapshot()) { Some(id) } else { plan.snapshot().counterpart(object) };
    let verdict = id.and_then(|id| plan.verdict(id));
    let reason = verdict.map_or(Reason::NoRule, |verdict| verdict.reason());
    Row {
        api_version: home.snapshot().resource(&object.kind).api_version(),
        kind: object.kind.name(),
        namespace: object.namespace(),
        name: &object.name,
        uid: &object.uid,
        verdict: if reason.deletes() { "delete" } else { "keep" },
        reason,
        rule: verdict.map(|verdict| &*plan.policies().collect[verdict.rule()].name),
        due_at: verdict.and_then(Verdict::due),
        message: Message { plan, judged: id.zip(verdict) },
        result: None,
        detail: None,
        change: None,
        was: None,
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl fmt::Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.judged {
            Some((id, verdict)) => f.write_str(&wording::verdict(self.plan, id, verdict)),
            None => f.write_str(wording::NO_RULE),
        }
    }
}

impl Serialize for Message<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
