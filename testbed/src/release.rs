//! Downloads a program from its project's official release, checking the published SHA-256.

use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use flate2::read::GzDecoder;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::tls::install_crypto;

#[derive(Clone, Debug)]
pub struct Release {
    pub url: String,
    /// Holds a bare digest, or `DIGEST  FILE` lines.
    pub checksum_url: String,
    /// The program's path inside a `.tar.gz`; `None` when `url` is the program itself.
    pub member: Option<String>,
}

impl Release {
    /// `destination` appears whole and checked, or not at all.
    pub(super) fn download(&self, destination: &Path) -> io::Result<()> {
        let expected = self.published_digest()?;
        let body = fetch(&self.url)?;
        let digest = Sha256::digest(&body);
        let actual: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        if !actual.eq_ignore_ascii_case(&expected) {
            return Err(io::Error::other(format!(
                "checksum mismatch: {} has {actual}, but {expected} is published",
                self.url
            )));
        }
        let mut file = NamedTempFile::new_in(destination.parent().expect("it is in the cache"))?;
        match &self.member {
            Some(member) => unpack(&body, member, &mut file)?,
            None => file.write_all(&body)?,
        }
        file.as_file().set_permissions(Permissions::from_mode(0o755))?;
        file.persist(destination)?;
        Ok(())
    }

    fn published_digest(&self) -> io::Result<String> {
        let file = self.url.rsplit('/').next().unwrap_or_default();
        let listing = fetch(&self.checksum_url)?;
        String::from_utf8_lossy(&listing)
            .lines()
            .find_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
                [digest] => Some(digest.to_owned()),
                [digest, name] if name.trim_start_matches('*') == file => Some(digest.to_owned()),
                _ => None,
            })
            .ok_or_else(|| io::Error::other(format!("{} has no checksum for {file}", self.checksum_url)))
    }
}

fn fetch(url: &str) -> io::Result<bytes::Bytes> {
    install_crypto();
    let mut client = reqwest::blocking::Client::builder().timeout(Duration::from_secs(900));
    if url.starts_with("http://127.0.0.1:") {
        client = client.no_proxy().tls_certs_only([]);
    }
    client
        .build()
        .and_then(|client| client.get(url).send()?.error_for_status()?.bytes())
        .map_err(|error| io::Error::other(format!("cannot download {url}: {error}")))
}

fn unpack(archive: &[u8], member: &str, output: &mut impl Write) -> io::Result<()> {
    for entry in tar::Archive::new(GzDecoder::new(archive)).entries()? {
        let mut entry = entry?;
        if entry.path()? == Path::new(member) {
            return io::copy(&mut entry, output).map(drop);
        }
    }
    Err(io::Error::other(format!("the archive has no {member}")))
}
