//! Gzips a log into the store, and encrypts it on the way, in bounded memory.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use age::stream::StreamWriter;
use flate2::Compression;
use flate2::write::GzEncoder;
use object_store::path::Path;
use object_store::{MultipartUpload, ObjectStoreExt, PutPayload};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{Archive, ArchiveError, damaged};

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
    archive: &'a Archive,
    path: Path,
    gzip: GzEncoder<Vec<u8>>,
    /// `None` where nothing is encrypted, and after the finish.
    cipher: Option<StreamWriter<Outbox>>,
    outbox: Outbox,
    upload: Option<Box<dyn MultipartUpload>>,
    permit: Option<SemaphorePermit<'a>>,
}

/// What is ready to be sent. It is shared, as the cipher gives no access to its output before its end.
#[derive(Clone, Default)]
struct Outbox(Rc<RefCell<Vec<u8>>>);

impl<'a> LogWriter<'a> {
    pub(super) fn new(archive: &'a Archive, path: Path) -> Result<Self, ArchiveError> {
        let outbox = Outbox::default();
        let cipher = archive.recipients.are_given().then(|| archive.recipients.encrypting(outbox.clone()));
        let cipher = cipher.transpose().map_err(|error| damaged(&path, error))?;
        Ok(Self {
            archive,
            path,
            gzip: GzEncoder::new(Vec::new(), Compression::fast()),
            cipher,
            outbox,
            upload: None,
            permit: None,
        })
    }

    pub async fn write(&mut self, chunk: &[u8]) -> Result<(), ArchiveError> {
        self.gzip.write_all(chunk).and_then(|()| self.pass_on()).map_err(|error| damaged(&self.path, error))?;
        if self.permit.is_none() && self.outbox.0.borrow().len() > SMALL {
            self.permit = self.archive.large_uploads.acquire().await.ok();
            self.outbox.0.borrow_mut().reserve_exact(PART + SMALL);
        }
        // Parts are of one size, as some S3 servers demand.
        while self.outbox.0.borrow().len() >= PART {
            let part = self.outbox.0.replace_with(|ready| ready.split_off(PART));
            let upload = match &mut self.upload {
                Some(upload) => upload,
                none => none.insert(self.archive.store.put_multipart(&self.path).await?),
            };
            upload.put_part(part.into()).await?;
            self.outbox.0.borrow_mut().reserve_exact(PART + SMALL);
        }
        Ok(())
    }

    fn pass_on(&mut self) -> io::Result<()> {
        let zipped = self.gzip.get_mut();
        match &mut self.cipher {
            Some(cipher) => cipher.write_all(zipped)?,
            None => self.outbox.write_all(zipped)?,
        }
        zipped.clear();
        Ok(())
    }

    /// A log that fits in one part has not been sent, and is given back for the caller to store.
    pub async fn finish(&mut self) -> Result<Option<PutPayload>, ArchiveError> {
        let zipped = self.gzip.try_finish().and_then(|()| self.pass_on());
        zipped
            .and_then(|()| self.cipher.take().map(StreamWriter::finish).transpose())
            .map_err(|error| damaged(&self.path, error))?;
        let rest = self.outbox.0.take().into();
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

impl Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
