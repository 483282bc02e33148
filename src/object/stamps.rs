//! What kube-gc has written on an object, because it keeps no state of its own.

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
pub const NOTICE_LABEL: &str = "kube-gc/notice";
pub const PENDING: &str = "pending";
/// `UID@TIME`.
pub const UNUSED_SINCE: &str = "kube-gc/unused-since";
/// The name of the policy that wrote that time.
pub const UNUSED_BY: &str = "kube-gc/unused-by";
/// `UID@TIME`, on a Namespace.
pub const LAST_DEPLOY: &str = "kube-gc/last-deploy";

pub const ANNOTATIONS: [&str; 7] =
    [NOTICED, DELETE_AFTER, NOTICED_BY, NOBODY_TOLD, UNUSED_SINCE, UNUSED_BY, LAST_DEPLOY];

/// No time in it is before the object's creation, or was copied from another object.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamps {
    pub noticed: Option<Time>,
    pub delete_after: Option<Time>,
    /// Version 0.1.0 named no policy, here or in `unused_by`.
    pub noticed_by: Option<Box<str>>,
    pub is_nobody_told: bool,
    pub has_notice_label: bool,
    /// When a run first saw that nothing uses the object, or when its last user finished.
    pub unused_since: Option<Time>,
    pub unused_by: Option<Box<str>>,
    pub last_deploy: Option<Time>,
}

impl Stamps {
    pub const NONE: Self = Self {
        noticed: None,
        delete_after: None,
        noticed_by: None,
        is_nobody_told: false,
        has_notice_label: false,
        unused_since: None,
        unused_by: None,
        last_deploy: None,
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
            has_notice_label: metadata.labels.label(NOTICE_LABEL).is_some(),
            unused_since,
            unused_by: beside(unused_since, UNUSED_BY).map(Box::from),
            last_deploy: own_time(metadata, LAST_DEPLOY),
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
