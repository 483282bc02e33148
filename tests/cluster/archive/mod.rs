//! `run --archive`, `logs` and `why --archive`, with a stand-in kubelet, a folder and an S3 server.

mod bucket;
mod earlier_releases;
mod encrypted;
mod failures;
mod logs;
mod progress;
mod repeats;
mod storing;
mod whole_logs;
mod why;
mod write_once;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use testbed::*;

use crate::kube_gc;

const FINISHED: &str = "collect: [{name: finished, match: {kinds: [Pod, Job]}, ttlAfterFinished: 1h}]";
/// Their pods go `WithOwner`.
const JOBS: &str = "collect: [{name: jobs, match: {kinds: [Job]}, ttlAfterFinished: 1h}]";

/// A namespace, a node, and a folder to archive into.
struct Site {
    ns: TestNamespace<'static>,
    kubelet: Kubelet,
    scratch: Scratch,
}

impl Site {
    fn new() -> Self {
        let plane = ControlPlane::shared();
        Self { ns: plane.namespace("archive"), kubelet: Kubelet::start(plane), scratch: Scratch::new() }
    }

    /// With the pods on the node.
    fn seed(&self, objects: impl IntoIterator<Item = Value>) {
        self.ns.seed(objects.into_iter().map(|object| self.kubelet.host(object)));
    }

    fn folder(&self) -> PathBuf {
        self.scratch.join("archive")
    }

    /// In the namespace, with the folder as its archive.
    fn kube_gc(&self, arguments: &str) -> Invocation {
        kube_gc(arguments).arg("--archive").arg(self.folder()).inside(&self.ns)
    }

    /// As `kube_gc`, with no kubeconfig.
    fn offline(&self, arguments: &str) -> Invocation {
        kube_gc(arguments).arg("--archive").arg(self.folder()).args(["-n", &self.ns.name])
    }

    #[track_caller]
    fn sweep(&self, spec: &str, exit: i32) -> Report {
        self.kube_gc("run --yes --wait -o json").spec(spec).exits(exit).report().within(&self.ns)
    }

    /// The contents of each file, by its path in the archive. It leaves out the runs' lists.
    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let mut files = files_in(&self.folder());
        files.retain(|path, _| !(path.starts_with("_runs/") && path.ends_with(".json")));
        files
    }

    /// `KIND/NAME/FILE` of each file in the namespace's folder.
    fn layout(&self) -> BTreeSet<String> {
        layout(self.files().into_keys(), &self.ns)
    }

    /// The one file that is `KIND/NAME/FILE`, unzipped.
    #[track_caller]
    fn text(&self, name: &str) -> String {
        let mut files = self.files();
        files.retain(|path, _| layout([path.clone()], &self.ns).contains(name));
        assert_eq!(files.len(), 1, "copies of {name} among {:?}", self.files().keys());
        unzipped(name, &files.pop_first().unwrap().1)
    }

    #[track_caller]
    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }
}

fn done(run: Value) -> Value {
    run.succeeded(ago("2d"))
}

/// Ran the init container `setup`, then `main` twice beside `sidecar`.
fn restarted_pod(name: &str) -> Value {
    let mut pod = done(pod(name).containers(&["main", "sidecar"]));
    let mut setup = pod["status"]["containerStatuses"][0].clone();
    setup["name"] = json!("setup");
    let main = &mut pod["status"]["containerStatuses"][0];
    main["restartCount"] = json!(1);
    main["lastState"] = main["state"].clone();
    pod.with(json!({
        "spec": {"initContainers": [{"name": "setup", "image": "example"}]},
        "status": {"initContainerStatuses": [setup]},
    }))
}

/// Leaves out the namespace and the attempt's folder, and all that is in no namespace's folder.
fn layout(paths: impl IntoIterator<Item = String>, ns: &TestNamespace) -> BTreeSet<String> {
    let shorten = |path: String| match path.split('/').collect::<Vec<_>>()[..] {
        [namespace, kind, name, _attempt, file] if namespace == ns.name => Some(format!("{kind}/{name}/{file}")),
        ["_kube-gc-archive"] | ["_runs", _] | ["_cluster", _, _, _, _] => None,
        _ => panic!("{path} has no place in the layout"),
    };
    paths.into_iter().filter_map(shorten).collect()
}

/// `KIND/NAME` of each folder of a copy, complete or not, in order.
fn copies(paths: impl IntoIterator<Item = String>) -> Vec<String> {
    let folder = |path: String| match path.split('/').collect::<Vec<_>>()[..] {
        [_, kind, name, attempt, _] => Some((format!("{kind}/{name}"), attempt.to_owned())),
        _ => None,
    };
    BTreeSet::from_iter(paths.into_iter().filter_map(folder)).into_iter().map(|(object, _)| object).collect()
}

/// The layout of these `KIND/NAME`s, each with these logs.
fn stored<const N: usize>(objects: [(&str, &[&str]); N]) -> BTreeSet<String> {
    let files = |(object, logs): (&str, &[&str])| {
        let logs = logs.iter().map(|log| format!("{object}/{log}.log.gz"));
        logs.chain(["manifest", "record"].map(|file| format!("{object}/{file}.json"))).collect::<Vec<_>>()
    };
    objects.into_iter().flat_map(files).collect()
}

fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    let mut paths = vec![folder.to_owned()];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            files.insert(path.strip_prefix(folder).unwrap().display().to_string(), fs::read(&path).unwrap());
        }
    }
    files
}

fn unzipped(name: &str, mut bytes: &[u8]) -> String {
    let mut text = String::new();
    let read = match name.ends_with(".gz") {
        true => flate2::read::GzDecoder::new(bytes).read_to_string(&mut text),
        false => bytes.read_to_string(&mut text),
    };
    read.map(|_| text).unwrap()
}

/// Asserts that the report's entry for the object holds this text.
#[track_caller]
fn assert_explains(report: &Report, id: &str, text: &str) {
    let entry = report.object(id).to_string();
    assert!(entry.contains(text), "expected {text:?} in {entry}");
}

/// Gzipped, so many generated lines are more than one 5 MiB part.
const LINES_FOR_TWO_PARTS: u64 = 7_500;

fn generated_log(lines: u64) -> String {
    (0..lines).map(generated_line).collect()
}
