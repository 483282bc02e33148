//! The kubeconfig file as the place where a user's tokens are kept, shared with kubectl.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::edit;
use super::settings::{LOG_IN_AGAIN, Settings, Tokens};
use crate::cluster::login::kubeconfig::UserEntry;
use crate::cluster::login::{NoCredential, failed};

/// kubectl holds its lock for milliseconds. One that lasts this long was left behind.
const LONGEST_LOCK: Duration = Duration::from_secs(2);
const LOCK_POLL: Duration = Duration::from_millis(20);

/// While one exists, no other kube-gc spends a refresh token of this file.
pub struct Store<'a> {
    user: &'a UserEntry,
    /// Locked through the operating system, which lets go however this process ends.
    _turn: File,
}

impl<'a> Store<'a> {
    /// Waits for its turn. Fails if the file cannot be written.
    pub async fn claim(user: &'a UserEntry) -> Result<Self, NoCredential> {
        if !user.file.is_file() {
            return Err(unsavable(user, "it is not a regular file", "name the kubeconfig itself with --kubeconfig"));
        }
        let file = File::options().write(true).open(&user.file);
        let file = file.map_err(|error| unsavable(user, error, "make it writable"))?;
        // A file system that has no locks gives another error, and is no worse off than under kubectl.
        while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            tokio::time::sleep(LOCK_POLL).await;
        }
        Ok(Self { user, _turn: file })
    }

    /// As they are in the file now.
    pub fn settings(&self) -> Result<Settings, NoCredential> {
        edit::settings_in(&self.text()?, &self.user.name).ok_or_else(|| self.uneditable())
    }

    /// Goes through every step of saving but the write itself.
    pub async fn rehearse(&self) -> Result<(), NoCredential> {
        let samples = Tokens { id_token: Some("sample".into()), refresh_token: Some("sample".into()) };
        edit::with_tokens(&self.text()?, &self.user.name, &samples).ok_or_else(|| self.uneditable())?;
        match KubectlLock::take(&self.user.file).await {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                let cause = format!("{} locks it", KubectlLock::path(&self.user.file).display());
                Err(unsavable(self.user, cause, "remove that file if no kubectl is running"))
            }
            // In a folder where no lock can be made, kubectl cannot be writing either.
            _ => Ok(()),
        }
    }

    /// Keeps whatever else has been written to the file in the meantime.
    pub async fn save(&self, tokens: &Tokens) -> Result<(), NoCredential> {
        let path = &self.user.file;
        // By now the old refresh token is spent, so a lock that cannot be had must not prevent the write.
        let _lock = KubectlLock::take(path).await;
        let saved = fs::read_to_string(path).and_then(|old| {
            let new = edit::with_tokens(&old, &self.user.name, tokens);
            overwrite(path, &new.ok_or_else(|| io::Error::other("the user's entry has just been changed"))?)
        });
        saved
            .map_err(|error| failed(format!("cannot save the new tokens in {}: {error}", path.display()), LOG_IN_AGAIN))
    }

    fn text(&self) -> Result<String, NoCredential> {
        fs::read_to_string(&self.user.file).map_err(|error| unsavable(self.user, error, LET_KUBECTL_RENEW))
    }

    fn uneditable(&self) -> NoCredential {
        unsavable(self.user, "its tokens cannot be replaced without changing something else", LET_KUBECTL_RENEW)
    }
}

const LET_KUBECTL_RENEW: &str = "run \"kubectl version\", which renews the login and writes the whole file anew";

fn unsavable(user: &UserEntry, cause: impl Display, remedy: &str) -> NoCredential {
    let file = user.file.display();
    failed(
        format!("the ID token has expired, and new tokens could not be saved in {file} ({cause})"),
        format!("the refresh token was not used; {remedy}"),
    )
}

/// In place, as kubectl writes it: a new file would lose the owner, the links and a bind mount.
/// The file first grows by blank lines, so that a full disk fails before anything is overwritten.
fn overwrite(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let length = file.seek(SeekFrom::End(0))? as usize;
    file.write_all("\n".repeat(text.len().saturating_sub(length)).as_bytes())?;
    file.rewind()?;
    // Blank lines also cover the old end, so that the file is valid before it is cut to size.
    file.write_all((text.to_owned() + &"\n".repeat(length.saturating_sub(text.len()))).as_bytes())?;
    file.set_len(text.len() as u64)?;
    file.sync_all()
}

/// `config.lock` beside `config`. kubectl fails while it exists, so it is never held across a request.
struct KubectlLock(PathBuf);

impl KubectlLock {
    fn path(kubeconfig: &Path) -> PathBuf {
        kubeconfig.with_added_extension("lock")
    }

    async fn take(kubeconfig: &Path) -> io::Result<Self> {
        let path = Self::path(kubeconfig);
        let started = Instant::now();
        loop {
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists && started.elapsed() < LONGEST_LOCK => {
                    tokio::time::sleep(LOCK_POLL).await;
                }
                created => return created.map(|_| Self(path)),
            }
        }
    }
}

impl Drop for KubectlLock {
    fn drop(&mut self) {
        if let Err(error) = fs::remove_file(&self.0) {
            tracing::warn!(%error, path = ?self.0, "cannot remove the lock; kubectl needs it gone");
        }
    }
}
