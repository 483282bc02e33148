//! Reads that are many, slow or large.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use testbed::proxy::Proxy;
use testbed::*;

use crate::fleet::{deletes_in, plane_with, wait_for_the_cache};
use crate::measure::{Cost, Traffic, measure};
use crate::{Settings, figures, kube_gc};

const LATENCY: Duration = Duration::from_millis(50);

/// Through a proxy that delays every request.
pub fn from_afar(plane: &ControlPlane, invocation: Invocation) -> (Cost, Traffic, Outcome) {
    let proxy = Proxy::start(plane, |request| {
        sleep(LATENCY);
        request.forward()
    });
    let mut outcome = None;
    let cost = Cost::on(plane, || {
        let (cost, ended) = measure(invocation.kubeconfig(proxy.kubeconfig()));
        outcome = Some(ended);
        cost
    });
    (cost, Traffic::through(&proxy), outcome.unwrap())
}

fn tenant(name: &str) -> impl Iterator<Item = serde_json::Value> + use<> {
    let name = name.to_owned();
    spark_application("etl", |pod| pod.succeeded(ago("2h"))).into_iter().map(move |object| object.in_namespace(&name))
}

/// Each holds an application, and one object of a custom kind. No controller empties them afterwards.
pub fn due_namespaces(settings: &Settings) {
    let namespaces = settings.scaled(200);
    let kinds = settings.scaled(300);
    let plane = plane_with([]);
    let group = |kind: usize| format!("group{}.example.org/v1", kind / 10);
    plane.install_crds(&Vec::from_iter((0..kinds).map(|n| crd((&group(n), &format!("Kind{n}"))))));
    for (n, name) in (0..namespaces).map(|n| format!("preview-{n}")).enumerate() {
        plane.seed([object("v1", "Namespace", &name).label("environment", "preview")]);
        let custom = object(&group(n % kinds), &format!("Kind{}", n % kinds), "custom").in_namespace(&name);
        plane.seed(tenant(&name).chain([custom]));
    }

    let (cost, traffic, outcome) = from_afar(&plane, kube_gc("run --yes -p builtin:preview-namespaces -o json"));

    assert_eq!(outcome.report().json["summary"]["results"], json!({"terminating": namespaces * 7}));
    figures::cost(&format!("kube-gc run, {namespaces} due Namespaces, {kinds} CRDs"), namespaces, cost);
    figures::traffic(traffic);
    figures::at_most("seconds", cost.seconds, 60.0);
}

pub fn many_namespace_flags(settings: &Settings) {
    let names: Vec<_> = (0..settings.scaled(30)).map(|n| format!("team-{n}")).collect();
    let plane = plane_with(names.iter().flat_map(|name| tenant(name)));

    let (cost, traffic, outcome) =
        from_afar(&plane, kube_gc("plan -o json").args(names.iter().flat_map(|it| ["-n", it])));

    assert_eq!(deletes_in(&outcome), names.len() * 4);
    figures::cost(&format!("kube-gc plan, {} -n flags", names.len()), names.len(), cost);
    figures::traffic(traffic);
    figures::at_most("seconds", cost.seconds, 3.0);
}

/// The default policies read Workflows because they own pods.
pub fn large_objects(settings: &Settings) {
    let count = settings.scaled(1_000);
    let plane = plane_with([pod("first").in_namespace("argo")]);
    plane.install_crds(&[crd(("argoproj.io/v1alpha1", "Workflow"))]);
    let node =
        |n| (format!("node-{n}"), json!({"phase": "Succeeded", "outputs": fastrand::u128(..).to_string().repeat(50)}));
    let status =
        json!({"phase": "Succeeded", "finishedAt": ago("2d"), "nodes": serde_json::Map::from_iter((0..500).map(node))});
    for n in 0..count {
        let workflow = object("argoproj.io/v1alpha1", "Workflow", &format!("flow-{n}")).with(json!({"status": status}));
        let workflow = workflow.label("workflows.argoproj.io/completed", "true");
        let step = pod(&format!("flow-{n}-step")).owned_by(&workflow).succeeded(ago("2d"));
        plane.seed([workflow, step].map(|object| object.in_namespace("argo")));
    }
    let last = object("argoproj.io/v1alpha1", "Workflow", &format!("flow-{}", count - 1));
    wait_for_the_cache(&plane, &last.in_namespace("argo"));

    let cost = Cost::on(&plane, || {
        let (cost, outcome) = measure(kube_gc("plan -o json").on(&plane));
        assert_eq!(deletes_in(&outcome), count);
        cost
    });

    figures::cost(&format!("kube-gc plan, {count} Workflows of {} bytes", status.to_string().len()), count, cost);
    figures::at_most("peak memory, MB", cost.peak_megabytes, 100.0);

    // A Workflow that has not finished could mention the Secret, so each is searched.
    let running = json!({"spec": {"templates": status["nodes"], "key": "named"}, "status": {"phase": "Running"}});
    for n in 0..count {
        let workflow = object("argoproj.io/v1alpha1", "Workflow", &format!("flow-{n}")).with(running.clone());
        plane.seed([workflow.in_namespace("argo")]);
    }
    plane.seed(["named", "spare"].map(|name| secret(name).annotation("kube-gc/ttl", "1d").in_namespace("argo")));
    let cost = Cost::on(&plane, || {
        let (cost, outcome) = measure(kube_gc("plan -o json -p builtin:expiry-marks").on(&plane));
        assert_eq!(outcome.report().deletes(), set(["Secret/argo/spare"]));
        cost
    });

    figures::cost("kube-gc plan, searching as many for mentions", count, cost);
    figures::at_most("peak memory, MB", cost.peak_megabytes, 100.0);
}
