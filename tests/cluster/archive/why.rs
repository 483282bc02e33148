//! `why --archive`: "where did my pod go?"

use super::*;

#[track_caller]
fn assert_tells(story: Outcome, facts: &[&str]) {
    for fact in facts {
        assert!(story.stdout.contains(fact), "expected {fact:?} in:\n{}", story.stdout);
    }
}

#[test]
fn says_when_by_which_rule_and_why_a_pod_went() {
    let site = Site::new();
    site.seed(job_with_pod("build", done));
    site.sweep(JOBS, 0);
    let record = site.json("pods/build-pod/record.json");
    let minute = &record["archivedAt"].as_str().unwrap()[..16];

    let pod = site.kube_gc("why pod/build-pod").succeeds();
    assert_tells(pod, &["was archived and deleted", minute, "test/jobs", "WithOwner", "Job/build", "main: stored"]);
    assert_tells(site.kube_gc("why job build").succeeds(), &["TTLAfterFinished", "succeeded 2d"]);
    site.kube_gc("why pod/other").exits(2).complains("not in the archive either");
    kube_gc("why pod/build-pod").inside(&site.ns).exits(2).complains("add --archive");
}

#[test]
fn with_no_cluster_searches_every_namespace_and_does_not_claim_the_delete() {
    let site = Site::new();
    site.seed([done(pod("old"))]);
    site.sweep(FINISHED, 0);

    let story = kube_gc("why pod/old --archive").arg(site.folder()).succeeds();

    assert_eq!(story.stderr, "");
    assert_tells(story, &[&format!("Pod/{}/old was archived for deletion", site.ns.name), "test/finished"]);
}

#[test]
fn tells_of_the_live_pod_when_the_name_is_in_use_again() {
    let site = Site::new();
    site.seed([done(pod("nightly"))]);
    site.sweep(FINISHED, 0);
    site.seed([pod("nightly").running()]);

    let story = site.kube_gc("why pod/nightly").spec(FINISHED).succeeds().stdout;

    assert!(story.contains("NotFinished") && !story.contains("archived"), "{story}");
}
