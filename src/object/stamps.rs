//! What kube-gc has written on an object, because it keeps no state of its own.

use serde_json::{Value as Json, json};

use super::wire::Metadata;
use super::{LabelSource, Time};

/// `UID@TIME`. Without a valid one, the other stamps of a notice count for nothing.
pub const NOTICED: &str = "kube-gc/noticed";
/// The date that was announced.
pub const DELETE_AFTER: &str = "kube-gc/delete-after";
/// The name of the policy that gave the notice.
pub const NOTICED_BY: &str = "kube-gc/noticed-by";
/// It is there if no message was sent.
pub const NOBODY_TOLD: &str = "kube-gc/nobody-told";
/// It is there if the notice said that a mark runs out.
pub const MARK_RUNS_OUT: &str = "kube-gc/mark-runs-out";
pub const NOTICE_LABEL: &str = "kube-gc/notice";
pub const PENDING: &str = "pending";
/// `UID@TIME`.
pub const UNUSED_SINCE: &str = "kube-gc/unused-since";
/// The name of the policy that wrote that time.
pub const UNUSED_BY: &str = "kube-gc/unused-by";
/// `UID@TIME`, on a Namespace.
pub const LAST_DEPLOY: &str = "kube-gc/last-deploy";

/// `UID@TIME`, on a volume whose reclaim policy kube-gc has changed from Delete to Retain.
pub const KEPT_SINCE: &str = "kube-gc/volume-kept-since";
pub const KEPT_UNTIL: &str = "kube-gc/volume-kept-until";
/// The name of the policy that did that.
pub const KEPT_BY: &str = "kube-gc/volume-kept-by";
pub const BIN_LABEL: &str = "kube-gc/recycle-bin";

pub const ANNOTATIONS: [&str; 8] =
    [NOTICED, DELETE_AFTER, NOTICED_BY, NOBODY_TOLD, MARK_RUNS_OUT, UNUSED_SINCE, UNUSED_BY, LAST_DEPLOY];

/// No time in it is before the object's creation, or was copied from another object.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamps {
    pub noticed: Option<Time>,
    pub delete_after: Option<Time>,
    /// Version 0.1.0 named no policy, here or in `unused_by`.
    pub noticed_by: Option<Box<str>>,
    pub is_nobody_told: bool,
    /// The notice said that a mark would keep the object.
    pub saw_no_mark: bool,
    pub has_notice_label: bool,
    /// When a run first saw that nothing uses the object, or when its last user finished.
    pub unused_since: Option<Time>,
    pub unused_by: Option<Box<str>>,
    pub last_deploy: Option<Time>,
    pub in_the_bin: Option<Box<StayInTheBin>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StayInTheBin {
    pub since: Time,
    /// A date that cannot be read is never reached.
    pub until: Time,
    pub by: Option<Box<str>>,
}

impl StayInTheBin {
    /// The merge patch that puts a volume into the bin.
    pub fn patch(&self, uid: &str) -> Json {
        let annotations = json!({KEPT_SINCE: text(uid, self.since), KEPT_UNTIL: self.until, KEPT_BY: self.by});
        json!({"metadata": {"labels": {BIN_LABEL: "true"}, "annotations": annotations}, "spec": {"persistentVolumeReclaimPolicy": "Retain"}})
    }

    /// The one that takes it out. If the volume is Released, its provisioner then frees the disk.
    pub fn patch_to_end() -> Json {
        let annotations = json!({KEPT_SINCE: null, KEPT_UNTIL: null, KEPT_BY: null});
        json!({"metadata": {"labels": {BIN_LABEL: null}, "annotations": annotations}, "spec": {"persistentVolumeReclaimPolicy": "Delete"}})
    }
}

impl Stamps {
    pub const NONE: Self = Self {
        noticed: None,
        delete_after: None,
        noticed_by: None,
        is_nobody_told: false,
        saw_no_mark: false,
        has_notice_label: false,
        unused_since: None,
        unused_by: None,
        last_deploy: None,
        in_the_bin: None,
    };

    pub fn read(metadata: &Metadata) -> Self {
        let noticed = own_time(metadata, NOTICED);
        let unused_since = own_time(metadata, UNUSED_SINCE);
        let beside = |time: Option<Time>, key| time.and_then(|_| metadata.annotations.label(key));
        Self {
            noticed,
            delete_after: beside(noticed, DELETE_AFTER).and_then(|time| time.parse().ok()),
            noticed_by: beside(noticed, NOTICED_BY).map(Box::from),
            is_nobody_told: beside(noticed, NOBODY_TOLD).is_some(),
            saw_no_mark: beside(noticed, NOTICED_BY).is_some() && beside(noticed, MARK_RUNS_OUT).is_none(),
            has_notice_label: metadata.labels.label(NOTICE_LABEL).is_some(),
            unused_since,
            unused_by: beside(unused_since, UNUSED_BY).map(Box::from),
            last_deploy: own_time(metadata, LAST_DEPLOY),
            in_the_bin: own_time(metadata, KEPT_SINCE).map(|since| {
                let until = metadata.annotations.label(KEPT_UNTIL).and_then(|time| time.parse().ok());
                let until = until.unwrap_or(Time::from_timestamp(jiff::Timestamp::MAX));
                Box::new(StayInTheBin { since, until, by: metadata.annotations.label(KEPT_BY).map(Box::from) })
            }),
        }
    }

    /// Copied annotations alone do not count. A Deployment would copy them to its ReplicaSets again after each removal.
    pub fn show_a_notice(&self) -> bool {
        self.noticed.is_some() || self.has_notice_label
    }
}

pub fn text(uid: &str, time: Time) -> String {
    format!("{uid}@{time}")
}

/// A stamp that was copied from another object counts as none. So does one that kube-gc cannot have written.
fn own_time(metadata: &Metadata, key: &str) -> Option<Time> {
    let (uid, time) = metadata.annotations.label(key)?.rsplit_once('@')?;
    let time = Time::from_timestamp(time.parse().ok()?);
    (uid == &*metadata.uid && Some(time) >= metadata.creation_timestamp.0).then_some(time)
}
