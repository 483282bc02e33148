//! What a deletion rests on besides the object itself.
//!
//! A precondition guards only the object that is deleted. Its owners can come back to life, or
//! appear, without its resourceVersion changing, and so can a run that is left to go with it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::object::{Filter, Query};
use crate::plan::Plan;
use crate::snapshot::Id;

/// With more runs of one kind below an owner, one list is quicker than a read of each.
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

    /// The reads that find those objects, each once.
    pub fn of(&self, id: Id) -> Vec<Query> {
        let mut queries = runs_below(self.plan, id);
        let owners = self.plan.reads_of_owners(id, MOST_GENERATIONS);
        queries.extend(owners.queries);
        // An upgrade starts by writing a new record, before it touches any member.
        let release = self.plan.snapshot().object(self.plan.due_release_of(id).unwrap_or(id));
        let revisions = |store| Query::new(store, release.namespace(), Filter::Revisions(release.name.to_string()));
        queries.extend(release.release().map(|newest| revisions(&newest.store)));
        if owners.is_cut_short {
            let lists = self.lists_of_owners();
            let home = self.plan.snapshot().object(id).namespace();
            queries.extend([home, None].iter().filter_map(|home| lists.get(home)).flatten().cloned());
        }
        queries.into_iter().collect()
    }

    fn lists_of_owners(&self) -> &BTreeMap<Option<&'p str>, BTreeSet<Query>> {
        self.lists_of_owners.get_or_init(|| {
            let snapshot = self.plan.snapshot();
            let mut lists = BTreeMap::<_, BTreeSet<_>>::new();
            for id in snapshot.ids() {
                let whole = self.plan.reads_of_runs_above(id).map(|query| Query { filter: Filter::All, ..query });
                lists.entry(snapshot.object(id).namespace()).or_default().extend(whole);
            }
            lists
        })
    }
}

/// The due runs that have no request of their own, and so no precondition.
fn runs_below(plan: &Plan, id: Id) -> BTreeSet<Query> {
    let mut by_list = BTreeMap::<_, Vec<_>>::new();
    for run in plan.runs_left_to(id) {
        let object = plan.snapshot().object(run);
        by_list.entry(Query::new(&object.kind, object.namespace(), Filter::All)).or_default().push(object.query());
    }
    let fewest =
        |(list, by_name): (Query, Vec<Query>)| if by_name.len() > MOST_READS_BY_NAME { vec![list] } else { by_name };
    by_list.into_iter().flat_map(fewest).collect()
}
