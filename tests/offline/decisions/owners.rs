use serde_json::json;

use crate::harness::*;

fn after_owners(entries: &str) -> Policy {
    collect(&format!(
        "match: {{kinds: [ConfigMap], names: ['*']}}, owners: [{entries}], ttlAfterOwnerFinished: {{succeeded: 1h, failed: 1d}}"
    ))
}

fn map(name: &str) -> Object {
    object("ConfigMap", name)
}

#[test]
fn a_dependent_is_due_a_ttl_after_its_owner_finished() {
    let old = pod("o").succeeded("1h");
    let new = pod("n").succeeded("59m");
    let live = pod("l");
    after_owners("{kinds: [Pod]}")
        .plan([
            map("old").owned_by(&old),
            map("new").owned_by(&new),
            map("live").owned_by(&live),
            map("unlinked"),
            old,
            new,
            live,
        ])
        .is("old=TTLAfterOwnerFinished new=NotDue live=NotFinished")
        .field("new", "dueAt", "2026-03-01T12:01:00Z");
}

#[test]
fn a_reference_links_by_uid_and_not_by_name() {
    let dependent = map("a").owned_by(&pod("owner"));
    let namesake = pod("owner").succeeded("9d").with("metadata.uid", json!("another"));
    after_owners("{kinds: [Pod]}").plan([dependent, namesake]).deletes("");
}

#[test]
fn an_entry_may_select_among_owners() {
    let driver = pod("d").succeeded("2h").label("role", "driver");
    let web = pod("w").succeeded("2h");
    after_owners("{kinds: [Pod], selector: role=driver}")
        .plan([map("a").owned_by(&driver), map("b").owned_by(&web), driver, web])
        .deletes("a");
}

#[test]
fn the_latest_finish_among_the_owners_counts() {
    let first = pod("first").succeeded("9h");
    let last = job("last").succeeded("30m");
    after_owners("{kinds: [Pod]}").plan([map("a").owned_by(&first).owned_by(&last), first, last]).is("a=NotDue").field(
        "a",
        "dueAt",
        "2026-03-01T12:30:00Z",
    );
}

#[test]
fn a_dependent_made_after_its_owner_finished_counts_from_its_creation() {
    let owner = pod("o").succeeded("9h");
    after_owners("{kinds: [Pod]}")
        .plan([map("a").created("10m").owned_by(&owner), owner])
        .field("a", "dueAt", "2026-03-01T12:50:00Z")
        .deletes("");
}

#[test]
fn any_failed_owner_makes_the_outcome_failed() {
    let good = pod("good").succeeded("2h");
    let bad = pod("bad").failed("3h");
    after_owners("{kinds: [Pod]}").plan([map("a").owned_by(&good).owned_by(&bad), good, bad]).is("a=NotDue").field(
        "a",
        "dueAt",
        "2026-03-02T10:00:00Z",
    );
}

#[test]
fn every_other_owner_that_exists_must_have_finished_too() {
    let done = pod("done").succeeded("2h");
    let live = job("live");
    let of = |name, other: &Object| map(name).owned_by(&done).owned_by(other);
    // The Deployment is not in the dump, but only references to runs are followed.
    let objects =
        [of("job", &live), of("standing", &object("Deployment", "web")), of("gone", &job("gone")), done.clone(), live];
    after_owners("{kinds: [Pod]}").plan(objects).deletes("gone");
}

#[test]
fn a_live_owner_holds_a_dependent_against_a_weaker_or_equal_timer() {
    let live = pod("live").label("app", "x");
    after_owners("{kinds: [Pod], sameLabels: [app]}")
        .collect("age", &super::every("ConfigMap", ""))
        .plan([map("linked").label("app", "x"), map("free"), live])
        .deletes("free");
}

#[test]
fn same_labels_links_equal_values_within_one_namespace() {
    let both = |object: Object, run| object.label("app", "x").label("run", run);
    let objects = [
        both(pod("owner").succeeded("2h"), "1"),
        both(map("same"), "1"),
        both(map("other-run"), "2"),
        both(map("elsewhere"), "1").within("other"),
        map("half").label("app", "x"),
    ];
    after_owners("{kinds: [Pod], sameLabels: [app, run]}").plan(objects).deletes("same");
}

#[test]
fn a_label_that_both_lack_is_no_link() {
    after_owners("{kinds: [Pod], sameLabels: [app]}").plan([pod("owner").succeeded("2h"), map("a")]).is("");
}

#[test]
fn all_the_owners_that_a_label_finds_must_have_finished() {
    let objects = [pod("done").succeeded("2h"), pod("live"), map("a")].map(|object| object.label("app", "x"));
    after_owners("{kinds: [Pod], sameLabels: [app]}").plan(objects).is("a=NotFinished");
}

#[test]
fn name_in_label_finds_an_owner_in_the_same_namespace() {
    let objects = [
        job("etl").succeeded("2h"),
        map("a").label("job", "etl"),
        map("b").label("job", "other"),
        map("c").label("job", "etl").within("other"),
    ];
    after_owners("{kinds: [Job], nameInLabel: job}").plan(objects).deletes("a");
}

#[test]
fn named_finds_an_owner_in_any_namespace_or_in_the_one_given() {
    for (named, expected) in [("etl", "a"), ("far/etl", "a"), ("ns/etl", "")] {
        after_owners(&format!("{{kinds: [Job], named: {named}}}"))
            .plan([job("etl").within("far").succeeded("2h"), map("a")])
            .deletes(expected);
    }
}

#[test]
fn an_object_is_never_its_own_owner() {
    collect("match: {kinds: [Pod]}, owners: [{kinds: [Pod], sameLabels: [app]}], ttlAfterOwnerFinished: 1h")
        .plan([pod("alone").succeeded("2h").label("app", "x")])
        .deletes("");
}

#[test]
fn the_selector_of_an_entry_is_about_the_owner_and_not_the_dependent() {
    let objects = [pod("web").succeeded("2h").label("app", "x"), map("a").label("app", "x").label("role", "driver")];
    after_owners("{kinds: [Pod], sameLabels: [app], selector: role=driver}").plan(objects).deletes("");
}

#[test]
fn an_owner_that_finished_at_no_known_time_leaves_its_dependent_undetermined() {
    let owner = object("SparkApplication.sparkoperator.k8s.io", "app")
        .status(json!({"applicationState": {"state": "COMPLETED"}}));
    after_owners("{kinds: [SparkApplication.sparkoperator.k8s.io]}")
        .plan([map("a").owned_by(&owner), owner])
        .is("a=Undetermined")
        .warns("Undetermined");
}
