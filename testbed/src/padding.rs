//! Gives a pod the bulk of a real one.

use serde_json::{Map, Value, json};

use super::{Manifest, ago};

/// Enough to bring a finished pod to about 5 kB of JSON.
const VARIABLES: usize = 21;

/// Adds the many small fields that make real pods costly to parse: environment, volumes,
/// tolerations and managedFields. Only `seed` stores the last as given.
pub fn padded(mut pod: Value) -> Value {
    let names: Vec<_> = (0..VARIABLES).map(|n| format!("SETTING_{n}")).collect();
    let variable = |name| json!({"name": name, "value": format!("{:032x}", fastrand::u128(..))});
    let resources = json!({"cpu": "1", "memory": "1408Mi"});
    let container = &mut pod["spec"]["containers"][0];
    *container = container.take().with(json!({
        "args": ["executor", "--properties-file", "/opt/job/conf/job.properties"],
        "env": names.iter().map(variable).collect::<Vec<_>>(),
        "ports": [{"name": "blockmanager", "containerPort": 7079}],
        "resources": {"requests": resources, "limits": resources},
        "volumeMounts": [{"name": "local-dir", "mountPath": "/var/data/local"}],
    }));
    let tolerations = ["not-ready", "unreachable"].map(|taint| {
        json!({
            "key": format!("node.kubernetes.io/{taint}"),
            "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300,
        })
    });
    let pod = pod.with(json!({"spec": {
        "volumes": [{"name": "local-dir", "emptyDir": {}}],
        "tolerations": tolerations,
    }}));
    let entry = |manager: &str, part: &str| {
        json!({
            "manager": manager, "operation": "Update", "apiVersion": "v1", "time": ago("90d"),
            "fieldsType": "FieldsV1", "fieldsV1": {format!("f:{part}"): field_set(&pod[part])},
        })
    };
    let managed =
        [entry("scheduler-client", "spec"), entry("kubelet", "status").with(json!({"subresource": "status"}))];
    pod.with(json!({"metadata": {"managedFields": managed}}))
}

/// The fields of `value`, in the notation of managedFields.
fn field_set(value: &Value) -> Value {
    let fields: Map<_, _> = match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (format!("f:{key}"), field_set(value))).collect(),
        Value::Array(items) => items
            .iter()
            .filter(|item| item["name"].is_string())
            .map(|item| {
                let key = format!("k:{}", json!({"name": item["name"]}));
                (key, field_set(item).with(json!({".": {}})))
            })
            .collect(),
        _ => Map::new(),
    };
    Value::Object(fields)
}
