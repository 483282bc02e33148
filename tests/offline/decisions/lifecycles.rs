use serde_json::{Value, json};

use super::FINISHED_PODS;
use crate::harness::*;

const BACKUP: &str = "kind: Backup.example.org, succeeded: {condition: Complete}, failed: {where: 'object.status.phase == \"Error\"'}, finishedAt: status.completionTime";
const MAIN: &str = "kind: Pod, selector: role=driver, mainContainer: main";

fn backups() -> Policy {
    collect("match: {kinds: [Backup.example.org]}, ttlAfterFinished: {succeeded: 1h, failed: 1d}").lifecycle(BACKUP)
}

fn backup(name: &str, status: Value) -> Object {
    object("Backup.example.org", name).status(status)
}

fn with_sidecar(name: &str, exit_code: i32) -> Object {
    pod(name)
        .label("role", "driver")
        .spec(json!({"restartPolicy": "Never"}))
        .with("status.containerStatuses", json!([ended("main", exit_code, "2h"), running("proxy")]))
}

#[test]
fn a_condition_counts_only_while_it_is_true() {
    let with = |name, status| backup(name, json!({"conditions": [condition("Complete", status, "2h")]}));
    backups()
        .plan([with("yes", "True"), with("no", "False"), with("maybe", "Unknown")])
        .is("yes=TTLAfterFinished no=NotFinished maybe=NotFinished");
}

#[test]
fn a_condition_may_ask_for_another_status() {
    collect("match: {kinds: [Backup.example.org]}, ttlAfterFinished: {failed: 1h}")
        .lifecycle("kind: Backup.example.org, succeeded: {condition: Ok}, failed: {condition: Ok, status: 'False'}")
        .plan(["True", "False"].map(|status| backup(status, json!({"conditions": [condition("Ok", status, "2h")]}))))
        .deletes("False");
}

#[test]
fn finished_at_comes_before_the_time_of_the_condition() {
    let status = json!({"conditions": [condition("Complete", "True", "9d")], "completionTime": ago("30m")});
    backups().plan([backup("a", status)]).is("a=NotDue").field("a", "dueAt", "2026-03-01T12:30:00Z");
}

#[test]
fn a_run_that_finished_at_no_known_time_is_undetermined() {
    let objects = [
        backup("none", json!({"phase": "Error"})),
        backup("garbled", json!({"phase": "Error", "completionTime": "yesterday"})),
    ];
    backups().plan(objects).is("none=Undetermined garbled=Undetermined").warns("Undetermined");
}

#[test]
fn a_run_without_the_fields_yet_is_unfinished_and_no_cause_for_a_warning() {
    backups()
        .plan([object("Backup.example.org", "new"), backup("empty", json!({}))])
        .is("new=NotFinished empty=NotFinished")
        .warns("");
}

#[test]
fn a_run_that_both_succeeded_and_failed_has_failed() {
    let status =
        json!({"phase": "Error", "completionTime": ago("2h"), "conditions": [condition("Complete", "True", "2h")]});
    backups().plan([backup("a", status)]).is("a=NotDue").field("a", "dueAt", "2026-03-02T10:00:00Z");
}

#[test]
fn a_custom_run_does_not_finish_before_it_was_created() {
    let restored = backup("a", json!({"phase": "Error", "completionTime": ago("50d")})).created("1h");
    backups().plan([restored]).is("a=NotDue");
}

#[test]
fn a_lifecycle_serves_every_loaded_policy() {
    let live = backup("live", json!({}));
    let done = backup("done", json!({"conditions": [condition("Complete", "True", "2h")]}));
    let objects = [pod("a").succeeded("2h").owned_by(&live), pod("b").succeeded("2h").owned_by(&done), live, done];
    let kinds = policy("kinds").namespaces("include: [elsewhere]").lifecycle(BACKUP);
    let workspace = collect(FINISHED_PODS).saved().file("kinds.yaml", kinds.yaml()).cluster(objects);
    workspace.plan("-p policy.yaml").is("a=UnknownOwner b=UnknownOwner");
    workspace.plan("-p policy.yaml -p kinds.yaml").is("a=ActiveOwner b=TTLAfterFinished");
}

#[test]
fn a_lifecycle_replaces_the_built_in_one() {
    let with = |kind| object("TFJob.kubeflow.org", kind).status(json!({"conditions": [condition(kind, "True", "2h")]}));
    collect("match: {kinds: [TFJob.kubeflow.org]}, ttlAfterFinished: 1h")
        .lifecycle("kind: TFJob.kubeflow.org, succeeded: {condition: Exported}, failed: {condition: Failed}")
        .plan([with("Succeeded"), with("Exported")])
        .is("Succeeded=NotFinished Exported=TTLAfterFinished");
}

