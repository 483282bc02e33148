//! Reads YAML nodes into types, noting every mistake, and describes those types as JSON Schema.
//!
//! One declaration gives both, so the schema cannot drift from what is accepted.

use serde_json::{Value as Json, json};

use super::problem::{Notes, suggest};
use crate::yaml::{Node, Position, Value};

pub trait Form: Sized {
    /// `None` only after a mistake was noted.
    fn read(node: &Node, notes: &mut Notes) -> Option<Self>;
    fn schema() -> Json;
}

/// One key of a section. A key that was given wrongly has a place and no value.
#[derive(Clone)]
pub struct Field<T> {
    pub at: Option<Position>,
    pub value: Option<T>,
}

impl<T: Form> Field<T> {
    pub fn read(section: &Node, key: &str, notes: &mut Notes) -> Self {
        let Value::Map(entries) = &section.value else { return Self { at: None, value: None } };
        let entry = entries.iter().find(|entry| entry.key == key);
        let value = entry.and_then(|entry| match entry.node.value {
            Value::Null => notes.refuse(entry.at, format!("{key:?} has no value; give it one, or remove the key")),
            _ => T::read(&entry.node, notes),
        });
        Self { at: entry.map(|entry| entry.at), value }
    }

    pub fn given(&self) -> bool {
        self.at.is_some()
    }
}

