//! Planning on a live cluster, with the default policies.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};
use testbed::*;

use crate::bare::{Encoding, page_through_pods};
use crate::fleet::{
    LARGEST, THRESHOLD, busy_applications, deletes_in, finished_among_busy_applications, finished_pods, plane_with,
    store_as_protobuf, wait_for_the_cache,
};
use crate::measure::{Cost, Traffic, measure};
use crate::{Settings, figures, kube_gc};

pub fn beside_kubectl(settings: &Settings) {
    let count = settings.scaled(THRESHOLD);
    let plane = plane_with(finished_pods(count));
    store_as_protobuf(&plane, finished_pods(count));
    let size = page_through_pods(&plane, Encoding::Plain);
    println!("  {count} pods of {} bytes", size / count as u64);
    plan_as_json(&plane, count);

    let paging = |encoding| Cost::on(&plane, || Cost::of(|| _ = page_through_pods(&plane, encoding)));
    let planning = |kubeconfig: &Path| Cost::on(&plane, || measure(kube_gc("plan").kubeconfig(kubeconfig)).0);
    let usual = plane.kubeconfig();
    let without_gzip = kubeconfig_without_gzip(&plane);
    let contestants: [&dyn Fn() -> Cost; 4] =
        [&|| paging(Encoding::Plain), &|| planning(&without_gzip), &|| paging(Encoding::Gzip), &|| planning(&usual)];
    let [plain, ours_plain, gzip, ours] = Cost::medians(settings.rounds.max(15), |_| in_any_order(contestants));
    // In rounds of its own, since the server is still collecting its garbage when kubectl has ended.
    let [kubectl] = Cost::medians(settings.rounds.max(3), |_| {
        let dry_run = plane.kubectl().words("delete pods -A --field-selector status.phase=Succeeded --dry-run=client");
        let (cost, outcome) = measure(dry_run);
        assert_eq!(outcome.stdout.lines().count(), count);
        [cost]
    });
    figures::cost("paging through them", count, gzip);
    figures::cost("kube-gc plan", count, ours);
    figures::traffic(Traffic::of(&plane, kube_gc("plan")));
    figures::cost("paging, without gzip", count, plain);
    figures::cost("kube-gc plan, without gzip", count, ours_plain);
    figures::cost("kubectl delete --dry-run=client", count, kubectl);

    figures::at_most("peak memory, MB", ours.peak_megabytes, 30.0);
    figures::at_most("own CPU, seconds", ours.cpu_seconds, 0.33);
    figures::at_most("time, over paging's", ours.seconds / gzip.seconds, 1.1);
    figures::at_most("the same, both without gzip", ours_plain.seconds / plain.seconds, 1.1);
    figures::at_least("speed, over kubectl's", kubectl.seconds / ours.seconds, 8.0);
}

/// The server collects its garbage about once a round. In a fixed order, the same contestant would pay for that each time.
fn in_any_order<const N: usize>(contestants: [&dyn Fn() -> Cost; N]) -> [Cost; N] {
    let mut order = Vec::from_iter(0..N);
    let mut costs = [Cost::default(); N];
    fastrand::shuffle(&mut order);
    for place in order {
        costs[place] = contestants[place]();
    }
    costs
}

fn kubeconfig_without_gzip(plane: &ControlPlane) -> PathBuf {
    let mut kubeconfig: Value = serde_yaml::from_slice(&fs::read(plane.kubeconfig()).unwrap()).unwrap();
    kubeconfig["clusters"][0]["cluster"]["disable-compression"] = json!(true);
    plane.scratch.write("without-gzip.json", kubeconfig.to_string())
}

pub fn beside_paging(settings: &Settings) {
    let count = settings.scaled(LARGEST);
    let plane = plane_with(finished_pods(count));
    let paging = |encoding| Cost::of(|| _ = page_through_pods(&plane, encoding));
    let round = |_| [paging(Encoding::Plain), paging(Encoding::Gzip), plan_as_json(&plane, count)];
    let [plain, gzip, ours] = Cost::medians(settings.rounds, round);

    figures::cost(&format!("paging through {count} pods"), count, plain);
    figures::cost("the same with gzip", count, gzip);
    figures::cost("kube-gc plan -o json", count, ours);
    figures::at_most("peak memory, MB", ours.peak_megabytes, 150.0);
    figures::at_most("time, over the quicker paging's", ours.seconds / plain.seconds.min(gzip.seconds), 1.5);
}

/// A running pod costs more than a finished one: its labels and what it mounts keep others in use.
pub fn mostly_running(settings: &Settings) {
    let applications = settings.scaled(LARGEST / 10);
    let plane = plane_with(busy_applications(applications));

    let ours = plan_as_json(&plane, applications.div_ceil(10) * 12);

    let what = format!("kube-gc plan -o json, {} pods, {applications} Services", applications * 10);
    figures::cost(&what, applications * 13, ours);
    figures::at_most("peak memory, MB", ours.peak_megabytes, 150.0);

    let run = || kube_gc("run --yes -p builtin:default -o json -v").on(&plane);
    run_while_pods_are_created("kube-gc run", run(), &plane, applications.div_ceil(10) * 12);
    let finished = Vec::from_iter(finished_among_busy_applications(applications));
    plane.seed(finished.iter().cloned());
    finished.iter().rfind(|it| it["kind"] == "Pod").inspect(|last| wait_for_the_cache(&plane, last));
    run_while_pods_are_created(
        "the same as in the image",
        as_in_the_image(run()),
        &plane,
        applications.div_ceil(10) * 12,
    );
}

fn as_in_the_image(invocation: Invocation) -> Invocation {
    let setting = include_str!("../../Dockerfile").lines().find_map(|line| line.strip_prefix("ENV ")?.split_once('='));
    let (name, value) = setting.expect("the Dockerfile has ENV NAME=VALUE");
    invocation.env(name, value)
}

/// Each new pod makes the run plan again.
fn run_while_pods_are_created(title: &str, run: Invocation, plane: &ControlPlane, expected_deletes: usize) {
    let (cost, outcome) = thread::scope(|threads| {
        let run = threads.spawn(|| measure(run));
        for n in (0..).take_while(|_| !run.is_finished()) {
            plane.seed([pod(&format!("new-{n}")).in_namespace("team-0").running()]);
            thread::sleep(Duration::from_secs(1));
        }
        run.join().unwrap()
    });
    assert_eq!(outcome.report().json["summary"]["results"], json!({"deleted": expected_deletes}));
    let took = |line: &str| humantime::parse_duration(line.split_once("planned again took=")?.1.trim()).ok();
    let mut plans: Vec<_> = outcome.stderr.lines().filter_map(took).collect();
    plans.sort();
    figures::cost(&format!("{title}, while a pod is created every second"), expected_deletes, cost);
    figures::at_most("peak memory, MB", cost.peak_megabytes, 160.0);
    println!("  it planned again {} times, in a median of {:.2?}", plans.len(), plans[plans.len() / 2]);
}

fn plan_as_json(plane: &ControlPlane, expected_deletes: usize) -> Cost {
    let (cost, outcome) = measure(kube_gc("plan -o json").on(plane));
    assert_eq!(deletes_in(&outcome), expected_deletes);
    cost
}
