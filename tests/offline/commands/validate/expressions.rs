//! The warnings about what a `where` reads.

use super::validate;
use crate::harness::*;

fn matching(kinds: &str, expression: &str) -> Policy {
    collect(&format!("match: {{kinds: [{kinds}], where: '{expression}'}}, ttlAfterCreation: 1h"))
}

#[track_caller]
fn warns_once(kinds: &str, expression: &str, warning: &str) {
    validate(&matching(kinds, expression)).exits(0).says(&["p/r", warning, ", 1 warning."]);
}

#[track_caller]
fn is_quiet(kinds: &str, expression: &str) {
    validate(&matching(kinds, expression)).exits(0).never_says(&["warning"]);
}

#[test]
fn names_a_misspelt_field_and_the_nearest_however_it_is_reached() {
    for expression in [
        r#"object.status.phaze == "Failed""#,
        r#"has(object.status.phaze) && object.status.phaze.below == "Failed""#,
        r#"object.?status.?phaze.orValue("") == "Failed""#,
        r#"object["status"][?"phaze"].hasValue()"#,
        r#""phaze" in object.status"#,
        r#"[object].exists(o, dyn(o.status).phaze == "Failed")"#,
    ] {
        warns_once("Pod", expression, r#"object.status.phaze is not a field of Pod; did you mean "phase"?"#);
    }
}

#[test]
fn follows_a_path_through_lists_maps_and_macros() {
    let state = r#"object.status.containerStatuses[].stat is not a field of Pod; did you mean "state"?"#;
    for expression in [
        "object.status.containerStatuses.exists(c, has(c.stat.running))",
        "has(object.status.containerStatuses[0].stat)",
        "object.status.?containerStatuses.orValue([]).filter(c, c.ready).map(c, c).all(d, has(d.stat))",
        "(object.status.containerStatuses + object.status.initContainerStatuses).exists(c, has(c.stat))",
    ] {
        warns_once("Pod", expression, state);
    }
    let deep = "object.spec.jobTemplate.spec.template.spec.containers.all(c, c.env.all(e, has(e.valeuFrom)))";
    warns_once("CronJob", deep, r#"containers[].env[].valeuFrom is not a field of CronJob; did you mean "valueFrom"?"#);
    // The type of `resources` has had two names.
    warns_once("PersistentVolumeClaim", "has(object.spec.resources.request)", r#"did you mean "requests"?"#);
    warns_once("Pod, Job", "has(object.metadata.lables.a)", r#"is not a field of Pod or Job; did you mean "labels"?"#);
}

#[test]
fn says_when_a_field_is_asked_of_a_list_or_of_a_single_value() {
    warns_once("Pod", r#"object.spec.containers.name == "a""#, "is a list");
    warns_once("Pod", r#"object.metadata.labels.app.name == "a""#, "is a single value");
}

#[test]
fn names_each_unknown_field_in_a_preserve_rule_too_and_plan_prints_them() {
    let policy = collect("match: {kinds: [Pod]}, ttlAfterFinished: 1h")
        .preserve("keep", "match: {kinds: [Pod], where: has(object.spek) || has(object.status.phaze)}");
    let output = policy.saved().cluster([pod("busy")]).on_cluster("plan -p policy.yaml");
    output.exits(0).says(&["p/keep", "object.spek is not", "object.status.phaze is not"]);
}

#[test]
fn does_not_warn_of_a_field_that_can_be_there() {
    for (kinds, expression) in [
        ("Pod", r#"object.metadata.labels.any == object.spec.nodeSelector["thing"]"#),
        ("Pod", r#"object.spec.containers.exists(c, has(c.resources.limits.cpu))"#),
        ("Pod", r#""orphan" in object.metadata.finalizers"#),
        ("Pod", r#"object.status.exists(key, has(object.status[key].any))"#),
        ("Pod", r#"object.?spec.orValue({"own": 1}).own == 1"#),
        ("Pod", r#"[{"own": 1}].exists(object, object.own == 1)"#),
        ("Pod", r#"[object.spec, object.status].exists(part, has(part.phase))"#),
        ("ConfigMap", "has(object.data.any)"),
        ("ControllerRevision", "has(object.data.spec.any)"),
        ("Pod, Job", "has(object.status.phase) || has(object.status.succeeded)"),
        ("Pod, TFJob.kubeflow.org", "has(object.status.replicaStatuses)"),
        ("Job.batch.volcano.sh", "has(object.status.state.phase)"),
        ("HorizontalPodAutoscaler", "has(object.spec.targetCPUUtilizationPercentage) || has(object.spec.metrics)"),
        // The first went in Kubernetes 1.31, and the second came after 1.34.
        ("Pod", "object.spec.resourceClaims.exists(c, has(c.source))"),
        ("Pod", "has(object.spec.workloadRef)"),
    ] {
        is_quiet(kinds, expression);
    }
}

#[test]
fn warns_of_a_where_that_needs_what_is_hidden_of_a_secret() {
    for expression in [
        r#"object.?type.orValue("") == "Opaque""#,
        r#"size(object) > 3"#,
        r#"object.exists(key, key == "data")"#,
        r#"[object].exists(o, "data" in o)"#,
        r#"object.kind == "Secret" && has(object.metadata.labels.a) && has(object.data)"#,
    ] {
        warns_once(
            "Secret, ConfigMap",
            expression,
            "cannot read a Secret's type or data. Match on its name or labels.",
        );
    }
    let copy = r#""kapp.k14s.io/original" in object.metadata.annotations"#;
    warns_once("Secret", copy, "cannot read an annotation that copies a Secret's data");
}

#[test]
fn does_not_warn_of_a_read_of_the_body_that_no_secret_reaches() {
    for expression in [
        r#"object["metadata"].?labels.hasValue()"#,
        r#"has(object.data) && object.metadata.name == "a" && object.kind == "ConfigMap""#,
        r#"object.kind in ["Secret"] || has(object.data)"#,
        r#"object.kind == "Secret" ? object.metadata.name == "a" : has(object.data)"#,
    ] {
        is_quiet("Secret, ConfigMap", expression);
    }
}

#[test]
fn loads_an_expression_whose_paths_double_at_every_step() {
    let doubling = ".map(x, [x.a, x.b]).map(x, x[0])".repeat(30);
    is_quiet("TFJob.kubeflow.org", &format!("[object]{doubling}.size() > 0"));
}
