//! Reads objects: one by name, or a whole list.

use bytes::Bytes;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::page_reader::PageMetadata;
use super::pages::{List, Listing, MOST_ITEMS, Reduce};
use super::request::{JSON, Request, collection_path, escape, object_path, parse};
use super::{ApiError, Cluster};
use crate::object::wire::{Item, or_default};
use crate::object::{Filter, Phases, Query, Resource, Version, known};

/// One custom resource can be a megabyte. Later pages are sized by what this one shows.
const FIRST_CUSTOM_ITEMS: usize = 50;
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

/// How many objects of a kind there are.
pub struct Census {
    /// `None` if the server does not say.
    pub objects: Option<usize>,
    pub version: Version,
}

impl Cluster {
    /// Every object that the query finds, each reduced as it streams by. All of them, or an error.
    pub async fn read<T>(
        &self,
        resource: &Resource,
        query: &Query,
        shape: Shape,
        mut reduce: impl Reduce<T>,
    ) -> Result<Listing<T>, ApiError> {
        match &query.filter {
            Filter::Name(name) | Filter::Body(name) if query.namespace.is_some() || !resource.namespaced => {
                let mut items = Vec::new();
                if let Some(body) = self.get(resource, query.namespace.as_deref(), name, shape).await? {
                    reduce(&Item::parse(parse::<&RawValue>(&body)?.get()), &mut items).map_err(ApiError::Garbled)?;
                }
                Ok(Listing::unversioned(items))
            }
            Filter::First => {
                let (first, Census { objects, .. }) = self.first(resource, None).await?;
                let mut items = Vec::new();
                first
                    .iter()
                    .try_for_each(|item| reduce(&Item::parse(item.get()), &mut items))
                    .map_err(ApiError::Garbled)?;
                Ok(Listing { in_all: objects, ..Listing::unversioned(items) })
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
        mut reduce: impl Reduce<T>,
    ) -> Result<Listing<T>, ApiError> {
        let list = List {
            path: collection_path(resource, query.namespace.as_deref()),
            selectors: selectors(&query.filter),
            accept: if shape == Shape::Metadata { METADATA_LIST } else { JSON },
            first_limit: if resource.kind.is_custom() { FIRST_CUSTOM_ITEMS } else { MOST_ITEMS },
        };
        let mut attempts = 1;
        loop {
            match self.pages(&list, &mut reduce).await {
                Err(error) if error.code() == Some(410) && attempts < LIST_ATTEMPTS => attempts += 1,
                result => return result,
            }
        }
    }

    /// The objects with the name that the query gives. It takes only the permission `list`, which is all that kube-gc has
    /// for most kinds. The exception is a Namespace, which its own Role can grant only by name.
    pub async fn named<T>(
        &self,
        resource: &Resource,
        query: &Query,
        shape: Shape,
        mut reduce: impl Reduce<T>,
    ) -> Result<Vec<T>, ApiError> {
        // An aggregated API may ignore the field selector.
        let if_named = |item: &Item, found: &mut Vec<T>| match (&item.envelope, &query.filter) {
            (Some(envelope), Filter::Name(name)) if *envelope.metadata.name != **name => Ok(()),
            _ => reduce(item, found),
        };
        let listing = match resource.kind.is(known::NAMESPACE) {
            true => self.read(resource, query, shape, if_named).await?,
            false => self.list(resource, query, shape, if_named).await?,
        };
        Ok(listing.items)
    }

    /// It costs a list of one item.
    pub async fn census(&self, resource: &Resource, namespace: Option<&str>) -> Result<Census, ApiError> {
        Ok(self.first(resource, namespace).await?.1)
    }

    /// The metadata of one object, unless the cluster has none of the kind.
    async fn first(
        &self,
        resource: &Resource,
        namespace: Option<&str>,
    ) -> Result<(Option<Box<RawValue>>, Census), ApiError> {
        #[derive(Deserialize)]
        struct Page {
            metadata: PageMetadata,
            #[serde(deserialize_with = "or_default")]
            items: Vec<Box<RawValue>>,
        }
        let request = Request::get(format!("{}?limit=1", collection_path(resource, namespace)), METADATA_LIST);
        let Page { metadata, mut items } = self.fetch(&request, |body| parse(&body)).await?;
        if items.is_empty() && !metadata.next.is_empty() {
            return Err(ApiError::Garbled("its first page is empty, and is not its last".into()));
        }
        let remaining = if metadata.next.is_empty() { Some(0) } else { metadata.remaining.filter(|count| *count > 0) };
        let objects = remaining.map(|remaining| remaining.saturating_add(items.len()));
        Ok((items.pop(), Census { objects, version: metadata.version.as_str().into() }))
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

fn selectors(filter: &Filter) -> String {
    let by_labels = |selector: &str| format!("&labelSelector={}", escape(selector));
    let by_fields = |selector: &str| format!("&fieldSelector={}", escape(selector));
    match filter {
        Filter::All | Filter::Mentions(_) | Filter::First => String::new(),
        Filter::Name(name) | Filter::Body(name) => {
            // The names of RBAC's kinds can have the characters that mean something in a selector.
            let name = name.replace('\\', "\\\\").replace(',', "\\,").replace('=', "\\=");
            by_fields(&format!("metadata.name={name}"))
        }
        Filter::Release(name) | Filter::Revisions(name) => by_labels(&format!("owner=helm,name={name}")),
        Filter::Labels(labels) => {
            by_labels(&Vec::from_iter(labels.iter().map(|(key, value)| format!("{key}={value}"))).join(","))
        }
        Filter::Selected(selection) => {
            let phases = match selection.phases {
                Phases::Any => String::new(),
                Phases::Ended => by_fields("status.phase!=Running,status.phase!=Pending"),
                Phases::Live => by_fields("status.phase!=Succeeded,status.phase!=Failed"),
            };
            phases + &selection.labels.as_deref().map(by_labels).unwrap_or_default()
        }
    }
}
