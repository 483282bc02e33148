//! A change that is made after the list, five seconds before a DELETE, vetoes it.

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};
use testbed::proxy::{Proxy, Reply, Request, Verb};
use testbed::*;

use super::{assert_explains, due_pods, numbered, pod_ids, proxy, run, run_rules};
use crate::kube_gc;

pub const PROMISE: Duration = Duration::from_secs(5);
pub const FIRST: &str = "{name: first, match: {kinds: [Pod], names: [first]}, ttlAfterFinished: 1h}";
pub const STORES: &str =
    "{name: stores, match: {kinds: [Secret, PersistentVolumeClaim], names: ['*']}, ttlAfterCreation: 1h}";

/// A namespace in which `Pod/first` is the longest overdue.
pub fn with_a_first_pod(others: impl IntoIterator<Item = Value>) -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("late");
    ns.seed([pod("first").succeeded(ago("900d")).created(ago("901d"))].into_iter().chain(others));
    ns
}

/// Makes the change when `Pod/first` is deleted, and answers five seconds later. Use it with `--concurrency 1`.
pub fn changing(
    ns: &TestNamespace<'static>,
    change: impl Fn(&TestNamespace) + Send + Sync + 'static,
    otherwise: impl Fn(&Request) -> Reply + Send + Sync + 'static,
) -> Proxy {
    let ns = TestNamespace { plane: ns.plane, name: ns.name.clone() };
    proxy(move |request| {
        if !request.is(Verb::Delete, "pods/first") {
            return otherwise(request);
        }
        let reply = request.forward();
        change(&ns);
        sleep(PROMISE);
        reply
    })
}

pub fn keep(ns: &TestNamespace, object: Value) {
    ns.plane.patch(&object, json!({}).annotation("kube-gc/keep", "true"));
}

