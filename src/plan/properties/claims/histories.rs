//! Stamps over many runs, by several installations that fail, are killed, pause and have wrong clocks. The checks rest on a
//! diary of what really happened, which the planner never sees.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::object::Time;
use crate::plan::Plan;
use crate::plan::properties::case::seeds;
use crate::plan::properties::manifest::{ago, merge};
use crate::plan::properties::plain::{ended, labelled, object, owned_by, policies};
use crate::plan::properties::server::{Failure, Server};
use crate::plan::properties::tally::Tally;
use crate::plan::schedule::{Schedule, Step};
use crate::policy::{PolicySet, recipients_from_text};

const SECRETS: [&str; 3] = ["p", "q", "r"];
/// These are in hours.
const UNUSED_FOR: i64 = 30;
const SHORTEST_NOTICE: i64 = 4;
const LONG_PAUSE: i64 = 90 * 24;
const A_YEAR: i64 = 365 * 24;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Installation {
    /// It takes unused Secrets and the pod of a Job, with this notice.
    CronJob { notice: i64 },
    /// The same policy, without `--notify`.
    Laptop,
    /// It gives no notice, and takes finished work by its age and by a threshold.
    Default,
    /// It stamps Secrets too, but others.
    Neighbour,
}

/// What goes wrong in one run.
#[derive(Default)]
struct Mishaps {
    failed_read: Option<Failure>,
    failed_patches: BTreeSet<&'static str>,
    killed_after: Option<usize>,
    /// By so many hours, which puts its stamps ahead.
    clock_is_fast: i64,
}

/// Hours count from the start of the history.
#[derive(Default)]
struct History {
    hour: i64,
    objects: BTreeMap<String, Value>,
    last_use: BTreeMap<String, i64>,
    announced: BTreeMap<String, Time>,
    told: BTreeMap<String, i64>,
}

fn at(hour: i64) -> Time {
    ago(-hour).parse().unwrap()
}

impl Installation {
    const ALL: [Self; 5] = [
        Self::CronJob { notice: 20 },
        Self::CronJob { notice: SHORTEST_NOTICE },
        Self::Laptop,
        Self::Default,
        Self::Neighbour,
    ];

    fn policies(self) -> PolicySet {
        let with_notice = |hours| {
            let secrets = format!(
                "{{name: idle, match: {{kinds: [Secret], names: ['?']}}, unusedFor: {UNUSED_FOR}h, notice: {hours}h}}"
            );
            let report = format!(
                "{{name: report, match: {{kinds: [Pod], selector: report}}, ttlAfterFinished: 1h, notice: {hours}h}}"
            );
            policies([("team", format!("{secrets}, {report}"))])
        };
        let targets = "{apiVersion: kube-gc/v1, kind: Notifications, spec: {targets: [{name: t, format: json, urlFromEnv: URL}]}}";
        match self {
            Self::CronJob { notice } => PolicySet { recipients: recipients_from_text(targets), ..with_notice(notice) },
            Self::Laptop => with_notice(10),
            Self::Default => {
                let rules = "{name: old, match: {kinds: [Job]}, ttlAfterFinished: 12h}, {name: many, match: {kinds: [Pod]}, threshold: {max: 0, minAge: 2h}}";
                policies([("default", rules.into())])
            }
            Self::Neighbour => policies([(
                "other",
                "{name: idle, match: {kinds: [Secret], selector: other}, unusedFor: 1h, notice: 1h}".into(),
            )]),
        }
    }
}

impl Mishaps {
    fn generate(rng: &mut Rng) -> Self {
        Self {
            failed_read: (rng.u8(..8) == 0)
                .then(|| Failure { kind: ["Pod", "Secret", "Job"][rng.usize(..3)], is_forbidden: rng.bool() }),
            failed_patches: SECRETS.into_iter().filter(|_| rng.u8(..6) == 0).collect(),
            killed_after: (rng.u8(..6) == 0).then(|| rng.usize(..3)),
            clock_is_fast: [0, 0, 0, 0, 0, 0, 5, A_YEAR][rng.usize(..8)],
        }
    }
}

impl History {
    fn new() -> Self {
        let complete =
            json!({"status": {"conditions": [{"type": "Complete", "status": "True", "lastTransitionTime": ago(1)}]}});
        let work = [
            object("Job", "job", 2, [complete]),
            object("Pod", "report", 2, [ended(Some(1)), labelled("report", "x"), owned_by("Job", "job")]),
        ];
        let objects = SECRETS.map(|name| object("Secret", name, 100, [])).into_iter().chain(work);
        Self {
            objects: objects.map(|it| (it["metadata"]["name"].as_str().unwrap().to_owned(), it)).collect(),
            ..Self::default()
        }
    }

    /// A pod starts to use the Secret, or the one that does so finishes, and is left for a run to see.
    fn toggle_the_use_of(&mut self, secret: &str) {
        let pod = format!("user-of-{secret}");
        let was_running = self.objects.get(&pod).is_some_and(|pod| pod["status"]["phase"] == "Running");
        let mounts = json!({"spec": {"volumes": [{"name": "v", "secret": {"secretName": secret}}]}});
        self.objects
            .insert(pod.clone(), object("Pod", &pod, -self.hour, [mounts, ended(was_running.then_some(-self.hour))]));
        self.last_use.insert(secret.to_owned(), if was_running { self.hour } else { i64::MAX });
    }

