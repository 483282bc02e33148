//! The guards: must an object stay, although a rule would take it? Each has a file, and a line in the list below.

mod active;
mod active_owner;
mod blind_spots;
mod cascade;
mod delete_hooks;
mod evidence;
mod git_ops;
mod in_use;
mod keep_mark;
mod managed;
mod mentioned;
mod pins;
mod preserved;
mod promised;
mod recycle_bin;
mod system_namespace;
mod terminating;
mod undetermined;
mod unknown_owner;

use std::ops::Deref;

pub use self::cascade::Obstacle;
pub(super) use self::in_use::is_always_in_use;
pub(super) use self::keep_mark::keep_mark;
pub(super) use self::undetermined::doubt_about_itself;

use self::pins::{Pin, Pins};
use self::undetermined::DoubtsBelow;
use super::facts::{Case, Facts, LinkedOwners};
use crate::object::Due;
use crate::policy::{CollectId, Ignorable};
use crate::snapshot::Id;

/// From each line it makes a [`Guard`], a [`Hold`], and the call that asks the guard.
macro_rules! guards {
    ($($file:ident::$guard:ident = $released_name:literal,)*) => {
        $(pub use self::$file::$guard;)*

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Guard { $($guard,)* }

        /// One guard keeping one object, and why. `report` puts it into words.
        #[derive(Clone, Debug)]
        pub enum Hold { $($guard($guard),)* }

        $(impl From<$guard> for Hold {
            fn from(cause: $guard) -> Self { Self::$guard(cause) }
        })*

        impl Guard {
            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$guard,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$guard => $released_name,)* }
            }
        }

        impl Hold {
            pub fn guard(&self) -> Guard {
                match self { $(Self::$guard(_) => Guard::$guard,)* }
            }

            pub(super) fn strength(&self) -> Strength {
                match self { $(Self::$guard(cause) => cause.strength(),)* }
            }

            pub(super) fn outlasts_further_reads(&self) -> bool {
                match self { $(Self::$guard(cause) => cause.outlasts_further_reads(),)* }
            }
        }

        impl Ignorable {
            /// As `ignoreGuards` has it.
            pub fn name(self) -> &'static str {
                let names = [$(($guard::IGNORABLE_AS, $released_name),)*];
                names.into_iter().find(|(it, _)| *it == Some(self)).map_or("", |(_, name)| name)
            }
        }

        const PINS_OF_EACH_GUARD: &[&[Pin]] = &[$($guard::PINS,)*];

        fn ask_every_guard(deletion: &Deletion) -> Vec<Hold> {
            let mut holds = Vec::new();
            $(if $guard::IGNORABLE_AS.is_none_or(|name| deletion.heeds(name)) {
                holds.extend($guard::check(deletion).into_iter().map(Hold::$guard));
            })*
            holds
        }
    };
}

// Where several hold, the first is the reason.
guards! {
    terminating::Terminating = "Terminating",
    keep_mark::MarkedKeep = "MarkedKeep",
    preserved::Preserved = "Preserved",
    system_namespace::SystemNamespace = "SystemNamespace",
    recycle_bin::RecycleBin = "RecycleBin",
    active::Active = "Active",
    active_owner::ActiveOwner = "ActiveOwner",
    unknown_owner::UnknownOwner = "UnknownOwner",
    in_use::InUse = "InUse",
    git_ops::GitOps = "GitOps",
    delete_hooks::DeleteHooks = "DeleteHooks",
    managed::Managed = "Managed",
    mentioned::Mentioned = "Mentioned",
    evidence::Evidence = "Evidence",
    cascade::Cascade = "Cascade",
    undetermined::Undetermined = "Undetermined",
    promised::Promised = "NoticePending",
}

/// A guard. Its value is the cause for which it holds an object.
trait Check: Sized {
    /// Its name in `ignoreGuards`, if a rule may switch it off.
    const IGNORABLE_AS: Option<Ignorable> = None;

