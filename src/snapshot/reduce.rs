//! Reduces an object's JSON to an entry. The object itself is not kept.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::entry::{Body, Extras, MainExits, RecordParts};
use super::interest::{Interest, LocalInterest};
use super::interner::Interner;
use super::{Cause, Doubt, Entry, Match, Target};
use crate::object::helm::PackedBody;
use crate::object::wire::{Envelope, Item, Reference};
use crate::object::{
    Catalog, Filter, Holding, Kind, Label, LabelSource, Labels, Marks, Mentions, Object, OwnerRef, Query, Resource,
    RunState, Scaling, Shared, Time, Usage, WhyUnknown, known, pod, service_selector, storage,
};
use crate::policy::{Miss, PolicySet, Subject};

pub struct Reducer<'p> {
    policies: &'p PolicySet,
    catalog: Catalog,
    now: Time,
    label_keys: BTreeSet<&'p str>,
    annotation_keys: BTreeSet<&'p str>,
    by_kind: HashMap<Kind, Rc<Interest<'p>>>,
    kinds: HashMap<String, HashMap<String, Kind>>,
    labels: Interner<Label>,
    label_sets: Interner<Shared<[Label]>>,
    owners: Interner<Shared<[OwnerRef]>>,
    namespaces: Interner<Shared<str>>,
    matches: Interner<Shared<[Match]>>,
    usages: Interner<Arc<Usage>>,
    holdings: Interner<Arc<Holding>>,
    pub focus: Option<Focus>,
}

/// Collects, for the objects of one name, which keys of each rule do not hold.
#[derive(Default)]
pub struct Focus {
    pub name: String,
    pub misses: HashMap<(Kind, Option<String>, Target), Vec<Miss>>,
}

impl<'p> Reducer<'p> {
    pub fn new(policies: &'p PolicySet, catalog: &Catalog, now: Time) -> Self {
        Self {
            policies,
            catalog: catalog.clone(),
            now,
            label_keys: policies.label_keys(),
            annotation_keys: policies.annotation_keys(),
            by_kind: HashMap::new(),
            kinds: HashMap::new(),
            labels: Interner::default(),
            label_sets: Interner::default(),
            owners: Interner::default(),
            namespaces: Interner::default(),
            matches: Interner::default(),
            usages: Interner::default(),
            holdings: Interner::default(),
            focus: None,
        }
    }

    /// Whether a metadata-only read would leave out something that planning needs, or the size of a disk.
    pub fn needs_body(&mut self, kind: &Kind) -> bool {
        self.interest(kind).needs_body
    }

    /// An item from a server. One that is malformed but has a name becomes an entry that holds
    /// itself and its owners back. Without a name, the whole read is unsound.
    pub fn item(&mut self, resource: &Resource, item: &Item) -> Result<Entry, String> {
        let parsed = item.envelope.as_ref().and_then(|envelope| self.reduce(resource, envelope, item.json).ok());
        // Some aggregated APIs give neither a UID nor a version. Only an object that a rule may take needs them.
        let is_only_looked_at = resource.kind.is_custom() && self.interest(&resource.kind).rules.is_empty();
        let deletable = |entry: &Entry| {
            is_only_looked_at || (!entry.object.uid.is_empty() && !entry.object.resource_version.is_missing())
        };
        let identified =
            |entry: &Entry| !entry.object.name.is_empty() && entry.object.namespace.is_some() == resource.namespaced;
        let entry = parsed.filter(deletable).or_else(|| self.salvage(resource, item.json));
        entry.filter(identified).ok_or_else(|| "an item is too malformed to tell which object it is".into())
    }

    /// The same, with what else the query asks of the item.
    pub fn answer(&mut self, query: &Query, resource: &Resource, item: &Item) -> Result<Entry, String> {
        let entry = self.item(resource, item)?;
        Ok(match &query.filter {
            Filter::Body(_) => entry.with_its_body_decoded(item.json),
            _ => entry.with_mentions(self.mentions(query, resource, item)),
        })
    }

    /// `None` unless the query is a search, and the item mentions something that is sought.
    pub fn mentions(&self, query: &Query, resource: &Resource, item: &Item) -> Option<Box<Mentions>> {
        let Filter::Mentions(sought) = &query.filter else { return None };
        let mentions = self.policies.references.mentions(&resource.kind, item.json, Some(sought));
        (!mentions.is_empty()).then(|| Box::new(mentions))
    }

