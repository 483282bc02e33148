//! What has to be read before there can be verdicts.

use super::decide::further_reads;
use super::needs::{Needs, still_open};
use crate::policy::PolicySet;
use crate::snapshot::{Read, Snapshot};

/// The next reads, in the order in which to do them. Empty once the snapshot is ready to plan on.
pub fn next(snapshot: &Snapshot, policies: &PolicySet) -> Vec<Read> {
    let needs = Needs::of(policies);
    let reads = needs.reads_before_a_plan(snapshot);
    if reads.is_empty() { still_open(snapshot, further_reads(snapshot, policies, &needs)) } else { reads }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::Catalog;
    use crate::policy;

    #[test]
    fn lists_an_object_before_whatever_may_own_use_or_protect_it() {
        let policy = "{apiVersion: kube-gc/v1, kind: RetentionPolicy, metadata: {name: p}, spec: {collect: [{
            name: r, match: {kinds: [Deployment, Secret, Service, ConfigMap], names: [x]}, orphaned: {minAge: 1h},
            owners: [{kinds: [ServiceAccount, Pod], named: x}]}]}}";
        let snapshot = Snapshot::new("2026-03-01T12:00:00Z".parse().unwrap(), Catalog::serving_everything(), &[]);
        let reads = next(&snapshot, &policy::from_texts(&[policy.to_owned()]));
        let kinds: Vec<_> = reads.iter().map(|read| read.query.kind.name()).collect();
        assert_eq!(
            kinds.join(" "),
            "PersistentVolumeClaim Service ConfigMap Secret Pod Job Deployment ServiceAccount Namespace"
        );
    }
}
