//! A cluster with 12,600 terminated pods, and a threshold of 12,500.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::Value;
use testbed::*;

use crate::kube_gc;

const PODS: usize = 12_600;
const NAMESPACES: [&str; 3] = ["ci", "data", "ml"];

/// The pods that finished first are drivers: the failed ones, and then the successful ones.
const FAILED_DRIVERS: usize = 5;
const DRIVERS: usize = 25;

fn threshold(max: usize) -> String {
    format!(
        "collect:
  - {{name: cap, match: {{kinds: [Pod]}}, threshold: {{max: {max}}}}}
preserve:
  - name: drivers
    match: {{kinds: [Pod], selector: spark-role=driver}}
    yieldsToThreshold: true
  - name: failed-drivers
    match: {{kinds: [Pod], selector: spark-role=driver, outcome: failed}}"
    )
}

/// In the order in which they finished, which is neither that of their names nor of their creation.
fn terminated_pods() -> Vec<Value> {
    let mut numbers: Vec<_> = (0..PODS).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut numbers);
    let first_created = ago("3d");
    let first_finished = ago("10h");
    let seconds = |count: usize| Duration::from_secs(count as u64);
    let pod = |(rank, number): (usize, usize)| {
        let pod = pod(&format!("pod-{number}"))
            .in_namespace(NAMESPACES[number % NAMESPACES.len()])
            .created(first_created + seconds(number));
        let at = first_finished + seconds(rank);
        match rank {
            ..FAILED_DRIVERS => pod.label("spark-role", "driver").failed(at),
            FAILED_DRIVERS..DRIVERS => pod.label("spark-role", "driver").succeeded(at),
            _ if number % 7 == 0 => pod.evicted(at),
            _ if number % 5 == 0 => pod.failed(at),
            _ => pod.succeeded(at),
        }
    };
    numbers.into_iter().enumerate().map(pod).collect()
}

/// `assert_eq!` would print thousands of names.
#[track_caller]
fn assert_same(actual: &BTreeSet<String>, expected: &BTreeSet<String>) {
    let extra = actual - expected;
    let missing = expected - actual;
    assert!(actual == expected, "extra: {extra:?}\nmissing: {missing:?}");
}

#[test]
fn takes_the_hundred_that_finished_first_and_preserved_drivers_last_or_never() {
    let plane = ControlPlane::borrow(Options::without_controllers());
    for name in NAMESPACES {
        let unfinished = [pod("running").running(), pod("pending")];
        plane.namespace_named(name).seed(unfinished);
    }
    let unfinished = plane.ids(&["Pod"]);
    let pods = terminated_pods();
    let by_age: Vec<_> = pods.iter().map(id).collect();
    plane.seed(pods);

    let run = kube_gc("run --yes -o json").on(&plane).spec(&threshold(12_500));
    let report = run.succeeds().report();
    let (drivers, others) = by_age.split_at(DRIVERS);
    let (oldest, newer) = others.split_at(100);
    assert_eq!(report.delete_reasons(), each(oldest, "OverThreshold"));
    assert_eq!(report.results(), each(oldest, "deleted"));
    let count = &report.json["thresholds"][0];
    assert_eq!([&count["before"], &count["after"]], [12_600, 12_500]);
    let left = set(drivers.iter().chain(newer).chain(&unfinished));
    assert_same(&plane.ids(&["Pod"]), &left);

    let plan = |max| {
        let plan = kube_gc("plan -o json").on(&plane).spec(&threshold(max));
        plan.succeeds().report()
    };
    let last = plan(DRIVERS - 3);
    let yielding = &drivers[FAILED_DRIVERS..];
    assert_same(&last.deletes(), &set(newer.iter().chain(&yielding[..3])));

    let never = plan(1);
    assert_same(&never.deletes(), &set(newer.iter().chain(yielding)));
    assert_eq!(never.warning_reasons(), set(["OverThreshold"]));

    let text = kube_gc("plan").on(&plane).succeeds().stdout;
    assert!(text.lines().count() < 100, "it takes more than a glance:\n{text}");
    assert!(text.replace(',', "").contains("2500"), "no headroom in:\n{text}");
}
