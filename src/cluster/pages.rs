//! Pages through one list. The server makes each page while the one before it is still on its way.

use std::time::Duration;

use http_body_util::BodyExt;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::request::{Request, escape, lost, parse};
use super::{ApiError, Backoff, Cluster, Listing};
use crate::object::wire::or_default;

/// Kubernetes' own kinds send the list's metadata ahead of its items, within this many bytes.
const HEAD: usize = 2048;

/// Both fields are required, so that no other reply can pass for an empty list.
#[derive(Deserialize)]
struct Page<'a> {
    metadata: PageMetadata,
    #[serde(borrow, deserialize_with = "or_default")]
    items: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct PageMetadata {
    #[serde(rename = "continue", default, deserialize_with = "or_default")]
    next: String,
    #[serde(rename = "resourceVersion", default, deserialize_with = "or_default")]
    version: String,
}

/// A page that has been asked for. Dropping it ends the request.
struct Coming {
    request: Request,
    body: JoinSet<Result<Vec<u8>, ApiError>>,
    /// What its first bytes say that the next token is. Only the whole page can confirm that.
    hint: mpsc::Receiver<String>,
}

impl Cluster {
    pub(super) async fn pages<T>(
        &self,
        first: &Request,
        reduce: &mut impl FnMut(&str) -> Result<T, String>,
    ) -> Result<Listing<T>, ApiError> {
        let following =
            |token: &str| Request { path: format!("{}&continue={}", first.path, escape(token)), ..first.clone() };
        let (mut items, mut backoff) = (Vec::new(), Backoff::default());
        let mut version = String::new();
        let mut coming = Some(self.ask(first.clone(), None));
        while let Some(Coming { request, mut body, mut hint }) = coming.take() {
            let early = hint.recv().await.map(|token| self.ask(following(&token), None));
            let body = body.join_next().await.ok_or(ApiError::Stopped)?.map_err(lost)??;
            let page: Page = match parse(&body) {
                Ok(page) => page,
                Err(error) => {
                    coming = Some(self.ask(request, Some(backoff.after(&error).ok_or(error)?)));
                    continue;
                }
            };
            if !page.metadata.next.is_empty() {
                let next = following(&page.metadata.next);
                if next.path == request.path {
                    return Err(ApiError::Garbled("it repeats a page".into()));
                }
                // After a retry the hint may be from another version of the list.
                coming =
                    Some(early.filter(|early| early.request.path == next.path).unwrap_or_else(|| self.ask(next, None)));
                backoff = Backoff::default();
            }
            // Every page of a list has the same one.
            version = page.metadata.version;
            for item in page.items {
                items.push(reduce(item.get()).map_err(ApiError::Garbled)?);
            }
        }
        Ok(Listing { items, version: version.as_str().into() })
    }

    fn ask(&self, request: Request, pause: Option<Duration>) -> Coming {
        let (cluster, sent, (sender, hint), mut body) =
            (self.clone(), request.clone(), mpsc::channel(1), JoinSet::new());
        body.spawn(async move {
            if let Some(pause) = pause {
                tokio::time::sleep(pause).await;
            }
            cluster.retrying(&sent.path, || cluster.in_time(cluster.receive(&sent, &sender))).await
        });
        Coming { request, body, hint }
    }

    async fn receive(&self, request: &Request, hint: &mpsc::Sender<String>) -> Result<Vec<u8>, ApiError> {
        let (mut body, mut bytes) = (self.open(request).await?.into_body(), Vec::new());
        while let Some(frame) = body.frame().await {
            let had_head = bytes.len() >= HEAD;
            bytes.extend_from_slice(&frame.map_err(lost)?.into_data().unwrap_or_default());
            if let Some(token) = bytes.get(..HEAD).filter(|_| !had_head).and_then(token_in) {
                // Only the first hint is wanted.
                let _ = hint.try_send(token);
            }
        }
        Ok(bytes)
    }
}

fn token_in(head: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(head);
    let (before_items, _) = head.split_once(r#""items":"#)?;
    let (token, _) = before_items.split_once(r#""continue":""#)?.1.split_once('"')?;
    (!token.is_empty()).then(|| token.to_owned())
}
