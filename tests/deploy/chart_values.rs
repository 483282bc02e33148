//! What the chart renders from its values, and which values it refuses.

use serde_json::{Value, json};
use testbed::{Manifest, Scratch, id, set};

use crate::kube_gc;
use crate::rig::checkout;
use crate::rig::render::{self, arguments, chart, only, pod_spec, template_chart, text};

#[test]
fn both_charts_pass_the_strict_lint() {
    render::helm("lint --strict deploy/chart deploy/hook").succeeds();
}

#[test]
fn the_chart_has_the_package_s_version() {
    let manifest = &render::documents(&checkout::read("deploy/chart/Chart.yaml"))[0];
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(manifest["appVersion"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn its_default_cron_job_is_the_one_that_kustomize_makes() {
    let without_labels = |objects: &[Value]| {
        let unlabelled = json!({"metadata": null, "spec": {"template": {"metadata": null}}});
        let spec = only(objects, "CronJob")["spec"].clone();
        spec.with(json!({"jobTemplate": unlabelled}))
    };
    let mut expected = without_labels(&render::kustomize("deploy"));
    // The chart spells out two of the server's defaults.
    expected["suspend"] = json!(false);
    expected["jobTemplate"]["spec"]["template"]["spec"]["containers"][0]["imagePullPolicy"] = json!("IfNotPresent");
    assert_eq!(without_labels(&chart("")), expected);
}

#[test]
fn values_become_flags() {
    let objects = chart(
        "
        policies: {builtin: [spark, optional/tekton]}
        singleNamespace: true
        tolerateUnread: ['*.example.org']
        deadlineSeconds: 3000000
        maxRate: 5
        logFormat: json
        pushgateway: http://gateway:9091
        events: true
        archive: {url: 's3://logs/gc', encryptTo: [age1ours]}
        envFrom: [{secretRef: {name: credentials}}]
        extraArgs: [--abort-above=9]",
    );
    let expected = "run --yes --policy=builtin:spark --policy=builtin:optional/tekton \
        --namespace=tenant --tolerate-unread=*.example.org --lean --deadline=3000000s --max-rate=5 \
        --termination-log=/termination-log --log-format=json \
        --pushgateway=http://gateway:9091 --events --archive=s3://logs/gc --encrypt-to=age1ours --abort-above=9";
    let spec = pod_spec(&objects);
    assert_eq!(arguments(spec).join(" "), expected);
    let credentials = json!([{"secretRef": {"name": "credentials"}}]);
    assert_eq!(spec["containers"][0]["envFrom"], credentials);
    let job = &only(&objects, "CronJob")["spec"]["jobTemplate"]["spec"];
    assert_eq!(job["activeDeadlineSeconds"], 3_000_120);
}

#[test]
fn a_team_s_config_map_becomes_a_limited_folder_that_may_be_missing() {
    let objects = chart("policies: {limited: [{name: ml, configMap: ml-policies, include: ['ml-*']}]}");
    let spec = pod_spec(&objects);
    assert!(arguments(spec).contains(&"--policy=/etc/kube-gc/teams/ml:include=ml-*"));
    let volume = json!({"name": "team-ml", "configMap": {"name": "ml-policies", "optional": true}});
    assert!(render::items(&spec["volumes"]).contains(&volume), "{spec:#}");
    let mount = json!({"name": "team-ml", "mountPath": "/etc/kube-gc/teams/ml", "readOnly": true});
    assert!(render::items(&spec["containers"][0]["volumeMounts"]).contains(&mount), "{spec:#}");
}

#[test]
fn a_built_in_policy_s_namespaces_become_a_limit_that_the_program_takes() {
    let objects = chart(
        "
        policies:
          builtin:
            - {name: default, exclude: []}
            - {name: spark, exclude: [research, 'ml-{a,b}']}
            - {name: optional/ray, include: ['team-*'], exclude: ['team-[0-9]']}
            - tekton:include=ci",
    );
    let mut policies = arguments(pod_spec(&objects));
    policies.retain(|argument| argument.starts_with("--policy="));
    let expected = [
        "--policy=builtin:default",
        "--policy=builtin:spark:exclude=research,ml-{a,b}",
        "--policy=builtin:optional/ray:include=team-*:exclude=team-[0-9]",
        "--policy=builtin:tekton:include=ci",
    ];
    assert_eq!(policies, expected);
    kube_gc("validate").args(policies).succeeds();
}

#[test]
fn report_only_is_a_dry_run_with_no_events_no_messages_and_no_archive() {
    let notify = "notify: {secret: s, targets: [{name: t, format: json, urlFromEnv: T}]}";
    let objects =
        chart(&format!("{{reportOnly: true, events: true, archive: {{volume: {{emptyDir: {{}}}}}}, {notify}}}"));
    let expected = "run --dry-run --policy=builtin:default --lean --deadline=480s --max-rate=50 \
        --termination-log=/termination-log";
    assert_eq!(arguments(pod_spec(&objects)).join(" "), expected);
    assert_eq!(pod_spec(&objects)["volumes"], Value::Null);
}

#[test]
fn an_existing_service_account_leaves_only_the_cron_job() {
    let objects = chart("{rbac: {create: false}, serviceAccount: {create: false, name: mine}}");
    assert_eq!(set(objects.iter().map(id)), set(["CronJob/tenant/kube-gc"]));
    assert_eq!(pod_spec(&objects)["serviceAccountName"], "mine");
}

#[test]
fn a_policy_file_is_mounted_byte_for_byte() {
    let file = "deploy/overlays/own-policies/policies/ci.yaml";
    let template = template_chart("").arg(format!("--set-file=policies.inline.ci={file}"));
    let objects = render::documents(&template.succeeds().stdout);
    let expected = json!({"ci.yaml": checkout::read(file)});
    assert_eq!(only(&objects, "ConfigMap")["data"], expected);
}

#[test]
fn refuses_values_that_would_do_something_else_than_was_meant() {
    for (values, complaint) in [
        ("reportonly: true", "'reportonly' not allowed"),
        ("reportOnly: 'true'", "want boolean"),
        ("maxRate: 0", "/maxRate"),
        ("policies: {builtin: [sprak]}", "no built-in policy \"sprak\""),
        ("policies: {builtin: [{name: sprak, exclude: [a]}]}", "no built-in policy \"sprak\""),
        ("policies: {builtin: [{name: spark, exlude: [a]}]}", "'exlude' not allowed"),
        ("policies: {builtin: [{name: spark, include: []}]}", "/policies/builtin/0/include"),
        ("policies: {builtin: [{name: spark, exclude: [Research]}]}", "/policies/builtin/0/exclude/0"),
        ("policies: {builtin: [{exclude: [a]}]}", "'name'"),
        ("policies: {builtin: []}", "there is no policy to run"),
        ("policies: {inline: {a: {colect: []}}}", "'colect' not allowed"),
        ("policies: {builtin: [], inline: {a: {collect: []}}}", "would have no permissions"),
        ("notify: {secret: webhooks}", "nobody to tell"),
        ("notify: {targets: [{name: t, format: slack, url: x}]}", "'url' not allowed"),
        ("archive: {url: /archive}", "/archive/url"),
        ("archive: {url: 's3://logs', volume: {emptyDir: {}}}", "not both"),
        ("serviceAccount: {create: false}", "serviceAccount.name is required"),
    ] {
        template_chart(values).exits(1).complains(complaint);
    }
}

#[test]
fn every_values_example_in_the_docs_renders_valid_policies() {
    let pages = |folder| checkout::stems(folder, "md").into_iter().map(move |stem| format!("{folder}/{stem}.md"));
    let mut examples = 0;
    let mut policies = 0;
    for page in [".", "docs"].into_iter().flat_map(pages) {
        let markdown = checkout::read(&page);
        for rest in markdown.split("```yaml\n# values.yaml\n").skip(1) {
            let objects = chart(rest.split_once("```").unwrap().0);
            examples += 1;
            for config_map in objects.iter().filter(|it| it["kind"] == "ConfigMap") {
                let folder = Scratch::new();
                for (name, policy) in config_map["data"].as_object().unwrap() {
                    folder.write(name, text(policy));
                    policies += 1;
                }
                let files = config_map["data"].as_object().unwrap().keys().map(|name| folder.join(name));
                kube_gc("validate").args(files).succeeds();
            }
        }
    }
    assert!(examples > 0 && policies > 0, "found no example");
}
