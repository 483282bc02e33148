//! Which key exchange a connection gets.

use std::net::TcpListener;
use std::thread;

use rustls::crypto::SupportedKxGroup;
use rustls::crypto::ring::kx_group::{SECP256R1, SECP384R1, X25519};
use rustls::{HandshakeKind, ServerConnection};
use testbed::*;

use crate::kube_gc;

/// How kube-gc's handshake goes with a server that has no other key exchange.
fn handshake(key_exchange: &'static dyn SupportedKxGroup) -> Option<HandshakeKind> {
    let plane = ControlPlane::shared();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let kubeconfig = plane.kubeconfig_at(&format!("https://{}", listener.local_addr().unwrap()), &plane.user(ADMIN));
    let mut connection = ServerConnection::new(plane.certificates.server_config_with(&[key_exchange]).into()).unwrap();
    let server = thread::spawn(move || {
        connection.complete_io(&mut listener.accept().unwrap().0).unwrap();
        connection.handshake_kind()
    });

    let _running = kube_gc("plan -p builtin:default").kubeconfig(kubeconfig).spawn();

    wait_until("a handshake", || server.is_finished());
    server.join().unwrap()
}

#[test]
fn opens_with_the_cheapest_key_exchange() {
    assert_eq!(handshake(X25519), Some(HandshakeKind::Full));
}

#[test]
fn takes_a_nist_curve_when_the_server_asks_for_it() {
    for curve in [SECP256R1, SECP384R1] {
        assert_eq!(handshake(curve), Some(HandshakeKind::FullWithHelloRetryRequest));
    }
}
