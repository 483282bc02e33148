//! `notice` and `--notify`: no delivered warning, no deletion.

mod evidence;
mod faults;
mod formats;
mod promises;
mod routing;
mod stamping;
mod story;
mod targets;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde_json::{Value, json};
use testbed::*;

use crate::kube_gc;

const OLD_MAPS: &str =
    "collect: [{name: old, match: {kinds: [ConfigMap], selector: purpose=scratch}, ttlAfterCreation: 7d, notice: 2d}]";
/// A notice and its rounding.
const LONG_ENOUGH: &str = "2d 1m";

fn scratch(name: &str) -> Value {
    config_map(name).label("purpose", "scratch")
}

/// ConfigMaps that are overdue under `OLD_MAPS`.
fn overdue(names: &[&str]) -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("notice");
    ns.seed(names.iter().map(|name| scratch(name)));
    ns
}

fn run(ns: &TestNamespace) -> Invocation {
    kube_gc("run --yes -o json").spec(OLD_MAPS).inside(ns)
}

/// A file for `--notify`. Each target is a URL and the further keys of its entry.
struct Targets {
    folder: Scratch,
    urls: Vec<String>,
}

impl Targets {
    fn new(targets: &[(String, &str)]) -> Self {
        let entry = |(index, (_, keys)): (usize, &(String, &str))| {
            format!("{{name: t{index}, urlFromEnv: URL{index}, {keys}}}")
        };
        let entries: Vec<_> = targets.iter().enumerate().map(entry).collect();
        let folder = Scratch::new();
        folder.write(
            "notify.yaml",
            format!("{{apiVersion: kube-gc/v1, kind: Notifications, spec: {{targets: [{}]}}}}", entries.join(", ")),
        );
        Self { folder, urls: targets.iter().map(|(url, _)| url.clone()).collect() }
    }

    fn one(receiver: &Receiver, keys: &str) -> Self {
        Self::new(&[(receiver.url(), keys)])
    }

    fn told_by(&self, run: Invocation) -> Invocation {
        let run = self.urls.iter().enumerate().fold(run, |run, (index, url)| run.env(&format!("URL{index}"), url));
        run.arg("--notify").arg(self.folder.join("notify.yaml"))
    }
}

/// The ConfigMaps that have any of the three stamps.
fn stamped(ns: &TestNamespace) -> BTreeSet<String> {
    let maps = ns.plane.list("ConfigMap", Some(&ns.name));
    let has_one = |map: &&Value| {
        let labels = &map["metadata"]["labels"];
        let annotations = &map["metadata"]["annotations"];
        [&labels["kube-gc/notice"], &annotations["kube-gc/noticed"], &annotations["kube-gc/delete-after"]]
            .iter()
            .any(|it| !it.is_null())
    };
    set(maps.iter().filter(has_one).map(|map| map["metadata"]["name"].as_str().unwrap()))
}

/// The time of the object's own stamp.
#[track_caller]
fn noticed_at(object: &Value) -> Timestamp {
    let (uid, time) = object["metadata"]["annotations"]["kube-gc/noticed"].as_str().unwrap().split_once('@').unwrap();
    assert_eq!(object["metadata"]["uid"], uid);
    time.parse().unwrap()
}

/// `stamp done`, by each object's name.
fn actions(outcome: &Outcome) -> BTreeMap<String, String> {
    let report = outcome.report().json;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let rows = report["objects"].as_array().unwrap().iter().filter(|row| !row["action"].is_null());
    map(rows.map(|row| (text(&row["name"]), format!("{} {}", text(&row["action"]), text(&row["actionResult"])))))
}

fn mark_keep(ns: &TestNamespace, id: &str, value: Option<&str>) {
    ns.plane.patch(&ns.get(id), json!({"metadata": {"annotations": {"kube-gc/keep": value}}}));
}

#[track_caller]
fn assert_hides_the_url(outcome: &Outcome) {
    let output = format!("{}{}", outcome.stdout, outcome.stderr);
    assert!(!output.contains(Receiver::SECRET) && !output.contains("/hooks"), "{output}");
}
