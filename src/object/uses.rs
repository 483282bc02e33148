//! What an object refers to, and so keeps in use.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;

use super::wire::{Envelope, TextMap, or_default, part};
use super::{Kind, Label, known};

/// Objects that use the same things share one of these.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Usage {
    pub uses: Box<[Use]>,
    /// What a finished run used. It holds none of these, but `unusedFor` counts from its finish.
    pub used_until_its_finish: Box<[Use]>,
    /// A Service's selector.
    pub selects: Box<[Label]>,
    /// A pod outside the phases Succeeded and Failed, which keeps the Services that select it.
    pub is_live_pod: bool,
    /// Why `uses` may not be all, as a clause about this object.
    pub may_use_anything: Option<&'static str>,
    /// That doubt comes from a file with a limit, and so stays in this object's namespace.
    pub may_use_only_beside_it: bool,
    /// Why this object is itself in use, whatever refers to it.
    pub always_in_use: Option<Box<str>>,
    /// That use is a program's, which finds it by a label. So it does not keep its Helm release from being removed.
    pub is_found_by_label: bool,
    /// For a claim: the volume that it is bound to.
    pub volume: Option<Box<str>>,
    /// For a claim: it is bound and has an owner, and nothing on the claim itself shows it to be scratch space.
    pub holds_lasting_data: bool,
    /// Read only when some rule asks for the replica that a claim was made for.
    pub scaling: Option<Box<Scaling>>,
    /// For a Job's pod in which one container has exited: another that runs on.
    pub lingering_container: Option<Box<str>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Scaling {
    /// Of a StatefulSet. Its controller gives each claim the labels of its selector.
    Replicas { ordinals: Range<u64>, claim_labels: Vec<Label> },
    /// Of an autoscaler: the name of the StatefulSet that it scales.
    Scales(Box<str>),
}

impl Scaling {
    /// The object is a StatefulSet or an autoscaler.
    pub fn of(kind: &Kind, object: &Envelope) -> serde_json::Result<Option<Self>> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Spec {
            replicas: Option<u64>,
            ordinals: Option<Ordinals>,
            selector: Option<Selector>,
            scale_target_ref: Option<ScaleTarget>,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Selector {
            match_labels: Option<BTreeMap<String, String>>,
        }
        #[derive(Deserialize)]
        struct Ordinals {
            start: Option<u64>,
        }
        #[derive(Deserialize)]
        struct ScaleTarget {
            kind: Option<String>,
            name: Box<str>,
        }
        let spec: Spec = part(object.spec)?;
        if kind.is(known::STATEFUL_SET) {
            let start = spec.ordinals.and_then(|ordinals| ordinals.start).unwrap_or(0);
            let labels = spec.selector.and_then(|it| it.match_labels).unwrap_or_default();
            let claim_labels = labels.iter().map(|(key, value)| Label::new(key, value)).collect();
            return Ok(Some(Self::Replicas {
                ordinals: start..start.saturating_add(spec.replicas.unwrap_or(1)),
                claim_labels,
            }));
        }
        let target =
            spec.scale_target_ref.filter(|it| it.kind.as_deref().is_none_or(|kind| kind == known::STATEFUL_SET.1));
        Ok(target.map(|target| Self::Scales(target.name)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Use {
    /// An index into the policies' references, which says what kind the name is of.
    pub reference: usize,
    pub name: String,
    pub location: Location,
}

/// Where the object that is named lives.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Location {
    /// In the referrer's namespace.
    Beside,
    In(Box<str>),
    /// The referrer does not say, so every object of that name counts.
    Anywhere,
}

pub fn service_selector(service: &Envelope) -> serde_json::Result<Vec<Label>> {
    #[derive(Default, Deserialize)]
    struct Spec<'a> {
        #[serde(borrow, default, deserialize_with = "or_default")]
        selector: TextMap<'a>,
    }
    Ok(part::<Spec>(service.spec)?.selector.iter().map(|(key, value)| Label::new(key, value)).collect())
}
