//! What one target is told of one run. As JSON, it is the body of the format `json`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::archive::RunIdentity;
use crate::object::{Object, Time};
use crate::plan::schedule::Step;
use crate::plan::{Notice, Plan};
use crate::policy::{CollectId, Occasion, Recipient};
use crate::report::{notices, wording};
use crate::snapshot::Id;
use crate::sweep::{Fate, Swept};

/// In each part. The others are only counted, so a digest does not grow with the plan.
const MOST_OBJECTS: usize = 500;

/// All that a run has to tell.
pub struct News<'a> {
    pub plan: &'a Plan<'a>,
    pub run: &'a RunIdentity,
    pub is_archived: bool,
    pub swept: &'a Swept,
    /// They are stamped once their messages have been delivered.
    pub notices: &'a [Step],
    /// No stamp will be earlier than this.
    pub now: Time,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Digest<'a> {
    api_version: &'static str,
    kind: &'static str,
    pub cluster: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster_id: Option<&'a str>,
    pub run: &'a str,
    target: &'a str,
    pub archived: bool,
    #[serde(skip_serializing_if = "Part::is_empty")]
    pub notice: Part<'a>,
    #[serde(skip_serializing_if = "Part::is_empty")]
    pub deleted: Part<'a>,
    #[serde(skip_serializing_if = "Part::is_empty")]
    pub failed: Part<'a>,
}

#[derive(Default, Serialize)]
pub struct Part<'a> {
    pub total: usize,
    /// How many are not among `objects`.
    omitted: usize,
    /// A Namespace counts as inside itself, and any other cluster-scoped object is under "".
    pub namespaces: BTreeMap<&'a str, usize>,
    pub objects: Vec<Entry<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry<'a> {
    api_version: String,
    pub kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    uid: &'a str,
    pub rule: &'a str,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delete_after: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_command: Option<String>,
}

impl<'a> News<'a> {
    /// A target for some namespaces hears nothing of what is in none.
    fn concerns(&self, recipient: &Recipient, occasion: Occasion, object: &Object, rule: CollectId) -> bool {
        let snapshot = self.plan.snapshot();
        let scope = &recipient.scope;
        recipient.wants(occasion, &self.plan.policies().collect[rule].name)
            && object.home().map_or(!scope.is_narrowed(), |home| {
                scope.admits_name(home) && snapshot.selected(scope, &snapshot.namespace(home)) == Ok(true)
            })
    }

    pub(super) fn is_to_be_told(&self, recipient: &Recipient, step: &Step) -> bool {
        new_notice(step).is_some_and(|it| self.concerns(recipient, Occasion::Notice, step.target.object(), it.rule))
    }

    /// `None` when there is nothing to say to this target.
    pub(super) fn digest_for(&self, recipient: &'a Recipient, cluster: &'a str) -> Option<Digest<'a>> {
        let digest = Digest {
            api_version: "kube-gc/v1",
            kind: "Digest",
            cluster,
            cluster_id: self.run.cluster.id.as_deref(),
            run: &self.run.id,
            target: &recipient.name,
            archived: self.is_archived,
            notice: self.notices_for(recipient),
            deleted: self.part(recipient, Occasion::Deleted),
            failed: self.part(recipient, Occasion::Failed),
        };
        [&digest.notice, &digest.deleted, &digest.failed].iter().any(|part| !part.is_empty()).then_some(digest)
    }

    fn notices_for(&self, recipient: &Recipient) -> Part<'a> {
        let plan = self.plan;
        let mut part = Part::default();
        for step in self.notices.iter().filter(|step| self.is_to_be_told(recipient, step)) {
            let (Some(notice), Some(id)) = (new_notice(step), plan.snapshot().counterpart(step.target.object())) else {
                continue;
            };
            part.add(step.target.object(), || Entry {
                delete_after: Some(notice.end_if_given_at(self.now)),
                keep_command: Some(notices::command_to_keep(step.target.object())),
                ..self.entry(id, notice.rule, notices::cause(plan, id, &notice))
            });
        }
        part
    }

    /// What was deleted, or what failed.
    fn part(&self, recipient: &Recipient, occasion: Occasion) -> Part<'a> {
        let plan = self.plan;
        let mut part = Part::default();
        if !recipient.takes(occasion) {
            return part;
        }
        for (id, verdict) in plan.verdicts() {
            let object = plan.snapshot().object(id);
            let failure = match (self.swept.outcomes.of(object), self.swept.stamped.of(object), occasion) {
                (Some(outcome), _, Occasion::Deleted) if outcome.fate.removed() => None,
                (Some(outcome), _, Occasion::Failed) if outcome.fate == Fate::Failed => outcome.detail.as_deref(),
                (_, Some(outcome), Occasion::Failed) if outcome.fate == Fate::Failed => outcome.detail.as_deref(),
                _ => continue,
            };
            if self.concerns(recipient, occasion, object, verdict.rule()) {
                let message = || failure.map_or_else(|| wording::verdict(plan, id, verdict), str::to_owned);
                part.add(object, || self.entry(id, verdict.rule(), message()));
            }
        }
        part
    }

    fn entry(&self, id: Id, rule: CollectId, message: String) -> Entry<'a> {
        let snapshot = self.plan.snapshot();
        let object = self.plan.snapshot().object(id);
        Entry {
            api_version: snapshot.resource(&object.kind).api_version(),
            kind: object.kind.name(),
            namespace: object.namespace(),
            name: &object.name,
            uid: &object.uid,
            rule: &self.plan.policies().collect[rule].name,
            message,
            delete_after: None,
            keep_command: None,
        }
    }
}

impl<'a> Part<'a> {
    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    fn add(&mut self, object: &'a Object, entry: impl FnOnce() -> Entry<'a>) {
        self.total += 1;
        *self.namespaces.entry(object.home().unwrap_or_default()).or_default() += 1;
        if self.objects.len() < MOST_OBJECTS { self.objects.push(entry()) } else { self.omitted += 1 }
    }
}

fn new_notice(step: &Step) -> Option<Notice> {
    step.patch()?.new_notice()
}
