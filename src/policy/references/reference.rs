//! One reference: where a name is, how it is read, and for how long it holds.

use crate::object::KindName;
use crate::policy::Limit;
use crate::policy::paths::Path;

/// One way in which objects of one kind name objects of another.
#[derive(Clone)]
pub struct Reference {
    pub from: KindName,
    pub to: KindName,
    pub(in crate::policy) paths: Vec<Path>,
    pub reading: Reading,
    /// If there are any, the paths lead to containers, and one counts only if it says all the parts of some sign.
    pub(super) signs: Vec<String>,
    pub(super) lasts: While,
    /// The referrer runs pods, or a policy has declared the reference. It holds an object that has an owner from
    /// anywhere, and even once its own owners have finished. Any other does so only from the same namespace, until then.
    pub is_firm: bool,
    /// The referrer can be in another namespace than the object that it names.
    pub crosses_namespaces: bool,
    /// `from` names its user, and is the one that is in use.
    pub is_reversed: bool,
    /// It is dropped unless some rule has `unusedFor` for the kind.
    pub is_only_for_unused: bool,
    /// A rule with `unusedFor` wants to know when a finished referrer last used the object, and `spareBoundClaims`
    /// which claims were its ephemeral volumes.
    pub counts_after_the_finish: bool,
    /// The policy that has it under `spec.references`. `None` for a built-in one.
    pub declared_by: Option<String>,
    /// It holds only what is within one of these.
    pub limits: Vec<Limit>,
}

/// How the value at a path names an object.
#[derive(Clone, PartialEq)]
pub enum Reading {
    /// A name, or a map with `name` and perhaps `namespace` and `kind`.
    Name,
    /// A bare name that means some other namespace than the referrer's.
    NameInAnyNamespace,
    /// A map in which each of these keys holds a name, and its partner the namespace.
    Keys(Vec<(String, String)>),
    /// A role binding's subject, which can also name a ServiceAccount as a user.
    Subject,
    /// A map with a label `selector`, and perhaps a `namespace`. The `Use` holds the selector as kubectl writes it.
    Selector,
    /// A container, whose instructions may have label selectors. Each `Use` holds one, as for `Selector`.
    SelectorsInAContainer,
    /// Text or a container, in which any whole word may be a name. The `Use` holds the words, with spaces between.
    Words,
    /// The name of a StatefulSet's claim template. The `Use` holds the claims' name without the ordinal.
    ClaimTemplate,
    /// A pod's volume. If it is ephemeral, its claim is named after the pod and the volume.
    EphemeralVolume,
}

impl Reading {
    pub fn is_by_label(&self) -> bool {
        matches!(self, Self::Selector | Self::SelectorsInAContainer)
    }

    /// What is found in a script can show that an object is needed, but finding nothing shows nothing.
    pub fn is_of_a_script(&self) -> bool {
        matches!(self, Self::Words | Self::SelectorsInAContainer)
    }
}

/// For how long a referrer holds what it names.
#[derive(Clone, Copy, PartialEq)]
pub enum While {
    Exists,
    /// A pod outside the phases Succeeded and Failed, or another kind that has not finished.
    Unfinished,
    /// As `Unfinished`, but not a pod that is being deleted.
    NotShuttingDown,
    /// A pod that has been given a node.
    Scheduled,
}

impl Reference {
    pub(super) fn new(from: &KindName, to: &KindName, paths: Vec<Path>) -> Self {
        Self {
            from: from.clone(),
            to: to.clone(),
            paths,
            reading: Reading::Name,
            signs: Vec::new(),
            lasts: While::Exists,
            is_firm: false,
            crosses_namespaces: from.guess().namespaced() == Some(false),
            is_reversed: false,
            is_only_for_unused: false,
            counts_after_the_finish: false,
            declared_by: None,
            limits: vec![Limit::default()],
        }
    }

    pub(super) fn has_a_sign_in(&self, lowercase: &str) -> bool {
        self.signs.iter().any(|sign| sign.split(' ').all(|part| lowercase.contains(part)))
    }

    pub fn reaches(&self, namespace: Option<&str>) -> bool {
        self.limits.iter().any(|limit| limit.admits(namespace))
    }

    /// A cluster-scoped referrer is in no object's namespace.
    pub fn may_hold_owned(&self) -> bool {
        self.is_firm
            || (self.user().guess().namespaced() != Some(false) && self.used().guess().namespaced() != Some(false))
    }

    /// The kind that is kept in use.
    pub fn used(&self) -> &KindName {
        if self.is_reversed { &self.from } else { &self.to }
    }

    /// The kind that keeps it.
    pub fn user(&self) -> &KindName {
        if self.is_reversed { &self.to } else { &self.from }
    }
}