#[test]
fn a_standing_owner_does_not_hold_its_finished_pods() {
    let kinds = "ReplicaSet ReplicationController Deployment StatefulSet DaemonSet CronJob Node CronWorkflow.argoproj.io ScheduledSparkApplication.sparkoperator.k8s.io Cluster.example.org";
    for kind in kinds.split(' ') {
        let owner = object(kind, "owner");
        collect(FINISHED_PODS)
            .lifecycle("kind: Cluster.example.org, standing: true")
            .plan([pod("a").succeeded("2h").owned_by(&owner), owner])
            .is("a=TTLAfterFinished");
    }
}

#[test]
fn the_exit_of_the_main_container_ends_the_run_and_gives_the_outcome() {
    collect("match: {kinds: [Pod]}, ttlAfterFinished: {succeeded: 1h, failed: 3h}")
        .lifecycle(MAIN)
        .plan([with_sidecar("good", 0), with_sidecar("bad", 1), with_sidecar("unselected", 0).label("role", "web")])
        .is("good=TTLAfterFinished bad=NotDue unselected=NotFinished")
        .field("bad", "dueAt", "2026-03-01T13:00:00Z");
}

#[test]
fn a_main_container_that_may_be_restarted_ends_nothing() {
    let restarting = |policy| with_sidecar(policy, 1).spec(json!({"restartPolicy": policy}));
    collect(FINISHED_PODS)
        .lifecycle(MAIN)
        .plan([restarting("Always"), restarting("OnFailure"), with_sidecar("unset", 0).spec(json!({}))])
        .is("Always=NotFinished OnFailure=NotFinished unset=NotFinished");
}

#[test]
fn a_pod_without_the_main_container_finishes_by_its_phase() {
    collect(FINISHED_PODS)
        .lifecycle("kind: Pod, selector: role=driver, mainContainer: other")
        .plan([pod("done").label("role", "driver").succeeded("2h"), with_sidecar("live", 0)])
        .is("done=TTLAfterFinished live=NotFinished");
}

#[test]
fn pod_lifecycles_may_repeat_and_hold_only_in_their_policys_namespaces() {
    let sidecars = policy("sidecars")
        .namespaces("include: [ns]")
        .lifecycle(MAIN)
        .lifecycle("kind: Pod, selector: role=task, mainContainer: main");
    let pods = [
        with_sidecar("driver", 0),
        with_sidecar("task", 0).label("role", "task"),
        with_sidecar("outside", 0).within("other"),
    ];
    let workspace = collect(FINISHED_PODS).saved().file("sidecars.yaml", sidecars.yaml()).cluster(pods);
    workspace
        .plan("-p policy.yaml -p sidecars.yaml")
        .is("driver=TTLAfterFinished task=TTLAfterFinished outside=NotFinished");
}

#[test]
fn a_sidecar_that_still_runs_is_still_using_its_secret() {
    let driver =
        with_sidecar("driver", 0).with("spec.volumes", json!([{"name": "v", "secret": {"secretName": "mounted"}}]));
    let objects = [object("Secret", "mounted").owned_by(&driver), object("Secret", "spare").owned_by(&driver), driver];
    collect("match: {kinds: [Secret]}, owners: [{kinds: [Pod]}], ttlAfterOwnerFinished: 1h")
        .lifecycle(MAIN)
        .plan(objects)
        .is("mounted=InUse spare=TTLAfterOwnerFinished");
}

#[test]
fn a_namespaced_policy_that_replaces_a_lifecycle_gets_a_warning() {
    let validate = |policy: Policy, kind: &str| {
        let lifecycle = format!("kind: {kind}, succeeded: {{condition: Done}}");
        policy.lifecycle(&lifecycle).saved().run("validate -p policy.yaml").exits(0)
    };
    let teams = || policy("p").namespaces("include: [team]");
    for kind in ["TFJob.kubeflow.org", "Job", "Deployment"] {
        validate(teams(), kind).says(&[&format!("replaces the built-in lifecycle of {kind} in every namespace")]);
    }
    validate(teams(), "Backup.example.org").never_says(&["warning"]);
    validate(policy("p"), "TFJob.kubeflow.org").never_says(&["warning"]);
}
