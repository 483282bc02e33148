//! Surveying the largest cluster that Kubernetes supports.

use serde_json::json;
use testbed::*;

use crate::fleet::{LARGEST, busy_applications, finished_pods, plane_with, wait_for_the_cache};
use crate::measure::measure;
use crate::reading::from_afar;
use crate::{Settings, every_kind, figures, kube_gc};

const REQUESTS: usize = 100_000;

pub fn at_the_largest(settings: &Settings) {
    let pods = settings.scaled(LARGEST);
    let applications = settings.scaled(LARGEST / 10);
    survey(&plane_with(finished_pods(pods)), pods, pods);
    survey(&plane_with(busy_applications(applications)), applications * 10, applications.div_ceil(10) * 10);
}

fn survey(plane: &ControlPlane, pods: usize, finished: usize) {
    let (cost, outcome) = measure(kube_gc("survey -o json").on(plane));
    let survey = outcome.report().json;
    assert_eq!(survey["terminatedPods"]["count"], finished);
    assert_eq!(survey["totals"]["objects"], finished);
    figures::cost(&format!("kube-gc survey, {pods} pods, {finished} finished"), pods, cost);
    figures::at_most("peak memory, MB", cost.peak_megabytes, 200.0);
}

/// With 50 ms a request.
pub fn with_a_crowded_kind(settings: &Settings) {
    let count = settings.scaled(REQUESTS);
    let plane = plane_with(busy_applications(100));
    let survey = || from_afar(&plane, kube_gc("survey -o json"));
    let (plain, traffic, _) = survey();
    figures::cost("kube-gc survey, 1,000 pods", 1000, plain);
    figures::traffic(traffic);

    every_kind::install_crds(&plane);
    let spec =
        json!({"spec": {"signerName": "example.org/signer", "request": "AAAA".repeat(150), "usages": ["client auth"]}});
    let request =
        |n| object("certificates.k8s.io/v1", "CertificateSigningRequest", &format!("csr-{n}")).with(spec.clone());
    plane.seed((0..count).map(request));
    wait_for_the_cache(&plane, &request(count - 1));
    let (crowded, traffic, outcome) = survey();
    assert_eq!(outcome.report().json["largestKinds"][0]["objects"], count);
    figures::cost(&format!("the same with 300 CRDs and {count} signing requests"), count, crowded);
    figures::traffic(traffic);
    figures::at_most("seconds more", crowded.seconds - plain.seconds, 5.0);
    figures::at_most("MB more", crowded.peak_megabytes - plain.peak_megabytes, 20.0);
}
