//! A log is stored byte for byte, or its pod stays. The API server ends its own reply cleanly when the kubelet's is cut.

use super::*;

/// Takes pods that have not finished, too.
const ALL: &str =
    "collect: [{name: all, match: {kinds: [Pod], where: 'true'}, ttlAfterCreation: 1h, ignoreGuards: [Active]}]";

/// It does not wait, since a running pod would stay until a real kubelet had stopped it.
#[track_caller]
fn sweep_all(site: &Site, exit: i32) -> Report {
    site.kube_gc("run --yes -o json").spec(ALL).exits(exit).report().within(&site.ns)
}

/// Logs whose text or times give no hint of where they end, each with its whole text.
fn awkward_logs() -> Vec<(Log, String)> {
    let long_line = "x".repeat(40_000);
    let texts = [
        "one\ntwo\nthe stack trace\n",
        "one\n\ntwo\n\n",
        "{\n}\n{\n}\n",
        "}\n}\n}\n}\n",
        "done\n....",
        "2026-03-01T12:00:00.000000000Z mine\nand 2026-03-01T12:00:00.000000001Z mine\r\n",
        &format!("{long_line}\n{long_line}\n"),
        &format!("one\n{long_line}"),
    ];
    let many_blanks = "\n".repeat(40);
    let bursts: [&[&str]; 4] = [
        &["{\n", "}\n}\n}\n}\n"],
        &["start\n", &many_blanks],
        &["a line in", " pieces\n}\n}\n"],
        &["one\n.", ".", "."],
    ];
    let texts = texts.map(|text| (Log::text(text), text.to_owned()));
    texts.into_iter().chain(bursts.map(|bursts| (Log::bursts(bursts), bursts.concat()))).collect()
}

/// Each log is served for a finished pod and for a running one. Gives the names of the pods, with what came with each log.
fn seed_pods<T: Clone>(site: &Site, logs: impl IntoIterator<Item = (Log, T)>) -> Vec<(String, T)> {
    let mut pods = Vec::new();
    let mut names = Vec::new();
    for (number, (log, companion)) in logs.into_iter().enumerate() {
        let [ended, running] = ["ended", "running"].map(|state| format!("{state}-{number}"));
        pods.extend([done(pod(&ended)), pod(&running).running()]);
        for name in [ended, running] {
            site.kubelet.serve(&format!("{name}/main"), log.clone());
            names.push((name, companion.clone()));
        }
    }
    site.seed(pods);
    names
}

#[track_caller]
fn assert_stores_exactly(site: &Site, logs: Vec<(Log, String)>) {
    let pods = seed_pods(site, logs);

    let report = sweep_all(site, 0);

    let result = |name: &str| if name.starts_with("ended") { "deleted" } else { "terminating" };
    assert_eq!(report.results(), map(pods.iter().map(|(name, _)| (format!("Pod/{name}"), result(name)))));
    for (name, text) in pods {
        assert!(site.text(&format!("pods/{name}/main.log.gz")) == text, "{name} is not {text:.80?}");
    }
}

#[track_caller]
fn assert_keeps_and_stores_nothing(logs: impl IntoIterator<Item = Log>, cause: &str) {
    let site = Site::new();
    let pods = seed_pods(&site, logs.into_iter().map(|log| (log, ())));
    let pods = set(pods.iter().map(|(name, ())| format!("Pod/{name}")));

    let report = sweep_all(&site, 1);

    assert_eq!(report.results(), each(&pods, "failed"));
    pods.iter().for_each(|pod| assert_explains(&report, pod, cause));
    assert_eq!((site.ns.contents(), site.layout()), (pods, NOTHING));
}

/// At the start, before the last byte, and after the first line and the last but one.
fn places_to_cut(text: &str) -> BTreeSet<usize> {
    let unended = &text[..text.len() - 1];
    let after_lines = [unended.find('\n'), unended.rfind('\n')].into_iter().flatten().map(|newline| newline + 1);
    after_lines.chain([0, unended.len()]).collect()
}

#[test]
fn stores_any_text_as_it_is() {
    let quoted_apology = "unable to retrieve container logs for containerd://abc\n";
    let plain = ["", "\n", "one line\n", quoted_apology].map(|text| (Log::text(text), text.to_owned()));
    let in_one_burst = (Log::bursts(&["}\n}\n}\n"]), "}\n}\n}\n".to_owned());
    assert_stores_exactly(&Site::new(), awkward_logs().into_iter().chain(plain).chain([in_one_burst]).collect());
}

#[test]
fn stores_long_lines_as_they_are_from_a_kubelet_that_stamps_their_pieces() {
    let site = Site::new();
    site.kubelet.stamp_every_entry();
    assert_stores_exactly(&site, awkward_logs());
}

#[test]
fn stores_a_log_that_grows_between_any_two_requests() {
    let text = |lines| "tick\n".repeat(lines);
    let growing = Log::InTurn((3..6).map(|lines| Log::text(&text(lines))).collect());
    assert_stores_exactly(&Site::new(), vec![(growing, text(5))]);
}

#[test]
fn keeps_a_pod_whose_stored_stream_breaks_anywhere() {
    let cuts = awkward_logs().into_iter().flat_map(|(log, text)| {
        places_to_cut(&text).into_iter().map(move |place| log.clone().cut(place, |query| !query.timestamps))
    });
    assert_keeps_and_stores_nothing(cuts, "cut short");
}

#[test]
fn keeps_a_pod_whose_whole_log_breaks_at_the_same_place_each_time() {
    let cuts = awkward_logs().into_iter().flat_map(|(log, text)| {
        places_to_cut(&text).into_iter().map(move |place| log.clone().cut(place, |query| query.tail.is_none()))
    });
    assert_keeps_and_stores_nothing(cuts, "cut short");
}

#[test]
fn keeps_a_pod_whose_tail_breaks_too() {
    let cuts = [
        Log::text(&"}\n".repeat(50)).cut(20, |_| true),
        Log::text("}\n}\n}\n").cut(2, |_| true),
        Log::bursts(&["{\n", &"}\n".repeat(50)]).cut(20, |_| true),
        Log::InTurn(vec![Log::text("one\ntwo\n").cut(0, |_| true), Log::text("one\ntwo\n").cut(4, |_| true)]),
    ];
    assert_keeps_and_stores_nothing(cuts, "cut short");
}

#[test]
fn keeps_a_pod_whose_log_is_rotated_while_it_is_read() {
    let before = Log::text("one\ntwo\n");
    let after = Log::Entries(vec![(9, "three\n".into())]);
    let turns = [1, 2].map(|turns| Log::InTurn([vec![before.clone(); turns], vec![after.clone()]].concat()));
    assert_keeps_and_stores_nothing(turns, "rotated");
}

#[test]
fn keeps_a_pod_whose_log_the_kubelet_loses_between_two_requests() {
    let losses = [Log::Dropped, Log::Refused(404, "no such pod".into())];
    let turns = losses.into_iter().flat_map(|loss| {
        [1, 2].map(|turns| Log::InTurn([vec![Log::text("one\ntwo\n"); turns], vec![loss.clone()]].concat()))
    });
    assert_keeps_and_stores_nothing(turns, "lost it while it was being read");
}

#[test]
fn does_not_store_a_kubelets_own_failure_as_the_log() {
    let failure = r#"failed to open log file "/var/log/pods/0.log": too many open files"#;
    assert_keeps_and_stores_nothing([Log::Refused(200, failure.into())], "too many open files");
}
