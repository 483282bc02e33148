use super::{FINISHED_PODS, every};
use crate::harness::*;

fn after(ttl: &str) -> String {
    format!("match: {{kinds: [Pod]}}, ttlAfterFinished: {ttl}")
}

fn each_outcome() -> [Object; 3] {
    [pod("s").succeeded("2h"), pod("f").failed("2h"), pod("e").evicted("2h")]
}

#[test]
fn an_object_is_due_at_exactly_its_finish_plus_the_ttl() {
    collect(FINISHED_PODS)
        .plan([pod("on-time").succeeded("1h"), pod("early").succeeded("59m 59s"), pod("running")])
        .is("on-time=TTLAfterFinished early=NotDue running=NotFinished")
        .field("early", "dueAt", "2026-03-01T12:00:01Z")
        .field("early", "rule", "p/r");
}

#[test]
fn a_ttl_of_zero_is_due_at_the_finish_and_never_is_not() {
    collect(&after("0s")).plan([pod("a").succeeded("0s")]).is("a=TTLAfterFinished");
    collect(&after("never")).plan([pod("a").succeeded("99d")]).is("a=NotDue");
}

#[test]
fn evicted_follows_failed_unless_it_is_given() {
    collect(&after("{succeeded: 3h, failed: 1h}")).plan(each_outcome()).deletes("f e");
    collect(&after("{succeeded: 1h, failed: 3h, evicted: 1h}")).plan(each_outcome()).deletes("s e");
    collect(&after("{succeeded: 1h, failed: 1h, evicted: never}")).plan(each_outcome()).deletes("s f");
}

#[test]
fn a_rule_does_not_apply_to_an_outcome_that_it_leaves_out() {
    collect(&after("{evicted: 1h}")).plan(each_outcome()).is("s=NoRule f=NoRule e=TTLAfterFinished");
    collect(&after("{succeeded: never}"))
        .collect("rest", &format!("{FINISHED_PODS}, priority: -1"))
        .plan(each_outcome())
        .is("s=NotDue f=TTLAfterFinished e=TTLAfterFinished")
        .field("f", "rule", "p/rest");
}

#[test]
fn the_highest_priority_decides_be_it_sooner_or_later() {
    let pods = || [pod("a").succeeded("2h")];
    collect(&after("never"))
        .collect("high", &after("1h, priority: 1"))
        .plan(pods())
        .is("a=TTLAfterFinished")
        .field("a", "rule", "p/high");
    collect(&after("3h"))
        .collect("low", &after("1h, priority: -1"))
        .plan(pods())
        .is("a=NotDue")
        .field("a", "rule", "p/r");
}

#[test]
fn among_equal_priorities_the_latest_time_decides() {
    for later in ["3h", "never"] {
        collect(FINISHED_PODS)
            .collect("z", &after(later))
            .plan([pod("a").succeeded("2h")])
            .is("a=NotDue")
            .field("a", "rule", "p/z");
    }
}

#[test]
fn among_equal_times_the_first_name_decides() {
    policy("p")
        .collect("z", FINISHED_PODS)
        .collect("b", FINISHED_PODS)
        .collect("m", FINISHED_PODS)
        .plan([pod("a").succeeded("2h")])
        .field("a", "rule", "p/b");
}

#[test]
fn different_triggers_compete_by_their_due_times() {
    collect(FINISHED_PODS)
        .collect("age", "match: {kinds: [Pod], names: ['*']}, ttlAfterCreation: 1d")
        .plan([
            pod("young").created("3h").succeeded("2h"),
            pod("old").succeeded("2h"),
            pod("short").created("24h 30m").succeeded("24h"),
        ])
        .is("young=NotDue old=TTLAfterFinished short=TTLAfterCreation");
}

#[test]
fn a_ttl_after_finished_has_no_say_over_what_has_not_finished() {
    collect(&after("never, priority: 9"))
        .collect("age", &every("Pod", "ignoreGuards: [Active]"))
        .plan([pod("running"), pod("done").succeeded("2h")])
        .is("running=TTLAfterCreation done=NotDue");
}

#[test]
fn a_ttl_after_creation_counts_from_creation() {
    let maps = [object("ConfigMap", "old").created("1h"), object("ConfigMap", "new").created("59m")];
    collect(&every("ConfigMap", "")).plan(maps).is("old=TTLAfterCreation new=NotDue");
}

#[test]
fn an_object_with_no_creation_time_is_not_taken_for_an_old_one() {
    let manifest = object("ConfigMap", "a").with("metadata.creationTimestamp", serde_json::Value::Null);
    collect(&every("ConfigMap", "")).plan([manifest]).deletes("");
}

#[test]
fn only_the_deciding_rule_may_ignore_guards() {
    collect(&every("Pod", "priority: 1"))
        .collect("bold", &every("Pod", "ignoreGuards: [Active]"))
        .plan([pod("a")])
        .is("a=Active");
}

#[test]
fn a_ttl_of_centuries_is_simply_not_due() {
    collect(&after("9000 years")).plan([pod("a").succeeded("2h")]).is("a=NotDue");
}
