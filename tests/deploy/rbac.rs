//! The shipped RBAC is what `kube-gc rbac` prints. With `KUBE_GC_UPDATE_RBAC=1`, these tests
//! write it anew before they compare.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::OnceLock;
use std::{env, fs};

use serde_json::json;

use crate::kube_gc;
use crate::rig::permissions::{Permission, granted, needed};
use crate::rig::{checkout, render};

/// The chart puts the release's namespace in its place.
const PLACEHOLDER: &str = "release-namespace";
/// Beside this one, another policy can need more than it does alone.
const COLLECTS_NAMESPACES: &str = "-p builtin:preview-namespaces";
const NO_WILDCARD: &str = "--tolerate-unread *";
/// A namespace's administrator cannot grant a ClusterRole, so `singleNamespace` leaves out the one for volumes.
/// The run does not get this flag, and so keeps a claim whose volume it cannot read.
const NO_VOLUMES: &str = "--tolerate-unread PersistentVolume";
/// The chart's values, and the flags with which `rbac` prints the same role.
const SCOPES: [(&str, &str); 4] = [
    ("", ""),
    ("singleNamespace: true, rbac: {pauseRole: true},", "-n tenant --tolerate-unread PersistentVolume"),
    ("tolerateUnread: ['*'],", NO_WILDCARD),
    ("singleNamespace: true, rbac: {pauseRole: true}, tolerateUnread: ['*'],", "-n tenant --tolerate-unread *"),
];

#[track_caller]
fn assert_current(file: &str, expected: &str) {
    if env::var_os("KUBE_GC_UPDATE_RBAC").is_some() {
        fs::write(checkout::path(file), expected).unwrap();
    }
    assert!(
        checkout::read(file) == expected,
        "{file} is out of date; run KUBE_GC_UPDATE_RBAC=1 cargo test --test deploy rbac"
    );
}

/// The folder's `rbac.yaml` is the output of the command that a comment in `instructions` gives.
#[track_caller]
fn assert_printed(folder: &str, instructions: &str) -> String {
    let instructions = checkout::read(&format!("{folder}/{instructions}"));
    let mut comments = instructions.lines().map(str::trim);
    let command = comments.find_map(|line| line.strip_prefix("# kube-gc ")?.strip_suffix(" > rbac.yaml"));
    let rbac = kube_gc(command.unwrap()).configure(|command| _ = command.current_dir(checkout::path(folder)));
    let printed = rbac.succeeds().stdout;
    assert_current(&format!("{folder}/rbac.yaml"), &printed);
    printed
}

#[test]
fn each_kustomization_grants_what_kube_gc_rbac_prints() {
    for folder in
        ["", "/overlays/own-policies", "/overlays/notify", "/overlays/archive-volume", "/overlays/archive-bucket"]
    {
        let folder = format!("deploy{folder}");
        let printed = render::documents(&assert_printed(&folder, "kustomization.yaml"));
        assert_eq!(granted(&render::kustomize(&folder)), granted(&printed));
    }
}

#[test]
fn the_hook_grants_what_kube_gc_rbac_prints() {
    assert_printed("deploy/hook/kube-gc", "policy.yaml");

    // Names that look like the other placeholder, or like a number, must arrive unchanged.
    for (namespace, release) in [("my-release", "my-namespace"), ("007", "shop")] {
        let template = render::helm(&format!("template {release} deploy/hook -n {namespace}"));
        let objects = render::documents(&template.succeeds().stdout);
        let policy = objects.iter().find_map(|it| it["data"].get("policy.yaml"));
        let policy = render::text(policy.unwrap());
        assert!(policy.contains(&format!("\"{namespace}/{release}-app\"")));
        let printed = kube_gc("rbac").policy(policy).succeeds().stdout;
        assert_eq!(granted(&objects), granted(&render::documents(&printed)));
    }
}

fn built_in_policies() -> Vec<String> {
    let mut names = vec!["default".to_owned()];
    names.extend(checkout::stems("policies", "yaml"));
    names.extend(checkout::stems("policies/optional", "yaml"));
    names
}

