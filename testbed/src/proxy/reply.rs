//! What the proxy answers, and the ways in which an answer can fail to arrive.

use std::io::{self, Read};
use std::thread::sleep;
use std::time::Duration;

use http::HeaderMap;
use serde_json::{Value, json};

pub struct Reply {
    pub status: u16,
    pub body: Vec<u8>,
    headers: HeaderMap,
    pub(super) delivery: Delivery,
}

pub(super) enum Delivery {
    Whole,
    /// Whole, and the connection takes no other request.
    Last,
    /// The head at once, and the body as it comes.
    Stream(Box<dyn Read>),
    HangUp,
    Stall,
    Never,
    Reset,
}

struct Silence(Duration);

impl Read for Silence {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        sleep(self.0);
        Ok(0)
    }
}

impl Reply {
    pub(super) fn new(status: u16, headers: HeaderMap, body: Vec<u8>) -> Self {
        Self { status, body, headers, delivery: Delivery::Whole }
    }

    pub(super) fn streamed(reply: reqwest::blocking::Response) -> Self {
        let head = Self::new(reply.status().as_u16(), reply.headers().clone(), Vec::new());
        Self { delivery: Delivery::Stream(Box::new(reply)), ..head }
    }

    pub fn text(status: u16, content_type: &str, body: &str) -> Self {
        Self::new(status, HeaderMap::new(), body.into()).header("content-type", content_type)
    }

    /// A Status, as the API server words its errors.
    pub fn failure(status: u16, reason: &str) -> Self {
        let body = json!({
            "kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure",
            "code": status, "reason": reason, "message": format!("injected {reason}"),
        });
        Self::text(status, "application/json", &body.to_string())
    }

    /// In the words of RBAC.
    pub fn forbidden() -> Self {
        let message = r#"it is forbidden: User "injected" cannot do that"#;
        Self::failure(403, "Forbidden").edited(|status| status["message"] = json!(message))
    }

    /// As Priority and Fairness sends it.
    pub fn too_many_requests(retry_after_seconds: u32) -> Self {
        let reply = Self::text(429, "text/plain", "Too many requests, please try again later.\n");
        reply.header("retry-after", &retry_after_seconds.to_string())
    }

    /// As from an ingress that has lost its route.
    pub fn html(status: u16) -> Self {
        Self::text(status, "text/html", "<html><body><h1>Nothing to see here</h1></body></html>")
    }

    /// A TCP reset in place of an answer.
    pub fn reset() -> Self {
        Self { delivery: Delivery::Reset, ..Self::html(502) }
    }

    /// Silence, for as long as the client keeps the connection open.
    pub fn never() -> Self {
        Self { delivery: Delivery::Never, ..Self::html(502) }
    }

    /// A stream that opens at once, says nothing, and then ends in good order.
    pub fn silent_for(time: Duration) -> Self {
        Self { delivery: Delivery::Stream(Box::new(Silence(time))), ..Self::text(200, "application/json", "") }
    }

    /// The client must connect again for its next request. A watch is left as it is.
    pub fn closing(self) -> Self {
        match self.delivery {
            Delivery::Whole => Self { delivery: Delivery::Last, ..self },
            _ => self,
        }
    }

    /// Half of the body, and then the connection closes.
    pub fn hung_up_halfway(self) -> Self {
        Self { delivery: Delivery::HangUp, ..self }
    }

    /// Half of the body, and then silence.
    pub fn stalled_halfway(self) -> Self {
        Self { delivery: Delivery::Stall, ..self }
    }

    /// Half of the body, with a length that calls it whole.
    pub fn truncated(mut self) -> Self {
        self.body.truncate(self.body.len() / 2);
        self
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.insert(name, value.parse().unwrap());
        self
    }

    pub fn edited(mut self, edit: impl FnOnce(&mut Value)) -> Self {
        let mut json = serde_json::from_slice(&self.body).unwrap();
        edit(&mut json);
        self.body = json.to_string().into_bytes();
        self
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let framing = match self.delivery {
            Delivery::Stream(_) => "transfer-encoding: chunked".to_owned(),
            Delivery::Last => format!("connection: close\r\ncontent-length: {}", self.body.len()),
            _ => format!("content-length: {}", self.body.len()),
        };
        let mut head = format!("HTTP/1.1 {} \r\n{framing}\r\n", self.status);
        for (name, value) in &self.headers {
            if !["content-length", "transfer-encoding", "connection"].contains(&name.as_str()) {
                head += &format!("{name}: {}\r\n", value.to_str().unwrap());
            }
        }
        [head.as_bytes(), b"\r\n", &self.body].concat()
    }
}
