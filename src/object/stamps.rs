//! What kube-gc has written on an object, because it keeps no state of its own.

use super::wire::Metadata;
use super::{LabelSource, Time};

/// `UID@TIME`. Only this one counts: the other two are for people.
pub const NOTICED: &str = "kube-gc/noticed";
pub const DELETE_AFTER: &str = "kube-gc/delete-after";
pub const NOTICE_LABEL: &str = "kube-gc/notice";
pub const PENDING: &str = "pending";
/// `UID@TIME`.
pub const UNUSED_SINCE: &str = "kube-gc/unused-since";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamps {
    /// When this very object got its notice. It is never before the object's creation.
    pub noticed: Option<Time>,
    pub delete_after: Option<Time>,
    pub has_notice_label: bool,
    /// When a run first saw that nothing uses this very object.
    pub unused_since: Option<Time>,
}

impl Stamps {
    pub const NONE: Self = Self { noticed: None, delete_after: None, has_notice_label: false, unused_since: None };

    pub fn read(metadata: &Metadata) -> Self {
        Self {
            noticed: own_time(metadata, NOTICED),
            delete_after: metadata.annotations.label(DELETE_AFTER).and_then(|time| time.parse().ok()),
            has_notice_label: metadata.labels.label(NOTICE_LABEL).is_some(),
            unused_since: own_time(metadata, UNUSED_SINCE),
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
