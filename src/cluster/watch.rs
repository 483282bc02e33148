//! Asks for the changes to a list since some version.

use std::time::Duration;

use http_body_util::BodyExt;
use kube::client::Body;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::error::Status;
use super::list::{METADATA, METADATA_LIST};
use super::request::{JSON, Request, collection_path, escape, lost, parse};
use super::{ApiError, Cluster, Shape};
use crate::object::wire::{Text, or_default};
use crate::object::{Resource, Version, known};

/// An open watch, which the server ends by itself.
pub struct Watch {
    body: Body,
    /// What has arrived and has not been handed out. The server sends one event a line.
    pending: Vec<u8>,
}

pub enum News<'a> {
    Change(Event<'a>),
    /// Every change up to this version has been sent. The server sends one about two seconds before it ends a watch.
    Bookmark(Version),
}

/// One object was added, changed or removed.
pub struct Event<'a> {
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    pub uid: &'a str,
    pub version: Version,
    pub is_removed: bool,
    pub is_terminating: bool,
    line: &'a [u8],
}

#[derive(Deserialize)]
struct Line<'a, T> {
    #[serde(borrow, rename = "type")]
    kind: Text<'a>,
    object: T,
}

#[derive(Deserialize)]
struct WithMetadata<'a> {
    #[serde(borrow)]
    metadata: Identity<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Identity<'a> {
    #[serde(borrow)]
    namespace: Text<'a>,
    name: Text<'a>,
    uid: Text<'a>,
    resource_version: Text<'a>,
    deletion_timestamp: Option<Text<'a>>,
    deletion_grace_period_seconds: Option<i64>,
    #[serde(deserialize_with = "or_default")]
    finalizers: Vec<Text<'a>>,
}

impl Cluster {
    /// One attempt. The server ends the watch after `span`, in whole seconds.
    pub async fn watch(
        &self,
        resource: &Resource,
        namespace: Option<&str>,
        shape: Shape,
        after_version: &Version,
        span: Duration,
    ) -> Result<Watch, ApiError> {
        let path = collection_path(resource, namespace);
        let version = after_version.to_string();
        let seconds = span.as_secs();
        let path = format!(
            "{path}?watch=true&allowWatchBookmarks=true&resourceVersion={}&timeoutSeconds={seconds}",
            escape(&version)
        );
        let request = Request::get(path, if shape == Shape::Metadata { METADATA } else { JSON });
        Ok(Watch { body: self.open(&request).await?.into_body(), pending: Vec::new() })
    }

    /// One attempt. Every change that was made before this call has this version or an earlier one.
    pub async fn latest_version(&self, resource: &Resource, namespace: Option<&str>) -> Result<Version, ApiError> {
        let request = Request::get(format!("{}?limit=1", collection_path(resource, namespace)), METADATA_LIST);
        let body = self.exchange(&request).await?;
        Ok((*parse::<WithMetadata>(&body)?.metadata.resource_version).into())
    }
}

impl Watch {
    /// Hands over the events that arrive next. It is false once the server has ended the watch in good order.
    pub async fn receive(
        &mut self,
        resource: &Resource,
        mut each: impl FnMut(News) -> Result<(), ApiError>,
    ) -> Result<bool, ApiError> {
        let Some(frame) = self.body.frame().await else {
            return if self.pending.trim_ascii().is_empty() {
                Ok(false)
            } else {
                Err(ApiError::Garbled("it is cut short".into()))
            };
        };
        let data = frame.map_err(lost)?.into_data().unwrap_or_default();
        let whole_lines = data.iter().rposition(|byte| *byte == b'\n').map(|last| self.pending.len() + last + 1);
        self.pending.extend_from_slice(&data);
        let lines = self.pending.drain(..whole_lines.unwrap_or(0));
        for line in lines.as_slice().split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty()) {
            let Line { kind, object: WithMetadata { metadata } } = parse(line)?;
            match &*kind {
                "ADDED" | "MODIFIED" | "DELETED" => {
                    each(News::Change(metadata.event(resource, &*kind == "DELETED", line)))?
                }
                "BOOKMARK" => each(News::Bookmark((*metadata.resource_version).into()))?,
                _ => {
                    let status = parse::<Line<Box<Status>>>(line)?.object;
                    return Err(ApiError::Refused { code: status.code, status: Some(status), retry_after: None });
                }
            }
        }
        Ok(true)
    }
}

impl Identity<'_> {
    fn event<'e>(&'e self, resource: &Resource, is_deleted: bool, line: &'e [u8]) -> Event<'e> {
        // The server marks a pod, and removes it in the same request.
        let is_as_good_as_gone =
            self.deletion_grace_period_seconds == Some(0) && self.finalizers.is_empty() && resource.kind.is(known::POD);
        Event {
            namespace: Some(&*self.namespace).filter(|_| resource.namespaced),
            name: &self.name,
            uid: &self.uid,
            version: (*self.resource_version).into(),
            is_removed: is_deleted || is_as_good_as_gone,
            is_terminating: self.deletion_timestamp.is_some(),
            line,
        }
    }
}

impl Event<'_> {
    pub fn json(&self) -> Result<&str, ApiError> {
        Ok(parse::<Line<&RawValue>>(self.line)?.object.get())
    }
}
