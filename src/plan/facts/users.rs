//! Which objects are in use, and by what.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::hash::Hash;

use super::by_label::ByLabel;
use super::by_name::{ByName, whole_name};
use super::id_lists::IdLists;
use super::mentions::Mentioners;
use super::{Facts, closure};
use crate::object::{Kind, Label, Location, Object, Query, Use};
use crate::plan::needs::could_go;
use crate::policy::{Reading, Reference, Selector};
use crate::snapshot::{Cause, Doubt, Id, IdMap, IdSet};

#[derive(Default)]
pub struct Users {
    /// Those that name the object.
    referrers: IdLists,
    /// The finished runs that used the object.
    past_referrers: IdLists,
    /// The live pods that a Service selects.
    selected: IdLists,
    /// Services with one selector share the pods of the first.
    selects_as: IdMap<Id>,
    /// All that is above an object with a user.
    above_the_used: IdSet,
    /// Where something that could not be read may be a user.
    pub doubts: IdMap<Doubt>,
    pub mentioners: Mentioners,
}

/// How a user is tied to what it uses.
#[derive(Clone, Copy)]
pub enum By {
    /// It refers to the object. It stops holding as soon as the plan deletes it.
    Name,
    /// It has the object's name where that could be a reference. It stops holding in the same way.
    Mention,
    /// It is a live pod that the Service selects. It holds until it has stopped, as it may serve until then.
    Selector,
}

/// The objects of one kind that are at stake.
struct Usable<'a> {
    ids: Vec<Id>,
    by_name: ByName<'a>,
    by_series: ByName<'a>,
    /// Most clusters have nothing that selects.
    by_label: OnceCell<ByLabel<'a>>,
}

impl Users {
    pub fn new(facts: &Facts) -> Self {
        let snapshot = facts.snapshot;
        let mut can_be_used = HashMap::new();
        let mut at_stake = |id: &Id| {
            let kind = &facts.object(*id).kind;
            *can_be_used.entry(kind).or_insert_with(|| facts.policies.references.holding(kind).next().is_some())
                && (could_go(snapshot, *id)
                    || facts.graph.above(*id).next().is_some()
                    || facts.object(*id).stamps().unused_since.is_some())
        };
        let used: Vec<_> = snapshot.ids().filter(|id| at_stake(id)).collect();
        let mut users = Self { doubts: doubts(facts, &used), mentioners: Mentioners::new(facts), ..Self::default() };
        users.find_referrers(facts, &used);
        users.find_selections(facts, &used);
        let all_used = used.iter().chain(users.mentioners.current.keys()).filter(|id| users.has_any(**id));
        let above = closure(all_used.flat_map(|id| facts.graph.above(*id)), |id| facts.graph.above(id));
        users.above_the_used = above.into_iter().collect();
        users
    }

    /// A user can come more than once.
    pub fn of(&self, id: Id, by: By) -> &[Id] {
        match by {
            By::Name => self.referrers.of(id),
            By::Mention => self.mentioners.current.get(&id).map_or(&[], Vec::as_slice),
            By::Selector => self.selected.of(self.first_alike(id, by)),
        }
    }

    pub fn past(&self, id: Id) -> &[Id] {
        self.past_referrers.of(id)
    }

    /// The object that stands for all those with the same users, as Services with one selector have.
    pub fn first_alike(&self, id: Id, by: By) -> Id {
        match by {
            By::Name | By::Mention => id,
            By::Selector => self.selects_as.get(&id).copied().unwrap_or(id),
        }
    }

    pub fn has_any(&self, id: Id) -> bool {
        [By::Name, By::Mention, By::Selector].into_iter().any(|by| !self.of(id, by).is_empty())
    }

    pub fn has_any_below(&self, id: Id) -> bool {
        self.above_the_used.contains(&id)
    }

