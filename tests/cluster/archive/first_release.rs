//! `first_release/` is an archive that version 0.1.0 wrote. Every later version must read it, so
//! never change or regenerate it; a new format gets a folder of its own.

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
