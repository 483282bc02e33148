//! Takes a dump for the whole cluster, and answers the planner's reads from it.
//!
//! What a live plan would not read stays out of the snapshot, so that the two agree.

mod files;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::dump_format::{DumpError, Item, Part};
use super::{Observation, Side, WhatToObserve};
use crate::object::wire::Envelope;
use crate::object::{Catalog, Filter, Kind, Mentions, Resource, Shared, Time, is_namespace_name};
use crate::policy::InlineObject;
use crate::snapshot::{Entry, Reducer};

type Shelves = BTreeMap<Kind, Vec<Arc<Entry>>>;
/// A dump can be read only once, and before it is known which names matter. So all that could be a name is kept.
type Mentioners = BTreeMap<(Kind, Option<Shared<str>>), Vec<(Box<str>, Mentions)>>;

/// Each path is a file or a folder. With each observation come the objects that it did not need.
pub fn from_dump(
    paths: &[PathBuf],
    inline: &[InlineObject],
    what: WhatToObserve,
) -> Result<Vec<(Observation, Vec<Entry>)>, DumpError> {
    let now = what.at.time(Time::from_timestamp(jiff::Timestamp::now()));
    let mut sides = what.sides(&Catalog::serving_everything(), now);
    let mut shelves = vec![Shelves::new(); sides.len()];
    let mut resources = BTreeMap::<Kind, Resource>::new();
    let mut mentioners = Mentioners::new();
    let mut has_managed_fields = false;
    for part in files::files_of(paths)?.into_iter().map(Part::File).chain(inline.iter().map(Part::Inline)) {
        part.read_objects(&mut |item| {
            let envelope: Envelope = serde_json::from_str(item.json).map_err(malformed)?;
            has_managed_fields |= !envelope.metadata.managed_fields.is_empty();
            let mut is_searched = false;
            for (side, shelves) in sides.iter_mut().zip(&mut shelves) {
                let resource = resource(side, &envelope, &item)?;
                let entry = reduce(&mut side.reducer, &resource, &envelope, item.json)?;
                let object = &entry.object;
                if !is_searched
                    && (object.state.outcome().is_none()
                        || side.policies.collect.iter().any(|it| it.trigger.is_unused_for()))
                {
                    is_searched = true;
                    let mentions = side.policies.references.mentions(&object.kind, item.json, None);
                    if !mentions.is_empty() {
                        mentioners
                            .entry((object.kind.clone(), object.namespace.clone()))
                            .or_default()
                            .push((object.name.clone(), mentions));
                    }
                }
                shelves.entry(resource.kind.clone()).or_default().push(Arc::new(entry));
                let known = resources.entry(resource.kind.clone()).or_insert_with(|| resource.clone());
                known.namespaced |= resource.namespaced;
                known.version = known.version.clone().min(resource.version);
            }
            Ok(())
        })?;
    }
    let mut catalog = Catalog::serving_everything();
    catalog.lacks_managed_fields = !has_managed_fields;
    resources.into_values().for_each(|resource| catalog.offer(resource));
    sides.into_iter().zip(shelves).map(|(side, shelves)| answer(side, shelves, &mentioners, &catalog)).collect()
}

fn resource(side: &mut Side, envelope: &Envelope, item: &Item) -> Result<Resource, String> {
    let (api_version, kind) = match (&*envelope.api_version, &*envelope.kind) {
        ("", "") => item.list_of.unwrap_or_default(),
        own => own,
    };
    if api_version.is_empty() || kind.is_empty() {
        return Err("it has no apiVersion or no kind".into());
    }
    // Under a mangled kind or namespace an owner would be missed, and count as gone.
    if !kind.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        return Err(format!("{kind:?} is not a kind"));
    }
    if !envelope.metadata.namespace.is_empty() && !is_namespace_name(&envelope.metadata.namespace) {
        return Err(format!("{:?} is not the name of a namespace", &*envelope.metadata.namespace));
    }
    let kind = side.reducer.kind(api_version, kind);
    let in_a_namespace =
        || !envelope.metadata.namespace.is_empty() || side.policies.lifecycles.builtin_name(&kind).is_some();
    let version = api_version.rsplit('/').next().unwrap_or_default().to_owned();
    Ok(Resource { version, namespaced: kind.namespaced().unwrap_or_else(in_a_namespace), ..Resource::assumed(&kind) })
}

