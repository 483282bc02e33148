//! Which proxy is used, if any. The rules for domain names are tested beside their code, with no network.

use std::io::{BufRead, BufReader, Write, copy};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::json;
use testbed::*;

use super::pair::Program::KubeGc;
use super::pair::*;
use super::{admin_document, one_old_pod};

/// The proxy rules do not count it as loopback, yet it needs no lookup and leads to this machine's 127.0.0.1.
const NOT_LOOPBACK: &str = "0.0.0.0";

/// An HTTP proxy that joins every `CONNECT` to the shared plane, whatever host it names.
struct Tunnel {
    address: String,
    was_used: Arc<AtomicBool>,
}

impl Tunnel {
    fn start() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let tunnel = Self { address: listener.local_addr().unwrap().to_string(), was_used: Arc::default() };
        let was_used = tunnel.was_used.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                was_used.store(true, Ordering::SeqCst);
                thread::spawn(move || join_to_the_plane(&client));
            }
        });
        tunnel
    }

    fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Has kubectl and kube-gc each log in with these variables.
    #[track_caller]
    fn assert_used(&self, used: bool, ns: &TestNamespace, kubeconfig: &PathBuf, variables: &[(&str, &str)]) {
        for program in BOTH {
            let reads = program.reads(ns, kubeconfig);
            assert_sees_the_pod(variables.iter().fold(reads, |reads, (name, value)| reads.env(name, value)));
            assert_eq!(self.was_used.swap(false, Ordering::SeqCst), used, "{program:?} with {variables:?}");
        }
    }
}

fn join_to_the_plane(mut client: &TcpStream) -> std::io::Result<()> {
    BufReader::new(client).lines().map_while(Result::ok).find(String::is_empty);
    let server = TcpStream::connect((Ipv4Addr::LOCALHOST, ControlPlane::shared().port()))?;
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    let carry = |mut from: &TcpStream, mut to: &TcpStream| {
        let _ = copy(&mut from, &mut to);
        to.shutdown(Shutdown::Both)
    };
    thread::scope(|scope| {
        scope.spawn(|| carry(client, &server));
        carry(&server, client)
    })
}

fn kubeconfig(plane: &ControlPlane, host: &str, proxy_url: &str) -> PathBuf {
    let mut document = admin_document(plane);
    let cluster = &mut document["clusters"][0]["cluster"];
    cluster["server"] = json!(format!("https://{host}:{}", plane.port()));
    cluster["tls-server-name"] = json!("localhost");
    cluster["proxy-url"] = json!(proxy_url);
    plane.write_kubeconfig(&document)
}

#[test]
fn proxy_url_beats_both_variables_and_applies_even_to_loopback() {
    let ns = one_old_pod();
    let named = Tunnel::start();
    let other = Tunnel::start();
    for host in [NOT_LOOPBACK, "127.0.0.1"] {
        let file = kubeconfig(ns.plane, host, &named.url());
        named.assert_used(true, &ns, &file, &[("HTTPS_PROXY", &other.url()), ("NO_PROXY", "*")]);
    }
    assert!(!other.was_used.load(Ordering::SeqCst));
}

#[test]
fn the_variable_never_applies_to_loopback() {
    let ns = one_old_pod();
    let tunnel = Tunnel::start();
    for host in ["127.0.0.1", "localhost"] {
        tunnel.assert_used(false, &ns, &kubeconfig(ns.plane, host, ""), &[("HTTPS_PROXY", &tunnel.url())]);
    }
}

#[test]
fn the_variable_may_lack_a_scheme_or_be_in_lower_case() {
    let ns = one_old_pod();
    let tunnel = Tunnel::start();
    let file = kubeconfig(ns.plane, NOT_LOOPBACK, "");
    tunnel.assert_used(true, &ns, &file, &[("HTTPS_PROXY", &tunnel.address)]);
    tunnel.assert_used(true, &ns, &file, &[("HTTPS_PROXY", ""), ("https_proxy", &tunnel.url())]);
}

#[test]
fn no_proxy_takes_empty_entries_networks_and_ports() {
    let ns = one_old_pod();
    let tunnel = Tunnel::start();
    let file = kubeconfig(ns.plane, NOT_LOOPBACK, "");
    for (no_proxy, used) in [
        (",example.com,, ,", true),
        (&format!(",{NOT_LOOPBACK},"), false),
        (&format!("example.com, {NOT_LOOPBACK}/8"), false),
        (&format!("{NOT_LOOPBACK}:{}", ns.plane.port()), false),
        (&format!("{NOT_LOOPBACK}:1"), true),
        ("example.com,*", false),
    ] {
        tunnel.assert_used(used, &ns, &file, &[("HTTPS_PROXY", &tunnel.url()), ("NO_PROXY", no_proxy)]);
    }
}

#[test]
fn refuses_a_proxy_that_it_cannot_use_without_quoting_its_password() {
    let ns = one_old_pod();
    let file = kubeconfig(ns.plane, NOT_LOOPBACK, "");
    for (proxy, code, cause) in
        [("ftp://me:hunter2@127.0.0.1:1", 3, "\"ftp\""), ("http://me:hunter2 @127.0.0.1:1", 2, "HTTPS_PROXY")]
    {
        let outcome = KubeGc.reads(&ns, &file).env("HTTPS_PROXY", proxy).exits(code);
        assert_hides(&outcome.complains(cause), "hunter2");
    }
}