    /// How it also keeps an owner from taking the object along. With none, it guards only against the object's own rules.
    const PINS: &[Pin];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self>;

    fn strength(&self) -> Strength {
        Strength::Firm
    }

    /// Whether it stands against every timer whatever else is read, so that `--lean` need not read on.
    fn outlasts_further_reads(&self) -> bool {
        false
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

/// Says whether a user goes in the same plan, and so holds nothing.
pub(super) type Leaves<'f> = &'f dyn Fn(Id) -> bool;

/// What a guard is asked about.
struct Deletion<'d> {
    case: Case<'d>,
    /// The owners that the rule found. Those found by a label or a name count as above the object too.
    linked: &'d LinkedOwners,
    leaves: Leaves<'d>,
    below: &'d Guards,
}

/// What the guards have found below each owner, once for the whole plan.
pub(super) struct Guards {
    pins: Pins,
    doubts: DoubtsBelow,
}

/// All that the guards have to say of one deletion.
pub(super) struct Vetoes {
    rule: CollectId,
    holds: Vec<Hold>,
}

/// The proof that every guard was asked about a deletion by this rule, and none objects. It covers what goes along.
#[derive(Clone, Copy)]
pub(super) struct Cleared(CollectId);

impl Guards {
    pub fn new(facts: &Facts) -> Self {
        let pins = Pins::new(facts, PINS_OF_EACH_GUARD.iter().copied().flatten());
        Self { doubts: DoubtsBelow::new(facts, &pins), pins }
    }

    pub fn ask(&self, case: Case, linked: &LinkedOwners, leaves: Leaves) -> Vetoes {
        Vetoes { rule: case.rule.id, holds: ask_every_guard(&Deletion { case, linked, leaves, below: self }) }
    }

    /// Whether keep marks hold the object, and the rule's `maxDelay` will end them all.
    pub fn is_delayed_by_marks(&self, case: Case, linked: &LinkedOwners) -> bool {
        let is_by_a_mark = |hold: &Hold| {
            matches!(
                hold,
                Hold::MarkedKeep(_) | Hold::Cascade(Cascade::Dependent { obstacle: Obstacle::MarkedOrPreserved, .. })
            )
        };
        let is_held =
            |marks_end| self.ask(Case { marks_end, ..case }, linked, &|_| true).holds.iter().any(is_by_a_mark);
        case.rule.max_delay.is_some() && is_held(Due::Never) && !is_held(Due::At(case.facts.now))
    }
}

impl Vetoes {
    /// In the order of the guards.
    pub fn holds(&self) -> &[Hold] {
        &self.holds
    }

    /// For a threshold that has nothing else left to take. No other veto can be overruled.
    pub fn overrule_those_that_yield(&mut self) {
        self.holds.retain(|hold| hold.strength() != Strength::Yields);
    }

    /// The error is the first hold.
    pub fn clear(self) -> Result<Cleared, Hold> {
        self.holds.into_iter().next().map_or(Ok(Cleared(self.rule)), Err)
    }
}

impl Cleared {
    pub fn rule(self) -> CollectId {
        self.0
    }
}

impl Hold {
    /// Whether it can change when a user goes.
    pub(super) fn may_be_by_users(&self) -> bool {
        matches!(self, Self::InUse(_) | Self::Mentioned(_) | Self::Cascade(_))
    }
}

impl<'d> Deref for Deletion<'d> {
    type Target = Case<'d>;

    fn deref(&self) -> &Case<'d> {
        &self.case
    }
}

#[test]
fn a_policy_test_can_expect_every_guard() {
    let schema = crate::policy::test_schema().to_string();
    let missing = Guard::ALL.iter().filter(|guard| !schema.contains(&format!("\"{}\"", guard.name())));
    assert_eq!(Vec::from_iter(missing), [&Guard::Active; 0], "add their words to policy/test_file.rs");
}
