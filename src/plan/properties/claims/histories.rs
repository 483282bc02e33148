//! Stamps over many runs. The checks rest on a diary of what really happened, which the planner never sees.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::object::Time;
use crate::plan::Plan;
use crate::plan::properties::case::seeds;
use crate::plan::properties::manifest::{ago, merge};
use crate::plan::properties::plain::{ended, object, policies};
use crate::plan::properties::server::Server;
use crate::plan::properties::tally::Tally;
use crate::plan::schedule::Schedule;

const SECRETS: [&str; 3] = ["p", "q", "r"];
const UNUSED_FOR: i64 = 30;
const NOTICE: i64 = 10;

/// Hours count from the start of the history.
#[derive(Default)]
struct History {
    hour: i64,
    objects: BTreeMap<String, Value>,
    last_use: BTreeMap<String, i64>,
    warned: BTreeMap<String, i64>,
}

impl History {
    /// A pod starts to use the Secret, or the one that does so finishes, and is left for a run to see.
    fn toggle_the_use_of(&mut self, secret: &str) {
        let pod = format!("user-of-{secret}");
        let was_running = self.objects.get(&pod).is_some_and(|pod| pod["status"]["phase"] == "Running");
        let mounts = json!({"spec": {"volumes": [{"name": "v", "secret": {"secretName": secret}}]}});
        self.objects
            .insert(pod.clone(), object("Pod", &pod, -self.hour, [mounts, ended(was_running.then_some(-self.hour))]));
        self.last_use.insert(secret.to_owned(), if was_running { self.hour } else { i64::MAX });
    }

    /// Gives the Secrets that it deleted.
    fn run(&mut self) -> Vec<String> {
        let rules = format!(
            "{{name: idle, match: {{kinds: [Secret], names: ['?']}}, unusedFor: {UNUSED_FOR}h, notice: {NOTICE}h}}, \
             {{name: pods, match: {{kinds: [Pod]}}, ttlAfterFinished: 2h}}"
        );
        let policies = policies([("only", rules)]);
        let now: Time = ago(-self.hour).parse().unwrap();
        let snapshot = Server::new(self.objects.values().cloned().collect(), now, &policies, None).observe(None);
        let mut deleted = Vec::new();
        for step in Schedule::of(&Plan::make(&snapshot, &policies), |_, _| String::new()).steps {
            let name = step.target.uid().to_owned();
            let Some(patch) = step.patch() else {
                self.objects.remove(&name);
                deleted.extend(SECRETS.contains(&&*name).then_some(name));
                continue;
            };
            let (labels, annotations) = patch.labels_and_annotations(&name, now);
            let metadata = &mut self.objects.get_mut(&name).unwrap()["metadata"];
            merge(metadata, json!({"labels": labels, "annotations": annotations}));
            for key in ["labels", "annotations"] {
                metadata[key].as_object_mut().unwrap().retain(|_, value| !value.is_null());
            }
            self.warned.extend(patch.new_notice().map(|_| (name, self.hour)));
        }
        deleted
    }
}

#[test]
fn what_goes_as_unused_was_unused_and_on_notice_for_that_long_and_in_the_end_all_goes() {
    let mut was_used = Tally::new();
    for seed in seeds().step_by(3) {
        let rng = &mut Rng::with_seed(seed);
        let mut history = History::default();
        history.objects.extend(SECRETS.map(|name| (name.to_owned(), object("Secret", name, 100, []))));
        for round in 0..30 {
            for secret in SECRETS {
                let is_running = history.last_use.get(secret) == Some(&i64::MAX);
                if history.objects.contains_key(secret) && if round < 15 { rng.u8(..6) == 0 } else { is_running } {
                    history.toggle_the_use_of(secret);
                }
            }
            history.hour += rng.i64(if round < 15 { 0..12 } else { 8..12 });
            for secret in history.run() {
                let last_use = history.last_use.get(&secret).copied();
                assert!(
                    history.hour - last_use.unwrap_or(0) >= UNUSED_FOR,
                    "seed {seed}: {secret} was used at {last_use:?}"
                );
                assert!(
                    history.hour - history.warned[&secret] >= NOTICE,
                    "seed {seed}: the notice of {secret} was cut short"
                );
                was_used.add(last_use.is_some());
            }
        }
        assert_eq!(Vec::from_iter(history.objects.keys()), [""; 0], "seed {seed}");
    }
    was_used.assert_met([true, false]);
}