    fn find_referrers(&mut self, facts: &Facts, used: &[Id]) {
        let mut by_kind = HashMap::<&Kind, Vec<Id>>::new();
        used.iter().for_each(|id| by_kind.entry(&facts.object(*id).kind).or_default().push(*id));
        let by_kind: HashMap<_, _> = by_kind.into_iter().map(|(kind, ids)| (kind, Usable::new(facts, ids))).collect();
        let references = &facts.policies.references.all;
        let targets = references.iter().map(|reference| {
            let kind = facts.snapshot.catalog.kind_named(&reference.to);
            Some((by_kind.get(&kind).filter(|_| !reference.is_reversed)?, facts.snapshot.catalog.is_namespaced(&kind)))
        });
        let targets: Vec<_> = targets.collect();
        let ids = Vec::from_iter(facts.snapshot.ids());
        let mut current = Vec::new();
        let mut past = Vec::new();
        for (referrer, alike) in facts.snapshot.neighbours_alike(&ids, |a, b| a.usage == b.usage) {
            let mut referred_to = Vec::new();
            let of_the_past = referrer.usage.used_until_its_finish.iter().map(|used| (used, true));
            for (used, is_past) in referrer.usage.uses.iter().map(|used| (used, false)).chain(of_the_past) {
                let (Some((usable, is_namespaced)), reference) = (targets[used.reference], &references[used.reference])
                else {
                    continue;
                };
                let namespace = namespace_of(used, referrer).filter(|_| is_namespaced);
                let by_labels = reference.reading.is_by_label().then(|| usable.select(facts, namespace, &used.name));
                let named = usable.find(reference, namespace, &used.name).filter(|_| !reference.reading.is_by_label());
                let found = named.chain(by_labels.into_iter().flatten());
                referred_to.extend(found.map(|id| (id, reference, is_past)));
            }
            for &user in alike {
                for &(id, reference, is_past) in &referred_to {
                    if id != user && holds(facts, reference, user, id) {
                        let pairs = if is_past { &mut past } else { &mut current };
                        pairs.push((id, user));
                    }
                }
            }
        }
        current.extend(Self::named_users(facts, used));
        self.referrers = current.into();
        self.past_referrers = past.into();
    }

    /// A token Secret names the ServiceAccount that uses it.
    fn named_users(facts: &Facts, used: &[Id]) -> Vec<(Id, Id)> {
        let mut found = Vec::new();
        for &id in used {
            let object = facts.object(id);
            for named in &object.usage.uses {
                let reference = &facts.policies.references.all[named.reference];
                if reference.is_reversed
                    && let Some(user) =
                        facts.snapshot.find(reference.to.guess(), namespace_of(named, object), &named.name)
                    && holds(facts, reference, user, id)
                {
                    found.push((id, user));
                }
            }
        }
        found
    }

    /// Each Service waits under the rarest label of its selector, so a pod meets few that it does not fit.
    fn find_selections(&mut self, facts: &Facts, used: &[Id]) {
        let selector = |id: Id| &facts.object(id).usage.selects[..];
        let mut frequency = HashMap::<&Label, usize>::new();
        used.iter().flat_map(|id| selector(*id)).for_each(|label| *frequency.entry(label).or_default() += 1);
        let mut waiting = HashMap::<_, Vec<Id>>::new();
        let mut first_with = HashMap::new();
        for &id in used.iter().filter(|id| !selector(**id).is_empty()) {
            let first = *first_with.entry((facts.object(id).namespace(), selector(id))).or_insert(id);
            if first != id {
                self.selects_as.insert(id, first);
            } else if let Some(rarest) = selector(id).iter().min_by_key(|label| frequency.get(label)) {
                waiting.entry((facts.object(id).namespace(), rarest)).or_default().push(id);
            }
        }
        let mut selected = Vec::new();
        for user in facts.snapshot.ids().filter(|id| facts.object(*id).usage.is_live_pod) {
            let pod = facts.object(user);
            let labels = pod.labels.as_slice();
            let services = labels.iter().filter_map(|label| waiting.get(&(pod.namespace(), label))).flatten();
            for service in services.filter(|service| selector(**service).iter().all(|label| labels.contains(label))) {
                selected.push((*service, user));
            }
        }
        self.selected = selected.into();
    }
}

impl<'a> Usable<'a> {
    fn new(facts: &Facts<'a>, ids: Vec<Id>) -> Self {
        let by_name = ByName::new(facts.snapshot, &ids, whole_name);
        let by_series = ByName::new(facts.snapshot, &ids, series);
        Self { ids, by_name, by_series, by_label: OnceCell::new() }
    }

    /// A selector that cannot be parsed may mean any.
    fn select(&self, facts: &Facts<'a>, namespace: Option<&str>, selector: &str) -> Vec<Id> {
        let selector = selector.parse::<Selector>().ok();
        let is_selected = |object: &Object| {
            (namespace.is_none() || namespace == object.namespace())
                && selector.as_ref().is_none_or(|it| it.matches(&object.labels))
        };
        let by_label = || self.by_label.get_or_init(|| ByLabel::new(facts.snapshot, &self.ids));
        let candidates =
            namespace.zip(selector.as_ref()).and_then(|(namespace, it)| by_label().candidates(namespace, it));
        candidates.as_ref().unwrap_or(&self.ids).iter().copied().filter(|id| is_selected(facts.object(*id))).collect()
    }

