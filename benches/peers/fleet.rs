//! The clusters that are measured. Their pods are about 5 kB of JSON each.

use serde_json::{Value, json};
use testbed::*;

/// The count at which kube-controller-manager's collector starts.
pub const THRESHOLD: usize = 12_500;

/// The most pods that Kubernetes supports in a cluster.
pub const LARGEST: usize = 150_000;

/// How many pods a large cluster has in each namespace.
const PODS_A_NAMESPACE: usize = 1_500;

/// A plane with no controllers, holding these objects and their namespaces, and at rest.
pub fn plane_with(objects: impl IntoIterator<Item = Value>) -> ControlPlane {
    let plane = ControlPlane::start(Options::without_controllers());
    let mut namespaces = NOTHING;
    let mut last_pod = None;
    plane.seed(objects.into_iter().inspect(|object| {
        namespaces.extend(object["metadata"]["namespace"].as_str().map(str::to_owned));
        if object["kind"] == "Pod" {
            last_pod = Some(json!({"apiVersion": "v1", "kind": "Pod", "metadata": object["metadata"]}));
        }
    }));
    plane.seed(namespaces.iter().map(|name| object("v1", "Namespace", name)));
    last_pod.iter().for_each(|pod| wait_for_the_cache(&plane, pod));
    plane
}

pub fn wait_for_the_cache(plane: &ControlPlane, last_seeded: &Value) {
    let path = format!("{}?resourceVersion=0", plane.api.path_of(last_seeded));
    wait_until("the server's cache has caught up", || plane.api.get(&path).status == 200);
}

/// Seeded pods lie in etcd as JSON, which the server is slow to decode. An empty patch makes it
/// store each as protobuf, as in a real cluster. That takes as long as deleting them would.
pub fn store_as_protobuf(plane: &ControlPlane, pods: impl Iterator<Item = Value>) {
    let paths: Vec<_> = pods.map(|pod| plane.api.path_of(&pod)).collect();
    std::thread::scope(|threads| {
        for share in paths.chunks(paths.len().div_ceil(16)) {
            threads.spawn(|| share.iter().for_each(|path| drop(plane.api.patch(path, &json!({})).success())));
        }
    });
}

/// Succeeded two days ago or more, so the default policies take them all.
pub fn finished_pods(count: usize) -> impl Iterator<Item = Value> {
    let newest = ago("2d");
    (0..count).map(move |n| {
        let finished = newest - jiff::SignedDuration::from_secs(n as i64);
        let pod = pod(&format!("nightly-report-{:08x}-exec-{}", n / 10, n % 10))
            .in_namespace(&format!("team-{}", n / PODS_A_NAMESPACE))
            .label("spark-role", "executor")
            .label("spark-app-name", &format!("nightly-report-{}", n / 100))
            .label("spark-app-selector", &format!("spark-{:032x}", n / 10));
        padded(pod.succeeded(finished))
    })
}

/// Spark applications of ten pods, each with a Service, a ConfigMap and a Secret. One in ten has
/// finished, and twelve of its objects are due.
pub fn busy_applications(count: usize) -> impl Iterator<Item = Value> {
    busy_applications_in(0..count, PODS_A_NAMESPACE / 10, |_| ago("2d"))
}

/// The one in ten of [`busy_applications`].
pub fn finished_among_busy_applications(count: usize) -> impl Iterator<Item = Value> {
    busy_applications_in((0..count).step_by(10), PODS_A_NAMESPACE / 10, |_| ago("2d"))
}

/// The applications with these numbers, so many to a namespace.
pub fn busy_applications_in(
    numbers: impl IntoIterator<Item = usize>,
    in_each_namespace: usize,
    finished_at: impl Fn(usize) -> jiff::Timestamp,
) -> impl Iterator<Item = Value> {
    numbers.into_iter().flat_map(move |n| {
        let finished_at = finished_at(n);
        let state = move |pod: Value| if n % 10 == 0 { pod.succeeded(finished_at) } else { pod.running() };
        let mut objects = spark_application(&format!("nightly-report-{n:08x}"), state);
        let driver = objects[0].clone();
        let first = objects[1].clone();
        objects.extend((2..10).map(|index| {
            let executor = pod(&format!("nightly-report-{n:08x}-exec-{index}")).owned_by(&driver);
            state(executor.with(json!({"metadata": {"labels": first["metadata"]["labels"]}})))
        }));
        let namespace = format!("team-{}", n / in_each_namespace);
        objects.into_iter().map(move |object| match object["kind"] == "Pod" {
            true => {
                padded(object).with(json!({"spec": {"volumes": driver["spec"]["volumes"]}})).in_namespace(&namespace)
            }
            false => object.in_namespace(&namespace),
        })
    })
}

/// The number of `delete` verdicts in a JSON report.
pub fn deletes_in(outcome: &Outcome) -> usize {
    outcome.report().json["summary"]["delete"].as_u64().unwrap() as usize
}
