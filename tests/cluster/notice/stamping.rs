//! What a run writes on an object, and when it does not.

use std::time::Duration;

use testbed::proxy::{Request, Verb};

use super::*;
use crate::faults::proxy;

#[test]
fn writes_the_stamps_of_a_notice_and_nothing_else_and_only_once() {
    let ns = overdue(&["old"]);
    let started = now();
    let before = ns.get("ConfigMap/old");

    let report = run(&ns).succeeds().report().within(&ns);

    assert_eq!(report.keep_reasons(), map([("ConfigMap/old", "NoticePending")]));
    let after = ns.get("ConfigMap/old");
    let at = noticed_at(&after);
    let metadata = &after["metadata"];
    assert!(at >= started);
    let expected = before.label("kube-gc/notice", "pending").with(json!({"metadata": {
        "resourceVersion": metadata["resourceVersion"],
        "annotations": {
            "kube-gc/noticed": metadata["annotations"]["kube-gc/noticed"],
            "kube-gc/delete-after": at + Duration::from_secs(2 * 86_400),
            "kube-gc/noticed-by": "test",
            "kube-gc/nobody-told": "true",
        },
    }}));
    assert_eq!(after.clone().with(json!({"metadata": {"managedFields": null}})), expected);
    assert_eq!(actions(&run(&ns).succeeds()), BTreeMap::new());
    assert_eq!(ns.get("ConfigMap/old"), after);
}

#[test]
fn a_dry_run_writes_nothing_and_tells_nobody() {
    let ns = overdue(&["old"]);
    let receiver = Receiver::start();
    for flag in ["--dry-run", "--dry-run=server"] {
        let outcome = Targets::one(&receiver, "format: json").told_by(run(&ns)).words(flag).arg("--events").succeeds();
        assert_eq!(actions(&outcome), map([("old", "stamp dry-run")]));
    }
    assert_eq!((stamped(&ns), receiver.posts().len(), ns.contents_of(&["Event"])), (NOTHING, 0, NOTHING));
}

#[test]
fn a_policy_with_no_notice_never_writes_even_to_a_stamped_object() {
    let ns = overdue(&["old"]);
    let proxy = proxy(Request::forward);
    run(&ns).succeeds();
    mark_keep(&ns, "ConfigMap/old", Some("true"));

    kube_gc("run --yes")
        .spec(&OLD_MAPS.replace(", notice: 2d", ""))
        .inside(&ns)
        .kubeconfig(proxy.kubeconfig())
        .succeeds();

    assert_eq!((proxy.counts(Verb::Write), stamped(&ns)), (BTreeMap::new(), set(["old"])));
}

#[test]
fn what_was_vetoed_or_unmatched_for_a_while_gets_a_full_notice_again_also_with_lean() {
    for flags in ["", "--lean"] {
        let ns = overdue(&["marked", "relabelled"]);
        let label = |value| ns.plane.patch(&ns.get("ConfigMap/relabelled"), json!({}).label("purpose", value));
        run(&ns).words(flags).succeeds();
        mark_keep(&ns, "ConfigMap/marked", Some("true"));
        label("other");

        assert_eq!(actions(&run(&ns).words(flags).succeeds()), each(["marked", "relabelled"], "unstamp done"));
        assert_eq!(stamped(&ns), NOTHING);

        ns.age(LONG_ENOUGH);
        mark_keep(&ns, "ConfigMap/marked", None);
        label("scratch");
        assert_eq!(actions(&run(&ns).words(flags).succeeds()), each(["marked", "relabelled"], "stamp done"));
    }
}