pub fn stores() -> [Value; 3] {
    let claim = object("v1", "PersistentVolumeClaim", "data")
        .with(json!({"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}));
    [secret("keytab"), secret("spare"), claim].map(|object| object.created(ago("2d")))
}

pub fn mount_the_stores(ns: &TestNamespace) {
    let volumes = json!([
        {"name": "a", "secret": {"secretName": "keytab"}},
        {"name": "b", "persistentVolumeClaim": {"claimName": "data"}},
    ]);
    ns.create(pod("user").with(json!({"spec": {"volumes": volumes}})));
}

#[track_caller]
pub fn assert_keeps_the_mounted_stores(ns: &TestNamespace, report: &Report) {
    let mut results = each(["Secret/keytab", "PersistentVolumeClaim/data"], "changed");
    results.extend(each(["Pod/first", "Secret/spare"], "deleted"));
    assert_eq!(report.results(), results);
    assert_explains(report, "Secret/keytab", "in use by Pod/user");
    assert_eq!(
        ns.contents_of(&["Secret", "PersistentVolumeClaim"]),
        set(["Secret/keytab", "PersistentVolumeClaim/data"])
    );
}

#[test]
fn a_keep_mark_on_the_namespace_holds_its_pods() {
    let ns = with_a_first_pod(numbered(0..50).iter().map(|name| pod(name).succeeded(ago("3d"))));
    let proxy = changing(&ns, |ns| keep(ns, ns.itself()), Request::forward);

    let report = run(&ns, &proxy).words("--concurrency 1").succeeds().report().within(&ns);

    let mut results = each(pod_ids(0..50), "changed");
    results.extend(each(["Pod/first"], "deleted"));
    assert_eq!((report.results(), ns.contents()), (results, set(pod_ids(0..50))));
}

#[test]
fn a_keep_mark_on_a_pod_that_is_not_due_holds_its_job() {
    let owner = job("owner").succeeded(ago("2d"));
    let ns = with_a_first_pod([owner.clone(), pod("retry").owned_by(&owner).failed(ago("2d"))]);
    let proxy = changing(&ns, |ns| keep(ns, ns.get("Pod/retry")), Request::forward);

    let report = run(&ns, &proxy).words("--concurrency 1").succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/first", "deleted"), ("Job/owner", "changed"), ("Pod/retry", "changed")]));
    assert_eq!(ns.contents(), set(["Job/owner", "Pod/retry"]));
}

#[test]
fn a_new_pod_below_a_custom_resource_holds_the_job_above_that() {
    let owner = job("owner").succeeded(ago("2d"));
    let backup = object("example.org/v1", "Backup", "between").owned_by(&owner);
    let ns = with_a_first_pod([owner, backup.clone()]);
    let proxy = changing(&ns, move |ns| ns.seed([pod("worker").owned_by(&backup).running()]), Request::forward);

    let report = run(&ns, &proxy).words("--concurrency 1").succeeds().report().within(&ns);

    assert_eq!(
        report.results(),
        map([("Pod/first", "deleted"), ("Job/owner", "changed"), ("Backup/between", "changed")])
    );
    assert_explains(&report, "Job/owner", "Pod/worker would go with it");
}

#[test]
fn a_keep_mark_on_a_custom_resource_holds_its_owner() {
    let owner = job("owner").succeeded(ago("2d"));
    let ns = with_a_first_pod([owner.clone(), object("example.org/v1", "Backup", "below").owned_by(&owner)]);
    let proxy = changing(&ns, |ns| keep(ns, ns.get("Backup/below")), Request::forward);

    run(&ns, &proxy).words("--concurrency 1").succeeds();

    assert_eq!(ns.contents(), set(["Job/owner", "Backup/below"]));
}

#[test]
fn a_new_mention_holds_what_it_names() {
    let user = || object("example.org/v1", "Backup", "user");
    let ns = with_a_first_pod(stores().into_iter().chain([user()]));
    let mention = move |ns: &TestNamespace| {
        ns.plane.patch(&user().in_namespace(&ns.name), json!({"spec": {"key": "keytab"}}));
        ns.create(
            pod("late").with(json!({"spec": {"containers": [{"name": "a", "image": "a", "args": ["-d=data"]}]}})),
        );
    };
    let proxy = changing(&ns, mention, Request::forward);

    let report = run_rules(&ns, &proxy, &[FIRST, STORES]).words("--concurrency 1").succeeds().report().within(&ns);

    assert_eq!(ns.contents(), set(["Backup/user", "Pod/late", "Secret/keytab", "PersistentVolumeClaim/data"]));
    assert_explains(&report, "Secret/keytab", "spec.key");
}

#[test]
fn a_keep_mark_on_a_volume_holds_its_claim() {
    let ns = with_a_first_pod([]);
    let claim = bound_claim(&ns.name, "1Gi").created(ago("2d"));
    let volume = object("v1", "PersistentVolume", &format!("of-{}", ns.name)).with(json!({"spec": {
        "accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}, "hostPath": {"path": "/none"},
    }}));
    ns.seed([claim]);
    let volume = ns.plane.create(volume);
    let proxy = changing(&ns, move |ns| keep(ns, volume.clone()), Request::forward);

    run_rules(&ns, &proxy, &[FIRST, STORES]).words("--concurrency 1").succeeds();

    assert_eq!(ns.contents(), set([format!("PersistentVolumeClaim/{}", ns.name)]));
}

#[test]
fn a_keep_mark_on_a_config_map_holds_its_namespace() {
    let ns = with_a_first_pod([config_map("notes")]);
    ns.plane.seed([ns.itself().label("preview", "true").created(ago("4d"))]);
    let proxy = changing(&ns, |ns| keep(ns, ns.get("ConfigMap/notes")), Request::forward);

    let previews = "{name: previews, match: {kinds: [Namespace], selector: preview}, ttlAfterCreation: 1d}";
    let report = run_rules(&ns, &proxy, &[FIRST, previews]).words("--concurrency 1").succeeds().report().within(&ns);

    assert_eq!(report.object(&format!("Namespace/{}", ns.name))["result"], "changed");
    assert_eq!(ns.itself()["metadata"]["deletionTimestamp"], Value::Null);
}

#[test]
fn a_new_pod_holds_the_secret_and_the_claim_that_it_mounts() {
    let ns = with_a_first_pod(stores());
    let proxy = changing(&ns, mount_the_stores, Request::forward);

    let run = run_rules(&ns, &proxy, &[FIRST, STORES]).words("--concurrency 1").succeeds();

    assert_keeps_the_mounted_stores(&ns, &run.report().within(&ns));
}

#[test]
fn losing_the_newest_makes_the_next_one_the_last_that_is_preserved() {
    let ns = with_a_first_pod([("older", "3d"), ("newest", "2d")].map(|(name, end)| pod(name).succeeded(ago(end))));
    let proxy = changing(&ns, |ns| ns.plane.delete(&ns.get("Pod/newest")), Request::forward);
    let spec = "collect: [{name: all, match: {kinds: [Pod]}, ttlAfterFinished: 1h}]\n\
        preserve: [{name: last, match: {kinds: [Pod]}, last: {count: 1}}]";

    kube_gc("run --yes --concurrency 1").spec(spec).inside(&ns).kubeconfig(proxy.kubeconfig()).succeeds();

    assert_eq!(ns.contents(), set(["Pod/older"]));
}

#[test]
fn what_the_run_has_deleted_does_not_pass_for_the_last_that_is_preserved() {
    let ns = ControlPlane::shared().namespace("late");
    ns.seed([pod("newest").succeeded(ago("2d")), pod("first").succeeded(ago("3d")), pod("oldest").failed(ago("8d"))]);
    let proxy = changing(&ns, |ns| ns.plane.delete(&ns.get("Pod/newest")), Request::forward);
    let spec = "collect: [{name: all, match: {kinds: [Pod]}, ttlAfterFinished: {succeeded: 1d, failed: 7d}}]\n\
        preserve: [{name: last, match: {kinds: [Pod]}, last: {count: 1}}]";

    kube_gc("run --yes --concurrency 1").spec(spec).inside(&ns).kubeconfig(proxy.kubeconfig()).succeeds();

    assert_eq!(ns.contents(), set(["Pod/oldest"]));
}

#[test]
fn a_threshold_stops_when_the_count_falls_in_another_namespace() {
    let ns = with_a_first_pod([pod("second").succeeded(ago("9d"))]);
    let other = due_pods(["newer"]);
    let newer = other.get("Pod/newer");
    let proxy = changing(&ns, move |ns| ns.plane.delete(&newer), Request::forward);

    let threshold = "{name: cap, match: {kinds: [Pod]}, threshold: {max: 1}}";
    run_rules(&ns, &proxy, &[threshold]).args(["--concurrency=1", "-n", &other.name]).succeeds();

    assert_eq!(ns.contents(), set(["Pod/second"]));
}

#[test]
fn a_mark_that_is_set_while_a_slow_read_of_the_namespace_is_on_its_way_holds() {
    let ns = with_a_first_pod([]);
    let name = format!("namespaces/{}", ns.name);
    let itself = ns.itself();
    let proxy = proxy(move |request| {
        let reply = request.forward();
        if request.is(Verb::Get, &name) && request.attempt == 2 {
            ControlPlane::shared().patch(&itself, json!({}).annotation("kube-gc/keep", "true"));
            sleep(PROMISE);
        }
        reply
    });

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/first", "changed")]));
}

#[test]
fn a_delete_whose_reply_was_lost_is_not_reported_as_kept_by_a_later_mark() {
    let ns = with_a_first_pod([]);
    let itself = ns.itself();
    let proxy = proxy(move |request| {
        let reply = request.forward();
        if request.verb != Verb::Delete {
            return reply;
        }
        ControlPlane::shared().patch(&itself, json!({}).annotation("kube-gc/keep", "true"));
        sleep(PROMISE);
        Reply::reset()
    });

    let report = run(&ns, &proxy).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("Pod/first", "gone")]));
    assert_eq!(proxy.counts(Verb::Delete), [("pods/first".to_owned(), 1)].into());
}

