//! Which proxy is used, if any. The rules for domain names are tested beside their code, with no network.

use std::io::{BufRead, BufReader, Read, Write, copy};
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

/// Answers a client's request for a connection, or refuses it.
type Handshake = fn(&TcpStream) -> std::io::Result<()>;

/// A proxy that joins every client to the shared plane, whatever host it names.
struct Tunnel {
    address: String,
    was_used: Arc<AtomicBool>,
}

impl Tunnel {
    fn start() -> Self {
        Self::speaking(|client| http_connect(client, None))
    }

    fn speaking(handshake: Handshake) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let tunnel = Self { address: listener.local_addr().unwrap().to_string(), was_used: Arc::default() };
        let was_used = tunnel.was_used.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                was_used.store(true, Ordering::SeqCst);
                thread::spawn(move || handshake(&client).and_then(|()| join_to_the_plane(&client)));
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

fn http_connect(mut client: &TcpStream, credentials: Option<&str>) -> std::io::Result<()> {
    let head = Vec::from_iter(BufReader::new(client).lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
    if credentials.is_some_and(|wanted| !head.iter().any(|line| line.ends_with(wanted))) {
        return Err(std::io::ErrorKind::PermissionDenied.into());
    }
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")
}

/// For a client that offers no authentication, and names an IPv4 address.
fn socks5(mut client: &TcpStream) -> std::io::Result<()> {
    client.read_exact(&mut [0; 3])?;
    client.write_all(&[5, 0])?;
    client.read_exact(&mut [0; 10])?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])
}

fn join_to_the_plane(client: &TcpStream) -> std::io::Result<()> {
    let server = TcpStream::connect((Ipv4Addr::LOCALHOST, ControlPlane::shared().port()))?;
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
fn a_proxy_may_speak_socks_or_want_a_password() {
    let ns = one_old_pod();
    let socks = Tunnel::speaking(socks5);
    socks.assert_used(true, &ns, &kubeconfig(ns.plane, "127.0.0.1", &format!("socks5://{}", socks.address)), &[]);
    // `me:p@ss`
    let guarded = Tunnel::speaking(|client| http_connect(client, Some("Basic bWU6cEBzcw==")));
    let url = format!("http://me:p%40ss@{}", guarded.address);
    guarded.assert_used(true, &ns, &kubeconfig(ns.plane, "127.0.0.1", &url), &[]);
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
