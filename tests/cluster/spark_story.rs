//! A Spark application's life under the default policies.

use serde_json::json;
use testbed::*;

use crate::kube_gc;

fn sweep(ns: &TestNamespace) -> Report {
    let run = kube_gc("run --yes -p builtin:default -o json").inside(ns);
    run.succeeds().report().within(ns)
}

#[test]
fn takes_dependents_after_ten_minutes_and_the_driver_after_a_week() {
    let ns = ControlPlane::shared().namespace("spark");
    ns.seed(spark_application("stream", Status::running));
    let lost = pod("stream-exec-2").label("spark-role", "executor");
    ns.seed([lost.owned_by(&ns.get("Pod/stream-driver")).failed(ago("30d"))]);
    ns.seed([service("bystander"), secret("bystander"), config_map("bystander")]);
    let for_ever = ns.contents();
    let leftovers = || &ns.contents() - &for_ever;
    ns.seed(spark_application("etl", Status::running));

    let running = sweep(&ns);
    assert_eq!(running.deletes(), NOTHING);
    assert_eq!(running.keep_reasons()["Pod/stream-exec-2"], "ActiveOwner");

    ns.plane.succeed(&ns.get("Pod/etl-exec-1"));
    ns.plane.succeed(&ns.get("Pod/etl-driver"));
    ns.age("5m");
    let too_soon = sweep(&ns);
    assert_eq!(too_soon.deletes(), NOTHING);
    assert_eq!(too_soon.keep_reasons()["Secret/etl-keytab"], "NotDue");
    assert_eq!(leftovers().len(), 5);

    ns.age("5m");
    let ten_minutes = sweep(&ns);
    let dependents = ["Service/etl-svc", "Secret/etl-keytab", "ConfigMap/etl-conf"];
    assert_eq!(ten_minutes.delete_reasons(), each(dependents, "TTLAfterOwnerFinished"));
    assert_eq!(ten_minutes.results(), each(dependents, "deleted"));
    assert_eq!(leftovers(), set(["Pod/etl-driver", "Pod/etl-exec-1"]));

    ns.age("6d 23h");
    assert_eq!(sweep(&ns).results(), map([("Pod/etl-exec-1", "deleted")]));
    assert_eq!(leftovers(), set(["Pod/etl-driver"]));

    ns.age("1h");
    let a_week = sweep(&ns);
    assert_eq!(a_week.results(), map([("Pod/etl-driver", "deleted")]));
    assert_eq!(a_week.object("Pod/etl-driver")["rule"], "spark/drivers");
    assert_eq!(ns.contents(), for_ever);
}

#[test]
fn keeps_a_finished_driver_until_its_operator_calls_the_application_final() {
    let ns = ControlPlane::shared().namespace("spark-operator");
    let status = |state| json!({"applicationState": {"state": state}, "terminationTime": ago("8d")});
    let application =
        object("sparkoperator.k8s.io/v1beta2", "SparkApplication", "etl").with(json!({"status": status("SUCCEEDING")}));
    let mut objects = spark_application("etl", |pod| pod.succeeded(ago("8d")));
    objects[0] = objects[0].take().owned_by(&application);
    ns.seed([application]);
    ns.seed(objects);
    let everything = ns.contents();

    let succeeding = sweep(&ns);
    assert_eq!(succeeding.keep_reasons()["Pod/etl-driver"], "ActiveOwner");
    assert_eq!(ns.contents(), everything);

    ns.plane.patch_status(&ns.get("SparkApplication/etl"), status("COMPLETED"));
    assert_eq!(sweep(&ns).deletes(), everything);
    ns.settles_on([]);
}

#[test]
fn takes_the_service_of_a_driver_that_owns_an_ingress_for_its_ui_and_not_a_secret_that_another_ingress_uses() {
    let ns = ControlPlane::shared().namespace("spark-ui");
    ns.seed(spark_application("etl", |pod| pod.succeeded(ago("20m"))));
    for ingress in ["ui --rule=ui.example.org/*=etl-svc:4040", "site --rule=example.org/*=web:80,tls=etl-keytab"] {
        ns.plane.kubectl().words("create ingress").words(ingress).inside(&ns).succeeds();
    }
    ns.plane.patch(&ns.get("Ingress/ui"), json!({}).owned_by(&ns.get("Pod/etl-driver")));

    let report = sweep(&ns);

    assert_eq!(report.results(), each(["Service/etl-svc", "ConfigMap/etl-conf"], "deleted"));
    assert_eq!(report.keep_reasons()["Secret/etl-keytab"], "InUse");
}