/// Every test that renders the chart's RBAC calls this first, so that an update is never half seen.
fn assert_grants_are_current() {
    static CHECKED: OnceLock<()> = OnceLock::new();
    CHECKED.get_or_init(|| {
        let mut table = String::from(
            "# What `kube-gc rbac` prints for each built-in policy, by scope and purpose.\n\
             # Written by: KUBE_GC_UPDATE_RBAC=1 cargo test --test deploy rbac\n",
        );
        let mut of_previews = BTreeMap::new();
        for policy in built_in_policies() {
            writeln!(table, "{policy}:").unwrap();
            for (scope, flags) in [
                ("cluster", String::new()),
                ("singleNamespace", format!("-n {PLACEHOLDER} {NO_VOLUMES}")),
                ("clusterNoWildcard", NO_WILDCARD.to_owned()),
                ("singleNamespaceNoWildcard", format!("-n {PLACEHOLDER} {NO_WILDCARD}")),
            ] {
                let with = |more: &str| needed(&format!("-p builtin:{policy} {flags} {more}"));
                let plan = with("--read-only");
                let delete = with("");
                let [previews_plan, previews_delete] = of_previews.entry(scope).or_insert_with(|| {
                    ["--read-only", ""].map(|mode| needed(&format!("{COLLECTS_NAMESPACES} {flags} {mode}")))
                });
                writeln!(table, "  {scope}:").unwrap();
                write_grants(&mut table, "plan", &plan);
                let alone = &plan | previews_plan;
                write_grants(&mut table, "previews", &(&with(&format!("{COLLECTS_NAMESPACES} --read-only")) - &alone));
                let (watch, rest) = (&delete - &plan).into_iter().partition(|it| it.verb == "watch");
                write_grants(&mut table, "watch", &watch);
                let mut beside_previews = &with(COLLECTS_NAMESPACES) - &(&delete | previews_delete);
                beside_previews.retain(|it| it.verb == "watch");
                write_grants(&mut table, "previews-watch", &beside_previews);
                write_grants(&mut table, "delete", &rest);
                write_grants(&mut table, "events", &(&with("--events") - &delete));
                write_grants(&mut table, "archive", &(&with("--archive") - &delete));
            }
        }
        assert_current("deploy/chart/grants.yaml", &table);
    });
}

/// One line for all the resources of a group that have the same names and verbs.
fn write_grants(table: &mut String, purpose: &str, permissions: &BTreeSet<Permission>) {
    let mut verbs = BTreeMap::<_, Vec<&str>>::new();
    for it in permissions {
        let role = match it.namespace.as_deref() {
            None => "ClusterRole",
            Some(PLACEHOLDER) => "Role",
            // The template has the one that shows a pause.
            Some("kube-system") => continue,
            Some(other) => panic!("the chart cannot make a Role in {other}"),
        };
        let key = (role, &it.group, &it.resource, &it.name);
        verbs.entry(key).or_default().push(&it.verb);
    }
    let mut names = BTreeMap::<_, Vec<&str>>::new();
    for ((role, group, resource, name), verbs) in verbs {
        let key = (role, group, resource, verbs);
        names.entry(key).or_default().extend(name.as_deref());
    }
    let mut resources = BTreeMap::<_, Vec<&str>>::new();
    for ((role, group, resource, verbs), names) in names {
        let key = (role, group, names, verbs);
        resources.entry(key).or_default().push(resource);
    }
    for ((role, group, names, verbs), resources) in resources {
        let named = match names.is_empty() {
            true => String::new(),
            false => format!(" resourceNames: {},", json!(names)),
        };
        let group = json!([group]);
        let resources = json!(resources);
        let verbs = verbs.join(", ");
        let rule = format!("apiGroups: {group}, resources: {resources},{named} verbs: [{verbs}]");
        writeln!(table, "    - {{for: {purpose}, in: {role}, {rule}}}").unwrap();
    }
}

