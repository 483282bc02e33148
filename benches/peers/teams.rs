//! One installation for 200 teams.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use testbed::*;

use crate::fleet::{deletes_in, finished_pods, plane_with};
use crate::measure::{Cost, measure};
use crate::{Settings, dump, figures, kube_gc};

const TEAMS: usize = 200;
const PODS: usize = 50_000;
const USUAL_ANSWER: Duration = Duration::from_millis(200);
const SLOW_ANSWER: Duration = Duration::from_secs(8);

/// On a dump, so that no server hides the planning.
pub fn limited_files(settings: &Settings) {
    let count = settings.scaled(PODS);
    let folder = Scratch::new();
    let pods = finished_pods(count).enumerate().map(|(n, pod)| pod.in_namespace(&format!("team-{}", n % TEAMS)));
    dump::write(&folder.join("pods.json"), pods);
    let rule = |n| json!({"name": format!("r{n}"), "match": {"kinds": ["Pod"], "selector": format!("spark-role=executor,batch!={n}")}, "ttlAfterFinished": "1h"});
    let spec = json!({"namespaces": {"include": ["*"]}, "collect": Vec::from_iter((0..5).map(rule))});
    let policy =
        json!({"apiVersion": "kube-gc/v1", "kind": "RetentionPolicy", "metadata": {"name": "team"}, "spec": spec});
    let limited =
        |team| format!("-p{}:include=team-{team}", folder.write(&format!("{team}.json"), policy.to_string()).display());
    let files = Vec::from_iter((0..TEAMS).map(limited));
    let plan = |files: &[String]| {
        let (cost, outcome) =
            measure(kube_gc("plan -o json -p builtin:default --from").arg(folder.join("pods.json")).args(files));
        assert_eq!(deletes_in(&outcome), count);
        cost
    };
    let [alone, with_files] = Cost::medians(settings.rounds.max(3), |_| [plan(&[]), plan(&files)]);

    figures::cost("kube-gc plan, the default set", count, alone);
    figures::cost(&format!("the same with {TEAMS} limited files of five rules"), count, with_files);
    figures::at_most("time, over the default set's", with_files.seconds / alone.seconds, 1.5);
}

pub fn messages(settings: &Settings) {
    let teams = settings.scaled(TEAMS);
    let plane = plane_with(finished_pods(teams).enumerate().map(|(n, pod)| pod.label("team", &format!("t{n}"))));
    let folder = Scratch::new();
    let webhook = |team| {
        let receiver = Receiver::scripted(move |_| {
            sleep(if team == 0 { SLOW_ANSWER } else { USUAL_ANSWER });
            Answer::status(200)
        });
        folder.write(&format!("t{team}"), receiver.url());
        receiver
    };
    let receivers = Vec::from_iter((0..teams).map(webhook));
    let target = json!({"name": "teams", "format": "slack", "per": "label:team", "urlFromFile": "{}"});
    let file = json!({"apiVersion": "kube-gc/v1", "kind": "Notifications", "spec": {"targets": [target]}});
    let run = kube_gc("run --yes --quiet --notify").arg(folder.write("notify.json", file.to_string()));
    let (cost, _) = measure(
        run.spec("collect: [{name: pods, match: {kinds: [Pod]}, ttlAfterFinished: 1h, notice: 2d}]").on(&plane),
    );

    let mut arrivals = Vec::from_iter(receivers.iter().flat_map(Receiver::posts).map(|post| post.arrived));
    assert_eq!(arrivals.len(), teams);
    arrivals.sort();
    figures::cost(&format!("kube-gc run: {teams} webhooks of {USUAL_ANSWER:?}, one of {SLOW_ANSWER:?}"), teams, cost);
    figures::at_most(
        "seconds from the first message to the last",
        (arrivals[teams - 1] - arrivals[0]).as_secs_f64(),
        4.0,
    );
}
