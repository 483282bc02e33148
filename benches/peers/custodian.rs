//! Clearing 2,000 finished pods among 10,000, beside Cloud Custodian. Each gets a fresh control plane.

use std::path::Path;

use testbed::*;

use crate::delete::pods_left;
use crate::fleet::{finished_pods, plane_with, store_as_protobuf};
use crate::measure::{Cost, measure};
use crate::{Settings, figures, kube_gc};

const PODS: usize = 10_000;
const POLICY: &str =
    "policies: [{name: done, resource: k8s.pod, filters: [{status.phase: Succeeded}], actions: [delete]}]";

pub fn side_by_side(settings: &Settings) {
    let count = settings.scaled(PODS);
    let finished = count.div_ceil(5);
    let python =
        Python::install(&Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/custodian-requirements.txt"));
    let clearing = |contestant: Invocation| {
        let pods = || {
            finished_pods(count)
                .enumerate()
                .map(|(n, pod)| if n % 5 == 0 { pod } else { pod.with(serde_json::json!({"status": null})).running() })
        };
        let plane = plane_with(pods());
        store_as_protobuf(&plane, pods());
        let cost = Cost::on(&plane, || measure(contestant.on(&plane)).0);
        assert_eq!(pods_left(&plane), count - finished);
        cost
    };
    let custodian = |home: &Scratch| {
        let run = Invocation::new(python.program("custodian")).words("run --cache-period 0 --output-dir");
        run.arg(home.path()).arg(home.write("policy.yaml", POLICY)).env("HOME", home.path())
    };
    // Python compiles its modules when they are first used.
    let home = Scratch::new();
    Invocation::new(python.program("custodian")).arg("validate").arg(home.write("policy.yaml", POLICY)).succeeds();
    let [ours, theirs] =
        Cost::medians(settings.rounds, |_| [kube_gc("run --yes -p builtin:default"), custodian(&home)].map(clearing));

    figures::cost("kube-gc run", finished, ours);
    figures::cost("custodian run", finished, theirs);
    figures::at_least("speed, over Cloud Custodian's", theirs.seconds / ours.seconds, 6.5);
    figures::at_most("peak memory, MB", ours.peak_megabytes, 30.0);
}
