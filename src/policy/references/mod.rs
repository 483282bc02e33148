//! Which objects refer to which, and so keep them in use.

mod containers;
mod document;
mod mentions;
mod reference;
mod referrer;
mod search;
mod selectors;

pub use reference::{Reading, Reference};
pub use referrer::Referrer;

use self::document::{BuiltinFile, BuiltinSection};
use self::reference::While;
use super::document::ReferenceSection;
use super::form::{Each, Field};
use super::paths::Path;
use super::problem::{Notes, Problems};
use super::{Limit, Matcher, builtin_data};
use crate::object::{Kind, KindName, Mentions, SoughtNames, known};

#[derive(Clone, Default)]
pub struct References {
    /// An object's `Use` holds an index into this.
    pub all: Vec<Reference>,
    always: Vec<AlwaysInUse>,
    pub with_pod_specs: Vec<KindName>,
}

#[derive(Clone)]
struct AlwaysInUse {
    matcher: Matcher,
    because: String,
    is_found_by_label: bool,
}

impl References {
    pub(super) fn builtin(problems: &mut Problems) -> Self {
        builtin_data::read("references", include_str!("../references.yaml"), problems, |file: BuiltinFile, _| {
            let mut all = Vec::new();
            let inside = items(file.in_pod_specs);
            let mut with_pod_specs = Vec::new();
            for spec in items(file.pod_specs) {
                let from = spec.from.value?;
                let starts = spec.paths.value?.0;
                with_pod_specs.push(from.clone());
                let is_firm = spec.is_firm.value == Some(true);
                for entry in inside.iter().filter(|it| is_firm || it.only_where_firm.value != Some(true)) {
                    let ends = &entry.paths.value.as_ref()?.0;
                    let paths = starts.iter().flat_map(|start| ends.iter().map(|end| start.then(end))).collect();
                    let reference = Reference {
                        signs: entry.signs.value.as_ref().map(|signs| signs.0.clone()).unwrap_or_default(),
                        lasts: entry.lasts.value.unwrap_or(While::Unfinished),
                        is_firm,
                        ..Reference::new(&from, entry.to.value.as_ref()?, paths)
                    };
                    let readings = entry.readings.value.as_ref().map_or(&[Reading::Name][..], |it| &it.0);
                    all.extend(readings.iter().map(|it| Reference { reading: it.clone(), ..reference.clone() }));
                }
            }
            all.extend(items(file.references).into_iter().filter_map(each_pair).flatten());
            let always = items(file.always).into_iter().map(|entry| {
                let matcher = entry.matcher.value?.into_matcher()?;
                Some(AlwaysInUse {
                    matcher,
                    because: entry.because.value?,
                    is_found_by_label: entry.found_by_label.value == Some(true),
                })
            });
            Some(Self { all, with_pod_specs, always: always.collect::<Option<_>>()? })
        })
    }

    pub(super) fn declare(
        &mut self,
        section: ReferenceSection,
        policy: &str,
        limit: &Limit,
        notes: &mut Notes,
    ) -> Option<()> {
        let from = section.from.value?;
        let to = section.to.value?;
        let paths = section.paths.value?.0;
        if from.guess().is(known::SECRET) && !paths.iter().all(Path::is_in_metadata) {
            let message = "kube-gc reads only a Secret's metadata, so a path from a Secret must start with metadata";
            return notes.refuse(section.paths.at?, message);
        }
        // Only the objects themselves show whether the path leads to a map with a namespace.
        self.all.push(Reference {
            is_firm: true,
            crosses_namespaces: true,
            declared_by: Some(policy.to_owned()),
            limits: vec![limit.clone()],
            ..Reference::new(&from, &to, paths)
        });
        Some(())
    }

    /// The references that can keep an object of this kind.
    pub fn holding(&self, kind: &Kind) -> impl Iterator<Item = &Reference> {
        self.all.iter().filter(move |it| it.used().same_as_kind(kind))
    }

    pub fn holds_pod_specs(&self, kind: &Kind) -> bool {
        self.with_pod_specs.iter().any(|name| name.names(kind))
    }

    /// Only a custom resource or a pod spec can.
    pub fn can_mention(&self, kind: &Kind) -> bool {
        (kind.is_custom() && !kind.is(known::RELEASE)) || self.holds_pod_specs(kind)
    }

    /// What the object mentions of the sought names. `None` seeks whatever could be a name.
    pub fn mentions(&self, kind: &Kind, json: &str, sought: Option<&SoughtNames>) -> Mentions {
        if self.can_mention(kind) { mentions::search(json, kind.is_custom(), sought) } else { Mentions::default() }
    }
}

fn items<T>(field: Field<Each<T>>) -> Vec<T> {
    field.value.map(|each| each.0).unwrap_or_default()
}

/// One reference for each `from` and each `to`.
fn each_pair(section: BuiltinSection) -> Option<Vec<Reference>> {
    let paths = section.paths.value?.0;
    let mut all = Vec::new();
    let reading = section.keys.value.map(|keys| Reading::Keys(keys.0)).or(section.reading.value);
    for from in &section.from.value?.0 {
        for to in &section.to.value.as_ref()?.0 {
            let mut reference = Reference::new(from, to, paths.clone());
            reference.reading = reading.clone().unwrap_or(Reading::Name);
            reference.lasts = section.lasts.value.unwrap_or(While::Exists);
            reference.is_firm = section.is_firm.value == Some(true);
            reference.crosses_namespaces |= section.crosses_namespaces.value == Some(true);
            reference.is_only_for_unused = section.only_for_unused.value == Some(true);
            if section.both_ways.value == Some(true) {
                all.push(Reference { is_reversed: true, ..reference.clone() });
            }
            all.push(reference);
        }
    }
    Some(all)
}
