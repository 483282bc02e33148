//! A run as Kubernetes Events: one for each namespace and rule, never one for each object.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::{Event, EventSource, ObjectReference};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};

use super::Report;
use crate::object::known;
use crate::sweep::Fate;

/// Where Kubernetes itself puts the Events of cluster-scoped objects.
const ELSEWHERE: &str = "default";

pub fn of(report: &Report, now: jiff::Timestamp) -> Vec<Event> {
    let removed = || report.objects.iter().filter(|row| row.result.is_some_and(Fate::removed));
    // A Namespace that is going takes no new Event.
    let going: BTreeSet<_> = removed().filter(|row| row.kind == known::NAMESPACE.1).map(|row| row.name).collect();
    let mut counts = BTreeMap::<_, BTreeMap<_, usize>>::new();
    for row in removed() {
        let namespace = row.namespace.filter(|namespace| !going.contains(namespace)).unwrap_or(ELSEWHERE);
        *counts.entry((namespace, row.rule.unwrap_or_default())).or_default().entry(row.kind).or_default() += 1;
    }
    let event = |((namespace, rule), kinds): ((&str, &str), BTreeMap<&str, usize>)| {
        let kinds: Vec<_> = kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        let namespace = Some(namespace.to_owned());
        Event {
            metadata: ObjectMeta {
                generate_name: Some("kube-gc-".into()),
                namespace: namespace.clone(),
                ..ObjectMeta::default()
            },
            involved_object: ObjectReference {
                api_version: Some("v1".into()),
                kind: Some(known::NAMESPACE.1.into()),
                name: namespace.clone(),
                namespace,
                ..ObjectReference::default()
            },
            type_: Some("Normal".into()),
            reason: Some("GarbageCollected".into()),
            message: Some(format!("{rule} deleted {}", kinds.join(", "))),
            source: Some(EventSource { component: Some("kube-gc".into()), host: None }),
            count: Some(1),
            first_timestamp: Some(Time(now)),
            last_timestamp: Some(Time(now)),
            ..Event::default()
        }
    };
    counts.into_iter().map(event).collect()
}
