//! Client certificates, on a plane that trusts an authority for them.

use base64::prelude::{BASE64_STANDARD, Engine};
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DistinguishedName, DnType, IsCa, KeyPair, PublicKeyData,
    SigningKey,
};
use serde_json::json;
use testbed::*;

use super::pair::Program::{KubeGc, Kubectl};
use super::pair::*;
use super::script::Plugin;

const AUTHORITY: &str = "clients";
const ADMINISTRATORS: &str = "system:masters";

#[test]
fn presents_a_version_3_certificate_and_explains_that_it_cannot_present_version_1() {
    let files = Scratch::new();
    let key = KeyPair::generate().unwrap();
    let mut authority = named(&[(DnType::CommonName, AUTHORITY)]);
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority_key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
    let authority = CertifiedIssuer::self_signed(authority, authority_key).unwrap();
    let flag = format!("--client-ca-file={}", files.write("ca.crt", authority.pem()).display());
    let plane = ControlPlane::start(Options { api_server_flags: vec![flag], ..Options::without_controllers() });
    let ns = plane.namespace("certificates");
    ns.seed([pod("old").succeeded(ago("2d"))]);

    let subject = named(&[(DnType::OrganizationName, ADMINISTRATORS), (DnType::CommonName, "dana")]);
    let version_3 = subject.signed_by(&key, &authority).unwrap().pem();
    for (certificate, is_usable) in [(version_3, true), (version_1(&key, authority.key()), false)] {
        let plugin =
            Plugin::answering(json!({"clientCertificateData": certificate, "clientKeyData": key.serialize_pem()}));
        let in_files = json!({
            "client-certificate": files.write("dana.crt", &certificate),
            "client-key": files.write("dana.key", key.serialize_pem()),
        });
        for user in [in_files, plugin.user()] {
            let file = kubeconfig_with_user(&plane, user);
            assert_sees_the_pod(Kubectl.reads(&ns, &file));
            match is_usable {
                true => assert_sees_the_pod(KubeGc.reads(&ns, &file)),
                false => KubeGc.reads(&ns, &file).exits(3).complains("X.509 version 1").complains("signed again"),
            };
        }
        assert_eq!(plugin.runs().len(), BOTH.len());
    }
}

fn named(parts: &[(DnType, &str)]) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name = DistinguishedName::new();
    for (kind, value) in parts {
        params.distinguished_name.push(kind.clone(), *value);
    }
    params
}

/// What `openssl x509 -req` long made by default: no version field and no extensions. rcgen cannot make one.
fn version_1(key: &KeyPair, authority: &KeyPair) -> String {
    const INTEGER: u8 = 0x02;
    const BITS: u8 = 0x03;
    const IDENTIFIER: u8 = 0x06;
    const TEXT: u8 = 0x0c;
    const TIME: u8 = 0x17;
    const SEQUENCE: u8 = 0x30;
    const SET: u8 = 0x31;
    let sequence = |parts: &[Vec<u8>]| der(SEQUENCE, &parts.concat());
    let attribute =
        |id, text: &str| der(SET, &sequence(&[der(IDENTIFIER, &[0x55, 4, id]), der(TEXT, text.as_bytes())]));
    let common_name = 3;
    let organization = 10;
    let ecdsa_with_sha256 = sequence(&[der(IDENTIFIER, &[0x2a, 0x86, 0x48, 0xce, 0x3d, 4, 3, 2])]);
    let signed = sequence(&[
        der(INTEGER, &[1]),
        ecdsa_with_sha256.clone(),
        sequence(&[attribute(common_name, AUTHORITY)]),
        sequence(&[der(TIME, b"200101000000Z"), der(TIME, b"491231000000Z")]),
        sequence(&[attribute(organization, ADMINISTRATORS), attribute(common_name, "dana")]),
        key.subject_public_key_info(),
    ]);
    let signature = der(BITS, &[vec![0], authority.sign(&signed).unwrap()].concat());
    let certificate = BASE64_STANDARD.encode(sequence(&[signed, ecdsa_with_sha256, signature]));
    format!("-----BEGIN CERTIFICATE-----\n{certificate}\n-----END CERTIFICATE-----\n")
}

fn der(tag: u8, content: &[u8]) -> Vec<u8> {
    let head = match u16::try_from(content.len()).unwrap().to_be_bytes() {
        [0, short @ ..0x80] => vec![tag, short],
        [0, low] => vec![tag, 0x81, low],
        [high, low] => vec![tag, 0x82, high, low],
    };
    [&head, content].concat()
}
