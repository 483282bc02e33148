use crate::harness::*;

fn marked() -> [Object; 5] {
    let map = |name| object("ConfigMap", name);
    [
        map("own").annotation("kube-gc/ttl", "1d"),
        map("janitor").annotation("janitor/ttl", "1d"),
        map("kyverno").label("cleanup.kyverno.io/ttl", "1d"),
        map("twin").annotation("k8s-ttl-controller.twin.sh/ttl", "1d"),
        map("two").annotation("janitor/ttl", "1d").label("cleanup.kyverno.io/ttl", "200d"),
    ]
}

fn heeding(marks: &str) -> Policy {
    collect(&format!("match: {{kinds: [ConfigMap, Job]}}, expiryMarks: {marks}"))
}

#[test]
fn only_the_named_cleaners_count_and_the_latest_time_wins() {
    heeding("true").plan(marked()).deletes("own");
    heeding("{from: [janitor]}").plan(marked()).deletes("janitor two").field(
        "janitor",
        "message",
        "its janitor/ttl ran out 99d ago",
    );
    heeding("{from: [kube-gc, janitor, kyverno, k8s-ttl-controller]}")
        .plan(marked())
        .deletes("own janitor kyverno twin");
}

#[test]
fn a_controllers_ttl_field_is_no_mark_and_kube_gcs_own_mark_still_holds_back() {
    let objects = [
        job("field").succeeded("9d").with("spec.ttlSecondsAfterFinished", 1.into()),
        job("running").annotation("janitor/ttl", "1d"),
        job("held").succeeded("9d").annotation("janitor/ttl", "1d").annotation("kube-gc/expires", "2027-01-01"),
        job("garbled").succeeded("9d").annotation("janitor/ttl", "1d12h"),
    ];
    heeding("{from: janitor}").plan(objects).is("field=NoRule running=Active held=NotDue garbled=Undetermined");
}

#[test]
fn what_asks_kyverno_to_orphan_its_dependents_does_not_take_them_along() {
    let owner = object("ConfigMap", "owner").label("cleanup.kyverno.io/ttl", "1d");
    let dependent = object("Secret", "dependent").owned_by(&owner);
    let orphaning = owner.clone().annotation("cleanup.kyverno.io/propagation-policy", "Orphan");
    heeding("{from: [kyverno]}").plan([owner, dependent.clone()]).deletes("owner dependent");
    heeding("{from: [kyverno]}").plan([orphaning, dependent]).deletes("owner");
}
