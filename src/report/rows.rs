//! The report's `objects`. Rows are made as they are written, so that 150,000 are never held at once.

use std::fmt;

use serde::{Serialize, Serializer};

use super::changes::{self, Change};
use super::wording;
use crate::object::{Kind, Object, Time};
use crate::plan::{Patch, Plan, Reason, Stamping, Verdict};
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
    #[serde(skip)]
    pub kind_with_group: &'a Kind,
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
    /// Set while the object is on notice, or is about to be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delete_after: Option<Time>,
    /// Set where a rule has `unusedFor`, and nothing uses the object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unused_since: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    /// Set on a claim that goes, and whose volume is kept for this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    keep_volume_for: Option<String>,
    #[serde(skip)]
    pub withdraws_a_notice: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action_result: Option<Fate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Fate>,
    /// Why the result, or that of the action, is not the plain one.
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
    id: Option<Id>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Stamp,
    Unstamp,
    /// A volume leaves the recycle bin, and gets the reclaim policy `Delete` back.
    Reclaim,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Was<'a> {
    pub reason: Reason,
    /// These two are set where only a time has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'a str>,
}

impl From<Patch> for Action {
    fn from(patch: Patch) -> Self {
        match patch {
            Patch { leaves_the_bin: true, .. } => Self::Reclaim,
            _ if patch.only_removes() => Self::Unstamp,
            _ => Self::Stamp,
        }
    }
}

impl<'a> Rows<'a> {
    /// By namespace, kind and name.
    pub fn iter(&self) -> Box<dyn Iterator<Item = Row<'a>> + '_> {
        let plan = self.plan;
        let Some(earlier) = self.earlier else {
            let ids = plan.snapshot().ids().filter(|id| plan.verdict(*id).is_some() || plan.patch(*id).is_some());
            return Box::new(ids.map(|id| self.with_results(id)));
        };
        let changed = |(home, id, change): (&'a Plan<'a>, Id, Change)| {
            let Row { reason, rule, due_at, .. } = row(earlier, home, id);
            let period = earlier
                .snapshot()
                .counterpart(home.snapshot().object(id))
                .and_then(|id| changes::notice_period(earlier, id));
            let notice =
                (change == Change::NoticeChanged).then(|| period.map_or("none".into(), |period| period.to_string()));
            let due_at = due_at.filter(|_| matches!(change, Change::DueSooner | Change::DueLater));
            Row { change: Some(change), was: Some(Was { reason, due_at, notice, rule }), ..row(plan, home, id) }
        };
        let mut rows: Vec<_> = changes::between(earlier, plan).map(changed).collect();
        rows.sort_by_key(|row| (row.namespace, row.kind, row.name));
        Box::new(rows.into_iter())
    }

    fn with_results(&self, id: Id) -> Row<'a> {
        let deletion = self.outcome(id);
        let stamp = self.stamp_outcome(id);
        Row {
            result: deletion.map(|it| it.fate),
            action_result: stamp.map(|it| it.fate),
            detail: deletion.map(|it| &it.detail).or(stamp.map(|it| &it.detail)).and_then(Option::as_deref),
            ..row(self.plan, self.plan, id)
        }
    }

    pub fn outcome(&self, id: Id) -> Option<&'a Outcome> {
        self.swept.filter(|_| self.plan.deletes(id))?.outcomes.of(self.plan.snapshot().object(id))
    }

    pub fn stamp_outcome(&self, id: Id) -> Option<&'a Outcome> {
        self.swept?.stamped.of(self.plan.snapshot().object(id))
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
    let patch = id.and_then(|id| plan.patch(id));
    let reason = verdict.map_or(Reason::NoRule, |verdict| verdict.reason());
    Row {
        api_version: home.snapshot().resource(&object.kind).api_version(),
        kind: object.kind.name(),
        kind_with_group: &object.kind,
        namespace: object.namespace(),
        name: &object.name,
        uid: &object.uid,
        verdict: if reason.deletes() { "delete" } else { "keep" },
        reason,
        rule: verdict.map(|verdict| &*plan.policies().collect[verdict.rule()].name),
        due_at: verdict.and_then(Verdict::due),
        message: Message { plan, id },
        delete_after: id.and_then(|id| plan.notice(id)).map(|notice| notice.ends),
        unused_since: id.and_then(|id| plan.disuse(id)).map(|disuse| disuse.since),
        action: patch.map(Action::from),
        keep_volume_for: id.and_then(|id| plan.volume_to_keep(id)).map(|it| it.period.to_string()),
        withdraws_a_notice: matches!(patch.and_then(|patch| patch.notice), Some(Stamping::Withdraw)),
        action_result: None,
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
        match self.id.map(|id| (id, self.plan.verdict(id))) {
            Some((id, Some(verdict))) => f.write_str(&wording::verdict(self.plan, id, verdict)),
            Some((id, None)) => f.write_str(&wording::no_verdict(self.plan, id)),
            None => f.write_str(wording::NO_RULE),
        }
    }
}

impl Serialize for Message<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
