//! One namespace with notebooks, Dask clusters and garbage, over some weeks.

use std::collections::BTreeMap;

use serde_json::Value;
use testbed::*;

use crate::cron_job::CronJob;
use crate::dask::Dask;
use crate::hub::Hub;
use crate::source_file;

const KINDS: [&str; 8] =
    ["DaskCluster", "DaskWorkerGroup", "Deployment", "ReplicaSet", "Service", "Job", "Pod", "PersistentVolumeClaim"];

const PRESENT_HOME: &str = "PersistentVolumeClaim/claim-present";
const ABSENT_HOME: &str = "PersistentVolumeClaim/claim-absent";
const BUSY_DATA: &str = "PersistentVolumeClaim/busy-data";
const PARKED_DATA: &str = "PersistentVolumeClaim/parked-data";
const FORGOTTEN: &str = "PersistentVolumeClaim/forgotten";

#[test]
fn takes_the_garbage_and_nothing_that_jupyterhub_or_dask_still_needs() {
    let python = Python::install(&source_file("requirements.txt"));
    let controllers = Options::with_controllers(&["deployment", "replicaset", "pvc-protection"]);
    let plane = ControlPlane::start(Options { crds: Dask::crds(&python), ..controllers });
    let ns = plane.namespace_named("research");
    let mut dask = Dask::start(&python, &ns);
    let mut hub = Hub::start(&python, &ns);
    let cron_job = CronJob::install(&plane);
    let run_after = |time| {
        plane.age(&objects(&ns), time);
        cron_job.run().within(&ns)
    };

    let [_, home] = ["present", "absent"].map(|user| {
        hub.add_user(user);
        hub.start_server(user)
    });
    for claim in ["busy-data", "parked-data", "forgotten"] {
        ns.create(bound_claim(claim, "1Gi"));
    }
    dask.create_cluster("busy", 2, "busy-data");
    dask.create_cluster("parked", 0, "parked-data");
    let mut kept = each(ns.contents_of(&["Pod"]), "NotFinished");
    ns.seed([pod("one-off").succeeded(now())]);
    ns.seed(job_with_pod("import", |it| it.succeeded(now())));
    let mut expected = uids(&ns);

    // Finished work goes. The claim that nothing uses starts its time.
    let report = run_after("30d");
    let finished = ["Pod/one-off", "Job/import", "Pod/import-pod"];
    assert_eq!(report.delete_reasons(), each(finished, "TTLAfterFinished"));
    kept.extend(each([PRESENT_HOME, ABSENT_HOME, BUSY_DATA], "InUse"));
    kept.extend(map([(PARKED_DATA, "Mentioned"), (FORGOTTEN, "NotDue")]));
    assert_eq!(report.keep_reasons(), kept);
    assert_loses(&ns, &mut expected, finished);

    // Now nothing in the cluster names that user's home.
    hub.stop_server("absent");
    assert_loses(&ns, &mut expected, ["Pod/jupyter-absent"]);
    kept.remove("Pod/jupyter-absent");
    kept.extend(map([(ABSENT_HOME, "Managed")]));

    // The forgotten claim gets its notice, and no other claim is even stamped.
    let report = run_after("8d");
    assert_eq!((report.deletes(), report.keep_reasons()), (NOTHING, kept.clone()));
    assert_eq!(stamped(&ns), [FORGOTTEN]);

    let report = run_after("7d 1m");
    kept.remove(FORGOTTEN);
    assert_eq!((report.delete_reasons(), report.keep_reasons()), (map([(FORGOTTEN, "Unused")]), kept.clone()));
    assert_loses(&ns, &mut expected, [FORGOTTEN]);

    // By the end, the home would have had its whole time and its notice too.
    for _ in 0..2 {
        assert_eq!(run_after("15d").deletes(), NOTHING);
    }
    assert_eq!(cron_job.plan().within(&ns).keep_reasons(), kept);
    assert_eq!(stamped(&ns), [""; 0]);
    assert_eq!(uids(&ns), expected);

    assert!(hub.is_serving("present"));
    let home_now = hub.start_server("absent");
    assert_eq!(home_now["metadata"]["uid"], home["metadata"]["uid"]);

    // Only its DaskCluster held that claim.
    plane.delete(&ns.get("DaskCluster/parked"));
    wait_until("only the claim is left of the parked cluster", || {
        ns.contents_of(&KINDS).iter().filter(|id| id.contains("/parked")).eq([PARKED_DATA])
    });
    kept.retain(|id, _| !id.starts_with("Pod/parked-"));
    kept.extend(map([("Pod/jupyter-absent", "NotFinished"), (ABSENT_HOME, "InUse"), (PARKED_DATA, "NotDue")]));
    let report = run_after("1m");
    assert_eq!((report.deletes(), report.keep_reasons()), (NOTHING, kept));
    assert_eq!(stamped(&ns), [PARKED_DATA]);
}

fn objects(ns: &TestNamespace) -> Vec<Value> {
    KINDS.iter().flat_map(|kind| ns.plane.list(kind, Some(&ns.name))).collect()
}

fn short_id(object: &Value) -> String {
    format!("{}/{}", object["kind"].as_str().unwrap(), object["metadata"]["name"].as_str().unwrap())
}

/// A name is not enough: a controller would create a deleted object again.
fn uids(ns: &TestNamespace) -> BTreeMap<String, String> {
    map(objects(ns).iter().map(|object| (short_id(object), object["metadata"]["uid"].as_str().unwrap())))
}

/// Waits for these objects to go, and expects all others to be the ones that they were.
#[track_caller]
fn assert_loses<const N: usize>(ns: &TestNamespace, expected: &mut BTreeMap<String, String>, ids: [&str; N]) {
    wait_until(&format!("{ids:?} are gone"), || ns.contents_of(&KINDS).is_disjoint(&set(ids)));
    for id in ids {
        assert!(expected.remove(id).is_some(), "there was no {id}");
    }
    assert_eq!(&uids(ns), expected);
}

/// The objects that have any annotation of kube-gc's.
fn stamped(ns: &TestNamespace) -> Vec<String> {
    let is_stamped = |object: &&Value| {
        let annotations = object["metadata"]["annotations"].as_object();
        annotations.is_some_and(|it| it.keys().any(|key| key.starts_with("kube-gc/")))
    };
    objects(ns).iter().filter(is_stamped).map(short_id).collect()
}
