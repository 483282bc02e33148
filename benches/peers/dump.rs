//! Planning on a JSON dump, with no server.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use serde_json::Value;
use testbed::{Manifest, Scratch, ago};

use crate::fleet::{LARGEST, deletes_in, finished_pods};
use crate::measure::measure;
use crate::{Settings, figures, kube_gc};

pub fn streamed(settings: &Settings) {
    let count = settings.scaled(LARGEST);
    let scratch = Scratch::new();
    let path = scratch.join("pods.json");
    write(&path, finished_pods(count));
    let megabytes = path.metadata().unwrap().len() / 1_000_000;

    let from_file = kube_gc("plan -o json --from").arg(&path);
    let from_stdin =
        kube_gc("plan -o json --from -").configure(|command| _ = command.stdin(File::open(&path).unwrap()));
    for (source, plan) in [("a file", from_file), ("stdin", from_stdin)] {
        let (cost, outcome) = measure(plan);
        assert_eq!(deletes_in(&outcome), count);
        figures::cost(&format!("kube-gc plan --from {source}: {count} pods, {megabytes} MB"), count, cost);
        figures::at_most("peak memory, MB", cost.peak_megabytes, 150.0);
    }
}

/// A List with its keys in kubectl's order, where `kind` comes after the items.
pub fn write(path: &Path, objects: impl IntoIterator<Item = Value>) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    let created = ago("90d");
    file.write_all(br#"{"apiVersion":"v1","items":["#).unwrap();
    for (index, object) in objects.into_iter().enumerate() {
        file.write_all(if index == 0 { b"\n" } else { b",\n" }).unwrap();
        serde_json::to_writer(&mut file, &object.created(created)).unwrap();
    }
    file.write_all(br#"],"kind":"List","metadata":{"resourceVersion":""}}"#).unwrap();
    file.flush().unwrap();
}
