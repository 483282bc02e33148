//! What is stored of an object.

use serde_json::{Map, Value as Json};

use crate::object::wire::COPYING_ANNOTATIONS;
use crate::object::{Object, Resource, known};

/// That of a label's value. Tokens and packed copies of an object are longer.
const LONGEST_SECRET_ANNOTATION: usize = 63;

/// A Helm record holds values and Secrets, even where it is a ConfigMap. For a release, `manifest` is its newest record.
pub fn to_store(resource: &Resource, object: &Object, mut manifest: Map<String, Json>) -> Json {
    if let Some(Json::Object(metadata)) = manifest.get_mut("metadata") {
        metadata.insert("name".into(), (*object.name).into());
    }
    if resource.kind.is(known::SECRET) || object.release().is_some() || object.marks().helm_record.is_some() {
        manifest.retain(|key, _| key == "metadata");
        if let Some(Json::Object(annotations)) = manifest.get_mut("metadata").and_then(|it| it.get_mut("annotations")) {
            annotations.retain(|key, _| !COPYING_ANNOTATIONS.contains(&key.as_str()));
            annotations
                .values_mut()
                .filter(|value| may_copy_data(value))
                .for_each(|value| *value = "(not stored)".into());
        }
    }
    manifest.insert("apiVersion".into(), resource.api_version().into());
    manifest.insert("kind".into(), resource.kind.name().into());
    manifest.into()
}

/// Many tools keep a copy of a Secret, or of its token, in an annotation of their own.
fn may_copy_data(annotation: &Json) -> bool {
    annotation.as_str().is_none_or(|text| text.len() > LONGEST_SECRET_ANNOTATION || text.contains('{'))
}
