//! `helm install` of the chart, through to the garbage being gone.

use serde_json::{Value, json};
use testbed::{ControlPlane, Invocation, Manifest, Receiver, TestNamespace, ago, config_map, object, set};

use crate::kube_gc;
use crate::rig::cluster::{self, LITTER, SWEPT, litter, remains, restricted_namespace};
use crate::rig::kubelet::Kubelet;
use crate::rig::pushgateway::Pushgateway;
use crate::rig::{checkout, render};

fn install(namespace: &TestNamespace, values: &str) -> Invocation {
    let helm = namespace.plane.helm().words("install kube-gc --values=-");
    let helm = helm.arg(checkout::path("deploy/chart"));
    helm.stdin(values).inside(namespace)
}

fn first_pod(namespace: &TestNamespace) -> Value {
    cluster::scheduled_pod(namespace.plane, &namespace.name, "kube-gc")
}

#[test]
fn with_no_values_it_sweeps_the_cluster_and_uninstalls_cleanly() {
    let plane = cluster::plane();
    let home = restricted_namespace(&plane, "ops");
    let data = plane.namespace("data");
    litter(&data);
    install(&home, "").succeeds();
    let pod = first_pod(&home);

    Kubelet::new(&plane).run(&pod).exited(0);

    assert_eq!(remains(&data), SWEPT);
    cluster::wait_until_job_completes(&plane, &pod);
    let uninstall = plane.helm().words("uninstall kube-gc");
    uninstall.inside(&home).succeeds();
    home.settles_on(["ConfigMap/kube-root-ca.crt"]);
    assert_eq!(plane.get("ClusterRole", "", "ops:kube-gc"), None);
}

#[test]
fn it_gives_notice_and_takes_the_webhook_from_a_secret() {
    let plane = cluster::plane();
    let chat = Receiver::start();
    let home = restricted_namespace(&plane, "ops");
    let data = plane.namespace("data");
    data.seed([config_map("old").label("purpose", "scratch")]);
    home.create(object("v1", "Secret", "webhooks").with(json!({"stringData": {"DATA": chat.url()}})));
    let policy = checkout::read("deploy/overlays/notify/policies/scratch.yaml");
    let role = render::documents(&kube_gc("rbac").policy(&policy).succeeds().stdout).remove(0);
    let targets =
        json!([{"name": "data", "format": "json", "urlFromEnv": "DATA", "namespaces": {"include": ["data-*"]}}]);
    let values = json!({
        "policies": {"inline": {"scratch": policy}},
        "rbac": {"extraRules": role["rules"]},
        "notify": {"cluster": "prod", "secret": "webhooks", "targets": targets},
        "events": true,
    });
    install(&home, &values.to_string()).succeeds();

    Kubelet::new(&plane).run(&first_pod(&home)).exited(0);

    assert_eq!(chat.only_message()["cluster"], "prod");
    assert_eq!(data.get("ConfigMap/old")["metadata"]["labels"]["kube-gc/notice"], "pending");
}

#[test]
fn report_only_pushes_metrics_and_may_not_delete() {
    let plane = cluster::plane();
    let gateway = Pushgateway::start();
    let home = restricted_namespace(&plane, "ops");
    let data = plane.namespace("data");
    litter(&data);
    let values = json!({"reportOnly": true, "events": true, "pushgateway": gateway.url()});
    install(&home, &values.to_string()).succeeds();

    let outcome = Kubelet::new(&plane).run(&first_pod(&home)).exited(0);

    assert!(outcome.stdout.contains("spark/driver-dependents"));
    assert_eq!(gateway.value("kube_gc_dry_run"), 1.0);
    assert_eq!(gateway.value("kube_gc_unreadable_kinds"), 0.0);
    let account = plane.kubeconfig_for(&plane.service_account("ops", "kube-gc"));
    let delete = plane.kubectl().words("delete pod old").inside(&data);
    delete.kubeconfig(account).exits(1).complains("Forbidden");
    assert_eq!(remains(&data), LITTER);
}

#[test]
fn a_namespace_s_administrator_installs_it_for_that_namespace_alone() {
    let plane = cluster::plane();
    let home = restricted_namespace(&plane, "tenant");
    let other = plane.namespace("other");
    litter(&home);
    litter(&other);
    let alice = plane.user("alice");
    plane.grant(&alice, Some("tenant"), &["*"], &["*.*"]);
    let helm = install(&home, "{singleNamespace: true, events: true}");
    helm.kubeconfig(plane.kubeconfig_for(&alice)).succeeds();

    Kubelet::new(&plane).run(&first_pod(&home)).exited(0);

    assert_eq!(remains(&home), SWEPT);
    assert_eq!(remains(&other), LITTER);
    let events = plane.list("Event", Some("tenant")).into_iter();
    let events = events.filter(|event| event["reason"] == "GarbageCollected");
    assert_eq!(events.count(), 3, "one for each rule that deleted");
    let account = plane.kubeconfig_for(&plane.service_account("tenant", "kube-gc"));
    let list = plane.kubectl().words("get pods").inside(&other);
    list.kubeconfig(account).exits(1).complains("Forbidden");
}

