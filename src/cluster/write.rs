//! The writes other than DELETE: a conditional change, and a new object.

use http::Method;
use serde_json::Value as Json;

use super::list::METADATA;
use super::request::{Request, collection_path, object_path};
use super::{ApiError, Cluster, Written};
use crate::moment::Deadline;
use crate::object::{Object, Resource, Version};

const AS_KUBE_GC: &str = "fieldManager=kube-gc";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Created {
    Now,
    /// Something has its name. That was not touched.
    NameIsTaken,
}

/// Changes exactly this version of the object, or nothing.
pub struct Patch<'a> {
    pub resource: &'a Resource,
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    /// Only `restore` gives an empty one, which is no condition, for an object that it has just created.
    pub version: &'a Version,
    /// A JSON merge patch, which must be an object. A null removes its key.
    pub change: Json,
    pub is_dry_run: bool,
    /// After this it is not sent.
    pub send_by: Option<Deadline>,
}

impl<'a> Patch<'a> {
    pub fn of(resource: &'a Resource, object: &'a Object, change: Json, is_dry_run: bool) -> Self {
        Self {
            resource,
            namespace: object.namespace(),
            name: &object.name,
            version: &object.resource_version,
            change,
            is_dry_run,
            send_by: None,
        }
    }
}

impl Cluster {
    /// One attempt. The reply has only metadata, so a Secret's data is not sent.
    pub async fn patch(&self, patch: Patch<'_>) -> Result<Written, ApiError> {
        let Patch { resource, namespace, name, version, change: mut body, is_dry_run, send_by } = patch;
        if !version.is_missing() {
            body["metadata"]["resourceVersion"] = version.to_string().into();
        }
        let path = object_path(resource, namespace, name)?;
        let path = format!("{path}?{AS_KUBE_GC}{}", if is_dry_run { "&dryRun=All" } else { "" });
        match self.exchange(&Request { send_by, ..write(Method::PATCH, path, &body) }).await {
            Err(error) if error.proves_absent(name) => Ok(Written::AlreadyGone),
            Err(error) if error.is_conflict() => Ok(Written::Changed),
            result => result.map(|_| Written::Now),
        }
    }

    /// One attempt. It never replaces anything.
    pub async fn create(
        &self,
        resource: &Resource,
        namespace: Option<&str>,
        manifest: &Json,
    ) -> Result<Created, ApiError> {
        let path = format!("{}?{AS_KUBE_GC}", collection_path(resource, namespace));
        match self.exchange(&write(Method::POST, path, manifest)).await {
            Err(error) if error.status().is_some_and(|status| status.reason == "AlreadyExists") => {
                Ok(Created::NameIsTaken)
            }
            result => result.map(|_| Created::Now),
        }
    }
}

fn write(method: Method, path: String, body: &Json) -> Request {
    Request { method, path, accept: METADATA, body: body.to_string().into_bytes(), send_by: None }
}
