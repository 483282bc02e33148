//! A chat service's webhook on loopback. It keeps what it is sent, and answers as a script says.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use serde_json::Value;

/// Stops listening when dropped.
pub struct Receiver {
    address: SocketAddr,
    posts: Arc<Mutex<Vec<Post>>>,
    is_stopped: Arc<AtomicBool>,
}

#[derive(Clone, Debug)]
pub struct Post {
    /// With the query.
    pub path: String,
    /// Each is one line, such as `user-agent: kube-gc/0.2.0`.
    pub headers: Vec<String>,
    pub body: Value,
    pub arrived: Instant,
}

pub struct Answer {
    pub status: u16,
    /// One line, such as `retry-after: 2`.
    pub header: &'static str,
    pub body: &'static str,
}

impl Answer {
    pub fn status(status: u16) -> Self {
        Self { status, header: "server: receiver", body: "" }
    }
}

impl Receiver {
    /// What a real URL has in its path, and no output may show.
    pub const SECRET: &str = "s3cr3t-t0ken";

    pub fn start() -> Self {
        Self::scripted(|_| Answer::status(200))
    }

    /// The script is given the number of the request, from 1. It may wait.
    pub fn scripted(script: impl Fn(usize) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let receiver =
            Self { address: listener.local_addr().unwrap(), posts: Arc::default(), is_stopped: Arc::default() };
        let posts = receiver.posts.clone();
        let is_stopped = receiver.is_stopped.clone();
        let script = Arc::new(script);
        thread::spawn(move || {
            for socket in listener.incoming().flatten().take_while(|_| !is_stopped.load(Ordering::SeqCst)) {
                let posts = posts.clone();
                let script = script.clone();
                thread::spawn(move || serve(socket, &posts, &*script));
            }
        });
        receiver
    }

    pub fn url(&self) -> String {
        format!("http://{}/hooks/{}", self.address, Self::SECRET)
    }

    pub fn posts(&self) -> Vec<Post> {
        self.posts.lock().unwrap().clone()
    }

    /// The body of the one request that it has had.
    #[track_caller]
    pub fn only_message(&self) -> Value {
        let posts = self.posts();
        assert_eq!(posts.len(), 1, "{posts:#?}");
        posts[0].body.clone()
    }

    /// The text of that message, if it is in Slack's format.
    #[track_caller]
    pub fn only_slack_text(&self) -> String {
        let message = self.only_message();
        let blocks = message["blocks"].as_array().unwrap().iter();
        blocks.map(|block| block["text"]["text"].as_str().unwrap()).collect::<Vec<_>>().join("\n\n")
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        // Wakes the thread that waits for a connection.
        let _ = TcpStream::connect(self.address);
    }
}

fn serve(mut socket: TcpStream, posts: &Mutex<Vec<Post>>, script: &dyn Fn(usize) -> Answer) -> Option<()> {
    let mut reader = BufReader::new(&socket);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    let path = head.first()?.split(' ').nth(1)?.to_owned();
    let body = serde_json::from_slice(&body).unwrap_or_default();
    let number = {
        let mut posts = posts.lock().unwrap();
        posts.push(Post { path, headers: head, body, arrived: Instant::now() });
        posts.len()
    };
    let Answer { status, header, body } = script(number);
    write!(
        socket,
        "HTTP/1.1 {status} \r\n{header}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )
    .ok()
}
