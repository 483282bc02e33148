//! Which kinds a cluster serves, and how sure that is.

use std::collections::BTreeMap;

use super::{Kind, KindName};

#[derive(Clone, Debug)]
pub struct Resource {
    pub kind: Kind,
    pub version: String,
    pub namespaced: bool,
    pub listable: bool,
    /// It can be listed and deleted, so a Namespace can hold some and lose them.
    pub stored: bool,
    pub short_names: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    resources: BTreeMap<Kind, Resource>,
    /// API groups whose discovery failed or is stale, with the cause.
    broken_groups: BTreeMap<String, String>,
    serves_everything: bool,
    /// It is of a dump in which no object has managedFields.
    pub lacks_managed_fields: bool,
}

#[derive(Clone, Debug)]
pub enum Presence {
    Served(Resource),
    NotServed,
    /// Its group is broken, which is not the same as "no such kind".
    Unknown(String),
}

impl Resource {
    /// For a kind that no discovery described.
    pub fn assumed(kind: &Kind) -> Self {
        let namespaced = kind.namespaced().unwrap_or(true);
        Self {
            kind: kind.clone(),
            version: "v1".into(),
            namespaced,
            listable: true,
            stored: true,
            short_names: Vec::new(),
        }
    }

    pub fn api_version(&self) -> String {
        match self.kind.group() {
            "" => self.version.clone(),
            group => format!("{group}/{}", self.version),
        }
    }
}

impl Catalog {
    /// For a dump, in which a kind with no objects is served and empty.
    pub fn serving_everything() -> Self {
        Self { serves_everything: true, ..Self::default() }
    }

    /// A kind can have several resources, as well as versions: OpenShift's `processedtemplates` can only be created,
    /// and comes before `templates`. The one that allows most stays. Of equals the first stays, so offer the preferred
    /// version first.
    pub fn offer(&mut self, resource: Resource) {
        let allows = |resource: &Resource| (resource.listable, resource.stored);
        if self.get(&resource.kind).is_none_or(|known| allows(known) < allows(&resource)) {
            // The key has the plural too, and `insert` alone would keep the old key.
            self.resources.remove(&resource.kind);
            self.resources.insert(resource.kind.clone(), resource);
        }
    }

    pub fn mark_broken(&mut self, group: &str, cause: &str) {
        let message = format!("the API group {group:?} is not answering ({cause}); check its APIService");
        self.mark_unknown(group, message);
    }

    pub fn mark_unknown(&mut self, group: &str, message: String) {
        self.broken_groups.insert(group.to_owned(), message);
    }

    /// The kind's own entry. A dump has one only for the kinds that it holds.
    pub fn get(&self, kind: &Kind) -> Option<&Resource> {
        self.resources.get(kind)
    }

    pub fn presence(&self, kind: &Kind) -> Presence {
        match (self.resources.get(kind), self.broken_groups.get(kind.group())) {
            (Some(resource), _) => Presence::Served(resource.clone()),
            (None, Some(cause)) => Presence::Unknown(cause.clone()),
            (None, None) if self.serves_everything => Presence::Served(Resource::assumed(kind)),
            (None, None) => Presence::NotServed,
        }
    }

    /// The kind that a spelling means here, or else the best guess.
    pub fn kind_named(&self, name: &KindName) -> Kind {
        let exact = self.resources.get_key_value(name.guess()).map(|(kind, _)| kind);
        exact.or_else(|| self.resources.keys().find(|kind| name.names(kind))).unwrap_or(name.guess()).clone()
    }

    /// Whether objects of the kind are in namespaces. A kind that is not served counts as such.
    pub fn is_namespaced(&self, kind: &Kind) -> bool {
        self.get(kind).map(|resource| resource.namespaced).or(kind.namespaced()).unwrap_or(true)
    }

    pub fn resources(&self) -> impl Iterator<Item = &Resource> {
        self.resources.values()
    }

    pub fn broken_groups(&self) -> impl Iterator<Item = &str> {
        self.broken_groups.keys().map(String::as_str)
    }

    pub fn is_dump(&self) -> bool {
        self.serves_everything
    }
}
