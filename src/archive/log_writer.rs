//! Gzips a log into the store, in bounded memory.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use object_store::path::Path;
use object_store::{MultipartUpload, ObjectStore, ObjectStoreExt, PutPayload};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{ArchiveError, damaged};

/// The least that S3 takes for a part. With its 10,000 parts, a gzipped log may be 50 GB.
const PART: usize = 5 << 20;
/// Any number of logs may buffer this much. To buffer a whole part takes one of a few permits.
const SMALL: usize = 256 << 10;
const LARGE_UPLOADS: usize = 2;

pub(super) fn large_uploads() -> Semaphore {
    Semaphore::new(LARGE_UPLOADS)
}

/// No file appears before [`Self::finish`].
pub struct LogWriter<'a> {
    store: &'a dyn ObjectStore,
    path: Path,
    gzip: GzEncoder<Vec<u8>>,
    upload: Option<Box<dyn MultipartUpload>>,
    large_uploads: &'a Semaphore,
    permit: Option<SemaphorePermit<'a>>,
}

impl<'a> LogWriter<'a> {
    pub(super) fn new(store: &'a dyn ObjectStore, path: Path, large_uploads: &'a Semaphore) -> Self {
        Self {
            store,
            path,
            gzip: GzEncoder::new(Vec::new(), Compression::fast()),
            upload: None,
            large_uploads,
            permit: None,
        }
    }

    pub async fn write(&mut self, chunk: &[u8]) -> Result<(), ArchiveError> {
        self.gzip.write_all(chunk).map_err(|error| damaged(&self.path, error))?;
        if self.permit.is_none() && self.gzip.get_ref().len() > SMALL {
            self.permit = self.large_uploads.acquire().await.ok();
            self.gzip.get_mut().reserve_exact(PART + SMALL);
        }
        // Parts are of one size, as some S3 servers demand.
        while self.gzip.get_ref().len() >= PART {
            let rest = self.gzip.get_mut().split_off(PART);
            let part = std::mem::replace(self.gzip.get_mut(), rest);
            let upload = match &mut self.upload {
                Some(upload) => upload,
                none => none.insert(self.store.put_multipart(&self.path).await?),
            };
            upload.put_part(part.into()).await?;
            self.gzip.get_mut().reserve_exact(PART + SMALL);
        }
        Ok(())
    }

    /// A log that fits in one part has not been sent, and is given back for the caller to store.
    pub async fn finish(&mut self) -> Result<Option<PutPayload>, ArchiveError> {
        self.gzip.try_finish().map_err(|error| damaged(&self.path, error))?;
        let rest = std::mem::take(self.gzip.get_mut()).into();
        let Some(upload) = &mut self.upload else { return Ok(Some(rest)) };
        upload.put_part(rest).await?;
        upload.complete().await?;
        Ok(None)
    }

    /// Drops the parts that were sent. A store that is down keeps them until its own clean-up.
    pub async fn abandon(self) {
        if let Some(mut upload) = self.upload
            && let Err(error) = upload.abort().await
        {
            tracing::debug!(%error, "cannot abort an upload");
        }
    }
}
