//! Surveying the largest cluster that Kubernetes supports.

use testbed::ControlPlane;

use crate::fleet::{LARGEST, busy_applications, finished_pods, plane_with};
use crate::measure::measure;
use crate::{Settings, figures, kube_gc};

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
