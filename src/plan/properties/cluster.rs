//! Random clusters, in which anything may own anything.

use fastrand::Rng;

use super::own_ttl::OwnTtl;
use super::references::{Use, Way};
use super::signs::Sign;
use super::thing::{BACKUP, CLAIM, GADGET, KINDS, Phase, Thing, VOLUME, WIDGET, stranger};

const NAMESPACES: [&str; 3] = ["a", "b", "kube-system"];

/// Chance alone seldom makes a long chain of owners or an object with one user, so some of each are planted.
pub fn generate(rng: &mut Rng) -> Vec<Thing> {
    let namespace = |name: &&'static str| Thing { keep: rng.u8(..20) == 0, ..Thing::plain("Namespace", name, name) };
    let things = NAMESPACES.iter().map(namespace).collect();
    let mut cluster = Cluster { things, rng };
    for _ in 0..cluster.rng.usize(3..25) {
        let any_but_namespace = KINDS[cluster.rng.usize(..KINDS.len() - 1)].1;
        let stranger = stranger(cluster.rng);
        let kind = cluster.pick(&[
            "Pod",
            "Pod",
            "Job",
            "Job",
            any_but_namespace,
            any_but_namespace,
            any_but_namespace,
            stranger,
        ]);
        let namespace = cluster.home();
        cluster.add(kind, namespace);
    }
    let scattered = cluster.things.len();
    (0..cluster.rng.usize(..4)).for_each(|_| cluster.plant_chain_of_owners());
    (0..cluster.rng.usize(..8)).for_each(|_| cluster.plant_user());
    for index in NAMESPACES.len()..cluster.things.len() {
        if cluster.rng.u8(..10) < if index < scattered { 5 } else { 1 } {
            cluster.give_owners(index);
        }
        if cluster.things[index].uses.is_none() && cluster.rng.bool() {
            cluster.give_something_to_use(index);
        }
    }
    cluster.things
}

struct Cluster<'a> {
    things: Vec<Thing>,
    rng: &'a mut Rng,
}

impl Cluster<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn home(&mut self) -> &'static str {
        if self.one_in(12) { "kube-system" } else { self.pick(&["a", "a", "b"]) }
    }

    fn add(&mut self, kind: &'static str, namespace: &'static str) -> usize {
        let plain = Thing::plain(kind, namespace, &format!("t{}", self.things.len()));
        let phase =
            plain.phase.map(|_| self.pick(&[Phase::Running, Phase::Succeeded, Phase::Succeeded, Phase::Failed]));
        let thing = Thing {
            exists: !self.one_in(20),
            phase,
            hours: self.rng.i64(0..48),
            lacks_finish_time: ["TaskRun", BACKUP].contains(&kind) && phase != Some(Phase::Running) && self.one_in(3),
            app: self.rng.u8(..4),
            keep: self.one_in(20),
            terminating: self.one_in(25),
            orphan_finalizer: self.one_in(30),
            scheduled: !self.one_in(4),
            sign: self.one_in(7).then(|| self.pick(&Sign::ALL)),
            own_ttl: self.one_in(4).then(|| OwnTtl::generate(self.rng, kind)),
            ..plain
        };
        self.things.push(thing);
        self.things.len() - 1
    }

    /// An owner, then kinds with no lifecycle, and at the bottom something that often must stay.
    fn plant_chain_of_owners(&mut self) {
        let namespace = self.home();
        let top = self.pick(&["Pod", "Job", "TFJob", BACKUP, "Secret", "ConfigMap", WIDGET]);
        let mut owner = self.add(top, namespace);
        for levels_left in (0..self.rng.usize(2..5)).rev() {
            let stranger = stranger(self.rng);
            let kind = match levels_left {
                0 => self.pick(&["Pod", "Pod", "Job", CLAIM, "Secret", stranger]),
                _ => self.pick(&[GADGET, GADGET, stranger, WIDGET, "ConfigMap", "ReplicaSet"]),
            };
            let dependent = self.add(kind, namespace);
            self.things[dependent].owners.push(owner);
            owner = dependent;
        }
        self.things[owner].keep |= self.one_in(4);
    }

    fn plant_user(&mut self) {
        let way = self.pick(&Way::ALL);
        let (user_kinds, target_kind) = way.kinds();
        let namespace = self.home();
        let user_kind = self.pick(user_kinds);
        let target_namespace = if way.crosses_namespaces() { self.home() } else { namespace };
        let user = self.add(user_kind, namespace);
        let target = self.add(target_kind, target_namespace);
        self.things[user].uses = Some(Use { way, target });
    }

    /// Kubernetes lets nothing in a namespace own what is outside it.
    fn give_owners(&mut self, index: usize) {
        let namespace = self.things[index].namespace;
        let may_own = |other: &usize| self.things[*other].namespace == namespace || self.things[*other].kind == VOLUME;
        let possible: Vec<_> = (NAMESPACES.len()..self.things.len()).filter(may_own).collect();
        for _ in 0..self.pick(&[1, 1, 2]) {
            let owner = self.pick(&possible);
            if !self.things[index].owners.contains(&owner) {
                self.things[index].owners.push(owner);
            }
        }
    }

    /// A volume has one claim at most, so only planted claims are bound.
    fn give_something_to_use(&mut self, index: usize) {
        let user = &self.things[index];
        let ways = Way::ALL.into_iter().filter(|way| *way != Way::IsBoundTo && way.kinds().0.contains(&user.kind));
        let uses = ways.flat_map(|way| (0..self.things.len()).map(move |target| Use { way, target }));
        let fits = |Use { way, target }: &Use| {
            let used = &self.things[*target];
            *target != index
                && used.kind == way.kinds().1
                && (way.crosses_namespaces() || used.namespace == user.namespace)
        };
        let possible: Vec<_> = uses.filter(fits).collect();
        self.things[index].uses = self.rng.choice(possible);
    }
}
