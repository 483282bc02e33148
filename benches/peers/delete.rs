//! Deleting 12,500 finished pods. Every contestant gets a fresh control plane with the same pods.

use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use reqwest::Method;
use testbed::*;

use crate::fleet::{THRESHOLD, finished_pods, plane_with, store_as_protobuf};
use crate::measure::{Cost, measure};
use crate::{Settings, bare, figures, kube_gc};

/// The bare loop runs in full at each, and its best counts. A sample is too noisy to choose by. Fewer are slower.
const CONCURRENCIES: [usize; 3] = [32, 64, 128];

/// At its default rate the collector would need ten minutes for all the pods.
const COLLECTOR_SAMPLE: Duration = Duration::from_secs(10);

pub fn beside_every_peer(settings: &Settings) {
    let count = settings.scaled(THRESHOLD);
    let [bare_loops @ .., ours] = Cost::medians(settings.rounds, |round| {
        let [few, more, most] = CONCURRENCIES.map(|concurrency| {
            let cost = emptying(count, |plane| bare::delete(plane, &bare::deletions(plane), concurrency));
            figures::cost(&format!("bare loop, {concurrency} at a time, round {round}"), count, cost);
            cost
        });
        let run = emptying(count, |plane| measure(kube_gc("run --yes -p builtin:default").on(plane)).0);
        figures::cost(&format!("kube-gc run, round {round}"), count, run);
        [few, more, most, run]
    });
    let collections = emptying(count, delete_collections);
    figures::cost("deletecollection", count, collections);
    let kubectl = emptying(count, |plane| {
        measure(plane.kubectl().words("delete pods -A --field-selector status.phase=Succeeded --wait=false")).0
    });
    figures::cost("kubectl delete --wait=false", count, kubectl);
    let (sampled, collector) = sample_the_collector(count);
    figures::cost(&format!("kube-controller-manager, a sample of {sampled} pods"), sampled, collector);

    let limit = bare_loops.iter().map(|cost| cost.seconds).fold(f64::INFINITY, f64::min);
    let ours = ours.seconds;
    figures::at_most("time, over the bare loop's", ours / limit, 1.1);
    figures::at_least("speed, over kubectl's", kubectl.seconds / ours, 2.5);
    figures::at_least("speed, over deletecollection's", collections.seconds / ours, 1.0);
    let extrapolated = collector.seconds * count as f64 / sampled as f64;
    figures::at_least("speed, over kube-controller-manager's", extrapolated / ours, 1.0);
}

fn emptying(count: usize, contestant: impl FnOnce(&ControlPlane) -> Cost) -> Cost {
    let plane = plane_with(finished_pods(count));
    store_as_protobuf(&plane, finished_pods(count));
    let cost = Cost::on(&plane, || contestant(&plane));
    assert_eq!(pods_left(&plane), 0, "the contestant left pods behind");
    cost
}

/// One request for each namespace, one after another, as a script would.
fn delete_collections(plane: &ControlPlane) -> Cost {
    let namespaces = plane.list("Namespace", None);
    Cost::of(|| {
        for namespace in namespaces {
            let name = namespace["metadata"]["name"].as_str().unwrap();
            let path = format!("/api/v1/namespaces/{name}/pods?fieldSelector=status.phase%3DSucceeded");
            let reply = plane.api.request(Method::DELETE, &path).send().unwrap();
            reply.error_for_status().unwrap().bytes().unwrap();
        }
    })
}

/// Timed from its first deletion, so its start-up is free. Its flags are the defaults.
fn sample_the_collector(count: usize) -> (usize, Cost) {
    let plane = plane_with(finished_pods(count + 1));
    let mut command = Command::new(Tool::controller_manager().path());
    command.env_clear().arg("--kubeconfig").arg(plane.kubeconfig());
    command.args(["--controllers=podgc", "--terminated-pod-gc-threshold=1", "--leader-elect=false", "--secure-port=0"]);
    let mut collector = Process::server(&mut command, &plane.scratch.join("collector.log"));
    collector.wait_until_ready("the collector", || pods_left(&plane) <= count);
    let start = Instant::now();
    while start.elapsed() < COLLECTOR_SAMPLE && pods_left(&plane) > 1 {
        sleep(Duration::from_millis(500));
    }
    let deleted = count + 1 - pods_left(&plane);
    (deleted, Cost { seconds: start.elapsed().as_secs_f64(), ..Cost::default() })
}

pub fn pods_left(plane: &ControlPlane) -> usize {
    let page = plane.api.get("/api/v1/pods?limit=1").success();
    let remaining = page["metadata"]["remainingItemCount"].as_u64().unwrap_or(0);
    page["items"].as_array().unwrap().len() + remaining as usize
}
