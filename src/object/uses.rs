//! What an object refers to, and so keeps in use.

use serde::Deserialize;

use super::Label;
use super::wire::{Envelope, TextMap, or_default, part};

/// Objects that use the same things share one of these.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Usage {
    pub uses: Vec<Use>,
    /// What a finished run used. It holds none of these, but `unusedFor` counts from its finish.
    pub used_until_its_finish: Vec<Use>,
    /// A Service's selector.
    pub selects: Vec<Label>,
    /// A pod outside the phases Succeeded and Failed, which keeps the Services that select it.
    pub is_live_pod: bool,
    /// Why `uses` may not be all, as a clause about this object.
    pub may_use_anything: Option<&'static str>,
    /// Why this object is itself in use, whatever refers to it.
    pub always_in_use: Option<String>,
    /// That use is a program's, which finds it by a label. So it does not keep its Helm release from being removed.
    pub is_found_by_label: bool,
    /// For a claim: the volume that it is bound to.
    pub volume: Option<Box<str>>,
    /// For a claim: it is bound and has an owner, and nothing on the claim itself shows it to be scratch space.
    pub holds_lasting_data: bool,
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
