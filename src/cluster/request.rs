//! Sends one request: with a time-out, fresh credentials after a 401, and retries for reads.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_TYPE, DATE, RETRY_AFTER};
use http::{HeaderName, Method, Response};
use hyper_util::client::legacy::connect::capture_connection;
use kube::Client;
use kube::client::Body;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::error::{Status, causes};
use super::login::LoggedIn;
use super::{ApiError, Cluster, lock};
use crate::moment::Deadline;
use crate::object::{Resource, Time};

/// Priority and Fairness asks for at most 32 s. More than this is a proxy's mistake.
const LONGEST_RETRY_AFTER: u64 = 60;

pub(super) const JSON: &str = "application/json";

#[derive(Clone)]
pub(super) struct Request {
    pub method: Method,
    pub path: String,
    pub accept: &'static str,
    pub body: Vec<u8>,
    /// It is not sent after this, as may happen when new credentials or a new connection are slow to come.
    pub send_by: Option<Deadline>,
}

impl Request {
    pub fn get(path: String, accept: &'static str) -> Self {
        Self { method: Method::GET, path, accept, body: Vec::new(), send_by: None }
    }
}

pub(super) fn escape(text: &str) -> impl std::fmt::Display {
    const KEPT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, KEPT)
}

pub(super) fn collection_path(resource: &Resource, namespace: Option<&str>) -> String {
    let root = if resource.kind.group().is_empty() { "api" } else { "apis" };
    let scope = namespace.map(|namespace| format!("/namespaces/{}", escape(namespace))).unwrap_or_default();
    format!("/{root}/{}{scope}/{}", resource.api_version(), resource.kind.plural())
}

/// An empty name would address the whole collection, and `..` its namespace.
pub(super) fn object_path(resource: &Resource, namespace: Option<&str>, name: &str) -> Result<String, ApiError> {
    if matches!(name, "" | "." | "..") || name.contains('/') {
        return Err(ApiError::Garbled(format!("no object can be called {name:?}")));
    }
    Ok(format!("{}/{}", collection_path(resource, namespace), escape(name)))
}

impl Cluster {
    /// A read, retried while that can help. `parse` may refuse a reply, which is then asked for again.
    pub(super) async fn fetch<T>(
        &self,
        request: &Request,
        parse: impl Fn(Bytes) -> Result<T, ApiError>,
    ) -> Result<T, ApiError> {
        self.retrying(&request.path, || async { self.in_turn(self.exchange(request)).await.and_then(&parse) }).await
    }

    pub(super) async fn retrying<T, F>(&self, path: &str, attempt: impl Fn() -> F) -> Result<T, ApiError>
    where
        F: Future<Output = Result<T, ApiError>>,
    {
        let attempts = async {
            let mut backoff = self.backoff();
            loop {
                let error = match attempt().await {
                    Ok(value) => return Ok(value),
                    Err(error) => error,
                };
                let Some(pause) = backoff.after(&error) else { return Err(error) };
                tracing::debug!(path, ?error, ?pause, "retrying");
                tokio::time::sleep(pause).await;
            }
        };
        self.unless_stopped(attempts).await
    }

    /// One attempt at a read. If reads are paced, it waits for its turn, and the pacer learns from it.
    pub(super) async fn in_turn<T>(&self, attempt: impl Future<Output = Result<T, ApiError>>) -> Result<T, ApiError> {
        let Some(pacer) = &self.read_pacer else { return attempt.await };
        let permit = pacer.admit().await;
        let sent = Instant::now();
        let result = attempt.await;
        permit.finish(sent.into(), result.as_ref().err());
        result
    }

    pub(super) async fn unless_stopped<T>(
        &self,
        read: impl Future<Output = Result<T, ApiError>>,
    ) -> Result<T, ApiError> {
        let Some(result) = self.connection.stop.run_until_cancelled(read).await else {
            self.connection.session.settle().await;
            return Err(ApiError::Stopped);
        };
        result
    }

    /// One attempt, whose whole reply must arrive within the time-out.
    pub(super) async fn exchange(&self, request: &Request) -> Result<Bytes, ApiError> {
        self.in_time(async { self.open(request).await?.into_body().collect_bytes().await.map_err(lost) }).await
    }

