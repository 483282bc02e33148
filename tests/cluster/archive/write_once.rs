//! A gate on loopback, in front of the S3 server, that lets no file be overwritten.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use testbed::http_client;

/// What a write on condition that the file is new gets, if it is not.
#[derive(Clone, Copy, PartialEq)]
pub enum Conditional {
    PreconditionFailed,
    Forbidden,
}

/// Stops listening when dropped.
pub struct WriteOnce {
    address: SocketAddr,
    stopped: Arc<AtomicBool>,
}

impl WriteOnce {
    pub fn before(upstream: String, conditional: Conditional) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let gate = Self { address: listener.local_addr().unwrap(), stopped: Arc::default() };
        let stopped = gate.stopped.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !stopped.load(Ordering::SeqCst)) {
                let upstream = upstream.clone();
                // An error means that the client hung up.
                thread::spawn(move || answer(client, &upstream, conditional));
            }
        });
        gate
    }

    pub fn endpoint(&self) -> String {
        format!("http://{}", self.address)
    }
}

impl Drop for WriteOnce {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        let _wakes_the_listener = TcpStream::connect(self.address);
    }
}

/// One request on each connection. It is passed on as it came, so that its signature holds.
fn answer(mut client: TcpStream, upstream: &str, conditional: Conditional) -> io::Result<()> {
    let mut request = BufReader::new(&client);
    let head: Vec<_> = request.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    let mut body = vec![0; header("content-length").map_or(0, |length| length.parse().unwrap())];
    request.read_exact(&mut body)?;
    let Some((method, target)) = head.first().and_then(|line| line.split_once(' ')) else { return Ok(()) };
    let key = target.split([' ', '?']).next().unwrap();
    let exists = || http_client().head(format!("http://{upstream}{key}")).send().unwrap().status().is_success();
    if matches!(method, "PUT" | "POST") && exists() {
        let tells = conditional == Conditional::PreconditionFailed && header("if-none-match").is_some();
        return write!(
            client,
            "HTTP/1.1 {} -\r\ncontent-length: 0\r\nconnection: close\r\n\r\n",
            if tells { 412 } else { 403 }
        );
    }
    let mut server = TcpStream::connect(upstream)?;
    server.write_all(&[format!("{}\r\nconnection: close\r\n\r\n", head.join("\r\n")).into_bytes(), body].concat())?;
    io::copy(&mut server, &mut client).map(drop)
}
