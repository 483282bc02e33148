//! The archive in a real S3 server.

use std::sync::{Arc, LazyLock};

use testbed::S3;

use super::*;

/// Each test has the prefix of its namespace.
pub static SHARED: LazyLock<S3> = LazyLock::new(S3::start);

fn in_bucket(site: &Site, arguments: &str) -> Invocation {
    SHARED.archive(kube_gc(arguments), &site.ns.name).inside(&site.ns)
}

#[test]
fn stores_the_same_layout_and_reads_it_back() {
    let site = Site::new();
    let job = done(job("build"));
    site.seed([job.clone(), restarted_pod("crashy").label("app", "ci").owned_by(&job)]);

    in_bucket(&site, "run --yes --wait").spec(JOBS).succeeds();

    assert_eq!(site.ns.contents(), NOTHING);
    let expected = stored([("jobs.batch/build", &[]), ("pods/crashy", &["main", "main.previous", "sidecar", "setup"])]);
    assert_eq!(layout(SHARED.keys(&site.ns.name), &site.ns), expected);
    let read = |arguments| in_bucket(&site, arguments).env("AWS_ACCESS_KEY_ID", "read-only").succeeds().stdout;
    assert_eq!(read("logs crashy --previous"), "log of crashy/main/previous\n");
    assert_eq!(read("logs -l app=ci -c setup"), "[pod/crashy/setup] log of crashy/setup\n");
    assert!(read("why job/build").contains("test/jobs"));
}

#[test]
fn a_run_is_restored_from_it_with_only_the_right_to_read() {
    let site = Site::new();
    site.ns.seed([config_map("settings")]);
    let spec = "collect: [{name: all, match: {kinds: [ConfigMap], names: [settings]}, ttlAfterCreation: 0s}]";
    in_bucket(&site, "run --yes").spec(spec).succeeds();
    assert_eq!(site.ns.contents(), NOTHING);

    in_bucket(&site, "restore --yes --run last").env("AWS_ACCESS_KEY_ID", "read-only").succeeds();

    assert_eq!(site.ns.contents(), set(["ConfigMap/settings"]));
}

#[test]
fn uploads_a_large_log_in_parts() {
    let site = Site::new();
    site.seed([done(pod("chatty"))]);
    site.kubelet.serve("chatty/main", Log::Generated(LINES_FOR_TWO_PARTS));

    in_bucket(&site, "run --yes").spec(FINISHED).succeeds();

    let key = SHARED.keys(&site.ns.name).into_iter().find(|key| key.ends_with("/main.log.gz")).unwrap();
    let upload = SHARED.get(&format!("{}/{key}", site.ns.name));
    let tag = upload.headers()["etag"].to_str().unwrap();
    assert!(tag.ends_with("-2\""), "{tag} is not the ETag of two parts");
    assert!(in_bucket(&site, "logs chatty").succeeds().stdout == generated_log(LINES_FOR_TWO_PARTS));
}

#[test]
fn needs_only_the_right_to_write() {
    let site = Site::new();
    site.seed([done(pod("old"))]);

    in_bucket(&site, "run --yes").env("AWS_ACCESS_KEY_ID", "write-only").spec(FINISHED).succeeds();

    assert_eq!(site.ns.contents(), NOTHING);
    assert_eq!(layout(SHARED.keys(&site.ns.name), &site.ns), stored([("pods/old", &["main"])]));
}

#[test]
fn a_bucket_that_cannot_be_written_stops_the_run_before_any_delete() {
    let site = Site::new();
    site.seed([done(pod("old"))]);

    for (variable, value, cause) in [
        ("AWS_ACCESS_KEY_ID", "read-only", "AccessDenied"),
        ("AWS_SECRET_ACCESS_KEY", "wrong", "SignatureDoesNotMatch"),
        ("AWS_ALLOW_HTTP", "false", "AWS_ALLOW_HTTP=true"),
    ] {
        let run = in_bucket(&site, "run --yes").env(variable, value).spec(FINISHED);
        run.exits(2).complains(cause).complains("nothing was deleted");
    }
    let in_the_url = SHARED.credentials(kube_gc("run --yes --archive s3://full:hunter2@archive/x"));
    let refused = in_the_url.spec(FINISHED).inside(&site.ns).exits(2).complains("from the environment");
    assert!(!refused.stderr.contains("hunter2"), "{}", refused.stderr);

    assert_eq!(site.ns.contents(), set(["Pod/old"]));
}

#[test]
fn a_store_that_dies_in_mid_run_keeps_all_that_is_not_stored() {
    let site = Site::new();
    let s3 = Arc::new(S3::start());
    let ages = [("before", "5d"), ("during", "4d"), ("after", "3d"), ("unarchived", "2d")];
    site.seed(ages.map(|(name, age)| pod(name).succeeded(ago(age))));
    let doomed = s3.clone();
    let stored_by_then = Arc::new(std::sync::OnceLock::new());
    let keys = stored_by_then.clone();
    let kill = move || {
        keys.get_or_init(|| doomed.keys("run"));
        doomed.kill();
    };
    site.kubelet.serve("during/main", Log::Interrupted(LINES_FOR_TWO_PARTS, Arc::new(kill)));
    let spec = "collect:
- {name: archived, match: {kinds: [Pod], excludeNames: [unarchived]}, ttlAfterFinished: 1h}
- {name: unarchived, match: {kinds: [Pod], names: [unarchived]}, ttlAfterFinished: 1h, archive: false}";
    let run = || s3.archive(kube_gc("run --yes --concurrency 1 -o json"), "run").spec(spec).inside(&site.ns);

    let report = run().exits(1).report().within(&site.ns);

    let results =
        [("Pod/before", "deleted"), ("Pod/during", "failed"), ("Pod/after", "failed"), ("Pod/unarchived", "deleted")];
    assert_eq!(report.results(), map(results));
    assert_explains(&report, "Pod/after", "Connection refused");
    assert_eq!(layout(stored_by_then.get().unwrap().clone(), &site.ns), stored([("pods/before", &["main"])]));
    run().exits(2).complains("nothing was deleted");
    assert_eq!(site.ns.contents(), set(["Pod/during", "Pod/after"]));
}
