//! Small clusters with rules aimed at them, for the situations that chance seldom makes.
//!
//! A scene says nothing about what should happen in it. The same oracle judges it as any other cluster.

use fastrand::Rng;

use super::own_ttl::OwnTtl;
use super::references::{Use, Way};
use super::rules::{Collect, Rules, Trigger};
use super::signs::Sign;
use super::thing::{BACKUP, CLAIM, GADGET, Phase, Thing, VOLUME, WIDGET, stranger};

#[derive(Clone, Copy)]
enum Scene {
    User { way: Way, is_collected: bool },
    SelectedPod { is_collected: bool },
    Owner(&'static str),
    OwnerBelowAFinishedPod,
    MarkedVolume,
    NoFinishTime { by_creation: &'static str, by_finish: &'static str },
    Signs,
    OwnTtls,
    CrowdWithOneLabel { dependents: &'static str },
}

fn all() -> Vec<Scene> {
    let users =
        Way::ALL.into_iter().flat_map(|way| [false, true].map(|is_collected| Scene::User { way, is_collected }));
    let owners = ["Pod", "Job", "TFJob", BACKUP, "Secret", "ConfigMap", WIDGET].map(Scene::Owner);
    let others = [
        Scene::SelectedPod { is_collected: false },
        Scene::SelectedPod { is_collected: true },
        Scene::OwnerBelowAFinishedPod,
        Scene::MarkedVolume,
        Scene::NoFinishTime { by_creation: "TaskRun", by_finish: BACKUP },
        Scene::NoFinishTime { by_creation: BACKUP, by_finish: "TaskRun" },
        Scene::Signs,
        Scene::OwnTtls,
        Scene::CrowdWithOneLabel { dependents: "ConfigMap" },
        Scene::CrowdWithOneLabel { dependents: "Job" },
    ];
    users.chain(owners).chain(others).collect()
}

/// The scenes take turns, and chance fills in the details.
pub fn generate(rng: &mut Rng, turn: usize) -> (Vec<Thing>, Rules) {
    let things = ["a", "b"].map(|name| Thing::plain("Namespace", name, name)).into();
    let mut stage = Stage { things, collect: Vec::new(), rng };
    let scenes = all();
    stage.set(scenes[turn % scenes.len()]);
    stage.add_bystander();
    (stage.things, Rules { collect: stage.collect, preserve: Vec::new(), declares_references: true })
}

const BY_AGE: Trigger = Trigger::AfterCreation { hours: 2 };

struct Stage<'a> {
    things: Vec<Thing>,
    collect: Vec<Collect>,
    rng: &'a mut Rng,
}

impl Stage<'_> {
    fn set(&mut self, scene: Scene) {
        match scene {
            Scene::User { way, is_collected } => self.add_user(way, is_collected),
            Scene::SelectedPod { is_collected } => {
                let pod = self.add("Pod", "a", None);
                self.things[pod].phase = Some(Phase::Running);
                self.add("Service", "a", None);
                self.rule("Service", BY_AGE);
                if is_collected {
                    self.rule("Pod", BY_AGE).ignores.push("Active");
                }
            }
            Scene::Owner(kind) => {
                let owner = self.add(kind, "a", None);
                self.hide_what_must_stay_below(owner);
                self.rule(kind, BY_AGE);
            }
            Scene::OwnerBelowAFinishedPod => {
                let driver = self.add("Pod", "a", None);
                let [owner, _] = ["Secret"; 2].map(|kind| self.add(kind, "a", Some(driver)));
                self.hide_what_must_stay_below(owner);
                self.rule("Secret", Trigger::AfterOwnerFinished { hours: 1, owner: "Pod", by_label: false });
            }
            Scene::MarkedVolume => {
                let job = self.add("Job", "a", None);
                for owner in [None, Some(job)] {
                    let claim = self.add(CLAIM, "a", owner);
                    let volume = self.add(VOLUME, "", None);
                    self.things[claim].uses = Some(Use { way: Way::IsBoundTo, target: volume });
                    self.things[volume].keep = true;
                }
                self.rule("Job", BY_AGE);
                self.rule(CLAIM, BY_AGE);
            }
            Scene::NoFinishTime { by_creation, by_finish } => {
                for (kind, trigger) in [(by_creation, BY_AGE), (by_finish, Trigger::AfterFinished { hours: 1 })] {
                    let run = self.add(kind, "a", None);
                    self.things[run].lacks_finish_time = true;
                    self.rule(kind, trigger);
                }
            }
            Scene::Signs => {
                for kind in ["Job", "ConfigMap"] {
                    for sign in Sign::ALL {
                        let signed = self.add(kind, "a", None);
                        self.things[signed].sign = Some(sign);
                    }
                    self.rule(kind, BY_AGE);
                }
            }
            Scene::CrowdWithOneLabel { dependents } => {
                for kind in ["Job", dependents] {
                    (0..self.rng.usize(8..12)).for_each(|_| _ = self.add(kind, "a", None));
                }
                self.rule(dependents, Trigger::AfterOwnerFinished { hours: 1, owner: "Job", by_label: true });
                self.rule("Job", Trigger::AfterFinished { hours: 20 });
            }
            Scene::OwnTtls => {
                for _ in 0..4 {
                    let job = self.add("Job", "a", None);
                    self.things[job].own_ttl = Some(OwnTtl::generate(self.rng, "Job"));
                    self.add("Pod", "a", Some(job));
                }
                for kind in ["Job", "Pod"] {
                    self.rule(kind, Trigger::AfterFinished { hours: 1 }).defers = true;
                }
            }
        }
    }

