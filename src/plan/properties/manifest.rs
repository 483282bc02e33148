//! A generated object as the API server would send it.

use serde_json::{Value, json};

use super::references::{Use, Way};
use super::thing::{CLAIM, Phase, Stamp, Thing, VOLUME, api_version};

pub const NOW: &str = "2026-03-01T12:00:00Z";

pub fn of(things: &[Thing], index: usize) -> Value {
    let thing = &things[index];
    let identity = json!({"apiVersion": api_version(thing.kind), "kind": thing.kind});
    if !thing.exists {
        return identity;
    }
    let parts = [
        Some(json!({"metadata": metadata(thing, things), "spec": {}, "status": status(thing)})),
        thing.keep.then(|| json!({"metadata": {"labels": {"kube-gc/keep": "true"}}})),
        thing.stamp.map(|it| stamp(thing, it)),
        thing.sign.map(|sign| json!({"metadata": sign.metadata()})),
        thing.own_ttl.map(|ttl| ttl.fields(thing.kind)),
        thing.uses.map(|Use { way, target }| reference(thing, way, &things[target])),
        (thing.kind == "Pod" && thing.scheduled).then(|| json!({"spec": {"nodeName": "node"}})),
        (thing.kind == "Service").then(|| json!({"spec": {"selector": {"app": format!("app{}", thing.app)}}})),
        (thing.kind == "ReplicaSet").then(|| json!({"spec": {"replicas": 0}})),
        (thing.kind == VOLUME).then(|| binding(things, index)),
    ];
    let mut manifest = identity;
    parts.into_iter().flatten().for_each(|part| merge(&mut manifest, part));
    manifest
}

pub fn merge(into: &mut Value, part: Value) {
    match part {
        Value::Object(fields) if into.is_object() => {
            fields.into_iter().for_each(|(key, value)| merge(&mut into[key], value));
        }
        whole => *into = whole,
    }
}

pub fn ago(hours: i64) -> String {
    (NOW.parse::<jiff::Timestamp>().unwrap() - jiff::SignedDuration::from_hours(hours)).to_string()
}

fn metadata(thing: &Thing, all: &[Thing]) -> Value {
    let owner_reference = |owner: &Thing| json!({"apiVersion": api_version(owner.kind), "kind": owner.kind, "name": owner.name, "uid": owner.name});
    json!({
        "name": thing.name, "uid": thing.name, "resourceVersion": "1",
        "labels": {"app": format!("app{}", thing.app)},
        "namespace": (!["Namespace", VOLUME].contains(&thing.kind)).then_some(thing.namespace),
        "creationTimestamp": ago(thing.hours_since_creation()),
        "deletionTimestamp": thing.terminating.then_some(NOW),
        "finalizers": thing.orphan_finalizer.then_some(["orphan"]),
        "ownerReferences": thing.owners.iter().map(|owner| owner_reference(&all[*owner])).collect::<Vec<_>>(),
    })
}

fn stamp(thing: &Thing, Stamp { hours, is_a_copy }: Stamp) -> Value {
    let noticed = format!("{}@{}", if is_a_copy { "another" } else { &thing.name }, ago(hours));
    json!({"metadata": {"labels": {"kube-gc/notice": "pending"}, "annotations": {"kube-gc/noticed": noticed}}})
}

fn status(thing: &Thing) -> Value {
    let time = (!thing.lacks_finish_time).then(|| ago(thing.hours));
    let condition =
        |kind, status| json!({"conditions": [{"type": kind, "status": status, "lastTransitionTime": time}]});
    match (thing.kind, thing.phase) {
        ("Pod", Some(phase)) => json!({"phase": format!("{phase:?}"), "startTime": time}),
        (_, None | Some(Phase::Running)) => Value::Null,
        ("TaskRun", Some(Phase::Failed)) => condition("Succeeded", "False"),
        (_, Some(Phase::Failed)) => condition("Failed", "True"),
        ("Job", _) => condition("Complete", "True"),
        _ => condition("Succeeded", "True"),
    }
}

fn reference(user: &Thing, way: Way, target: &Thing) -> Value {
    let fields = way.fields(target);
    match user.kind {
        _ if !way.is_in_a_pod_spec() => fields,
        "Pod" => json!({"spec": fields}),
        "CronJob" => json!({"spec": {"jobTemplate": {"spec": {"template": {"spec": fields}}}}}),
        _ => json!({"spec": {"template": {"spec": fields}}}),
    }
}

/// A volume names its claim in return, also after that has gone.
fn binding(things: &[Thing], volume: usize) -> Value {
    match things.iter().find(|claim| claim.uses.is_some_and(|it| it.target == volume)) {
        None => json!({"status": {"phase": "Available"}}),
        Some(Thing { name, namespace, exists, .. }) => json!({
            "spec": {"claimRef": {"kind": CLAIM, "name": name, "namespace": namespace, "uid": name}},
            "status": {"phase": if *exists { "Bound" } else { "Released" }},
        }),
    }
}
