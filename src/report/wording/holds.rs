//! Why a guard holds an object.

use super::doubts;
use crate::object::helm::Listed;
use crate::object::{Due, Object, Tracking, known};
use crate::plan::guards::*;
use crate::plan::{Plan, Stray, path_of_mention};
use crate::policy::{PreserveId, builtin_with_a_lifecycle_for};
use crate::printable::with_long_values_cut;
use crate::snapshot::Id;

/// `id` is the object that is held.
pub fn hold(plan: &Plan, id: Id, hold: &Hold) -> String {
    let snapshot = plan.snapshot();
    let object = snapshot.object(id);
    let now = snapshot.now;
    match hold {
        Hold::Terminating(_) => "it is already being deleted".into(),
        Hold::MarkedKeep(MarkedKeep { above: None }) => {
            with_long_values_cut(&format!("it has {}", object.marks().own_keep(now).unwrap_or_default()))
        }
        Hold::MarkedKeep(MarkedKeep { above: Some(keeper) })
            if object.release().is_some() && snapshot.object(*keeper).kind.is(known::CONFIG_MAP) =>
        {
            format!("{} keeps it", snapshot.object(*keeper).short())
        }
        Hold::MarkedKeep(MarkedKeep { above: Some(above) }) => {
            let above = snapshot.object(*above);
            let whose = if above.kind.is(known::VOLUME) { "its volume " } else { "" };
            with_long_values_cut(&format!(
                "{whose}{} has {}",
                above.short(),
                above.marks().own_keep(now).unwrap_or_default()
            ))
        }
        Hold::Preserved(Preserved { rule, .. }) => preserved(plan, object, *rule),
        Hold::SystemNamespace(_) => format!(
            "{} is a system namespace, and the policy does not name it in namespaces.include",
            object.home().unwrap_or_default()
        ),
        Hold::Active(_) if object.release().is_some() => {
            "Helm is installing, upgrading, rolling back or removing it".into()
        }
        Hold::Active(_) => "it has not finished".into(),
        Hold::ActiveOwner(ActiveOwner(run)) => {
            format!("it belongs to {}, which has not finished", snapshot.object(*run).short())
        }
        Hold::UnknownOwner(UnknownOwner { owner, .. }) => {
            let owner = snapshot.owner_ref(*owner);
            let remedy = match builtin_with_a_lifecycle_for(&owner.kind) {
                Some(policy) => format!("Load builtin:{policy}, or declare a lifecycle"),
                None => format!("Declare a lifecycle for {}", owner.kind),
            };
            format!("it belongs to {owner}, and kube-gc cannot tell whether that has finished. {remedy}")
        }
        Hold::InUse(InUse::By(user)) => format!("it is in use by {}", user_name(object, snapshot.object(*user))),
        Hold::InUse(InUse::Always) => match &object.marks().helm_record {
            Some(record) => format!("it is a record of the Helm release {}", record.release),
            None => object.usage.always_in_use.clone().unwrap_or_default().into(),
        },
        Hold::InUse(InUse::ByItsOwner) => "it has an owner, so it never counts as unused".into(),
        Hold::InUse(InUse::ByItsManager) => {
            format!(
                "{} manages it, so it never counts as unused",
                object.idle_facts().managed_by.as_deref().unwrap_or("a tool")
            )
        }
        Hold::InUse(InUse::Recorded) => "its condition Unused says that a pod uses it".into(),
        Hold::InUse(InUse::Unseen) => "it has no selector, so kube-gc cannot see whether it is used".into(),
        Hold::GitOps(GitOps { member: None }) => object.marks().tracking.as_ref().map(tracked).unwrap_or_default(),
        Hold::GitOps(GitOps { member: Some(member) }) => {
            let member = snapshot.object(*member);
            let tool = member.marks().tracking.as_ref().map_or("another tool", |it| &it.tool);
            format!("{tool} manages its member {}, and would create it again", member.short())
        }
        Hold::DeleteHooks(_) => "its chart has a pre-delete or post-delete hook, and kube-gc runs no hooks".into(),
        Hold::Managed(_) => {
            let label = object.idle_facts().claimed_by.as_deref().unwrap_or_default();
            format!("its label {label} says that a program needs it, so it never counts as unused")
        }
        Hold::Mentioned(Mentioned(user)) => format!("it {}", mentioned(plan, object, snapshot.object(*user))),
        Hold::Cascade(Cascade::StrayMember { listed, why }) => stray_member(plan, object, *listed, *why),
        Hold::Cascade(Cascade::Dependent { id: dependent, obstacle }) => {
            in_the_way(plan, snapshot.object(*dependent), *obstacle)
        }
        Hold::Undetermined(Undetermined(doubt)) => doubts::doubt(plan, doubt),
        Hold::RecycleBin(_) => in_the_bin(object),
        Hold::Evidence(Evidence(stamped)) => format!("it {}", shows(snapshot.object(*stamped))),
        Hold::Promised(Promised(date)) => format!("its notice says that it stays until {date}"),
    }
}

