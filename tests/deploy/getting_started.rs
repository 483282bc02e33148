//! docs/getting-started.md, from the survey to the first deletion.

use std::path::Path;

use testbed::{Scratch, Tool, page};

use crate::rig::checkout;
use crate::rig::cluster::{self, SWEPT, litter, pending_pod_of_job, remains, scheduled_pod};
use crate::rig::kubelet::Kubelet;

#[test]
fn three_commands_install_a_dry_run_and_one_edit_makes_it_delete() {
    let plane = cluster::plane();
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
    };
    let kubelet = Kubelet::new(&plane);

    follow(&["Three commands", "Read the dry run"]);
    kubelet.run(&scheduled_pod(&plane, "kube-gc", "kube-gc")).exited(0);
    assert_eq!(remains(&data), littered);

    follow(&["Go live"]);
    plane.kubectl().words("-n kube-gc create job live --from=cronjob/kube-gc").succeeds();
    kubelet.run(&pending_pod_of_job(&plane, "kube-gc", "live")).exited(0);
    assert_eq!(remains(&data), SWEPT);
}
