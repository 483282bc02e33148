//! What a node has set aside for a pod, by the rules of `PodRequests` in Kubernetes' `component-helpers/resource`.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Amounts;
use super::quantity::Quantity;
use crate::object::wire::{Envelope, Text, or_default, part};

/// A list of resources, cut down to those that are counted. `None` is one that the list does not name.
#[derive(Clone, Copy, Default)]
struct List {
    cpu: Option<Quantity>,
    memory: Option<Quantity>,
    gpus: Option<Quantity>,
}

#[derive(Default, Deserialize)]
struct Requirements {
    requests: Option<List>,
    limits: Option<List>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec<'a> {
    #[serde(borrow, deserialize_with = "or_default")]
    node_name: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    containers: Vec<Container<'a>>,
    #[serde(borrow, deserialize_with = "or_default")]
    init_containers: Vec<Container<'a>>,
    #[serde(deserialize_with = "or_default")]
    resources: Requirements,
    #[serde(deserialize_with = "or_default")]
    overhead: List,
}

/// In a pod's spec or in its status.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Container<'a> {
    #[serde(borrow)]
    name: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    restart_policy: Text<'a>,
    #[serde(deserialize_with = "or_default")]
    resources: Requirements,
    allocated_resources: Option<List>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status<'a> {
    #[serde(borrow, deserialize_with = "or_default")]
    conditions: Vec<Condition<'a>>,
    #[serde(borrow, deserialize_with = "or_default")]
    container_statuses: Vec<Container<'a>>,
    #[serde(borrow, deserialize_with = "or_default")]
    init_container_statuses: Vec<Container<'a>>,
    /// These two are of the whole pod, and include its overhead.
    #[serde(deserialize_with = "or_default")]
    resources: Requirements,
    allocated_resources: Option<List>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Condition<'a> {
    #[serde(borrow, rename = "type")]
    kind: Text<'a>,
    #[serde(borrow, deserialize_with = "or_default")]
    reason: Text<'a>,
}

/// `None` for a pod that is on no node.
///
/// During a resize there are three sizes: the one that is asked for, the one that the kubelet has granted, and the one
/// that is in effect. The largest counts, but not a request that the node can never meet.
pub fn on_its_node(pod: &Envelope) -> Option<Amounts> {
    let spec = part::<Spec>(pod.spec).ok().filter(|spec| !spec.node_name.is_empty())?;
    let status: Status = part(pod.status).ok()?;
    let is_feasible = !status.resize_is_infeasible();
    let asked = |container: &Container| if is_feasible { container.requests() } else { List::default() };
    let granted = |container: &Container| status.of(container)?.allocated_resources;
    let in_effect = |container: &Container| status.of(container)?.resources.requests;
    let of_containers = (spec.peak(asked))
        .max(spec.peak(|it| granted(it).unwrap_or_else(|| asked(it))))
        .max(spec.peak(|it| in_effect(it).or_else(|| granted(it)).unwrap_or_else(|| asked(it))));
    let total = spec.pod_level(&status).or(of_containers).plus(spec.overhead);
    Some(Amounts {
        cpu_millis: total.cpu.unwrap_or_default().thousandths(),
        memory_bytes: total.memory.unwrap_or_default().units(),
        gpus: total.gpus.unwrap_or_default().units(),
        storage_bytes: 0,
    })
}

impl Spec<'_> {
    /// The most that the containers need at one time. An init container runs beside the sidecars that come before it.
    fn peak(&self, size: impl Fn(&Container) -> List) -> List {
        let mut sidecars = List::default();
        let mut while_starting = List::default();
        for container in &self.init_containers {
            let running = sidecars.plus(size(container));
            while_starting = while_starting.max(running);
            if &*container.restart_policy == "Always" {
                sidecars = running;
            }
        }
        self.containers.iter().map(size).fold(sidecars, List::plus).max(while_starting)
    }

    /// Requests of the whole pod replace those of its containers. They cannot name GPUs.
    fn pod_level(&self, status: &Status) -> List {
        let Some(asked) = self.resources.requests.filter(|it| it.cpu.is_some() || it.memory.is_some()) else {
            return List::default();
        };
        let reported = [status.resources.requests, status.allocated_resources].into_iter().flatten();
        let size = match reported.map(|list| list.minus(self.overhead)).reduce(List::max) {
            Some(reported) if status.resize_is_infeasible() => reported,
            reported => asked.max(reported.unwrap_or_default()),
        };
        List { gpus: None, ..size }
    }
}

impl Container<'_> {
    /// A limit with no request is the request too. A server fills that in, and a manifest may not have been through one.
    fn requests(&self) -> List {
        self.resources.requests.unwrap_or_default().or(self.resources.limits.unwrap_or_default())
    }
}

impl<'a> Status<'a> {
    fn of(&self, container: &Container) -> Option<&Container<'a>> {
        self.container_statuses.iter().chain(&self.init_container_statuses).find(|it| *it.name == *container.name)
    }

    fn resize_is_infeasible(&self) -> bool {
        self.conditions.iter().any(|it| &*it.kind == "PodResizePending" && &*it.reason == "Infeasible")
    }
}

impl List {
    fn each(self, other: Self, join: impl Fn(Option<Quantity>, Option<Quantity>) -> Option<Quantity>) -> Self {
        Self {
            cpu: join(self.cpu, other.cpu),
            memory: join(self.memory, other.memory),
            gpus: join(self.gpus, other.gpus),
        }
    }

    fn plus(self, other: Self) -> Self {
        self.each(other, |one, other| Some(one.unwrap_or_default().plus(other.unwrap_or_default())))
    }

    fn minus(self, other: Self) -> Self {
        self.each(other, |one, other| Some(one?.minus(other.unwrap_or_default())))
    }

    fn max(self, other: Self) -> Self {
        self.each(other, Option::max)
    }

    fn or(self, other: Self) -> Self {
        self.each(other, Option::or)
    }
}

/// A device plugin calls a whole GPU `VENDOR/gpu`. Slices of one have other names, and are not counted.
fn is_gpu(resource: &str) -> bool {
    resource.ends_with("/gpu")
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for List {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of resources")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<Text>()? {
            match &*name {
                "cpu" => self.cpu = map.next_value()?,
                "memory" => self.memory = map.next_value()?,
                name if is_gpu(name) => self.gpus = Some(self.gpus.unwrap_or_default().plus(map.next_value()?)),
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}
