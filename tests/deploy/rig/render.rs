//! Renders the manifests and the charts without a cluster, and picks them apart.

use serde::Deserialize;
use serde_json::Value;
use testbed::{Invocation, Tool};

use super::checkout;

pub fn kustomize(folder: &str) -> Vec<Value> {
    let kubectl = Invocation::new(Tool::kubectl().path()).arg("kustomize");
    documents(&kubectl.arg(checkout::path(folder)).succeeds().stdout)
}

pub fn helm(words: &str) -> Invocation {
    let helm = Invocation::new(Tool::helm().path()).words(words);
    helm.configure(|command| _ = command.current_dir(checkout::path("")))
}

/// `helm template` of the release `kube-gc` in the namespace `tenant`, with these values.
pub fn template_chart(values: &str) -> Invocation {
    helm("template kube-gc deploy/chart --namespace=tenant --values=-").stdin(values)
}

#[track_caller]
pub fn chart(values: &str) -> Vec<Value> {
    documents(&template_chart(values).succeeds().stdout)
}

pub fn documents(yaml: &str) -> Vec<Value> {
    let documents = serde_yaml::Deserializer::from_str(yaml);
    let values = documents.map(|document| Value::deserialize(document).unwrap());
    values.filter(|value| !value.is_null()).collect()
}

#[track_caller]
pub fn only<'a>(objects: &'a [Value], kind: &str) -> &'a Value {
    let found: Vec<_> = objects.iter().filter(|it| it["kind"] == kind).collect();
    assert_eq!(found.len(), 1, "expected one {kind}");
    found[0]
}

pub fn pod_spec(objects: &[Value]) -> &Value {
    &only(objects, "CronJob")["spec"]["jobTemplate"]["spec"]["template"]["spec"]
}

pub fn arguments(pod_spec: &Value) -> Vec<&str> {
    let arguments = items(&pod_spec["containers"][0]["args"]);
    arguments.iter().map(text).collect()
}

/// An absent list is empty.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    match value.as_str() {
        Some(text) => text,
        None => panic!("expected a string, got {value}"),
    }
}
