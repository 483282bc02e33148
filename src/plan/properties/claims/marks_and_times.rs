//! `ttlAfter` and expiry marks. Each property says in plain arithmetic what must go, and nothing else may.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::plan::properties::case::seeds;
use crate::plan::properties::manifest::ago;
use crate::plan::properties::plain::{annotated, deleted, ended, object, owned_by};
use crate::plan::properties::tally::Tally;

/// A time that somebody has written on an object.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Written {
    Absent,
    Unreadable,
    /// Negative for the future.
    HoursAgo(i64),
}

impl Written {
    fn generate(rng: &mut Rng) -> Self {
        match rng.u8(..10) {
            0..4 => Self::Absent,
            4 => Self::Unreadable,
            _ => Self::HoursAgo(rng.i64(-10..40)),
        }
    }

    fn annotation(self, key: &str, text: impl Fn(i64) -> String) -> Option<Value> {
        match self {
            Self::Absent => None,
            Self::Unreadable => Some(annotated(key, "soon")),
            Self::HoursAgo(hours) => Some(annotated(key, text(hours))),
        }
    }

    fn hours(self) -> Option<i64> {
        if let Self::HoursAgo(hours) = self { Some(hours) } else { None }
    }
}

#[test]
fn ttl_after_counts_from_the_latest_time_and_never_from_before_the_creation() {
    let mut tally = Tally::new();
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let ttl = rng.i64(1..20);
        let names_creation = rng.bool();
        let mut manifests = Vec::new();
        let mut expected = BTreeSet::new();
        for name in ["p", "q", "r", "s"] {
            let age = rng.i64(0..40);
            let times = [Written::generate(rng), Written::generate(rng)];
            let annotations = [times[0].annotation("used", ago), times[1].annotation("seen", ago)];
            manifests.push(object("ConfigMap", name, age, annotations.into_iter().flatten()));
            let latest = times.iter().filter_map(|time| time.hours()).chain(names_creation.then_some(age)).min();
            let why = match latest {
                _ if times.contains(&Written::Unreadable) => "unreadable",
                None => "no time",
                Some(hours) if hours < ttl => "too recent",
                Some(_) if age < ttl => "copied",
                Some(_) => "goes",
            };
            expected.extend((why == "goes").then(|| name.to_owned()));
            tally.add(why);
        }
        let sources = format!("'annotation:used', 'annotation:seen'{}", if names_creation { ", creation" } else { "" });
        let rule = format!(
            "{{name: r, match: {{kinds: [ConfigMap], names: ['?']}}, ttlAfter: {{ttl: {ttl}h, latestOf: [{sources}]}}}}"
        );
        assert_eq!(deleted(manifests, rule), expected, "seed {seed}");
    }
    tally.assert_met(["unreadable", "no time", "too recent", "copied", "goes"]);
}

#[test]
fn a_namespace_goes_when_nothing_in_it_was_deployed_within_the_ttl() {
    let mut tally = Tally::new();
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let ttl = rng.i64(1..20);
        let mut manifests = vec![object("Namespace", "a", 40, []), object("CronJob", "cron", 40, [])];
        let mut recent = BTreeSet::new();
        for name in ["p", "q", "r"] {
            let age = rng.i64(0..40);
            let sort = rng.choice(["bare pod", "started pod", "workload", "settings"]).unwrap();
            manifests.push(match sort {
                "bare pod" => object("Pod", name, age, [ended(Some(age))]),
                "started pod" => object("Pod", name, age, [ended(Some(age)), owned_by("CronJob", "cron")]),
                "workload" => object("Deployment", name, age, []),
                _ => object("ConfigMap", name, age, []),
            });
            recent.extend((age < ttl).then_some(sort));
        }
        let rule = format!(
            "{{name: r, match: {{kinds: [Namespace], names: [a]}}, ttlAfter: {{ttl: {ttl}h, latestOf: [lastDeploy]}}}}"
        );
        let goes = !recent.contains("bare pod") && !recent.contains("workload");
        assert_eq!(deleted(manifests, rule).contains("a"), goes, "seed {seed}: {recent:?}");
        tally.extend(recent.first().filter(|_| recent.len() == 1).copied());
    }
    tally.assert_met(["bare pod", "started pod", "workload", "settings"]);
}

#[test]
fn an_expiry_mark_deletes_only_under_its_rule_and_holds_back_every_other_timer() {
    let mut tally = Tally::new();
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let other_ttl = rng.bool().then(|| rng.i64(1..20));
        let mut manifests = Vec::new();
        let mut expected = BTreeSet::new();
        for name in ["p", "q", "r", "s"] {
            let age = rng.i64(10..40);
            let finish = (rng.u8(..4) > 0).then(|| rng.i64(0..10));
            let expires = Written::generate(rng);
            let ttl = Written::generate(rng);
            let marks = [
                expires.annotation("kube-gc/expires", ago),
                ttl.annotation("kube-gc/ttl", |it| format!("{}h", it.abs() / 4)),
            ];
            let is_a_pod = rng.bool();
            let status = if is_a_pod { ended(finish) } else { json!({}) };
            manifests.push(object(
                if is_a_pod { "Pod" } else { "ConfigMap" },
                name,
                age,
                marks.into_iter().flatten().chain([status]),
            ));
            let counts_from = if is_a_pod { finish } else { Some(age) };
            let is_ahead = expires.hours().is_some_and(|hours| hours < 0)
                || ttl.hours().is_some_and(|ttl| counts_from.is_none_or(|since| since < ttl.abs() / 4));
            let why = match other_ttl {
                _ if [expires, ttl].contains(&Written::Unreadable) => "unreadable",
                _ if is_ahead => "ahead",
                None if [expires, ttl] == [Written::Absent; 2] => "unmarked",
                Some(other) if age < other => "young",
                _ => "goes",
            };
            expected.extend((why == "goes").then(|| name.to_owned()));
            tally.add((why, other_ttl.is_some()));
        }
        let trigger = other_ttl.map_or("expiryMarks: true".into(), |hours| format!("ttlAfterCreation: {hours}h"));
        let rule =
            format!("{{name: r, match: {{kinds: [Pod, ConfigMap], names: ['?']}}, {trigger}, ignoreGuards: [Active]}}");
        assert_eq!(deleted(manifests, rule), expected, "seed {seed}");
    }
    let under_both = ["unreadable", "ahead", "goes"].into_iter().flat_map(|why| [(why, true), (why, false)]);
    tally.assert_met(under_both.chain([("unmarked", false), ("young", true)]));
}
