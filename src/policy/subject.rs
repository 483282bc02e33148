//! An object while it streams by, and the part of it that a CEL expression sees.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::value::RawValue;
use serde_json::{Map, Value as Json, json};

use crate::object::wire::{COPYING_ANNOTATIONS, Envelope, Metadata, Text};
use crate::object::{Resource, Time, known};

pub struct Subject<'a> {
    pub resource: &'a Resource,
    /// `None` when it is cluster-scoped.
    pub namespace: Option<&'a str>,
    pub envelope: &'a Envelope<'a>,
    pub json: &'a str,
    pub now: Time,
}

/// The fields that an expression can reach, two levels deep. Converting only those makes a test of
/// one annotation many times cheaper than converting the pod.
#[derive(Clone, Default)]
pub(super) struct View {
    everything: bool,
    /// `None` stands for all of that field.
    fields: BTreeMap<String, Option<BTreeSet<String>>>,
}

type Fields<'a> = BTreeMap<Text<'a>, &'a RawValue>;

/// Whether a read of an object's metadata leaves out this top-level field.
pub(super) fn is_body(field: &str) -> bool {
    !matches!(field, "metadata" | "kind" | "apiVersion")
}

impl View {
    pub(super) fn add(&mut self, path: &[&str]) {
        match path {
            [] => self.everything = true,
            [field] => drop(self.fields.insert((*field).to_owned(), None)),
            [field, inner, ..] => {
                if let Some(inners) = self.fields.entry((*field).to_owned()).or_insert(Some(BTreeSet::new())) {
                    inners.insert((*inner).to_owned());
                }
            }
        }
    }

    /// Like [`Self::add`], where it matters only whether the field is there.
    pub(super) fn add_presence(&mut self, path: &[&str]) {
        match path {
            [] => {}
            [field] => _ = self.fields.entry((*field).to_owned()).or_insert(Some(BTreeSet::new())),
            _ => self.add(path),
        }
    }

    pub(super) fn reads_body(&self) -> bool {
        self.everything || self.fields.keys().any(|field| is_body(field))
    }

    /// What the envelope has at hand is taken from there. Anything else costs another pass over the whole object.
    fn project(&self, subject: &Subject) -> serde_json::Result<Map<String, Json>> {
        if self.everything {
            return serde_json::from_str(subject.json);
        }
        let envelope = subject.envelope;
        let mut object = Map::new();
        let mut top_level = None::<Fields>;
        for (field, inners) in &self.fields {
            let raw = match field.as_str() {
                "metadata" if let Some(metadata) = inners.as_ref().and_then(|it| at_hand(&envelope.metadata, it)) => {
                    object.insert(field.clone(), metadata);
                    continue;
                }
                "spec" => envelope.spec,
                "status" => envelope.status,
                _ => match &top_level {
                    Some(fields) => fields.get(field.as_str()).copied(),
                    None => top_level.insert(serde_json::from_str(subject.json)?).get(field.as_str()).copied(),
                },
            };
            if let Some(raw) = raw {
                object.insert(field.clone(), only(inners.as_ref(), raw)?);
            }
        }
        Ok(object)
    }
}

/// `None` unless the envelope has all these fields of the metadata as they were written.
fn at_hand(metadata: &Metadata, fields: &BTreeSet<String>) -> Option<Json> {
    let value = |field: &str| match field {
        "labels" => Some(Json::from_iter(metadata.labels.iter())),
        "annotations" => Some(Json::from_iter(metadata.annotations.iter())),
        _ => None,
    };
    fields.iter().map(|field| Some((field, value(field)?))).collect()
}

/// These fields of a map. `None` is all of them.
fn only(fields: Option<&BTreeSet<String>>, raw: &RawValue) -> serde_json::Result<Json> {
    let Some(fields) = fields.filter(|_| raw.get().starts_with('{')) else { return serde_json::from_str(raw.get()) };
    let all: Fields = serde_json::from_str(raw.get())?;
    let wanted = all.iter().filter(|(key, _)| fields.contains(&***key));
    wanted.map(|(key, raw)| Ok((key.to_string(), serde_json::from_str::<Json>(raw.get())?))).collect()
}

impl Subject<'_> {
    pub fn name(&self) -> &str {
        &self.envelope.metadata.name
    }

    /// The namespace that it counts as inside.
    pub fn home(&self) -> Option<&str> {
        if self.resource.kind.is(known::NAMESPACE) { Some(self.name()) } else { self.namespace }
    }

    /// The value at a path of keys, or null.
    pub(super) fn field(&self, path: &[String]) -> serde_json::Result<Json> {
        let mut view = View::default();
        view.add(&path.iter().map(String::as_str).collect::<Vec<_>>());
        let object = Json::Object(view.project(self)?);
        Ok(path.iter().fold(&object, |value, key| &value[key]).clone())
    }

    /// The object as an expression sees it. A Secret has no body, and no annotation that copies it.
    pub(super) fn shown(&self, view: &View) -> serde_json::Result<Json> {
        let mut object = view.project(self)?;
        let mut metadata = match object.remove("metadata") {
            Some(Json::Object(metadata)) => metadata,
            _ => Map::new(),
        };
        metadata.retain(|_, value| !value.is_null());
        for (key, empty) in [("labels", json!({})), ("annotations", json!({})), ("ownerReferences", json!([]))] {
            metadata.entry(key).or_insert(empty);
        }
        metadata.extend(self.namespace.map(|namespace| ("namespace".to_owned(), namespace.into())));
        if self.resource.kind.is(known::SECRET) {
            object.clear();
            if let Some(Json::Object(annotations)) = metadata.get_mut("annotations") {
                annotations.retain(|key, _| !COPYING_ANNOTATIONS.contains(&key.as_str()));
            }
        }
        // The items of a list do not say what they are.
        object.insert("apiVersion".into(), self.resource.api_version().into());
        object.insert("kind".into(), self.resource.kind.name().into());
        object.insert("metadata".into(), metadata.into());
        Ok(object.into())
    }
}

/// Integers become `int`, where serde would make them `uint`. A null field is a missing one.
pub(super) fn to_cel(json: Json) -> cel::Value {
    match json {
        Json::Null => cel::Value::Null,
        Json::Bool(value) => value.into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), cel::Value::Int),
        Json::String(text) => text.into(),
        Json::Array(items) => items.into_iter().map(to_cel).collect::<Vec<_>>().into(),
        Json::Object(fields) => {
            let present = fields.into_iter().filter(|(_, value)| !value.is_null());
            present.map(|(key, value)| (key, to_cel(value))).collect::<HashMap<_, _>>().into()
        }
    }
}
