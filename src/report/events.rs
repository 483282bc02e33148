//! A run as Kubernetes Events: for deletions one for each namespace and rule, and for a notice one on its object.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::{Event, EventSource, ObjectReference};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};

use super::{Report, notices};
use crate::object::{Object, known};
use crate::plan::Plan;
use crate::printable::Printable;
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
    let summary = |((namespace, rule), kinds): ((&str, &str), BTreeMap<&str, usize>)| {
        let kinds: Vec<_> = kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        let about = ObjectReference {
            api_version: Some("v1".into()),
            kind: Some(known::NAMESPACE.1.into()),
            name: Some(namespace.to_owned()),
            namespace: Some(namespace.to_owned()),
            ..ObjectReference::default()
        };
        event(about, "Normal", "GarbageCollected", format!("{rule} deleted {}", kinds.join(", ")), now)
    };
    counts.into_iter().map(summary).collect()
}

/// For an object that has just been stamped. It has the UID, as `kubectl describe` searches by that.
pub fn of_notice(
    plan: &Plan,
    object: &Object,
    delete_after: crate::object::Time,
    now: jiff::Timestamp,
) -> Option<Event> {
    let id = plan.snapshot().counterpart(object)?;
    let notice = plan.notice(id)?;
    let rule = &plan.policies().collect[notice.rule].name;
    let cause = notices::cause(plan, id, &notice);
    let keep = notices::way_to_keep(plan, id).unwrap_or(notices::BEYOND_MARKS.into());
    let about = ObjectReference {
        api_version: Some(plan.snapshot().resource(&object.kind).api_version()),
        kind: Some(object.kind.name().to_owned()),
        name: Some(object.name.to_string()),
        namespace: object.home().map(str::to_owned),
        uid: Some(object.uid.to_string()),
        ..ObjectReference::default()
    };
    let message = format!("{rule} deletes it after {delete_after} ({cause}). To keep it: {keep}");
    Some(event(about, "Warning", "DeletionNotice", Printable(&message).to_string(), now))
}

fn event(about: ObjectReference, severity: &str, reason: &str, message: String, now: jiff::Timestamp) -> Event {
    Event {
        metadata: ObjectMeta {
            generate_name: Some("kube-gc-".into()),
            namespace: about.namespace.clone().or(Some(ELSEWHERE.into())),
            ..ObjectMeta::default()
        },
        involved_object: about,
        type_: Some(severity.into()),
        reason: Some(reason.into()),
        message: Some(message),
        source: Some(EventSource { component: Some("kube-gc".into()), host: None }),
        count: Some(1),
        first_timestamp: Some(Time(now)),
        last_timestamp: Some(Time(now)),
        ..Event::default()
    }
}
