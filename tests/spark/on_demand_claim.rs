//! A driver with no template, for which Spark creates a claim.

use testbed::*;

use crate::application::{Application, the_only};
use crate::sweep;

const POLICIES: &[&str] = &["builtin:default", "builtin:unused-claims"];

const ON_DEMAND_CLAIM: &[&str] = &[
    "spark.kubernetes.driver.volumes.persistentVolumeClaim.scratch.options.claimName=OnDemand",
    "spark.kubernetes.driver.volumes.persistentVolumeClaim.scratch.options.storageClass=standard",
    "spark.kubernetes.driver.volumes.persistentVolumeClaim.scratch.options.sizeLimit=1Gi",
    "spark.kubernetes.driver.volumes.persistentVolumeClaim.scratch.mount.path=/scratch",
    // Spark otherwise asks for ReadWriteOncePod, which the oldest supported Kubernetes refuses.
    "spark.kubernetes.legacy.useReadWriteOnceAccessMode=true",
];

#[test]
fn takes_dependents_after_ten_minutes_and_the_claim_only_with_the_driver() {
    // That controller removes a deleted claim's finalizer once no scheduled pod names the claim.
    let plane = ControlPlane::start(Options::with_controllers(&["pvc-protection"]));
    let ns = plane.namespace("claim");
    let app = Application::start(&ns, ON_DEMAND_CLAIM);
    let claim = the_only(&ns, "PersistentVolumeClaim");
    plane.succeed(&ns.get(&app.driver));

    ns.age("5m");
    assert_eq!(sweep(&ns, POLICIES).deletes(), NOTHING);
    assert_eq!(ns.contents(), set([&app.driver, &app.service, &app.config_map, &claim]));

    ns.age("5m");
    let ten_minutes = sweep(&ns, POLICIES);
    let dependents = [&app.service, &app.config_map];
    assert_eq!(ten_minutes.delete_reasons(), each(dependents, "TTLAfterOwnerFinished"));
    assert_eq!(ten_minutes.results(), each(dependents, "deleted"));
    assert_eq!(ns.contents(), set([&app.driver, &claim]));

    // The claim has been due since the first hour.
    ns.age("6d 23h");
    let too_soon = sweep(&ns, POLICIES);
    assert_eq!(too_soon.deletes(), NOTHING);
    assert_eq!(too_soon.keep_reasons(), map([(&app.driver, "NotDue"), (&claim, "InUse")]));
    assert_eq!(ns.contents(), set([&app.driver, &claim]));

    ns.age("1h");
    let a_week = sweep(&ns, POLICIES);
    assert_eq!(a_week.deletes(), set([&app.driver, &claim]));
    ns.settles_on([]);
}
