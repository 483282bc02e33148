//! Random policies, each with one rule.

use fastrand::Rng;

use super::cluster::{Phase, Thing};

const RUNS: [&str; 4] = ["Pod", "Pod", "Job", "TFJob.kubeflow.org"];
const OTHERS: [&str; 5] = ["Secret", "ConfigMap", "Service", "PersistentVolumeClaim", "Widget.example.org"];
const IGNORABLE: [&str; 5] = ["Active", "ActiveOwner", "UnknownOwner", "InUse", "GitOps"];

#[derive(Clone, Debug)]
pub struct Collect {
    pub name: String,
    kind: &'static str,
    trigger: String,
    priority: i8,
    pub ignores: Vec<&'static str>,
    pub orphans: bool,
}

#[derive(Clone, Debug)]
pub struct Preserve {
    name: String,
    kind: &'static str,
    app: u8,
    hours: Option<i64>,
    last: Option<usize>,
    pub yields: bool,
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub collect: Vec<Collect>,
    pub preserve: Vec<Preserve>,
}

impl Rules {
    pub fn generate(rng: &mut Rng) -> Self {
        Self {
            collect: (0..rng.usize(2..7)).map(|index| Collect::generate(rng, index)).collect(),
            preserve: (0..rng.usize(..3)).map(|index| Preserve::generate(rng, index)).collect(),
        }
    }

    pub fn texts(&self) -> Vec<String> {
        self.collect.iter().map(Collect::text).chain(self.preserve.iter().map(Preserve::text)).collect()
    }

    /// By its `POLICY/RULE` name.
    pub fn get(&self, name: &str) -> &Collect {
        self.collect.iter().find(|rule| name.split('/').next() == Some(&rule.name)).unwrap()
    }

    pub fn name_kind(&self, kind: &str) -> bool {
        let mut named = self.collect.iter().map(|rule| rule.kind).chain(self.preserve.iter().map(|rule| rule.kind));
        named.any(|name| name.split('.').next() == Some(kind))
    }
}

fn policy(name: &str, spec: &str) -> String {
    format!("{{apiVersion: kube-gc/v1, kind: RetentionPolicy, metadata: {{name: {name}}}, spec: {{{spec}}}}}")
}

impl Collect {
    pub fn plain(kind: &'static str, trigger: &str) -> Self {
        Self { name: "only".into(), kind, trigger: trigger.into(), priority: 0, ignores: Vec::new(), orphans: false }
    }

    fn generate(rng: &mut Rng, index: usize) -> Self {
        let (run, other, owner) = (RUNS[rng.usize(..4)], OTHERS[rng.usize(..5)], RUNS[rng.usize(..4)]);
        let (any, hours) = (if rng.bool() { run } else { other }, rng.u8(..24));
        let per = ["", "", "per: [namespace]", "per: [owner]", "per: ['label:app']"][rng.usize(..5)];
        let (kind, trigger) = match rng.u8(..13) {
            0..3 => (run, format!("ttlAfterFinished: {hours}h")),
            3 => (run, format!("ttlAfterFinished: {{succeeded: {hours}h, failed: never}}")),
            4 => (any, format!("ttlAfterOwnerFinished: {hours}h, owners: [{{kinds: [{owner}]}}]")),
            5 => (any, format!("ttlAfterOwnerFinished: {hours}h, owners: [{{kinds: [{owner}], sameLabels: [app]}}]")),
            6 => (any, format!("orphaned: {{minAge: {hours}h}}, owners: [{{kinds: [{owner}], sameLabels: [app]}}]")),
            7..9 => (any, format!("ttlAfterCreation: {hours}h")),
            9 => ("Namespace", format!("ttlAfterCreation: {hours}h")),
            _ => (run, format!("threshold: {{max: {}, {per}}}", rng.u8(..5))),
        };
        let ignores = IGNORABLE.into_iter().filter(|_| rng.u8(..5) == 0).collect();
        Self { name: format!("c{index}"), kind, trigger, priority: rng.i8(-1..2), ignores, orphans: rng.u8(..8) == 0 }
    }

    pub fn is_threshold(&self) -> bool {
        self.trigger.starts_with("threshold")
    }

    pub fn text(&self) -> String {
        let Self { name, kind, trigger, priority, .. } = self;
        let (ignores, propagation) = (self.ignores.join(", "), if self.orphans { "Orphan" } else { "Background" });
        let options = format!("priority: {priority}, ignoreGuards: [{ignores}], propagationPolicy: {propagation}");
        policy(
            name,
            &format!("collect: [{{name: r, match: {{kinds: [{kind}], selector: app}}, {trigger}, {options}}}]"),
        )
    }
}

impl Preserve {
    pub fn generate(rng: &mut Rng, index: usize) -> Self {
        Self {
            name: format!("p{index}"),
            kind: if rng.bool() { RUNS[rng.usize(..4)] } else { OTHERS[rng.usize(..5)] },
            app: rng.u8(..4),
            hours: rng.bool().then(|| rng.i64(1..48)),
            last: (rng.u8(..3) == 0).then(|| rng.usize(1..3)),
            yields: rng.bool(),
        }
    }

    fn text(&self) -> String {
        let Self { name, kind, app, yields, .. } = self;
        let period = self.hours.map(|hours| format!(", for: {hours}h")).unwrap_or_default();
        let last = self.last.map(|count| format!(", last: {{count: {count}}}")).unwrap_or_default();
        let rule = format!("name: r, match: {{kinds: [{kind}], selector: app=app{app}}}, yieldsToThreshold: {yields}");
        policy(name, &format!("preserve: [{{{rule}{period}{last}}}]"))
    }

    /// Ties in `last` count against the object, so this is true only where any reading keeps it.
    pub fn surely_keeps(&self, thing: &Thing, all: &[Thing]) -> bool {
        let matches =
            |thing: &Thing| thing.exists && self.kind.split('.').next() == Some(thing.kind) && thing.app == self.app;
        let age = |thing: &Thing| thing.hours + i64::from(thing.phase.is_none());
        let ranked = |other: &&Thing| matches(other) && !other.terminating && other.phase != Some(Phase::Running);
        let as_new = all.iter().filter(ranked).filter(|other| age(other) <= age(thing)).count();
        let within = self.hours.is_none_or(|hours| age(thing) < hours)
            && self.last.is_none_or(|count| !thing.terminating && as_new <= count);
        matches(thing) && (thing.phase == Some(Phase::Running) || within)
    }
}