    fn find(&self, reference: &Reference, namespace: Option<&str>, name: &str) -> impl Iterator<Item = Id> {
        let index = if reference.reading == Reading::ClaimTemplate { &self.by_series } else { &self.by_name };
        let is_words = reference.reading == Reading::Words;
        name.split(move |c| is_words && c == ' ').flat_map(move |name| index.find(namespace, name))
    }
}

/// `data-db` for `data-db-0`. A match only keeps a claim, so it may include a `data-db-03`, which no StatefulSet makes.
fn series(object: &Object) -> Option<&str> {
    let (series, ordinal) = object.name.rsplit_once('-')?;
    (!ordinal.is_empty() && ordinal.bytes().all(|byte| byte.is_ascii_digit())).then_some(series)
}

fn holds(facts: &Facts, reference: &Reference, user: Id, used: Id) -> bool {
    let namespace = facts.object(used).namespace();
    let holds_what_has_an_owner = || {
        reference.may_hold_owned()
            && facts.object(user).namespace() == namespace
            && !are_leftovers_of_the_same_work(facts, user, used)
    };
    // A pod often has the name or the labels of its own Job, and cannot be waiting for that.
    let is_its_own_job = || {
        reference.reading.is_of_a_script()
            && facts.object(user).owners.iter().any(|it| it.uid == facts.object(used).uid)
    };
    reference.reaches(namespace)
        && !is_its_own_job()
        && (reference.is_firm || facts.object(used).owners.is_empty() || holds_what_has_an_owner())
}

/// A finished Spark driver's Ingress, for example, does not hold that driver's Service.
fn are_leftovers_of_the_same_work(facts: &Facts, user: Id, used: Id) -> bool {
    facts.finished_owners(user).is_some_and(|owners| {
        let above = closure([used], |id| facts.graph.above(id));
        owners.iter().all(|owner| above.contains(owner))
    })
}

/// `None` is any namespace.
fn namespace_of<'a>(used: &'a Use, referrer: &'a Object) -> Option<&'a str> {
    match &used.location {
        Location::Beside => referrer.namespace(),
        Location::In(namespace) => Some(namespace),
        Location::Anywhere => None,
    }
}

/// Objects that agree in this have the same kinds of user, in the same places.
pub fn peers(object: &Object) -> (Option<&str>, &Kind, bool) {
    (object.namespace(), &object.kind, object.owners.is_empty())
}

fn doubts(facts: &Facts, used: &[Id]) -> IdMap<Doubt> {
    let snapshot = facts.snapshot;
    let mut unclear = HashMap::<(&Kind, Option<&str>), Doubt>::new();
    for user in snapshot.ids() {
        let object = snapshot.object(user);
        if let Some(flaw) = object.usage.may_use_anything {
            for namespace in
                [object.namespace()].into_iter().chain((!object.usage.may_use_only_beside_it).then_some(None))
            {
                let doubt = || Cause::PossibleUser { user, flaw }.into();
                unclear.entry((&object.kind, namespace)).or_insert_with(doubt);
            }
        }
    }
    let doubt_about = |object: &Object| {
        let queries = facts.needs.lists_of_users(snapshot, object);
        let coverage = |query: &Query| match snapshot.coverage(query) {
            failed if facts.cannot_do_without(query, &failed, object) => failed,
            coverage => coverage.unless_tolerated(),
        };
        let unread = queries.iter().find_map(|query| snapshot.doubt_left_by(query, coverage(query)));
        let mut places =
            queries.iter().flat_map(|it| [it.namespace.as_deref(), object.namespace()].map(|place| (&it.kind, place)));
        unread.or_else(|| places.find_map(|place| unclear.get(&place).cloned()))
    };
    once_for_all_peers(facts, used, peers, doubt_about)
}

/// The doubt about each object that has one. It is worked out for the first of those that are alike.
pub fn once_for_all_peers<'f, K: Eq + Hash>(
    facts: &Facts<'f>,
    ids: &[Id],
    peers: impl Fn(&'f Object) -> K,
    doubt_about: impl Fn(&Object) -> Option<Doubt>,
) -> IdMap<Doubt> {
    let mut known = HashMap::new();
    let doubt = |&id: &Id| {
        Some((id, known.entry(peers(facts.object(id))).or_insert_with(|| doubt_about(facts.object(id))).clone()?))
    };
    ids.iter().filter_map(doubt).collect()
}
