//! Tells every target, and works out which notices that has delivered.

use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use tokio_util::sync::CancellationToken;

use super::digest::News;
use super::formats;
use super::webhook::Webhook;
use crate::cluster::ApiError;
use crate::plan::schedule::Step;
use crate::policy::{Notifications, Recipient};
use crate::printable::Printable;

const TARGETS_AT_ONCE: usize = 32;
/// For all that is still to be sent when the run is stopped. It must fit in a pod's grace period.
const GRACE: Duration = Duration::from_secs(8);
const NOBODY: &str =
    "no target of --notify covers it, so nobody would be warned; add a target for its namespace and rule";

pub struct Notifier {
    cluster: Option<String>,
    targets: Vec<(Recipient, Webhook)>,
}

#[derive(Default)]
pub struct Delivery<'a> {
    /// Each with the failure in words.
    unreached: Vec<(&'a Recipient, Arc<str>)>,
    recipients: Vec<&'a Recipient>,
}

impl Notifier {
    /// Reads every URL, so that a missing one stops the run before anything is touched.
    pub fn open(notifications: Notifications, timeout: Duration) -> Result<Self, String> {
        let open = |recipient| Webhook::open(&recipient, timeout).map(|webhook| (recipient, webhook));
        let targets = notifications.recipients.into_iter().map(open).collect::<Result<_, _>>()?;
        Ok(Self { cluster: notifications.cluster, targets })
    }

    /// For a dry run: nothing is sent, and every target counts as reached.
    pub fn rehearse(&self) -> Delivery<'_> {
        Delivery { recipients: self.targets.iter().map(|(recipient, _)| recipient).collect(), ..Delivery::default() }
    }

    pub async fn tell(&self, news: &News<'_>, stop: &CancellationToken) -> Delivery<'_> {
        let origin = &news.run.cluster;
        let server = origin.server.as_deref().map(|server| server.rsplit("://").next().unwrap_or(server));
        let cluster = self.cluster.as_deref().or(origin.context.as_deref()).or(origin.id.as_deref()).or(server);
        let out_of_time = CancellationToken::new();
        let tell = async |(index, (recipient, webhook)): (usize, &(Recipient, Webhook))| {
            let body =
                formats::body(recipient.format, &news.digest_for(recipient, cluster.unwrap_or_default())?).to_string();
            let sent = out_of_time.run_until_cancelled(webhook.deliver(body)).await;
            let Err(cause) = sent.unwrap_or_else(|| Err(ApiError::Stopped.to_string())) else {
                tracing::info!(name = %Printable(&recipient.name), "delivered the message to a target");
                return None;
            };
            let failure = format!("cannot deliver the message to the target {}: {cause}", recipient.name);
            tracing::warn!("{}", Printable(&failure));
            Some((index, failure))
        };
        let failures = stream::iter(self.targets.iter().enumerate()).map(tell).buffer_unordered(TARGETS_AT_ONCE);
        let countdown = async {
            stop.cancelled().await;
            tokio::time::sleep(GRACE).await;
            out_of_time.cancel();
            std::future::pending().await
        };
        let mut failures: Vec<_> = tokio::select! {
            failures = failures.filter_map(std::future::ready).collect() => failures,
            never = countdown => never,
        };
        failures.sort();
        let unreached = failures.into_iter().map(|(index, failure)| (&self.targets[index].0, failure.into()));
        Delivery { unreached: unreached.collect(), ..self.rehearse() }
    }
}

impl Delivery<'_> {
    pub fn failures(&self) -> impl Iterator<Item = String> {
        self.unreached.iter().map(|(_, failure)| failure.to_string())
    }

    /// Why the object must not be stamped. Every target that takes its notice must have been reached: the one that
    /// was not may be its own team's.
    pub fn why_not_warned(&self, news: &News, step: &Step) -> Option<Arc<str>> {
        if !self.recipients.iter().any(|recipient| news.is_to_be_told(recipient, step)) {
            return Some(NOBODY.into());
        }
        self.unreached.iter().find(|(recipient, _)| news.is_to_be_told(recipient, step)).map(|(_, why)| why.clone())
    }
}
