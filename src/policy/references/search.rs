//! Follows many paths through an object's JSON in one pass, and parses only what they lead to.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

use crate::object::wire::Text;
use crate::policy::Subject;
use crate::policy::paths::{Path, Step};

/// The paths as a tree, so that a common start is followed once.
#[derive(Default)]
pub struct Search {
    /// The tags of the paths that end here.
    ends: Vec<usize>,
    keys: Vec<(String, Search)>,
    each: Option<Box<Search>>,
}

/// Is given a path's tag, and a value that the path leads to.
type Found<'f> = &'f mut dyn FnMut(usize, &Json);

impl Search {
    pub fn add(&mut self, path: &Path, tag: usize) {
        path.0.iter().fold(self, Self::child).ends.push(tag);
    }

    fn child(&mut self, step: &Step) -> &mut Self {
        let Step::Key(key) = step else { return self.each.get_or_insert_default() };
        let place = self.keys.iter().position(|(known, _)| known == key).unwrap_or_else(|| {
            self.keys.push((key.clone(), Self::default()));
            self.keys.len() - 1
        });
        &mut self.keys[place].1
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The rest of the paths, if all of them start with `spec`.
    pub fn in_the_spec(&self) -> Option<&Self> {
        match &self.keys[..] {
            [(key, search)] if key == "spec" => Some(search),
            _ => None,
        }
    }

    /// It is an error when a path meets a plain value before its end: the name may be in there.
    pub fn run(&self, subject: &Subject, found: Found) -> serde_json::Result<()> {
        let (search, json) = match self.in_the_spec() {
            _ if self.is_empty() => return Ok(()),
            // The spec has been cut out already, which saves passing over the rest again.
            Some(search) => (search, subject.envelope.spec.map_or("null", |spec| spec.get())),
            None => (self, subject.json),
        };
        Follow { search, found }.deserialize(&mut serde_json::Deserializer::from_str(json))
    }
}

struct Follow<'s, 'f> {
    search: &'s Search,
    found: Found<'f>,
}

impl<'de> DeserializeSeed<'de> for Follow<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let Self { search, found } = self;
        let by_key = (!search.keys.is_empty()).then_some(Branch::Keys(&search.keys));
        let branches = [by_key, search.each.as_deref().map(Branch::Each)];
        if let ([], [Some(branch), None] | [None, Some(branch)]) = (&search.ends[..], branches) {
            return input.deserialize_any(Enter { branch, found });
        }
        // A stream can be read only once, and this value is wanted whole, or more than once.
        let value = Json::deserialize(input)?;
        search.ends.iter().for_each(|tag| found(*tag, &value));
        let mut branches = branches.into_iter().flatten();
        branches.try_for_each(|branch| (&value).deserialize_any(Enter { branch, found })).map_err(D::Error::custom)
    }
}

#[derive(Clone, Copy)]
enum Branch<'s> {
    Keys(&'s [(String, Search)]),
    Each(&'s Search),
}

struct Enter<'s, 'f> {
    branch: Branch<'s>,
    found: Found<'f>,
}

impl<'de> DeserializeSeed<'de> for Enter<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Enter<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map or a list")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<Text>()? {
            let next = match self.branch {
                Branch::Each(search) => Some(search),
                Branch::Keys(keys) => keys.iter().find(|(wanted, _)| **wanted == *key).map(|(_, search)| search),
            };
            match next {
                Some(search) => map.next_value_seed(Follow { search, found: self.found })?,
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { branch, found } = self;
        match branch {
            Branch::Each(search) => while items.next_element_seed(Follow { search, found })?.is_some() {},
            // A path that lacks its `[]` must not quietly find nothing.
            Branch::Keys(_) => while items.next_element_seed(Enter { branch, found })?.is_some() {},
        }
        Ok(())
    }
}
