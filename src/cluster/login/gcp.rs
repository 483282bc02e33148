//! The `gcp` auth-provider, which kubectl dropped in 1.26: a token in the kubeconfig, or a command that prints one.

use std::collections::HashMap;
use std::process::{Command, Stdio};

use jiff::Timestamp;
use jsonpath_rust::JsonPath;
use tokio_util::sync::CancellationToken;

use super::credential::Credential;
use super::{NoCredential, failed, program};

const REMEDY: &str = "install gke-gcloud-auth-plugin, and run \"gcloud container clusters get-credentials\" again";

pub async fn credential(
    settings: &HashMap<String, String>,
    stop: &CancellationToken,
) -> Result<Credential, NoCredential> {
    let setting = |key: &str| settings.get(key).map(String::as_str).filter(|value| !value.is_empty());
    if let Some(token) = setting("id-token") {
        return Credential::bearer(token, None);
    }
    let expires = setting("expiry").and_then(|expiry| expiry.parse::<Timestamp>().ok());
    if let Some(token) = setting("access-token").filter(|_| expires > Some(Timestamp::now())) {
        return Credential::bearer(token, expires);
    }

    let program = setting("cmd-path")
        .ok_or_else(|| failed("the gcp auth-provider cannot use Google's default credentials", REMEDY))?;
    let words = |key| setting(key).unwrap_or_default().split_whitespace();
    let mut command = Command::new(program);
    command.args(words("cmd-args")).stdin(Stdio::null());
    for variable in words("cmd-drop-env") {
        command.env_remove(variable);
    }
    let output = program::output(command, Some(REMEDY), stop).await?;

    let lacks = |what| failed(format!("the credential plugin {program} printed no {what}"), REMEDY);
    let Some(token_key) = setting("token-key") else {
        return Credential::bearer(str::from_utf8(&output).map_err(|_| lacks("token"))?, None);
    };
    let answer = serde_json::from_slice(&output).map_err(|_| lacks("JSON"))?;
    let expires = setting("expiry-key").and_then(|key| text_at(&answer, key)?.parse().ok());
    Credential::bearer(text_at(&answer, token_key).ok_or_else(|| lacks("token at its token-key"))?, expires)
}

/// `key` is a JSONPath in kubectl's spelling, such as `{.credential.access_token}`.
fn text_at<'a>(answer: &'a serde_json::Value, key: &str) -> Option<&'a str> {
    let path = match key.trim_matches(['"', '{', '}']) {
        rooted if rooted.starts_with('$') => rooted.to_owned(),
        path => format!("$.{}", path.strip_prefix('.').unwrap_or(path)),
    };
    answer.query(&path).ok()?.first()?.as_str()
}
