//! A Helm release goes whole or not at all, and takes nothing that is not its own.

use std::collections::BTreeSet;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::plan::Plan;
use crate::plan::properties::case::seeds;
use crate::plan::properties::manifest::NOW;
use crate::plan::properties::plain::{annotated, deleted, ended, labelled, object, owned_by, policies};
use crate::plan::properties::server::Server;
use crate::plan::properties::tally::Tally;
use crate::plan::properties::thing::{CLAIM, api_version};
use crate::plan::schedule::Schedule;

const RULE: &str =
    "{name: r, match: {kinds: [Release.helm.sh], names: [shop]}, ttlAfter: {ttl: 10h, latestOf: [lastDeploy]}}";

/// Something that a release has, or that is done to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Twist {
    RecentDeploy,
    Upgrading,
    MarkedOldRecord,
    MarkedMember,
    MarkedBelowAMember,
    UsedFromOutside,
    DeleteHook,
    Claim,
    /// The rest keep nothing but themselves.
    MemberThatHelmKeeps,
    ListedButNotItsOwn,
    AnnotatedButNotListed,
}

const TWISTS: [Twist; 11] = {
    use Twist::*;
    [
        RecentDeploy,
        Upgrading,
        MarkedOldRecord,
        MarkedMember,
        MarkedBelowAMember,
        UsedFromOutside,
        DeleteHook,
        Claim,
        MemberThatHelmKeeps,
        ListedButNotItsOwn,
        AnnotatedButNotListed,
    ]
};

fn generate(seed: u64) -> (BTreeSet<Twist>, Vec<Value>) {
    let rng = &mut Rng::with_seed(seed);
    let twists = BTreeSet::from_iter(TWISTS.into_iter().filter(|_| rng.u8(..8) == 0));
    let has = |twist| twists.contains(&twist);
    let mark = |twist| has(twist).then(|| labelled("kube-gc/keep", "true"));
    let its_own = || {
        let annotations = json!({"meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": "a"});
        json!({"metadata": {"labels": {"app.kubernetes.io/managed-by": "Helm"}, "annotations": annotations}})
    };
    let mounts = json!({"volumes": [{"name": "v", "secret": {"secretName": "login"}}]});
    let listed = [
        Some(object("Deployment", "web", 40, [its_own(), json!({"spec": {"template": {"spec": mounts}}})])),
        Some(object("Secret", "login", 40, [its_own()].into_iter().chain(mark(Twist::MarkedMember)))),
        has(Twist::Claim).then(|| object(CLAIM, "data", 40, [its_own()])),
        has(Twist::MemberThatHelmKeeps)
            .then(|| object("ConfigMap", "kept", 40, [its_own(), annotated("helm.sh/resource-policy", "keep")])),
        has(Twist::ListedButNotItsOwn).then(|| object("ConfigMap", "foreign", 40, [])),
    ];
    let pod = [ended(None), owned_by("Deployment", "web"), json!({"spec": mounts})];
    let others = [
        Some(object("Pod", "web-1", 40, pod.into_iter().chain(mark(Twist::MarkedBelowAMember)))),
        has(Twist::UsedFromOutside).then(|| object("Pod", "outsider", 40, [ended(None), json!({"spec": mounts})])),
        has(Twist::AnnotatedButNotListed).then(|| object("ConfigMap", "copy", 40, [its_own()])),
    ];
    let mut manifests = Vec::from_iter(listed.into_iter().flatten());
    let newest = rng.u64(2..5);
    let records = Vec::from_iter((1..=newest).map(|revision| {
        let (status, age) = match revision == newest {
            true => (
                if has(Twist::Upgrading) { "pending-upgrade" } else { "deployed" },
                if has(Twist::RecentDeploy) { 9 } else { 20 },
            ),
            false => ("superseded", 40 - revision as i64),
        };
        let record = record(revision, status, &manifests, has(Twist::DeleteHook));
        let mark = mark(Twist::MarkedOldRecord).filter(|_| revision == 1);
        object("Secret", &format!("sh.helm.release.v1.shop.v{revision}"), age, [record].into_iter().chain(mark))
    }));
    manifests.extend(records.into_iter().chain(others.into_iter().flatten()));
    (twists, manifests)
}

/// As Helm stores it: JSON, gzipped, and in base64 once for Helm and once for the Secret.
fn record(revision: u64, status: &str, listed: &[Value], has_a_delete_hook: bool) -> Value {
    let rendered = |it: &Value| {
        let kind = it["kind"].as_str().unwrap();
        let policy = &it["metadata"]["annotations"]["helm.sh/resource-policy"];
        let annotations = if policy.is_null() { json!({}) } else { json!({"helm.sh/resource-policy": policy}) };
        format!(
            "---\n{}\n",
            json!({"apiVersion": api_version(kind), "kind": kind, "metadata": {"name": it["metadata"]["name"], "annotations": annotations}})
        )
    };
    let hook = json!({"events": [if has_a_delete_hook { "pre-delete" } else { "pre-install" }]});
    let manifest: String = listed.iter().map(rendered).collect();
    let body = json!({"name": "shop", "namespace": "a", "version": revision, "info": {"status": status}, "manifest": manifest, "hooks": [hook]});
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(body.to_string().as_bytes()).unwrap();
    let labels = json!({"owner": "helm", "name": "shop", "version": revision.to_string(), "status": status});
    json!({"metadata": {"labels": labels}, "data": {"release": BASE64_STANDARD.encode(BASE64_STANDARD.encode(gzip.finish().unwrap()))}})
}

#[test]
fn a_release_goes_with_exactly_its_members_unless_something_keeps_all_of_it() {
    let mut alone = Tally::new();
    for seed in seeds() {
        let (twists, manifests) = generate(seed);
        let is_kept = twists.iter().any(|twist| *twist < Twist::MemberThatHelmKeeps);
        let expected = ["shop", "web", "web-1", "login"].into_iter().filter(|_| !is_kept).map(str::to_owned).collect();
        assert_eq!(deleted(manifests, RULE.into()), expected, "seed {seed}: {twists:?}");
        alone.extend(twists.first().filter(|_| twists.len() == 1).copied());
    }
    alone.assert_met(TWISTS);
}

#[test]
fn users_go_first_then_what_they_use_then_the_older_records_and_the_newest_last() {
    let mut records = Tally::new();
    let policies = policies([("only", RULE.to_owned())]);
    for seed in seeds() {
        let snapshot = Server::new(generate(seed).1, NOW.parse().unwrap(), &policies, None).observe(None);
        let schedule = Schedule::of(&Plan::make(&snapshot, &policies), |_, _| String::new());
        let Some(release) = schedule.steps.last() else { continue };
        assert_eq!(
            Vec::from_iter(schedule.steps.iter().map(|step| &*step.target.object().name)),
            ["web", "login", "shop"]
        );
        let parts =
            Vec::from_iter(release.takes_along.iter().filter(|it| it.is_a_part).map(|it| it.planned.uid().to_owned()));
        let newest: usize = release.target.uid().rsplit_once(".v").unwrap().1.parse().unwrap();
        assert_eq!(
            parts,
            Vec::from_iter((1..newest).rev().map(|it| format!("sh.helm.release.v1.shop.v{it}"))),
            "seed {seed}"
        );
        records.add(newest);
    }
    records.assert_met([2, 3, 4]);
}
