//! What a deletion rests on besides the object itself.
//!
//! A precondition guards only the object that is deleted. Its owners can come back to life, or
//! appear, without its resourceVersion changing, and so can a run that is left to go with it.

use std::collections::{BTreeMap, BTreeSet};

use crate::object::{Filter, Query};
use crate::plan::Plan;
use crate::snapshot::Id;

/// With more runs of one kind below an owner, one list is quicker than a read of each.
const MOST_READS_BY_NAME: usize = 100;

/// The reads that find those objects, each once.
pub fn of(plan: &Plan, id: Id) -> Vec<Query> {
    let mut queries = runs_below(plan, id);
    queries.extend(plan.reads_of_owners(id));
    queries.into_iter().collect()
}

/// The due runs that have no request of their own, and so no precondition.
fn runs_below(plan: &Plan, id: Id) -> BTreeSet<Query> {
    let mut by_list = BTreeMap::<_, Vec<_>>::new();
    for run in plan.goes_with(id).into_iter().filter(|run| plan.is_left_to_its_owner(*run)) {
        let object = plan.snapshot().object(run);
        by_list.entry(Query::new(&object.kind, object.namespace(), Filter::All)).or_default().push(object.query());
    }
    let fewest =
        |(list, by_name): (Query, Vec<Query>)| if by_name.len() > MOST_READS_BY_NAME { vec![list] } else { by_name };
    by_list.into_iter().flat_map(fewest).collect()
}
