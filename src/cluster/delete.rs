//! One conditional DELETE.

use http::Method;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::list::METADATA;
use super::request::{Request, object_path, parse};
use super::{ApiError, Cluster};
use crate::moment::Deadline;
use crate::object::wire::Metadata;
use crate::object::{Object, Resource, known};

/// The reply to a conditional delete or patch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    Now,
    /// A delete was accepted. The object has a grace period, or is a Namespace that is being emptied.
    Terminating,
    /// A delete was accepted, and a finalizer holds the object.
    Finalizing,
    AlreadyGone,
    /// Its UID or resourceVersion is no longer the one that was read.
    Changed,
}

/// Deletes exactly this version of the object, or nothing.
pub struct Delete<'a, P> {
    pub resource: &'a Resource,
    pub object: &'a Object,
    pub propagation: P,
    pub is_dry_run: bool,
    /// After this it is not sent.
    pub send_by: Option<Deadline>,
}

#[derive(Deserialize)]
struct Reply<'a> {
    kind: String,
    #[serde(borrow, default)]
    metadata: Metadata<'a>,
}

impl Cluster {
    /// One attempt: before another, the caller must check the deletion's premises again.
    ///
    /// Every option goes in the body, because the server then ignores the query: `?dryRun=All` with
    /// a body really deletes. No grace period is sent, as zero saves nothing.
    pub async fn delete(&self, delete: Delete<'_, impl Serialize>) -> Result<Written, ApiError> {
        let Delete { resource, object, propagation, is_dry_run, send_by } = delete;
        let options = json!({
            "apiVersion": "v1",
            "kind": "DeleteOptions",
            "preconditions": {"uid": object.uid, "resourceVersion": object.resource_version.to_string()},
            "propagationPolicy": propagation,
            "dryRun": is_dry_run.then_some(["All"]),
        });
        let path = object_path(resource, object.namespace(), &object.name)?;
        let request =
            Request { method: Method::DELETE, path, accept: METADATA, body: options.to_string().into_bytes(), send_by };
        let body = match self.exchange(&request).await {
            Err(error) if error.proves_absent(&object.name) => return Ok(Written::AlreadyGone),
            Err(error) if error.is_conflict() => return Ok(Written::Changed),
            result => result?,
        };
        // A pod comes back marked even when it is gone. A Namespace's finalizer is in its spec.
        let Reply { kind, metadata } = parse(&body)?;
        let takes_time = metadata.deletion_grace_period_seconds.is_some_and(|seconds| seconds > 0)
            || object.kind.is(known::NAMESPACE);
        Ok(match &*kind {
            "Status" => Written::Now,
            _ if !metadata.finalizers.is_empty() => Written::Finalizing,
            _ if takes_time => Written::Terminating,
            _ => Written::Now,
        })
    }
}