    pub fn reduce(&mut self, resource: &Resource, envelope: &Envelope, json: &str) -> serde_json::Result<Entry> {
        let kind = &resource.kind;
        let metadata = &envelope.metadata;
        let namespace = match &*metadata.namespace {
            _ if !resource.namespaced => None,
            "" => self.catalog.is_dump().then_some("default"),
            namespace => Some(namespace),
        };
        let subject = Subject { resource, namespace, envelope, json, now: self.now };
        let interest = self.interest(kind);
        let owners: Vec<_> = metadata.owner_references.iter().map(|reference| self.owner(reference)).collect();
        let owner_kinds: Vec<_> = owners.iter().map(|owner| owner.kind.clone()).collect();
        let local = interest.within(subject.home());
        let pod_status = kind.is(known::POD).then(|| pod::Status::of(envelope)).transpose()?;
        let (state, main_exits) = self.progress(&subject, pod_status.as_ref())?;
        let mut usage = self.usage(&subject, &local, &owner_kinds, &state)?;
        if interest.has_to_do_with_scaling {
            usage.scaling = Scaling::of(kind, envelope)?.map(Box::new);
        }
        if let Some(status) = pod_status.as_ref().filter(|_| owner_kinds.iter().any(|owner| owner.is(known::JOB))) {
            usage.lingering_container = status.lingering_container().map(Box::from);
        }
        let usage = self.usages.share_owned(usage);
        let holding = Holding::of(kind, envelope, &state).map(|holding| self.holdings.share_owned(holding));
        let tracking = self.policies.recreators.tracking(&subject, local.is_run);
        let retentions = self.policies.retentions.of(&subject, &owner_kinds, &state)?;
        // A Service may select a live pod by any of its labels, and any owner may take a Service along.
        let all_labels = kind.is(known::NAMESPACE)
            || usage.is_live_pod
            || (kind.is(known::CLAIM) && self.policies.counts_replicas())
            || (interest.is_selectable_when_unowned && owners.is_empty());
        // A wait that has a Job's name holds it by that. Labels that differ for each Job would double its memory.
        let repeats_the_identity = |key, value| {
            known::LABELS_OF_EVERY_JOB.contains(&key) && (value == &*metadata.name || value == &*metadata.uid)
        };
        let labels = metadata.labels.iter().filter(|&(key, value)| {
            all_labels
                || self.label_keys.contains(key)
                || (interest.is_always_selectable && !repeats_the_identity(key, value))
        });
        let annotations = self.annotation_keys.iter().filter_map(|key| Some((key, metadata.annotations.label(key)?)));
        let annotations = annotations.map(|(key, value)| Label::new(&Labels::key_for_annotation(key), value));
        let labels: Vec<_> = labels.map(|(key, value)| Label::new(key, value)).chain(annotations).collect();
        let matches = self.matches.share(&local.matches(&subject, &owner_kinds)[..]);
        let mut idle = interest.idle.facts(self.policies, &subject, &matches, local.is_run)?;
        if self.policies.is_for_a_survey && state == RunState::Unfinished {
            idle.unready_since = pod_status.as_ref().and_then(pod::Status::unready_since);
        }
        self.note_misses(&interest, &subject, &owner_kinds);
        let main_exits =
            (!main_exits.is_empty()).then(|| MainExits { by_phase: state.clone(), by_lifecycle: main_exits.into() });
        let object = Object {
            kind: kind.clone(),
            namespace: namespace.map(|namespace| self.namespaces.share(namespace)),
            name: (*metadata.name).into(),
            uid: (*metadata.uid).into(),
            resource_version: (*metadata.resource_version).into(),
            created: metadata.creation_timestamp.0,
            terminating: metadata.deletion_timestamp.is_some(),
            has_finalizers: !metadata.finalizers.is_empty(),
            has_orphan_finalizer: metadata.finalizers.iter().any(|finalizer| &**finalizer == "orphan"),
            owners: self.owners.share(&owners[..]),
            state,
            labels: self.share_labels(labels),
            marks: Marks::read(kind, metadata, tracking, retentions, idle),
            usage,
            holding,
        };
        let record =
            match object.marks().helm_record.as_ref().filter(|it| interest.makes_up_releases && !it.release.is_empty())
            {
                Some(record) => Some(Box::new(self.record_parts(&record.release, kind, json)?)),
                None => None,
            };
        Ok(Entry { object, matches, extras: Extras { main_exits, record, mentions: None }.unless_empty() })
    }

    /// Rules see a release as its newest record's metadata, under the release's name.
    fn record_parts(&mut self, release: &str, store: &Kind, json: &str) -> serde_json::Result<RecordParts> {
        #[derive(serde::Deserialize)]
        struct Record {
            metadata: serde_json::Map<String, Json>,
        }
        let Record { mut metadata } = serde_json::from_str(json)?;
        metadata.insert("name".into(), release.into());
        metadata.remove("resourceVersion");
        let resource = Resource::assumed(&self.kind("helm.sh/v1", known::RELEASE.1));
        let seen = json!({"metadata": metadata}).to_string();
        let as_a_release = self.reduce(&resource, &serde_json::from_str(&seen)?, &seen)?;
        Ok(RecordParts {
            as_a_release,
            body: self.catalog.is_dump().then(|| Body::Packed(PackedBody::of(store, json))),
        })
    }

