use super::FINISHED_PODS;
use crate::harness::*;

fn by_marks() -> Policy {
    collect("match: {kinds: [Pod, ConfigMap]}, expiryMarks: true")
}

fn map(name: &str) -> Object {
    object("ConfigMap", name)
}

#[test]
fn a_ttl_counts_from_the_finish_of_a_run_and_else_from_creation() {
    let objects = [
        map("old").created("2h"),
        map("new").created("119m"),
        pod("done").succeeded("2h"),
        pod("lately").succeeded("1h"),
        pod("live"),
    ];
    by_marks()
        .plan(objects.map(|object| object.annotation("kube-gc/ttl", "2h")))
        .is("old=ExpiryMark new=NotDue done=ExpiryMark lately=NotDue live=NotFinished");
}

#[test]
fn a_mark_may_be_a_label_and_an_unmarked_object_stays() {
    by_marks()
        .plan([map("ttl").label("kube-gc/ttl", "1d"), map("date").label("kube-gc/expires", "2026-02-28"), map("plain")])
        .deletes("ttl date");
}

#[test]
fn a_time_is_in_utc_unless_it_says_otherwise() {
    for (mark, due) in [
        ("2026-03-02", "2026-03-02T00:00:00Z"),
        ("2026-03-01T13:00:00", "2026-03-01T13:00:00Z"),
        ("2026-03-01T13:00:00Z", "2026-03-01T13:00:00Z"),
        ("2026-03-01T08:00:00-05:00", "2026-03-01T13:00:00Z"),
    ] {
        by_marks().plan([map("a").annotation("kube-gc/expires", mark)]).is("a=NotDue").field("a", "dueAt", due);
    }
}

#[test]
fn the_latest_of_several_marks_counts() {
    let expired = |name| map(name).annotation("kube-gc/ttl", "1h");
    let objects = [
        expired("date").annotation("kube-gc/expires", "2027-01-01"),
        expired("label").label("kube-gc/ttl", "200d"),
        expired("never").label("kube-gc/ttl", "never"),
    ];
    by_marks().plan(objects).is("date=NotDue label=NotDue never=NotDue");
}

#[test]
fn only_an_expiry_marks_rule_deletes_by_a_mark() {
    collect(FINISHED_PODS).plan([pod("a").succeeded("30m").annotation("kube-gc/ttl", "1m")]).is("a=NotDue");
}

#[test]
fn a_mark_in_the_future_holds_back_every_timer() {
    let marked = |name, key, value| pod(name).succeeded("2h").annotation(key, value);
    let pods = [
        marked("ttl", "kube-gc/ttl", "3h"),
        marked("date", "kube-gc/expires", "2026-03-02"),
        marked("past", "kube-gc/ttl", "1m"),
    ];
    collect(&format!("{FINISHED_PODS}, priority: 99")).plan(pods).is("ttl=NotDue date=NotDue past=TTLAfterFinished");
}

#[test]
fn an_unreadable_mark_holds_back_every_timer() {
    let marks = [
        ("kube-gc/ttl", "soon"),
        ("kube-gc/ttl", "3600"),
        ("kube-gc/ttl", "1M"),
        ("kube-gc/ttl", "-1h"),
        ("kube-gc/ttl", ""),
        ("kube-gc/expires", "01/02/2026"),
        ("kube-gc/expires", "2026-02-30"),
    ];
    let pods = marks
        .iter()
        .enumerate()
        .map(|(n, (key, value))| pod(&format!("pod-{n}")).succeeded("90d").annotation(key, value));
    collect(FINISHED_PODS).plan(pods.clone()).deletes("");
    by_marks().plan(pods).deletes("");
}

#[test]
fn a_mark_does_not_hold_back_a_threshold() {
    collect("match: {kinds: [Pod]}, threshold: {max: 1}")
        .plan([pod("marked").succeeded("2h").annotation("kube-gc/ttl", "9d"), pod("new").succeeded("1h")])
        .deletes("marked");
}

#[test]
fn a_mark_lifts_no_guard() {
    by_marks().plan([pod("live").annotation("kube-gc/expires", "2026-01-01")]).is("live=Active");
}
