//! The story of an object that the plan did not read, and that `why` fetched by its name.

use super::page::{Answer, Headline};
use super::section::Section;
use super::{NextRun, PolicySources, Story, advice, headline, owners, state};
use crate::object::Object;
use crate::plan::{Plan, Reason, Reservation};
use crate::report::wording;

impl Story {
    pub fn of_unread(plan: &Plan, object: &Object, sources: &PolicySources, next_run: NextRun) -> Self {
        let goes = !object.terminating && plan.takes_along(object);
        let is_named = plan.policies().named_kinds().any(|name| name.names(&object.kind));
        let (headline, advice) = if goes {
            let message = "Kubernetes removes it with its owner or its Namespace";
            (headline::goes(object, next_run, Reason::WithOwner, message), vec![advice::keep_unread()])
        } else if is_named {
            let cause = plan.snapshot().certain_of(&object.query()).err().map(|doubt| wording::doubt(plan, &doubt));
            let cause = cause.as_deref().unwrap_or("it was created after its kind was listed");
            let text = format!("cannot tell whether {} goes: {cause}", object.label());
            let headline = Headline { answer: Answer::Unknown, reason: None, rule: None, due_at: None, text };
            (headline, vec!["ask again once it can be listed".into()])
        } else {
            not_taken(plan, object, plan.reservation(object).as_ref(), sources)
        };
        let facts = vec![
            Section::new("State", "state", [state::describe(plan, object)]),
            Section::new("Owners", "owners", owners::of_unread(plan, object)),
            Section::new("Policies", "policies", [sources.describe(plan.policies())]),
        ];
        Self::new(object.into(), headline, vec![Section::new("What to do", "advice", advice)], facts)
    }
}

/// The headline and the advice.
fn not_taken(
    plan: &Plan,
    object: &Object,
    reservation: Option<&Reservation>,
    sources: &PolicySources,
) -> (Headline, Vec<String>) {
    let (answer, message) = if object.owners.is_empty() {
        (Answer::Stays, "no policy names its kind")
    } else {
        (Answer::NoVerdict, "no policy names its kind, so it goes only with its owners")
    };
    let advice = if object.terminating {
        vec![advice::finish_deleting(object)]
    } else {
        let keep = (!object.owners.is_empty()).then(advice::keep_unread);
        reservation.and_then(advice::settle).into_iter().chain(advice::collect(object, sources)).chain(keep).collect()
    };
    (headline::not_taken(plan, object, answer, Reason::NoRule, message, reservation), advice)
}
