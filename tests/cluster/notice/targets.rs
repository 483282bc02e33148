//! Who is told, and what a target that fails does to the run.

use std::thread::sleep;
use std::time::Duration;

use testbed::proxy::{Reply, Verb};

use super::*;
use crate::faults::proxy;

const FINISHED: &str = "-p builtin:terminated-pods";

#[track_caller]
fn assert_not_delivered(url: String, format: &str, cause: &str) {
    let ns = overdue(&["old"]);
    let targets = Targets::new(&[(url, &format!("format: {format}"))]);

    let outcome = targets.told_by(run(&ns)).words("--request-timeout 5s -v").exits(1);

    assert_eq!((actions(&outcome), stamped(&ns)), (map([("old", "stamp failed")]), NOTHING));
    let warnings = outcome.report().warnings("NotDelivered").concat();
    assert!(warnings.contains("the target t0") && warnings.contains(cause), "{warnings}");
    assert_hides_the_url(&outcome);
}

#[test]
fn a_target_that_is_down_gets_no_notice_given() {
    let port = Port::reserve();
    assert_not_delivered(format!("http://127.0.0.1:{port}/hooks/{}", Receiver::SECRET), "slack", "refused");
}

#[test]
fn a_target_that_is_slow_gets_no_notice_given_and_no_second_copy() {
    let receiver = Receiver::scripted(|_| {
        sleep(Duration::from_secs(20));
        Answer::status(200)
    });
    assert_not_delivered(receiver.url(), "slack", "did not answer in time");
    assert_eq!(receiver.posts().len(), 1);
}

#[test]
fn no_refusal_passes_for_a_delivery() {
    let teams =
        "Webhook message delivery failed with error: Microsoft Teams endpoint returned HTTP error 413 with ContextId";
    for (format, (status, header, body), attempts, cause) in [
        ("slack", (404, "server: x", "Cannot POST /hooks/s3cr3t-t0ken"), 1, "404"),
        ("json", (302, "location: /login", ""), 1, "302"),
        ("json", (503, "retry-after: 0", ""), 4, "503"),
        ("discord", (429, "retry-after: 3600", ""), 1, "3600s"),
        ("slack", (429, "retry-after: Fri, 01 Jan 2100 00:00:00 GMT", ""), 1, "would have to wait"),
        ("teams", (200, "server: x", teams), 1, "413"),
    ] {
        let receiver = Receiver::scripted(move |_| Answer { status, header, body });
        assert_not_delivered(receiver.url(), format, cause);
        assert_eq!(receiver.posts().len(), attempts, "{cause}");
    }
}

#[test]
fn a_target_that_is_rate_limited_is_asked_again_when_it_says_and_the_stamp_is_later() {
    let ns = overdue(&["old"]);
    let limited = |number| {
        if number == 1 { Answer { header: "retry-after: 2.5", ..Answer::status(429) } } else { Answer::status(204) }
    };
    let receiver = Receiver::scripted(limited);
    let started = now();

    Targets::one(&receiver, "format: discord").told_by(run(&ns)).succeeds();

    let [first, second] = &receiver.posts()[..] else { panic!("{:?}", receiver.posts()) };
    assert!(second.arrived - first.arrived >= Duration::from_millis(2500));
    assert!(noticed_at(&ns.get("ConfigMap/old")) >= started + Duration::from_secs(2));
}

#[test]
fn a_failing_target_holds_only_its_own_teams_notices_even_if_a_catch_all_is_reached() {
    let lucky = overdue(&["told"]);
    let unlucky = overdue(&["untold"]);
    let all = Receiver::start();
    let broken = Receiver::scripted(|_| Answer::status(410));
    unlucky.plane.patch(&unlucky.itself(), json!({}).label("team", "unlucky"));
    let targets = Targets::new(&[
        (all.url(), "format: json"),
        (broken.url(), "format: json, namespaces: {selector: team=unlucky}"),
    ]);

    let outcome = targets.told_by(run(&lucky).inside(&unlucky)).exits(1);

    assert_eq!(actions(&outcome), map([("told", "stamp done"), ("untold", "stamp failed")]));
}

