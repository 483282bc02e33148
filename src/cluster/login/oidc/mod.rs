//! The `oidc` auth-provider: an ID token in the kubeconfig, and a refresh token that buys the next.
//!
//! Many providers take each refresh token once, and answer with its successor. Losing that logs the
//! user out of kubectl too. So all that can fail is tried before the refresh token is sent, and
//! nothing is cancelled between sending it and saving the answer.

mod edit;
mod provider;
mod settings;
mod store;

use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use self::provider::Provider;
use self::settings::{ID_TOKEN, LOG_IN_AGAIN, REFRESH_TOKEN, Settings, setting};
use self::store::Store;
use super::credential::Credential;
use super::kubeconfig::UserEntry;
use super::{NoCredential, failed};

/// As in client-go, an ID token counts as expired this much early, in case the server's clock is ahead.
const EXPIRY_MARGIN: SignedDuration = SignedDuration::from_secs(10);

pub(crate) async fn credential(
    settings: &Settings,
    user: &UserEntry,
    timeout: Duration,
    stop: &CancellationToken,
) -> Result<Credential, NoCredential> {
    if let Some(credential) = unexpired(settings) {
        return credential;
    }
    refresh_token(settings)?;
    let store = stop.run_until_cancelled(Store::claim(user)).await.ok_or(NoCredential::Stopped)??;
    // Another process may have renewed the login while this one waited for its turn.
    let settings = store.settings()?;
    if let Some(credential) = unexpired(&settings) {
        return credential;
    }
    let refresh_token = refresh_token(&settings)?;
    let prepare = async {
        store.rehearse().await?;
        Provider::discover(&settings, timeout).await
    };
    let provider = stop.run_until_cancelled(prepare).await.ok_or(NoCredential::Stopped)??;

    let tokens = provider.redeem(refresh_token).await?;
    store.save(&tokens).await?;
    let id_token = tokens.id_token.ok_or_else(|| {
        failed("the identity provider sent no ID token", format!("{LOG_IN_AGAIN}, asking for the scope \"openid\""))
    })?;
    Credential::bearer(&id_token, expiry(&id_token))
}

fn refresh_token(settings: &Settings) -> Result<&str, NoCredential> {
    setting(settings, REFRESH_TOKEN)
        .ok_or_else(|| failed("the user has no valid id-token, and no refresh-token to get one with", LOG_IN_AGAIN))
}

fn unexpired(settings: &Settings) -> Option<Result<Credential, NoCredential>> {
    let token = setting(settings, ID_TOKEN)?;
    let expires = expiry(token).filter(|expires| *expires > Timestamp::now())?;
    Some(Credential::bearer(token, Some(expires)))
}

/// `None` for what is no JWT. The signature is for the API server to check.
fn expiry(id_token: &str) -> Option<Timestamp> {
    #[derive(Deserialize)]
    struct Claims {
        exp: f64,
    }
    let claims = BASE64_URL_SAFE_NO_PAD.decode(id_token.split('.').nth(1)?.trim_end_matches('=')).ok()?;
    let Claims { exp } = serde_json::from_slice(&claims).ok()?;
    Timestamp::from_second(exp as i64).ok()?.checked_sub(EXPIRY_MARGIN).ok()
}
