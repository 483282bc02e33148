//! How to lift each guard. `ignoreGuards` is offered only where no change to one object does it.

use super::super::case::Case;
use super::super::page::some_of;
use super::super::policies::policy_of;
use super::effect;
use crate::object::helm::is_a_keeper;
use crate::object::{Kind, RunState, Tracking};
use crate::plan::guards::*;
use crate::plan::{Amendment, Stray};
use crate::policy::{CollectId, Ignorable, PreserveId, Reading, builtin_with_a_lifecycle_for};
use crate::report::notices::shell_word;
use crate::report::wording;
use crate::snapshot::Id;

const WAIT_FOR_THE_BIN: &str =
    "wait for a run with keepVolumeFor to free the disk; to free it now, set the volume's reclaim policy to Delete";

pub fn lift(case: &Case, rule: CollectId, hold: &Hold) -> Vec<String> {
    match hold {
        // `why` says that it is being deleted before it asks any guard.
        Hold::Terminating(_) => Vec::new(),
        Hold::Promised(Promised(date)) => vec![format!("wait until {date}, which its notice has announced")],
        Hold::RecycleBin(_) => vec![WAIT_FOR_THE_BIN.into()],
        Hold::Evidence(Evidence(stamped)) => wait_for_the_record(case, *stamped),
        Hold::MarkedKeep(_) => unmark(case, case.id),
        Hold::Preserved(Preserved { rule: preserve, .. }) => unpreserve(case, case.id, *preserve),
        Hold::SystemNamespace(_) => include(case, rule, case.id),
        Hold::Active(_) if case.object.release().is_some() => {
            vec!["wait until Helm has finished; if it is stuck, run helm rollback or helm uninstall".into()]
        }
        Hold::Active(_) => vec!["wait until it has finished; if it is stuck, delete this one by hand".into()],
        Hold::ActiveOwner(ActiveOwner(run)) => vec![format!("wait until {} has finished", case.name(*run))],
        Hold::UnknownOwner(UnknownOwner { owner, .. }) => {
            let owner = case.plan.snapshot().owner_ref(*owner);
            [teach_a_lifecycle(case, &owner.kind), ignore(case, rule, Ignorable::UnknownOwner)].concat()
        }
        Hold::InUse(_) => vec![free_from_users(case, case.id)],
        Hold::Managed(_) => {
            let by_hand = "to let this one go, delete it by hand or remove that label".to_owned();
            [vec![by_hand], ignore(case, rule, Ignorable::Managed)].concat()
        }
        Hold::Mentioned(Mentioned(user)) => unmention(case, rule, case.id, *user),
        Hold::GitOps(GitOps { member }) => {
            let managed = case.plan.snapshot().object(member.unwrap_or(case.id));
            managed.marks().tracking.iter().flat_map(|it| untrack(case, rule, it)).collect()
        }
        Hold::DeleteHooks(_) => [vec![uninstall(case)], ignore(case, rule, Ignorable::DeleteHooks)].concat(),
        Hold::Cascade(Cascade::StrayMember { why: Stray::OfAnotherKind, .. }) => {
            let name = &case.plan.policies().collect[rule].name;
            let add =
                format!("or add that kind to the members of {name}, like members: [default, PersistentVolumeClaim]");
            [vec![uninstall(case)], case.edit(name, [add])].concat()
        }
        Hold::Cascade(Cascade::StrayMember { why: Stray::InAnotherNamespace, .. }) => vec![uninstall(case)],
        Hold::Cascade(Cascade::StrayMember { why: Stray::ClusterScoped, .. }) => {
            vec!["run without -n, so that kube-gc can judge that member too".into()]
        }
        Hold::Cascade(Cascade::Dependent { id: dependent, obstacle }) => {
            free_dependent(case, rule, *dependent, *obstacle)
        }
        Hold::Undetermined(Undetermined(doubt)) => {
            vec![format!("to have it judged, fix this: {}", wording::doubt(case.plan, doubt))]
        }
    }
}

