//! Tells every target, and works out which notices that has delivered.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tokio_util::sync::CancellationToken;

use super::digest::Digest;
use super::formats;
use super::news::{Item, News, What};
use super::webhook::{Clients, Webhook, name_of};
use crate::cluster::ApiError;
use crate::policy::Recipient;
use crate::printable::Printable;
use crate::sweep::Told;

/// For all that is still to be sent when the run is stopped. It must fit in a pod's grace period.
const GRACE: Duration = Duration::from_secs(8);
const NOBODY: &str = "no target of --notify covers it, so nobody would be warned; add a target for its namespace and rule, or one with fallback: true";

/// The targets are those of the plan's policies.
pub struct Notifier {
    /// What messages call the cluster.
    cluster: Option<String>,
    clients: Clients,
}

/// What one webhook is to be told.
struct Share<'a> {
    recipient: &'a Recipient,
    /// The value of its `per` label.
    group: Option<&'a str>,
    items: Vec<&'a Item<'a>>,
}

struct Undelivered {
    /// How many of the share's notices had been delivered by then.
    notices_before: usize,
    cause: String,
}

impl Notifier {
    pub fn new(cluster: Option<String>, timeout: Duration) -> Self {
        Self { cluster, clients: Clients::new(timeout) }
    }

    /// A target that has nothing to be told in this run fails nothing, so its fault would go unseen.
    pub fn warn_of_missing_urls(&self, recipients: &[Recipient]) {
        let fault = |recipient: &Recipient| match recipient.url.folder_of_the_groups() {
            Some(folder) => (!folder.is_dir()).then(|| {
                format!(
                    "the folder of the urlFromFile of the target {} is missing, so it covers nothing",
                    recipient.name
                )
            }),
            None if recipient.headers.iter().any(|header| header.value.differs_by_group()) => None,
            None => Webhook::open(recipient, None, &self.clients).err(),
        };
        for error in recipients.iter().filter_map(fault) {
            tracing::warn!("{}", Printable(&error));
        }
    }

    /// For a dry run: nothing is sent, and every target that has a URL counts as reached.
    pub fn rehearse(&self, news: &News) -> Told {
        let items = news.items();
        let shares = share_out(news, &items);
        let results = shares.iter().map(|share| self.webhook(share).map(drop));
        conclude(news, &shares, results.collect())
    }

    pub async fn tell(&self, news: &News<'_>, stop: &CancellationToken) -> Told {
        let items = news.items();
        let shares = share_out(news, &items);
        let out_of_time = CancellationToken::new();
        let countdown = async {
            stop.cancelled().await;
            tokio::time::sleep(GRACE).await;
            out_of_time.cancel();
            std::future::pending().await
        };
        let results = tokio::select! {
            results = join_all(shares.iter().map(|share| self.deliver(news, share, &out_of_time))) => results,
            never = countdown => never,
        };
        conclude(news, &shares, results)
    }

    fn webhook(&self, share: &Share) -> Result<Webhook, Undelivered> {
        Webhook::open(share.recipient, share.group, &self.clients)
            .map_err(|cause| Undelivered { notices_before: 0, cause })
    }

    async fn deliver(
        &self,
        news: &News<'_>,
        share: &Share<'_>,
        out_of_time: &CancellationToken,
    ) -> Result<(), Undelivered> {
        let origin = &news.run.cluster;
        let server = origin.server.as_deref().map(|server| server.rsplit("://").next().unwrap_or(server));
        let cluster = self.cluster.as_deref().or(origin.context.as_deref()).or(origin.id.as_deref()).or(server);
        let name = &name_of(share.recipient, share.group);
        let webhook = self.webhook(share)?;
        let messages = formats::messages(
            share.recipient.format,
            &Digest::new(news, cluster.unwrap_or_default(), &share.recipient.name, share.group, &share.items),
        );
        let mut notices_before = 0;
        for message in messages {
            match out_of_time
                .run_until_cancelled(webhook.deliver(message.body))
                .await
                .unwrap_or_else(|| Err(ApiError::Stopped.to_string()))
            {
                Ok(receipt) => tracing::info!(name = %Printable(name), "{receipt}"),
                Err(cause) => {
                    let cause = format!("cannot deliver the message to the target {name}: {cause}");
                    tracing::warn!("{}", Printable(&cause));
                    return Err(Undelivered { notices_before, cause });
                }
            }
            notices_before += message.notices;
        }
        Ok(())
    }
}

/// No share is empty.
fn share_out<'a>(news: &News<'a>, items: &'a [Item<'a>]) -> Vec<Share<'a>> {
    let plan = news.plan;
    let recipients = &plan.policies().recipients;
    let mut has_a_url = HashMap::new();
    let mut shares = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        let mut covers = |(place, recipient): (usize, &Recipient)| {
            plan.concerns(recipient, item.occasion(), item.id, item.rule).then_some(())?;
            let Some(key) = &recipient.per_label else { return Some((place, None)) };
            let group = plan.inherited_label(item.id, key)?;
            // A file that may be there counts, so that failing to read it is a failure.
            let exists = || recipient.url.file_for(Some(group)).is_some_and(|file| file.try_exists().unwrap_or(true));
            let is_covered =
                *has_a_url.entry((place, group)).or_insert_with(|| !recipient.url.differs_by_group() || exists());
            is_covered.then_some((place, Some(group)))
        };
        let mut covering = Vec::new();
        for is_a_fallback in [false, true] {
            if covering.is_empty() {
                covering.extend(
                    recipients
                        .iter()
                        .enumerate()
                        .filter(|(_, it)| it.is_a_fallback == is_a_fallback)
                        .filter_map(&mut covers),
                );
            }
        }
        covering.into_iter().for_each(|key| shares.entry(key).or_default().push(item));
    }
    shares.into_iter().map(|((place, group), items)| Share { recipient: &recipients[place], group, items }).collect()
}

/// Every target that takes a notice must have been reached: the one that was not may be its own team's.
fn conclude(news: &News, shares: &[Share], results: Vec<Result<(), Undelivered>>) -> Told {
    let mut told = Told { obstacles: vec![Some(Arc::from(NOBODY)); news.notices.len()], undelivered: Vec::new() };
    shares.iter().flat_map(Share::notices).for_each(|place| told.obstacles[place] = None);
    for (share, result) in shares.iter().zip(results) {
        let Err(Undelivered { notices_before, cause }) = result else { continue };
        let shared = Arc::<str>::from(&*cause);
        for place in share.notices().skip(notices_before) {
            told.obstacles[place].get_or_insert_with(|| shared.clone());
        }
        told.undelivered.push(cause);
    }
    told
}

impl Share<'_> {
    /// Their places among the notices of the news.
    fn notices(&self) -> impl Iterator<Item = usize> {
        self.items.iter().filter_map(|item| if let What::Notice(place, _) = item.what { Some(place) } else { None })
    }
}
