//! Stores and finds the manifests and logs of what was deleted.
//!
//! Each copy has a folder that is named after its content, and `record.json` is written last. So a file is never
//! replaced by one that says less, and a folder without a record is an attempt that failed.

mod contents;
mod draft;
mod history;
mod keys;
mod layout;
mod log_writer;
mod record;
mod runs;
mod store;

use std::sync::Arc;

pub use draft::Draft;
use futures::stream::LocalBoxStream;
use futures::{AsyncReadExt, StreamExt, TryStreamExt, stream};
pub use history::{Deletion, Filter, History};
pub use keys::{Identities, Recipients};
pub use layout::{Address, Folder};
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt};
pub use record::{LogRecord, Record, VerdictRecord};
pub use runs::{DeletedObject, RunIdentity, RunRecord};
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

const RECORDS_AT_ONCE: usize = 16;
const CHUNK: usize = 64 << 10;

pub struct Archive {
    url: String,
    pub recipients: Recipients,
    identities: Identities,
    store: Arc<dyn ObjectStore>,
    /// Bounds the memory of uploads: see [`log_writer`].
    large_uploads: Semaphore,
}

#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("cannot use the archive {url}: {cause}")]
    Unusable { url: String, cause: String },
    #[error("the archive failed: {}", store::explain(.0))]
    Store(#[from] object_store::Error),
    /// The store refuses a file, and will not say whether that is because it has the file.
    #[error("the archive failed: {}", store::explain(.0))]
    MayBeTaken(object_store::Error),
    #[error("the archive's {path} is damaged, or from a later kube-gc: {cause}")]
    Damaged { path: String, cause: String },
    #[error("the archive's {path} is encrypted to {}; give --identity the file with that private key", keys.join(" and "))]
    Locked { path: String, keys: Vec<String> },
}

/// A record, with the folder that it was found in.
pub struct Stored {
    pub record: Record,
    pub folder: Folder,
}

#[derive(Default)]
pub struct Found {
    /// Newest first.
    pub records: Vec<Stored>,
    /// Records that cannot be understood. They may be among those wanted, and hide no others.
    pub damaged: Vec<ArchiveError>,
}

impl Archive {
    /// For reading. Nothing is created.
    pub fn open(url: &str, identities: Identities) -> Result<Self, ArchiveError> {
        Ok(Self { identities, ..Self::of(url, store::open(url, false)?) })
    }

    fn of(url: &str, store: Arc<dyn ObjectStore>) -> Self {
        Self {
            url: url.to_owned(),
            recipients: Recipients::default(),
            identities: Identities::default(),
            store,
            large_uploads: log_writer::large_uploads(),
        }
    }

    /// For writing: proves that something can be stored, so that a run can stop before any delete.
    pub async fn open_writable(url: &str, recipients: Recipients) -> Result<Self, ArchiveError> {
        let store = store::open(url, true)?;
        let unusable = |error| store::unusable(url, format!("it cannot be written: {}", store::explain(&error)));
        let mark = async |path: Path| store.put(&path, layout::MARKER_TEXT.into()).await;
        // Where nothing may be overwritten, only a new file proves the right to write.
        let marked = match mark(layout::MARKER.into()).await {
            Err(error) if store::is_refusal(&error) => mark(layout::marker_of_this_run()).await,
            marked => marked,
        };
        marked.map_err(unusable)?;
        Ok(Self { recipients, ..Self::of(url, store) })
    }

    /// What `--archive` takes to find it from any working directory.
    pub fn url(&self) -> String {
        std::fs::canonicalize(&self.url).map_or_else(|_| self.url.clone(), |folder| folder.display().to_string())
    }