fn wait_for_the_record(case: &Case, stamped: Id) -> Vec<String> {
    let name = case.name(stamped);
    vec![format!(
        "wait for the next run of the policy that stamped {name}; if that no longer runs, the stamp stops counting after 35 days"
    )]
}

fn uninstall(case: &Case) -> String {
    let name = shell_word(&case.object.name);
    let namespace = case.object.namespace().unwrap_or_default();
    format!("to remove this one, run helm uninstall {name} -n {namespace}")
}

fn teach_a_lifecycle(case: &Case, kind: &Kind) -> Vec<String> {
    let declare = format!(
        "say in a policy, under lifecycles, when a {kind} has finished, or that it never does (standing: true)"
    );
    let Some(policy) = builtin_with_a_lifecycle_for(kind) else { return vec![declare] };
    let load = format!("add -p builtin:{policy}, which knows this kind; it has rules too, so run plan with it first");
    [load].into_iter().chain(case.sources.note_on_adding()).chain([format!("or {declare}")]).collect()
}

/// `it`, or the name of another object.
fn subject(case: &Case, id: Id) -> String {
    if id == case.id { "it".into() } else { case.name(id) }
}

fn effect_of(case: &Case, amendment: Amendment) -> String {
    effect::describe(case, &case.plan.effect_of(amendment, case.id))
}

fn ignore(case: &Case, rule: CollectId, guard: Ignorable) -> Vec<String> {
    let name = &case.plan.policies().collect[rule].name;
    let effect = effect_of(case, Amendment::Ignore { rule, guard });
    let risk = match guard {
        Ignorable::GitOps => "and the tool creates and runs again each one that is not a hook",
        Ignorable::DeleteHooks => "and leaves whatever its hooks would have cleaned up",
        Ignorable::Managed | Ignorable::Mentioned => "even one that a program still needs",
        _ => "even one whose owner is still running",
    };
    let lasting = format!("from then on the rule takes every such object that is due, {risk}");
    case.edit(name, [format!("or add {} to the ignoreGuards of {name}; that {effect}", guard.name()), lasting])
}

fn unmark(case: &Case, id: Id) -> Vec<String> {
    let marks = case.plan.keep_marks(id);
    if marks.is_empty() {
        return Vec::new();
    }
    let places = marks.iter().map(|marks| match case.plan.snapshot().object(marks.on) {
        keeper if is_a_keeper(&keeper.kind, &keeper.name) => keeper.short(),
        _ => format!("{} from {}", marks.keys.join(" and "), subject(case, marks.on)),
    });
    let effect = effect_of(case, Amendment::Unmark(marks.iter().map(|marks| marks.on).collect()));
    vec![format!("to let it go, remove {}; that {effect}", some_of(places))]
}

fn unpreserve(case: &Case, id: Id, preserve: PreserveId) -> Vec<String> {
    let name = &case.plan.policies().preserve[preserve].name;
    let narrow = format!("to let it go, leave {} out of the match of {name}", subject(case, id));
    let wide = format!("or remove {name}; that {}", effect_of(case, Amendment::DropPreserve(preserve)));
    case.edit(name, [narrow, wide])
}

/// `inside` is the object that is in a system namespace.
fn include(case: &Case, rule: CollectId, inside: Id) -> Vec<String> {
    let Some(namespace) = case.plan.snapshot().object(inside).home() else { return Vec::new() };
    let name = &case.plan.policies().collect[rule].name;
    let effect = effect_of(case, Amendment::Include { rule, namespace: namespace.to_owned() });
    let add =
        format!("to let it go, add {namespace} to namespaces.include in the policy {}; that {effect}", policy_of(name));
    let new_list = format!("if the policy has no such list yet, write [\"*\", {namespace}]");
    case.edit(name, [add, new_list])
}