#[test]
fn the_printed_role_is_enough_for_a_secret_and_a_namespace_and_no_data_is_sent() {
    let home = ControlPlane::shared().namespace("notice-home");
    let ns = overdue(&[]);
    let plane = ns.plane;
    ns.seed([secret("token")]);
    plane.age([&ns.itself()], "9d");
    let spec = format!(
        "collect: [{{name: all, match: {{kinds: [Secret, Namespace], names: [token, {}]}}, ttlAfterCreation: 1d, notice: 2d}}]",
        ns.name
    );
    let account = plane.service_account(&home.name, "gc");
    let subject = format!("--service-account {0}/gc --name {0}", home.name);
    let roles = kube_gc("rbac --events").words(&subject).spec(&spec).inside(&ns).succeeds().stdout;
    plane.kubectl().words("apply -f -").stdin(roles).succeeds();
    // The authorizer learns of roles and bindings in order: once later ones hold, so do these.
    for scope in [None, Some(ns.name.as_str())] {
        plane.grant(&account, scope, &["get"], &[&format!("{}.example.org", scope.unwrap_or("cluster"))]);
    }
    let proxy = proxy(|request| {
        let reply = request.forward();
        assert!(!String::from_utf8_lossy(&reply.body).contains("aHVudGVyMg"), "{}", request.path);
        reply
    });
    let sweep = || {
        let kubeconfig = plane.kubeconfig_at(&proxy.url(), &account);
        kube_gc("run --yes --events -o json").spec(&spec).inside(&ns).kubeconfig(kubeconfig).succeeds()
    };

    assert_eq!(actions(&sweep()), each(["token", &ns.name], "stamp done"));
    assert_eq!(ns.contents_of(&["Event"]).len(), 2);
    plane.age([&ns.itself(), &ns.get("Secret/token")], LONG_ENOUGH);
    sweep();
    plane.wait_until_gone(&object("v1", "Namespace", &ns.name));
}

#[test]
fn only_gives_no_notice_outside_the_saved_plan() {
    let ns = overdue(&["reviewed"]);
    let folder = Scratch::new();
    let saved = folder.write("plan.json", kube_gc("plan -o json").spec(OLD_MAPS).inside(&ns).succeeds().stdout);
    ns.seed([scratch("since")]);

    let outcome = run(&ns).arg("--only").arg(&saved).succeeds();

    assert_eq!(actions(&outcome), map([("reviewed", "stamp done"), ("since", "stamp deferred")]));
    ns.age(LONG_ENOUGH);
    run(&ns).arg("--only").arg(&saved).succeeds();
    assert_eq!((ns.contents().len(), stamped(&ns)), (2, set(["reviewed"])));
}

#[test]
fn stamps_count_against_the_rate_and_not_against_max_deletions() {
    let ns = overdue(&["a", "b", "c", "d"]);
    let proxy = proxy(Request::forward);

    run(&ns).words("--max-deletions 0 --max-rate 2").kubeconfig(proxy.kubeconfig()).succeeds();

    let writes: Vec<_> =
        proxy.requests().into_iter().filter(|it| it.verb == Verb::Write).map(|it| it.arrived).collect();
    assert_eq!((stamped(&ns).len(), writes.len()), (4, 4));
    assert!(writes[3] - writes[0] >= Duration::from_millis(700));
}

#[test]
fn a_backlog_of_deletes_leaves_time_for_the_notices() {
    let ns = overdue(&["old"]);
    ns.seed((0..60).map(|n| pod(&format!("p{n}")).succeeded(ago("3d"))));

    let outcome = run(&ns).words("-p builtin:terminated-pods --max-rate 2 --deadline 12s").succeeds();

    assert!(outcome.report().results().values().any(|result| result == "deferred"));
    assert_eq!(actions(&outcome), map([("old", "stamp done")]));
}

#[test]
fn asks_before_it_stamps() {
    let ns = overdue(&["old"]);
    for (answer, exit, expected) in [("no\n", 4, NOTHING), ("yes\n", 0, set(["old"]))] {
        let mut terminal = kube_gc("run").spec(OLD_MAPS).inside(&ns).on_terminal();
        terminal.wait_for("delete nothing yet, and give notice on 1 object? [y/N]");
        terminal.type_in(answer);
        terminal.wait().exited(exit);
        assert_eq!(stamped(&ns), expected);
    }
}

#[test]
fn the_metrics_count_new_and_running_notices() {
    let ns = overdue(&["earlier"]);
    let folder = Scratch::new();
    run(&ns).succeeds();
    ns.seed([scratch("new")]);

    run(&ns).arg("--metrics-file").arg(folder.join("metrics")).succeeds();

    let metrics = std::fs::read_to_string(folder.join("metrics")).unwrap();
    for line in [
        "kube_gc_noticed_objects{rule=\"test/old\"} 1",
        "kube_gc_on_notice_objects{rule=\"test/old\"} 2",
        "kube_gc_kept_objects{reason=\"NoticePending\"} 2",
        "kube_gc_failed_stamps 0",
    ] {
        assert!(metrics.lines().any(|it| it == line), "no {line} in:\n{metrics}");
    }
}
