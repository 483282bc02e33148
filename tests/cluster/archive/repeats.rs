//! Runs that fail again and again do not fill the store, whatever it allows.

use testbed::proxy::{Reply, Verb};

use super::bucket::SHARED;
use super::write_once::{Conditional, WriteOnce};
use super::*;
use crate::faults::proxy;

enum Store {
    Folder,
    Bucket { user: &'static str, gate: Option<WriteOnce> },
}

impl Store {
    fn write_once(user: &'static str, conditional: Conditional) -> Self {
        Self::Bucket { user, gate: Some(WriteOnce::before(SHARED.address(), conditional)) }
    }

    /// Each of these can tell, or need not know, that it has a file already.
    fn all() -> [Self; 4] {
        [
            Self::Folder,
            Self::Bucket { user: "write-only", gate: None },
            Self::write_once("full", Conditional::Forbidden),
            Self::write_once("write-only", Conditional::PreconditionFailed),
        ]
    }

    /// It cannot be read, and refuses a file that it has as it would refuse any other.
    fn mute() -> Self {
        Self::write_once("write-only", Conditional::Forbidden)
    }

    fn run(&self, site: &Site, spec: &str) -> Invocation {
        let arguments = "run --yes -o json";
        let Self::Bucket { user, gate } = self else { return site.kube_gc(arguments).spec(spec) };
        let run = SHARED.archive(kube_gc(arguments), &site.ns.name).env("AWS_ACCESS_KEY_ID", user);
        gate.iter().fold(run, |run, gate| run.env("AWS_ENDPOINT_URL", gate.endpoint())).spec(spec).inside(&site.ns)
    }

    fn logs(&self, site: &Site, arguments: &str) -> String {
        let logs = match self {
            Self::Folder => site.offline("logs"),
            Self::Bucket { .. } => SHARED.archive(kube_gc("logs -n").arg(&site.ns.name), &site.ns.name),
        };
        logs.words(arguments).succeeds().stdout
    }

