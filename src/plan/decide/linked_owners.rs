//! The owners that a rule's `owners` entries found for an object.
//!
//! Thousands of dependents can share thousands of owners through one label. They then share one of these, and each
//! question about the owners is answered once.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::snapshot::Id;

#[derive(Clone, Default)]
pub struct LinkedOwners(Option<Rc<Shared>>);

struct Shared {
    ids: Vec<Id>,
    witnesses: [OnceCell<Box<[Id]>>; Question::COUNT],
}

/// Each is asked in one place, and its answer must not depend on the dependent.
#[derive(Clone, Copy)]
pub enum Question {
    HowTheyEnded,
    KeepMark,
    ActiveRunAbove,
    UnknownOwnerAbove,
    DoubtAbove,
    OwnTtl,
    TheirOwners,
    HeldForANotice,
    WhatMustWait,
}

impl Question {
    const COUNT: usize = Self::WhatMustWait as usize + 1;
}

impl LinkedOwners {
    pub fn new(ids: Vec<Id>) -> Self {
        Self((!ids.is_empty()).then(|| Rc::new(Shared { ids, witnesses: Default::default() })))
    }

    pub fn all(&self) -> &[Id] {
        self.0.as_ref().map_or(&[], |shared| &shared.ids)
    }

    /// The few owners that give the same answer as all of them. `pick` is called only the first time.
    pub fn witnesses(&self, question: Question, pick: impl FnOnce(&[Id]) -> Vec<Id>) -> &[Id] {
        self.0
            .as_ref()
            .map_or(&[], |shared| shared.witnesses[question as usize].get_or_init(|| pick(&shared.ids).into()))
    }

    /// All the owners for the first dependent that asks, and none for those that share them.
    pub fn once(&self, question: Question) -> &[Id] {
        let is_first = self.0.as_ref().is_some_and(|shared| shared.witnesses[question as usize].set([].into()).is_ok());
        if is_first { self.all() } else { &[] }
    }

    /// The first answer that any owner gives.
    pub fn find_map<T>(&self, question: Question, ask: impl Fn(Id) -> Option<T>) -> Option<T> {
        let first = |all: &[Id]| Vec::from_iter(all.iter().copied().find(|owner| ask(*owner).is_some()));
        ask(*self.witnesses(question, first).first()?)
    }
}
