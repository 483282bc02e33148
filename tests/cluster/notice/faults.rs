//! Whatever happens to a run, a stamp or a clock, nothing goes before it has had its whole notice.

use jiff::SignedDuration;
use rustix::process::Signal;
use testbed::proxy::{Reply, Verb};

use super::*;
use crate::faults::gate::Gate;
use crate::faults::proxy;

/// It takes each message, and answers only once the gate is open.
fn receiver_behind(gate: &Gate) -> Receiver {
    let gate = gate.clone();
    Receiver::scripted(move |_| {
        gate.pass();
        Answer::status(200)
    })
}

#[test]
fn a_run_that_is_killed_between_the_message_and_the_stamp_costs_only_a_second_message() {
    let ns = overdue(&["old"]);
    let gate = Gate::default();
    let receiver = receiver_behind(&gate);
    let targets = Targets::one(&receiver, "format: json");
    let mut doomed = targets.told_by(run(&ns)).spawn();
    gate.wait_for_arrivals(1);
    assert_eq!(stamped(&ns), NOTHING);
    doomed.signal(Signal::KILL);
    doomed.wait().exited(-9);
    gate.open();
    ns.age(LONG_ENOUGH);

    let next = targets.told_by(run(&ns)).succeeds();

    assert_eq!((actions(&next), receiver.posts().len()), (map([("old", "stamp done")]), 2));
}

#[test]
fn of_two_runs_at_once_one_stamps_and_the_other_leaves_that_stamp() {
    let ns = overdue(&["old"]);
    let gate = Gate::default();
    let receiver = receiver_behind(&gate);
    let targets = Targets::one(&receiver, "format: json");
    let runs = [(); 2].map(|()| targets.told_by(run(&ns)).spawn());
    gate.wait_for_arrivals(2);
    gate.open();

    let results = runs.map(|run| actions(&run.wait().exited(0))["old"].clone());

    assert_eq!((set(results), stamped(&ns)), (set(["stamp done", "stamp changed"]), set(["old"])));
}

#[test]
fn a_stamp_that_is_copied_garbled_or_impossibly_old_counts_as_none_and_a_future_one_delays() {
    let ns = overdue(&["original", "copy", "garbled", "ancient", "future"]);
    let started = now();
    let uid = |name: &str| ns.get(&format!("ConfigMap/{name}"))["metadata"]["uid"].as_str().unwrap().to_owned();
    let future = now() + SignedDuration::from_hours(24);
    for (name, stamp) in [
        ("original", format!("{}@{}", uid("original"), ago("3d"))),
        ("copy", format!("{}@{}", uid("original"), ago("3d"))),
        ("garbled", format!("{}@last week", uid("garbled"))),
        ("ancient", format!("{}@{}", uid("ancient"), ago("91d"))),
        ("future", format!("{}@{future}", uid("future"))),
    ] {
        ns.plane.patch(&ns.get(&format!("ConfigMap/{name}")), json!({}).annotation("kube-gc/noticed", &stamp));
    }

    let report = run(&ns).succeeds().report().within(&ns);

    assert_eq!(report.results(), map([("ConfigMap/original", "deleted")]));
    for name in ["copy", "garbled", "ancient"] {
        assert!(noticed_at(&ns.get(&format!("ConfigMap/{name}"))) >= started, "{name}");
    }
    assert_eq!(noticed_at(&ns.get("ConfigMap/future")), future);
    assert_eq!(report.object("ConfigMap/future")["dueAt"], json!(future + SignedDuration::from_hours(48)));
}

#[test]
fn a_stamp_that_something_removes_starts_the_notice_again_even_just_before_the_delete() {
    let ns = overdue(&["early", "late"]);
    let strip = |map: &Value| {
        ControlPlane::shared().patch(map, json!({"metadata": {"annotations": {"kube-gc/noticed": null}}}))
    };
    run(&ns).succeeds();
    ns.age(LONG_ENOUGH);
    strip(&ns.get("ConfigMap/early"));
    let late = ns.get("ConfigMap/late");
    let proxy = proxy(move |request| {
        if request.is(Verb::Delete, "configmaps/late") {
            strip(&late);
        }
        request.forward()
    });

    let outcome = run(&ns).kubeconfig(proxy.kubeconfig()).succeeds();

    assert_eq!(outcome.report().within(&ns).results(), map([("ConfigMap/late", "changed")]));
    assert_eq!(actions(&outcome), map([("early", "stamp done")]));
    assert_eq!(actions(&run(&ns).succeeds()), map([("late", "stamp done")]));
}

