//! Which Secrets, ConfigMaps, claims, ServiceAccounts and Services are in use, and by what.

use std::collections::HashMap;

use super::graph::could_go;
use super::world::World;
use crate::object::{Filter, Kind, Label, Object, Query, Usable, Usage, known};
use crate::snapshot::{Doubt, Id};

pub struct Users {
    users: HashMap<Id, Vec<Id>>,
    /// Services with one selector share the users of the first.
    same_as: HashMap<Id, Id>,
    /// Where something that could not be read may be a user.
    pub doubts: HashMap<Id, Doubt>,
}

impl Users {
    pub fn new(world: &World) -> Self {
        let usable = |object: &Object| Usable::of(&object.kind).is_some() || object.kind.is(known::SERVICE);
        let at_stake = |id: &Id| could_go(world.snapshot, *id) || world.graph.container(*id).is_some();
        let used: Vec<_> = world.snapshot.ids().filter(|id| usable(world.object(*id))).filter(at_stake).collect();
        let mut users = Self { users: HashMap::new(), same_as: HashMap::new(), doubts: doubts(world, &used) };
        users.find_references(world, &used);
        users.find_selections(world, &used);
        users
    }

    pub fn of(&self, id: Id) -> &[Id] {
        self.users.get(self.same_as.get(&id).unwrap_or(&id)).map_or(&[], Vec::as_slice)
    }

    fn find_references(&mut self, world: &World, used: &[Id]) {
        let mut wanted = HashMap::<_, Vec<Id>>::new();
        for &id in used {
            let object = world.object(id);
            let Some(what) = Usable::of(&object.kind) else { continue };
            wanted.entry((object.namespace(), what, &*object.name)).or_default().push(id);
            let ordinal = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
            if let Some((series, _)) =
                object.name.rsplit_once('-').filter(|(_, end)| what == Usable::Claim && ordinal(end))
            {
                wanted.entry((object.namespace(), Usable::ClaimSeries, series)).or_default().push(id);
            }
        }
        for user in world.snapshot.ids() {
            let object = world.object(user);
            let Usage::Uses(uses) = &object.usage else { continue };
            for id in uses.iter().filter_map(|used| wanted.get(&(object.namespace(), used.what, &*used.name))).flatten()
            {
                self.users.entry(*id).or_default().push(user);
            }
        }
    }

    /// Each Service waits under the rarest label of its selector, so a pod meets few that it does not fit.
    fn find_selections(&mut self, world: &World, used: &[Id]) {
        let selector = |id: Id| match &world.object(id).usage {
            Usage::Selects(labels) => labels.as_slice(),
            _ => &[],
        };
        let mut frequency = HashMap::<&Label, usize>::new();
        used.iter().flat_map(|id| selector(*id)).for_each(|label| *frequency.entry(label).or_default() += 1);
        let (mut waiting, mut first_with) = (HashMap::<_, Vec<Id>>::new(), HashMap::new());
        for &id in used.iter().filter(|id| !selector(**id).is_empty()) {
            let first = *first_with.entry((world.object(id).namespace(), selector(id))).or_insert(id);
            if first != id {
                self.same_as.insert(id, first);
            } else if let Some(rarest) = selector(id).iter().min_by_key(|label| frequency.get(label)) {
                waiting.entry((world.object(id).namespace(), rarest)).or_default().push(id);
            }
        }
        for user in world.snapshot.ids() {
            let pod = world.object(user);
            if pod.kind.is(known::POD) && pod.usage != Usage::None {
                let labels = pod.labels.as_slice();
                let services = labels.iter().filter_map(|label| waiting.get(&(pod.namespace(), label))).flatten();
                for service in services.filter(|service| selector(**service).iter().all(|label| labels.contains(label)))
                {
                    self.users.entry(*service).or_default().push(user);
                }
            }
        }
    }
}

fn doubts(world: &World, used: &[Id]) -> HashMap<Id, Doubt> {
    let snapshot = world.snapshot;
    let in_namespace = |namespace: &str, is_service: bool| {
        let templated = [known::JOB].into_iter().chain(known::TEMPLATED).filter(|_| !is_service);
        let mut kinds = [known::POD].into_iter().chain(templated);
        let unread = kinds
            .find_map(|kind| snapshot.certain_of(&Query::new(&Kind::of(kind), Some(namespace), Filter::All)).err());
        unread.or_else(|| {
            let user = snapshot.inside(namespace).find(|id| snapshot.object(*id).usage == Usage::Unknown)?;
            Some(format!("{} is malformed, and may use it", snapshot.object(user).short()).into())
        })
    };
    let mut known_doubts = HashMap::<_, Option<Doubt>>::new();
    let doubt = |&id: &Id| {
        let key = (world.object(id).namespace()?, world.object(id).kind.is(known::SERVICE));
        Some((id, known_doubts.entry(key).or_insert_with(|| in_namespace(key.0, key.1)).clone()?))
    };
    used.iter().filter_map(doubt).collect()
}
