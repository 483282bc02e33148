//! `-p builtin:NAME:include=…:exclude=…`.

use std::fs;

use crate::harness::*;

/// An old finished pod in each namespace, named after it.
fn old_pods(namespaces: &str) -> Workspace {
    Workspace::new().cluster(namespaces.split(' ').map(|name| pod(name).within(name).succeeded("2d")))
}

#[test]
fn the_default_set_takes_only_what_its_limit_admits() {
    let workspace = old_pods("ci team-a team-b team-c web");
    for (limit, expected) in [
        ("include=ci,team-*", "ci team-a team-b team-c"),
        ("exclude=team-{a,b},web", "ci team-c"),
        ("include=team-*:exclude=team-b", "team-a team-c"),
        ("exclude=team-[!b]:include=team-?", "team-b"),
    ] {
        workspace.plan(&format!("-p builtin:default:{limit}")).deletes(expected);
    }
}

#[test]
fn a_preserve_rule_is_lifted_for_one_team_and_holds_for_the_others() {
    let driver = |home| pod(home).within(home).label("spark-role", "driver").succeeded("2h");
    let own = collect("match: {kinds: [Pod], selector: spark-role=driver}, priority: 1, ttlAfterFinished: 1h");
    let workspace = own.saved().cluster([driver("research"), driver("prod")]);
    workspace.plan("-p policy.yaml -p builtin:default").is("research=Preserved prod=Preserved");
    for builtin in [
        "-p builtin:default -p builtin:spark:exclude=research",
        "-p builtin:spark:exclude=research -p builtin:default",
        "-p builtin:default:exclude=research",
    ] {
        workspace.plan(&format!("-p policy.yaml {builtin}")).is("research=TTLAfterFinished prod=Preserved");
    }
}

#[test]
fn the_limits_of_one_policy_add_up_and_its_rules_are_loaded_once() {
    let workspace = old_pods("a b c");
    let plan = workspace.plan("-p builtin:terminated-pods:include=a -p builtin:terminated-pods:include=b");
    let rules: Vec<_> = plan.deletes("a b").list("rules").iter().map(|rule| &rule["name"]).collect();
    assert_eq!(rules, ["terminated-pods/finished", "terminated-pods/threshold", "terminated-pods/unread-by-airflow"]);
    workspace.plan("-p builtin:terminated-pods:include=*:exclude=[ab]").deletes("c");
    workspace.plan("-p builtin:default:exclude=a -p builtin:terminated-pods:exclude=b").deletes("c");
    workspace.plan("-p builtin:default:include=a,b -p builtin:terminated-pods:exclude=b").deletes("a");
}

#[test]
fn a_threshold_counts_only_within_the_limit() {
    let young = ["a", "b", "c"].map(|name| pod(name).within(name).succeeded("1h"));
    let plan = Workspace::new().cluster(young).plan("-p builtin:terminated-pods:exclude=a");
    assert_eq!(plan.list("thresholds")[0]["before"], 2);
}

#[test]
fn only_a_literal_include_opens_a_system_namespace() {
    let workspace = old_pods("kube-system");
    workspace.plan("-p builtin:default:include=kube-*").is("kube-system=SystemNamespace");
    workspace.plan("-p builtin:default:include=kube-system").is("kube-system=TTLAfterFinished");
}

#[test]
fn a_namespace_is_inside_itself() {
    let previews = ["pr-1", "pr-2"].map(|name| namespace(name).label("environment", "preview"));
    Workspace::new().cluster(previews).plan("-p builtin:preview-namespaces:exclude=pr-2").deletes("pr-1");
}

#[test]
fn a_policy_that_includes_every_namespace_is_narrowed_too() {
    let claims = ["a", "b"].map(|name| object("PersistentVolumeClaim", name).within(name));
    Workspace::new().cluster(claims).plan("-p builtin:idle-claims:include=a").is("a=NotDue");
}

#[test]
fn why_says_that_the_policy_leaves_the_namespace_out() {
    let why = old_pods("a").on_cluster("why pod/a -n a -p builtin:default:exclude=a");
    why.exits(0).says(&["terminated-pods/finished would match but for its namespaces (its policy leaves out a)"]);
}

#[test]
fn a_limit_that_would_not_do_what_it_seems_to_is_refused() {
    let spark = fs::read(repository().join("policies/spark.yaml")).unwrap();
    let workspace = Workspace::new().file("spark.yaml", spark).cluster([]);
    for (policies, cause) in [
        ("builtin:spark:", "\"\" is no limit"),
        ("builtin:spark:research", "\"research\" is no limit"),
        ("builtin:spark:exlude=a", "builtin:NAME:exclude=A,B"),
        ("builtin:spark:include=", "\"\" can match no namespace"),
        ("builtin:spark:exclude=a,", "\"\" can match no namespace"),
        ("builtin:spark:exclude=Research", "lower case"),
        ("builtin:spark:exclude=!a", "can match no namespace"),
        ("builtin:spark:include=a,exclude=b", "\"exclude=b\" can match no namespace"),
        ("builtin:spark:exclude=team-{a,b", "is not a glob"),
        ("builtin:sprak:exclude=a", "did you mean \"spark\""),
        ("builtin:yunikorn:exclude=a", "yunikorn/cluster-roles takes a ClusterRole"),
        ("builtin:spark -p builtin:spark:exclude=a", "both for every namespace and for only some"),
        ("builtin:spark -p builtin:default:exclude=a", "both for every namespace and for only some"),
        ("builtin:default -p builtin:default:exclude=a", "both for every namespace and for only some"),
        ("builtin:default:exclude=a* -p builtin:spark:include=a", "a is both included and excluded"),
        ("builtin:default:exclude=team-* -p builtin:spark:include=team-a*", "team-a* is both included and excluded"),
        ("spark.yaml -p builtin:spark:exclude=a", "is also in"),
        ("builtin:spark:exclude=a -p spark.yaml", "is also in"),
    ] {
        workspace.on_cluster(&format!("plan -p {policies}")).refuses(&[cause]);
    }
}
