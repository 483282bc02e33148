//! The age keys of an archive. No error from here holds a private key, or anything that was decrypted.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use age::stream::{StreamReader, StreamWriter};
use age::{DecryptError, Decryptor, Encryptor, IdentityFile, pq, x25519};
use futures::AsyncRead;

use crate::yaml;

const PRIVATE: &str = "AGE-SECRET-KEY-";
const LARGEST_FILE: u64 = 1 << 20;

/// From `--encrypt-to`. With none, nothing is encrypted.
#[derive(Default)]
pub struct Recipients(Vec<(String, Box<dyn age::Recipient>)>);

/// From `--identity`.
#[derive(Default)]
pub struct Identities(Vec<Box<dyn age::Identity + Send + Sync>>);

impl Recipients {
    /// Each argument is a public key, or a file with one to a line.
    pub fn parse(arguments: &[String]) -> Result<Self, String> {
        let mut all = Vec::new();
        for argument in arguments {
            let is_a_key = (argument.starts_with("age1") || argument.starts_with("ssh-") || is_private(argument))
                && !Path::new(argument).exists();
            let text = if is_a_key { argument.clone() } else { read("--encrypt-to", Path::new(argument))? };
            let lines =
                Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')));
            let place =
                if is_a_key { "--encrypt-to".to_owned() } else { format!("the file {argument} of --encrypt-to") };
            if lines.iter().any(|line| is_private(line)) {
                return Err(format!("{place} has a private key; give its public key, which \"age-keygen -y\" prints"));
            }
            let keys = lines
                .iter()
                .map(|line| Some((line.to_lowercase(), public_key(line)?)))
                .collect::<Option<Vec<_>>>()
                .filter(|keys| !keys.is_empty());
            all.extend(
                keys.ok_or(format!("{place} must have age public keys, like age1…, as \"age-keygen\" makes them"))?,
            );
        }
        all.sort_by(|a, b| a.0.cmp(&b.0));
        let recipients = Self(all);
        // age refuses to mix post-quantum keys with others.
        let trial = recipients.are_given().then(|| recipients.encrypting(io::sink())).transpose();
        trial.map_err(|error| format!("the keys of --encrypt-to cannot be used together: {error}"))?;
        Ok(recipients)
    }

    pub fn are_given(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }

    pub(super) fn encrypting<W: Write>(&self, output: W) -> io::Result<StreamWriter<W>> {
        Encryptor::with_recipients(self.0.iter().map(|(_, key)| &**key)).map_err(io::Error::other)?.wrap_output(output)
    }
}

impl Identities {
    pub fn read(files: &[impl AsRef<Path>]) -> Result<Self, String> {
        let mut all = Vec::new();
        for file in files.iter().map(AsRef::as_ref) {
            if is_private(&file.to_string_lossy()) {
                return Err("--identity takes the path of a file that holds the key, and not the key".into());
            }
            let text = Vec::from_iter(read("--identity", file)?.lines().map(str::trim)).join("\n");
            let keys = IdentityFile::from_buffer(text.as_bytes()).ok().and_then(|file| file.into_identities().ok());
            let remedy =
                || format!("{} holds no age private key; give the file that \"age-keygen\" wrote", file.display());
            all.extend(keys.filter(|keys| !keys.is_empty()).ok_or_else(remedy)?);
        }
        Ok(Self(all))
    }

    pub(super) async fn decrypting<R: AsyncRead + Unpin>(&self, input: R) -> Result<StreamReader<R>, DecryptError> {
        Decryptor::new_async(input).await?.decrypt_async(self.0.iter().map(|key| &**key as _))
    }
}

#[allow(deprecated, reason = "age-keygen makes X25519 keys unless it is asked for post-quantum ones")]
fn public_key(text: &str) -> Option<Box<dyn age::Recipient>> {
    let classic = text.parse::<x25519::Recipient>().map(|key| Box::new(key) as _);
    classic.ok().or_else(|| Some(Box::new(text.parse::<pq::Recipient>().ok()?) as _))
}

fn is_private(text: &str) -> bool {
    text.to_uppercase().contains(PRIVATE)
}

fn read(flag: &str, path: &Path) -> Result<String, String> {
    let text = File::open(path).and_then(|file| io::read_to_string(yaml::as_utf8(file).take(LARGEST_FILE)));
    text.map_err(|error| format!("cannot read the file {} of {flag}: {error}", path.display()))
}