    pub fn draft(&self, folder: Folder) -> Draft<'_> {
        Draft::new(self, folder)
    }

    /// The wanted records at or below the address.
    pub async fn find(&self, address: &Address<'_>, wanted: impl Fn(&Record) -> bool) -> Result<Found, ArchiveError> {
        self.find_below(&address.prefix(), |record| address.means(record) && wanted(record)).await
    }

    /// The wanted records of every kind in a namespace. `None` is the cluster-scoped ones.
    pub async fn find_in(
        &self,
        namespace: Option<&str>,
        wanted: impl Fn(&Record) -> bool,
    ) -> Result<Found, ArchiveError> {
        self.find_below(&layout::namespace_folder(namespace), wanted).await
    }

    async fn find_below(&self, prefix: &Path, wanted: impl Fn(&Record) -> bool) -> Result<Found, ArchiveError> {
        let files = self.store.list(Some(prefix)).map_err(ArchiveError::from);
        let folders = files.try_filter_map(|file| std::future::ready(Ok(Folder::of_record(&file.location))));
        let mut records = folders.map_ok(|folder| self.read_record(folder)).try_buffer_unordered(RECORDS_AT_ONCE);
        let mut found = Found::default();
        while let Some(read) = records.next().await {
            match read {
                Ok(stored) if wanted(&stored.record) => found.records.push(stored),
                Ok(_) => {}
                Err(error @ ArchiveError::Damaged { .. }) => found.damaged.push(error),
                Err(error) => return Err(error),
            }
        }
        found.records.sort_by(|a, b| (b.record.archived_at, &b.folder).cmp(&(a.record.archived_at, &a.folder)));
        Ok(found)
    }

    /// The namespaces that have anything stored.
    pub async fn namespaces(&self) -> Result<Vec<String>, ArchiveError> {
        let folders = self.store.list_with_delimiter(None).await?.common_prefixes;
        Ok(folders.iter().filter_map(layout::namespace_of).collect())
    }

    /// The bytes of one of a copy's files, decrypted if they must be.
    pub async fn read(
        &self,
        Stored { record, folder }: &Stored,
        file: &str,
    ) -> Result<LocalBoxStream<'static, Result<bytes::Bytes, ArchiveError>>, ArchiveError> {
        let path = folder.file(file);
        let chunks = self.store.get(&path).await?.into_stream();
        if !file.ends_with(layout::ENCRYPTED) {
            return Ok(chunks.err_into().boxed_local());
        }
        let reader = match self.identities.decrypting(chunks.map_err(std::io::Error::other).into_async_read()).await {
            Ok(reader) => reader,
            Err(age::DecryptError::NoMatchingKeys) => {
                return Err(ArchiveError::Locked { path: path.to_string(), keys: record.encrypted_to.clone() });
            }
            Err(error) => return Err(damaged(&path, error)),
        };
        let chunks = stream::try_unfold(reader, async |mut reader| {
            let mut chunk = vec![0; CHUNK];
            let length = reader.read(&mut chunk).await?;
            chunk.truncate(length);
            Ok((length > 0).then(|| (chunk.into(), reader)))
        });
        Ok(chunks.map_err(move |error: std::io::Error| damaged(&path, error)).boxed_local())
    }

    pub async fn manifest(&self, stored: &Stored) -> Result<serde_json::Value, ArchiveError> {
        let file = layout::file_name(layout::MANIFEST, stored.record.is_encrypted());
        let chunks: Vec<_> = self.read(stored, &file).await?.try_collect().await?;
        // Parsing into a plain value gives errors that quote nothing.
        serde_json::from_slice(&chunks.concat()).map_err(|error| damaged(&stored.folder.file(&file), error))
    }

    async fn write_json(&self, path: &Path, value: &impl serde::Serialize) -> Result<(), ArchiveError> {
        let json = serde_json::to_vec(value).map_err(|error| damaged(path, error))?;
        Ok(self.store.put(path, json.into()).await.map(drop)?)
    }

    async fn read_record(&self, folder: Folder) -> Result<Stored, ArchiveError> {
        Ok(Stored { record: self.read_json(&folder.file(layout::RECORD)).await?, folder })
    }

    async fn read_json<T: DeserializeOwned>(&self, path: &Path) -> Result<T, ArchiveError> {
        let bytes = self.store.get(path).await?.bytes().await?;
        serde_json::from_slice(&bytes).map_err(|error| damaged(path, error))
    }
}

fn damaged(path: &Path, cause: impl ToString) -> ArchiveError {
    ArchiveError::Damaged { path: path.to_string(), cause: cause.to_string() }
}
