//! Random policies, each with one rule.

use fastrand::Rng;

use super::references::DECLARATIONS;
use super::thing::{self, BACKUP, GADGET, Thing, WIDGET, is_run};

const RUNS: [&str; 7] = ["Pod", "Pod", "Pod", "Job", "Job", "TFJob", BACKUP];
const IGNORABLE: [&str; 6] = ["Active", "ActiveOwner", "UnknownOwner", "InUse", "GitOps", "Mentioned"];

#[derive(Clone, Debug)]
pub enum Trigger {
    AfterFinished {
        hours: i64,
    },
    AfterSuccessOnly {
        hours: i64,
    },
    AfterCreation {
        hours: i64,
    },
    AfterOwnerFinished {
        hours: i64,
        owner: &'static str,
        by_label: bool,
    },
    Orphaned {
        hours: i64,
        owner: &'static str,
    },
    /// With no time to wait, so that what it finds unused shows in one plan.
    Unused,
    Threshold {
        max: u8,
        per: &'static str,
    },
}

#[derive(Clone, Debug)]
pub struct Collect {
    pub name: String,
    pub kind: &'static str,
    /// The one object that it matches, if it names one.
    pub exact_name: Option<String>,
    pub trigger: Trigger,
    pub priority: i8,
    pub ignores: Vec<&'static str>,
    pub orphans: bool,
    pub defers: bool,
    /// In hours.
    pub notice: Option<i64>,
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

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub collect: Vec<Collect>,
    pub preserve: Vec<Preserve>,
    pub declares_references: bool,
}

impl Rules {
    /// Rules for the kinds that the cluster has. Some take both a user and what it uses.
    pub fn generate(rng: &mut Rng, things: &[Thing]) -> Self {
        let mut collect: Vec<_> = (0..rng.usize(2..7)).map(|index| Collect::generate(rng, index, things)).collect();
        let uses: Vec<_> = things.iter().filter_map(|user| Some([things[user.uses?.target].kind, user.kind])).collect();
        let count = rng.usize(..4);
        for kinds in rng.choose_multiple(uses, count) {
            for kind in kinds[..rng.usize(1..=2)].iter().filter(|kind| **kind != GADGET) {
                let name = format!("c{}", collect.len());
                collect.push(Collect { name, ..Collect::plain(kind, Trigger::AfterCreation { hours: 2 }) });
            }
        }
        Self {
            collect,
            preserve: (0..rng.usize(..3)).map(|index| Preserve::generate(rng, index, things)).collect(),
            declares_references: rng.u8(..3) > 0,
        }
    }

    pub fn texts(&self) -> Vec<String> {
        let lifecycle = "{kind: Backup.example.org, succeeded: {condition: Succeeded}, failed: {condition: Failed}}";
        let references = if self.declares_references { DECLARATIONS } else { "" };
        let declarations = policy("declarations", &format!("lifecycles: [{lifecycle}], {references}"));
        let rules = self.collect.iter().map(Collect::text).chain(self.preserve.iter().map(Preserve::text));
        rules.chain([declarations]).collect()
    }

    /// By its `POLICY/RULE` name.
    pub fn get(&self, name: &str) -> &Collect {
        self.collect.iter().find(|rule| name.split('/').next() == Some(&rule.name)).unwrap()
    }
}

fn policy(name: &str, spec: &str) -> String {
    format!("{{apiVersion: kube-gc/v1, kind: RetentionPolicy, metadata: {{name: {name}}}, spec: {{{spec}}}}}")
}

fn spelling(kind: &str) -> String {
    match thing::api_version(kind).split_once('/') {
        Some((group, _)) => format!("{kind}.{group}"),
        None => kind.to_owned(),
    }
}

fn any_nameable<'a>(rng: &mut Rng, things: &'a [Thing]) -> Option<&'a Thing> {
    rng.choice(
        things
            .iter()
            .filter(|thing| thing.kind != "Namespace" && !thing::is_unheard_of(thing.kind))
            .collect::<Vec<_>>(),
    )
}

impl Collect {
    pub fn plain(kind: &'static str, trigger: Trigger) -> Self {
        let name = "only".to_owned();
        let ignores = Vec::new();
        Self {
            name,
            kind,
            exact_name: None,
            trigger,
            priority: 0,
            ignores,
            orphans: false,
            defers: false,
            notice: None,
        }
    }