    fn copies(&self, site: &Site) -> Vec<String> {
        match self {
            Self::Folder => copies(site.files().into_keys()),
            Self::Bucket { .. } => copies(SHARED.keys(&site.ns.name)),
        }
    }
}

fn may_not_delete(site: &Site) -> PathBuf {
    let reader = site.ns.plane.service_account(&site.ns.name, "reader");
    site.ns.plane.grant(&reader, None, &["get", "list", "watch"], &["*.*"]);
    site.ns.plane.kubeconfig_for(&reader)
}

/// Makes each record in the folder say that it was written a week ago.
fn age_the_records(site: &Site) {
    for (path, bytes) in site.files().into_iter().filter(|(path, _)| path.ends_with("record.json")) {
        let record = serde_json::from_slice::<Value>(&bytes).unwrap().with(json!({"archivedAt": ago("7d")}));
        fs::write(site.folder().join(path), record.to_string()).unwrap();
    }
}

fn with_a_sidecar(name: &str) -> Value {
    done(pod(name).containers(&["main", "sidecar"]))
}

/// Its size can be measured, so the failure comes after the logs before it have been stored.
fn breaks_when_it_is_stored() -> Log {
    Log::text("one\ntwo\n").cut(4, |query| !query.timestamps)
}

#[test]
fn a_kubelet_that_fails_for_one_container_leaves_no_file_of_the_others() {
    let site = Site::new();
    site.seed([with_a_sidecar("old")]);
    site.kubelet.serve("old/sidecar", Log::Refused(403, "the API server may not ask".into()));

    assert_eq!(site.sweep(FINISHED, 1).results(), map([("Pod/old", "failed")]));

    assert_eq!(site.layout(), NOTHING);
}

#[test]
fn attempts_that_fail_half_way_share_one_folder_with_the_attempt_that_succeeds() {
    for store in Store::all() {
        let site = Site::new();
        let job = done(job("build"));
        site.seed([job.clone(), with_a_sidecar("old").owned_by(&job)]);
        site.kubelet.serve("old/sidecar", breaks_when_it_is_stored());

        for _ in 0..2 {
            assert_explains(&store.run(&site, JOBS).exits(1).report().within(&site.ns), "Job/build", "cut short");
        }
        site.kubelet.serve("old/sidecar", Log::text("one\ntwo\n"));
        store.run(&site, JOBS).succeeds();

        site.ns.settles_on([]);
        assert_eq!(store.copies(&site), ["jobs.batch/build", "pods/old"]);
        assert_eq!(
            [store.logs(&site, "old"), store.logs(&site, "old -c sidecar")],
            ["log of old/main\n", "one\ntwo\n"]
        );
    }
}

#[test]
fn a_store_that_will_not_say_what_it_has_gets_a_second_copy_and_loses_nothing() {
    let site = Site::new();
    let store = Store::mute();
    site.seed([with_a_sidecar("old")]);
    site.kubelet.serve("old/sidecar", breaks_when_it_is_stored());
    store.run(&site, FINISHED).exits(1);

    site.kubelet.serve("old/sidecar", Log::text("one\ntwo\n"));
    store.run(&site, FINISHED).succeeds();

    assert_eq!(store.copies(&site), ["pods/old", "pods/old"]);
    assert_eq!([store.logs(&site, "old"), store.logs(&site, "old -c sidecar")], ["log of old/main\n", "one\ntwo\n"]);
}

#[test]
fn a_log_of_several_parts_that_may_not_be_overwritten_is_used_as_it_is() {
    let site = Site::new();
    let store = Store::write_once("full", Conditional::Forbidden);
    site.seed([with_a_sidecar("chatty")]);
    site.kubelet.serve("chatty/main", Log::Generated(LINES_FOR_TWO_PARTS));
    site.kubelet.serve("chatty/sidecar", breaks_when_it_is_stored());
    store.run(&site, FINISHED).exits(1);

    site.kubelet.serve("chatty/sidecar", Log::text("one\ntwo\n"));
    store.run(&site, FINISHED).succeeds();

    assert_eq!(store.copies(&site), ["pods/chatty"]);
    assert!(store.logs(&site, "chatty") == generated_log(LINES_FOR_TWO_PARTS));
}

#[test]
fn a_pod_that_still_logs_and_cannot_be_deleted_is_not_copied_by_each_run() {
    let spec =
        "collect: [{name: all, match: {kinds: [Pod], where: 'true'}, ttlAfterCreation: 1h, ignoreGuards: [Active]}]";
    for store in Store::all().into_iter().chain([Store::mute()]) {
        let site = Site::new();
        site.seed([pod("busy").running()]);
        let reader = may_not_delete(&site);
        let mut copies = Vec::new();

        for lines in 1..=3 {
            site.kubelet.serve("busy/main", Log::text(&"tick\n".repeat(lines)));
            store.run(&site, spec).kubeconfig(&reader).exits(1).complains("cannot delete pods");
            copies.push(store.copies(&site).len());
        }
        assert!(copies == [0; 3] || copies == [1; 3], "{copies:?}");

        store.run(&site, spec).succeeds();
        assert_eq!(store.logs(&site, "busy"), "tick\ntick\ntick\n");
    }
}

#[test]
fn pods_are_not_copied_by_each_run_while_a_sibling_keeps_their_owner() {
    let spec = "collect: [{name: jobs, match: {kinds: [Job]}, ttlAfterFinished: 1h, ignoreGuards: [Active]}]";
    for store in [Store::Folder, Store::mute()] {
        let site = Site::new();
        let job = done(job("train"));
        site.seed([job.clone()]);
        site.seed([pod("server").running(), done(pod("worker")), done(pod("sick"))].map(|pod| pod.owned_by(&job)));
        let refuse_deletes = proxy(|request| match request.verb {
            Verb::Delete if serde_json::from_slice::<Value>(&request.body).unwrap()["dryRun"].is_null() => {
                Reply::forbidden()
            }
            _ => request.forward(),
        });
        store.run(&site, spec).kubeconfig(refuse_deletes.kubeconfig()).exits(1).complains("cannot delete");

        site.kubelet.serve("sick/main", Log::Refused(403, "the API server may not ask".into()));
        for lines in 1..=2 {
            site.kubelet.serve("server/main", Log::text(&"tick\n".repeat(lines)));
            store.run(&site, spec).exits(1).complains("cannot archive the log of container main of Pod/sick");
        }

        assert_eq!(store.copies(&site), ["jobs.batch/train", "pods/server", "pods/sick", "pods/worker"]);
    }
}

#[test]
fn a_recent_copy_is_used_without_asking_the_kubelet_again() {
    let site = Site::new();
    site.seed([done(pod("old"))]);
    Store::Folder.run(&site, FINISHED).kubeconfig(may_not_delete(&site)).exits(1).complains("cannot delete");
    let before = (site.files(), site.kubelet.requests());

    assert_eq!(site.sweep(FINISHED, 0).results(), map([("Pod/old", "deleted")]));

    assert_eq!(site.layout(), stored([("pods/old", &["main"])]));
    assert_eq!((site.files(), site.kubelet.requests()), before);
}

#[test]
fn an_old_copy_is_left_alone_while_the_delete_fails_and_is_renewed_in_place_before_it_succeeds() {
    let site = Site::new();
    site.seed(job_with_pod("build", done));
    let reader = may_not_delete(&site);
    let refused = || Store::Folder.run(&site, JOBS).kubeconfig(&reader).exits(1).complains("cannot delete jobs.batch");
    refused();
    age_the_records(&site);
    let aged = site.files();

    refused();
    assert_eq!(site.files(), aged);

    // As a lifecycle rule would, which takes the oldest file first.
    fs::remove_file(site.folder().join(aged.keys().find(|path| path.ends_with(".log.gz")).unwrap())).unwrap();
    site.sweep(JOBS, 0);
    assert_eq!(Store::Folder.copies(&site), ["jobs.batch/build", "pods/build-pod"]);
    assert_eq!(site.text("pods/build-pod/main.log.gz"), "log of build-pod/main\n");
    let archived_at = site.json("pods/build-pod/record.json")["archivedAt"].as_str().unwrap().parse();
    assert!(ago("1h") < archived_at.unwrap());
}

#[test]
fn a_later_attempt_that_finds_the_log_dropped_does_not_replace_the_copy_that_has_it() {
    let site = Site::new();
    site.seed([done(pod("old"))]);
    Store::Folder.run(&site, FINISHED).kubeconfig(may_not_delete(&site)).exits(1);
    age_the_records(&site);
    site.kubelet.serve("old/main", Log::Refused(400, r#"container "main" in pod "old" is terminated"#.into()));

    site.sweep(FINISHED, 0);

    assert_eq!(Store::Folder.logs(&site, "old"), "log of old/main\n");
}

#[test]
fn a_store_that_allows_no_overwriting_serves_run_after_run_and_still_proves_the_right_to_write() {
    let site = Site::new();
    let store = Store::mute();

    for name in ["monday", "tuesday"] {
        site.seed([done(pod(name))]);
        store.run(&site, FINISHED).succeeds();
    }

    assert_eq!((site.ns.contents(), store.copies(&site)), (NOTHING, vec!["pods/monday".into(), "pods/tuesday".into()]));
    SHARED.archive(kube_gc("why pod/tuesday"), &site.ns.name).succeeds();
    store.run(&site, FINISHED).env("AWS_ACCESS_KEY_ID", "read-only").exits(2).complains("nothing was deleted");
}
