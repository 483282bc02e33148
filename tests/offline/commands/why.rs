use crate::harness::*;

fn cluster() -> Workspace {
    let live = job("trainer");
    let done = job("report").succeeded("3h");
    let objects = [
        pod("worker").succeeded("2h").label("role", "worker").owned_by(&live).marked_keep(),
        pod("recent").failed("10m"),
        pod("recent").within("other").with("metadata.uid", "twin".into()),
        pod("child").succeeded("1m").owned_by(&done),
        object("ConfigMap", "unmatched"),
        namespace("ns"),
        live,
        done,
    ];
    policy("p")
        .collect("runs", "match: {kinds: [Pod, Job]}, ttlAfterFinished: 1h")
        .collect("fallback", "match: {kinds: [Pod]}, ttlAfterFinished: 30m, priority: -1")
        .collect("drivers", "match: {kinds: [Pod], selector: role=driver}, ttlAfterFinished: 7d")
        .saved()
        .cluster(objects)
}

fn why(name: &str) -> Output {
    cluster().on_cluster(&format!("why {name} -p policy.yaml"))
}

#[test]
fn names_the_owners_and_every_guard_that_holds() {
    why("pod/worker -n ns").exits(0).says(&["Job/trainer", "MarkedKeep", "ActiveOwner", "kube-gc/keep"]);
}

#[test]
fn names_the_rules_that_matched_and_the_key_by_which_one_missed() {
    why("pod/recent -n ns --all").exits(0).says(&["p/runs", "p/fallback", "p/drivers", "selector"]);
}

#[test]
fn says_when_it_finished_by_which_clock_and_when_it_will_go() {
    let story =
        why("pod/recent -n ns").exits(0).says(&["failed", "10m", "container", "NotDue", "2026-03-01T12:50:00Z"]);
    assert!(story.stdout.lines().count() <= 40, "{}", story.stdout);
}

#[test]
fn says_what_goes_with_it_and_what_it_goes_with() {
    why("job/report -n ns").exits(0).says(&["TTLAfterFinished", "Pod/child"]);
    why("pod/child -n ns").exits(0).says(&["WithOwner", "Job/report"]);
}

#[test]
fn answers_for_a_kind_that_no_rule_names() {
    why("cm/unmatched -n ns").exits(0).says(&["NoRule"]);
    why("namespace/ns").exits(0).says(&["NoRule"]);
}

#[test]
fn takes_names_as_kubectl_does() {
    let story = why("Pod/recent -n ns").exits(0).stdout;
    for name in ["pod/recent -n ns", "pods/recent --namespace ns", "po recent -n ns", "Pod/ns/recent"] {
        assert_eq!(why(name).exits(0).stdout, story, "{name}");
    }
    why("po recent -n other").exits(0).says(&["NotFinished"]);
}

#[test]
fn does_not_guess_between_namesakes() {
    why("pod/recent").refuses(&["-n"]);
}

#[test]
fn says_so_when_there_is_no_such_object_or_kind() {
    why("pod/missing -n ns").exits(2).says(&["missing"]);
    why("pud/recent -n ns").refuses(&["pud"]);
    why("recent").refuses(&["KIND/NAME"]);
}

#[test]
fn uses_the_default_set_when_no_policy_is_given() {
    cluster().on_cluster("why pod/recent -n ns").exits(0).says(&["terminated-pods/finished"]);
}

#[test]
fn agrees_with_plan_about_a_threshold_that_spans_namespaces() {
    let pods = [
        pod("oldest").succeeded("3h"),
        pod("b").succeeded("2h").within("other"),
        pod("c").succeeded("1h").within("other"),
    ];
    let workspace = collect("match: {kinds: [Pod]}, threshold: {max: 2}").saved().cluster(pods);
    workspace.plan("-p policy.yaml").deletes("oldest");
    workspace.on_cluster("why pod/oldest -n ns -p policy.yaml").exits(0).says(&["OverThreshold"]);
}

#[test]
fn does_not_say_that_an_orphaned_dependent_goes() {
    let owner = pod("owner").succeeded("2h");
    let ask = |propagation| {
        let policy =
            collect(&format!("match: {{kinds: [Pod]}}, ttlAfterFinished: 1h, propagationPolicy: {propagation}"));
        policy
            .saved()
            .cluster([object("Secret", "key").owned_by(&owner), owner.clone()])
            .on_cluster("why secret/key -p policy.yaml")
    };
    ask("Background").exits(0).says(&["Secret/ns/key goes at the next run"]);
    ask("Orphan").exits(0).says(&["Secret/ns/key has no verdict"]);
}

#[test]
fn dates_the_end_by_the_preserve_rule_that_outlasts_the_timer() {
    let policy =
        collect("match: {kinds: [Pod]}, ttlAfterFinished: 3d").preserve("month", "match: {kinds: [Pod]}, for: 30d");
    let cluster = policy.saved().cluster([pod("done").succeeded("1d")]);
    cluster.on_cluster("why pod/done -p policy.yaml").exits(0).says(&["at 2026-03-30T12:00:00Z, in 29d"]);
}

#[test]
fn says_which_policies_were_loaded() {
    let loaded = |arguments: &str| {
        let story = cluster().on_cluster(&format!("why pod/recent -n ns {arguments}")).exits(0).stdout;
        story.lines().find_map(|line| Some(line.strip_prefix("Policies")?.trim().to_owned())).unwrap()
    };
    assert_eq!(loaded("-p policy.yaml"), "p");
    assert_eq!(loaded("-p builtin:jobs -p policy.yaml"), "jobs, p");
    assert_eq!(loaded(""), "helm-hooks, jobs, kubeflow, spark, terminated-pods (the default set, as no -p was given)");
}

#[test]
fn reads_all_that_could_keep_an_object_that_is_not_due_yet() {
    let cluster = collect("match: {kinds: [Secret, Namespace], names: [new, ns]}, ttlAfterCreation: 1d")
        .saved()
        .cluster([object("Secret", "new").created("1h"), namespace("ns").created("1h")]);
    for name in ["secret/new", "namespace/ns"] {
        cluster
            .on_cluster(&format!("why {name} -p policy.yaml"))
            .exits(0)
            .says(&["stays (NotDue)", "at 2026-03-02T11:00:00Z, in 23h"])
            .never_says(&["did not", "Undetermined", "Guards", "cannot tell", "at the earliest"]);
    }
}
