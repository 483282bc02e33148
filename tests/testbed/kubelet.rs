//! A stand-in kubelet: a Node whose logs the real API server fetches over HTTPS on loopback.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::{ServerConnection, StreamOwned};
use serde_json::{Value, json};

use super::{ControlPlane, Manifest, Port, object};

/// What the kubelet does when it is asked for one log.
#[derive(Clone)]
pub enum Log {
    Text(String),
    /// That many `generated_line`s, made as they are sent.
    Generated(u64),
    /// As `Generated`, and runs the action once, before the last line of the whole log is sent.
    Interrupted(u64, Arc<dyn Fn() + Send + Sync>),
    /// Closes the connection after so many bytes of the whole text. Its tail can still be had.
    Cut(String, usize),
    /// An HTTP status and its body.
    Refused(u16, String),
    /// What a kubelet says, with status 200, once the runtime has removed the container.
    Dropped,
    /// One of these for each request, and the last from then on.
    InTurn(Vec<Log>),
}

impl Log {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn failing() -> Self {
        Self::Refused(500, "the container runtime is down".to_owned())
    }
}

pub const GENERATED_LINE_BYTES: u64 = 1000;

/// Its number and then noise, which gzip shrinks by only a quarter.
pub fn generated_line(number: u64) -> String {
    let mut noise = [0; 741];
    fastrand::Rng::with_seed(number).fill(&mut noise);
    format!("{number:010} {}\n", BASE64_STANDARD.encode(noise))
}

/// A container that was given no `Log` has the line `log of POD/CONTAINER`.
pub struct Kubelet {
    pub node: String,
    state: Arc<State>,
    port: Port,
    listener: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct State {
    logs: Mutex<HashMap<String, Log>>,
    requests: Mutex<Vec<String>>,
    stopped: AtomicBool,
}

impl Kubelet {
    pub fn start(plane: &ControlPlane) -> Self {
        let (port, state) = (Port::reserve(), Arc::<State>::default());
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port.number())).unwrap();
        let (tls, shared) = (Arc::new(plane.certificates.server_config()), state.clone());
        let listener = thread::spawn(move || {
            for client in socket.incoming().flatten().take_while(|_| !shared.stopped.load(Ordering::SeqCst)) {
                let (state, session) = (shared.clone(), ServerConnection::new(tls.clone()).unwrap());
                // An error means that the API server hung up, which is its client's business.
                thread::spawn(move || client.set_nodelay(true).and(state.answer(StreamOwned::new(session, client))));
            }
        });
        let node = format!("node-{port}-{:08x}", fastrand::u32(..));
        plane.create(object("v1", "Node", &node).with(json!({"status": {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": port.number()}},
        }})));
        Self { node, state, port, listener: Some(listener) }
    }

    /// Binds a pod to this node, and leaves any other object as it is.
    pub fn host(&self, object: Value) -> Value {
        if object["kind"] == "Pod" { object.with(json!({"spec": {"nodeName": self.node}})) } else { object }
    }

    /// `name` is `POD/CONTAINER`, or `POD/CONTAINER/previous`, in any namespace.
    pub fn serve(&self, name: &str, log: Log) {
        self.state.logs.lock().unwrap().insert(name.to_owned(), log);
    }

    /// The name of the log in each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.state.requests.lock().unwrap().clone()
    }

    /// The Node stays, and connections to it are refused.
    pub fn stop(&mut self) {
        if let Some(listener) = self.listener.take() {
            self.state.stopped.store(true, Ordering::SeqCst);
            let _wakes_the_listener = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port.number()));
            listener.join().unwrap();
        }
    }
}

impl Drop for Kubelet {
    fn drop(&mut self) {
        self.stop();
    }
}

impl State {
    fn answer(&self, mut client: StreamOwned<ServerConnection, TcpStream>) -> io::Result<()> {
        let head: Vec<_> =
            BufReader::new(&mut client).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let Some((name, tail)) = head.first().and_then(|line| requested(line)) else { return Ok(()) };
        self.requests.lock().unwrap().push(name.clone());
        let log = self.logs.lock().unwrap().get_mut(&name).map(|log| match log {
            Log::InTurn(logs) if logs.len() > 1 => logs.remove(0),
            Log::InTurn(logs) => logs[0].clone(),
            log => log.clone(),
        });
        let log = log.unwrap_or_else(|| Log::Text(format!("log of {name}\n")));
        let status = if let Log::Refused(status, _) = log { status } else { 200 };
        write!(client, "HTTP/1.1 {status} -\r\nContent-Type: text/plain\r\n")?;
        write!(client, "Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n")?;
        match (log, tail) {
            (Log::Cut(text, sent), None) => return chunk(&mut client, &text[..sent]),
            (Log::Text(text) | Log::Cut(text, _), _) => {
                let lines: Vec<_> = text.split_inclusive('\n').collect();
                let skipped = tail.map_or(0, |tail| lines.len().saturating_sub(tail as usize));
                chunk(&mut client, &lines[skipped..].concat())?;
            }
            (Log::Interrupted(lines, action), None) => {
                generate(&mut client, 0..lines - 1)?;
                action();
                generate(&mut client, lines - 1..lines)?;
            }
            (Log::Generated(lines) | Log::Interrupted(lines, _), _) => {
                generate(&mut client, tail.map_or(0, |tail| lines.saturating_sub(tail))..lines)?;
            }
            (Log::Refused(_, body), _) => chunk(&mut client, &body)?,
            (Log::InTurn(_), _) => panic!("turns do not nest"),
            (Log::Dropped, _) => chunk(&mut client, "unable to retrieve container logs for containerd://4f1d")?,
        }
        client.write_all(b"0\r\n\r\n")?;
        client.conn.send_close_notify();
        client.flush()
    }
}

/// The log's name and `tailLines`, from `GET /containerLogs/NAMESPACE/POD/CONTAINER?QUERY`.
fn requested(line: &str) -> Option<(String, Option<u64>)> {
    let (_namespace, target) = line.split(' ').nth(1)?.strip_prefix("/containerLogs/")?.split_once('/')?;
    let (name, query) = target.split_once('?').unwrap_or((target, ""));
    let parameter = |prefix| query.split('&').find_map(|pair| pair.strip_prefix(prefix));
    let run = if parameter("previous=") == Some("true") { "/previous" } else { "" };
    Some((format!("{name}{run}"), parameter("tailLines=").and_then(|lines| lines.parse().ok())))
}

fn generate(client: &mut impl Write, lines: std::ops::Range<u64>) -> io::Result<()> {
    const LINES_IN_A_CHUNK: u64 = 64;
    lines.clone().step_by(LINES_IN_A_CHUNK as usize).try_for_each(|first| {
        chunk(client, &(first..lines.end.min(first + LINES_IN_A_CHUNK)).map(generated_line).collect::<String>())
    })
}

fn chunk(client: &mut impl Write, text: &str) -> io::Result<()> {
    // An empty chunk would end the body.
    if !text.is_empty() {
        client.write_all(format!("{:x}\r\n{text}\r\n", text.len()).as_bytes())?;
    }
    client.flush()
}
