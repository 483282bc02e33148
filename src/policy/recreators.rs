//! Tells from an object's metadata whether some tool would create it again.

use super::form::{Each, NonEmpty, section};
use super::globs::Globs;
use super::problem::Problems;
use super::{Selector, Subject, builtin_data};
use crate::object::{KindName, LabelSource, Tracking};

#[derive(Default)]
pub struct Recreators {
    signs: Vec<Sign>,
    also_managed: Vec<Sign>,
    hook_annotations: Vec<String>,
}

section!(BuiltinFile {
    /// In the order in which they are tried.
    signs = "signs" required: Each<Sign>,
    /// Signs of a tool that needs the object, and may not create it again.
    also_managed = "alsoManaged" required: Each<Sign>,
    /// The annotations that make an object a hook.
    hook_annotations = "hookAnnotations" required: Vec<String>,
});

section!(Sign {
    /// The tool, as people call it. Every other key that is given must hold.
    tool = "tool" required: String,
    /// A selector on the labels.
    labels = "labels": Selector,
    /// A selector on the annotations.
    annotations = "annotations": Selector,
    /// Names or globs, of which one must be a manager in managedFields.
    written_by = "writtenBy": Globs,
    /// It has no managedFields, as in a dump that was made without them.
    writers_unknown = "writersUnknown": bool,
    /// Its kind finishes.
    only_runs = "onlyRuns": bool,
    /// It is of one of these kinds.
    kinds = "kinds": NonEmpty<KindName>,
    /// It is of none of these kinds.
    except_kinds = "exceptKinds": NonEmpty<KindName>,
});

impl Recreators {
    pub(super) fn builtin(problems: &mut Problems) -> Self {
        builtin_data::read("recreators", include_str!("recreators.yaml"), problems, |file: BuiltinFile, _| {
            Some(Self {
                signs: file.signs.value?.0,
                also_managed: file.also_managed.value?.0,
                hook_annotations: file.hook_annotations.value?,
            })
        })
    }

    /// The tool that needs the object, whether or not anything refers to it.
    pub fn manager(&self, subject: &Subject, is_run: bool) -> Option<String> {
        self.also_managed.iter().chain(&self.signs).find(|sign| sign.fits(subject, is_run))?.tool.value.clone()
    }

    /// An object with an owner only inherited its signs.
    pub fn tracking(&self, subject: &Subject, is_run: bool) -> Option<Tracking> {
        let metadata = &subject.envelope.metadata;
        if !metadata.owner_references.is_empty() {
            return None;
        }
        self.signs.iter().find(|sign| sign.fits(subject, is_run)).map(|sign| Tracking {
            tool: sign.tool.value.clone().unwrap_or_default(),
            is_hook: self.hook_annotations.iter().any(|key| metadata.annotations.label(key).is_some()),
            is_a_guess: sign.writers_unknown.value == Some(true),
        })
    }
}

impl Sign {
    fn fits(&self, subject: &Subject, is_run: bool) -> bool {
        let metadata = &subject.envelope.metadata;
        let writers = &metadata.managed_fields;
        let among = |kinds: &NonEmpty<KindName>| kinds.0.iter().any(|name| name.names(&subject.resource.kind));
        let wrote = |names: &Globs| writers.iter().any(|writer| names.matches(&writer.manager));
        self.labels.value.as_ref().is_none_or(|selector| selector.matches(&metadata.labels))
            && self.annotations.value.as_ref().is_none_or(|selector| selector.matches(&metadata.annotations))
            && self.written_by.value.as_ref().is_none_or(wrote)
            && (self.writers_unknown.value != Some(true) || writers.is_empty())
            && (self.only_runs.value != Some(true) || is_run)
            && self.kinds.value.as_ref().is_none_or(among)
            && !self.except_kinds.value.as_ref().is_some_and(among)
    }
}
