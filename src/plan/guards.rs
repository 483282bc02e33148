//! The vetoes that hold for every trigger, in their order.

use super::ancestry::Ancestry;
use super::cascade::{Below, UsedBelow};
use super::preserve::{self, Preserved};
use super::usage::{By, Users};
use super::world::World;
use super::{Reason, Verdict};
use crate::object::{OwnerRef, Presence, RunState, SYSTEM_NAMESPACES, Time, Tracking};
use crate::policy::{Guard, Ignorable};
use crate::snapshot::{Doubt, Id};

pub struct Guards {
    pub own: Own,
    below: Below,
}

/// What holds an object itself, as opposed to what is below it.
pub struct Own {
    pub preserved: Preserved,
    pub users: Users,
    ancestry: Ancestry,
}

pub struct Hold {
    pub guard: Guard,
    pub message: String,
    /// Set where one other object or one rule is behind the guard.
    pub holder: Option<Holder>,
    pub(super) strength: Strength,
}

pub enum Holder {
    /// The index of a preserve rule.
    Preserve(usize),
    UnfinishedRun(Id),
    UnknownOwner(OwnerRef),
    Dependent(Id, Obstacle),
}

/// Why a dependent must not go with its owner.
#[derive(Clone, Copy)]
pub enum Obstacle {
    MarkedOrPreserved,
    Unfinished,
    InUse,
    OutOfScope,
    InSystemNamespace,
}

/// The referrers that go in the same plan, and so hold nothing.
#[derive(Clone, Copy)]
pub enum Leaving<'f> {
    None,
    These(&'f dyn Fn(Id) -> bool),
    All,
}

