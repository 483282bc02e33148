//! A small random cluster and a policy for it, the same for each seed.

use serde_json::{Value, json};

use crate::object::Time;

pub const NAMESPACES: [&str; 2] = ["a", "b"];

/// With the apiVersion. An object is owned only by kinds that come before its own.
pub const KINDS: [(&str, &str); 8] = [
    ("CronJob", "batch/v1"),
    ("TFJob", "kubeflow.org/v1"),
    ("Job", "batch/v1"),
    ("Widget", "example.org/v1"),
    ("Pod", "v1"),
    ("ConfigMap", "v1"),
    ("Secret", "v1"),
    ("Namespace", "v1"),
];

/// Each decides about an object from what is in its namespace.
const LOCAL_RULES: [&str; 12] = [
    "match: {kinds: [Pod]}, ttlAfterFinished: 1h",
    "match: {kinds: [Pod], selector: team=x}, ttlAfterFinished: 3d, priority: 1",
    "match: {kinds: [Pod]}, ttlAfterFinished: 1h, ignoreGuards: [ActiveOwner, UnknownOwner]",
    "match: {kinds: [Pod], selector: team=y}, ttlAfterCreation: 1d, ignoreGuards: [Active]",
    "match: {kinds: [Job]}, ttlAfterFinished: 1h",
    "match: {kinds: [Job], selector: team=y}, ttlAfterFinished: 1h, propagationPolicy: Orphan",
    "match: {kinds: [TFJob.kubeflow.org]}, ttlAfterFinished: 1h",
    "match: {kinds: [ConfigMap], selector: team}, ttlAfterCreation: 1d",
    "match: {kinds: [ConfigMap]}, owners: [{kinds: [Pod, Job]}], ttlAfterOwnerFinished: 1h",
    "match: {kinds: [Pod, ConfigMap]}, expiryMarks: true",
    "match: {kinds: [Pod]}, threshold: {max: 1, per: [namespace]}",
    "match: {kinds: [Namespace], selector: team=x}, ttlAfterCreation: 1d",
];
const WIDE_RULES: [&str; 2] =
    ["match: {kinds: [Pod]}, threshold: {max: 2}", "match: {kinds: [Job]}, threshold: {max: 1}"];
const PRESERVE_RULES: [&str; 3] = [
    "match: {kinds: [Pod], selector: team=x}, for: 7d",
    "match: {kinds: [Pod]}, for: 7d, yieldsToThreshold: true",
    "match: {kinds: [Pod, Job]}, last: {count: 1, per: [namespace]}",
];

pub struct Scenario {
    pub policy: String,
    pub objects: Vec<Value>,
    /// A threshold counts the objects of several namespaces together.
    pub counts_across_namespaces: bool,
}

pub fn now() -> Time {
    Time::from_timestamp(hours_ago(0))
}

fn hours_ago(hours: i64) -> jiff::Timestamp {
    "2026-03-01T12:00:00Z".parse::<jiff::Timestamp>().unwrap() - jiff::SignedDuration::from_hours(hours)
}

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

impl Scenario {
    pub fn from_seed(seed: u64) -> Self {
        let dice = &mut Dice(seed);
        let mut collect: Vec<_> = (0..=dice.below(4)).map(|_| dice.pick(&LOCAL_RULES)).collect();
        let counts_across_namespaces = dice.one_in(3);
        collect.extend(counts_across_namespaces.then(|| dice.pick(&WIDE_RULES)));
        let preserve: Vec<_> = (0..dice.below(2)).map(|_| dice.pick(&PRESERVE_RULES)).collect();
        let list = |stem: &str, rules: &[&str]| {
            let named = rules.iter().enumerate().map(|(index, rule)| format!("{{name: {stem}{index}, {rule}}}"));
            named.collect::<Vec<_>>().join(", ")
        };
        let policy = format!(
            "apiVersion: kube-gc/v1\nkind: RetentionPolicy\nmetadata: {{name: p}}\nspec:\n  collect: [{}]\n  preserve: [{}]\n",
            list("c", &collect),
            list("k", &preserve)
        );
        let objects = NAMESPACES.iter().flat_map(|namespace| namespace_with_contents(dice, namespace)).collect();
        Self { policy, objects, counts_across_namespaces }
    }
}

fn namespace_with_contents(dice: &mut Dice, namespace: &str) -> Vec<Value> {
    let [contents @ .., namespace_kind] = KINDS;
    let mut objects: Vec<Value> = Vec::new();
    for kind in contents {
        let possible_owners = objects.len();
        for index in 0..dice.below(if kind.0 == "Pod" { 5 } else { 3 }) {
            let mut object = object(dice, kind, Some(namespace), &format!("{}-{index}", kind.0.to_lowercase()));
            let count = if possible_owners == 0 { 0 } else { dice.pick(&[0, 0, 1, 1, 1, 2]) };
            let owners = (0..count).map(|_| {
                let owner = &objects[dice.below(possible_owners)];
                let uid = if dice.one_in(10) { &json!("gone") } else { &owner["metadata"]["uid"] };
                json!({"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner["metadata"]["name"], "uid": uid})
            });
            object["metadata"]["ownerReferences"] = owners.collect();
            objects.push(object);
        }
    }
    objects.push(object(dice, namespace_kind, None, namespace));
    objects
}

fn object(dice: &mut Dice, (kind, api_version): (&str, &str), namespace: Option<&str>, name: &str) -> Value {
    let mut metadata = json!({
        "name": name, "uid": format!("{}/{name}", namespace.unwrap_or_default()), "resourceVersion": "1",
        "creationTimestamp": hours_ago(500).to_string(), "labels": {"team": dice.pick(&["x", "y"])},
    });
    if let Some(namespace) = namespace {
        metadata["namespace"] = json!(namespace);
    }
    match dice.below(25) {
        0 => metadata["annotations"] = json!({"kube-gc/keep": "true"}),
        1 | 2 => metadata["annotations"] = json!({"kube-gc/ttl": dice.pick(&["1h", "90d"])}),
        3 => metadata["deletionTimestamp"] = json!(hours_ago(1).to_string()),
        _ => {}
    }
    let end = (!dice.one_in(4)).then(|| hours_ago(dice.pick(&[0, 2, 30, 400])).to_string());
    let condition = |name, at| json!({"conditions": [{"type": name, "status": "True", "lastTransitionTime": at}]});
    let status = match (kind, end) {
        ("Pod", Some(at)) => json!({"phase": "Succeeded", "containerStatuses": [
            {"name": "main", "state": {"terminated": {"exitCode": 0, "finishedAt": at}}},
        ]}),
        ("Pod", None) => json!({"phase": "Running"}),
        ("Job", Some(at)) => condition("Complete", at),
        ("TFJob", Some(at)) => condition("Succeeded", at),
        _ => json!({}),
    };
    let mounts_a_map = kind == "Pod" && dice.one_in(3);
    let spec = if mounts_a_map {
        json!({"volumes": [{"name": "v", "configMap": {"name": "configmap-0"}}]})
    } else {
        json!({})
    };
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec, "status": status})
}
