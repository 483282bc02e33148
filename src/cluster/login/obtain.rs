//! Gets the credential of a kubeconfig's user, from whichever source that user names.

use std::time::Duration;

use secrecy::ExposeSecret;
use tokio_util::sync::CancellationToken;

use super::credential::Credential;
use super::target::Target;
use super::{NoCredential, failed, oidc, plugin};

/// The future must be run to its end: dropping it can lose a rotated refresh token. `stop` ends it early.
pub(crate) async fn credential(
    target: &Target,
    timeout: Duration,
    stop: &CancellationToken,
) -> Result<Credential, NoCredential> {
    let user = &target.config.auth_info;
    if let Some((provider, entry)) = user.auth_provider.as_ref().zip(target.user_entry.as_ref()) {
        return match &*provider.name {
            "oidc" => oidc::credential(&provider.config, entry, timeout, stop).await,
            "gcp" => Err(failed(
                "the gcp auth-provider is not supported, nor is it by kubectl since 1.26",
                "install gke-gcloud-auth-plugin, and run \"gcloud container clusters get-credentials\" again",
            )),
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
        return Credential::basic(name, password.expose_secret());
    }
    if let Some(token) = &user.token {
        return Credential::bearer(token.expose_secret(), None);
    }
    if let Some(path) = &user.token_file {
        return Credential::in_token_file(path);
    }
    if let Some(plugin) = &user.exec {
        return plugin::credential(plugin, stop).await;
    }
    user.username.as_ref().map_or(Ok(Credential::default()), |name| Credential::basic(name, ""))
}
