//! The references among Kubernetes' own kinds, other than those of a live pod.

use serde_json::{Value, json};

use super::every;
use crate::harness::*;

const KINDS: &str = "Secret, ConfigMap, PersistentVolumeClaim, PersistentVolume, ServiceAccount, Service";
const ROUTES: [&str; 5] = ["HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"];
const ADMISSION: &str = "admissionregistration.k8s.io";

/// Takes every object of these kinds that is called `x` or `y`, unless a reference that kube-gc knows holds it.
fn x_and_y() -> Policy {
    collect(&format!("match: {{kinds: [{KINDS}], names: [x, y]}}, ttlAfterCreation: 1h, ignoreGuards: [Mentioned]"))
}

/// An object called `user`, with these fields.
fn user(kind: &str, fields: Value) -> Object {
    let fields = fields.as_object().unwrap().iter();
    fields.fold(object(kind, "user"), |user, (key, value)| user.with(key, value.clone()))
}

/// Each referrer of something called `x` in `ns`, with the kinds that it holds.
fn referrers() -> Vec<(&'static str, Object)> {
    let x = json!({"name": "x"});
    let far = json!({"name": "x", "namespace": "ns"});
    let claim = json!({"kind": "PersistentVolumeClaim", "name": "x"});
    let account = json!({"kind": "ServiceAccount", "name": "x", "namespace": "ns"});
    let template = json!({"spec": {"volumes": [{"configMap": x}]}});
    let ingress = |spec: Value| user("Ingress.networking.k8s.io", json!({"spec": spec}));
    let gateway = |kind: &str, spec: Value| user(&format!("{kind}.gateway.networking.k8s.io"), json!({"spec": spec}));
    let binding =
        |kind: &str, subject| user(&format!("{kind}.rbac.authorization.k8s.io"), json!({"subjects": [subject]}));
    let class = |parameters: Value| user("StorageClass.storage.k8s.io", json!({"parameters": parameters}));
    let volume = |spec: Value| user("PersistentVolume", json!({"spec": spec}));
    let stateful = |spec: Value| user("StatefulSet", json!({"spec": spec}));
    let secret = json!({"kind": "Secret", "name": "x", "namespace": "ns"});
    let config = json!({"kind": "ConfigMap", "name": "x"});
    let mut all = vec![
        ("ConfigMap", user("ReplicaSet", json!({"spec": {"replicas": 0, "template": template}}))),
        ("ConfigMap", user("ReplicationController", json!({"spec": {"template": template}}))),
        ("ConfigMap", user("ControllerRevision.apps", json!({"data": {"spec": {"template": template}}}))),
        ("ConfigMap", user("PodTemplate", json!({"template": template}))),
        ("Service", stateful(json!({"serviceName": "x"}))),
        ("PersistentVolumeClaim", stateful(json!({"volumeClaimTemplates": [{"spec": {"dataSource": claim}}]}))),
        ("PersistentVolume", stateful(json!({"volumeClaimTemplates": [{"spec": {"volumeName": "x"}}]}))),
        ("Service", pod("user").spec(json!({"subdomain": "x"}))),
        ("Secret", pod("user").spec(json!({"volumes": [{"csi": {"volumeAttributes": {"secretName": "x"}}}]}))),
        ("Secret", pod("user").spec(json!({"volumes": [{"flexVolume": {"options": {"secretName": "x"}}}]}))),
        (
            "PersistentVolumeClaim",
            pod("user").spec(json!({"volumes": [{"csi": {"volumeAttributes": {"claimName": "x"}}}]})),
        ),
        ("Secret", volume(json!({"csi": {"volumeAttributes": {"secretName": "x", "secretNamespace": "ns"}}}))),
        ("Secret", user("ServiceAccount", json!({"imagePullSecrets": [x]}))),
        ("Secret", user("ServiceAccount", json!({"secrets": [x]}))),
        ("ServiceAccount", object("Secret", "user").annotation("kubernetes.io/service-account.name", "x")),
        ("ServiceAccount", binding("RoleBinding", json!({"kind": "ServiceAccount", "name": "x"}))),
        ("ServiceAccount", binding("RoleBinding", account.clone()).within("other")),
        ("ServiceAccount", binding("ClusterRoleBinding", account)),
        (
            "ServiceAccount",
            binding("ClusterRoleBinding", json!({"kind": "User", "name": "system:serviceaccount:ns:x"})),
        ),
        ("", binding("RoleBinding", json!({"kind": "User", "name": "x"}))),
        ("", binding("RoleBinding", json!({"kind": "ServiceAccount", "name": "x", "namespace": "other"}))),
        (
            "ServiceAccount",
            user(
                "FlowSchema.flowcontrol.apiserver.k8s.io",
                json!({"spec": {"rules": [{"subjects": [{"serviceAccount": far}]}]}}),
            ),
        ),
        ("PersistentVolumeClaim", user("PersistentVolumeClaim", json!({"spec": {"dataSource": claim}}))),
        ("PersistentVolumeClaim", user("PersistentVolumeClaim", json!({"spec": {"dataSourceRef": claim}}))),
        ("", user("PersistentVolumeClaim", json!({"spec": {"dataSource": {"kind": "VolumeSnapshot", "name": "x"}}}))),
        ("PersistentVolume", user("PersistentVolumeClaim", json!({"spec": {"volumeName": "x"}}))),
        (
            "PersistentVolume",
            user("VolumeAttachment.storage.k8s.io", json!({"spec": {"source": {"persistentVolumeName": "x"}}})),
        ),
        ("", volume(json!({"claimRef": far}))),
        ("Secret", volume(json!({"csi": {"nodeStageSecretRef": far}}))),
        ("Secret", volume(json!({"rbd": {"secretRef": x}}))),
        ("Secret", volume(json!({"azureFile": {"secretName": "x", "secretNamespace": "ns"}}))),
        ("", volume(json!({"azureFile": {"secretName": "x", "secretNamespace": "other"}}))),
        ("Secret", volume(json!({})).annotation("volume.kubernetes.io/provisioner-deletion-secret-name", "x")),
        ("Secret", class(json!({"adminSecretName": "x", "adminSecretNamespace": "ns"}))),
        (
            "Secret",
            class(json!({
                "csi.storage.k8s.io/provisioner-secret-name": "x",
                "csi.storage.k8s.io/provisioner-secret-namespace": "${pvc.namespace}",
            })),
        ),
        ("Secret", ingress(json!({"tls": [{"secretName": "x"}]}))),
        ("", ingress(json!({"tls": [{"secretName": "x"}]})).within("other")),
        ("Service", ingress(json!({"defaultBackend": {"service": x}}))),
        ("Service", ingress(json!({"rules": [{"http": {"paths": [{"backend": {"service": x}}]}}]}))),
        ("ConfigMap", user("IngressClass.networking.k8s.io", json!({"spec": {"parameters": config}}))),
        ("Secret", gateway("Gateway", json!({"listeners": [{"tls": {"certificateRefs": [secret]}}]})).within("other")),
        ("Secret", gateway("ListenerSet", json!({"listeners": [{"tls": {"certificateRefs": [secret]}}]}))),
        ("ConfigMap", gateway("Gateway", json!({"infrastructure": {"parametersRef": config}}))),
        ("Secret", gateway("GatewayClass", json!({"parametersRef": secret})).with("metadata.namespace", Value::Null)),
        ("ConfigMap", gateway("BackendTLSPolicy", json!({"validation": {"caCertificateRefs": [config]}}))),
        ("Service", gateway("HTTPRoute", json!({"rules": [{"filters": [{"requestMirror": {"backendRef": x}}]}]}))),
        ("", gateway("HTTPRoute", json!({"parentRefs": [{"kind": "Gateway", "name": "x"}]}))),
        ("Service", user("APIService.apiregistration.k8s.io", json!({"spec": {"service": far}}))),
        (
            "Service",
            user(
                "CustomResourceDefinition.apiextensions.k8s.io",
                json!({"spec": {"conversion": {"webhook": {"clientConfig": {"service": far}}}}}),
            ),
        ),
        (
            "Service",
            user(
                "HorizontalPodAutoscaler.autoscaling",
                json!({"spec": {"metrics": [{"object": {"describedObject": {"kind": "Service", "name": "x"}}}]}}),
            ),
        ),
    ];
    for kind in ROUTES {
        all.push(("Service", gateway(kind, json!({"rules": [{"backendRefs": [far]}]})).within("other")));
    }
    for way in ["Mutating", "Validating"] {
        let hooks = json!({"webhooks": [{"clientConfig": {"service": far}}]});
        all.push(("Service", user(&format!("{way}WebhookConfiguration.{ADMISSION}"), hooks)));
        let parameters = json!({"spec": {"paramRef": far}});
        all.push(("ConfigMap Secret", user(&format!("{way}AdmissionPolicyBinding.{ADMISSION}"), parameters)));
    }
    all
}

