//! What is stored of an object.

use serde_json::{Map, Value as Json};

use crate::object::{Object, Resource, known};

/// For a release, `manifest` is its newest record. A Helm record holds values and Secrets, even where it is a ConfigMap.
pub fn to_store(resource: &Resource, object: &Object, mut manifest: Map<String, Json>, is_encrypted: bool) -> Json {
    if let Some(Json::Object(metadata)) = manifest.get_mut("metadata") {
        metadata.insert("name".into(), (*object.name).into());
    }
    let is_secret = resource.kind.is(known::SECRET) || object.marks().helm_record.is_some();
    if object.release().is_some() || (is_secret && !is_encrypted) {
        manifest.retain(|key, _| key == "metadata");
        // Many tools keep a copy of a Secret, or of its token, in an annotation of their own.
        if let Some(Json::Object(annotations)) = manifest.get_mut("metadata").and_then(|it| it.get_mut("annotations")) {
            annotations.values_mut().for_each(|value| *value = "(not stored)".into());
        }
    }
    with_its_kind(resource, manifest)
}

/// The items of a list have none.
pub fn with_its_kind(resource: &Resource, mut manifest: Map<String, Json>) -> Json {
    manifest.insert("apiVersion".into(), resource.api_version().into());
    manifest.insert("kind".into(), resource.kind.name().into());
    manifest.into()
}
