//! Reads objects: one by name, or a whole list.

use bytes::Bytes;
use serde_json::value::RawValue;

use super::request::{JSON, Request, collection_path, escape, object_path, parse};
use super::{ApiError, Cluster};
use crate::object::{Filter, Query, Resource, Version};

/// About 2.5 MB of pods. Two pages are held at once.
const PAGE_SIZE: usize = 500;
/// A list starts again after a 410, and gives up if the server keeps compacting faster than it pages.
const LIST_ATTEMPTS: usize = 3;

pub(super) const METADATA_LIST: &str =
    "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
pub(super) const METADATA: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Whole,
    Metadata,
}

/// What one read found.
pub struct Listing<T> {
    pub items: Vec<T>,
    /// The list's resourceVersion. It is missing for a read by name.
    pub version: Version,
}

impl<T> Listing<T> {
    pub fn unversioned(items: Vec<T>) -> Self {
        Self { items, version: "".into() }
    }
}

impl Cluster {
    /// Every object that the query finds, each reduced as it streams by. All of them, or an error.
    pub async fn read<T>(
        &self,
        resource: &Resource,
        query: &Query,
        shape: Shape,
        mut reduce: impl FnMut(&str) -> Result<T, String>,
    ) -> Result<Listing<T>, ApiError> {
        match &query.filter {
            Filter::Name(name) if query.namespace.is_some() || !resource.namespaced => {
                let body = self.get(resource, query.namespace.as_deref(), name, shape).await?;
                let items = body.iter().map(|body| reduce(parse::<&RawValue>(body)?.get()).map_err(ApiError::Garbled));
                items.collect::<Result<_, _>>().map(Listing::unversioned)
            }
            _ => self.list(resource, query, shape, reduce).await,
        }
    }

    /// As `read`, but even a name is looked for in a list, for which the permission `list` is enough.
    pub async fn list<T>(
        &self,
        resource: &Resource,
        query: &Query,
        shape: Shape,
        mut reduce: impl FnMut(&str) -> Result<T, String>,
    ) -> Result<Listing<T>, ApiError> {
        let namespace = query.namespace.as_deref();
        let selector = match &query.filter {
            Filter::All => String::new(),
            Filter::Name(name) => format!("&fieldSelector={}", escape(&format!("metadata.name={name}"))),
            Filter::Release(name) => format!("&labelSelector={}", escape(&format!("owner=helm,name={name}"))),
            Filter::Labels(labels) => {
                let pairs: Vec<_> = labels.iter().map(|(key, value)| format!("{key}={value}")).collect();
                format!("&labelSelector={}", escape(&pairs.join(",")))
            }
        };
        // No resourceVersion: "0" may be stale, and ignores the limit.
        let path = format!("{}?limit={PAGE_SIZE}{selector}", collection_path(resource, namespace));
        let first = Request::get(path, if shape == Shape::Metadata { METADATA_LIST } else { JSON });
        let mut attempts = 1;
        loop {
            match self.pages(&first, &mut reduce).await {
                Err(error) if error.code() == Some(410) && attempts < LIST_ATTEMPTS => attempts += 1,
                result => return result,
            }
        }
    }

    /// `None` only when the server proves that there is no such object.
    pub async fn get(
        &self,
        resource: &Resource,
        namespace: Option<&str>,
        name: &str,
        shape: Shape,
    ) -> Result<Option<Bytes>, ApiError> {
        let request = Request::get(
            object_path(resource, namespace, name)?,
            if shape == Shape::Metadata { METADATA } else { JSON },
        );
        match self.fetch(&request, |body| parse::<&RawValue>(&body).map(drop).map(|()| body)).await {
            Err(error) if error.proves_absent(name) => Ok(None),
            result => result.map(Some),
        }
    }
}
