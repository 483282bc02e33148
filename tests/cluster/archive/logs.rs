//! `kube-gc logs`.

use super::*;

/// Expects what `kubectl logs` printed while the pod `crashy` was there.
fn assert_like_kubectl(expected: &[(&str, String)], logs: impl Fn(&str) -> Invocation) {
    for (arguments, text) in expected {
        assert_eq!(logs("logs").words(arguments).succeeds().stdout, *text, "logs {arguments}");
    }
    logs("logs crashy -c typo").exits(2).complains("choose one of main, sidecar, setup");
    logs("logs crashy -c sidecar --previous").exits(1).complains("no previous run");
    logs("logs absent").exits(1).complains("was not found");
}

#[test]
fn prints_what_kubectl_does_from_the_cluster_then_from_the_archive_then_with_no_cluster() {
    let site = Site::new();
    let default = "kubectl.kubernetes.io/default-container";
    site.seed([restarted_pod("crashy"), restarted_pod("meshed").annotation(default, "sidecar")]);
    site.kubelet.serve("crashy/main", Log::text("one\n\nthree\nno newline"));
    let never_restarted = r#"previous terminated container "sidecar" in pod "crashy" not found"#;
    site.kubelet.serve("crashy/sidecar/previous", Log::Refused(400, never_restarted.into()));
    let expected = [
        "crashy",
        "pod/crashy -c setup",
        "crashy --previous",
        "crashy --tail 2",
        "crashy --tail=0",
        "crashy --tail=-1",
        "meshed",
    ]
    .map(|arguments| {
        (arguments, site.ns.plane.kubectl().arg("logs").words(arguments).inside(&site.ns).succeeds().stdout)
    });

    assert_like_kubectl(&expected, |arguments| kube_gc(arguments).inside(&site.ns));
    site.sweep(FINISHED, 0);
    assert_like_kubectl(&expected, |arguments| site.kube_gc(arguments));
    assert_like_kubectl(&expected, |arguments| site.offline(arguments));

    kube_gc("logs crashy").inside(&site.ns).exits(1).complains("add --archive");
}

#[test]
fn reads_the_archive_and_says_so_when_the_cluster_is_down_or_forbids_it() {
    let site = Site::new();
    site.seed([done(pod("old"))]);
    site.sweep(FINISHED, 0);
    let plane = site.ns.plane;
    let closed = Port::reserve();
    let down = plane.kubeconfig_at(&format!("https://127.0.0.1:{closed}"), &plane.user(ADMIN));
    let stranger = plane.kubeconfig_for(&plane.service_account(&site.ns.name, "stranger"));

    for kubeconfig in [down, stranger] {
        let logs = site.offline("logs old").kubeconfig(kubeconfig).succeeds().complains("looking in the archive");
        assert_eq!(logs.stdout, "log of old/main\n");
    }
}

#[test]
fn never_shows_an_archived_namesake_for_a_pod_that_is_there() {
    let site = Site::new();
    site.seed([done(pod("nightly"))]);
    site.sweep(FINISHED, 0);
    site.seed([pod("nightly").running()]);

    site.kubelet.serve("nightly/main", Log::text("tonight\n"));
    assert_eq!(site.kube_gc("logs nightly").succeeds().stdout, "tonight\n");

    site.kubelet.serve("nightly/main", Log::Dropped);
    assert_eq!(site.kube_gc("logs nightly").exits(1).complains("the kubelet has dropped it").stdout, "");
}

#[test]
fn reads_the_archive_for_a_terminating_pod_whose_log_the_kubelet_has_dropped() {
    let site = Site::new();
    site.seed([done(pod("held")).finalizer("example.org/hold")]);
    site.kube_gc("run --yes").spec(FINISHED).succeeds();
    site.kubelet.serve("held/main", Log::Dropped);

    assert_eq!(site.kube_gc("logs held").succeeds().stdout, "log of held/main\n");
    assert_eq!(site.ns.contents(), set(["Pod/held"]));
}

#[test]
fn a_selector_finds_the_executors_of_one_application() {
    let site = Site::new();
    let executor = |name, application| done(pod(name)).label("app", application).label("role", "executor");
    site.seed([executor("etl-1", "etl"), executor("etl-2", "etl"), executor("web-1", "web")]);
    site.seed([done(pod("etl-driver")).label("app", "etl")]);
    site.kubelet.serve("etl-1/main", Log::text("one\ntwo"));
    site.sweep(FINISHED, 0);
    let logs = |flags| site.offline("logs -l app=etl,role=executor").words(flags).succeeds().stdout;

    assert_eq!(logs(""), "[pod/etl-1/main] one\n[pod/etl-1/main] two\n[pod/etl-2/main] log of etl-2/main\n");
    assert_eq!(logs("--tail 1"), "[pod/etl-1/main] two\n[pod/etl-2/main] log of etl-2/main\n");
    site.offline("logs -l app=other").exits(1).complains("was not found");
}

#[test]
fn names_a_damaged_file_and_prints_the_other_pods() {
    let site = Site::new();
    site.seed(["bad-log", "bad-record", "intact"].map(|name| done(pod(name)).label("app", "etl")));
    site.sweep(FINISHED, 0);
    let damaged = [("/bad-log/", "main.log.gz"), ("/bad-record/", "record.json")].map(|(pod, file)| {
        let (path, bytes) =
            site.files().into_iter().find(|(path, _)| path.contains(pod) && path.ends_with(file)).unwrap();
        fs::write(site.folder().join(&path), &bytes[..12]).unwrap();
        format!("{path} is damaged")
    });

    let logs = site.offline("logs -l app=etl").exits(1).complains(&damaged[0]).complains(&damaged[1]);

    assert!(logs.stdout.ends_with("[pod/intact/main] log of intact/main\n"), "{}", logs.stdout);
    site.offline("logs bad-log").exits(1).complains(&damaged[0]);
    site.offline("why pod/bad-record").exits(1).complains(&damaged[1]);
}