#[test]
fn a_stamp_is_not_written_over_a_change_that_matters_and_is_over_one_that_does_not() {
    let ns = overdue(&["marked", "edited"]);
    let changes =
        [("marked", json!({}).label("kube-gc/keep", "true")), ("edited", json!({"data": {"setting": "off"}}))];
    let changes =
        changes.map(|(name, change)| (format!("configmaps/{name}"), ns.get(&format!("ConfigMap/{name}")), change));
    let proxy = proxy(move |request| {
        for (_, object, change) in changes.iter().filter(|(target, ..)| request.is(Verb::Write, target)) {
            ControlPlane::shared().patch(object, change.clone());
        }
        request.forward()
    });

    let outcome = run(&ns).kubeconfig(proxy.kubeconfig()).succeeds();

    assert_eq!(actions(&outcome), map([("marked", "stamp changed"), ("edited", "stamp done")]));
    assert_eq!((stamped(&ns), &ns.get("ConfigMap/edited")["data"]["setting"]), (set(["edited"]), &json!("off")));
}

#[test]
fn with_no_permission_to_patch_nobody_is_told_nothing_goes_and_the_run_fails() {
    let ns = overdue(&["a", "b"]);
    let receiver = Receiver::start();
    let user = ns.plane.service_account(&ns.name, "gc");
    let proxy = proxy(|request| if request.verb == Verb::Write { Reply::forbidden() } else { request.forward() });
    ns.plane.grant(&user, None, &["get", "list", "watch"], &["*.*"]);
    ns.plane.grant(&user, Some(&ns.name), &["delete"], &["configmaps"]);

    for kubeconfig in [ns.plane.kubeconfig_for(&user), proxy.kubeconfig().clone()] {
        let outcome = Targets::one(&receiver, "format: slack").told_by(run(&ns)).kubeconfig(&kubeconfig).exits(1);
        assert_eq!(actions(&outcome.complains("cannot patch configmaps: forbidden")), each(["a", "b"], "stamp failed"));
        ns.age(LONG_ENOUGH);
        let run = kube_gc("run --yes").spec(OLD_MAPS).inside(&ns).kubeconfig(&kubeconfig);
        let screen = run.exits(1).complains("kube-gc rbac").stdout;
        assert!(screen.contains("Stamps not updated (2)") && !screen.contains("On notice"), "{screen}");
    }

    assert_eq!((ns.contents().len(), receiver.posts().len()), (2, 0));
}

#[test]
fn a_failed_read_neither_gives_a_notice_nor_withdraws_one() {
    let ns = overdue(&["earlier"]);
    run(&ns).succeeds();
    ns.seed([scratch("new")]);
    let proxy = proxy(|request| if request.is(Verb::List, "pods") { Reply::forbidden() } else { request.forward() });

    let outcome = run(&ns).kubeconfig(proxy.kubeconfig()).exits(1);

    assert_eq!((actions(&outcome), stamped(&ns)), (BTreeMap::new(), set(["earlier"])));
}

#[test]
fn whichever_clock_is_three_days_wrong_in_whichever_run_the_notice_is_not_cut_short() {
    let with_the_server_ahead_by = |hours: i64| {
        proxy(move |request| {
            let date = now() + SignedDuration::from_hours(hours);
            request.forward().header("date", &date.strftime("%a, %d %b %Y %H:%M:%S GMT").to_string())
        })
    };
    for (at_the_stamp, afterwards) in [(-72, 0), (0, 72), (-72, 72), (72, 72)] {
        let ns = overdue(&["old"]);
        let started = now();
        for hours in [at_the_stamp, afterwards] {
            let proxy = with_the_server_ahead_by(hours);
            run(&ns).kubeconfig(proxy.kubeconfig()).succeeds();
        }
        let at_least = started + SignedDuration::from_hours(at_the_stamp.max(0));
        assert!(noticed_at(&ns.get("ConfigMap/old")) >= at_least, "{at_the_stamp} {afterwards}");
    }
}
