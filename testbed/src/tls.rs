//! A throwaway certificate authority, and HTTP clients that stay on loopback.

use std::time::Duration;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, PKCS_ECDSA_P256_SHA256};
use reqwest::blocking::Client;
use rustls::ServerConfig;
use rustls::crypto::ring::kx_group::{SECP256R1, X25519};
use rustls::crypto::{CryptoProvider, SupportedKxGroup};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

/// An authority, and a certificate from it for 127.0.0.1 and localhost. All are PEM.
#[derive(Clone)]
pub struct Certificates {
    pub authority: String,
    pub certificate: String,
    pub key: String,
}

impl Certificates {
    pub fn generate() -> Self {
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let name = &mut authority.distinguished_name;
        name.push(DnType::CommonName, "kube-gc test authority");
        let issuer = CertifiedIssuer::self_signed(authority, key_pair()).unwrap();
        let key = key_pair();
        let server = CertificateParams::new(["127.0.0.1".into(), "localhost".into()]).unwrap();
        Self {
            authority: issuer.pem(),
            certificate: server.signed_by(&key, &issuer).unwrap().pem(),
            key: key.serialize_pem(),
        }
    }

    /// For a proxy, webhook or stand-in kubelet that presents this certificate.
    pub fn server_config(&self) -> ServerConfig {
        self.server_config_with(&crypto().kx_groups)
    }

    pub fn server_config_with(&self, key_exchanges: &[&'static dyn SupportedKxGroup]) -> ServerConfig {
        let certificate = CertificateDer::from_pem_slice(self.certificate.as_bytes()).unwrap();
        let key = PrivateKeyDer::from_pem_slice(self.key.as_bytes()).unwrap();
        let provider = CryptoProvider { kx_groups: key_exchanges.to_vec(), ..crypto() };
        let builder = ServerConfig::builder_with_provider(provider.into());
        let builder = builder.with_safe_default_protocol_versions().unwrap();
        let builder = builder.with_no_client_auth();
        builder.with_single_cert(vec![certificate], key).unwrap()
    }

    /// A client that trusts this authority alone, and uses no proxy.
    pub fn client(&self) -> Client {
        let authority = reqwest::Certificate::from_pem(self.authority.as_bytes()).unwrap();
        client_trusting(Some(authority))
    }
}

/// A client for plain HTTP that uses no proxy.
pub fn http_client() -> Client {
    client_trusting(None)
}

fn client_trusting(authority: Option<reqwest::Certificate>) -> Client {
    install_crypto();
    let builder = Client::builder().no_proxy().tls_certs_only(authority);
    builder.timeout(Duration::from_secs(120)).build().unwrap()
}

pub(super) fn install_crypto() {
    // It fails only when a provider is already installed.
    let _ = crypto().install_default();
}

#[allow(deprecated, reason = "ring lacks post-quantum algorithms, which loopback can do without")]
fn crypto() -> CryptoProvider {
    CryptoProvider { kx_groups: vec![X25519, SECP256R1], ..rustls::crypto::ring::default_provider() }
}

/// rcgen's own choice is P-384, which is slow. A real cluster has this or RSA, which is as quick to verify.
pub(super) fn key_pair() -> KeyPair {
    KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256).unwrap()
}