#[track_caller]
fn assert_chart_grants_what_is_needed(policies: &[String], values: &str, flags: &str) {
    assert_grants_are_current();
    let values = format!("{{policies: {{builtin: {}}}, {values}}}", json!(policies));
    let flags = policies.iter().fold(flags.to_owned(), |flags, policy| format!("{flags} -p builtin:{policy}"));
    let granted = granted(&render::chart(&values));
    let needed = needed(&flags);
    assert_eq!(&needed - &granted, BTreeSet::new(), "missing for {values}");
    assert_eq!(&granted - &needed, BTreeSet::new(), "too much for {values}");
}

#[test]
fn the_chart_grants_exactly_what_each_built_in_policy_needs() {
    for policy in built_in_policies() {
        let policies = [policy];
        // Rendering is slow, and the test of several policies has every built-in one in the other scopes too.
        for (values, flags) in &SCOPES[..2] {
            assert_chart_grants_what_is_needed(&policies, values, flags);
        }
    }
}

#[test]
fn the_chart_grants_exactly_what_several_policies_need_in_every_mode() {
    let writes = "events: true, archive: {url: 's3://logs'}";
    let few = ["terminated-pods", "jobs", "optional/tekton"].map(String::from);
    for policies in [&built_in_policies()[..], &few, &["default".to_owned()]] {
        for (scope, scope_flags) in SCOPES {
            for (mode, mode_flags) in [
                ("", ""),
                ("events: true", "--events"),
                (writes, "--events --archive"),
                (&format!("reportOnly: true, {writes}"), "--read-only"),
            ] {
                let values = format!("{scope} {mode}");
                let flags = [scope_flags, mode_flags];
                assert_chart_grants_what_is_needed(policies, &values, &flags.join(" "));
            }
        }
    }
}

#[test]
fn the_chart_grants_exactly_what_another_policy_needs_beside_each_that_collects_namespaces() {
    for collector in ["preview-namespaces", "idle-previews", "other-cleaners"] {
        let policies = [collector, "yunikorn", "ray"].map(String::from);
        for (values, flags) in SCOPES {
            assert_chart_grants_what_is_needed(&policies, values, flags);
        }
    }
}

#[test]
fn the_chart_grants_exactly_what_policies_for_some_namespaces_need() {
    assert_grants_are_current();
    let objects = render::chart(
        "policies: {builtin: [default, {name: spark, exclude: [ml]}, {name: preview-namespaces, include: [pr-1]}, \
         'ray:include=ml']}",
    );
    let flags = "-p builtin:default -p builtin:spark:exclude=ml -p builtin:preview-namespaces:include=pr-1 \
        -p builtin:ray:include=ml";
    assert_eq!(granted(&objects), needed(flags));
}

#[test]
fn report_only_takes_the_writing_verbs_out_of_extra_rules() {
    assert_grants_are_current();
    let objects = render::chart(
        "
        reportOnly: true
        policies: {builtin: [], inline: {mine: {collect: []}}}
        rbac:
          extraRules:
            - {apiGroups: [''], resources: [pods], verbs: ['*']}
            - {apiGroups: [''], resources: [services], verbs: [list, watch, delete]}
            - {apiGroups: [''], resources: [events], verbs: [create]}",
    );
    let granted = granted(&objects).into_iter();
    let granted: Vec<_> = granted.map(|it| it.verb + " " + &it.resource).collect();
    assert_eq!(granted, ["get pods", "list pods", "list services"]);
}

#[test]
fn without_the_wildcard_policies_for_pods_and_jobs_get_no_access_to_secrets() {
    assert_grants_are_current();
    let objects = render::chart("{policies: {builtin: [terminated-pods, jobs]}, tolerateUnread: ['*']}");
    let resources: BTreeSet<_> = granted(&objects).into_iter().map(|it| it.resource).collect();
    assert!(resources.contains("pods"));
    assert!(!resources.contains("secrets") && !resources.contains("*"));
}

#[test]
fn the_wildcard_never_allows_more_than_to_list_and_watch() {
    let every_policy = String::from_iter(built_in_policies().iter().map(|name| format!("-p builtin:{name} ")));
    let permissions = needed(&format!("{every_policy} --events --archive"));
    let on_everything = permissions.iter().filter(|it| it.resource == "*" || it.group == "*");
    assert_eq!(Vec::from_iter(on_everything.map(|it| &it.verb)), ["list", "watch"]);
}
