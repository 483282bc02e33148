//! `kubectl apply -k`, through to the garbage being gone.

use serde_json::{Value, json};
use testbed::{ControlPlane, Manifest, Receiver, config_map, object};

use crate::kube_gc;
use crate::rig::cluster::{self, SWEPT, litter, remains, scheduled_pod};
use crate::rig::kubelet::Kubelet;
use crate::rig::{checkout, render};

/// Applies the folder, and returns the first pod of its CronJob.
fn apply(plane: &ControlPlane, folder: &str) -> Value {
    let apply = plane.kubectl().words("apply --warnings-as-errors -k");
    apply.arg(checkout::path(folder)).succeeds();
    let namespace = plane.get("Namespace", "", "kube-gc").unwrap();
    let profile = &namespace["metadata"]["labels"]["pod-security.kubernetes.io/enforce"];
    assert_eq!(profile, "restricted");
    scheduled_pod(plane, "kube-gc", "kube-gc")
}

#[test]
fn the_cron_job_sweeps_the_cluster_with_the_default_policies() {
    let plane = cluster::plane();
    let data = plane.namespace("data");
    litter(&data);
    let pod = apply(&plane, "deploy");

    let outcome = Kubelet::new(&plane).run(&pod).exited(0);

    assert_eq!(remains(&data), SWEPT);
    cluster::wait_until_job_completes(&plane, &pod);
    let message = cluster::termination_message(&plane, &pod);
    assert_eq!(Some(message.trim()), outcome.stdout.lines().last());
}

#[test]
fn an_overlay_adds_policies_from_a_config_map() {
    let plane = cluster::plane();
    let ci = plane.namespace_named("ci");
    let data = plane.namespace("data");
    litter(&ci);
    litter(&data);
    let pod = apply(&plane, "deploy/overlays/own-policies");

    Kubelet::new(&plane).run(&pod).exited(0);

    assert_eq!(remains(&ci), ["Pod/busy", "Pod/driver"]);
    assert_eq!(remains(&data), SWEPT);
}

#[test]
fn an_overlay_gives_notice_and_takes_the_webhook_from_a_secret() {
    let plane = cluster::plane();
    let chat = Receiver::start();
    let data = plane.namespace("data");
    data.seed([config_map("old").label("purpose", "scratch")]);
    let pod = apply(&plane, "deploy/overlays/notify");
    let webhooks =
        object("v1", "Secret", "kube-gc-webhooks").with(json!({"stringData": {"PLATFORM_WEBHOOK": chat.url()}}));
    plane.create(webhooks.in_namespace("kube-gc"));

    Kubelet::new(&plane).run(&pod).exited(0);

    assert!(chat.only_slack_text().starts_with("kube-gc on production: 1 object to be deleted"));
    assert_eq!(data.get("ConfigMap/old")["metadata"]["labels"]["kube-gc/notice"], "pending");
}

#[test]
fn an_overlay_archives_to_a_volume() {
    let plane = cluster::plane();
    let data = plane.namespace("data");
    litter(&data);
    let pod = apply(&plane, "deploy/overlays/archive-volume");
    let kubelet = Kubelet::new(&plane);

    kubelet.run(&pod).exited(0);

    assert_eq!(remains(&data), SWEPT);
    let why = kube_gc("why pod/old --archive").arg(kubelet.claim("kube-gc-archive"));
    let story = why.inside(&data).succeeds().stdout;
    assert!(story.contains("terminated-pods/finished"), "{story}");
}

#[test]
fn an_overlay_names_a_bucket_and_its_credentials() {
    let objects = render::kustomize("deploy/overlays/archive-bucket");
    let spec = render::pod_spec(&objects);
    let base = render::kustomize("deploy");
    let mut expected = render::arguments(render::pod_spec(&base));
    expected.push("--archive=s3://your-bucket/kube-gc");
    assert_eq!(render::arguments(spec), expected);
    let credentials = json!([{"secretRef": {"name": "kube-gc-archive"}}]);
    assert_eq!(spec["containers"][0]["envFrom"], credentials);
}

#[test]
fn a_run_stops_itself_before_kubernetes_would_and_leaves_no_garbage() {
    let objects = render::kustomize("deploy");
    let cron_job = &render::only(&objects, "CronJob")["spec"];
    let job = &cron_job["jobTemplate"]["spec"];
    let arguments = render::arguments(render::pod_spec(&objects));
    let deadline = arguments.iter().find_map(|it| it.strip_prefix("--deadline="));
    let deadline = humantime::parse_duration(deadline.unwrap()).unwrap();
    assert!(deadline.as_secs() + 60 <= job["activeDeadlineSeconds"].as_u64().unwrap());
    assert_eq!(cron_job["concurrencyPolicy"], "Forbid");
    assert_eq!(job["template"]["spec"]["restartPolicy"], "Never");
    assert_eq!(job["ttlSecondsAfterFinished"], 86400);
}
