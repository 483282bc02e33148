//! The story of an object that the plan did not read, and that `why` fetched by its name.

use super::{PolicySources, Story, advice, headline, owners, state};
use crate::object::Object;
use crate::plan::{Plan, Reason, Reservation, Whereabouts};
use crate::report::wording;

impl Story {
    pub fn of_unread(plan: &Plan, object: &Object, sources: &PolicySources) -> Self {
        let goes = !object.terminating && goes_with_its_owners(plan, object);
        let is_named = plan.policies().named_kinds().any(|name| name.names(&object.kind));
        let (headline, advice) = if goes {
            let headline =
                format!("{object} goes at the next run (WithOwner): Kubernetes removes it with what is above it");
            (headline, vec![advice::keep_unread(object)])
        } else if is_named {
            let cause = plan.snapshot().certain_of(&object.query()).err().map(|doubt| wording::doubt(plan, &doubt));
            let cause = cause.as_deref().unwrap_or("it was created after its kind was listed");
            (format!("cannot tell whether {object} goes: {cause}"), vec!["ask again once it can be listed".into()])
        } else {
            not_taken(plan, object, plan.reservation(object).as_ref(), sources)
        };
        let sections = vec![
            ("State", vec![state::describe(plan, object)]),
            ("Owners", owners::of_unread(plan, object)),
            ("Policies", vec![sources.describe(plan.policies())]),
            ("To change", advice),
        ];
        Self::new(headline, goes, sections)
    }
}

fn goes_with_its_owners(plan: &Plan, object: &Object) -> bool {
    let owners = object.owners.iter().map(|owner| plan.whereabouts(object, owner));
    let existing: Vec<_> = owners.filter(|owner| !matches!(owner, Whereabouts::Gone)).collect();
    let takes_it = |owner: &Whereabouts| matches!(owner, Whereabouts::Found(id) if plan.takes_dependents(*id));
    let namespace = object.namespace().and_then(|name| plan.snapshot().namespace(name).ok().flatten());
    namespace.is_some_and(|id| plan.deletes(id)) || (!existing.is_empty() && existing.iter().all(takes_it))
}

/// The headline and the advice.
fn not_taken(
    plan: &Plan,
    object: &Object,
    reservation: Option<&Reservation>,
    sources: &PolicySources,
) -> (String, Vec<String>) {
    let (verb, message) = if object.owners.is_empty() {
        ("stays", "no policy names its kind")
    } else {
        ("has no verdict", "no policy names its kind, so it goes only with its owners")
    };
    let advice = if object.terminating {
        vec![advice::finish_deleting(object)]
    } else {
        let keep = (!object.owners.is_empty()).then(|| advice::keep_unread(object));
        reservation
            .and_then(|it| advice::settle(plan, it))
            .into_iter()
            .chain(advice::collect(object, sources))
            .chain(keep)
            .collect()
    };
    (headline::not_taken(plan, object, verb, Reason::NoRule, message, reservation), advice)
}
