//! Which StatefulSet a claim was made for, and whether that may need it again.

use std::collections::{HashMap, HashSet};

use crate::object::{Label, Object, Scaling};
use crate::policy::{PolicySet, Reading};
use crate::snapshot::{Id, Snapshot};

/// A StatefulSet, and the labels that it gives its claims.
type LabelledSet<'a> = (Id, &'a [Label]);

#[derive(Default)]
pub struct Replicas<'a> {
    /// By namespace, and by the name of the claims without their ordinal.
    sets: HashMap<(Option<&'a str>, &'a str), Vec<LabelledSet<'a>>>,
    autoscaled: HashSet<(Option<&'a str>, &'a str)>,
}

impl<'a> Replicas<'a> {
    pub fn new(snapshot: &'a Snapshot, policies: &PolicySet) -> Self {
        let mut replicas = Self::default();
        let ids = policies.counts_replicas().then(|| snapshot.ids()).into_iter().flatten();
        for (id, object) in ids.map(|id| (id, snapshot.object(id))) {
            match object.usage.scaling.as_deref() {
                Some(Scaling::Scales(name)) => _ = replicas.autoscaled.insert((object.namespace(), name)),
                Some(Scaling::Replicas { claim_labels, .. }) => {
                    let uses = object.usage.uses.iter();
                    for template in
                        uses.filter(|it| policies.references.all[it.reference].reading == Reading::ClaimTemplate)
                    {
                        replicas.sets.entry((object.namespace(), &template.name)).or_default().push((id, claim_labels));
                    }
                }
                None => {}
            }
        }
        replicas
    }

    /// The StatefulSets with a template that would make a claim with this name and these labels.
    pub fn sets_of(&self, claim: &Object) -> Vec<Id> {
        let sets = series_and_ordinal(claim).and_then(|(series, _)| self.sets.get(&(claim.namespace(), series)));
        let has_all = |labels: &[Label]| labels.iter().all(|label| claim.labels.as_slice().contains(label));
        sets.into_iter().flatten().filter(|(_, labels)| has_all(labels)).map(|(set, _)| *set).collect()
    }

    /// Zero replicas is how people switch a workload off, and an autoscaler or an operator can scale up at any moment.
    pub fn may_need(&self, set: &Object, claim: &Object) -> bool {
        let (Some(Scaling::Replicas { ordinals, .. }), Some((_, ordinal))) =
            (set.usage.scaling.as_deref(), series_and_ordinal(claim))
        else {
            return true;
        };
        ordinal < ordinals.end
            || ordinals.is_empty()
            || !set.owners.is_empty()
            || self.autoscaled.contains(&(set.namespace(), &set.name))
            || set.usage.uses.iter().any(|used| used.name == *claim.name)
    }
}

/// `data-db` and 3 for `data-db-3`. No StatefulSet makes a `data-db-03`.
pub fn series_and_ordinal(claim: &Object) -> Option<(&str, u64)> {
    let (series, digits) = claim.name.rsplit_once('-')?;
    digits.parse().ok().filter(|ordinal: &u64| ordinal.to_string() == digits).map(|ordinal| (series, ordinal))
}
