//! Streams one container's log, and tells a log that can never be had from a failure.

use bytes::Bytes;
use http_body_util::BodyExt;
use kube::client::Body;

use super::error::Status;
use super::request::{Request, escape, lost};
use super::{ApiError, Cluster};

#[derive(Clone, Copy)]
pub struct LogRequest<'a> {
    pub namespace: &'a str,
    pub pod: &'a str,
    /// The pod's `spec.nodeName`.
    pub node: Option<&'a str>,
    pub container: &'a str,
    pub previous: bool,
    /// The kubelet counts entries, of which a long line has several.
    pub tail: Option<usize>,
    pub timestamps: bool,
}

pub enum Logs {
    Stream(LogStream),
    /// Asking again will not help, for this reason.
    Never(&'static str),
    /// The kubelet cannot find it: it has been dropped, or the kubelet or its runtime is restarting.
    Unfound,
}

impl Logs {
    pub const DROPPED: &str = "the kubelet has dropped it";
}

pub struct LogStream {
    cluster: Cluster,
    first: Option<Bytes>,
    body: Body,
}

/// A kubelet has sent status 200 before it looks for the log. These are then the whole reply, with no newline, when it
/// cannot find the log.
const APOLOGIES: [&str; 2] = ["unable to retrieve container logs for ", "failed to try resolving symlinks in path "];
/// And these, when it has found the log and cannot read it.
const FAILURES: [&str; 2] = ["failed to open log file ", "failed to read log file "];

impl Cluster {
    pub async fn logs(&self, wanted: &LogRequest<'_>) -> Result<Logs, ApiError> {
        let mut stream = match self.logs_as_sent(wanted).await? {
            Logs::Stream(stream) => stream,
            missing => return Ok(missing),
        };
        let Some(first) = stream.next().await? else { return Ok(Logs::Stream(stream)) };
        let is_one_of = |messages: &[&str]| {
            messages.iter().any(|message| first.starts_with(message.as_bytes())) && !first.contains(&b'\n')
        };
        if !is_one_of(&APOLOGIES) && !is_one_of(&FAILURES) {
            return Ok(Logs::Stream(LogStream { first: Some(first), ..stream }));
        }
        match stream.next().await? {
            Some(more) => Ok(Logs::Stream(LogStream { first: Some([first, more].concat().into()), ..stream })),
            None if is_one_of(&APOLOGIES) => Ok(Logs::Unfound),
            None => {
                let status = Status { message: String::from_utf8_lossy(&first).into_owned(), ..Status::default() };
                Err(ApiError::Refused { code: 200, status: Some(status.into()), retry_after: None })
            }
        }
    }

    async fn logs_as_sent(&self, wanted: &LogRequest<'_>) -> Result<Logs, ApiError> {
        let namespace = escape(wanted.namespace);
        let pod = escape(wanted.pod);
        let container = escape(wanted.container);
        let mut path = format!("/api/v1/namespaces/{namespace}/pods/{pod}/log?container={container}");
        path.extend(wanted.previous.then_some("&previous=true"));
        path.extend(wanted.tail.map(|lines| format!("&tailLines={lines}")));
        path.extend(wanted.timestamps.then_some("&timestamps=true"));
        let request = Request::get(path, "*/*");
        match self.retrying(&request.path, || self.in_time(self.open(&request))).await {
            Ok(response) if response.status() == 204 => Ok(Logs::Never("the pod was never scheduled")),
            Ok(response) => {
                Ok(Logs::Stream(LogStream { cluster: self.clone(), first: None, body: response.into_body() }))
            }
            Err(error) => missing(&error, wanted).ok_or(error),
        }
    }
}

fn missing(error: &ApiError, wanted: &LogRequest) -> Option<Logs> {
    let status = error.status()?;
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| status.message.contains(phrase));
    Some(Logs::Never(match error.code()? {
        // The kubelet's own 404, as the API server passes it on.
        404 if status.details.kind == "pods/log" => return Some(Logs::Unfound),
        // This names the node, under the kind "pods", and does not mean that the pod is gone.
        404 if wanted.node == Some(&status.details.name) => "its node is gone",
        404 if status.details.name == wanted.pod => "the pod is gone",
        400 if says(&["is waiting to start", "does not have a host assigned"]) => "the container never started",
        400 if says(&["is terminated", "is not available", "not found"]) => Logs::DROPPED,
        _ => return None,
    }))
}

impl LogStream {
    /// The time-out is for each chunk, as a log may be of any size.
    pub async fn next(&mut self) -> Result<Option<Bytes>, ApiError> {
        if let Some(first) = self.first.take() {
            return Ok(Some(first));
        }
        let chunk = self.cluster.in_time(async {
            while let Some(frame) = self.body.frame().await {
                if let Some(data) = frame.map_err(lost)?.into_data().ok().filter(|data| !data.is_empty()) {
                    return Ok(Some(data));
                }
            }
            Ok(None)
        });
        self.cluster.connection.stop.run_until_cancelled(chunk).await.unwrap_or(Err(ApiError::Stopped))
    }
}