    fn add(&mut self, kind: &'static str, namespace: &'static str, owner: Option<usize>) -> usize {
        let plain = Thing::plain(kind, namespace, &format!("t{}", self.things.len()));
        self.things.push(Thing { owners: Vec::from_iter(owner), hours: self.rng.i64(2..48), ..plain });
        self.things.len() - 1
    }

    fn rule(&mut self, kind: &'static str, trigger: Trigger) -> &mut Collect {
        let place = self.collect.len();
        self.collect.push(Collect { name: format!("c{place}"), ..Collect::plain(kind, trigger) });
        &mut self.collect[place]
    }

    fn rule_for(&mut self, index: usize, trigger: Trigger) {
        let Thing { kind, name, .. } = self.things[index].clone();
        self.rule(kind, trigger).exact_name = Some(name);
    }

    /// It has nothing to do with the scene, so a failed read that holds the rest may let it go.
    fn add_bystander(&mut self) {
        let pod = self.add("Pod", "b", None);
        self.rule_for(pod, Trigger::AfterFinished { hours: 1 });
    }

    fn add_user(&mut self, way: Way, is_collected: bool) {
        let (user_kinds, target_kind) = way.kinds();
        let user_kind = *self.rng.choice(user_kinds).unwrap();
        let user = self.add(user_kind, "a", None);
        let target = self.add(target_kind, if way.crosses_namespaces() { "b" } else { "a" }, None);
        let thing = &mut self.things[user];
        thing.uses = Some(Use { way, target });
        // A pod pins its claim after it has finished too.
        if (user_kind, way) != ("Pod", Way::MountsClaim) {
            thing.phase = thing.phase.and(Some(Phase::Running));
        }
        // If one rule matches both, only a mark lets the user stay.
        thing.keep = !is_collected && user_kind == target_kind;
        self.rule(target_kind, BY_AGE);
        if is_collected && user_kind != GADGET {
            let rule = self.rule(user_kind, BY_AGE);
            rule.ignores = vec!["Active"];
            rule.priority = 1;
        }
    }

    fn hide_what_must_stay_below(&mut self, top: usize) {
        let owner = (0..self.rng.usize(1..4)).fold(top, |owner, _| self.add(GADGET, "a", Some(owner)));
        let stranger = stranger(self.rng);
        let kind = self.rng.choice(["Pod", "Job", CLAIM, stranger]).unwrap();
        let bottom = self.add(kind, "a", Some(owner));
        let thing = &mut self.things[bottom];
        // Its label links it to nothing above.
        thing.app = 1;
        thing.keep = thing.phase.is_none() || self.rng.bool();
        if !thing.keep {
            thing.phase = Some(Phase::Running);
        }
    }
}