/// `preserved by spark/recent-drivers for another 6d`.
fn preserved(plan: &Plan, object: &Object, rule: PreserveId) -> String {
    let rule = &plan.policies().preserve[rule];
    let now = plan.snapshot().now;
    let among = match rule.last.as_ref().map(|last| last.count) {
        None => String::new(),
        Some(1) => ", as the newest".to_owned(),
        Some(count) => format!(", as one of the {count} newest"),
    };
    match object.aged_since().map(|start| rule.period.after(start)) {
        Some(Due::At(end)) => format!("it is preserved by {} for another {}{among}", rule.name, end.since(now)),
        Some(Due::Never) => format!("it is preserved by {}{among}", rule.name),
        None => format!("it is preserved by {}", rule.name),
    }
}

fn stray_member(plan: &Plan, release: &Object, listed: u32, why: Stray) -> String {
    let body = plan.snapshot().body_of(release).ok().flatten();
    let Some(Listed { kind, namespace, name, .. }) = body.and_then(|body| body.listed.get(listed as usize)) else {
        return String::new();
    };
    let member = format!("its manifest has {}/{name}", kind.name());
    match why {
        Stray::OfAnotherKind => format!("{member}, and {kind} is not among the rule's members"),
        Stray::InAnotherNamespace if !plan.snapshot().catalog.is_namespaced(kind) => {
            format!("{member}, which is cluster-scoped and so outside the limit of the rule's file")
        }
        Stray::InAnotherNamespace => {
            format!("{member} in another namespace, {}", namespace.as_deref().unwrap_or_default())
        }
        Stray::ClusterScoped => format!("{member}, which is cluster-scoped and so outside -n"),
    }
}

fn in_the_way(plan: &Plan, dependent: &Object, obstacle: Obstacle) -> String {
    let state = match obstacle {
        Obstacle::MarkedOrPreserved if dependent.usage.volume.is_some() => {
            "has a keep mark, on itself or its volume, or is preserved by a rule"
        }
        Obstacle::MarkedOrPreserved => "has a keep mark or is preserved by a rule",
        Obstacle::Unfinished => "has not finished",
        Obstacle::InUse(user) => &format!("is in use by {}", user_name(dependent, plan.snapshot().object(user))),
        Obstacle::AlwaysInUse => "is in use",
        Obstacle::Mentioned(user) => &mentioned(plan, dependent, plan.snapshot().object(user)),
        Obstacle::Evidence(stamped) => &shows(plan.snapshot().object(stamped)),
        Obstacle::InTheRecycleBin => "is in the recycle bin",
        Obstacle::BoundClaim => "is bound to a disk, which the rule spares",
        Obstacle::NoticePending => {
            return format!("{} would go with it, and its notice has not run out", dependent.short());
        }
        Obstacle::OutOfScope => "is outside the namespaces given with -n",
        Obstacle::InSystemNamespace(_) => "is in a system namespace",
        Obstacle::PreservedButYields => "is preserved",
    };
    format!("{} would go with it, and {state}", dependent.short())
}

pub fn in_the_bin(volume: &Object) -> String {
    let until = volume.stamps().in_the_bin.as_ref().map(|stay| format!(" until {}", stay.until)).unwrap_or_default();
    format!("it is in the recycle bin{until}, and deleting it would leave its disk behind")
}

fn shows(stamped: &Object) -> String {
    let what = if stamped.kind.is(known::NAMESPACE) { "deploy in" } else { "use of" };
    format!("shows the last {what} {}, and the installation that stamped that has yet to record this", stamped.short())
}

/// `is named by VirtualMachine/ledger, at spec.volumes[].claimName`.
fn mentioned(plan: &Plan, object: &Object, user: &Object) -> String {
    let place = path_of_mention(plan.snapshot(), user, object).map(|path| format!(", at {path}")).unwrap_or_default();
    format!("is named by {}{place}", user_name(object, user))
}

/// With its namespace, if that is not the used object's.
fn user_name(used: &Object, user: &Object) -> String {
    if user.namespace() == used.namespace() { user.short() } else { user.label() }
}

fn tracked(Tracking { tool, is_hook, is_a_guess }: &Tracking) -> String {
    let guess = "it has that tool's label, and without managedFields kube-gc cannot tell who set the label";
    match (is_hook, is_a_guess) {
        (false, false) => format!("{tool} would create it again"),
        (false, true) => format!("{tool} may create it again: {guess}"),
        (true, false) => {
            format!(
                "it is a hook that {tool} tracks, so kube-gc leaves it to {tool}. Deleting it would not run it again"
            )
        }
        (true, true) => format!("it is a hook that {tool} may track: {guess}. Deleting it would not run it again"),
    }
}
