//! Talks to the identity provider: finds its token endpoint, and redeems a refresh token there.

use std::fs;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Certificate, Client, Proxy, Response};
use serde::Deserialize;
use url::{Url, form_urlencoded};

use super::settings::{LOG_IN_AGAIN, Settings, Tokens, setting};
use crate::cluster::causes;
use crate::cluster::login::{NoCredential, TRY_KUBECTL, failed, proxy};

/// However short `--request-timeout` is: giving up on the answer would lose the next refresh token.
const LEAST_PATIENCE: Duration = Duration::from_secs(30);

pub struct Provider {
    http: Client,
    token_endpoint: Url,
    client_id: String,
    client_secret: Option<String>,
}

/// Where a client names itself. OAuth allows both, and a provider may take only one.
enum ClientAuthentication {
    Header,
    Form,
}

impl Provider {
    /// Sends no secret.
    pub async fn discover(settings: &Settings, timeout: Duration) -> Result<Self, NoCredential> {
        #[derive(Deserialize)]
        struct Metadata {
            token_endpoint: String,
        }
        let required = |key| {
            setting(settings, key).ok_or_else(|| failed(format!("the oidc auth-provider has no {key}"), "add it"))
        };
        let issuer = required("idp-issuer-url")?;
        let client_id = required("client-id")?;
        let http = http_client(settings, timeout.max(LEAST_PATIENCE))?;
        let address = format!("{}/.well-known/openid-configuration", issuer.trim_end_matches('/'));
        let reply = async { http.get(address).send().await?.error_for_status()?.bytes().await };
        let reply = reply.await.map_err(|error| {
            let cause = format!("cannot reach the identity provider: {}", causes(&error));
            failed(cause, "check idp-issuer-url and idp-certificate-authority")
        })?;
        let token_endpoint = serde_json::from_slice::<Metadata>(&reply)
            .ok()
            .and_then(|metadata| metadata.token_endpoint.parse().ok())
            .ok_or_else(|| failed(format!("{issuer} names no token endpoint"), "check idp-issuer-url"))?;
        let client_secret = setting(settings, "client-secret").map(str::to_owned);
        Ok(Self { http, token_endpoint, client_id: client_id.to_owned(), client_secret })
    }

    /// Spends the refresh token. It is sent a second time only after a refusal, never after a lost reply.
    pub async fn redeem(&self, refresh_token: &str) -> Result<Tokens, NoCredential> {
        let lost = |error: reqwest::Error| {
            failed(format!("the identity provider did not answer: {}", causes(&error)), TRY_KUBECTL)
        };
        let mut reply = self.ask(refresh_token, ClientAuthentication::Header).await.map_err(lost)?;
        if !reply.status().is_success() {
            reply = self.ask(refresh_token, ClientAuthentication::Form).await.map_err(lost)?;
        }
        // The body of a refusal may quote the refresh token.
        let status = reply.status();
        if !status.is_success() {
            let remedy = if status.is_server_error() { "try again later" } else { LOG_IN_AGAIN };
            return Err(failed(format!("the identity provider refuses the refresh token (HTTP {status})"), remedy));
        }
        let Tokens { id_token, refresh_token } = serde_json::from_slice(&reply.bytes().await.map_err(lost)?)
            .map_err(|_| failed("the identity provider's answer is not the JSON that was expected", TRY_KUBECTL))?;
        let given = |token: Option<String>| token.filter(|token| !token.is_empty());
        Ok(Tokens { id_token: given(id_token), refresh_token: given(refresh_token) })
    }

    async fn ask(&self, refresh_token: &str, authentication: ClientAuthentication) -> reqwest::Result<Response> {
        let mut request = self.http.post(self.token_endpoint.clone());
        let mut fields = vec![("grant_type", "refresh_token"), ("refresh_token", refresh_token)];
        match authentication {
            ClientAuthentication::Header => {
                let escape = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
                request = request.basic_auth(escape(&self.client_id), self.client_secret.as_deref().map(escape));
            }
            ClientAuthentication::Form => {
                fields.push(("client_id", &self.client_id));
                fields.extend(self.client_secret.as_deref().map(|secret| ("client_secret", secret)));
            }
        }
        let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let request = request.header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        request.header(ACCEPT, "application/json").body(form).send().await
    }
}

fn http_client(settings: &Settings, timeout: Duration) -> Result<Client, NoCredential> {
    let proxy = Proxy::custom(|url| Some(proxy::from_environment(&url.as_str().parse().ok()?).ok()??.to_string()));
    let mut builder = Client::builder().timeout(timeout).proxy(proxy);
    if let Some(authorities) = authorities(settings).map_err(|cause| failed(cause, "correct it in the kubeconfig"))? {
        builder = builder.tls_certs_only(authorities);
    }
    builder.build().map_err(|error| failed(causes(&error), "check idp-certificate-authority"))
}

/// `None` leaves it to the system's. As in kubectl, a relative path starts at the working directory.
fn authorities(settings: &Settings) -> Result<Option<Vec<Certificate>>, String> {
    let unreadable = |error: &dyn std::error::Error| format!("cannot read the idp-certificate-authority: {error}");
    let data = setting(settings, "idp-certificate-authority-data");
    let pem = match (data, setting(settings, "idp-certificate-authority")) {
        (Some(data), _) => BASE64_STANDARD.decode(data).map_err(|error| unreadable(&error))?,
        (None, Some(path)) => fs::read(path).map_err(|error| format!("{} ({path})", unreadable(&error)))?,
        (None, None) => return Ok(None),
    };
    Certificate::from_pem_bundle(&pem).map(Some).map_err(|error| unreadable(&error))
}
