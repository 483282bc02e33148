//! The local clock is wrong, or the plan has grown old.

use std::thread::sleep;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use testbed::proxy::Verb;
use testbed::*;

use super::{due_pods, proxy, run, run_rules};

/// `just-due` and `nearly-due` are twelve hours either side of their TTL.
fn results_with_the_server_ahead_by(hours: i64) -> (Report, TestNamespace<'static>) {
    let ns = due_pods(["long-due"]);
    ns.seed([pod("just-due").succeeded(ago("36h")), pod("nearly-due").succeeded(ago("12h"))]);
    let proxy = proxy(move |request| {
        let date = now() + SignedDuration::from_hours(hours);
        request.forward().header("date", &date.strftime("%a, %d %b %Y %H:%M:%S GMT").to_string())
    });
    (run(&ns, &proxy).succeeds().report().within(&ns), ns)
}

#[test]
fn goes_by_the_servers_clock_when_the_local_one_is_a_day_fast() {
    let (report, ns) = results_with_the_server_ahead_by(-24);

    assert_eq!(report.results(), map([("Pod/long-due", "deleted")]));
    assert!(report.json["at"].as_str().unwrap().parse::<Timestamp>().unwrap() < ago("23h"));
    assert_eq!(ns.contents(), set(["Pod/just-due", "Pod/nearly-due", "Pod/busy"]));
}

#[test]
fn goes_by_the_local_clock_when_the_servers_is_a_day_fast() {
    let (report, ns) = results_with_the_server_ahead_by(24);

    assert_eq!(report.results(), each(["Pod/long-due", "Pod/just-due"], "deleted"));
    assert_eq!(ns.contents(), set(["Pod/nearly-due", "Pod/busy"]));
}

#[test]
fn makes_an_old_plan_again_and_the_new_one_can_only_shrink() {
    let ns = ControlPlane::shared().namespace("old-plan");
    let ages = [("first", "9d"), ("mounted-since", "8d"), ("last", "7d")];
    ns.seed(ages.map(|(name, age)| config_map(name).created(ago(age))));
    // No precondition on the ConfigMap can see that a pod has begun to use it.
    let volume = json!({"name": "conf", "configMap": {"name": "mounted-since"}});
    let newcomers = [pod("user").with(json!({"spec": {"volumes": [volume]}})).running(), config_map("due-since")];
    let newcomers = newcomers.map(|object| object.in_namespace(&ns.name));
    let proxy = proxy(move |request| {
        if request.is(Verb::Delete, "configmaps/first") {
            ControlPlane::shared().seed(newcomers.clone());
            sleep(Duration::from_secs(3));
        }
        request.forward()
    });

    let rule = "{name: old, match: {kinds: [ConfigMap], names: ['*']}, ttlAfterCreation: 1d}";
    let outcome = run_rules(&ns, &proxy, &[rule]).words("--concurrency 1 --max-plan-age 3s").succeeds();

    let results =
        [("ConfigMap/first", "deleted"), ("ConfigMap/mounted-since", "changed"), ("ConfigMap/last", "deleted")];
    assert_eq!(outcome.report().within(&ns).results(), map(results));
    assert_eq!(ns.contents(), set(["ConfigMap/mounted-since", "ConfigMap/due-since", "Pod/user"]));
}
