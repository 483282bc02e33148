//! Asks kubelets for logs, and remembers how each node has answered.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde_json::Value as Json;
use tokio::sync::Notify;

use crate::cluster::{ApiError, Cluster, LogRequest, LogStream, Logs, Shape};
use crate::object::{Kind, Resource, known};
use crate::sweep::slots::{SLOW, Slot, noting_if_slow};

/// After this many logs in a row with no answer from a node, its other pods fail unasked. Each
/// would cost a round of time-outs. For the same reason, no more than this many wait for a slow node at once.
const SILENCES: u32 = 3;
/// A log that the kubelet cannot find is asked for again after this long, in case its runtime was restarting.
const SECOND_ASKING: Duration = Duration::from_secs(2);
/// For this long after that, the node is believed at once. A node drops logs by the hundred.
const BELIEVED_FOR: Duration = Duration::from_secs(10);

pub struct Kubelets<'a> {
    cluster: &'a Cluster,
    silences: RefCell<HashMap<String, u32>>,
    believed: RefCell<HashMap<String, Instant>>,
    /// How many requests to each node are slow, and still unanswered.
    unanswered: RefCell<HashMap<String, u32>>,
    answered: Notify,
}

/// Counts one request as unanswered, for as long as it lives.
struct Unanswered<'k>(&'k Kubelets<'k>, &'k str);

impl<'a> Kubelets<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        Self {
            cluster,
            silences: RefCell::default(),
            believed: RefCell::default(),
            unanswered: RefCell::default(),
            answered: Notify::new(),
        }
    }

    /// The first request for a log. While it waits for a slow node, other pods have its slots.
    pub async fn open(&self, request: &LogRequest<'_>, slots: &[&Slot]) -> Result<Logs, ApiError> {
        let node = request.node.unwrap_or_default();
        let step_aside = || slots.iter().for_each(|slot| slot.give_up());
        while self.unanswered.borrow().get(node).is_some_and(|count| *count >= SILENCES) {
            step_aside();
            self.answered.notified().await;
        }
        let mut unanswered = None;
        let on_slow = || {
            step_aside();
            unanswered = Some(Unanswered::new(self, node));
        };
        noting_if_slow(self.find(request), SLOW, on_slow).await
    }

    /// A kubelet answers alike for a log that it has dropped and while its container runtime is down, so `Unfound` is
    /// not taken at its word.
    async fn find(&self, request: &LogRequest<'_>) -> Result<Logs, ApiError> {
        let logs = self.ask(request).await?;
        let node = request.node.unwrap_or_default();
        let believed = self.believed.borrow().get(node).is_some_and(|since| since.elapsed() < BELIEVED_FOR);
        if believed || !matches!(logs, Logs::Unfound) {
            return Ok(logs);
        }
        tokio::time::sleep(SECOND_ASKING).await;
        let logs = self.ask(request).await?;
        if matches!(logs, Logs::Unfound) {
            if self.says_it_is_not_ready(node).await? {
                return Err(ApiError::Lost(format!("the kubelet cannot find it while its node {node} is not ready")));
            }
            self.believed.borrow_mut().insert(node.to_owned(), Instant::now());
        }
        Ok(logs)
    }

    /// A further request, for a log that was there a moment ago.
    pub async fn reopen(&self, request: &LogRequest<'_>) -> Result<LogStream, ApiError> {
        match self.ask(request).await? {
            Logs::Stream(stream) => Ok(stream),
            Logs::Never(_) | Logs::Unfound => Err(ApiError::Lost("the kubelet lost it while it was being read".into())),
        }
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

    async fn ask(&self, request: &LogRequest<'_>) -> Result<Logs, ApiError> {
        let Some(node) = request.node else { return self.cluster.logs(request).await };
        if self.silences.borrow().get(node).is_some_and(|count| *count >= SILENCES) {
            return Err(ApiError::Lost(format!("its node {node} has stopped answering")));
        }
        let logs = self.cluster.logs(request).await;
        let mut silences = self.silences.borrow_mut();
        match &logs {
            Err(error) if is_silence(error) => *silences.entry(node.to_owned()).or_default() += 1,
            _ => _ = silences.remove(node),
        }
        logs
    }
}

impl<'k> Unanswered<'k> {
    fn new(kubelets: &'k Kubelets<'k>, node: &'k str) -> Self {
        *kubelets.unanswered.borrow_mut().entry(node.to_owned()).or_default() += 1;
        Self(kubelets, node)
    }
}

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        self.0.unanswered.borrow_mut().get_mut(self.1).into_iter().for_each(|count| *count -= 1);
        self.0.answered.notify_waiters();
    }
}

/// Not a kubelet's own error, which may be about that one pod.
fn is_silence(error: &ApiError) -> bool {
    matches!(error, ApiError::Lost(_)) || error.status().is_some_and(|status| status.message.contains("dial tcp"))
}
