//! The list of what goes with a Namespace, written just before its delete.
//!
//! The copies alone cannot give it. An earlier attempt may have stored something that has been removed since.

use futures::TryStreamExt;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::record::Format;
use super::{Address, Archive, ArchiveError, Record};
use crate::object::{Kind, known};

#[derive(Serialize, Deserialize)]
struct Contents {
    format: Format,
    /// The Namespace's own.
    uid: String,
    objects: Vec<String>,
}

fn folder(namespace: &str) -> object_store::path::Path {
    Address { namespace: None, kind: &Kind::of(known::NAMESPACE), name: Some(namespace) }.folder_of_contents()
}

impl Archive {
    /// `objects` are UIDs.
    pub async fn record_contents(&self, namespace: &str, uid: &str, objects: Vec<String>) -> Result<(), ArchiveError> {
        let file = folder(namespace).join(format!("{}.json", Timestamp::now().strftime("%Y%m%dT%H%M%S%.9fZ")));
        self.write_json(&file, &Contents { format: Format::V1, uid: uid.to_owned(), objects }).await
    }

    /// By the last attempt to delete the Namespace. `None` in an archive from before there were such lists.
    pub async fn contents(&self, namespace: &Record) -> Result<Option<Vec<String>>, ArchiveError> {
        let mut files: Vec<_> =
            self.store.list(Some(&folder(&namespace.name))).map_ok(|it| it.location).try_collect().await?;
        files.sort();
        while let Some(file) = files.pop() {
            let contents: Contents = self.read_json(&file).await?;
            if contents.uid == namespace.uid {
                return Ok(Some(contents.objects));
            }
        }
        Ok(None)
    }
}
