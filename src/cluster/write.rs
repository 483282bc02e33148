//! The writes other than DELETE: a conditional change of metadata, and a new object.

use http::Method;
use serde_json::{Value as Json, json};

use super::list::METADATA;
use super::request::{Request, collection_path, object_path};
use super::{ApiError, Cluster, Written};
use crate::object::{Object, Resource};

const AS_KUBE_GC: &str = "fieldManager=kube-gc";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Created {
    Now,
    /// Something has its name. That was not touched.
    NameIsTaken,
}

/// Sets labels and annotations on exactly this version of the object, or on nothing. A null value removes its key.
pub struct Patch<'a> {
    pub resource: &'a Resource,
    pub object: &'a Object,
    pub labels: Json,
    pub annotations: Json,
    pub is_dry_run: bool,
}

impl Cluster {
    /// One attempt. The reply has only metadata, so a Secret's data is not sent.
    pub async fn patch(&self, patch: Patch<'_>) -> Result<Written, ApiError> {
        let Patch { resource, object, labels, annotations, is_dry_run } = patch;
        let version = object.resource_version.to_string();
        let body = json!({"metadata": {"resourceVersion": version, "labels": labels, "annotations": annotations}});
        let path = object_path(resource, object.namespace(), &object.name)?;
        let path = format!("{path}?{AS_KUBE_GC}{}", if is_dry_run { "&dryRun=All" } else { "" });
        match self.exchange(&write(Method::PATCH, path, &body)).await {
            Err(error) if error.proves_absent(&object.name) => Ok(Written::AlreadyGone),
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
