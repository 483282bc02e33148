//! The vetoes that hold for every trigger, in their order.

use super::cascade::{Below, UsedBelow};
use super::hold::{Hold, Obstacle, Use};
use super::linked_owners::{LinkedOwners, Question};
use super::own_guards::OwnGuards;
use super::releases;
use super::usage::By;
use super::world::World;
use crate::object::{Presence, RunState, SYSTEM_NAMESPACES};
use crate::policy::Ignorable;
use crate::snapshot::{Doubt, Id};

pub struct Guards {
    pub own: OwnGuards,
    below: Below,
}

/// A hold, and how surely it keeps the object.
pub struct Veto {
    pub hold: Hold,
    pub strength: Strength,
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
pub enum Strength {
    /// A threshold may take the object, last.
    Yields,
    /// It might not hold if every read had worked.
    Doubtful,
    Firm,
}

impl Veto {
    pub fn undetermined(doubt: Doubt) -> Self {
        Self { hold: Hold::Undetermined(doubt), strength: Strength::Doubtful }
    }

    fn firm(hold: Hold) -> Self {
        Self { hold, strength: Strength::Firm }
    }

    pub fn is_doubtful(&self) -> bool {
        self.strength == Strength::Doubtful
    }
}

impl Guards {
    pub fn new(world: &World) -> Self {
        let own = OwnGuards::new(world);
        Self { below: Below::new(world, &own), own }
    }

    /// An owner that could not be read may have been due, and have taken the object along.
    pub fn may_go_with_unread_owner(&self, world: &World, id: Id) -> bool {
        let kind = &world.object(id).kind;
        self.own.ancestry.doubts.contains_key(&id) && world.policies.collected_kinds().any(|name| !name.names(kind))
    }

    pub fn used_below(&self, world: &World, id: Id, by: By) -> impl Iterator<Item = UsedBelow> {
        self.below.used_below(world, &self.own, id, by)
    }

    /// `linked` are the owners that the rule found. Those found by a label or a name count as above the object too.
    pub fn vetoes(&self, world: &World, id: Id, rule: usize, linked: &LinkedOwners, leaving: Leaving) -> Vec<Veto> {
        let object = world.object(id);
        let own = &self.own;
        let heeds = |guard| !world.ignores(rule, guard);
        let marked = own
            .keep_mark(world, id)
            .or_else(|| linked.find_map(Question::KeepMark, |owner| own.linked_keep_mark(world, owner)));
        let is_barred = |home| SYSTEM_NAMESPACES.contains(&home) && !world.names_literally(rule, home);
        let active_above = |id| own.ancestry.active.get(&id);
        let unknown_above = |id| self.unknown_owner(world, id);
        let active_owner = active_above(id).or_else(|| linked.find_map(Question::ActiveRunAbove, active_above));
        let unknown_owner = unknown_above(id).or_else(|| linked.find_map(Question::UnknownOwnerAbove, unknown_above));
        let release = releases::findings(world, id, rule);
        let vetoes = [
            object.terminating.then(|| Veto::firm(Hold::Terminating)),
            marked.map(|on| Veto::firm(Hold::MarkedKeep { above: (on != id).then_some(on) })),
            own.preserved.by(id).map(|keeper| Veto {
                hold: Hold::Preserved(keeper.rule),
                strength: if keeper.yields { Strength::Yields } else { Strength::Firm },
            }),
            object.home().is_some_and(is_barred).then(|| Veto::firm(Hold::SystemNamespace)),
            (object.state == RunState::Unfinished && heeds(Ignorable::Active)).then(|| Veto::firm(Hold::Active)),
            active_owner.filter(|_| heeds(Ignorable::ActiveOwner)).map(|run| Veto::firm(Hold::ActiveOwner(*run))),
            unknown_owner.filter(|_| heeds(Ignorable::UnknownOwner)),
            heeds(Ignorable::InUse).then(|| self.in_use(world, id, leaving)).flatten(),
            (object.marks().tracking.is_some() && heeds(Ignorable::GitOps)).then(|| Veto::firm(Hold::GitOps)),
            release.git_ops.filter(|_| object.marks().tracking.is_none()).map(Veto::firm),
            release.delete_hooks.map(Veto::firm),
            heeds(Ignorable::Mentioned).then(|| self.mentioned(id, leaving)).flatten(),
            release.stray.map(Veto::firm),
            if world.cascades(id, rule) { self.cascade(world, id, rule, leaving) } else { self.notice_below(id) },
            self.doubt(world, id, rule, linked).or(release.doubt).map(Veto::undetermined),
        ];
        vetoes.into_iter().flatten().collect()
    }