    fn generate(rng: &mut Rng, index: usize, things: &[Thing]) -> Self {
        let run = rng.choice(RUNS).unwrap();
        let owner = rng.choice(RUNS).unwrap();
        let example = any_nameable(rng, things);
        let hours = rng.i64(0..24);
        let any = example.map_or(WIDGET, |thing| thing.kind);
        let per = rng
            .choice(["", "fairAcross: namespace", "per: [namespace]", "per: [owner]", "per: ['label:app']"])
            .unwrap();
        let (kind, trigger) = match rng.u8(..15) {
            0..3 => (if is_run(any) { any } else { run }, Trigger::AfterFinished { hours }),
            3 => (run, Trigger::AfterSuccessOnly { hours }),
            4..6 => (any, Trigger::AfterOwnerFinished { hours, owner, by_label: rng.bool() }),
            6 => (any, Trigger::Orphaned { hours, owner }),
            7..11 => (any, Trigger::AfterCreation { hours }),
            11 => ("Namespace", Trigger::AfterCreation { hours }),
            _ => (run, Trigger::Threshold { max: rng.u8(..5), per }),
        };
        let is_named = matches!(trigger, Trigger::Orphaned { .. }) && rng.bool();
        Self {
            name: format!("c{index}"),
            kind,
            exact_name: example.filter(|_| is_named).map(|thing| thing.name.clone()),
            priority: rng.i8(-1..2),
            ignores: IGNORABLE.into_iter().filter(|_| rng.u8(..6) == 0).collect(),
            orphans: rng.u8(..8) == 0,
            defers: !matches!(trigger, Trigger::Threshold { .. }) && rng.bool(),
            notice: None,
            trigger,
        }
    }

    pub fn heeds(&self, guard: &str) -> bool {
        !self.ignores.contains(&guard)
    }

    pub fn is_threshold(&self) -> bool {
        matches!(self.trigger, Trigger::Threshold { .. })
    }

    fn text(&self) -> String {
        let Self { name, priority, .. } = self;
        let names = self.exact_name.as_ref().map(|name| format!(", names: [{name}]")).unwrap_or_default();
        let matcher = format!("match: {{kinds: [{}], selector: app{names}}}", spelling(self.kind));
        let ignores = self.ignores.join(", ");
        let propagation = if self.orphans { "Orphan" } else { "Background" };
        let options = format!("priority: {priority}, ignoreGuards: [{ignores}], propagationPolicy: {propagation}");
        let defers = if self.defers { ", deferToOwnTTL: true" } else { "" };
        let notice = self.notice.map(|hours| format!(", notice: {hours}h")).unwrap_or_default();
        policy(name, &format!("collect: [{{name: r, {matcher}, {}, {options}{defers}{notice}}}]", self.trigger.text()))
    }
}

impl Trigger {
    fn text(&self) -> String {
        let owners = |kind, by_label| {
            format!("owners: [{{kinds: [{}]{}}}]", spelling(kind), if by_label { ", sameLabels: [app]" } else { "" })
        };
        match *self {
            Self::AfterFinished { hours } => format!("ttlAfterFinished: {hours}h"),
            Self::AfterSuccessOnly { hours } => format!("ttlAfterFinished: {{succeeded: {hours}h, failed: never}}"),
            Self::AfterCreation { hours } => format!("ttlAfterCreation: {hours}h"),
            Self::AfterOwnerFinished { hours, owner, by_label } => {
                format!("ttlAfterOwnerFinished: {hours}h, {}", owners(owner, by_label))
            }
            Self::Orphaned { hours, owner } => format!("orphaned: {{minAge: {hours}h}}, {}", owners(owner, true)),
            Self::Unused => "unusedFor: 0s".to_owned(),
            Self::Threshold { max, per } => format!("threshold: {{max: {max}, {per}}}"),
        }
    }
}

impl Preserve {
    pub fn generate(rng: &mut Rng, index: usize, things: &[Thing]) -> Self {
        Self {
            name: format!("p{index}"),
            kind: any_nameable(rng, things).map_or(WIDGET, |thing| thing.kind),
            app: rng.u8(..4),
            hours: rng.bool().then(|| rng.i64(1..48)),
            last: (rng.u8(..3) == 0).then(|| rng.usize(1..3)),
            yields: rng.bool(),
        }
    }

    fn text(&self) -> String {
        let Self { name, app, yields, .. } = self;
        let kind = spelling(self.kind);
        let period = self.hours.map(|hours| format!(", for: {hours}h")).unwrap_or_default();
        let last = self.last.map(|count| format!(", last: {{count: {count}}}")).unwrap_or_default();
        let rule = format!("name: r, match: {{kinds: [{kind}], selector: app=app{app}}}, yieldsToThreshold: {yields}");
        policy(name, &format!("preserve: [{{{rule}{period}{last}}}]"))
    }

    pub fn matches(&self, thing: &Thing) -> bool {
        thing.exists && thing.kind == self.kind && thing.app == self.app
    }

    /// Ties in `last` count against the object, so this is true only where any reading keeps it.
    pub fn surely_keeps(&self, thing: &Thing, all: &[Thing]) -> bool {
        let age = |thing: &Thing| if thing.phase.is_some() { thing.hours } else { thing.hours_since_creation() };
        let ranked = |other: &&Thing| self.matches(other) && !other.terminating && !other.is_running();
        let as_new = all.iter().filter(ranked).filter(|other| age(other) <= age(thing)).count();
        let within = self.hours.is_none_or(|hours| age(thing) < hours)
            && self.last.is_none_or(|count| !thing.terminating && as_new <= count);
        self.matches(thing) && (thing.is_running() || within)
    }
}
