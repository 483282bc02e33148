//! Whole workloads, shaped as their launchers shape them. Owners come first, ready to `seed`.

use serde_json::{Value, json};

use super::{Manifest, Status, bound_claim, config_map, job, object, pod, secret, service};

/// What spark-submit makes: `NAME-driver`, and under it `NAME-exec-1`, `NAME-svc`, `NAME-conf`
/// and `NAME-keytab`. The last three have no labels. `state` gives each pod its status.
pub fn spark_application(name: &str, state: impl Fn(Value) -> Value) -> Vec<Value> {
    let conf = format!("{name}-conf");
    let keytab = format!("{name}-keytab");
    let spark_pod = |suffix: &str, role: &str| {
        let pod = pod(&format!("{name}-{suffix}"))
            .containers(&[&format!("spark-kubernetes-{role}")])
            .label("spark-role", role)
            .label("spark-app-name", name)
            .label("spark-app-selector", &format!("spark-{name}"));
        state(pod)
    };
    let driver = spark_pod("driver", "driver").with(json!({"spec": {"volumes": [
        {"name": "conf", "configMap": {"name": conf}},
        {"name": "keytab", "secret": {"secretName": keytab}},
    ]}}));
    let dependents = [
        spark_pod("exec-1", "executor"),
        service_for(&format!("{name}-svc"), &driver),
        config_map(&conf),
        secret(&keytab),
    ];
    tree(driver, dependents)
}

/// A TFJob, and under it a Pod and a Service for each of `NAME-worker-0`, `NAME-worker-1` and
/// `NAME-ps-0`. `state` gives the job and its workers their status; the parameter server runs.
pub fn tf_job(name: &str, state: impl Fn(Value) -> Value) -> Vec<Value> {
    let replica = |(role, index): (&str, &str)| {
        let replica = format!("{name}-{role}-{index}");
        let pod = pod(&replica)
            .label("training.kubeflow.org/job-name", name)
            .label("training.kubeflow.org/replica-type", role)
            .label("training.kubeflow.org/replica-index", index);
        let service = service_for(&replica, &pod).label("training.kubeflow.org/job-name", name);
        match role {
            "ps" => [pod.running(), service],
            _ => [state(pod), service],
        }
    };
    let replicas = [("worker", "0"), ("worker", "1"), ("ps", "0")];
    let job = state(object("kubeflow.org/v1", "TFJob", name));
    tree(job, replicas.into_iter().flat_map(replica))
}

/// A Job, and under it the pod `NAME-pod`. `state` gives both their status.
pub fn job_with_pod(name: &str, state: impl Fn(Value) -> Value) -> Vec<Value> {
    let pod = pod(&format!("{name}-pod")).label("job-name", name);
    tree(state(job(name)), [state(pod)])
}

/// The pod with an ephemeral volume, and the bound claim `POD-scratch` that Kubernetes makes for that.
pub fn with_an_ephemeral_claim(pod: Value, size: &str) -> [Value; 2] {
    let claim = bound_claim(&format!("{}-scratch", pod["metadata"]["name"].as_str().unwrap()), size).owned_by(&pod);
    let volume = json!({"name": "scratch", "ephemeral": {"volumeClaimTemplate": {"spec": claim["spec"]}}});
    [pod.with(json!({"spec": {"volumes": [volume]}})), claim]
}

fn service_for(name: &str, pod: &Value) -> Value {
    service(name).with(json!({"spec": {"selector": pod["metadata"]["labels"]}}))
}

fn tree(owner: Value, dependents: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let mut objects = vec![owner.clone()];
    objects.extend(dependents.into_iter().map(|it| it.owned_by(&owner)));
    objects
}
