//! What a deletion rests on besides the object itself.
//!
//! A precondition guards only the object that is deleted. Its owners can come back to life, or
//! appear, without its resourceVersion changing, and so can a run that is left to go with it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::object::{Filter, Query};
use crate::plan::facts::{closure, helm, owner_query};
use crate::plan::{Ownership, Plan, Timing};
use crate::policy::Link;
use crate::snapshot::{Id, IdSet};

/// With more runs than this to look at, a list is quicker than a read of each.
const MOST_READS_BY_NAME: usize = 100;
/// Real workloads have up to five. With no bound, a chain of owners would cost the square of its length.
const MOST_GENERATIONS: usize = 16;

pub struct Premises<'p> {
    plan: &'p Plan<'p>,
    /// The whole lists that hold every owning run, by the namespace of what they own.
    lists_of_owners: OnceCell<BTreeMap<Option<&'p str>, BTreeSet<Query>>>,
}

impl<'p> Premises<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        Self { plan, lists_of_owners: OnceCell::new() }
    }

    /// The reads that find those objects, or show that they are gone, each once.
    pub fn of(&self, id: Id) -> Vec<Query> {
        let facts = &self.plan.facts;
        let mut queries = self.runs_below(id);
        queries.extend(helm::read_of_revisions(facts.object(self.plan.due_release_of(id).unwrap_or(id))));
        let mut lineage = vec![id];
        let mut has_too_many = false;
        for (rule, timing) in self.plan.timings(id) {
            let Timing::Applies(timer) = timing else { continue };
            let entries = facts.policies.collect[rule].trigger.owners();
            queries.extend(
                entries.iter().filter_map(|entry| facts.links.queries(facts, facts.object(id), entry)).flatten(),
            );
            // Such an owner can be in any namespace, and so outside the lists below.
            let is_anywhere =
                facts.object(id).namespace.is_none() || entries.iter().any(|it| matches!(it.link, Link::Named(_)));
            let most = if is_anywhere { usize::MAX } else { MOST_READS_BY_NAME };
            match timer.owners.witnesses("their owners", |all| self.with_different_owners(all, most.saturating_add(1)))
            {
                few if few.len() <= most => lineage.extend(few),
                _ => has_too_many = true,
            }
        }
        let mut seen = IdSet::from_iter(lineage.iter().copied());
        for _ in 0..MOST_GENERATIONS {
            queries.extend(lineage.iter().flat_map(|member| self.runs_above(*member)));
            lineage = lineage.iter().flat_map(|id| facts.graph.runs_above(*id)).filter(|id| seen.insert(*id)).collect();
        }
        if has_too_many || !lineage.is_empty() {
            let lists = self.lists_of_owners();
            queries.extend(
                [facts.object(id).namespace(), None].iter().filter_map(|home| lists.get(home)).flatten().cloned(),
            );
        }
        queries.into_iter().collect()
    }

    /// Owners with the same ownerReferences lead to the same reads.
    fn with_different_owners(&self, all: &[Id], most: usize) -> Vec<Id> {
        let mut seen = HashSet::new();
        let references = |id: Id| (self.plan.facts.object(id).namespace(), &self.plan.facts.object(id).owners);
        all.iter().copied().filter(|owner| seen.insert(references(*owner))).take(most).collect()
    }

    /// One for each of its ownerReferences that is to a run, or to an owner that is gone.
    fn runs_above(&self, id: Id) -> impl Iterator<Item = Query> {
        let facts = &self.plan.facts;
        facts.object(id).owners.iter().zip(facts.graph.edges(id)).filter_map(move |(owner, edge)| match *edge {
            Ownership::Run(run) => Some(facts.object(run).query()),
            Ownership::Absent => Some(owner_query(facts.snapshot, facts.object(id), owner)),
            _ => None,
        })
    }

    fn lists_of_owners(&self) -> &BTreeMap<Option<&'p str>, BTreeSet<Query>> {
        self.lists_of_owners.get_or_init(|| {
            let mut lists = BTreeMap::<_, BTreeSet<_>>::new();
            for id in self.plan.snapshot().ids() {
                let whole = self.runs_above(id).map(|query| Query { filter: Filter::All, ..query });
                lists.entry(self.plan.snapshot().object(id).namespace()).or_default().extend(whole);
            }
            lists
        })
    }

    /// The due runs that go by this object's request, and so have no precondition. What is below another request is left
    /// to that one.
    fn runs_below(&self, id: Id) -> BTreeSet<Query> {
        let plan = self.plan;
        let follows = |id: &Id| plan.carrier(*id).is_some() && (!plan.is_due(*id) || plan.is_left_to_its_owner(*id));
        let dependents =
            |owner| plan.facts.graph.below(owner).filter(move |_| plan.takes_dependents(owner)).filter(follows);
        let mut by_list = BTreeMap::<_, Vec<_>>::new();
        for run in
            closure(dependents(id), dependents).into_iter().filter(|run| *run != id && plan.is_left_to_its_owner(*run))
        {
            let object = plan.snapshot().object(run);
            by_list.entry(Query::new(&object.kind, object.namespace(), Filter::All)).or_default().push(object.query());
        }
        let fewest = |(list, by_name): (Query, Vec<Query>)| {
            if by_name.len() > MOST_READS_BY_NAME { vec![list] } else { by_name }
        };
        by_list.into_iter().flat_map(fewest).collect()
    }
}
