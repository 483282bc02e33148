//! A TLS proxy on loopback, in front of the real API server, that shows each request to a script.
//!
//! The script runs on the connection's own thread. It may change the cluster, wait, forward the
//! request, alter the reply or make one up.

mod reply;
mod request;

use std::collections::BTreeMap;
use std::io::{BufReader, Read, Write, copy, sink};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::{ADMIN, ControlPlane};
use reply::Delivery;
pub use reply::Reply;
use request::Upstream;
pub use request::{Request, Verb};

/// Stops listening when dropped.
pub struct Proxy {
    address: SocketAddr,
    kubeconfig: PathBuf,
    shared: Arc<Shared>,
}

struct Shared {
    script: Box<dyn Fn(&Request) -> Reply + Send + Sync>,
    before_handshake: OnceLock<Box<dyn Fn() + Send + Sync>>,
    tls: Arc<ServerConfig>,
    upstream: Upstream,
    requests: Mutex<Vec<Request>>,
    bytes_sent: AtomicUsize,
    stopped: AtomicBool,
}

impl Proxy {
    pub fn start(plane: &ControlPlane, script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let address = listener.local_addr().unwrap();
        let shared = Arc::new(Shared {
            script: Box::new(script),
            before_handshake: OnceLock::new(),
            tls: Arc::new(plane.certificates.server_config()),
            upstream: Upstream { client: plane.certificates.client(), url: plane.url() },
            requests: Mutex::default(),
            bytes_sent: AtomicUsize::new(0),
            stopped: AtomicBool::new(false),
        });
        let server = shared.clone();
        thread::spawn(move || {
            for socket in listener.incoming().flatten().take_while(|_| !server.stopped.load(Ordering::SeqCst)) {
                let server = server.clone();
                thread::spawn(move || server.serve(socket));
            }
        });
        let kubeconfig = plane.kubeconfig_at(&format!("https://{address}"), &plane.user(ADMIN));
        Self { address, kubeconfig, shared }
    }

    /// Each new connection waits for this.
    pub fn before_each_handshake(self, wait: impl Fn() + Send + Sync + 'static) -> Self {
        assert!(self.shared.before_handshake.set(Box::new(wait)).is_ok(), "a proxy takes only one");
        self
    }

    pub fn url(&self) -> String {
        format!("https://{}", self.address)
    }

    /// The administrator's, through this proxy.
    pub fn kubeconfig(&self) -> &PathBuf {
        &self.kubeconfig
    }

    /// All that have arrived, in order, answered or not.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().unwrap().clone()
    }

    /// Of all replies, uncompressed.
    #[allow(dead_code, reason = "only the benchmark counts bytes")]
    pub fn bytes_sent(&self) -> usize {
        self.shared.bytes_sent.load(Ordering::Relaxed)
    }

    /// How many requests with this verb have arrived for each `pods` or `pods/name`.
    pub fn counts(&self, verb: Verb) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for request in self.requests().iter().filter(|request| request.verb == verb) {
            *counts.entry(request.target()).or_default() += 1;
        }
        counts
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.shared.stopped.store(true, Ordering::SeqCst);
        // Wakes the thread that waits for a connection.
        let _ = TcpStream::connect(self.address);
    }
}

impl Shared {
    /// Ends when either side hangs up; an error here is only the client going away.
    fn serve(&self, socket: TcpStream) -> std::io::Result<()> {
        socket.set_nodelay(true)?;
        self.before_handshake.get().inspect(|wait| wait());
        let session = ServerConnection::new(self.tls.clone()).unwrap();
        let mut stream = BufReader::new(StreamOwned::new(session, socket));
        while let Some(request) = Request::read(&mut stream, &self.upstream) {
            let reply = (self.script)(&self.record(request));
            let bytes = reply.to_bytes();
            self.bytes_sent.fetch_add(bytes.len(), Ordering::Relaxed);
            match reply.delivery {
                Delivery::Whole | Delivery::Last => stream.get_mut().write_all(&bytes)?,
                Delivery::Stream(body) => {
                    stream.get_mut().write_all(&bytes)?;
                    send_in_chunks(body, stream.get_mut(), &self.bytes_sent)?;
                }
                Delivery::HangUp => return stream.get_mut().write_all(&bytes[..bytes.len() - reply.body.len() / 2]),
                Delivery::Stall => {
                    stream.get_mut().write_all(&bytes[..bytes.len() - reply.body.len() / 2])?;
                    return wait_for_hang_up(stream);
                }
                Delivery::Never => return wait_for_hang_up(stream),
                Delivery::Reset => {
                    return tokio::net::TcpSocket::from_std_stream(stream.into_inner().sock).set_zero_linger();
                }
            }
        }
        Ok(())
    }

    fn record(&self, mut request: Request) -> Request {
        let mut requests = self.requests.lock().unwrap();
        request.attempt = 1 + requests.iter().filter(|earlier| earlier.asks_the_same_as(&request)).count();
        requests.push(request.clone());
        request
    }
}

/// The last chunk is empty, which is how HTTP ends such a body.
fn send_in_chunks(mut body: impl Read, stream: &mut impl Write, sent: &AtomicUsize) -> std::io::Result<()> {
    let mut chunk = vec![0; 64 * 1024];
    loop {
        let length = body.read(&mut chunk)?;
        sent.fetch_add(length, Ordering::Relaxed);
        stream.write_all(&[format!("{length:x}\r\n").as_bytes(), &chunk[..length], b"\r\n"].concat())?;
        if length == 0 {
            return Ok(());
        }
    }
}

fn wait_for_hang_up(mut stream: impl Read) -> std::io::Result<()> {
    copy(&mut stream, &mut sink()).map(drop)
}
