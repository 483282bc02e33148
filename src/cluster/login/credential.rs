//! Gets the credential of a kubeconfig's user, from whichever source that user names.

use std::fs;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderValue;
use jiff::{SignedDuration, Timestamp};
use secrecy::{ExposeSecret, SecretString};
use tokio_util::sync::CancellationToken;

use super::target::Target;
use super::{NoCredential, TRY_KUBECTL, failed, gcp, oidc, plugin};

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
    /// The future must be run to its end: dropping it can lose a rotated refresh token. `stop` ends it early.
    pub async fn obtain(target: &Target, timeout: Duration, stop: &CancellationToken) -> Result<Self, NoCredential> {
        let user = &target.config.auth_info;
        if let Some((provider, entry)) = user.auth_provider.as_ref().zip(target.user_entry.as_ref()) {
            return match &*provider.name {
                "oidc" => oidc::credential(&provider.config, entry, timeout, stop).await,
                "gcp" => gcp::credential(&provider.config, stop).await,
                "azure" => Err(failed(
                    "the azure auth-provider is not supported, nor is it by kubectl since 1.26",
                    "install Azure's kubelogin, and run \"kubelogin convert-kubeconfig\"",
                )),
                other => Err(failed(
                    format!("the auth-provider {other:?} is not supported"),
                    "give this user a credential plugin (exec) instead",
                )),
            };
        }
        if let Some((name, password)) = user.username.as_ref().zip(user.password.as_ref()) {
            return Self::basic(name, password.expose_secret());
        }
        if let Some(token) = &user.token {
            return Self::bearer(token.expose_secret(), None);
        }
        if let Some(path) = &user.token_file {
            return Self::in_token_file(path);
        }
        if let Some(plugin) = &user.exec {
            return plugin::credential(plugin, stop).await;
        }
        user.username.as_ref().map_or(Ok(Self::default()), |name| Self::basic(name, ""))
    }

    /// White space around the token, such as a file's last line break, is no part of it.
    pub fn bearer(token: &str, expires: Option<Timestamp>) -> Result<Self, NoCredential> {
        Ok(Self { expires, ..Self::authorized_by(format!("Bearer {}", token.trim()))? })
    }

    fn basic(name: &str, password: &str) -> Result<Self, NoCredential> {
        Self::authorized_by(format!("Basic {}", BASE64_STANDARD.encode(format!("{name}:{password}"))))
    }

    fn in_token_file(path: &str) -> Result<Self, NoCredential> {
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
