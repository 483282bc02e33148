//! A run with `--lean` beside a full one, on a busy cluster with little garbage.

use serde_json::Value;
use testbed::*;

use crate::fleet::{busy_applications_in, deletes_in, plane_with, wait_for_the_cache};
use crate::measure::{Cost, Traffic, measure};
use crate::{Settings, figures, kube_gc};

const APPLICATIONS: usize = 5_000;
/// One of them has finished.
const APPLICATIONS_A_NAMESPACE: usize = 10;

/// In one namespace of a hundred, the finished application is due. In the others it finished just now.
pub fn beside_a_full_run(settings: &Settings) {
    let applications = settings.scaled(APPLICATIONS);
    let is_due = |application: usize| application.is_multiple_of(100 * APPLICATIONS_A_NAMESPACE);
    // The benchmark takes minutes, during which they must not become due.
    let in_an_hour = now() + jiff::SignedDuration::from_hours(1);
    let objects = |numbers: Vec<usize>| {
        let finished_at = move |application| if is_due(application) { ago("2d") } else { in_an_hour };
        busy_applications_in(numbers, APPLICATIONS_A_NAMESPACE, finished_at)
    };
    let all = Vec::from_iter(0..applications);
    let due = Vec::from_iter((0..applications).filter(|it| is_due(*it)));
    let plane = plane_with(objects(all));
    println!("  {} pods in {} namespaces; something is due in {}", applications * 10, applications / 10, due.len());

    let run = |flag: &str| {
        let garbage: Vec<Value> = objects(due.clone()).collect();
        plane.seed(garbage.clone());
        wait_for_the_cache(&plane, garbage.iter().rfind(|object| object["kind"] == "Pod").unwrap());
        kube_gc("run --yes -p builtin:default -o json").words(flag)
    };
    let timed = |flag| {
        let run = run(flag).on(&plane);
        Cost::on(&plane, || {
            let (cost, outcome) = measure(run);
            assert_eq!(deletes_in(&outcome), due.len() * 12);
            cost
        })
    };
    let [full, lean] = Cost::medians(settings.rounds.max(3), |_| ["", "--lean"].map(timed));
    let [full_traffic, lean_traffic] = ["", "--lean"].map(|flag| Traffic::of(&plane, run(flag)));

    for (what, cost, traffic) in [("kube-gc run", full, full_traffic), ("kube-gc run --lean", lean, lean_traffic)] {
        figures::cost(what, applications * 13, cost);
        figures::traffic(traffic);
    }
    let bytes = lean_traffic.megabytes / full_traffic.megabytes;
    let cpu = lean.server_seconds / full.server_seconds;
    figures::at_most("bytes, over a full run's", bytes, 0.2);
    figures::at_most("the servers' CPU, over a full run's (etcd 3.5)", cpu, 0.33);
    figures::at_most("the same (etcd 3.4)", cpu, 2.0);
}
