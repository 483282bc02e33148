//! A list fails, stops early or holds nonsense. What was not read is never taken to be absent.

use serde_json::{Value, json};
use testbed::proxy::{Proxy, Reply, Request, Verb};
use testbed::*;

use super::{due_pods, numbered, pod_ids, proxy, run, run_rules};

type Fault = fn(&Request) -> Reply;

const RULES: [&str; 2] = [
    "{name: pods, match: {kinds: [Pod]}, ttlAfterFinished: 1h}",
    "{name: orphans, match: {kinds: [ConfigMap]}, orphaned: {minAge: 1h}, \
      owners: [{kinds: [Backup.example.org], nameInLabel: backup}]}",
];

const BACKUPS: [&str; 3] = ["Backup/first", "Backup/second", "Backup/third"];

/// `ConfigMap/index` belongs to the last Backup, so a list that stops early makes it look orphaned.
/// `ConfigMap/stray` really is, and `Pod/old` is due whatever the Backups.
fn backups() -> TestNamespace<'static> {
    let ns = due_pods(["old"]);
    ns.seed(["first", "second", "third"].map(|name| object("example.org/v1", "Backup", name)));
    ns.seed([config_map("index").label("backup", "third"), config_map("stray").label("backup", "none")]);
    ns
}

/// Backups come in pages of two, and the second page meets the fault so many times.
fn second_page(fault: Fault, times: usize) -> Proxy {
    proxy(move |request| match request.is(Verb::List, "backups") {
        true if request.continues_a_list() && request.attempt <= times => fault(request),
        true => request.forward_in_pages_of(2),
        false => request.forward(),
    })
}

#[track_caller]
fn assert_recovers_from(fault: Fault) {
    let ns = backups();
    let proxy = second_page(fault, 1);

    let report = run_rules(&ns, &proxy, &RULES).words("--request-timeout 3s").succeeds().report().within(&ns);

    assert_eq!(report.results(), each(["Pod/old", "ConfigMap/stray"], "deleted"));
    assert_eq!(report.warning_reasons(), NOTHING);
    assert_eq!(ns.contents(), set(BACKUPS.into_iter().chain(["Pod/busy", "ConfigMap/index"])));
}

#[track_caller]
fn assert_holds_what_rests_on_the_list(fault: Fault, cause: &str) {
    let ns = backups();
    let proxy = second_page(fault, usize::MAX);

    let report = run_rules(&ns, &proxy, &RULES).exits(1).report().within(&ns);

    // A Backup could go along with the pod.
    let held = ["ConfigMap/index", "ConfigMap/stray", "Pod/old"];
    let mut kept = each(held, "Undetermined");
    kept.extend(each(["Pod/busy"], "NotFinished"));
    assert_eq!(report.keep_reasons(), kept);
    let warnings = report.warnings("Unreadable");
    assert!(matches!(warnings[..], [only] if only.contains("backups") && only.contains(cause)), "{warnings:#?}");
    assert_eq!(ns.contents(), set(BACKUPS.into_iter().chain(held).chain(["Pod/busy"])));
}

#[test]
fn reads_a_page_again_after_429_500_503_or_a_reset() {
    assert_recovers_from(|_| Reply::too_many_requests(1));
    assert_recovers_from(|_| Reply::failure(500, "InternalError"));
    assert_recovers_from(|_| Reply::failure(503, "ServiceUnavailable"));
    assert_recovers_from(|_| Reply::reset());
}

#[test]
fn reads_a_page_again_that_was_cut_short() {
    assert_recovers_from(|request| request.forward().hung_up_halfway());
}

#[test]
fn reads_a_page_again_that_stalls_halfway() {
    assert_recovers_from(|request| request.forward().stalled_halfway());
}

#[test]
fn a_list_that_keeps_failing_proves_no_orphan() {
    assert_holds_what_rests_on_the_list(|_| Reply::failure(500, "InternalError"), "injected InternalError");
}

#[test]
fn a_list_that_is_always_cut_short_proves_no_orphan() {
    assert_holds_what_rests_on_the_list(|request| request.forward().truncated(), "cut short");
}

#[test]
fn a_forbidden_list_proves_no_orphan() {
    assert_holds_what_rests_on_the_list(|_| Reply::forbidden(), "kube-gc rbac");
}

#[test]
fn a_404_from_a_proxy_is_not_an_empty_list() {
    assert_holds_what_rests_on_the_list(|_| Reply::html(404), "404");
}

