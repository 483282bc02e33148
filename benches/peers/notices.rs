//! 10,000 notices in one run: one message for each target, and no more memory than their plan.

use serde_json::json;
use testbed::*;

use crate::fleet::{finished_pods, plane_with};
use crate::measure::measure;
use crate::{Settings, figures, kube_gc};

const NOTICES: usize = 10_000;
const FORMATS: [&str; 4] = ["slack", "teams", "discord", "json"];
const RULE: &str = "name: pods, match: {kinds: [Pod]}, ttlAfterFinished: 1h";

pub fn beside_their_plan(settings: &Settings) {
    let count = settings.scaled(NOTICES);
    let plane = plane_with(finished_pods(count));
    let folder = Scratch::new();
    let receivers = FORMATS.map(|_| Receiver::start());
    let target = |(format, receiver): (&str, &Receiver)| json!({"name": format, "format": format, "urlFromFile": folder.write(format, receiver.url())});
    let targets: Vec<_> = FORMATS.into_iter().zip(&receivers).map(target).collect();
    let file = json!({"apiVersion": "kube-gc/v1", "kind": "Notifications", "spec": {"targets": targets}});
    let file = folder.write("notify.json", file.to_string());
    let with_notice = |arguments| kube_gc(arguments).spec(&format!("collect: [{{{RULE}, notice: 2d}}]")).on(&plane);

    let (plain, _) = measure(kube_gc("plan").spec(&format!("collect: [{{{RULE}}}]")).on(&plane));
    figures::cost("kube-gc plan, with no notice", count, plain);
    let (plan, _) = measure(with_notice("plan"));
    figures::cost("kube-gc plan", count, plan);
    let (run, _) = measure(with_notice("run --yes --quiet").arg("--notify").arg(file));
    figures::cost("kube-gc run --notify, to four targets", count, run);

    let summary = with_notice("plan -o json").succeeds().report().json["summary"].take();
    assert_eq!((&summary["onNotice"], &summary["stamp"]), (&json!(count), &json!(0)));
    let most_messages = receivers.iter().map(|receiver| receiver.posts().len()).max().unwrap_or(0);
    figures::at_most("messages for one target", most_messages as f64, 1.0);
    figures::at_most("peak memory, over the plan's", run.peak_megabytes / plan.peak_megabytes, 1.2);
}
