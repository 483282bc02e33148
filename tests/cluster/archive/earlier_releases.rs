//! `first_release/` and `second_release/` are archives that released versions wrote, the second with `_runs`. Every later version
//! must read them, so never change or regenerate them; a new format gets a folder of its own.

use crate::kube_gc;

fn read(arguments: &str) -> testbed::Invocation {
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster/archive/first_release");
    kube_gc(arguments).args(["-n", "ci", "--archive", archive])
}

#[test]
fn its_logs_can_be_read() {
    assert_eq!(read("logs build-pod").succeeds().stdout, "log of build-pod/main\n");
    assert_eq!(read("logs build-pod --previous").succeeds().stdout, "log of build-pod/main/previous\n");
    assert_eq!(read("logs -l app=build -c setup").succeeds().stdout, "[pod/build-pod/setup] log of build-pod/setup\n");
    read("logs build-pod -c sidecar").exits(1).complains("the kubelet has dropped it");
}

#[test]
fn its_verdicts_can_be_read() {
    for (object, reason) in [("job/build", "TTLAfterFinished"), ("pod/build-pod", "WithOwner")] {
        let story = read("why").arg(object).succeeds().stdout;
        assert!(story.contains("test/jobs") && story.contains(reason), "{story}");
    }
}

#[test]
fn both_have_a_history_and_can_be_restored_from() {
    let first = read("history").succeeds().stdout;
    assert!(first.contains("Job/build") && first.contains("Pod/build-pod"), "{first}");
    assert!(read("restore job/build --rerun --dry-run").succeeds().stdout.contains("kind: Job"));

    let second = |arguments| {
        kube_gc(arguments)
            .args(["--archive", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster/archive/second_release")])
    };
    let history = second("history -l team=web --rule previews/maps").succeeds().stdout;
    assert!(
        history.contains("ConfigMap/settings") && !history.contains("unconfirmed") && !history.contains("Secret"),
        "{history}"
    );
    for what in ["restore --dry-run --run last", "restore --dry-run namespace/shop"] {
        let manifests = second(what).exits(1).complains("Secret/keys").stdout;
        assert!(manifests.contains("kind: Namespace") && manifests.contains("a: b"), "{manifests}");
    }
}
