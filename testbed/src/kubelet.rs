//! A stand-in kubelet: a Node whose logs the real API server fetches over HTTPS on loopback.
//!
//! As in a real one, a log is a list of entries, each a line or a piece of a long line, with a time. `tailLines`
//! counts entries, and `timestamps` stamps the first entry of the reply and each that follows a newline.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::{ServerConnection, StreamOwned};
use serde_json::{Value, json};

use super::{ControlPlane, Manifest, Port, object, wait_for};

/// containerd's default.
const LONGEST_ENTRY: usize = 16 << 10;

/// What the kubelet does when it is asked for one log.
#[derive(Clone)]
pub enum Log {
    /// Each with its time in nanoseconds.
    Entries(Vec<(u64, String)>),
    /// That many `generated_line`s, made as they are sent.
    Generated(u64),
    /// As `Generated`, and runs the action before the last line of the plain, whole log is sent.
    Interrupted(u64, Arc<dyn Fn() + Send + Sync>),
    /// Closes the connection after so many bytes of text, in the replies that the function chooses.
    Cut(Box<Log>, usize, fn(Query) -> bool),
    /// An HTTP status and its body.
    Refused(u16, String),
    /// What a kubelet says, with status 200, once the runtime has removed the container.
    Dropped,
    /// One of these for each request, and the last from then on.
    InTurn(Vec<Log>),
}

#[derive(Clone, Copy)]
pub struct Query {
    pub tail: Option<u64>,
    pub timestamps: bool,
}

impl Log {
    /// As containerd writes it: each entry has a time of its own.
    pub fn text(text: &str) -> Self {
        let pieces = text.split_inclusive('\n').flat_map(|line| line.as_bytes().chunks(LONGEST_ENTRY));
        Self::Entries((0..).zip(pieces.map(|piece| String::from_utf8(piece.into()).unwrap())).collect())
    }

    /// As CRI-O writes it: all the entries of a burst have one time.
    pub fn bursts(bursts: &[&str]) -> Self {
        let entries = (0..)
            .zip(bursts)
            .flat_map(|(time, burst)| burst.split_inclusive('\n').map(move |line| (time, line.into())));
        Self::Entries(entries.collect())
    }

    pub fn failing() -> Self {
        Self::Refused(500, "the container runtime is down".to_owned())
    }

