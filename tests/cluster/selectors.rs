//! kube-gc accepts the selectors that the API server accepts, and selects the same objects.

mod schema;

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};
use testbed::*;

use crate::kube_gc;

const SEED: u64 = 6;
const GENERATED: usize = 150;

const KEYS: [&str; 5] = ["app", "tier", "example.org/size", "in", "a_b.c"];
const VALUES: [&str; 8] = ["web", "Web", "True", "007", "7", "12", "notin", ""];

/// Corners of the grammar that chance would seldom reach.
const CORNERS: &[&str] = &[
    "app=",
    "app==",
    "app!=",
    "app===web",
    "app=!web",
    "app=,tier",
    "=web",
    "!",
    "!!app",
    "!app=web",
    "! app",
    "app,",
    ",app",
    "app,,tier",
    "app tier",
    "app=web Web",
    "app in ()",
    "app in (,)",
    "app in (web,)",
    "app in (,web)",
    "app in (web,,7)",
    "app in (web 7)",
    "app in web",
    "app in (web",
    "app in(web)",
    "app IN (web)",
    "app notin ()",
    "in in (notin)",
    "notin",
    "app>7",
    "app<12",
    "app>",
    "app>=7",
    "app>web",
    "app>-1",
    "app>1.5",
    "app>99999999999999999999",
    "app=-web",
    "app=web-",
    "app=a/b",
    "app=\"web\"",
    "app=wéb",
    "app=*",
    "/app",
    "example.org/",
    "a/b/c",
    "Example.org/size",
    "a..b/c",
    "a_b/c",
    "app=web,app=7",
    "app=web;tier=7",
    "app\t=\nweb",
];

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn requirement(random: &mut Rng) -> String {
    let key = pick(random, &KEYS);
    let gap = pick(random, &["", "", " ", "  "]);
    let first = pick(random, &VALUES);
    let second = pick(random, &VALUES);
    match pick(random, &["", "!", "=", "==", "!=", "<", ">", "in", "notin"]) {
        prefix @ ("" | "!") => format!("{prefix}{gap}{key}"),
        set @ ("in" | "notin") => format!("{key} {set}{gap}({first},{gap}{second})"),
        operator => format!("{key}{gap}{operator}{gap}{first}"),
    }
}

/// Well formed, or with one slip of the finger.
fn selector(random: &mut Rng) -> String {
    let requirements: Vec<_> = (0..random.usize(1..=2)).map(|_| requirement(random)).collect();
    let mut text = requirements.join(pick(random, &[",", ", "]));
    let place = random.usize(..text.len());
    match random.u8(..5) {
        0 => text.insert_str(place, pick(random, &[" ", ",", "(", ")", "!", "=", "/", "-", "."])),
        1 => drop(text.remove(place)),
        _ => {}
    }
    text
}

fn labelled_pod(random: &mut Rng, number: usize) -> Value {
    KEYS.iter().fold(pod(&format!("pod-{number}")), |pod, key| match random.u8(..3) {
        0 => pod,
        _ => pod.label(key, pick(random, &VALUES)),
    })
}

/// `None` when it is refused.
fn selected_by_the_server(ns: &TestNamespace, selector: &str) -> Option<BTreeSet<String>> {
    let query: String = url::form_urlencoded::byte_serialize(selector.as_bytes()).collect();
    let path = format!("/api/v1/namespaces/{}/pods?labelSelector={query}", ns.name);
    let reply = ns.plane.api.get(&path);
    let list = (reply.status != 400).then(|| reply.success())?;
    let pods = list["items"].as_array().unwrap().iter();
    Some(set(pods.map(|pod| format!("Pod/{}", pod["metadata"]["name"].as_str().unwrap()))))
}

fn selected_by_kube_gc(ns: &TestNamespace, dump: &str, selector: &str) -> Option<BTreeSet<String>> {
    let matcher = json!({"kinds": ["Pod"], "selector": selector});
    let spec = format!("collect: [{{name: a, ttlAfterFinished: 1h, match: {matcher}}}]");
    let outcome = kube_gc("plan -o json --from -").stdin(dump).spec(&spec).run();
    if outcome.code == 2 {
        outcome.complains("selector");
        return None;
    }
    Some(set(outcome.exited(0).report().within(ns).keep_reasons().into_keys()))
}

#[test]
fn accepts_and_selects_what_the_api_server_does() {
    let mut random = Rng::with_seed(SEED);
    let ns = ControlPlane::shared().namespace("selectors");
    ns.seed((0..40).map(|number| labelled_pod(&mut random, number)));
    let pods = ns.plane.list("Pod", Some(&ns.name));
    let dump = json!({"apiVersion": "v1", "kind": "List", "items": pods}).to_string();
    let mut selectors = set(CORNERS.iter().copied());
    selectors.extend((0..GENERATED).map(|_| selector(&mut random)));
    for length in [63, 64] {
        selectors.extend(["k".repeat(length), format!("app={}", "v".repeat(length))]);
    }

    let mut refused = 0;
    let mut selections = BTreeSet::new();
    let mut differences = Vec::new();
    for selector in &selectors {
        let theirs = selected_by_the_server(&ns, selector);
        let ours = selected_by_kube_gc(&ns, &dump, selector);
        if ours != theirs {
            let [ours, theirs] = [&ours, &theirs].map(|it| it.as_ref().map(BTreeSet::len));
            differences.push(format!("{selector:?}: kube-gc {ours:?}, the server {theirs:?}"));
        }
        refused += usize::from(theirs.is_none());
        selections.extend(theirs);
    }

    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(refused > 30 && selections.len() > 30, "the cases are too much alike");
}

#[test]
fn refuses_the_empty_selector_that_the_server_takes_for_everything() {
    let ns = ControlPlane::shared().namespace("selectors");
    ns.seed([pod("any")]);
    for blank in ["", " "] {
        assert_eq!(selected_by_the_server(&ns, blank), Some(set(["Pod/any"])));
        let rule = json!({"name": "a", "match": {"kinds": ["Pod"], "selector": blank}});
        kube_gc("validate").spec(&format!("preserve: [{rule}]")).exits(2).complains("empty");
    }
}