#[test]
fn a_change_that_vetoes_nothing_holds_nothing() {
    let owner = job("owner").succeeded(ago("2d"));
    let ns = with_a_first_pod([owner.clone()]);
    let add =
        move |ns: &TestNamespace| ns.seed([pod("bystander").running(), pod("late").owned_by(&owner).failed(ago("1m"))]);
    let proxy = changing(&ns, add, Request::forward);

    let report = run(&ns, &proxy).words("--concurrency 1").succeeds().report().within(&ns);

    assert_eq!(report.results(), each(["Pod/first", "Job/owner"], "deleted"));
    ns.settles_on(["Pod/bystander"]);
}

/// With no proxy and no `-n`, so that the watches stream, span the cluster, and are never silent for long.
#[test]
fn a_mark_holds_in_the_midst_of_a_sweep_of_the_whole_cluster() {
    let plane = ControlPlane::borrow(Options::without_controllers());
    let early = plane.namespace("early");
    let late = plane.namespace("late");
    early.seed(numbered(0..140).iter().map(|name| pod(name).succeeded(ago("9d"))));
    late.seed(numbered(0..20).iter().map(|name| pod(name).succeeded(ago("3d"))));

    let running = kube_gc("run --yes -p builtin:default -o json --max-rate 20").on(&plane).spawn();
    wait_until("the sweep has begun", || running.stderr().contains("deleted Pod/"));
    keep(&late, late.itself());

    let report = running.wait().exited(0).report();
    assert_eq!(report.json["summary"]["results"], json!({"deleted": 140, "changed": 20}));
    assert_eq!((early.contents_of(&["Pod"]), late.contents_of(&["Pod"])), (NOTHING, set(pod_ids(0..20))));
}

#[test]
fn a_run_with_nothing_to_delete_opens_no_watch() {
    let ns = due_pods([""; 0]);
    let proxy = proxy(Request::forward);

    run(&ns, &proxy).succeeds();

    assert!(proxy.counts(Verb::Watch).is_empty());
}

#[test]
fn orphans_that_a_label_links_cost_no_list_each() {
    let ns = ControlPlane::shared().namespace("late");
    ns.seed(numbered(0..100).iter().map(|name| config_map(name).label("run", name).created(ago("2d"))));
    let proxy = proxy(Request::forward);

    let rule = "{name: orphans, match: {kinds: [ConfigMap], selector: run}, orphaned: {minAge: 1h}, \
        owners: [{kinds: [Pod], sameLabels: [run]}]}";
    let report = run_rules(&ns, &proxy, &[rule]).succeeds().report().within(&ns);

    assert_eq!(report.json["summary"]["results"], json!({"deleted": 100}));
    // The first list, the search for mentions, and on a slow machine a proof or two that they are still current.
    assert!(proxy.counts(Verb::List)["pods"] < 10);
}