#[test]
fn a_notice_that_no_target_takes_is_not_given() {
    let ns = overdue(&["old"]);
    let receiver = Receiver::start();
    for keys in ["namespaces: {include: [elsewhere]}", "rules: ['other/*']", "events: [deleted]"] {
        let targets = Targets::one(&receiver, &format!("format: json, {keys}"));
        targets.told_by(run(&ns)).exits(1).complains("no target of --notify covers it");
    }
    assert_eq!((stamped(&ns), receiver.posts().len()), (NOTHING, 0));
}

#[test]
fn one_digest_tells_of_notices_deletions_and_failures_and_the_default_is_notices_alone() {
    let ns = overdue(&["old"]);
    let [everything, plain] = [(); 2].map(|()| Receiver::start());
    ns.seed(["done", "stuck"].map(|name| pod(name).succeeded(ago("3d"))));
    let proxy =
        proxy(|request| if request.is(Verb::Delete, "pods/stuck") { Reply::forbidden() } else { request.forward() });
    let targets = Targets::new(&[
        (everything.url(), "format: json, events: [notice, deleted, failed]"),
        (plain.url(), "format: json"),
    ]);

    let outcome = targets.told_by(run(&ns)).words(FINISHED).kubeconfig(proxy.kubeconfig()).exits(1);

    let digest = everything.only_message();
    let names = ["notice", "deleted", "failed"].map(|part| digest[part]["objects"][0]["name"].clone());
    assert_eq!(names, ["old", "done", "stuck"]);
    assert_eq!((&digest["cluster"], &digest["run"]), (&json!("testbed"), &outcome.report().json["run"]));
    let digest = plain.only_message();
    assert_eq!(
        [&digest["notice"]["total"], &digest["deleted"], &digest["failed"]],
        [&json!(1), &Value::Null, &Value::Null]
    );
}

#[test]
fn a_message_about_deletions_that_fails_is_only_a_warning() {
    let ns = overdue(&[]);
    let broken = Receiver::scripted(|_| Answer::status(404));
    ns.seed([pod("done").succeeded(ago("3d"))]);

    let outcome =
        Targets::one(&broken, "format: slack, events: [deleted]").told_by(run(&ns)).words(FINISHED).succeeds();

    assert_eq!((outcome.report().warning_reasons(), ns.contents()), (set(["NotDelivered"]), NOTHING));
}

#[test]
fn a_url_file_may_be_as_powershell_saves_it() {
    let ns = overdue(&["old"]);
    let receiver = Receiver::start();
    let folder = Scratch::new();
    let text = format!("\u{feff}{}\r\n", receiver.url());
    folder.write("url", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let spec = "{targets: [{name: team, format: json, urlFromFile: url}]}";
    let file = folder.write("n.yaml", format!("{{apiVersion: kube-gc/v1, kind: Notifications, spec: {spec}}}"));

    run(&ns).arg("--notify").arg(&file).succeeds();

    assert_eq!(receiver.only_message()["notice"]["total"], 1);
}

#[test]
fn a_url_comes_from_a_file_beside_the_targets_and_a_bad_one_fails_only_its_notices_and_is_not_shown() {
    let ns = overdue(&["old"]);
    let receiver = Receiver::start();
    let folder = Scratch::new();
    ns.seed([pod("done").succeeded(ago("3d"))]);
    let targets = "[{name: team, format: json, urlFromFile: url}]";
    let file = folder.write(
        "n.yaml",
        format!("{{apiVersion: kube-gc/v1, kind: Notifications, spec: {{cluster: prod, targets: {targets}}}}}"),
    );
    let sweep = || run(&ns).words(FINISHED).arg("--notify").arg(&file);

    sweep().exits(1).complains("cannot get the URL of the target team");
    folder.write("url", receiver.url().replace("http://", ""));
    assert_hides_the_url(&sweep().exits(1).complains("must hold a URL"));
    assert_eq!((ns.contents(), stamped(&ns)), (set(["ConfigMap/old"]), NOTHING));

    folder.write("url", format!("{}\r\n", receiver.url()));
    assert_hides_the_url(&sweep().arg("-v").succeeds());
    assert_eq!(receiver.only_message()["cluster"], "prod");
}
