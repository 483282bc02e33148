//! A date that was announced holds in every run, and what is due does go.

use jiff::SignedDuration;
use testbed::proxy::{Reply, Verb};

use super::*;
use crate::faults::proxy;

fn under_policy(name: &str, spec: &str, ns: &TestNamespace) -> Invocation {
    let policy =
        format!("{{apiVersion: kube-gc/v1, kind: RetentionPolicy, metadata: {{name: {name}}}, spec: {{{spec}}}}}");
    kube_gc("run --yes -o json").policy(&policy).inside(ns)
}

#[test]
fn no_other_policy_threshold_owner_or_shorter_notice_takes_an_object_before_its_date() {
    let ns = overdue(&[]);
    ns.seed(job_with_pod("etl", |run| run.succeeded(ago("9d"))));
    let pods =
        |notice| format!("collect: [{{name: pods, match: {{kinds: [Pod]}}, ttlAfterFinished: 1d, notice: {notice}}}]");
    under_policy("team", &pods("4d"), &ns).succeeds();
    ns.age("1d");
    let others = || {
        [
            kube_gc("run --yes -o json -p builtin:default").inside(&ns),
            kube_gc("run --yes -o json --lean -p builtin:jobs").inside(&ns),
            under_policy("cap", "collect: [{name: cap, match: {kinds: [Pod]}, threshold: {max: 0}}]", &ns),
            under_policy("team", &pods("1h"), &ns),
        ]
    };

    for run in others() {
        let report = run.succeeds().report();
        assert_eq!(report.deletes(), NOTHING);
        assert!(
            report.keep_reasons().values().all(|reason| reason == "NoticePending" || reason == "Cascade"),
            "{}",
            report.json
        );
    }

    ns.age("3d 1m");
    let [default_set, ..] = others();
    default_set.succeeds();
    ns.settles_on([]);
}

#[test]
fn a_notice_that_nobody_was_told_of_starts_again_in_a_run_that_has_a_target() {
    let ns = overdue(&["old"]);
    let receiver = Receiver::start();
    let cron_job = || Targets::one(&receiver, "format: json").told_by(run(&ns)).succeeds();
    run(&ns).succeeds();
    ns.age(LONG_ENOUGH);

    assert_eq!((actions(&cron_job()), receiver.posts().len()), (map([("old", "stamp done")]), 1));

    ns.age(LONG_ENOUGH);
    assert_eq!(cron_job().report().within(&ns).results(), map([("ConfigMap/old", "deleted")]));
}

#[test]
fn two_installations_leave_each_others_stamps_and_write_nothing_twice() {
    let ns = overdue(&[]);
    ns.seed(["a", "b"].map(|team| config_map(team).label("team", team)));
    let run = |team: &str| {
        let spec = format!(
            "collect: [{{name: idle, match: {{kinds: [ConfigMap], selector: team={team}}}, unusedFor: 2d, notice: 2d}}]"
        );
        under_policy(team, &spec, &ns).succeeds()
    };
    assert_eq!(["a", "b", "a", "b"].map(|team| actions(&run(team)).len()), [1, 1, 0, 0]);

    ns.age(LONG_ENOUGH);

    assert_eq!(["a", "b"].map(|team| run(team).report().deletes().len()), [1, 1]);
}

#[test]
fn after_a_long_pause_the_notice_and_the_disuse_start_again() {
    let ns = overdue(&["old"]);
    ns.seed([secret("idle")]);
    let spec = OLD_MAPS.replace("}]", "}, {name: idle, match: {kinds: [Secret], names: [idle]}, unusedFor: 1d}]");
    let run = || kube_gc("run --yes -o json").spec(&spec).inside(&ns).succeeds();
    run();
    ns.age("90d");

    assert_eq!(actions(&run()), each(["old", "idle"], "stamp done"));

    ns.age(LONG_ENOUGH);
    assert_eq!(run().report().deletes().len(), 2);
}

#[test]
fn a_server_whose_clock_is_a_year_fast_postpones_nothing() {
    let ns = overdue(&["old"]);
    let proxy = proxy(|request| {
        let date = now() + SignedDuration::from_hours(365 * 24);
        request.forward().header("date", &date.strftime("%a, %d %b %Y %H:%M:%S GMT").to_string())
    });
    run(&ns).kubeconfig(proxy.kubeconfig()).succeeds();
    ns.age(LONG_ENOUGH);

    let report = run(&ns).kubeconfig(proxy.kubeconfig()).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("ConfigMap/old", "deleted")]));
}

#[test]
fn an_object_whose_patch_is_refused_is_not_announced_and_the_others_are() {
    let ns = overdue(&["a", "guarded", "z"]);
    let receiver = Receiver::start();
    let proxy = proxy(|request| match request.is(Verb::Write, "configmaps/guarded") {
        true => Reply::failure(400, "BadRequest"),
        false => request.forward(),
    });

    for _ in 0..2 {
        Targets::one(&receiver, "format: json").told_by(run(&ns)).kubeconfig(proxy.kubeconfig()).exits(1);
    }

    assert_eq!((&receiver.only_message()["notice"]["total"], stamped(&ns)), (&json!(2), set(["a", "z"])));
}

#[test]
fn a_due_namespace_goes_while_short_lived_pods_keep_appearing_and_settings_keep_changing() {
    for archives in [false, true] {
        let plane = ControlPlane::shared();
        let ns = plane.namespace("busy");
        ns.seed([config_map("lock"), job("nightly").succeeded(ago("1d"))]);
        let spec = format!(
            "collect: [{{name: old, match: {{kinds: [Namespace], names: [{}]}}, ttlAfterCreation: 0s, ignoreGuards: [Active]}}]",
            ns.name
        );
        let folder = Scratch::new();
        let run = kube_gc("run --yes -o json").spec(&spec).on(plane);
        let run = if archives { run.arg("--archive").arg(folder.join("archive")) } else { run };
        let pods = plane.api.resource("Pod").path(Some(&ns.name));
        let lock = plane.api.path_of(&ns.get("ConfigMap/lock"));

        let mut running = run.spawn();
        for round in (0..).take_while(|_| !running.has_ended()) {
            // These fail once the Namespace is terminating.
            plane.api.post(&pods, &pod(&format!("p{round}")).with(json!({"metadata": {"uid": null}})));
            plane.api.delete(&format!("{pods}/p{}", round - 3), &json!({"gracePeriodSeconds": 0}));
            plane.api.patch(&lock, &json!({}).annotation("renewed", &round.to_string()));
        }

        let report = running.wait().exited(0).report();
        assert_eq!(report.object(&format!("Namespace/{}", ns.name))["result"], "terminating", "{:#}", report.json);
    }
}
