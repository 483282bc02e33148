//! What a snapshot knows of Helm releases besides their entries.

use std::collections::HashMap;
use std::sync::Arc;

use super::entry::{Body, Entry};
use super::id::Id;
use crate::object::Object;
use crate::object::helm::ReleaseBody;

#[derive(Clone, Default)]
pub struct Releases {
    /// By the record's namespace, name and UID. Helm never changes the manifest of a revision.
    pub(super) bodies: HashMap<RecordKey, Arc<Result<ReleaseBody, &'static str>>>,
    /// As of the last settling.
    pub(super) parts: HashMap<Id, Part>,
}

type RecordKey = (Option<Arc<str>>, Box<str>, Box<str>);

pub(super) fn key_of(record: &Object) -> RecordKey {
    (record.namespace.clone(), record.name.clone(), record.uid.clone())
}

/// What an object is to a release.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    pub release: Id,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The release's own entry stands for it, and has its UID.
    NewestRecord,
    OlderRecord,
    Member,
    /// It does not go with the release. It is a member that Helm keeps, or what is left of a member that has been deleted.
    Bystander,
}

impl Role {
    pub fn is_a_record(self) -> bool {
        matches!(self, Self::NewestRecord | Self::OlderRecord)
    }
}

impl Releases {
    /// Takes the answer to a [`Filter::Body`].
    pub(super) fn record_bodies(&mut self, entries: &[Arc<Entry>]) {
        for entry in entries {
            let body = match entry.body() {
                Some(Body::Decoded(body)) => body.clone(),
                Some(Body::Packed(packed)) => Arc::new(packed.decode()),
                None => continue,
            };
            self.bodies.insert(key_of(&entry.object), body);
        }
    }
}
