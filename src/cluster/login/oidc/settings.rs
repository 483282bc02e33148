//! What a kubeconfig holds for an `oidc` user, and the tokens that a renewal puts there.

use std::collections::HashMap;

use serde::Deserialize;

/// The `config` of the auth-provider.
pub type Settings = HashMap<String, String>;

pub const ID_TOKEN: &str = "id-token";
pub const REFRESH_TOKEN: &str = "refresh-token";
pub const LOG_IN_AGAIN: &str = "log in to the identity provider again";

/// A provider's answer to a refresh token. It may leave out either.
#[derive(Deserialize)]
pub struct Tokens {
    pub id_token: Option<String>,
    pub refresh_token: Option<String>,
}

pub fn setting<'a>(settings: &'a Settings, key: &str) -> Option<&'a str> {
    settings.get(key).map(String::as_str).filter(|value| !value.is_empty())
}
