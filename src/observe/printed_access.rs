//! What `rbac` prints is held against what the planner really asks for, on the objects of the shipped policies' tests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{WhatToObserve, from_dump};
use crate::object::{AsOf, Filter, Query, known};
use crate::plan::needs::access::{self, Access, Wishes};
use crate::plan::{Waits, reads};
use crate::policy::{self, PolicySet, PolicyTest};
use crate::snapshot::{Entry, Snapshot};

fn policies_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("policies")
}

fn shipped_policies() -> Vec<String> {
    let folders = [policies_folder(), policies_folder().join("optional")];
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    let names = files.map(|file| format!("builtin:{}", file.file_stem().unwrap().display()));
    names.chain(["builtin:default".to_owned()]).collect()
}

/// The reads that count on `rbac`, and the namespaces given as `-n`: all that the objects are in, or none.
fn granted_reads(policies: &PolicySet, test: &PolicyTest) -> [(Vec<String>, Vec<Query>); 2] {
    let sets = &[policies];
    let survey = WhatToObserve { at: AsOf::Time(test.at), ..WhatToObserve::new(sets, &[]) };
    let (observation, rest) = from_dump(&test.objects, &test.inline_objects, survey).unwrap().remove(0);
    let whole = observation.snapshot;
    let entries: Vec<Arc<Entry>> =
        whole.ids().map(|id| whole.entry(id).clone()).chain(rest.into_iter().map(Arc::new)).collect();
    let homes: BTreeSet<_> = entries.iter().filter_map(|entry| entry.object.home()).map(str::to_owned).collect();
    [Vec::new(), Vec::from_iter(homes)].map(|namespaces| {
        let mut snapshot = Snapshot::new(test.at, whole.catalog.clone(), &namespaces);
        let mut granted = Vec::new();
        while let reads @ [_, ..] = &reads::next(&snapshot, policies, Waits::AsTheyAre)[..] {
            for read in reads {
                let found = entries.iter().filter(|entry| read.query.finds(&entry.object));
                snapshot.record(read.clone(), Ok(found.cloned().collect()));
                granted.push(read.query.clone());
            }
            snapshot.settle(policies);
        }
        (namespaces, granted)
    })
}

/// A run that deletes also watches each whole list.
fn verbs_for(query: &Query, read_only: bool) -> &'static [&'static str] {
    match query.filter {
        Filter::Name(_) if query.namespace.is_some() || query.kind.namespaced() == Some(false) => &["get"],
        Filter::Body(_) => &["get"],
        Filter::All | Filter::Mentions(_) if !read_only => &["list", "watch"],
        _ => &["list"],
    }
}

/// As Kubernetes' authorizer would answer. To it, a Namespace that is read by name is in itself.
fn allows(access: &Access, verb: &str, query: &Query) -> bool {
    let namespace = match &query.filter {
        Filter::Name(name) if query.kind.is(known::NAMESPACE) => Some(name.clone()),
        _ => query.namespace.clone(),
    };
    let fits = |granted: &str, wanted: &str| granted == "*" || granted == wanted;
    [None, namespace].iter().filter_map(|role| access.get(role)).flatten().any(|(objects, permission)| {
        fits(&objects.group, query.kind.group())
            && fits(&objects.resource, query.kind.plural())
            && objects.names.is_empty()
            && permission.verbs.contains(verb)
    })
}

#[test]
fn covers_every_read_that_a_shipped_policy_counts_on() {
    let mut tests = PolicyTest::load(&[policies_folder().join("tests")]).unwrap();
    tests.sort_by(|a, b| a.objects.cmp(&b.objects));
    tests.dedup_by(|a, b| a.objects == b.objects);
    let mut refused = BTreeSet::new();
    let mut seen = BTreeSet::new();
    for name in shipped_policies() {
        let policies = policy::load(std::slice::from_ref(&name)).unwrap().policies;
        for (namespaces, queries) in tests.iter().flat_map(|test| granted_reads(&policies, test)) {
            for read_only in [false, true] {
                let wishes = Wishes { namespaces: namespaces.clone(), read_only, ..Wishes::default() };
                let access = access::needed(&policies, &wishes);
                for query in &queries {
                    let missing = verbs_for(query, read_only).iter().filter(|verb| !allows(&access, verb, query));
                    refused.extend(missing.map(|verb| format!("{name} -n {namespaces:?}: no {verb} to {query}")));
                }
            }
            seen.extend(queries.iter().map(|query| query.kind.name().to_owned()));
        }
    }
    assert_eq!(refused, BTreeSet::new());
    // The objects must lead past the first lists: to an owner, a template, and a user of what has no owner.
    for kind in ["JobSet", "StatefulSet", "PodTemplate", "RoleBinding"] {
        assert!(seen.contains(kind), "no policy came to read {kind}");
    }
}

/// Each permission that has `watch` in the role with no wildcard, as `NAMESPACE/RESOURCE`, with `*` for the ClusterRole.
fn watched(policy: &str, wishes: &Wishes) -> BTreeSet<String> {
    let tolerated_unread = ["*".parse().unwrap()].into_iter().collect();
    let access = access::needed(&PolicySet { tolerated_unread, ..policy::from_texts(&[policy.to_owned()]) }, wishes);
    let in_roles = access.iter().flat_map(|(role, permissions)| {
        let watched = permissions.iter().filter(|(_, permission)| permission.verbs.contains("watch"));
        watched.map(move |(objects, _)| format!("{}/{}", role.as_deref().unwrap_or("*"), objects.resource))
    });
    in_roles.collect()
}

const OWNERS_ELSEWHERE: &str = "
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata: {name: p}
spec:
  collect:
    - name: left-behind
      match: {kinds: [Job], names: [migrate]}
      orphaned: {minAge: 1h}
      owners:
        - {helmRelease: ops/shop}
        - {kinds: [Deployment], named: ops/shop}
        - {kinds: [ClusterRole], named: shop}
";

#[test]
fn has_no_watch_for_what_is_read_by_name_or_by_label() {
    let narrowed = watched(OWNERS_ELSEWHERE, &Wishes { namespaces: vec!["ci".into()], ..Wishes::default() });
    assert!(narrowed.contains("ci/jobs") && narrowed.contains("ci/deployments"));
    assert!(narrowed.iter().all(|it| it.starts_with("ci/") && it != "ci/namespaces"), "{narrowed:?}");

    let everywhere = watched(OWNERS_ELSEWHERE, &Wishes::default());
    assert!(everywhere.contains("*/namespaces") && everywhere.contains("*/clusterroles"));
    assert!(!everywhere.contains("*/secrets") && !everywhere.contains("*/configmaps"), "{everywhere:?}");
}

#[test]
fn has_no_watch_when_read_only() {
    assert_eq!(watched(OWNERS_ELSEWHERE, &Wishes { read_only: true, ..Wishes::default() }), BTreeSet::new());
}
