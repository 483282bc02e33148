//! Says what a change would take, from a plan that was made with it.

use super::super::case::Case;
use super::super::page::some_of;
use crate::plan::{Effect, Reason};
use crate::snapshot::Id;

/// Whether the object would go, or would wait only for its notice or for the checks that follow once it is due.
pub fn frees_it(effect: &Effect) -> bool {
    effect
        .verdict
        .as_ref()
        .is_some_and(|it| it.deletes() || it.is_undetermined() || it.reason() == Reason::NoticePending)
}

/// `would also take Pod/a, Pod/b`, to follow the name of the change.
pub fn describe(case: &Case, effect: &Effect) -> String {
    let names = |ids: &[Id]| some_of(ids.iter().map(|id| case.name(*id)));
    let mut text = match (&effect.taken[..], &effect.perhaps_taken[..]) {
        ([], []) => "would take nothing else now".to_owned(),
        (taken, []) => format!("would also take {}", names(taken)),
        ([], perhaps) => format!("could also take {}", names(perhaps)),
        (taken, perhaps) => format!("would also take {}, and perhaps {}", names(taken), names(perhaps)),
    };
    let snapshot = case.plan.snapshot();
    if !snapshot.namespaces.is_empty() || snapshot.first_failure().is_some() {
        text += ", as far as the cluster was read";
    }
    match &effect.verdict {
        Some(verdict) if !frees_it(effect) => {
            format!("{text}, but this one would still stay ({})", case.words(verdict))
        }
        _ => text,
    }
}