fn reduce(reducer: &mut Reducer, resource: &Resource, envelope: &Envelope, json: &str) -> Result<Entry, String> {
    if envelope.metadata.name.is_empty() {
        return Err(format!("a {} has no metadata.name", resource.kind));
    }
    let named = |error| format!("{}/{}: {}", resource.kind.name(), &*envelope.metadata.name, malformed(error));
    reducer.reduce(resource, envelope, json).map_err(named)
}

/// The position is within one field's JSON, and would mislead.
fn malformed(error: serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(text.clone(), |(cause, _)| cause.to_owned())
}

fn answer(
    mut side: Side,
    mut shelves: Shelves,
    mentioners: &Mentioners,
    catalog: &Catalog,
) -> Result<(Observation, Vec<Entry>), DumpError> {
    side.snapshot.catalog = catalog.clone();
    for entries in shelves.values_mut() {
        entries.sort_unstable_by(|a, b| a.key().cmp(&b.key()));
        if let [first, .., last] = &entries[..]
            && first.object.namespace.is_some() != last.object.namespace.is_some()
        {
            let cause = "it has no namespace, and others of its kind have one".into();
            return Err(DumpError::Malformed { place: first.object.to_string(), cause });
        }
        // Overlapping dumps are fine. Which of two different copies is true, nobody can tell.
        if let Some([twice, _]) = entries.array_windows().find(|[a, b]| a.key() == b.key() && !a.has_the_facts_of(b)) {
            return Err(DumpError::Contradiction(twice.object.to_string()));
        }
    }
    while let Some(reads) = side.next_reads() {
        // An earlier list has moved the records into the snapshot. They are looked up while that is still settled.
        let (bodies, reads): (Vec<_>, Vec<_>) =
            reads.into_iter().partition(|it| matches!(it.query.filter, Filter::Body(_)));
        for read in bodies {
            let found = side.snapshot.found_by(&read.query).cloned().collect();
            side.snapshot.record(read, Ok(found));
        }
        for read in reads {
            let query = &read.query;
            let shelf = shelves.entry(query.kind.clone()).or_default();
            if let Filter::Mentions(sought) = &query.filter {
                let of_the_kind =
                    mentioners.range((query.kind.clone(), query.namespace.as_deref().map(Shared::from))..);
                let is_asked_for = |(kind, namespace): &(Kind, Option<Shared<str>>)| {
                    *kind == query.kind && query.namespace.as_deref().is_none_or(|it| namespace.as_deref() == Some(it))
                };
                for ((kind, namespace), objects) in of_the_kind.take_while(|(place, _)| is_asked_for(place)) {
                    for (name, mentions) in objects {
                        side.snapshot
                            .searches
                            .add_for((namespace.clone(), kind.clone(), name.clone()), mentions.of(sought));
                    }
                }
            }
            let found = match query.namespace.as_deref() {
                _ if query.filter == Filter::First => Vec::from_iter(shelf.first().cloned()),
                None if shelf.iter().all(|entry| query.finds(&entry.object)) => std::mem::take(shelf),
                None => shelf.iter().filter(|entry| query.finds(&entry.object)).cloned().collect(),
                namespace => {
                    let start = shelf.partition_point(|entry| entry.object.namespace() < namespace);
                    let inside = shelf[start..].iter().take_while(|entry| entry.object.namespace() == namespace);
                    inside.filter(|entry| query.finds(&entry.object)).cloned().collect()
                }
            };
            side.snapshot.record(read, Ok(found));
        }
    }
    let mut rest: Vec<_> = shelves.into_values().flatten().collect();
    rest.retain(|entry| side.snapshot.counterpart(&entry.object).is_none());
    Ok((side.finish(), rest.into_iter().map(Arc::unwrap_or_clone).collect()))
}
