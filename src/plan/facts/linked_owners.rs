//! The owners that a rule's `owners` entries found for an object.
//!
//! Thousands of dependents can share thousands of owners through one label, and can be among those owners themselves.
//! They then share one group, and each question about it is answered once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::snapshot::Id;

/// Fewer owners than this are cheaper to go through than to remember.
const FEWEST_TO_SHARE: usize = 8;

#[derive(Clone, Default)]
pub struct LinkedOwners {
    pub(super) groups: Vec<Rc<OwnerGroup>>,
    /// It may be in a group, and nothing owns itself.
    pub(super) dependent: Option<Id>,
}

/// Owners that one entry of one rule finds by the same values.
#[derive(Default)]
pub struct OwnerGroup {
    pub ids: Vec<Id>,
    is_large: bool,
    witnesses: RefCell<HashMap<&'static str, Vec<Id>>>,
}

impl OwnerGroup {
    /// For one dependent alone.
    pub(super) fn of(ids: Vec<Id>) -> Rc<Self> {
        Rc::new(Self { ids, ..Self::default() })
    }

    pub(super) fn to_share(ids: Vec<Id>) -> Rc<Self> {
        Rc::new(Self { is_large: ids.len() >= FEWEST_TO_SHARE, ids, ..Self::default() })
    }

    /// Such a group lives as long as the facts do, so its address can stand for it.
    pub fn is_large(&self) -> bool {
        self.is_large
    }
}

impl LinkedOwners {
    pub fn groups(&self) -> &[Rc<OwnerGroup>] {
        &self.groups
    }

    pub fn all(&self) -> impl Iterator<Item = Id> {
        self.groups.iter().flat_map(|group| self.others_in(group))
    }

    fn others_in(&self, group: &OwnerGroup) -> impl Iterator<Item = Id> {
        group.ids.iter().copied().filter(|owner| Some(*owner) != self.dependent)
    }

    /// The few owners that answer a question as all of them would. `pick` chooses them, such as the first or the latest of
    /// some sort. It must not depend on the dependent, and `question` must name it.
    pub fn witnesses(&self, question: &'static str, pick: impl Fn(&[Id]) -> Vec<Id>) -> Vec<Id> {
        let of_group = |group: &Rc<OwnerGroup>| {
            let shared = group
                .is_large()
                .then(|| group.witnesses.borrow_mut().entry(question).or_insert_with(|| pick(&group.ids)).clone());
            // Only the few that are witnesses themselves need an answer of their own.
            let is_usable = |shared: &Vec<Id>| self.dependent.is_none_or(|dependent| !shared.contains(&dependent));
            shared.filter(is_usable).unwrap_or_else(|| self.others_in(group).collect())
        };
        pick(&Vec::from_iter(self.groups.iter().flat_map(of_group)))
    }

    /// The first answer that any owner gives.
    pub fn find_map<T>(&self, question: &'static str, ask: impl Fn(Id) -> Option<T>) -> Option<T> {
        let first = |all: &[Id]| Vec::from_iter(all.iter().copied().find(|owner| ask(*owner).is_some()));
        ask(*self.witnesses(question, first).first()?)
    }
}
