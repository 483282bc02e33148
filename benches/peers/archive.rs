//! A gigabyte of logs through `run --archive` and back, to a folder and to S3.

use std::thread::sleep;
use std::time::Duration;

use testbed::*;

use crate::measure::measure;
use crate::{Settings, figures, kube_gc};

const BYTES: usize = 1_000_000_000;
const TARGET_MEGABYTES: f64 = 64.0;
/// Twice as many as kube-gc archives at once.
const MANY: u64 = 32;
/// For its first 15 s, SeaweedFS holds back most writes.
const WARM_UP: Duration = Duration::from_secs(16);
const SPEC: &str = "collect: [{name: pods, match: {kinds: [Pod]}, ttlAfterFinished: 1h}]";

pub fn large_logs(settings: &Settings) {
    let plane = ControlPlane::start(Options::without_controllers());
    let lines = settings.scaled(BYTES) as u64 / GENERATED_LINE_BYTES;
    println!("  the rates are in lines of {GENERATED_LINE_BYTES} bytes, which gzip shrinks by only a quarter");
    let key = AgeKey::generate();
    // Each store is new, so that the disk holds one gigabyte at a time.
    for pods in [1, MANY] {
        let to_a_folder = |key| {
            let folder = Scratch::new();
            there_and_back(&plane, pods, lines, "a folder", key, |command| command.arg("--archive").arg(folder.path()))
        };
        let plain = to_a_folder(None);
        figures::at_most("time with encryption, over that without", to_a_folder(Some(&key)) / plain, 1.2);
        let s3 = S3::start();
        sleep(WARM_UP);
        there_and_back(&plane, pods, lines, "S3", Some(&key), |command| s3.archive(command, "benchmark"));
    }
}

/// Gives the seconds that the run took.
fn there_and_back(
    plane: &ControlPlane,
    pods: u64,
    lines: u64,
    store: &str,
    key: Option<&AgeKey>,
    archive: impl Fn(Invocation) -> Invocation,
) -> f64 {
    let ns = plane.namespace("archive");
    let kubelet = Kubelet::start(plane);
    let lines_each = lines.div_ceil(pods).max(1);
    for name in (0..pods).map(|number| format!("pod-{number}")) {
        ns.seed([kubelet.host(pod(&name).label("app", "chatty").succeeded(ago("2d")))]);
        kubelet.serve(&format!("{name}/main"), Log::Generated(lines_each));
    }
    let what = format!(
        "{pods} × {:.1} MB{}",
        (lines_each * GENERATED_LINE_BYTES) as f64 / 1e6,
        key.map_or("", |_| ", encrypted")
    );

    let run = kube_gc("run --yes").args(key.iter().flat_map(|key| ["--encrypt-to", &key.public]));
    let (cost, _) = measure(archive(run).spec(SPEC).inside(&ns));
    assert_eq!(ns.contents(), NOTHING);
    figures::cost(&format!("kube-gc run --archive: {what} to {store}"), lines as usize, cost);
    figures::at_most("peak memory, MB", cost.peak_megabytes, TARGET_MEGABYTES);

    // To find the last line it unzips the whole log, and checks its CRC.
    let logs =
        kube_gc("logs -l app=chatty --tail 1").args(key.iter().map(|key| format!("--identity={}", key.file.display())));
    let (reading, logs) = measure(archive(logs).inside(&ns));
    assert_eq!(logs.stdout.matches(&generated_line(lines_each - 1)).count() as u64, pods);
    figures::cost(&format!("kube-gc logs: {what} from {store}"), lines as usize, reading);
    cost.seconds
}
