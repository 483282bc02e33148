//! A credential, ready to present: a token, a password or a client certificate.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderValue;
use jiff::{SignedDuration, Timestamp};
use secrecy::SecretString;

use super::{NoCredential, TRY_KUBECTL, failed};

/// As in client-go. The kubelet replaces a pod's token at least two minutes before it expires.
const TOKEN_FILE_LIFE: SignedDuration = SignedDuration::from_mins(1);

/// What is presented besides the kubeconfig's own client certificate, if it has one.
#[derive(Default)]
pub struct Credential {
    pub authorization: Option<HeaderValue>,
    /// Takes the place of the kubeconfig's.
    pub certificate: Option<ClientCertificate>,
    pub expires: Option<Timestamp>,
}

/// Both are PEM.
pub struct ClientCertificate {
    pub chain: String,
    pub key: SecretString,
}

impl Credential {
    /// White space around the token, such as a file's last line break, is no part of it.
    pub fn bearer(token: &str, expires: Option<Timestamp>) -> Result<Self, NoCredential> {
        Ok(Self { expires, ..Self::authorized_by(format!("Bearer {}", token.trim()))? })
    }

    pub fn basic(name: &str, password: &str) -> Result<Self, NoCredential> {
        Self::authorized_by(format!("Basic {}", BASE64_STANDARD.encode(format!("{name}:{password}"))))
    }

    pub fn in_token_file(path: &str) -> Result<Self, NoCredential> {
        let token = fs::read_to_string(path)
            .map_err(|error| failed(format!("cannot read the token file {path}: {error}"), TRY_KUBECTL))?;
        if token.trim().is_empty() {
            return Err(failed(format!("the token file {path} is empty"), "put a token in it"));
        }
        Self::bearer(&token, Timestamp::now().checked_add(TOKEN_FILE_LIFE).ok())
    }

    fn authorized_by(header: String) -> Result<Self, NoCredential> {
        let mut header = HeaderValue::try_from(header)
            .map_err(|_| failed("the token holds a line break or another control character", "get a new token"))?;
        header.set_sensitive(true);
        Ok(Self { authorization: Some(header), ..Self::default() })
    }
}