    pub fn cut(self, after_bytes: usize, replies: fn(Query) -> bool) -> Self {
        Self::Cut(self.into(), after_bytes, replies)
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
    stamps_every_entry: AtomicBool,
    stopped: AtomicBool,
}

impl Kubelet {
    pub fn start(plane: &ControlPlane) -> Self {
        let port = Port::reserve();
        let state = Arc::<State>::default();
        // A child that another test is starting may hold, until its exec, the listener with which the port was tried.
        let socket = wait_for("the kubelet's port", || TcpListener::bind((Ipv4Addr::LOCALHOST, port.number())).ok());
        let tls = Arc::new(plane.certificates.server_config());
        let shared = state.clone();
        let listener = thread::spawn(move || {
            for client in socket.incoming().flatten().take_while(|_| !shared.stopped.load(Ordering::SeqCst)) {
                let state = shared.clone();
                let session = ServerConnection::new(tls.clone()).unwrap();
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

    /// As some kubelets up to 1.25 do, so that a long line has stamps in its middle.
    pub fn stamp_every_entry(&self) {
        self.state.stamps_every_entry.store(true, Ordering::SeqCst);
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
        let Some((name, query)) = head.first().and_then(|line| requested(line)) else { return Ok(()) };
        self.requests.lock().unwrap().push(name.clone());
        let log = self.logs.lock().unwrap().get_mut(&name).map(|log| match log {
            Log::InTurn(logs) if logs.len() > 1 => logs.remove(0),
            Log::InTurn(logs) => logs[0].clone(),
            log => log.clone(),
        });
        let log = log.unwrap_or_else(|| Log::text(&format!("log of {name}\n")));
        let status = if let Log::Refused(status, _) = log { status } else { 200 };
        write!(client, "HTTP/1.1 {status} -\r\nContent-Type: text/plain\r\n")?;
        write!(client, "Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n")?;
        let (log, limit) = match log {
            Log::Cut(log, after_bytes, is_cut) => (*log, is_cut(query).then_some(after_bytes)),
            log => (log, None),
        };
        let stamps_every_entry = self.stamps_every_entry.load(Ordering::SeqCst);
        let mut body = Body { client, query, stamps_every_entry, limit, is_at_line_start: true, unsent: String::new() };
        let first_of = |count: u64| query.tail.map_or(0, |tail| count.saturating_sub(tail));
        match log {
            Log::Entries(entries) => {
                let tail = &entries[first_of(entries.len() as u64) as usize..];
                tail.iter().try_for_each(|(time, text)| body.entry(*time, text))?;
            }
            Log::Interrupted(lines, action) if query.tail.is_none() && !query.timestamps => {
                body.generate(0..lines - 1)?;
                action();
                body.generate(lines - 1..lines)?;
            }
            Log::Generated(lines) | Log::Interrupted(lines, _) => body.generate(first_of(lines)..lines)?,
            Log::Refused(_, message) => body.unsent = message,
            Log::Dropped => body.unsent = "unable to retrieve container logs for containerd://4f1d".into(),
            Log::InTurn(_) | Log::Cut(..) => panic!("turns go outside, and a cut inside them"),
        }
        body.finish()
    }
}

struct Body {
    client: StreamOwned<ServerConnection, TcpStream>,
    query: Query,
    stamps_every_entry: bool,
    /// How much more text may be sent before the connection breaks.
    limit: Option<usize>,
    is_at_line_start: bool,
    unsent: String,
}

impl Body {
    const CHUNK_BYTES: usize = 64_000;

    fn entry(&mut self, nanoseconds: u64, text: &str) -> io::Result<()> {
        let sent = &text[..self.limit.map_or(text.len(), |limit| limit.min(text.len()))];
        if self.query.timestamps && (self.is_at_line_start || self.stamps_every_entry) && !sent.is_empty() {
            self.unsent += &format!("2026-03-01T12:00:00.{nanoseconds:09}Z ");
        }
        self.unsent += sent;
        self.is_at_line_start = text.ends_with('\n');
        self.limit = self.limit.map(|limit| limit - sent.len());
        if sent.len() < text.len() {
            return self.flush().and(Err(io::ErrorKind::ConnectionAborted.into()));
        }
        if self.unsent.len() >= Self::CHUNK_BYTES { self.flush() } else { Ok(()) }
    }

    fn generate(&mut self, mut lines: std::ops::Range<u64>) -> io::Result<()> {
        lines.try_for_each(|number| self.entry(number, &generated_line(number)))?;
        self.flush()
    }

    fn flush(&mut self) -> io::Result<()> {
        chunk(&mut self.client, &std::mem::take(&mut self.unsent))
    }

    fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        self.client.write_all(b"0\r\n\r\n")?;
        self.client.conn.send_close_notify();
        self.client.flush()
    }
}

/// The log's name and the rest, from `GET /containerLogs/NAMESPACE/POD/CONTAINER?QUERY`.
fn requested(line: &str) -> Option<(String, Query)> {
    let (_namespace, target) = line.split(' ').nth(1)?.strip_prefix("/containerLogs/")?.split_once('/')?;
    let (name, query) = target.split_once('?').unwrap_or((target, ""));
    let parameter = |prefix| query.split('&').find_map(|pair| pair.strip_prefix(prefix));
    let run = if parameter("previous=") == Some("true") { "/previous" } else { "" };
    let tail = parameter("tailLines=").and_then(|lines| lines.parse().ok());
    Some((format!("{name}{run}"), Query { tail, timestamps: parameter("timestamps=") == Some("true") }))
}

fn chunk(client: &mut impl Write, text: &str) -> io::Result<()> {
    // An empty chunk would end the body.
    if !text.is_empty() {
        client.write_all(format!("{:x}\r\n{text}\r\n", text.len()).as_bytes())?;
    }
    client.flush()
}
