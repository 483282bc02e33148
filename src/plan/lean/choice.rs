//! Chooses the namespaces to read, from a plan of what was scouted.

use std::collections::BTreeSet;
use std::fmt;

use super::prospects::may_go_by_a_timer;
use crate::plan::{Plan, Unit};
use crate::policy::Per;
use crate::snapshot::{Id, Narrowing};

/// Why no namespace can be left out.
#[derive(Debug, PartialEq)]
pub enum WhyEverything {
    ReadFailed,
    AnyPodMayGo,
    /// With the object's name. It may own objects in any namespace.
    ClusterScoped(String),
    /// With the rule's name.
    ThresholdAtWork(String),
}

pub fn of_namespaces(scouted: &Plan) -> Result<Narrowing, WhyEverything> {
    let snapshot = scouted.snapshot();
    let policies = scouted.policies();
    let mut members = policies.collect.iter().flat_map(|rule| &rule.members);
    let takes_cluster_scoped_members =
        members.any(|name| !snapshot.catalog.is_namespaced(&snapshot.catalog.kind_named(name)));
    let namespace_of = |id: Id| {
        let object = snapshot.object(id);
        let reaches_further = Unit::of(object) == Unit::Release && takes_cluster_scoped_members;
        object.namespace().filter(|_| !reaches_further).ok_or_else(|| WhyEverything::ClusterScoped(object.to_string()))
    };
    let is_stamped = |id: Id| {
        policies.may_have_given_notice(snapshot.object(id)) || policies.may_have_found_unused(snapshot.object(id))
    };
    let due = snapshot.ids().filter(|id| may_go_by_a_timer(scouted, *id) || is_stamped(*id));
    let mut chosen = due.map(namespace_of).collect::<Result<BTreeSet<_>, _>>()?;
    chosen
        .extend(snapshot.ids().filter_map(|id| scouted.namespace_that_may_release(id)).filter(|name| !name.is_empty()));
    for count in scouted.threshold_counts() {
        let rule = &policies.collect[count.rule];
        for group in count.groups.iter().filter(|group| group.len() > count.target) {
            if rule.trigger.threshold().is_some_and(|threshold| Per::spans_namespaces(&threshold.per)) {
                return Err(WhyEverything::ThresholdAtWork(rule.name.clone()));
            }
            chosen.insert(namespace_of(group[0])?);
        }
    }
    // With only some of its objects in view, a `last` would preserve the newest of those.
    let mut rankings = rankings_across_namespaces(scouted);
    while let Some(place) = rankings.iter().position(|ids| ids.iter().any(|id| is_among(scouted, &chosen, *id))) {
        chosen.extend(rankings.swap_remove(place).into_iter().map(namespace_of).collect::<Result<Vec<_>, _>>()?);
    }
    let elsewhere = |group: &Vec<Id>| group.iter().filter(|id| !is_among(scouted, &chosen, **id)).count();
    let counts = scouted.threshold_counts().iter();
    Ok(Narrowing {
        namespaces_in_all: snapshot.namespaces_read(),
        objects_scouted: snapshot.len(),
        counted_elsewhere: counts.map(|it| (it.rule, it.groups.iter().map(elsewhere).max().unwrap_or(0))).collect(),
        namespaces: chosen.iter().map(|name| (*name).to_owned()).collect(),
    })
}

fn is_among(scouted: &Plan, namespaces: &BTreeSet<&str>, id: Id) -> bool {
    scouted.snapshot().object(id).namespace().is_some_and(|namespace| namespaces.contains(namespace))
}

/// The objects of each preserve rule whose `last` counts across namespaces.
fn rankings_across_namespaces(scouted: &Plan) -> Vec<Vec<Id>> {
    let rules = scouted.policies().preserve.iter();
    let ranking = rules.filter(|rule| rule.last.as_ref().is_some_and(|last| Per::spans_namespaces(&last.per)));
    let members =
        |rule| scouted.snapshot().ids().filter(move |id| scouted.preserve_rules_matching(*id).any(|it| it == rule));
    ranking.map(|rule| members(rule.id).collect()).collect()
}

impl fmt::Display for WhyEverything {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ReadFailed => f.write_str("one of its searches failed"),
            Self::AnyPodMayGo => f.write_str("the policies can take a running pod with any labels"),
            Self::ClusterScoped(object) => write!(f, "{object} may go, and may take objects outside one namespace"),
            Self::ThresholdAtWork(rule) => {
                write!(f, "{rule} has objects to delete, and its threshold counts across namespaces")
            }
        }
    }
}
