//! Writes the files of one copy, into a folder that an earlier attempt may have begun or completed.
//!
//! A folder's name stands for its content, and a file appears only when it is whole. So a file that is there already
//! is as good as a new one. It is still written again where the store allows that, to put off its expiry.

use std::io::Write;
use std::pin::pin;

use bytes::Bytes;
use futures::{Stream, TryStreamExt};
use object_store::path::Path;
use object_store::{ObjectStoreExt, PutMode, PutPayload};

use super::log_writer::LogWriter;
use super::{Archive, ArchiveError, Folder, Record, damaged, layout, store};

pub struct Draft<'a> {
    archive: &'a Archive,
    folder: Folder,
    /// Files are always written in one order. So once the store takes one, it either allows overwriting, or holds
    /// none of those that follow.
    has_written: bool,
}

impl<'a> Draft<'a> {
    pub(super) fn new(archive: &'a Archive, folder: Folder) -> Self {
        Self { archive, folder, has_written: false }
    }

    /// Gives the file's name within the folder. If `chunks` ends in an error, nothing is stored.
    pub async fn put_log<E: From<ArchiveError>>(
        &mut self,
        container: &str,
        previous: bool,
        chunks: impl Stream<Item = Result<Bytes, E>>,
    ) -> Result<String, E> {
        let file = layout::file_name(&layout::log_file(container, previous), self.archive.recipients.are_given());
        let path = self.folder.file(&file);
        let mut writer = LogWriter::new(self.archive, path.clone())?;
        let mut chunks = pin!(chunks);
        let uploaded = loop {
            match chunks.try_next().await {
                Ok(Some(chunk)) => match writer.write(&chunk).await {
                    Ok(()) => {}
                    Err(error) => break Err(error),
                },
                Ok(None) => break writer.finish().await,
                Err(error) => {
                    writer.abandon().await;
                    return Err(error);
                }
            }
        };
        match uploaded {
            Ok(Some(in_one_part)) => self.put(&path, in_one_part).await?,
            Ok(None) => self.has_written = true,
            // The store's client does not say of every step of an upload whether it was refused.
            Err(ArchiveError::Store(error)) => {
                writer.abandon().await;
                self.accept_if_there(&path, error).await?;
            }
            Err(error) => return Err(error.into()),
        }
        Ok(file)
    }

    /// Makes the folder count.
    pub async fn commit(mut self, manifest: &serde_json::Value, record: &Record) -> Result<(), ArchiveError> {
        let recipients = &self.archive.recipients;
        let path = self.folder.file(&layout::file_name(layout::MANIFEST, recipients.are_given()));
        let mut content = format!("{manifest:#}\n").into_bytes();
        if recipients.are_given() {
            let encrypt =
                |mut writer: age::stream::StreamWriter<_>| writer.write_all(&content).and_then(|()| writer.finish());
            content = recipients.encrypting(Vec::new()).and_then(encrypt).map_err(|error| damaged(&path, error))?;
        }
        self.put(&path, content.into()).await?;
        let path = self.folder.file(layout::RECORD);
        let json = serde_json::to_string_pretty(record).map_err(|error| damaged(&path, error))?;
        self.put(&path, (json + "\n").into()).await
    }

    async fn put(&mut self, path: &Path, content: PutPayload) -> Result<(), ArchiveError> {
        let store = &self.archive.store;
        match store.put(path, content.clone()).await {
            Ok(_) => {}
            // With no right to read, a write on condition that the file is new can still tell that it is not.
            Err(refusal @ object_store::Error::PermissionDenied { .. }) => {
                match store.put_opts(path, content, PutMode::Create.into()).await {
                    Ok(_) => {}
                    Err(object_store::Error::AlreadyExists { .. }) => return Ok(()),
                    Err(_) => return self.accept_if_there(path, refusal).await,
                }
            }
            // Here `AlreadyExists` proves nothing: it stands for any conflict, such as a bucket that is being removed.
            Err(refusal) if store::is_refusal(&refusal) => return self.accept_if_there(path, refusal).await,
            Err(error) => return Err(error.into()),
        }
        self.has_written = true;
        Ok(())
    }

    async fn accept_if_there(&self, path: &Path, failure: object_store::Error) -> Result<(), ArchiveError> {
        match self.archive.store.head(path).await {
            Ok(_) => Ok(()),
            Err(unread) if store::is_refusal(&unread) && !self.has_written => Err(ArchiveError::MayBeTaken(failure)),
            Err(_) => Err(failure.into()),
        }
    }
}
