//! Objects that are each other's owners by their labels.

use serde_json::json;
use testbed::proxy::Request;
use testbed::*;

use super::races::after_listing;
use super::{assert_explains, proxy, run_rules};

const GANGS: &str = "{name: gangs, match: {kinds: [Pod], selector: gang}, ttlAfterOwnerFinished: 2h, \
    owners: [{kinds: [Pod], sameLabels: [gang]}]}";
const OTHERS: &str = "{name: others, match: {kinds: [Pod, Job], selector: '!gang'}, ttlAfterFinished: 1h}";
const GANG: [&str; 3] = ["Pod/a", "Pod/b", "Pod/c"];

fn gang_of_three(each: impl Fn(serde_json::Value) -> serde_json::Value) -> impl Iterator<Item = serde_json::Value> {
    ["a", "b", "c"]
        .into_iter()
        .map(move |name| each(pod(name).label("gang", "x").succeeded(ago("3d")).created(ago("4d"))))
}

#[test]
fn an_owner_above_a_cycle_still_waits_for_it() {
    let ns = ControlPlane::shared().namespace("cycles");
    let owner = job("owner").succeeded(ago("3d"));
    ns.seed([owner.clone()].into_iter().chain(gang_of_three(|pod| pod.owned_by(&owner))));
    let proxy = after_listing(&ns, "pods", |ns| {
        ns.plane.patch(&ns.get("Pod/b"), json!({}).annotation("kube-gc/keep", "true"));
    });

    let report = run_rules(&ns, &proxy, &[GANGS, OTHERS]).succeeds().report().within(&ns);

    assert_eq!(report.results(), each(GANG.into_iter().chain(["Job/owner"]), "changed"));
    assert_eq!(ns.contents(), set(GANG.into_iter().chain(["Job/owner"])));
}

#[test]
fn max_deletions_takes_a_cycle_whole_or_passes_over_it() {
    let ns = ControlPlane::shared().namespace("cycles");
    let proxy = proxy(Request::forward);
    ns.seed(gang_of_three(|pod| pod).chain([pod("newer").succeeded(ago("2h"))]));
    let run = |flags| run_rules(&ns, &proxy, &[GANGS, OTHERS]).words(flags).succeeds().report().within(&ns);

    let too_few = run("--max-deletions 2");
    assert_explains(&too_few, "Pod/a", "one of 3 objects that must go together");
    assert_eq!(ns.contents(), set(GANG));

    // At this rate, the last reads its owners again after the first has gone.
    assert_eq!(run("--max-deletions 3 --max-rate 0.8").results(), each(GANG, "deleted"));
}

#[test]
fn a_namespace_goes_after_the_job_inside_it_that_it_waited_for() {
    let ns = ControlPlane::shared().namespace("cycles");
    let proxy = proxy(Request::forward);
    ns.plane.seed([ns.itself().label("preview", "true").created(ago("4d"))]);
    ns.seed([job("e2e").succeeded(ago("3d"))]);
    let owner = format!("{{kinds: [Job], named: {}/e2e}}", ns.name);
    let matcher = "{kinds: [Namespace], selector: preview}";
    let previews = &format!("{{name: previews, match: {matcher}, ttlAfterOwnerFinished: 0s, owners: [{owner}]}}");

    let report = run_rules(&ns, &proxy, &[previews, OTHERS]).words("--max-rate 5").succeeds().report().within(&ns);

    assert_eq!(report.object("Job/e2e")["result"], "deleted");
    assert_eq!(report.object(&format!("Namespace/{}", ns.name))["result"], "terminating");
}
