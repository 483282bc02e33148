//! A Helm release whose chart wants something run when it is removed. kube-gc runs no hooks.

use super::{Check, Deletion, Pin};
use crate::plan::facts::helm::Manifest;
use crate::policy::Ignorable;

#[derive(Clone, Copy, Debug)]
pub struct DeleteHooks;

impl Check for DeleteHooks {
    const IGNORABLE_AS: Option<Ignorable> = Some(Ignorable::DeleteHooks);
    const PINS: &[Pin] = &[];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        Manifest::of(deletion.case).filter(Manifest::has_delete_hooks).map(|_| Self)
    }
}