    fn unknown_owner(&self, world: &World, id: Id) -> Option<Veto> {
        let owner = self.own.ancestry.unknown_owner(world, id)?;
        // Sound discovery might have shown that the kind is gone.
        let strength = match world.snapshot.catalog.presence(&world.snapshot.owner_ref(owner).kind) {
            Presence::Unknown(_) => Strength::Doubtful,
            _ => Strength::Firm,
        };
        Some(Veto { hold: Hold::UnknownOwner(owner), strength })
    }

    fn in_use(&self, world: &World, id: Id, leaving: Leaving) -> Option<Veto> {
        let users = |by| self.own.users.of(id, by).iter().copied();
        let user = users(By::Selector).next().or_else(|| leaving.first_that_stays(users(By::Name), |user| *user));
        let used = user.map(Use::By).or_else(|| self.own.is_always_in_use(world, id).then_some(Use::Always))?;
        Some(Veto::firm(Hold::InUse(used)))
    }

    fn mentioned(&self, id: Id, leaving: Leaving) -> Option<Veto> {
        let user = leaving.first_that_stays(self.own.users.of(id, By::Mention).iter().copied(), |user| *user)?;
        Some(Veto::firm(Hold::Mentioned(user)))
    }

    fn cascade(&self, world: &World, id: Id, rule: usize, leaving: Leaving) -> Option<Veto> {
        let below = &self.below;
        let heeds = |guard| !world.ignores(rule, guard);
        let firm = |dependent: &Id, obstacle| Veto::firm(Hold::Cascade { dependent: *dependent, obstacle });
        let uses = |by| self.used_below(world, id, by);
        let first_use = || uses(By::Selector).next().or_else(|| leaving.first_that_stays(uses(By::Name), |it| it.user));
        let used = heeds(Ignorable::InUse).then(first_use).flatten();
        let mentioned =
            heeds(Ignorable::Mentioned).then(|| leaving.first_that_stays(uses(By::Mention), |it| it.user)).flatten();
        let spared = below.lasting_claims.get(&id).filter(|_| world.policies.collect[rule].spares_bound_claims);
        let always_used = below.always_in_use.get(&id).filter(|_| heeds(Ignorable::InUse));
        // A release's own pods are expected to be running.
        let heeds_active = heeds(Ignorable::Active) && world.object(id).release().is_none();
        let mut barred =
            SYSTEM_NAMESPACES.iter().zip(&below.system).filter(|(name, _)| !world.names_literally(rule, name));
        let vetoes = [
            below.kept.get(&id).map(|it| firm(it, Obstacle::MarkedOrPreserved)),
            below.active.get(&id).filter(|_| heeds_active).map(|it| firm(it, Obstacle::Unfinished)),
            always_used.map(|it| firm(it, Obstacle::InUse(Use::Always))),
            used.map(|it| firm(&it.dependent, Obstacle::InUse(Use::By(it.user)))),
            mentioned.map(|it| firm(&it.dependent, Obstacle::Mentioned(it.user))),
            spared.map(|it| firm(it, Obstacle::BoundClaim)),
            below.outside.get(&id).map(|it| firm(it, Obstacle::OutOfScope)),
            barred.find_map(|(_, below)| below.get(&id)).map(|it| firm(it, Obstacle::InSystemNamespace)),
            self.notice_below(id),
            below
                .yielding
                .get(&id)
                .map(|it| Veto { strength: Strength::Yields, ..firm(it, Obstacle::PreservedButYields) }),
        ];
        vetoes.into_iter().flatten().next()
    }

    /// It also holds an owner that would orphan the dependent, whose rule may need that owner to find it by.
    fn notice_below(&self, id: Id) -> Option<Veto> {
        let dependent = *self.below.notice_pending.get(&id)?;
        Some(Veto::firm(Hold::Cascade { dependent, obstacle: Obstacle::NoticePending }))
    }

    fn doubt(&self, world: &World, id: Id, rule: usize, linked: &LinkedOwners) -> Option<Doubt> {
        let cascades = world.cascades(id, rule);
        let heeds_use = !world.ignores(rule, Ignorable::InUse);
        let heeds_mentions = !world.ignores(rule, Ignorable::Mentioned);
        let others = [
            linked.find_map(Question::DoubtAbove, |owner| self.own.ancestry.doubts.get(&owner)),
            self.own.users.doubts.get(&id).filter(|_| heeds_use),
            self.below.doubts.get(&id).filter(|_| cascades),
            self.below.use_doubts.get(&id).filter(|_| cascades && heeds_use),
            self.own.users.mentioners.doubts.get(&id).filter(|_| heeds_mentions),
            self.below.mention_doubts.get(&id).filter(|_| cascades && heeds_mentions),
        ];
        let of_its_own = self.own.doubt(world, id).or_else(|| self.own.doubt_about_its_volume(world, id));
        // A read that failed says more than one that was left out because of it.
        let all = || of_its_own.iter().chain(others.into_iter().flatten());
        all().find(|doubt| !doubt.is_for_a_read_not_made()).or_else(|| all().next()).cloned()
    }
}
