//! The parts of a pod's spec that say which container is which, and whether it can start again.

use serde::Deserialize;

use crate::object::wire::{Envelope, Text, or_default, part};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec<'a> {
    #[serde(borrow, deserialize_with = "or_default")]
    restart_policy: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    containers: Vec<Container<'a>>,
    #[serde(borrow, deserialize_with = "or_default")]
    init_containers: Vec<Container<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Container<'a> {
    #[serde(borrow)]
    name: Text<'a>,
    #[serde(deserialize_with = "or_default")]
    args: Vec<serde_json::Value>,
    #[serde(borrow, deserialize_with = "or_default")]
    ports: Vec<Port<'a>>,
    /// Since 1.34, these two override the pod's own policy.
    #[serde(borrow, deserialize_with = "or_default")]
    restart_policy: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    restart_policy_rules: Vec<RestartRule<'a>>,
}

#[derive(Deserialize)]
struct Port<'a> {
    #[serde(borrow, default, deserialize_with = "or_default")]
    name: Text<'a>,
}

#[derive(Deserialize)]
struct RestartRule<'a> {
    #[serde(borrow, default, deserialize_with = "or_default")]
    action: Text<'a>,
}

impl<'a> Spec<'a> {
    pub fn of(pod: &Envelope<'a>) -> serde_json::Result<Self> {
        part(pod.spec)
    }

    pub fn containers(&self) -> impl Iterator<Item = &Container<'a>> {
        self.containers.iter()
    }

    pub(super) fn restart_policy_is_never(&self) -> bool {
        &*self.restart_policy == "Never"
    }

    /// Whether the container of this name can start again after it has exited.
    pub(super) fn may_restart(&self, name: &str) -> bool {
        let restarts_itself = |container: &Container| {
            !matches!(&*container.restart_policy, "" | "Never") || !container.restart_policy_rules.is_empty()
        };
        // Any other action, such as RestartAllContainers, reaches beyond the container that has the rule.
        let restarts_others =
            |container: &Container| container.restart_policy_rules.iter().any(|rule| &*rule.action != "Restart");
        !self.restart_policy_is_never()
            || self.containers().any(|container| container.name() == name && restarts_itself(container))
            || self.containers().chain(&self.init_containers).any(restarts_others)
    }
}

impl Container<'_> {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn has_port(&self, name: &str) -> bool {
        self.ports.iter().any(|port| *port.name == *name)
    }

    pub fn first_argument(&self) -> Option<&str> {
        self.args.first()?.as_str()
    }
}

pub fn is_scheduled(pod: &Envelope) -> serde_json::Result<bool> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Placement<'a> {
        #[serde(borrow, deserialize_with = "or_default")]
        node_name: Text<'a>,
    }
    Ok(!part::<Placement>(pod.spec)?.node_name.is_empty())
}
