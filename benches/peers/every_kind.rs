//! What the look at every kind costs a lean run, on a cluster with many operators and 50 ms a request.

use serde_json::{Value, json};
use testbed::*;

use crate::fleet::{deletes_in, plane_with};
use crate::measure::Cost;
use crate::reading::from_afar;
use crate::{Settings, figures, kube_gc};

const KINDS: usize = 300;
/// The other kinds are empty, as most are on a real cluster.
const KINDS_IN_USE: usize = 20;
const NAMESPACES: usize = 200;
const NAMESPACES_WITH_GARBAGE: usize = 5;
const CUSTOM_OBJECTS: usize = 20_000;

fn api_version(kind: usize) -> String {
    format!("group{}.example.org/v1", kind / 10)
}

pub fn install_crds(plane: &ControlPlane) {
    plane.install_crds(&Vec::from_iter((0..KINDS).map(|n| crd((&api_version(n), &format!("Kind{n}"))))));
}

/// Of about 2 kB. Each kind that is in use has as many in every namespace.
fn custom_object(number: usize, namespaces: usize) -> Value {
    let kind = (number / namespaces % KINDS_IN_USE) * (KINDS / KINDS_IN_USE);
    let settings = (0..40).map(|n| (format!("setting-{n}"), json!(format!("{:032x}", fastrand::u128(..)))));
    object(&api_version(kind), &format!("Kind{kind}"), &format!("custom-{number}"))
        .with(json!({"spec": serde_json::Map::from_iter(settings)}))
        .in_namespace(&format!("team-{}", number % namespaces))
}

fn in_team(team: usize, objects: Vec<Value>) -> impl Iterator<Item = Value> {
    objects.into_iter().map(move |object| object.in_namespace(&format!("team-{team}")))
}

/// Seven objects are due in each.
fn garbage() -> impl Iterator<Item = Value> {
    (0..NAMESPACES_WITH_GARBAGE).flat_map(|team| {
        let application = spark_application("etl", |pod| pod.succeeded(ago("8d")));
        in_team(team, [application, job_with_pod("batch", |it| it.succeeded(ago("2d")))].concat())
    })
}

pub fn with_many_crds(settings: &Settings) {
    let namespaces = settings.scaled(NAMESPACES).max(NAMESPACES_WITH_GARBAGE);
    let plane = plane_with((0..namespaces).flat_map(|team| in_team(team, spark_application("live", Status::running))));
    install_crds(&plane);
    let count = settings.scaled(CUSTOM_OBJECTS);
    plane.seed((0..count).map(|number| custom_object(number, namespaces)));
    let size = custom_object(0, namespaces).to_string().len();
    println!("  {KINDS} CRDs, and {count} custom objects of {size} bytes in {namespaces} namespaces");
    let run = || from_afar(&plane, kube_gc("run --yes --lean -p builtin:default -o json"));

    let (cost, traffic, outcome) = run();
    assert_eq!(deletes_in(&outcome), 0);
    figures::cost("kube-gc run --lean, nothing due", count, cost);
    figures::traffic(traffic);

    let traffic = std::cell::Cell::new(traffic);
    let [cost] = Cost::medians(settings.rounds.max(3), |_| {
        plane.seed(garbage());
        let (cost, latest, outcome) = run();
        assert_eq!(deletes_in(&outcome), NAMESPACES_WITH_GARBAGE * 7);
        traffic.set(latest);
        [cost]
    });
    figures::cost(&format!("the same, with garbage in {NAMESPACES_WITH_GARBAGE} namespaces"), count, cost);
    figures::traffic(traffic.get());
    figures::at_most("seconds", cost.seconds, 6.0);
    figures::at_most("requests", traffic.get().requests as f64, 1000.0);
    figures::at_most("replies, MB", traffic.get().megabytes, 12.0);
    figures::at_most("peak memory, MB", cost.peak_megabytes, 60.0);
}
