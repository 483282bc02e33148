//! Makes the client that presents one credential, and explains what the TLS library will not present.

use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderValue;
use http::header::{AUTHORIZATION, USER_AGENT};
use kube::client::RustlsTlsError;
use kube::{Client, Config, Error};
use secrecy::ExposeSecret;

use super::credential::Credential;
use super::{Login, NoCredential, TRY_KUBECTL, failed, transport};
use crate::cluster::causes;

pub fn presenting(credential: Credential, mut config: Config, login: &Login) -> Result<Client, NoCredential> {
    let user = &mut config.auth_info;
    // With any of these, kube would get a credential of its own.
    user.auth_provider = None;
    user.exec = None;
    user.token = None;
    user.token_file = None;
    user.username = None;
    if let Some(certificate) = credential.certificate {
        user.client_certificate_data = Some(BASE64_STANDARD.encode(certificate.chain));
        user.client_key_data = Some(BASE64_STANDARD.encode(certificate.key.expose_secret()).into());
    }
    if login.as_user.is_some() {
        user.impersonate = login.as_user.clone();
        user.impersonate_groups = Some(login.as_groups.clone());
    }
    config.headers.extend(credential.authorization.map(|header| (AUTHORIZATION, header)));
    config.headers.push((USER_AGENT, HeaderValue::from_static(concat!("kube-gc/", env!("CARGO_PKG_VERSION")))));
    transport::client(&config).map_err(explain)
}

fn explain(error: Error) -> NoCredential {
    let cause = causes(&error);
    match error {
        // rustls calls the key invalid, and gives the true reason no type of its own.
        Error::RustlsTls(RustlsTlsError::InvalidPrivateKey(_)) if cause.contains("UnsupportedCertVersion") => failed(
            "the client certificate is X.509 version 1, and kube-gc can present only version 3",
            "have it signed again with an extension such as extendedKeyUsage=clientAuth, \
             or through a CertificateSigningRequest",
        ),
        Error::RustlsTls(RustlsTlsError::InvalidPrivateKey(reason)) => failed(
            format!("cannot use the client certificate and its key ({reason})"),
            "they must belong together, and the key must be RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519",
        ),
        // kube's words for the next two would quote a line of the key, and the proxy's password.
        Error::RustlsTls(RustlsTlsError::InvalidIdentityPem(_)) => {
            failed("the client certificate or its key is not valid PEM", TRY_KUBECTL)
        }
        Error::ProxyProtocolUnsupported { proxy_url } => failed(
            format!("the proxy's scheme {:?} is not supported", proxy_url.scheme_str().unwrap_or_default()),
            "use http, https or socks5",
        ),
        _ => failed(cause, TRY_KUBECTL),
    }
}
