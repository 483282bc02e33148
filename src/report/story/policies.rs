//! Which policies the story rests on, and what it takes to change one.

use crate::policy::PolicySet;

/// Where the loaded policies came from.
#[derive(Default)]
pub struct PolicySources {
    /// No `-p` was given.
    pub is_default: bool,
    /// The names of those that are built in.
    pub builtin: Vec<String>,
}

impl PolicySources {
    pub(super) fn describe(&self, policies: &PolicySet) -> String {
        let names = policies.names.keys().cloned().collect::<Vec<_>>().join(", ");
        if self.is_default { format!("{names} (the default set, as no -p was given)") } else { names }
    }

    /// The line that must follow advice to edit the rule `POLICY/RULE`, if that rule is built in.
    pub(super) fn note_on_editing(&self, rule: &str) -> Option<String> {
        let policy = policy_of(rule);
        let others = if self.is_default { ", with a -p for each other policy of the default set" } else { "" };
        self.builtin.iter().any(|name| name == policy).then(|| {
            format!("{policy} is built in: to change it, save \"kube-gc builtin {policy}\" as a file and load that instead{others}")
        })
    }

    /// The line that must follow advice to add a policy, if that would unload the others.
    pub(super) fn note_on_adding(&self) -> Option<String> {
        self.is_default.then(|| "any -p replaces the default set, so give -p builtin:default too".into())
    }
}

pub fn policy_of(rule: &str) -> &str {
    rule.split_once('/').map_or(rule, |(policy, _)| policy)
}
