//! An object as a person names it, and its copies in an archive.

use super::exit::Failure;
use crate::archive::{Address, Archive, Stored};
use crate::object::{Catalog, Kind, KindName, known};

pub struct Wanted<'a> {
    pub kind: &'a str,
    /// Empty is any.
    pub namespaces: Vec<String>,
    pub name: &'a str,
}

impl<'a> Wanted<'a> {
    /// `words` are KIND/NAME, KIND NAME or KIND/NAMESPACE/NAME.
    pub fn parse(words: &'a [String], namespaces: &[String]) -> Result<Self, Failure> {
        let parts: Vec<_> = words.iter().flat_map(|word| word.split('/')).collect();
        match parts[..] {
            _ if parts.contains(&"") => {}
            [kind, name] => return Ok(Self { kind, namespaces: namespaces.to_vec(), name }),
            [kind, namespace, name] => return Ok(Self { kind, namespaces: vec![namespace.to_owned()], name }),
            _ => {}
        }
        Err(Failure::bad_input("name the object as KIND/NAME, like pod/etl-driver"))
    }

    /// `cm/settings was not found in data`.
    pub fn was_not_found(&self) -> String {
        let place =
            if self.namespaces.is_empty() { String::new() } else { format!(" in {}", self.namespaces.join(", ")) };
        format!("{}/{} was not found{place}", self.kind, self.name)
    }

    /// A sentence to follow "not found", for a cluster that has two kinds called Job, say. Otherwise it is empty.
    pub fn other_kinds_of_that_name(&self, catalog: &Catalog, tried: &[Kind]) -> String {
        let is_a_namesake = |kind: &&Kind| !tried.contains(kind) && tried.iter().any(|it| it.name() == kind.name());
        let others = catalog.resources().map(|resource| &resource.kind).filter(is_a_namesake);
        others.map(|kind| format!(". For the other kind of that name, write {kind}/{}", self.name)).collect()
    }

    /// As in kubectl, a custom kind needs no group when the cluster is at hand.
    pub fn kinds(&self, catalog: &Catalog) -> Result<Vec<Kind>, Failure> {
        if let Ok(name) = self.kind.parse::<KindName>() {
            return Ok(vec![catalog.kind_named(&name)]);
        }
        let spelt = catalog.resources().filter(|resource| {
            let mut names = [resource.kind.name(), resource.kind.plural()]
                .into_iter()
                .chain(resource.short_names.iter().map(String::as_str));
            names.any(|name| name.eq_ignore_ascii_case(self.kind))
        });
        let mut kinds: Vec<_> = spelt.map(|resource| resource.kind.clone()).collect();
        // No server lists Helm's releases among its kinds.
        kinds.extend(
            ["release", "releases"]
                .iter()
                .any(|word| word.eq_ignore_ascii_case(self.kind))
                .then(|| Kind::of(known::RELEASE)),
        );
        let unknown = || {
            Failure::bad_input(format!(
                "there is no kind {:?} here; write it like pod or TFJob.kubeflow.org",
                self.kind
            ))
        };
        (!kinds.is_empty()).then_some(kinds).ok_or_else(unknown)
    }

    /// Newest first.
    pub async fn copies_in(&self, archive: &Archive, kinds: &[Kind]) -> Result<Vec<Stored>, Failure> {
        let namespaces = match self.namespaces.is_empty() {
            true => archive.namespaces().await.map_err(Failure::partial)?,
            false => self.namespaces.clone(),
        };
        let mut found = Vec::new();
        for namespace in namespaces.iter().map(|namespace| Some(&**namespace)).chain([None]) {
            // A tenant may be allowed to read only the folder of its namespace.
            for kind in kinds.iter().filter(|kind| kind.namespaced().is_none_or(|it| it == namespace.is_some())) {
                let address = Address { namespace, kind, name: Some(self.name) };
                let mut here = archive.find(&address, |_| true).await.map_err(Failure::partial)?;
                // It may be the latest, and then an earlier record would be taken for the one that is meant.
                if let Some(error) = here.damaged.pop() {
                    return Err(Failure::partial(error));
                }
                found.extend(here.records);
            }
        }
        found.sort_by_key(|stored| std::cmp::Reverse(stored.record.archived_at));
        Ok(found)
    }
}