    /// Waiting for new credentials counts.
    /// The time-out is told only once they are there, so that a slow login costs one attempt and not all.
    pub(super) async fn in_time<T>(&self, work: impl Future<Output = Result<T, ApiError>>) -> Result<T, ApiError> {
        let timeout = self.timeout();
        let Ok(result) = tokio::time::timeout(timeout, work).await else {
            self.connection.session.settle().await;
            return Err(ApiError::Lost(format!("timed out with no reply within {timeout:?}; see --request-timeout")));
        };
        result
    }

    /// A successful reply, with its body still to come.
    pub(super) async fn open(&self, request: &Request) -> Result<Response<Body>, ApiError> {
        let client = self.connection.session.client().await?;
        let mut response = send(request, &client).await?;
        // A token may have expired before its stated time, or been replaced on disk.
        if response.status() == 401
            && let Some(renewed) = self.connection.session.client_after(&client).await?
        {
            response = send(request, &renewed).await?;
        }
        if let Some(date) = header(&response, DATE)
            .and_then(|date| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok())
        {
            *lock(&self.connection.server_time) = Some((Time::from_timestamp(date), Instant::now()));
        }
        if response.status().is_success() {
            return Ok(response);
        }
        let seconds = header(&response, RETRY_AFTER).and_then(|seconds| seconds.parse::<u64>().ok());
        let code = response.status().as_u16();
        let retry_after = seconds.map(|s| Duration::from_secs(s.min(LONGEST_RETRY_AFTER)));
        let body = response.into_body().collect_bytes().await.map_err(lost)?;
        let status = serde_json::from_slice::<Box<Status>>(&body).ok().filter(|status| status.kind == "Status");
        Err(ApiError::Refused { code, status, retry_after })
    }

    /// One attempt: an Event is not worth a retry.
    pub async fn create_event(&self, event: &k8s_openapi::api::core::v1::Event) -> Result<(), ApiError> {
        let path =
            format!("/api/v1/namespaces/{}/events", escape(event.metadata.namespace.as_deref().unwrap_or("default")));
        let request = Request {
            method: Method::POST,
            path,
            accept: JSON,
            body: serde_json::to_vec(event).map_err(lost)?,
            send_by: None,
        };
        self.exchange(&request).await.map(drop)
    }
}

async fn send(request: &Request, logged_in: &LoggedIn) -> Result<Response<Body>, ApiError> {
    let builder = http::Request::builder().method(&request.method).uri(&request.path).header(ACCEPT, request.accept);
    let content_type = if request.method == Method::PATCH { "application/merge-patch+json" } else { JSON };
    let built = match &request.body[..] {
        [] => builder.body(Body::empty()),
        body => builder.header(CONTENT_TYPE, content_type).body(Body::from(body.to_vec())),
    };
    let response = match request.send_by {
        Some(latest) => send_by(latest, built.map_err(lost)?, &logged_in.client).await?,
        None => logged_in.client.send(built.map_err(lost)?).await.map_err(lost)?,
    };
    if response.status().is_success() {
        logged_in.note_accepted();
    }
    Ok(response)
}

/// Gives up a request that has no connection by `latest`. One that has may take its time.
async fn send_by(
    latest: Deadline,
    mut request: http::Request<Body>,
    client: &Client,
) -> Result<Response<Body>, ApiError> {
    let connection = capture_connection(&mut request);
    let mut sending = pin!(client.send(request));
    // The request takes its connection and leaves only while it is polled, so the clock is read before each poll.
    let mut alarm = pin!(tokio::time::sleep(latest.time_left()));
    poll_fn(|context| {
        let is_waiting = connection.connection_metadata().is_none();
        if is_waiting && (latest.time_left().is_zero() || alarm.as_mut().poll(context).is_ready()) {
            return Poll::Ready(Err(ApiError::TooLate));
        }
        sending.as_mut().poll(context).map_err(lost)
    })
    .await
}

fn header(response: &Response<Body>, name: HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

pub(super) fn lost(error: impl std::error::Error) -> ApiError {
    ApiError::Lost(causes(&error))
}

/// Never quotes the reply, which may hold a Secret.
pub(super) fn parse<'a, T: serde::Deserialize<'a>>(body: &'a [u8]) -> Result<T, ApiError> {
    let garbled = |error: serde_json::Error| {
        if error.is_eof() { "it is cut short" } else { "it is not the JSON that was expected" }
    };
    serde_json::from_slice(body).map_err(|error| ApiError::Garbled(garbled(error).into()))
}