#[test]
fn json_that_is_no_list_is_not_an_empty_list() {
    assert_holds_what_rests_on_the_list(|_| Reply::text(200, "application/json", r#"{"status":"ok"}"#), "not the JSON");
}

#[test]
fn a_list_that_always_expires_proves_no_orphan() {
    assert_holds_what_rests_on_the_list(|_| Reply::failure(410, "Expired"), "xpired");
}

#[test]
fn an_item_without_a_name_makes_its_whole_list_unread() {
    let nameless: Fault = |request| request.forward().edited(|page| page["items"][0]["metadata"]["name"] = Value::Null);
    assert_holds_what_rests_on_the_list(nameless, "which object");
}

#[test]
fn starts_a_list_again_after_410_and_forgets_its_first_pages() {
    let ns = due_pods(numbered(0..6));
    let vanishing = ns.get("Pod/p000");
    let proxy = proxy(move |request| match request.is(Verb::List, "pods") {
        true if request.continues_a_list() && request.attempt == 2 => {
            ControlPlane::shared().delete(&vanishing);
            Reply::failure(410, "Expired")
        }
        true => request.forward_in_pages_of(2),
        false => request.forward(),
    });

    // A pod that is counted twice, or after it has gone, would cost one pod more.
    let threshold = "{name: cap, match: {kinds: [Pod]}, threshold: {max: 3}}";
    let report = run_rules(&ns, &proxy, &[threshold]).succeeds().report().within(&ns);

    assert_eq!(report.results(), each(pod_ids(1..3), "deleted"));
    assert_eq!(report.json["thresholds"][0]["before"], 5);
    assert_eq!(ns.contents(), set(["Pod/p003", "Pod/p004", "Pod/p005", "Pod/busy"]));
}

#[test]
fn half_a_list_of_pods_deletes_nothing_since_anything_may_own_one_of_the_rest() {
    let ns = due_pods(["a", "b"]);
    let owner = job("owner").succeeded(ago("3d"));
    ns.seed([owner.clone(), pod("still-running").owned_by(&owner).running()]);
    let before = ns.contents();
    let proxy = proxy(|request| match request.is(Verb::List, "pods") {
        true if request.continues_a_list() => Reply::forbidden(),
        true => request.forward_in_pages_of(2),
        false => request.forward(),
    });

    let report = run(&ns, &proxy).exits(1).report().within(&ns);

    assert_eq!(report.keep_reasons(), map([("Job/owner", "Undetermined")]));
    assert_eq!(report.deletes(), NOTHING);
    assert_eq!(ns.contents(), before);
}

#[test]
fn a_malformed_item_is_undetermined_holds_its_owner_and_the_rest_goes_on() {
    let ns = due_pods(["a", "z"]);
    ns.seed(job_with_pod("mangled", |it| it.succeeded(ago("3d"))));
    let proxy = proxy(|request| match request.is(Verb::List, "pods") {
        true => request.forward().edited(|page| {
            let mut items = page["items"].as_array_mut().unwrap().iter_mut();
            let item = items.find(|item| item["metadata"]["name"] == "mangled-pod").unwrap();
            item["status"]["containerStatuses"] = json!("not a list");
        }),
        false => request.forward(),
    });

    let report = run(&ns, &proxy).exits(1).report().within(&ns);

    assert_eq!(report.results(), each(["Pod/a", "Pod/z"], "deleted"));
    let kept = [("Pod/mangled-pod", "Undetermined"), ("Job/mangled", "Undetermined"), ("Pod/busy", "NotFinished")];
    assert_eq!(report.keep_reasons(), map(kept));
    assert!(report.json["warnings"].to_string().contains("mangled-pod"), "{:#}", report.json["warnings"]);
    assert_eq!(ns.contents(), set(["Job/mangled", "Pod/mangled-pod", "Pod/busy"]));
}

/// Adds a resource of the kind Backup that allows only these verbs, in either form of discovery.
fn add_a_second_resource(discovery: &mut Value, verbs: &[&str], comes_first: bool) {
    match discovery {
        Value::Object(fields) => fields.values_mut().for_each(|field| add_a_second_resource(field, verbs, comes_first)),
        Value::Array(items) => {
            items.iter_mut().for_each(|item| add_a_second_resource(item, verbs, comes_first));
            for key in ["name", "resource"] {
                if let Some(real) = items.iter().position(|item| item[key] == "backups") {
                    let second = items[real].clone().with(json!({key: "processedbackups", "verbs": verbs}));
                    items.insert(if comes_first { real } else { real + 1 }, second);
                }
            }
        }
        _ => {}
    }
}

/// OpenShift serves the kind Template as `processedtemplates`, which can only be created, and then as `templates`.
#[test]
fn a_kind_with_two_resources_is_read_and_deleted_through_the_one_that_allows_it() {
    let first = "{name: first, match: {kinds: [Backup.example.org], names: [first]}, ttlAfterCreation: 1h}";
    for (verbs, comes_first) in [(&["create"][..], true), (&["create"], false), (&["get", "list"], true)] {
        let ns = backups();
        let proxy = proxy(move |request| match request.verb {
            Verb::Discover => request.forward().edited(|json| add_a_second_resource(json, verbs, comes_first)),
            _ => request.forward(),
        });

        let report = run_rules(&ns, &proxy, &[RULES[1], first]).succeeds().report().within(&ns);

        assert_eq!(report.results(), each(["Backup/first", "ConfigMap/stray"], "deleted"));
        assert!(proxy.requests().iter().all(|request| request.resource != "processedbackups"));
    }
}

#[test]
fn a_404_from_a_proxy_for_discovery_is_no_cluster_at_all() {
    let ns = due_pods(["old"]);
    let proxy = proxy(|request| if request.verb == Verb::Discover { Reply::html(404) } else { request.forward() });

    run(&ns, &proxy).exits(3).complains("404");

    assert_eq!(ns.contents(), set(["Pod/old", "Pod/busy"]));
}
