//! No archive, no delete.

use super::*;
use crate::faults::races::after_listing;

#[test]
fn a_failing_kubelet_keeps_the_pod_and_its_owner_until_it_recovers() {
    let site = Site::new();
    site.seed([job_with_pod("sick", done), job_with_pod("well", done)].concat());
    site.kubelet.serve("sick-pod/main", Log::failing());

    let report = site.sweep(FINISHED, 1);

    let results =
        [("Job/sick", "failed"), ("Pod/sick-pod", "failed"), ("Job/well", "deleted"), ("Pod/well-pod", "deleted")];
    assert_eq!(report.results(), map(results));
    assert_explains(&report, "Job/sick", "the container runtime is down");
    assert_eq!(site.ns.contents(), set(["Job/sick", "Pod/sick-pod"]));
    assert_eq!(site.layout(), stored([("jobs.batch/well", &[]), ("pods/well-pod", &["main"])]));

    site.kubelet.serve("sick-pod/main", Log::text("back\n"));
    site.sweep(FINISHED, 0);
    assert_eq!(site.ns.contents(), NOTHING);
    assert_eq!(site.text("pods/sick-pod/main.log.gz"), "back\n");
}

#[test]
fn keeps_an_owner_over_a_pod_that_would_only_go_with_it() {
    let site = Site::new();
    site.seed(job_with_pod("build", done));
    site.kubelet.serve("build-pod/main", Log::Refused(403, "the API server may not ask".into()));

    let report = site.sweep(JOBS, 1);

    assert_eq!(report.results(), each(["Job/build", "Pod/build-pod"], "failed"));
    assert_explains(&report, "Job/build", "cannot archive the log of container main of Pod/build-pod");
    assert_eq!(site.ns.contents(), set(["Job/build", "Pod/build-pod"]));
}

#[test]
fn does_not_take_a_runtime_that_is_restarting_for_a_dropped_log() {
    let site = Site::new();
    site.seed([done(pod("old"))]);
    site.kubelet.serve("old/main", Log::InTurn(vec![Log::Dropped, Log::text("still here\n")]));

    site.sweep(FINISHED, 0);

    assert_eq!(site.text("pods/old/main.log.gz"), "still here\n");
}

#[test]
fn does_not_believe_that_a_log_is_dropped_while_its_node_is_not_ready() {
    let site = Site::new();
    site.seed([done(pod("old"))]);
    site.kubelet.serve("old/main", Log::Dropped);
    let node = site.ns.plane.get("Node", "", &site.kubelet.node).unwrap();
    site.ns.plane.patch_status(&node, json!({"conditions": [{"type": "Ready", "status": "False"}]}));

    let report = site.sweep(FINISHED, 1);

    assert_explains(&report, "Pod/old", "is not ready");
    assert_eq!((site.ns.contents(), site.layout()), (set(["Pod/old"]), NOTHING));
}

#[test]
fn keeps_an_owner_whose_dependent_turns_out_to_be_marked_when_it_is_stored() {
    let site = Site::new();
    site.seed(job_with_pod("build", done));
    let proxy = after_listing(&site.ns, "pods", |ns| {
        ns.plane.patch(&ns.get("Pod/build-pod"), json!({}).label("kube-gc/keep", "true"));
    });

    let run = site.kube_gc("run --yes -o json").spec(JOBS).kubeconfig(proxy.kubeconfig()).succeeds();

    assert_eq!(run.report().within(&site.ns).results(), each(["Job/build", "Pod/build-pod"], "changed"));
    assert_eq!(site.ns.contents(), set(["Job/build", "Pod/build-pod"]));
}

#[test]
fn gives_up_on_a_node_that_cannot_be_reached_and_goes_on_with_the_others() {
    let site = Site::new();
    let mut dead = Kubelet::start(site.ns.plane);
    dead.stop();
    let stranded: Vec<_> = (10..50).map(|number| format!("stranded-{number}")).collect();
    site.ns.seed(stranded.iter().map(|name| dead.host(pod(name).succeeded(ago("3d")))));
    site.seed([done(pod("well"))]);

    let report = site.sweep(FINISHED, 1);

    assert_eq!(site.ns.contents(), set(stranded.iter().map(|name| format!("Pod/{name}"))));
    assert_eq!(site.layout(), stored([("pods/well", &["main"])]));
    assert_explains(&report, "Pod/stranded-10", "connection refused");
    assert_explains(&report, "Pod/stranded-49", &format!("its node {} has stopped answering", dead.node));
}

#[test]
fn a_folder_that_fails_for_one_object_keeps_that_one() {
    let site = Site::new();
    site.seed([done(pod("blocked")), done(pod("free"))]);
    site.scratch.write(&format!("archive/{}/pods/blocked", site.ns.name), "a file in the way");

    let report = site.sweep(FINISHED, 1);

    assert_eq!(report.results(), map([("Pod/blocked", "failed"), ("Pod/free", "deleted")]));
    assert_explains(&report, "Pod/blocked", "the archive failed");
    assert_eq!(site.ns.contents(), set(["Pod/blocked"]));
}

#[test]
fn an_archive_that_cannot_be_written_stops_the_run_before_any_delete() {
    let site = Site::new();
    site.seed([done(pod("old"))]);
    site.scratch.write("file", "");
    site.scratch.write("taken/_kube-gc-archive/file", "");
    let even_unarchived = "collect: [{name: all, match: {kinds: [Pod]}, ttlAfterFinished: 1h, archive: false}]";

    for (archive, cause) in [
        ("file/archive", "its folder cannot be made"),
        ("taken", "it cannot be written"),
        ("", "give a folder, or a URL"),
        ("tape://logs", "give a folder, or a URL"),
        ("s3:/logs", "give a folder, or a URL"),
    ] {
        let run = kube_gc("run --yes --archive").arg(archive).spec(even_unarchived).inside(&site.ns);
        let run = run.configure(|command| _ = command.current_dir(site.scratch.path()));
        run.exits(2).complains(cause).complains("nothing was deleted");
    }

    assert_eq!(site.ns.contents(), set(["Pod/old"]));
}