#[test]
fn each_referrer_holds_what_it_names_and_nothing_else() {
    for (kinds, user) in referrers() {
        let targets = KINDS.split(", ").flat_map(|kind| [object(kind, "x"), object(kind, "y")]);
        let plan = x_and_y().plan(targets.chain([user.clone()]));
        let kept = plan.list("objects").iter().filter(|it| it["verdict"] == "keep");
        let mut kept: Vec<_> = kept.map(|it| format!("{} {} {}", it["kind"], it["name"], it["reason"])).collect();
        kept.sort();
        let expected: Vec<_> = kinds.split_whitespace().map(|kind| format!(r#""{kind}" "x" "InUse""#)).collect();
        assert_eq!(kept, expected, "{}", user.json);
    }
}

#[test]
fn a_token_secret_is_in_use_while_its_account_exists() {
    let token = |name, account| object("Secret", name).annotation("kubernetes.io/service-account.name", account);
    collect(&every("Secret", ""))
        .plan([token("live", "ci"), token("stale", "removed"), object("ServiceAccount", "ci")])
        .is("live=InUse stale=TTLAfterCreation");
}

#[test]
fn an_object_that_has_an_owner_is_held_only_from_its_own_namespace() {
    let owner = object("Deployment", "owner");
    let binding = |name: &str| {
        let subjects = json!([{"kind": "ServiceAccount", "name": name, "namespace": "ns"}]);
        object("RoleBinding.rbac.authorization.k8s.io", &format!("of-{name}")).with("subjects", subjects)
    };
    let accounts = ["x", "y"].map(|name| object("ServiceAccount", name).owned_by(&owner));
    x_and_y()
        .plan(accounts.into_iter().chain([binding("x"), binding("y").within("other")]))
        .is("x=InUse y=TTLAfterCreation");
}

#[test]
fn a_pod_needs_its_resource_claims_and_a_stateful_set_its_current_revision() {
    let resources =
        pod("user").spec(json!({"resourceClaims": [{"resourceClaimName": "x"}, {"resourceClaimTemplateName": "x"}]}));
    let set = object("StatefulSet", "user").status(json!({"currentRevision": "x"}));
    for (kind, user) in [
        ("ResourceClaim.resource.k8s.io", &resources),
        ("ResourceClaimTemplate.resource.k8s.io", &resources),
        ("ControllerRevision.apps", &set),
    ] {
        collect(&every(kind, ""))
            .plan([object(kind, "x"), object(kind, "y"), user.clone()])
            .is("x=InUse y=TTLAfterCreation");
    }
}

#[test]
fn a_namespace_flag_does_not_hide_a_referrer_elsewhere() {
    let subjects = json!({"subjects": [{"kind": "ServiceAccount", "name": "x", "namespace": "ns"}]});
    let binding = user("RoleBinding.rbac.authorization.k8s.io", subjects).within("other");
    let workspace = x_and_y().saved().cluster([object("ServiceAccount", "x"), object("ServiceAccount", "y"), binding]);
    workspace
        .plan("-p policy.yaml -n ns")
        .is("x=InUse y=TTLAfterCreation")
        .mentions("objects", "RoleBinding/other/user");
}

#[test]
fn other_referrers_are_read_only_when_an_object_would_go() {
    let reads_ingresses = |secret: Object| {
        x_and_y().plan([secret]).list("kindsRead").iter().any(|kind| kind == "Ingress.networking.k8s.io")
    };
    assert!(reads_ingresses(object("Secret", "x")));
    assert!(!reads_ingresses(object("Secret", "x").created("1m")));
}

#[test]
fn a_volume_is_in_use_while_it_is_bound_or_reserved() {
    let volume = |name, phase| {
        object("PersistentVolume", name).spec(json!({"claimRef": {"name": "db"}})).status(json!({"phase": phase}))
    };
    let free = object("PersistentVolume", "free").status(json!({"phase": "Available"}));
    collect(&every("PersistentVolume", ""))
        .plan([volume("bound", "Bound"), volume("reserved", "Available"), volume("released", "Released"), free])
        .is("bound=InUse reserved=InUse released=TTLAfterCreation free=TTLAfterCreation");
}

#[test]
fn what_every_namespace_gets_is_in_use_and_does_not_hold_its_namespace() {
    let contents = [object("ConfigMap", "kube-root-ca.crt"), object("ServiceAccount", "default")];
    let api = object("Service", "kubernetes").label("component", "apiserver").label("provider", "kubernetes");
    collect(&every(KINDS, ""))
        .plan(contents.clone().into_iter().chain([api]))
        .is("kube-root-ca.crt=InUse default=InUse kubernetes=InUse");
    collect(&every("Namespace", ""))
        .plan(contents.into_iter().chain([namespace("ns")]))
        .is("ns=TTLAfterCreation kube-root-ca.crt=WithOwner default=WithOwner");
}

#[test]
fn a_namespace_stays_while_a_webhook_calls_a_service_in_it() {
    let hooks = json!({"webhooks": [{"clientConfig": {"service": {"name": "x", "namespace": "ns"}}}]});
    let webhook = user(&format!("ValidatingWebhookConfiguration.{ADMISSION}"), hooks);
    collect(&every("Namespace", ""))
        .plan([namespace("ns"), object("Service", "x"), webhook])
        .is("ns=Cascade")
        .mentions("objects", "Service/x would go with it, and is in use by ValidatingWebhookConfiguration/user");
}

#[test]
fn a_finished_pod_pins_a_claim_only_if_it_was_scheduled_and_names_it() {
    let finished =
        |node: Value, volume: Value| pod("user").succeeded("1m").spec(json!({"nodeName": node, "volumes": [volume]}));
    let named = json!({"name": "tmp", "persistentVolumeClaim": {"claimName": "user-tmp"}});
    for (user, expected) in [
        (finished(json!("n1"), named.clone()), "user-tmp=InUse"),
        (finished(Value::Null, named), "user-tmp=TTLAfterCreation"),
        (finished(json!("n1"), json!({"name": "tmp", "ephemeral": {}})), "user-tmp=TTLAfterCreation"),
    ] {
        collect(&every("PersistentVolumeClaim", ""))
            .plan([object("PersistentVolumeClaim", "user-tmp"), user])
            .is(expected);
    }
}

#[test]
fn a_job_is_in_use_while_an_init_container_names_it_as_a_whole_word() {
    let in_template =
        |list: &str, container: Value| user("Deployment", json!({"spec": {"template": {"spec": {list: [container]}}}}));
    let init = |container| in_template("initContainers", container);
    for (user, is_in_use) in [
        (init(json!({"args": ["job-wr", "db-init"]})), true),
        (init(json!({"command": ["sh", "-c", "kubectl wait --for=condition=complete job.batch/db-init;"]})), true),
        (init(json!({"env": [{"name": "DEPENDENCY_JOBS", "value": "db-sync,db-init"}]})), true),
        (pod("user").spec(json!({"initContainers": [{"args": ["${JOB:-db-init}"]}]})), true),
        (init(json!({"args": ["job/$(PART)-init"], "env": [{"name": "PART", "value": "db"}]})), true),
        (init(json!({"args": ["db-init-2", "my-db-init", "db-init.sh", "db-init_done"]})), false),
        (init(json!({"args": ["db-init"]})).within("other"), false),
        (in_template("containers", json!({"args": ["db-init"]})), false),
        (pod("user").succeeded("1m").spec(json!({"initContainers": [{"args": ["db-init"]}]})), false),
    ] {
        collect("match: {kinds: [Job]}, ttlAfterFinished: 1h")
            .plan([job("db-init").succeeded("2h"), user])
            .is(if is_in_use { "db-init=InUse" } else { "db-init=TTLAfterFinished" });
    }
}

/// The Jobs `a` and `b`, beside a Deployment with the container.
fn waited_for(list: &str, container: &Value, expected: &str) {
    let deployment = user("Deployment", json!({"spec": {"template": {"spec": {list: [container]}}}}));
    let labelled =
        |name: &str, step: &str| job(name).succeeded("2h").label("app", "shop").label("example.org/step", step);
    let a = labelled("a", "migrate").label("job-name", "a").label("once", "true");
    let b = labelled("b", "seed").label("job-name", "seeding");
    let reason = |name| if expected.split(' ').any(|it| it == name) { "InUse" } else { "TTLAfterFinished" };
    println!("{list}: {container}");
    collect("match: {kinds: [Job]}, ttlAfterFinished: 1h").plan([a, b, deployment]).is(&format!(
        "a={} b={}",
        reason("a"),
        reason("b")
    ));
}

#[test]
fn a_job_is_in_use_while_a_container_waits_for_its_labels() {
    let variables = json!([{"name": "STEP", "value": "migrate"}, {"name": "SECRET", "valueFrom": {}}, {"name": "LABEL", "value": "example.org/step"}]);
    for (selector, expected) in [
        ("-l example.org/step=migrate", "a"),
        ("-lexample.org/step==seed", "b"),
        ("--selector=app=shop,example.org/step=seed;", "b"),
        ("-l 'app=shop'", "a b"),
        ("-l\"example.org/step in (seed, other),app=shop\"", "b"),
        ("\\\n\t-l once", "a"),
        ("-l example.org/step=$(STEP)", "a"),
        ("-l app=shop,example.org/step=${STEP}", "a"),
        ("-l 'example.org/step in ($STEP,$(STEP))'", "a"),
        ("-labels=once=true", "a"),
        ("-l $(LABEL)=$(STEP)", "a"),
        ("-l ${WANTED:-example.org/step=seed}", "b"),
        ("; : ${WANTED:=once=true}", "a"),
        ("-l once=true\",shell=True)", "a"),
        ("-l once=true'.split()", "a"),
        ("','-lonce=true']", "a"),
        ("; curl $API/jobs?labelSelector=app%3Dshop%2Cexample.org%2Fstep%3Dseed&limit=1", "b"),
        ("; curl $API/jobs?fieldSelector=metadata.name%3Db", "b"),
        ("-l job-name=a", "a"),
        ("-l job-name=seeding", "b"),
        ("-l app=bank", ""),
        ("-l app=shop,example.org/step=other", ""),
        // What cannot be worked out is left out, which keeps more.
        ("-l app=shop,example.org/step=$SECRET", "a b"),
        ("-l app=shop,$KEY=x", "a b"),
        ("-l app=shop,once!=true", "a b"),
        ("-l once=$(cat /etc/once)", "a"),
        ("-l 'once = true'", "a"),
        ("; WANTED=once=true,example.org/step=seed", "a b"),
        ("; WANTED=\"once=$1\"", "a"),
        ("; curl $API/jobs?labelSelector=once", "a"),
        ("; STEP=$(cat /etc/step); kubectl get job -l app=shop,example.org/step=$STEP", "a b"),
        // But not every Job.
        ("-l job-name=$SECRET", ""),
        ("-l $SECRET", ""),
        ("; app=$1; ls -l /tmp", ""),
    ] {
        let script = format!("kubectl wait --for=condition=complete job {selector}");
        for list in ["initContainers", "containers"] {
            waited_for(list, &json!({"command": ["sh", "-c", script], "env": variables}), expected);
        }
    }
}

#[test]
fn a_container_needs_a_sign_that_it_waits_for_a_job() {
    let variable = |name: &str, value: &str| json!({"env": [{"name": name, "value": value}]});
    let by_labels = json!([{"labels": {"app": "shop", "example.org/step": "seed"}}]).to_string();
    for (container, as_an_init_container, as_a_main_container) in [
        (json!({"image": "k8s-wait-for", "args": ["job", "-l", "once=true"]}), "a", "a"),
        (json!({"image": "k8s-wait-for", "args": ["job", "b"]}), "b", "b"),
        (variable("DEPENDENCY_JOBS", "a,b"), "a b", "a b"),
        (variable("DEPENDENCY_JOBS_JSON", &by_labels), "b", "b"),
        (json!({"args": ["kubectl", "get", "jobs", "-l", "once=true"]}), "a", "a"),
        (json!({"startupProbe": {"exec": {"command": ["kubectl", "wait", "job/b"]}}}), "b", "b"),
        (json!({"args": ["await-job", "once=true"]}), "a", ""),
        (json!({"args": ["kubectl", "wait", "pod", "-l", "app=shop"]}), "", ""),
        (json!({"args": ["--wait", "a"], "volumeMounts": [{"mountPath": "/jobs"}]}), "a", ""),
    ] {
        waited_for("initContainers", &container, as_an_init_container);
        waited_for("containers", &container, as_a_main_container);
    }
}

#[test]
fn a_wait_by_label_holds_an_owned_job_but_not_from_another_namespace_or_once_it_has_finished() {
    let waiting = || pod("user").spec(json!({"initContainers": [{"args": ["job", "-lapp=shop"]}]}));
    for (user, expected) in [
        (waiting(), "x=InUse"),
        (waiting().within("other"), "x=TTLAfterFinished"),
        (waiting().succeeded("1m"), "x=TTLAfterFinished"),
    ] {
        let owner = object("CronJob.batch", "nightly");
        let owned = job("x").succeeded("2h").label("app", "shop").owned_by(&owner);
        collect("match: {kinds: [Job], ownerKinds: [CronJob]}, ttlAfterFinished: 1h")
            .plan([owner, owned, user])
            .is(expected);
    }
}

#[test]
fn a_pod_does_not_wait_for_its_own_job() {
    let stuck = job("x").label("app", "shop");
    let its_pod = pod("x-1").owned_by(&stuck).spec(json!({"initContainers": [{"args": ["job", "x", "-lapp=shop"]}]}));
    collect("match: {kinds: [Job], names: [x]}, ttlAfterCreation: 1h, ignoreGuards: [Active]")
        .plan([stuck, its_pod])
        .is("x=TTLAfterCreation x-1=WithOwner");
}

#[test]
fn an_admission_binding_holds_the_parameters_that_it_selects() {
    let tier =
        |operator: &str| json!({"matchExpressions": [{"key": "tier", "operator": operator, "values": ["gold"]}]});
    for (parameters, expected) in [
        (json!({"selector": {"matchLabels": {"tier": "gold"}}}), "x=InUse y=TTLAfterCreation"),
        (json!({"selector": tier("In"), "namespace": "ns"}), "x=InUse y=TTLAfterCreation"),
        (json!({"selector": tier("NotIn")}), "x=TTLAfterCreation y=InUse"),
        (json!({"selector": tier("DoesNotExist")}), "x=TTLAfterCreation y=InUse"),
        (json!({"selector": {}}), "x=InUse y=InUse"),
        (json!({"selector": {}, "namespace": "other"}), "x=TTLAfterCreation y=TTLAfterCreation"),
    ] {
        let kind = format!("ValidatingAdmissionPolicyBinding.{ADMISSION}");
        let binding = user(&kind, json!({"spec": {"paramRef": parameters}}));
        x_and_y()
            .plan([binding, object("ConfigMap", "x").label("tier", "gold"), object("ConfigMap", "y")])
            .is(expected);
    }
}