fn free_from_users(case: &Case, id: Id) -> String {
    let object = case.plan.snapshot().object(id);
    let it = subject(case, id);
    if let Some(record) = &object.marks().helm_record {
        return format!(
            "leave {it} to Helm: uninstall the release {}, or upgrade it with --history-max",
            record.release
        );
    }
    if let Some(because) = &object.usage.always_in_use {
        return format!("leave {it} alone: {because}");
    }
    let users = case.plan.staying_users(id);
    if users.is_empty() {
        return format!("wait until nothing uses {it}");
    }
    let names = some_of(users.iter().map(|user| case.name(*user)));
    let all_were_read = case.plan.snapshot().first_failure().is_none();
    if all_were_read && users.iter().all(|user| has_it_by_a_claim_template(case, *user, &object.name)) {
        let pod = if case.plan.snapshot().catalog.is_dump() { "pod in the dump" } else { "pod" };
        return format!(
            "no {pod} mounts {it}, but {names} will if that replica comes back; if its data is not needed, delete this one claim by hand"
        );
    }
    format!("wait until {it} is no longer used by {names}")
}

fn has_it_by_a_claim_template(case: &Case, user: Id, claim: &str) -> bool {
    let references = &case.plan.policies().references.all;
    let uses = &case.plan.snapshot().object(user).usage.uses;
    let series = claim.rsplit_once('-').map(|(series, _)| series);
    uses.iter().any(|used| references[used.reference].reading == Reading::ClaimTemplate && Some(&*used.name) == series)
}

fn untrack(case: &Case, rule: CollectId, Tracking { tool, is_hook, .. }: &Tracking) -> Vec<String> {
    if *is_hook {
        let by_hand = format!("delete this one by hand: deleting a hook does not make {tool} run it again");
        return [vec![by_hand], ignore(case, rule, Ignorable::GitOps)].concat();
    }
    let again = if case.object.state == RunState::NotARun { "create it again" } else { "create and run it again" };
    vec![format!(
        "to let it go, remove it from what {tool} applies; if it is deleted any other way, {tool} can {again}"
    )]
}

fn unmention(case: &Case, rule: CollectId, id: Id, user: Id) -> Vec<String> {
    let wait = format!(
        "wait until {} no longer names {}; if that is only by chance, delete this one by hand",
        case.name(user),
        subject(case, id)
    );
    [vec![wait], ignore(case, rule, Ignorable::Mentioned)].concat()
}

fn free_dependent(case: &Case, rule: CollectId, dependent: Id, obstacle: Obstacle) -> Vec<String> {
    let name = case.name(dependent);
    match obstacle {
        Obstacle::MarkedOrPreserved | Obstacle::PreservedButYields => {
            let preserved = case.plan.preserved_by(dependent).map(|preserve| unpreserve(case, dependent, preserve));
            unmark(case, dependent).into_iter().chain(preserved.into_iter().flatten()).collect()
        }
        Obstacle::Unfinished => {
            vec![format!(
                "wait until {name} has finished; if that is stuck and its work is not needed, delete {name} by hand"
            )]
        }
        Obstacle::InUse(_) | Obstacle::AlwaysInUse => vec![free_from_users(case, dependent)],
        Obstacle::Mentioned(user) => unmention(case, rule, dependent, user),
        Obstacle::BoundClaim => vec![
            format!(
                "if the data in {name} is not needed, delete that claim; to keep the data, remove the claim's ownerReferences"
            ),
            "or match this object with a rule of your own that has a higher priority, and no spareBoundClaims".into(),
        ],
        Obstacle::NoticePending => {
            let end = case.plan.notice(dependent).map(|notice| notice.ends).or(case
                .plan
                .snapshot()
                .object(dependent)
                .stamps()
                .delete_after);
            let end = end.map(|end| format!(", at {end}")).unwrap_or_default();
            vec![format!("wait until the notice of {name} has run out{end}")]
        }
        Obstacle::Evidence(stamped) => wait_for_the_record(case, stamped),
        Obstacle::InTheRecycleBin => vec![WAIT_FOR_THE_BIN.into()],
        Obstacle::OutOfScope => vec![format!("run without -n, so that kube-gc can judge {name} too")],
        Obstacle::InSystemNamespace(_) => include(case, rule, dependent),
    }
}
