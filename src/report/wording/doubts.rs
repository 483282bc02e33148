//! Why something cannot be told.

use super::timers::{field_of, owner_has_no_finish_time};
use crate::plan::Plan;
use crate::printable::with_long_values_cut;
use crate::snapshot::{Cause, Consequence, Doubt, MALFORMED, Target};

pub fn doubt(plan: &Plan, doubt: &Doubt) -> String {
    let short = |id: &_| plan.snapshot().object(*id).short();
    match doubt.cause() {
        Cause::Failed(failure) => failure.to_string(),
        Cause::NotRead(query) => format!("kube-gc did not {query}"),
        Cause::OutOfScope(query) => format!("kube-gc did not {query}, because -n leaves that out"),
        Cause::PolicyStopped(path) => format!("{path} has a mistake, and may have been meant to preserve it"),
        Cause::Malformed => MALFORMED.into(),
        Cause::WhereFailed(error) => with_long_values_cut(&format!("the where expression failed: {error}")),
        Cause::Lifecycle(report) => with_long_values_cut(report),
        Cause::RuleTooWide { rule, kind } => {
            format!("{kind} is cluster-scoped, so {} needs selector, names or where", rule_name(plan, *rule))
        }
        Cause::NoCreationTime => "it has no creationTimestamp to count from".into(),
        Cause::NoFinishTime(outcome) => outcome.lacks_a_time(),
        Cause::NoTimeToPreserveFrom(rule) => {
            format!(
                "{} may preserve it, but it has no finish or creation time to count from",
                rule_name(plan, Target::Preserve(*rule))
            )
        }
        Cause::UnreadableExpiryMark(error) => with_long_values_cut(&format!("its expiry mark is unreadable: {error}")),
        Cause::UnreadableTime(source) => {
            format!("its {source} is not a time; write it as 2026-03-01T12:00:00Z, or in epoch seconds or milliseconds")
        }
        Cause::UnreadableOwnTtl { run_above, field, problem } => {
            format!("{} is unreadable: {problem}", field_of(plan, field, *run_above))
        }
        Cause::UnreadableRelease { record, flaw } => format!("the body of its record {record} {flaw}"),
        Cause::NoOwner => "it has no owner".into(),
        Cause::OwnerHasNoFinishTime(owner) => owner_has_no_finish_time(plan, *owner),
        Cause::OwnerHasNoLifecycle(owner) => format!(
            "kube-gc cannot tell whether its owner {} has finished; declare a lifecycle for that kind",
            short(owner)
        ),
        Cause::OwnerKindNotServed(kind) => {
            format!("the cluster does not serve the owner kind {kind}; check its spelling")
        }
        Cause::PossibleUser { user, flaw } => format!("{} {flaw}, and may use it", short(user)),
        Cause::Follows(consequence, earlier) => {
            format!("{} {}", lead_in(plan, consequence), self::doubt(plan, earlier))
        }
    }
}

/// The words that stand before the doubt from which the consequence follows.
fn lead_in(plan: &Plan, consequence: &Consequence) -> String {
    let snapshot = plan.snapshot();
    let short = |id: &_| snapshot.object(*id).short();
    match consequence {
        Consequence::RuleCannotBeApplied(rule) => format!("{} cannot be applied:", rule_name(plan, *rule)),
        Consequence::RuleCannotCount(rule) => {
            format!("{} could not count all that it matches:", rule_name(plan, *rule))
        }
        Consequence::OwnerCannotBeJudged(owner) => format!("its owner {} cannot be judged:", short(owner)),
        Consequence::ReferencedOwnerCannotBeJudged(owner) => {
            format!("its owner {} cannot be judged:", snapshot.owner_ref(*owner))
        }
        Consequence::MayBeOwnedBy(owner) => format!("{} may own it, and", short(owner)),
        Consequence::MayBeAHelmRecord(record) => {
            format!("{} may be a record of the release, and", snapshot.object(*record))
        }
        Consequence::DependentCannotBeJudged(dependent) => {
            format!("{} would go with it, and cannot be judged:", short(dependent))
        }
        Consequence::DependentsUnknown => "kube-gc cannot tell what would go with it:".into(),
        Consequence::MentionsUnknown => "kube-gc cannot tell whether something names it:".into(),
        Consequence::MarkOnItsVolumeUnknown => "its volume may have a keep mark:".into(),
        Consequence::LastDeployUnknown => "its last deploy is unknown:".into(),
        Consequence::MayOwn { owner, dependent } => format!("it may own {owner}, which owns {}, and", short(dependent)),
        Consequence::CountedAmongDoubtful => {
            "a threshold counts it together with objects that cannot be judged:".into()
        }
        Consequence::DependsOn(other) => format!("that depends on {}:", short(other)),
        Consequence::MayGoWithOwner(owner) => format!("it may go with its owner {owner}:"),
        Consequence::MayGoWithWhatIsAbove(owner) => format!("it may go with whatever owns its owner {owner}:"),
        Consequence::MayGoWithNamespace => "it may go with its Namespace:".into(),
    }
}

fn rule_name<'a>(plan: &Plan<'a>, rule: Target) -> &'a str {
    plan.rule(rule).map_or("", |(name, ..)| name)
}
