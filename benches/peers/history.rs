//! One day's history, from an archive of a hundred days.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use testbed::Scratch;

use crate::measure::measure;
use crate::{Settings, figures, kube_gc};

const RECORDS: usize = 100_000;
/// Ten a day.
const RUNS: usize = 1_000;

pub fn of_one_day(settings: &Settings) {
    let archive = Scratch::new();
    let each = settings.scaled(RECORDS).div_ceil(RUNS);
    for run in 0..RUNS {
        let time = Timestamp::now() - SignedDuration::from_mins(144 * run as i64 + 10);
        let id = format!("{}-{run:06x}", time.strftime("%Y%m%dT%H%M%SZ"));
        let store = |number| {
            let name = format!("pod-{run}-{number}");
            let namespace = format!("team-{}", number % 20);
            let record = json!({
                "format": "kube-gc/v1", "archivedAt": time, "apiVersion": "v1", "kind": "Pod", "namespace": namespace, "name": name,
                "uid": name, "resourceVersion": "1", "labels": {}, "run": id, "verdict": {"reason": "TTLAfterFinished", "rule": "a/b", "message": ""},
            });
            archive.write(&format!("{namespace}/pods/{name}/copy/record.json"), record.to_string());
            json!({"group": "", "kind": "Pod", "resource": "pods", "namespace": namespace, "name": name, "uid": name})
        };
        let list = json!({"format": "kube-gc/v1", "run": id, "cluster": {}, "endedAt": time, "objects": Vec::from_iter((0..each).map(store))});
        archive.write(&format!("_runs/{id}.json"), list.to_string());
    }

    let (cost, history) = measure(kube_gc("history --since 1d -o json --archive").arg(archive.path()));

    let listed = serde_json::from_str::<Value>(&history.stdout).unwrap()["objects"].as_array().unwrap().len();
    assert_eq!(listed, 10 * each);
    figures::cost(&format!("kube-gc history --since 1d, of {} records", RUNS * each), listed, cost);
    figures::at_most("seconds", cost.seconds, 1.0);
}