impl Leaving<'_> {
    fn first_that_stays<T>(self, mut uses: impl Iterator<Item = T>, user: impl Fn(&T) -> Id) -> Option<T> {
        match self {
            Self::None => uses.next(),
            Self::These(goes) => uses.find(|used| !goes(user(used))),
            Self::All => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strength {
    /// A threshold may take the object, last.
    Yields,
    /// It might not hold if every read had worked.
    Doubtful,
    Firm,
}

impl Hold {
    pub(super) fn new(guard: Guard, message: impl Into<String>) -> Self {
        let strength = if guard == Guard::Undetermined { Strength::Doubtful } else { Strength::Firm };
        Self { guard, message: message.into(), holder: None, strength }
    }

    fn by(self, holder: Holder) -> Self {
        Self { holder: Some(holder), ..self }
    }

    pub(super) fn is_doubtful(&self) -> bool {
        self.strength == Strength::Doubtful
    }

    pub(super) fn verdict(&self, rule: usize, due: Option<Time>) -> Verdict {
        Verdict::new(Reason::Held(self.guard), rule, due, self.message.clone())
    }
}

impl Own {
    /// The keep mark on the object, on its Namespace or on a run above it.
    pub fn keep_mark(&self, world: &World, id: Id) -> Option<String> {
        let object = world.object(id);
        let holders = world.namespace_of(object).iter().flatten().chain(self.ancestry.marked.get(&id));
        let own = world.keep_marks(id).own_keep(world.now).map(|mark| format!("it has {mark}"));
        own.or_else(|| holders.copied().find_map(|holder| inherited_mark(world, holder)))
    }

    /// Why the object is in use, whatever refers to it.
    pub fn always_in_use(&self, world: &World, id: Id) -> Option<String> {
        let object = world.object(id);
        let record = object.marks().helm_record.as_ref();
        let record = record.map(|record| format!("it is a record of the Helm release {}", record.release));
        record.or_else(|| object.usage.always_in_use.clone())
    }

    /// Why it cannot be told whether the object is marked, preserved or active.
    pub fn doubt(&self, world: &World, id: Id) -> Option<Doubt> {
        let object = world.object(id);
        if let RunState::Unknown(doubt) = &object.state {
            return Some(doubt.clone());
        }
        let doubt = world.namespace_of(object).as_ref().err();
        doubt.or(self.ancestry.doubts.get(&id)).or(self.preserved.doubts.get(&id)).cloned()
    }
}

fn inherited_mark(world: &World, holder: Id) -> Option<String> {
    let mark = world.keep_marks(holder).inherited_keep(world.now)?;
    Some(format!("{} has {mark}", world.object(holder).short()))
}

impl Guards {
    pub fn new(world: &World) -> Self {
        let own = Own { preserved: Preserved::new(world), users: Users::new(world), ancestry: Ancestry::new(world) };
        Self { below: Below::new(world, &own), own }
    }

    /// An owner that could not be read may have been due, and have taken the object along.
    pub fn may_go_with_unread_owner(&self, world: &World, id: Id) -> bool {
        let kind = &world.object(id).kind;
        self.own.ancestry.doubts.contains_key(&id) && world.policies.collected_kinds().any(|name| !name.names(kind))
    }

    pub fn may_have_to_stay(&self, world: &World, id: Id) -> bool {
        self.below.may_have_to_stay(world, &self.own, id)
    }

    pub fn used_below(&self, world: &World, id: Id, by: By) -> impl Iterator<Item = UsedBelow> {
        self.below.used_below(world, &self.own, id, by)
    }

    /// `linked` are the owners that the rule found. Those found by a label or a name count as above the object too.
    pub fn holds(&self, world: &World, id: Id, rule_index: usize, linked: &[Id], leaving: Leaving) -> Vec<Hold> {
        let (object, own) = (world.object(id), &self.own);
        let cascades = world.cascades(id, rule_index);
        let heeds = |guard| !world.ignores(rule_index, guard);
        let lineage = || [id].into_iter().chain(linked.iter().copied());
        let linked_mark = |owner: &Id| {
            inherited_mark(world, *owner).or_else(|| inherited_mark(world, *own.ancestry.marked.get(owner)?))
        };
        let system =
            object.home().filter(|home| SYSTEM_NAMESPACES.contains(home) && !world.names_literally(rule_index, home));
        let active_owner =
            lineage().find_map(|id| own.ancestry.active.get(&id)).filter(|_| heeds(Ignorable::ActiveOwner));
        let tracking = object.marks().tracking.as_ref().filter(|_| heeds(Ignorable::GitOps));
        let holds = [
            object.terminating.then(|| Hold::new(Guard::Terminating, "it is already being deleted")),
            own.keep_mark(world, id)
                .or_else(|| linked.iter().find_map(linked_mark))
                .map(|why| Hold::new(Guard::MarkedKeep, why)),
            own.preserved.by(id).map(|(rule, yields)| Hold {
                strength: if yields { Strength::Yields } else { Strength::Firm },
                ..Hold::new(Guard::Preserved, preserve::describe(world, id, rule)).by(Holder::Preserve(rule))
            }),
            system.map(|home| Hold::new(Guard::SystemNamespace, format!("{home} is not named in namespaces.include"))),
            (object.state == RunState::Unfinished && heeds(Ignorable::Active))
                .then(|| Hold::new(Guard::Active, "it has not finished")),
            active_owner.map(|run| {
                Hold::new(Guard::ActiveOwner, format!("{} above it has not finished", world.object(*run).short()))
                    .by(Holder::UnfinishedRun(*run))
            }),
            lineage().find_map(|id| self.unknown_owner(world, id)).filter(|_| heeds(Ignorable::UnknownOwner)),
            heeds(Ignorable::InUse).then(|| self.in_use(world, id, leaving)).flatten(),
            tracking.map(|tracking| Hold::new(Guard::GitOps, describe_tracking(tracking))),
            cascades.then(|| self.cascade(world, id, rule_index, leaving)).flatten(),
            self.doubt(world, id, rule_index, linked).map(|doubt| Hold::new(Guard::Undetermined, &*doubt)),
        ];
        holds.into_iter().flatten().collect()
    }

    fn unknown_owner(&self, world: &World, id: Id) -> Option<Hold> {
        let owner = self.own.ancestry.unknown_owner(world, id)?;
        let hold = Hold::new(Guard::UnknownOwner, format!("{owner} is above it, and {} has no lifecycle", owner.kind))
            .by(Holder::UnknownOwner(owner.clone()));
        // Sound discovery might have shown that the kind is gone.
        let unsure = matches!(world.snapshot.catalog.presence(&owner.kind), Presence::Unknown(_));
        Some(Hold { strength: if unsure { Strength::Doubtful } else { Strength::Firm }, ..hold })
    }

    fn in_use(&self, world: &World, id: Id, leaving: Leaving) -> Option<Hold> {
        let users = |by| self.own.users.of(id, by).iter().copied();
        let user = users(By::Selector).next().or_else(|| leaving.first_that_stays(users(By::Name), |user| *user));
        let by_user = user.map(|user| format!("it is in use by {}", user_name(world, id, user)));
        by_user.or_else(|| self.own.always_in_use(world, id)).map(|why| Hold::new(Guard::InUse, why))
    }

    fn cascade(&self, world: &World, id: Id, rule: usize, leaving: Leaving) -> Option<Hold> {
        let (below, heeds_use) = (&self.below, !world.ignores(rule, Ignorable::InUse));
        let uses = |by| self.used_below(world, id, by);
        let first_use = || uses(By::Selector).next().or_else(|| leaving.first_that_stays(uses(By::Name), |it| it.user));
        let used = heeds_use.then(first_use).flatten();
        let in_use = used.as_ref().map(|used| format!("is in use by {}", user_name(world, used.dependent, used.user)));
        let mut barred =
            SYSTEM_NAMESPACES.iter().zip(&below.system).filter(|(name, _)| !world.names_literally(rule, name));
        let obstacles = [
            (below.kept.get(&id), Obstacle::MarkedOrPreserved, "is marked or preserved", Strength::Firm),
            (
                below.active.get(&id).filter(|_| !world.ignores(rule, Ignorable::Active)),
                Obstacle::Unfinished,
                "has not finished",
                Strength::Firm,
            ),
            (below.always_in_use.get(&id).filter(|_| heeds_use), Obstacle::InUse, "is in use", Strength::Firm),
            (
                used.as_ref().map(|used| &used.dependent),
                Obstacle::InUse,
                in_use.as_deref().unwrap_or_default(),
                Strength::Firm,
            ),
            (below.outside.get(&id), Obstacle::OutOfScope, "is outside what -n covers", Strength::Firm),
            (
                barred.find_map(|(_, below)| below.get(&id)),
                Obstacle::InSystemNamespace,
                "is in a system namespace",
                Strength::Firm,
            ),
            (below.yielding.get(&id), Obstacle::MarkedOrPreserved, "is preserved", Strength::Yields),
        ];
        obstacles.into_iter().find_map(|(dependent, obstacle, state, strength)| {
            let dependent = *dependent?;
            let message = format!("{} would go with it, and {state}", world.object(dependent).short());
            Some(Hold { strength, ..Hold::new(Guard::Cascade, message).by(Holder::Dependent(dependent, obstacle)) })
        })
    }

    fn doubt(&self, world: &World, id: Id, rule: usize, linked: &[Id]) -> Option<Doubt> {
        let (cascades, heeds_use) = (world.cascades(id, rule), !world.policies.collect[rule].ignores(Ignorable::InUse));
        let between = &self.below.forbidden_between;
        let must_be_checked = !between.is_empty() && cascades && !world.may_go_unchecked(id, rule);
        let others = [
            linked.iter().find_map(|owner| self.own.ancestry.doubts.get(owner)),
            self.own.users.doubts.get(&id).filter(|_| heeds_use),
            self.below.doubts.get(&id).filter(|_| cascades),
            self.below.use_doubts.get(&id).filter(|_| cascades && heeds_use),
            must_be_checked.then(|| between.get(&world.object(id).namespace().map(str::to_owned))).flatten(),
        ];
        self.own.doubt(world, id).or_else(|| others.into_iter().flatten().next().cloned())
    }
}

/// With its namespace, if that is not the used object's.
fn user_name(world: &World, used: Id, user: Id) -> String {
    let user = world.object(user);
    if user.namespace() == world.object(used).namespace() { user.short() } else { user.to_string() }
}

fn describe_tracking(Tracking { tool, is_hook, is_a_guess }: &Tracking) -> String {
    let guess = "it has that tool's label, and no managedFields to show who set it";
    match (is_hook, is_a_guess) {
        (false, false) => format!("{tool} would create it again"),
        (false, true) => format!("{tool} may create it again: {guess}"),
        (true, false) => {
            format!("it is a hook that {tool} tracks; deleting it would start nothing, but it is {tool}'s to remove")
        }
        (true, true) => format!("it is a hook that {tool} may track: {guess}; deleting it would start nothing"),
    }
}
