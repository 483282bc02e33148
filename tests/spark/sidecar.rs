//! A driver from a pod template, in which Spark's container does not have its usual name.

use testbed::*;

use crate::application::Application;
use crate::sweep;

const POLICIES: &[&str] = &["builtin:default"];

/// Spark's container is neither the first in the template nor called `spark-kubernetes-driver`.
const TEMPLATE: &str = "
apiVersion: v1
kind: Pod
spec:
  containers:
    - {name: log-shipper, image: example}
    - {name: etl, image: example}
";

fn start_with_sidecar<'a>(ns: &'a TestNamespace<'a>) -> Application<'a> {
    let files = Scratch::new();
    let template =
        format!("spark.kubernetes.driver.podTemplateFile={}", files.write("driver.yaml", TEMPLATE).display());
    Application::start(ns, &[&template, "spark.kubernetes.driver.podTemplateContainerName=etl"])
}

#[test]
fn takes_nothing_while_sparks_container_runs_even_if_the_sidecar_has_exited() {
    let ns = ControlPlane::shared().namespace("sidecar-exits");
    let app = start_with_sidecar(&ns);
    let everything = set([&app.driver, &app.service, &app.config_map]);

    ns.age("30d");
    assert_eq!(sweep(&ns, POLICIES).deletes(), NOTHING);

    app.exit_container("log-shipper");
    ns.age("30d");
    assert_eq!(sweep(&ns, POLICIES).deletes(), NOTHING);
    assert_eq!(ns.contents(), everything);
}

#[test]
fn takes_the_driver_a_week_after_sparks_container_exited_though_the_sidecar_runs() {
    let ns = ControlPlane::shared().namespace("sidecar-runs");
    let app = start_with_sidecar(&ns);
    // The week counts from the exit, not from the start.
    ns.age("30d");
    app.exit_container("etl");

    // The pod still runs, so it holds the ConfigMap that it mounts and the Service that selects it.
    ns.age("6d 23h");
    let too_soon = sweep(&ns, POLICIES);
    assert_eq!(too_soon.deletes(), NOTHING);
    let reasons = [(&app.driver, "NotDue"), (&app.service, "InUse"), (&app.config_map, "InUse")];
    assert_eq!(too_soon.keep_reasons(), map(reasons));

    ns.age("1h");
    let a_week = sweep(&ns, POLICIES);
    let reasons = [(&app.driver, "TTLAfterFinished"), (&app.service, "WithOwner"), (&app.config_map, "WithOwner")];
    assert_eq!(a_week.delete_reasons(), map(reasons));
    assert_eq!(a_week.object(&app.driver)["rule"], "spark/drivers");
    assert_eq!(a_week.results(), each([&app.driver, &app.service, &app.config_map], "terminating"));

    // A kubelet would now stop the sidecar, and then remove the pod.
    let driver = ns.get(&app.driver);
    assert!(driver["metadata"]["deletionTimestamp"].is_string(), "the driver is not terminating: {driver:#}");
    ns.plane.delete(&driver);
    ns.settles_on([]);
}
