//! docs/getting-started.md, from the survey to the first deletion.

use std::path::Path;

use testbed::{Scratch, Tool, page};

use crate::rig::checkout;
use crate::rig::cluster::{self, SWEPT, litter, remains, scheduled_pod};
use crate::rig::kubelet::Kubelet;

#[test]
fn three_commands_install_a_dry_run_and_one_edit_makes_it_delete() {
    let plane = cluster::start();
    let data = plane.namespace("data");
    litter(&data);
    let littered = remains(&data);
    let [nothing, folder] = [(); 2].map(|()| Scratch::new());
    let follow = |headings: &[&str]| {
        page::follow(
            &page::sections(&checkout::path("docs/getting-started.md"), headings),
            nothing.path(),
            folder.path(),
            &[Path::new(env!("CARGO_BIN_EXE_kube-gc")), &Tool::kubectl().path()],
            &plane.kubeconfig(),
        );
        Kubelet::new(&plane).run(&scheduled_pod(&plane, "kube-gc", "kube-gc")).exited(0);
    };

    follow(&["Three commands", "Read the dry run"]);
    assert_eq!(remains(&data), littered);

    plane.kubectl().words("-n kube-gc delete jobs --all").succeeds();
    let never_scheduled = r#"{"status": {"lastScheduleTime": null, "active": null}}"#;
    plane
        .kubectl()
        .words("-n kube-gc patch cronjob kube-gc --subresource=status --type=merge -p")
        .arg(never_scheduled)
        .succeeds();
    follow(&["Go live"]);
    assert_eq!(remains(&data), SWEPT);
}