/// Declares a mapping with fixed keys. A doc comment becomes the key's description in the schema.
macro_rules! section {
    ($(#[$attribute:meta])* $name:ident { $($(#[doc = $doc:literal])+ $field:ident = $key:literal $($required:ident)?: $form:ty,)+ }) => {
        $(#[$attribute])*
        #[allow(dead_code, reason = "some keys are only checked")]
        pub struct $name {
            pub at: $crate::yaml::Position,
            /// It has an unknown key, which may be a missing one misspelt.
            pub misspelt: bool,
            $(pub $field: $crate::policy::form::Field<$form>,)+
        }

        impl $name {
            const REQUIRED: &[&str] = &[$($($crate::policy::form::section!(@$required $key),)?)+];
        }

        impl $crate::policy::form::Form for $name {
            fn read(node: &$crate::yaml::Node, notes: &mut $crate::policy::problem::Notes) -> Option<Self> {
                let misspelt = $crate::policy::form::check_keys(node, &[$($key),+], Self::REQUIRED, notes)?;
                Some(Self { at: node.at, misspelt, $($field: $crate::policy::form::Field::read(node, $key, notes),)+ })
            }

            fn schema() -> serde_json::Value {
                let mut properties = serde_json::Map::new();
                $(
                    let mut schema = <$form as $crate::policy::form::Form>::schema();
                    schema["description"] = concat!($($doc),+).trim().into();
                    properties.insert($key.into(), schema);
                )+
                serde_json::json!({
                    "type": "object", "properties": properties, "required": Self::REQUIRED, "additionalProperties": false,
                })
            }
        }
    };
    (@required $key:literal) => { $key };
}

/// Declares a type that is written as one of a few words, in any case.
macro_rules! words {
    ($form:ty, $what:literal: $($word:literal => $value:expr),+ $(,)?) => {
        impl $crate::policy::form::Form for $form {
            fn read(node: &$crate::yaml::Node, notes: &mut $crate::policy::problem::Notes) -> Option<Self> {
                $crate::policy::form::scalar(node, notes, $what, |text| {
                    $(if text.eq_ignore_ascii_case($word) { return Ok($value); })+
                    Err(format!("{text:?} is not {}; {}", $what, $crate::policy::problem::suggest(text, &[$($word),+])))
                })
            }

            fn schema() -> serde_json::Value {
                serde_json::json!({"enum": [$($word),+]})
            }
        }
    };
}

pub(super) use {section, words};

/// Notes unknown and missing keys, and says whether there was an unknown one.
pub fn check_keys(node: &Node, keys: &[&str], required: &[&str], notes: &mut Notes) -> Option<bool> {
    let Value::Map(entries) = &node.value else {
        let message = format!("expected a mapping with the keys {}, found {}", keys.join(", "), node.describe());
        return notes.refuse(node.at, message);
    };
    let mut hints = Vec::new();
    for entry in entries.iter().filter(|entry| !keys.contains(&&*entry.key)) {
        if notes.is_full() {
            return None;
        }
        // In `{selector: a=1,b=2}` the comma ends the value, and `b=2` becomes a key.
        let split_at_comma = matches!(entry.node.value, Value::Null) && entry.key.contains(['=', ' ', ')']);
        let hint = if split_at_comma {
            "inside {…}, quote a value that has a comma".into()
        } else {
            suggest(&entry.key, keys)
        };
        notes.add(entry.at, format!("unknown key {:?}; {hint}", entry.key));
        hints.push(hint);
    }
    for key in required.iter().filter(|key| node.get(key).is_none()) {
        if !hints.iter().any(|hint| hint.contains(&format!("{key:?}"))) {
            notes.add(node.at, format!("the key {key:?} is missing; it is required here"));
        }
    }
    Some(!hints.is_empty())
}

pub fn scalar<T>(
    node: &Node,
    notes: &mut Notes,
    what: &str,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Option<T> {
    let parsed = node.text().ok_or_else(|| format!("expected {what}, found {}", node.describe())).and_then(parse);
    parsed.map_or_else(|message| notes.refuse(node.at, message), Some)
}

/// One item needs no brackets.
fn items<T: Form>(node: &Node, notes: &mut Notes) -> Vec<Option<T>> {
    match &node.value {
        Value::List(nodes) => nodes.iter().map(|node| T::read(node, notes)).collect(),
        _ => vec![T::read(node, notes)],
    }
}

impl<T: Form> Form for Vec<T> {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        items(node, notes).into_iter().collect()
    }

    fn schema() -> Json {
        json!({"anyOf": [{"type": "array", "items": T::schema()}, T::schema()]})
    }
}

/// A list of sections, in which a bad one does not hide the mistakes of the others.
pub struct Each<T>(pub Vec<T>);

impl<T: Form> Form for Each<T> {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        let items = items(node, notes);
        let all_bad = !items.is_empty() && items.iter().all(Option::is_none);
        (!all_bad).then(|| Self(items.into_iter().flatten().collect()))
    }

    fn schema() -> Json {
        json!({"type": "array", "items": T::schema()})
    }
}

/// A list that would mean "all" or "none" by accident if it were empty.
#[derive(Clone)]
pub struct NonEmpty<T>(pub Vec<T>);

impl<T: Form> Form for NonEmpty<T> {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        match Vec::read(node, notes)? {
            items if items.is_empty() => notes.refuse(node.at, "the list is empty; give at least one item"),
            items => Some(Self(items)),
        }
    }

    fn schema() -> Json {
        json!({"anyOf": [{"type": "array", "items": T::schema(), "minItems": 1}, T::schema()]})
    }
}

/// A mapping whose keys are the user's own.
pub struct Pairs<K, V>(pub Vec<(K, V)>);

impl<K: Form, V: Form> Form for Pairs<K, V> {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        let Value::Map(entries) = &node.value else {
            return notes.refuse(node.at, format!("expected a mapping, found {}", node.describe()));
        };
        let mut pairs = Vec::new();
        for entry in entries {
            let key = Node { at: entry.at, value: Value::Scalar { text: entry.key.clone(), quoted: true } };
            let value = match entry.node.value {
                Value::Null => {
                    notes.refuse(entry.at, format!("{:?} has no value; write \"\" for an empty one", entry.key))
                }
                _ => V::read(&entry.node, notes),
            };
            pairs.push(K::read(&key, notes).zip(value));
        }
        pairs.into_iter().collect::<Option<_>>().map(Self)
    }

    fn schema() -> Json {
        json!({"type": "object", "additionalProperties": V::schema()})
    }
}

pub fn schema_of<T: Form>(title: &str) -> Json {
    let mut schema = T::schema();
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = title.into();
    schema
}