    /// Gives what it deleted.
    fn run(&mut self, policies: &PolicySet, mishaps: &Mishaps) -> Vec<String> {
        let manifests = self.objects.values().cloned().collect();
        let snapshot = Server::new(manifests, at(self.hour), policies, mishaps.failed_read).observe(None);
        let schedule = Schedule::of(&Plan::make(&snapshot, policies), |_, _| String::new());
        let mut groups = Vec::from_iter(schedule.groups.iter().enumerate());
        groups.sort_by_key(|(_, group)| {
            schedule.steps[group.steps.clone()].first().is_none_or(|step| !step.only_records())
        });
        let mut held = BTreeSet::new();
        let mut deleted = Vec::new();
        for (place, group) in groups.into_iter().take(mishaps.killed_after.unwrap_or(usize::MAX)) {
            let steps = &schedule.steps[group.steps.clone()];
            let fails = |step: &Step| step.patch().is_some() && mishaps.failed_patches.contains(step.target.uid());
            if held.contains(&place) || steps.iter().any(fails) {
                held.extend(group.followed_by.iter().map(|(later, _)| *later));
                continue;
            }
            deleted.extend(steps.iter().flat_map(Step::all_that_goes).map(|it| it.uid().to_owned()));
            steps.iter().for_each(|step| self.stamp(step, policies, mishaps.clock_is_fast));
        }
        self.objects.retain(|name, _| !deleted.contains(name));
        deleted
    }

    fn stamp(&mut self, step: &Step, policies: &PolicySet, clock_is_fast: i64) {
        let Some(patch) = step.patch() else { return };
        let name = step.target.uid();
        let written = patch.as_a_merge_patch(policies, name, at(self.hour + clock_is_fast));
        match written["metadata"]["annotations"].get("kube-gc/delete-after").map(Value::as_str) {
            Some(Some(date)) if clock_is_fast < A_YEAR => self.announced.insert(name.into(), date.parse().unwrap()),
            Some(_) => self.announced.remove(name),
            None => None,
        };
        if patch.new_notice().is_some() && !policies.recipients.is_empty() {
            self.told.insert(name.into(), self.hour);
        }
        let metadata = &mut self.objects.get_mut(name).unwrap()["metadata"];
        merge(metadata, written["metadata"].clone());
        for key in ["labels", "annotations"] {
            metadata[key].as_object_mut().unwrap().retain(|_, value| !value.is_null());
        }
    }

    fn check_the_deletion_of(&self, name: &str, by: Installation) -> Result<(), &'static str> {
        let since = |hours: &BTreeMap<String, i64>| hours.get(name).map(|hour| self.hour - hour);
        let faults = [
            (self.announced.get(name) > Some(&at(self.hour)), "before its announced date"),
            (
                SECRETS.contains(&name) && since(&self.last_use).unwrap_or(self.hour) < UNUSED_FOR,
                "too soon after a use",
            ),
            (
                matches!(by, Installation::CronJob { .. }) && since(&self.told) < Some(SHORTEST_NOTICE),
                "with nobody told in time",
            ),
        ];
        faults.into_iter().find(|(is_so, _)| *is_so).map_or(Ok(()), |(_, fault)| Err(fault))
    }
}

#[test]
fn nothing_goes_before_its_date_or_after_a_use_and_in_the_end_all_goes() {
    let installations = Installation::ALL.map(|it| (it, it.policies()));
    let mut met = Tally::new();
    for seed in seeds().step_by(6) {
        let rng = &mut Rng::with_seed(seed);
        let mut history = History::new();
        for round in 0..60 {
            let is_eventful = round < 30;
            for secret in SECRETS {
                let is_running = history.last_use.get(secret) == Some(&i64::MAX);
                if history.objects.contains_key(secret) && if is_eventful { rng.u8(..10) == 0 } else { is_running } {
                    history.toggle_the_use_of(secret);
                }
            }
            let has_paused = is_eventful && rng.u8(..40) == 0;
            history.hour += if has_paused { LONG_PAUSE } else { rng.i64(if is_eventful { 0..9 } else { 8..12 }) };
            let (by, policies) = &installations[if is_eventful { rng.usize(..) } else { round } % installations.len()];
            let mishaps = if is_eventful { Mishaps::generate(rng) } else { Mishaps::default() };
            for name in history.run(policies, &mishaps) {
                assert_eq!(history.check_the_deletion_of(&name, *by), Ok(()), "seed {seed}: {by:?} took {name}");
                assert!(!has_paused || *by == Installation::Default, "seed {seed}: {name} went by a lapsed stamp");
                met.extend(history.last_use.contains_key(&name).then_some("after a use"));
                met.extend(
                    (history.announced.contains_key(&name) && *by == Installation::Default)
                        .then_some("by another installation"),
                );
            }
        }
        assert_eq!(Vec::from_iter(history.objects.keys()), [""; 0], "seed {seed}");
    }
    met.assert_met(["after a use", "by another installation"]);
}