#[test]
fn runs_an_inline_policy_with_extra_rules_and_archives_to_a_volume() {
    let plane = cluster::plane();
    let home = restricted_namespace(&plane, "ops");
    let data = plane.namespace("data");
    litter(&data);
    let scratch = |name| config_map(name).label("purpose", "scratch");
    data.seed([scratch("stale"), scratch("fresh").created(ago("1h"))]);
    home.create(object("v1", "PersistentVolumeClaim", "logs").with(json!({"spec": {
        "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}},
    }})));
    let values = "
        policies:
          builtin: [terminated-pods]
          inline:
            scratch:
              collect:
                - name: stale
                  match: {kinds: [ConfigMap], selector: purpose=scratch}
                  ttlAfterCreation: 2d
        rbac:
          extraRules:
            - {apiGroups: [''], resources: [configmaps], verbs: [get, list, delete]}
            # They can use a ConfigMap that has no owner.
            - {apiGroups: [''], resources: [podtemplates], verbs: [list]}
            - {apiGroups: [apps], resources: [controllerrevisions], verbs: [list]}
            - {apiGroups: [networking.k8s.io], resources: [ingressclasses], verbs: [list]}
            - {apiGroups: [admissionregistration.k8s.io], resources: [validatingadmissionpolicybindings], verbs: [list]}
        archive:
          volume: {persistentVolumeClaim: {claimName: logs}}";
    install(&home, values).succeeds();
    let kubelet = Kubelet::new(&plane);

    kubelet.run(&first_pod(&home)).exited(0);

    let config_maps = set(["ConfigMap/fresh", "ConfigMap/kube-root-ca.crt"]);
    assert_eq!(data.contents_of(&["ConfigMap"]), config_maps);
    let mut expected = LITTER.to_vec();
    expected.retain(|id| *id != "Pod/old");
    assert_eq!(remains(&data), expected);
    let why = kube_gc("why configmap/stale --archive").arg(kubelet.claim("logs"));
    let story = why.inside(&data).succeeds().stdout;
    assert!(story.contains("scratch/stale"), "{story}");
}

#[test]
fn the_server_accepts_every_pod_setting_under_the_restricted_profile() {
    let plane = ControlPlane::shared();
    let home = plane.namespace("settings");
    let warn = json!({"metadata": {"labels": {"pod-security.kubernetes.io/warn": "restricted"}}});
    plane.patch(&home.itself(), warn);
    let settings = json!({
        "imagePullSecrets": [{"name": "registry"}],
        "nodeSelector": {"kubernetes.io/os": "linux", "pool": "system"},
        "tolerations": [{"key": "dedicated", "operator": "Exists"}],
        "affinity": {"podAntiAffinity": {}},
        "priorityClassName": "low",
    });
    let values = settings.clone().with(json!({
        "suspend": true, "timeZone": "Europe/Paris", "schedule": "@hourly",
        "podLabels": {"team": "ops"}, "podAnnotations": {"note": "true"},
        "env": [{"name": "NO_COLOR", "value": "1"}],
        "extraVolumes": [{"name": "metrics", "emptyDir": {}}],
        "extraVolumeMounts": [{"name": "metrics", "mountPath": "/metrics"}],
        "singleNamespace": true,
    }));
    let template = render::template_chart(&values.to_string()).args(["-n", &home.name]);
    let apply = plane.kubectl().words("apply --warnings-as-errors -f -");
    apply.stdin(template.succeeds().stdout).succeeds();

    let stored = &home.get("CronJob/kube-gc")["spec"];
    let template = &stored["jobTemplate"]["spec"]["template"];
    let container = &template["spec"]["containers"][0];
    for key in ["suspend", "timeZone", "schedule"] {
        assert_eq!(stored[key], values[key]);
    }
    for (key, value) in settings.as_object().unwrap() {
        assert_eq!(template["spec"][key], *value);
    }
    assert_eq!(template["metadata"]["labels"]["team"], "ops");
    assert_eq!(template["metadata"]["annotations"], values["podAnnotations"]);
    assert_eq!(template["spec"]["volumes"], values["extraVolumes"]);
    assert_eq!(container["volumeMounts"], values["extraVolumeMounts"]);
    assert_eq!(container["env"], values["env"]);
}
