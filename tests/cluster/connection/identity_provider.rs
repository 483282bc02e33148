//! A stand-in OpenID provider that takes each refresh token once: `refresh-1`, then `refresh-2`, and so on.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::Timestamp;
use serde_json::{Value, json};
use testbed::proxy::{Proxy, Reply, Request};
use testbed::*;

use crate::faults::proxy;

pub struct IdentityProvider {
    server: Proxy,
    redeemed: Arc<AtomicUsize>,
    /// A ServiceAccount's token: a JWT that the real server takes, and that may read the namespace.
    pub id_token: String,
}

impl IdentityProvider {
    pub fn start(ns: &TestNamespace) -> Self {
        Self::altering(ns, |_| ())
    }

    /// `alter` gets each answer after its refresh token is spent, and before it is sent.
    pub fn altering(ns: &TestNamespace, alter: impl Fn(&mut Value) + Send + Sync + 'static) -> Self {
        let account = ns.plane.service_account(&ns.name, "person");
        ns.plane.grant(&account, Some(&ns.name), &["get", "list"], &["*.*"]);
        let redeemed = Arc::new(AtomicUsize::new(0));
        let url = Arc::new(OnceLock::<String>::new());
        let count = redeemed.clone();
        let own_url = url.clone();
        let id_token = account.token.clone();
        let server = proxy(move |request| {
            if request.path == "/.well-known/openid-configuration" {
                return reply(200, json!({"token_endpoint": format!("{}/token", own_url.get().unwrap())}));
            }
            if !is_from_a_known_client(request) {
                return reply(401, json!({"error": "invalid_client"}));
            }
            let sent = field(request, "refresh_token");
            let spend = |count| (sent == format!("refresh-{}", count + 1)).then_some(count + 1);
            let Ok(before) = count.try_update(Ordering::SeqCst, Ordering::SeqCst, spend) else {
                return reply(400, json!({"error": "invalid_grant", "error_description": sent}));
            };
            let next = format!("refresh-{}", before + 2);
            let mut answer = json!({"access_token": "unused", "id_token": id_token, "refresh_token": next});
            alter(&mut answer);
            reply(200, answer)
        });
        url.set(server.url()).unwrap();
        Self { server, redeemed, id_token: account.token }
    }

    pub fn redeemed(&self) -> usize {
        self.redeemed.load(Ordering::SeqCst)
    }

    /// The settings of a kubeconfig's user whose ID token has expired.
    pub fn user(&self) -> Value {
        json!({"auth-provider": {"name": "oidc", "config": {
            "idp-issuer-url": self.server.url(),
            "idp-certificate-authority": ControlPlane::shared().scratch.join("ca.crt"),
            "client-id": "kubernetes",
            "id-token": expired_id_token(),
            "refresh-token": "refresh-1",
        }}})
    }
}

pub fn expired_id_token() -> String {
    unsigned_id_token(Timestamp::UNIX_EPOCH)
}

pub fn unsigned_id_token(expires: Timestamp) -> String {
    format!("e30.{}.c2ln", BASE64_URL_SAFE_NO_PAD.encode(json!({"exp": expires.as_second()}).to_string()))
}

/// The public client `kubernetes` must name itself in the form, and `confidential` in a header.
fn is_from_a_known_client(request: &Request) -> bool {
    let confidential = format!("Basic {}", BASE64_STANDARD.encode("confidential:s%2Bcret"));
    field(request, "client_id") == "kubernetes"
        || request.headers.get("authorization").is_some_and(|header| *header == confidential)
}

fn field(request: &Request, name: &str) -> String {
    url::form_urlencoded::parse(&request.body).find(|(key, _)| key == name).unwrap_or_default().1.into_owned()
}

fn reply(status: u16, body: Value) -> Reply {
    Reply::text(status, "application/json", &body.to_string())
}
