//! Searches an object's JSON for mentions in one pass, and keeps nothing else of it.
//!
//! | where | what counts |
//! |---|---|
//! | `command`, `args` and the values under `env` | each whole word |
//! | any other string of a custom resource | `NAME` or `NAMESPACE/NAME`, as the whole string |
//! | a map in a custom resource | a name beside a namespace, as in `{name, namespace}` or `{secretName, secretNamespace}` |
//!
//! The top-level `metadata` and `status` are left out. They describe the object, and give ten times the false matches.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::object::wire::Text;
use crate::object::{Mentions, SoughtNames, could_be_a_name, is_namespace_name};

const LEFT_OUT: [&str; 4] = ["apiVersion", "kind", "metadata", "status"];
/// Of a word with dots, such as a host name, each run of up to this many parts can be a name too.
const MOST_PARTS: usize = 8;
/// A key is the user's text, and can be of any length. It is only shown.
const LONGEST_KEY: usize = 64;

struct Search<'s> {
    sought: Option<&'s SoughtNames>,
    is_custom: bool,
    /// Of the value in hand, such as `spec.volumes[].claimName`.
    path: String,
    found: BTreeMap<String, BTreeSet<String>>,
}

/// One value. It gives its text if it is a string that could be a name, and that is wanted.
struct Value<'v, 's> {
    search: &'v mut Search<'s>,
    is_text_wanted: bool,
}

pub fn search(json: &str, is_custom: bool, sought: Option<&SoughtNames>) -> Mentions {
    let mut search = Search { sought, is_custom, path: String::new(), found: BTreeMap::new() };
    let object = Value { search: &mut search, is_text_wanted: false };
    let mut mentions = Mentions::default();
    mentions.is_incomplete = object.deserialize(&mut serde_json::Deserializer::from_str(json)).is_err();
    search.found.iter().for_each(|(path, texts)| mentions.add(path, texts.iter().map(String::as_str)));
    mentions
}

/// `job/db-init,x` has the word `db-init`, and `db-init-2` has not.
pub(super) fn whole_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"-._".contains(c)).map(|word| word.trim_matches(['-', '.']))
}

impl Search<'_> {
    fn string(&mut self, text: &str) {
        let place = self.path.trim_end_matches("[]");
        if [".command", ".args", ".env[].value"].iter().any(|end| place.ends_with(end)) {
            self.words(text);
        }
        match text.split_once('/') {
            _ if !self.is_custom => {}
            Some((namespace, name)) => self.note(Some(namespace), name),
            None => self.note(None, text),
        }
    }

    /// `--db=postgres://db.shop.svc:5432` has `db`, and `db-2` has not.
    fn words(&mut self, text: &str) {
        for word in whole_words(text) {
            self.note(None, word);
            let starts = [0].into_iter().chain(word.match_indices('.').map(|(dot, _)| dot + 1));
            for rest in starts.map(|start| &word[start..]).filter(|_| word.contains('.')) {
                let ends = rest.match_indices('.').map(|(dot, _)| dot).chain([rest.len()]);
                ends.take(MOST_PARTS).for_each(|end| self.note(None, &rest[..end]));
            }
        }
    }

    fn note(&mut self, namespace: Option<&str>, name: &str) {
        let is_sought = could_be_a_name(name) && self.sought.is_none_or(|sought| sought.contains(name));
        if is_sought && namespace.is_none_or(is_namespace_name) {
            let text = namespace.map_or_else(|| name.to_owned(), |namespace| format!("{namespace}/{name}"));
            self.found.entry(self.path.clone()).or_default().insert(text);
        }
    }

    fn enter(&mut self, key: &str) {
        if !self.path.is_empty() {
            self.path.push('.');
        }
        self.path.extend(key.chars().take(LONGEST_KEY));
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_, '_> {
    type Value = Option<String>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_, '_> {
    type Value = Option<String>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        self.search.string(text);
        Ok((self.is_text_wanted && could_be_a_name(text)).then(|| text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let search = self.search;
        let outside = search.path.len();
        search.path.push_str("[]");
        while items.next_element_seed(Value { search, is_text_wanted: false })?.is_some() {}
        search.path.truncate(outside);
        Ok(None)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let search = self.search;
        let outside = search.path.len();
        let mut names = Vec::new();
        let mut namespaces = Vec::new();
        while let Some(key) = map.next_key::<Text>()? {
            if outside == 0 && LEFT_OUT.contains(&&*key) {
                map.next_value::<IgnoredAny>()?;
                continue;
            }
            let texts = match &*key {
                _ if !search.is_custom => None,
                key if key == "name" || key.ends_with("Name") => Some(&mut names),
                key if key == "namespace" || key.ends_with("Namespace") => Some(&mut namespaces),
                _ => None,
            };
            search.enter(&key);
            let text = map.next_value_seed(Value { search, is_text_wanted: texts.is_some() })?;
            search.path.truncate(outside);
            texts.into_iter().zip(text).for_each(|(texts, text)| texts.push(text));
        }
        namespaces.sort_unstable();
        namespaces.dedup();
        for namespace in &namespaces {
            names.iter().for_each(|name| search.note(Some(namespace), name));
        }
        Ok(None)
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self::Value, E> {
        Ok(None)
    }
}
