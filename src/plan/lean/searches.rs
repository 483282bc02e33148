//! The narrowest lists that between them show every object that may go now.

use std::collections::BTreeSet;

use crate::object::stamps::{BIN_LABEL, NOTICE_LABEL};
use crate::object::{Filter, Kind, KindName, Phases, Query, Selection, known};
use crate::plan::needs::{lists_in_scope, reads_of_namespaces};
use crate::plan::triggers::{has_ended_long_enough, owners_beside};
use crate::policy::{Collect, Ignorable, PolicySet, Selector, Trigger};
use crate::snapshot::Snapshot;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Search {
    kind: Kind,
    /// In kubectl's form.
    labels: Option<String>,
    /// It may leave out the pods that have not finished.
    is_for_finished_pods: bool,
}

/// What rules match, or for a rule that waits for an owner beside its object, those owners. `None` if it takes every pod.
pub fn for_candidates(scouted: &Snapshot, policies: &PolicySet) -> Option<Vec<Query>> {
    let mut searches = BTreeSet::new();
    for rule in &policies.collect {
        match owners_beside(scouted, rule) {
            None => searches.extend(of_matches(scouted, rule)),
            Some((ttl, _)) if ttl.shortest().is_none() => {}
            Some((_, entries)) => {
                searches.extend(entries.iter().flat_map(|it| of_kinds(scouted, &it.kinds, it.selector.as_ref(), true)));
            }
        }
    }
    // A notice must be withdrawn from an object that its rule no longer finds.
    for name in policies.collect.iter().filter(|rule| rule.notice.is_some()).flat_map(|rule| &rule.matcher.kinds) {
        let kind = scouted.catalog.kind_named(name);
        let labels = Some(NOTICE_LABEL.to_owned());
        searches.insert(Search { kind, labels, is_for_finished_pods: false });
    }
    // So must the stamp of `unusedFor`, and no label shows that.
    for rule in policies.collect.iter().filter(|rule| rule.trigger.is_unused_for()) {
        searches.extend(of_kinds(scouted, &rule.matcher.kinds, None, false));
    }
    // Whether `last` preserves an object depends on the others that the rule matches.
    for matcher in policies.preserve.iter().filter(|rule| rule.last.is_some()).map(|rule| &rule.matcher) {
        searches.extend(of_kinds(scouted, &matcher.kinds, matcher.selector.as_ref(), true));
    }
    searches.retain(|search| !search.kind.is(known::NAMESPACE) && !search.kind.is(known::RELEASE));
    searches.retain(|search| scouted.namespaces.is_empty() || scouted.catalog.is_namespaced(&search.kind));
    let mut queries = reads_of_namespaces(scouted);
    let in_the_bin = Filter::Selected(Box::new(Selection { labels: Some(BIN_LABEL.into()), phases: Phases::Any }));
    queries.extend(policies.keeps_volumes().then(|| Query::new(&Kind::of(known::VOLUME), None, in_the_bin)));
    for search in widest(&searches) {
        for filter in search.filters(policies) {
            if search.kind.is(known::POD) && is_for_every_live_pod(&filter) {
                return None;
            }
            let lists = lists_in_scope(scouted, &search.kind).into_iter();
            queries.extend(lists.map(|list| Query { filter: filter.clone(), ..list }));
        }
    }
    Some(queries)
}

/// What the rules that wait for an owner match, in the namespaces where such an owner ended long enough ago.
pub fn for_dependents(scouted: &Snapshot, policies: &PolicySet) -> Vec<Query> {
    let mut queries = Vec::new();
    for rule in &policies.collect {
        let Some((ttl, entries)) = owners_beside(scouted, rule) else { continue };
        let owners = scouted.ids().map(|id| scouted.entry(id)).filter(|owner| {
            entries.iter().any(|entry| owner.may_own(entry.id))
                && has_ended_long_enough(&owner.object, ttl, rule.notice_horizon(scouted.now))
        });
        let namespaces: BTreeSet<_> = owners.filter_map(|owner| owner.object.namespace()).collect();
        for search in of_matches(scouted, rule) {
            for filter in search.filters(policies) {
                let admitted = namespaces.iter().filter(|namespace| rule.scope.admits_name(namespace));
                let lists = admitted.map(|namespace| Query::new(&search.kind, Some(namespace), filter.clone()));
                queries.extend(lists);
            }
        }
    }
    queries
}

fn of_matches(scouted: &Snapshot, rule: &Collect) -> Vec<Search> {
    let takes_only_the_finished =
        matches!(rule.trigger, Trigger::AfterFinished(_) | Trigger::Threshold(_)) || !rule.ignores(Ignorable::Active);
    of_kinds(scouted, &rule.matcher.kinds, rule.matcher.selector.as_ref(), takes_only_the_finished)
}

fn of_kinds(scouted: &Snapshot, names: &[KindName], selector: Option<&Selector>, only_finished: bool) -> Vec<Search> {
    let search = |kind: Kind| Search {
        labels: selector.map(ToString::to_string),
        is_for_finished_pods: only_finished && kind.is(known::POD),
        kind,
    };
    // A release is known only from all its records, whatever their other labels.
    let records =
        |store| Search { kind: Kind::of(store), labels: Some("owner=helm".into()), is_for_finished_pods: false };
    let searches =
        |kind: Kind| if kind.is(known::RELEASE) { known::HELM_STORES.map(records).into() } else { vec![search(kind)] };
    names.iter().flat_map(|name| searches(scouted.catalog.kind_named(name))).collect()
}

/// Leaves out each search whose objects another finds too.
fn widest(searches: &BTreeSet<Search>) -> impl Iterator<Item = &Search> {
    searches.iter().filter(|search| {
        let wider = [
            Search { labels: None, ..(*search).clone() },
            Search { is_for_finished_pods: false, ..(*search).clone() },
            Search { kind: search.kind.clone(), labels: None, is_for_finished_pods: false },
        ];
        !wider.iter().any(|other| other != *search && searches.contains(other))
    })
}

fn is_for_every_live_pod(filter: &Filter) -> bool {
    match filter {
        Filter::Selected(selection) => selection.labels.is_none() && selection.phases != Phases::Ended,
        _ => true,
    }
}

impl Search {
    /// A pod whose main container has exited has finished, though its phase is still Running.
    fn filters(&self, policies: &PolicySet) -> Vec<Filter> {
        let selected = |labels, phases| Filter::Selected(Box::new(Selection { labels, phases }));
        if !self.is_for_finished_pods {
            return vec![self.labels.clone().map_or(Filter::All, |labels| selected(Some(labels), Phases::Any))];
        }
        let with_a_main_container = policies.lifecycles.main_containers.iter().map(|main| {
            let selectors = self.labels.clone().into_iter().chain(main.selector.as_ref().map(ToString::to_string));
            selected(selectors.reduce(|one, other| format!("{one},{other}")), Phases::Live)
        });
        with_a_main_container.chain([selected(self.labels.clone(), Phases::Ended)]).collect()
    }
}
