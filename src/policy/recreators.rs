//! Tells from an object's metadata whether some tool would create it again, or would miss it.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::form::{Each, NonEmpty, section};
use super::globs::Globs;
use super::problem::Problems;
use super::{Selector, Subject, builtin_data};
use crate::object::wire::{Text, Writer};
use crate::object::{KindName, LabelSource, Tracking};

#[derive(Clone, Default)]
pub struct Recreators {
    signs: Vec<Sign>,
    also_managed: Vec<Sign>,
    claims: Vec<Claim>,
    inherit_signs: Vec<KindName>,
    writers_of_heirs: Globs,
    hook_annotations: Vec<String>,
}

section!(BuiltinFile {
    /// In the order in which they are tried.
    signs = "signs" required: Each<Sign>,
    /// Signs of a tool that needs the object, and may not create it again.
    also_managed = "alsoManaged" required: Each<Sign>,
    /// Labels by which a program says that an object is its own.
    claims = "claimedBy" required: Each<Claim>,
    /// Kinds whose controller copies another object's labels and annotations to them.
    inherit_signs = "inheritSigns" required: Vec<KindName>,
    /// Names or globs of the managers that write such an object, and never create it again.
    writers_of_heirs = "writersOfHeirs" required: Globs,
    /// The annotations that make an object a hook.
    hook_annotations = "hookAnnotations" required: Vec<String>,
});

section!(#[derive(Clone)] Sign {
    /// The tool, as people call it. Without it, that is the manager that applied the object. Every other key must hold.
    tool = "tool": String,
    /// A selector on the labels.
    labels = "labels": Selector,
    /// A selector on the annotations.
    annotations = "annotations": Selector,
    /// Names or globs, of which one must be a manager in managedFields.
    written_by = "writtenBy": Globs,
    /// The same, but only for the kinds of inheritSigns, and only if the object has managedFields.
    writes_as = "writesAs": Globs,
    /// Names or globs. A manager that is none of them has written its spec by server-side apply.
    applied_except_by = "appliedExceptBy": Globs,
    /// It has no managedFields, as in a dump that was made without them.
    writers_unknown = "writersUnknown": bool,
    /// Its kind finishes.
    only_runs = "onlyRuns": bool,
    /// It is of one of these kinds.
    kinds = "kinds": NonEmpty<KindName>,
    /// It is of none of these kinds.
    except_kinds = "exceptKinds": NonEmpty<KindName>,
});

section!(#[derive(Clone)] Claim {
    /// The label's key. Every other key that is given must hold.
    label = "label" required: String,
    /// Names or globs, of which none may be its value.
    except_values = "exceptValues": Globs,
    /// A selector on the other labels.
    labels = "labels": Selector,
    /// The object is of one of these kinds.
    kinds = "kinds": NonEmpty<KindName>,
    /// Names or globs, of which none may be the object's name.
    except_names = "exceptNames": Globs,
});

impl Recreators {
    pub(super) fn builtin(problems: &mut Problems) -> Self {
        builtin_data::read("recreators", include_str!("recreators.yaml"), problems, |file: BuiltinFile, _| {
            Some(Self {
                signs: file.signs.value?.0,
                also_managed: file.also_managed.value?.0,
                claims: file.claims.value?.0,
                inherit_signs: file.inherit_signs.value?,
                writers_of_heirs: file.writers_of_heirs.value?,
                hook_annotations: file.hook_annotations.value?,
            })
        })
    }

    /// The tool that needs the object, whether or not anything refers to it.
    pub fn manager(&self, subject: &Subject, is_run: bool) -> Option<String> {
        self.also_managed.iter().chain(&self.signs).find_map(|sign| self.tool_shown_by(sign, subject, is_run))
    }

    /// The label by which some other program says that the object is its own, as `KEY=VALUE`.
    pub fn claim(&self, subject: &Subject) -> Option<String> {
        self.claims.iter().find_map(|claim| claim.on(subject))
    }

    /// An object with an owner only inherited its signs.
    pub fn tracking(&self, subject: &Subject, is_run: bool) -> Option<Tracking> {
        let metadata = &subject.envelope.metadata;
        if !metadata.owner_references.is_empty() {
            return None;
        }
        self.signs.iter().find_map(|sign| {
            Some(Tracking {
                tool: self.tool_shown_by(sign, subject, is_run)?,
                is_hook: self.hook_annotations.iter().any(|key| metadata.annotations.label(key).is_some()),
                is_a_guess: sign.writers_unknown.value == Some(true),
            })
        })
    }

    /// `None` if the object does not have the sign.
    fn tool_shown_by(&self, sign: &Sign, subject: &Subject, is_run: bool) -> Option<String> {
        let metadata = &subject.envelope.metadata;
        let writers = &metadata.managed_fields;
        let among = |kinds: &[KindName]| kinds.iter().any(|name| name.names(&subject.resource.kind));
        let wrote = |names: &Globs| writers.iter().any(|writer| names.matches(&writer.manager));
        let has_the_tool_written = || match &sign.writes_as.value {
            Some(names) => wrote(names),
            None => writers.iter().any(|writer| !self.writers_of_heirs.matches(&writer.manager)),
        };
        let fits = sign.labels.value.as_ref().is_none_or(|selector| selector.matches(&metadata.labels))
            && sign.annotations.value.as_ref().is_none_or(|selector| selector.matches(&metadata.annotations))
            && (sign.only_runs.value != Some(true) || is_run)
            && sign.kinds.value.as_ref().is_none_or(|kinds| among(&kinds.0))
            && !sign.except_kinds.value.as_ref().is_some_and(|kinds| among(&kinds.0))
            && sign.written_by.value.as_ref().is_none_or(wrote)
            && (writers.is_empty() || !among(&self.inherit_signs) || has_the_tool_written())
            && (sign.writers_unknown.value != Some(true) || writers.is_empty());
        match &sign.applied_except_by.value {
            _ if !fits => None,
            Some(excepted) => {
                let applier = writers.iter().find(|it| has_applied_the_spec(it) && !excepted.matches(&it.manager));
                applier.map(|writer| writer.manager.to_string())
            }
            None => sign.tool.value.clone(),
        }
    }
}

/// A controller that applies only a label or the status does not declare the object.
fn has_applied_the_spec(writer: &Writer) -> bool {
    let has_the_spec = |fields: &RawValue| {
        serde_json::from_str::<BTreeMap<Text, IgnoredAny>>(fields.get()).map_or(true, |it| it.contains_key("f:spec"))
    };
    &*writer.operation == "Apply" && writer.subresource.is_empty() && writer.fields.is_none_or(has_the_spec)
}

impl Claim {
    fn on(&self, subject: &Subject) -> Option<String> {
        let labels = &subject.envelope.metadata.labels;
        let key = self.label.value.as_ref()?;
        let value = labels.label(key)?;
        let among = |kinds: &NonEmpty<KindName>| kinds.0.iter().any(|name| name.names(&subject.resource.kind));
        let fits = !self.except_values.value.as_ref().is_some_and(|values| values.matches(value))
            && self.labels.value.as_ref().is_none_or(|selector| selector.matches(labels))
            && self.kinds.value.as_ref().is_none_or(among)
            && !self.except_names.value.as_ref().is_some_and(|names| names.matches(subject.name()));
        fits.then(|| format!("{key}={value}"))
    }
}
