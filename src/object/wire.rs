//! An object as JSON, borrowed from its page and parsed only as far as it is needed.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;
use std::ops::Deref;

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{LabelSource, Time};

/// Annotations in which tools keep a copy of the whole object, a Secret's data included.
pub const COPYING_ANNOTATIONS: [&str; 2] =
    ["kubectl.kubernetes.io/last-applied-configuration", "kapp.k14s.io/original"];

/// One object from a server.
pub struct Item<'a> {
    pub json: &'a str,
    /// `None` when the object is malformed.
    pub envelope: Option<Envelope<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a Kubernetes object")]
pub struct Envelope<'a> {
    #[serde(borrow, default, deserialize_with = "or_default")]
    pub api_version: Text<'a>,
    #[serde(borrow, default, deserialize_with = "or_default")]
    pub kind: Text<'a>,
    #[serde(borrow)]
    pub metadata: Metadata<'a>,
    #[serde(borrow)]
    pub spec: Option<&'a RawValue>,
    #[serde(borrow)]
    pub status: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object's metadata")]
pub struct Metadata<'a> {
    #[serde(borrow)]
    pub name: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    pub namespace: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    pub uid: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    pub resource_version: Text<'a>,
    pub creation_timestamp: UsableTime,
    #[serde(borrow)]
    pub deletion_timestamp: Option<Text<'a>>,
    pub deletion_grace_period_seconds: Option<i64>,
    #[serde(borrow, deserialize_with = "or_default")]
    pub labels: TextMap<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    pub annotations: TextMap<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    pub finalizers: Vec<Text<'a>>,
    #[serde(borrow, deserialize_with = "or_default")]
    pub owner_references: Vec<Reference<'a>>,
    #[serde(borrow, deserialize_with = "or_default")]
    pub managed_fields: Vec<Writer<'a>>,
}

/// An entry of managedFields.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an entry of managedFields")]
pub struct Writer<'a> {
    #[serde(borrow, deserialize_with = "or_default")]
    pub manager: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    pub subresource: Text<'a>,
    /// `Apply` for a server-side apply, and otherwise `Update`.
    #[serde(borrow, deserialize_with = "or_default")]
    pub operation: Text<'a>,
    /// It is parsed only when it is needed, which is seldom.
    #[serde(borrow)]
    pub time: Option<&'a RawValue>,
    #[serde(borrow, rename = "fieldsV1")]
    pub fields: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an ownerReference")]
pub struct Reference<'a> {
    #[serde(borrow)]
    pub api_version: Text<'a>,
    #[serde(borrow)]
    pub kind: Text<'a>,
    #[serde(borrow)]
    pub name: Text<'a>,
    #[serde(borrow, default, deserialize_with = "or_default")]
    pub uid: Text<'a>,
    pub controller: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Condition<'a> {
    #[serde(borrow, rename = "type")]
    pub kind: Text<'a>,
    #[serde(borrow)]
    pub status: Text<'a>,
    pub last_transition_time: UsableTime,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Conditions<'a> {
    #[serde(borrow, deserialize_with = "or_default")]
    pub conditions: Vec<Condition<'a>>,
}

/// A string that is copied only when it has escapes.
#[derive(Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(transparent)]
pub struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct TextMap<'a>(#[serde(borrow)] BTreeMap<Text<'a>, Text<'a>>);

/// A time, if it is there and usable.
#[derive(Clone, Copy, Default)]
pub struct UsableTime(pub Option<Time>);

/// Parses a part of an object. One that is missing is empty.
pub fn part<'a, T: Deserialize<'a> + Default>(raw: Option<&'a RawValue>) -> serde_json::Result<T> {
    raw.map_or_else(|| Ok(T::default()), |raw| serde_json::from_str(raw.get()))
}

/// Go writes an empty list or map as null.
pub fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(input: D) -> Result<T, D::Error> {
    Option::deserialize(input).map(Option::unwrap_or_default)
}

impl<'a> Item<'a> {
    pub fn parse(json: &'a str) -> Self {
        Self { json, envelope: serde_json::from_str(json).ok() }
    }

    /// `None` when it has none, or is malformed.
    pub fn namespace(&self) -> Option<&str> {
        Some(&*self.envelope.as_ref()?.metadata.namespace).filter(|namespace| !namespace.is_empty())
    }
}

impl Metadata<'_> {
    /// The values of a mark, which may be an annotation, a label or both.
    pub fn marks(&self, key: &str) -> impl Iterator<Item = &str> {
        self.annotations.label(key).into_iter().chain(self.labels.label(key))
    }
}

impl<'a> Conditions<'a> {
    /// Some controllers append, so the last entry of a type is the current one.
    pub fn current(&self, kind: &str) -> Option<&Condition<'a>> {
        self.conditions.iter().rfind(|condition| *condition.kind == *kind)
    }
}

impl TextMap<'_> {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (&**key, &**value))
    }
}

impl LabelSource for TextMap<'_> {
    fn label(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|value| &**value)
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Text<'_> {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for UsableTime {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let Some(text) = Option::<Text>::deserialize(input)? else { return Ok(Self(None)) };
        if text.is_empty() {
            return Ok(Self(None));
        }
        // A time that cannot be read must not let an earlier clock stand in for it.
        let time: Time = text.parse().map_err(serde::de::Error::custom)?;
        Ok(Self(time.if_usable()))
    }
}
