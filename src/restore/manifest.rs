//! Turns an archived manifest into one that a server accepts as new.

use serde_json::{Value as Json, json};

use super::kinds::KINDS;
use crate::object::stamps::{self, NOTICE_LABEL};
use crate::object::{KEEP_UNTIL, Kind, Time, known};

/// All else in `metadata` is the server's, or a finalizer that a controller puts there again if it needs it.
const OWN_METADATA: [&str; 5] = ["name", "namespace", "labels", "annotations", "ownerReferences"];
/// The server puts these on a Job and its template, and they hold the old UID.
const UID_LABELS: [&str; 2] = ["controller-uid", "batch.kubernetes.io/controller-uid"];
/// Each costs a read.
const MOST_REPLICAS_CHECKED: u64 = 1_000;

/// It keeps its ownerReferences. `manifest` must be a mapping with a mapping under `metadata`.
pub fn as_new(kind: &Kind, mut manifest: Json, keep_until: Time) -> Json {
    if kind.is(known::SERVICE) {
        drop_allocated_addresses(&mut manifest);
    } else if kind.is(known::JOB) && manifest["spec"]["manualSelector"] != true {
        drop_generated_selector(&mut manifest);
    } else if kind.is(known::POD) && !is_set_by_a_client(&manifest, "/f:spec/f:nodeName") {
        remove(&mut manifest, "/spec/nodeName");
    }
    if kind.is(known::SECRET) && manifest["type"] == "kubernetes.io/service-account-token" {
        // The token is bound to the old Secret's UID. Kubernetes fills in a new one.
        remove(&mut manifest, "/data");
    }
    if let Some(Json::Object(annotations)) = manifest.pointer_mut("/metadata/annotations") {
        annotations.retain(|key, _| !KINDS.shows_progress(key));
    }
    KINDS.set_by_the_cluster(kind).chain(["/status"]).for_each(|pointer| remove(&mut manifest, pointer));
    remove_key(&mut manifest, "/metadata/labels", NOTICE_LABEL);
    stamps::ANNOTATIONS.into_iter().for_each(|key| remove_key(&mut manifest, "/metadata/annotations", key));
    if let Some(Json::Object(metadata)) = manifest.get_mut("metadata") {
        metadata.retain(|key, value| OWN_METADATA.contains(&key.as_str()) && *value != json!({}));
        if let Json::Object(annotations) = metadata.entry("annotations").or_insert(json!({})) {
            annotations.insert(KEEP_UNTIL.into(), json!(keep_until));
        }
    }
    manifest
}

/// A tool that applies on the server, as Helm 4 does, meets a conflict in each field that another writer has set.
pub fn writers_to_put_back(manifest: &Json) -> Option<Json> {
    let writers =
        manifest["metadata"]["managedFields"].as_array()?.iter().filter(|writer| writer["subresource"].is_null());
    writers.clone().any(|writer| writer["operation"] == "Apply").then(|| writers.cloned().collect())
}

pub fn owner_references(manifest: &Json) -> &[Json] {
    manifest["metadata"]["ownerReferences"].as_array().map_or(&[], Vec::as_slice)
}

/// The claims that the replicas of a StatefulSet mount. Its controller makes an empty one for each that is missing.
pub fn claims_of_replicas(kind: &Kind, manifest: &Json) -> Vec<String> {
    let spec = &manifest["spec"];
    let name = manifest["metadata"]["name"].as_str().unwrap_or_default();
    let templates = spec["volumeClaimTemplates"].as_array().filter(|_| kind.is(known::STATEFUL_SET));
    let replicas = spec["replicas"].as_u64().unwrap_or(1).min(MOST_REPLICAS_CHECKED);
    let ordinals = (0..replicas).map(|replica| replica.saturating_add(spec["ordinals"]["start"].as_u64().unwrap_or(0)));
    let templates = templates.into_iter().flatten().filter_map(|template| template["metadata"]["name"].as_str());
    templates.flat_map(|template| ordinals.clone().map(move |ordinal| format!("{template}-{name}-{ordinal}"))).collect()
}

/// Kubernetes would delete the object again at once for a reference to an owner that is gone.
pub fn keep_only_owners(manifest: &mut Json, owners: Vec<Json>) {
    remove(manifest, "/metadata/ownerReferences");
    if let Some(Json::Object(metadata)) = manifest.get_mut("metadata").filter(|_| !owners.is_empty()) {
        metadata.insert("ownerReferences".into(), owners.into());
    }
}

/// Another Service may have them by now. An address or a port that a person chose stays.
fn drop_allocated_addresses(service: &mut Json) {
    let is_chosen = |field: &str| is_set_by_a_client(service, &format!("/f:spec/{field}"));
    let mut allocated = Vec::new();
    if service["spec"]["clusterIP"] != "None" && !is_chosen("f:clusterIP") && !is_chosen("f:clusterIPs") {
        allocated.extend(["/spec/clusterIP".to_owned(), "/spec/clusterIPs".to_owned()]);
    }
    allocated.extend((!is_chosen("f:healthCheckNodePort")).then(|| "/spec/healthCheckNodePort".to_owned()));
    for (index, port) in service["spec"]["ports"].as_array().into_iter().flatten().enumerate() {
        let key = json!({"port": port["port"], "protocol": port["protocol"]});
        let is_allocated = !is_chosen(&format!("f:ports/k:{key}/f:nodePort"));
        allocated.extend(is_allocated.then(|| format!("/spec/ports/{index}/nodePort")));
    }
    allocated.iter().for_each(|pointer| remove(service, pointer));
}

fn drop_generated_selector(job: &mut Json) {
    remove(job, "/spec/selector");
    for labels in ["/metadata/labels", "/spec/template/metadata/labels"] {
        UID_LABELS.into_iter().for_each(|key| remove_key(job, labels, key));
    }
}

/// What the server allocates, or a scheduler binds, is in no entry of managedFields.
fn is_set_by_a_client(manifest: &Json, field: &str) -> bool {
    let mut writers = manifest["metadata"]["managedFields"].as_array().into_iter().flatten();
    writers.any(|writer| writer["fieldsV1"].pointer(field).is_some())
}

fn remove(manifest: &mut Json, pointer: &str) {
    if let Some((parent, key)) = pointer.rsplit_once('/') {
        remove_key(manifest, parent, &key.replace("~1", "/"));
    }
}

fn remove_key(manifest: &mut Json, parent: &str, key: &str) {
    if let Some(Json::Object(fields)) = manifest.pointer_mut(parent) {
        fields.remove(key);
    }
}
