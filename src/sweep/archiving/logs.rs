//! Copies a container's log into the archive, whole or not at all.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::Trouble;
use crate::archive::{Archive, Folder, LogRecord, LogWriter};
use crate::cluster::{ApiError, Cluster, LogRequest, LogStream, Logs, Shape};
use crate::object::{ContainerLog, Kind, Object, Resource, known};

/// After this many logs in a row with no answer from a node, its other pods fail unasked. Each
/// would cost a round of time-outs, and hold up the pods of healthy nodes.
const SILENCES: u32 = 3;
/// How much of a log's end is compared with its last line.
const END: usize = 4096;
/// A log that the kubelet cannot find is asked for again after this long, in case its runtime was restarting.
const SECOND_ASKING: Duration = Duration::from_secs(2);
/// For this long after that, the node is believed at once. A node drops logs by the hundred.
const BELIEVED_FOR: Duration = Duration::from_secs(10);

pub struct LogCopier<'a> {
    cluster: &'a Cluster,
    archive: &'a Archive,
    silences: RefCell<HashMap<String, u32>>,
    believed: RefCell<HashMap<String, Instant>>,
}

impl<'a> LogCopier<'a> {
    pub fn new(cluster: &'a Cluster, archive: &'a Archive) -> Self {
        Self { cluster, archive, silences: RefCell::default(), believed: RefCell::default() }
    }

    pub async fn copy(
        &self,
        pod: &Object,
        node: Option<&str>,
        log: ContainerLog<'_>,
        folder: &Folder,
    ) -> Result<LogRecord, Trouble> {
        let (ContainerLog { container, previous, .. }, namespace) = (log, pod.namespace().unwrap_or_default());
        let request = LogRequest { namespace, pod: &pod.name, node, container, previous, tail: None };
        let record = LogRecord { container: container.to_owned(), previous, file: None, missing: None };
        let logs = match log.may_have_started {
            true => self.open_or_make_sure(&request).await.map_err(|error| trouble(&request, error))?,
            false => Logs::Never("the container never started"),
        };
        let stream = match logs {
            Logs::Stream(stream) => stream,
            Logs::Never(why) => return Ok(LogRecord { missing: Some(why.to_owned()), ..record }),
            Logs::Unfound => return Ok(LogRecord { missing: Some(Logs::DROPPED.to_owned()), ..record }),
        };
        let (mut writer, file) = self.archive.log_writer(folder, container, previous);
        if let Err(trouble) = self.transfer(&request, log.has_ended, stream, &mut writer).await {
            writer.abandon().await;
            return Err(trouble);
        }
        Ok(LogRecord { file: Some(file), ..record })
    }

    /// When a kubelet's stream breaks, the API server ends its own as if all were well. So the last
    /// line is asked for afterwards: the kubelet must still answer, and a log that has ended must end with it.
    async fn transfer(
        &self,
        request: &LogRequest<'_>,
        has_ended: bool,
        mut stream: LogStream,
        writer: &mut LogWriter<'_>,
    ) -> Result<(), Trouble> {
        let (trouble, mut end) = (|error| trouble(request, error), Vec::new());
        while let Some(chunk) = stream.next().await.map_err(trouble)? {
            writer.write(&chunk).await?;
            keep_the_end(&mut end, &chunk);
        }
        let last_line = self.last_line(request).await.map_err(trouble)?;
        if has_ended && !end.ends_with(&last_line) {
            return Err(trouble(ApiError::Lost("it was cut short on its way from the kubelet".into())));
        }
        Ok(writer.finish().await?)
    }

    async fn last_line(&self, request: &LogRequest<'_>) -> Result<Vec<u8>, ApiError> {
        let Logs::Stream(mut stream) = self.open(&LogRequest { tail: Some(1), ..*request }).await? else {
            return Err(ApiError::Lost("the kubelet lost it while it was being read, so it may be cut short".into()));
        };
        let mut end = Vec::new();
        while let Some(chunk) = stream.next().await? {
            keep_the_end(&mut end, &chunk);
        }
        Ok(end)
    }

    /// A kubelet answers alike for a log that it has dropped and while its container runtime is down.
    async fn open_or_make_sure(&self, request: &LogRequest<'_>) -> Result<Logs, ApiError> {
        let (logs, node) = (self.open(request).await?, request.node.unwrap_or_default());
        let believed = self.believed.borrow().get(node).is_some_and(|since| since.elapsed() < BELIEVED_FOR);
        if believed || !matches!(logs, Logs::Unfound) {
            return Ok(logs);
        }
        tokio::time::sleep(SECOND_ASKING).await;
        let logs = self.open(request).await?;
        if matches!(logs, Logs::Unfound) {
            if self.says_it_is_not_ready(node).await? {
                return Err(ApiError::Lost(format!("the kubelet cannot find it while its node {node} is not ready")));
            }
            self.believed.borrow_mut().insert(node.to_owned(), Instant::now());
        }
        Ok(logs)
    }

    /// No Role can grant this read, so a refusal is no failure.
    async fn says_it_is_not_ready(&self, node: &str) -> Result<bool, ApiError> {
        let node = match self.cluster.get(&Resource::assumed(&Kind::of(known::NODE)), None, node, Shape::Whole).await {
            Err(error) if error.code() == Some(403) => None,
            result => result?,
        };
        let node: Json = node.and_then(|body| serde_json::from_slice(&body).ok()).unwrap_or_default();
        let mut conditions = node["status"]["conditions"].as_array().into_iter().flatten();
        Ok(conditions.any(|condition| condition["type"] == "Ready" && condition["status"] == "False"))
    }

    async fn open(&self, request: &LogRequest<'_>) -> Result<Logs, ApiError> {
        let Some(node) = request.node else { return self.cluster.logs(request).await };
        if self.silences.borrow().get(node).is_some_and(|count| *count >= SILENCES) {
            return Err(ApiError::Lost(format!("its node {node} has stopped answering")));
        }
        let logs = match request.tail {
            Some(_) => self.cluster.logs_as_sent(request).await,
            None => self.cluster.logs(request).await,
        };
        let mut silences = self.silences.borrow_mut();
        match &logs {
            Err(error) if is_silence(error) => *silences.entry(node.to_owned()).or_default() += 1,
            _ => _ = silences.remove(node),
        }
        logs
    }
}

/// Not a kubelet's own error, which may be about that one pod.
fn is_silence(error: &ApiError) -> bool {
    matches!(error, ApiError::Lost(_)) || error.status().is_some_and(|status| status.message.contains("dial tcp"))
}

fn keep_the_end(end: &mut Vec<u8>, chunk: &[u8]) {
    end.extend(&chunk[chunk.len().saturating_sub(END)..]);
    end.drain(..end.len().saturating_sub(END));
}

fn trouble(request: &LogRequest, error: ApiError) -> Trouble {
    Trouble::Cluster(format!("the log of container {}", request.container), error)
}