    /// The object's state, and the states that the Pod lifecycles would give it.
    fn progress(
        &self,
        subject: &Subject,
        pod_status: Option<&pod::Status>,
    ) -> serde_json::Result<(RunState, Vec<(usize, RunState)>)> {
        let envelope = subject.envelope;
        let mut exits = Vec::new();
        let Some(status) = pod_status else { return Ok((self.policies.lifecycles.state(subject)?, exits)) };
        for (index, main) in self.policies.lifecycles.main_containers.iter().enumerate() {
            let selected = main.selector.as_ref().is_none_or(|selector| selector.matches(&envelope.metadata.labels));
            if selected && subject.namespace.is_some_and(|namespace| main.scope.admits_name(namespace)) {
                let spec = pod::Spec::of(envelope)?;
                let names = main.container.among(&spec).into_iter();
                exits.extend(names.filter_map(|name| Some((index, status.state_by_container(envelope, &spec, name)?))));
            }
        }
        Ok((status.state(envelope)?, exits))
    }

    /// `state` is by a pod's phase: a sidecar still uses what the pod mounts.
    fn usage(
        &mut self,
        subject: &Subject,
        interest: &LocalInterest,
        owners: &[Kind],
        state: &RunState,
    ) -> serde_json::Result<Usage> {
        let kind = &subject.resource.kind;
        let has_finished = state.outcome().is_some();
        let mut usage = interest.referrer.usage(subject, owners, has_finished)?;
        usage.is_live_pod = kind.is(known::POD) && !has_finished;
        if kind.is(known::SERVICE) {
            usage.selects = service_selector(subject.envelope)?.iter().map(|label| self.labels.share(label)).collect();
        }
        if kind.is(known::CLAIM) {
            let (volume, is_bound) = storage::binding(subject.envelope)?;
            usage.volume = volume;
            usage.holds_lasting_data =
                is_bound && !owners.is_empty() && !self.policies.kinds.is_a_scratch_claim(subject, owners);
        }
        Ok(usage)
    }

    /// Keeps the identity, the owners and, as far as they can be read, the labels and what the object uses.
    fn salvage(&mut self, resource: &Resource, json: &str) -> Option<Entry> {
        let whole: Json = serde_json::from_str(json).ok()?;
        let mut attempt = |keys: &[&str], spec: &Json| {
            let metadata: Json = keys.iter().map(|key| (*key, whole["metadata"][key].clone())).collect();
            let json = json!({"metadata": metadata, "spec": spec}).to_string();
            self.reduce(resource, &serde_json::from_str(&json).ok()?, &json).ok()
        };
        let keys = ["name", "namespace", "uid", "ownerReferences", "labels"];
        let with_spec = attempt(&keys, &whole["spec"]);
        let has_its_spec = with_spec.is_some();
        let mut entry = with_spec.or_else(|| attempt(&keys[..4], &Json::Null))?;
        let interest = self.interest(&resource.kind).within(entry.object.home());
        let is_usage_whole = has_its_spec && interest.referrer.looks_only_at_the_spec();
        if interest.referrer.refers_to_others() && !is_usage_whole {
            entry.object.usage = Arc::new(Usage { may_use_anything: Some("is malformed"), ..Usage::default() });
        }
        let cause = Doubt::from(Cause::Malformed);
        entry.matches = interest.targets().map(|target| Match { target, doubt: Some(cause.clone()) }).collect();
        entry.object.state = RunState::unknown(WhyUnknown::Malformed);
        entry.change_extras(|extras| extras.main_exits = None);
        Some(entry)
    }

    fn note_misses(&mut self, interest: &Interest, subject: &Subject, owners: &[Kind]) {
        let Some(focus) = self.focus.as_mut().filter(|focus| focus.name == subject.name()) else { return };
        for (target, _, matcher) in &interest.rules {
            let key = (subject.resource.kind.clone(), subject.namespace.map(str::to_owned), *target);
            focus.misses.insert(key, matcher.misses(subject, owners));
        }
    }

    fn owner(&mut self, reference: &Reference) -> OwnerRef {
        OwnerRef {
            kind: self.kind(&reference.api_version, &reference.kind),
            name: (*reference.name).into(),
            uid: (*reference.uid).into(),
            controller: reference.controller == Some(true),
        }
    }

    /// The kind as the cluster has it, shared among all who name it.
    pub fn kind(&mut self, api_version: &str, name: &str) -> Kind {
        if let Some(kind) = self.kinds.get(api_version).and_then(|kinds| kinds.get(name)) {
            return kind.clone();
        }
        let guess = Kind::from_api_version(api_version, name);
        let kind = self.catalog.get(&guess).map_or(guess, |resource| resource.kind.clone());
        self.kinds.entry(api_version.to_owned()).or_default().insert(name.to_owned(), kind.clone());
        kind
    }

    fn share_labels(&mut self, mut labels: Vec<Label>) -> Labels {
        for label in &mut labels {
            *label = self.labels.share(&*label);
        }
        self.label_sets.share(&labels[..]).into()
    }

    fn interest(&mut self, kind: &Kind) -> Rc<Interest<'p>> {
        self.by_kind.entry(kind.clone()).or_insert_with(|| Rc::new(Interest::new(self.policies, kind))).clone()
    }
}
