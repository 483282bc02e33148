//! The `ExecCredential` protocol: what a credential plugin is told, and what it answers.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

use jiff::Timestamp;
use kube::config::{ExecConfig, ExecInteractiveMode};
use serde::Deserialize;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::credential::{ClientCertificate, Credential};
use super::{NoCredential, TRY_KUBECTL, failed, program};

#[derive(Deserialize)]
struct Answer {
    status: Issued,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Issued {
    token: Option<String>,
    client_certificate_data: Option<String>,
    client_key_data: Option<String>,
    expiration_timestamp: Option<Timestamp>,
}

/// Runs the plugin once.
pub(crate) async fn credential(plugin: &ExecConfig, stop: &CancellationToken) -> Result<Credential, NoCredential> {
    let program = plugin.command.as_deref().filter(|program| !program.is_empty());
    let program =
        program.ok_or_else(|| failed("the user's exec has no command", "name the credential plugin there"))?;
    let output = program::output(command(program, plugin), plugin.install_hint.as_deref(), stop).await?;
    let flawed = |flaw| failed(format!("the credential plugin {program} printed {flaw}"), TRY_KUBECTL);

    // kubectl takes YAML as well as JSON. The parser's own error would quote the output.
    let Answer { status } = serde_yaml::from_slice(&output).map_err(|_| flawed("no valid ExecCredential"))?;
    let given = |text: Option<String>| text.filter(|text| !text.is_empty());
    let certificate = given(status.client_certificate_data).zip(given(status.client_key_data));
    let certificate = certificate.map(|(chain, key)| ClientCertificate { chain, key: key.into() });
    let authorization = match given(status.token) {
        Some(token) => Credential::bearer(&token, None)?.authorization,
        None if certificate.is_some() => None,
        None => return Err(flawed("neither a token nor a certificate with its key")),
    };
    Ok(Credential { authorization, certificate, expires: status.expiration_timestamp })
}

fn command(program: &str, plugin: &ExecConfig) -> Command {
    let interactive = plugin.interactive_mode != Some(ExecInteractiveMode::Never) && io::stdin().is_terminal();
    let mut question =
        json!({"kind": "ExecCredential", "apiVersion": plugin.api_version, "spec": {"interactive": interactive}});
    if let Some(cluster) = &plugin.cluster {
        question["spec"]["cluster"] = json!(cluster);
    }
    let variables = plugin.env.iter().flatten().filter_map(|variable| variable.get("name").zip(variable.get("value")));
    let mut command = Command::new(program);
    command
        .args(plugin.args.iter().flatten())
        .envs(variables)
        .env("KUBERNETES_EXEC_INFO", question.to_string())
        .stdin(if interactive { Stdio::inherit() } else { Stdio::null() });
    command
}
