//! Policies: from YAML to types that cannot be wrong, and the matching of objects against them.

mod builtin;
mod builtin_data;
mod compile;
mod document;
mod expression;
mod form;
mod globs;
mod ids;
mod kinds;
mod labels;
mod lifecycle;
mod limit;
mod lint;
mod main_container;
mod matcher;
mod members;
mod namespace_limit;
mod not_a_policy;
mod notifications;
mod paths;
mod problem;
#[cfg(test)]
mod properties;
mod recreators;
mod references;
mod retention;
mod rule;
mod scalars;
mod selector;
mod sources;
mod subject;
mod test_file;
mod time_source;

use std::collections::{BTreeMap, BTreeSet};

pub use builtin::{BuiltinPolicy, DEFAULT_SET};
pub use globs::RuleGlobs;
pub use ids::{CollectId, PreserveId};
pub use kinds::{KindFacts, KindGlob, KindGlobs};
pub use labels::check_label_key;
pub use lifecycle::{Lifecycles, Nature};
pub use limit::Limit;
pub use matcher::{Matcher, Miss};
pub use notifications::{MessageFormat, Notifications, Occasion, Recipient, SecretSource};
pub use problem::{Problem, Problems, Source};
pub use references::{Reading, Reference, References, Referrer};
pub use rule::{
    Collect, FairAcross, Ignorable, LatestTtl, Link, OrphanAge, OutcomeTtl, OwnerEntry, OwnersTtl, Per, Place,
    Preserve, Propagation, Scope, Threshold, Trigger,
};
pub use selector::Selector;
pub use sources::{builtin_with_a_lifecycle_for, names_in, split_at_its_limit};
pub use subject::Subject;
pub use test_file::{InlineObject, ObjectName, PolicyTest};
pub use time_source::{FoundTime, TimeSource};

use self::recreators::Recreators;
use self::retention::Retentions;
use crate::object::helm::{MANAGED_BY, OWNERSHIP_ANNOTATIONS, Status, is_a_store};
use crate::object::{Kind, KindName, Object, known};

/// Every loaded policy. Rules are sorted by name, so the order of files and rules changes nothing.
#[derive(Default)]
pub struct PolicySet {
    /// The names of the policies, each with the limit of every file that has a policy of that name.
    pub names: BTreeMap<String, Vec<Limit>>,
    /// Nothing of these is among the rules.
    pub stopped: Vec<Stopped>,
    pub collect: Vec<Collect>,
    pub preserve: Vec<Preserve>,
    pub lifecycles: Lifecycles,
    /// Only those that can matter to these rules.
    pub references: References,
    pub recreators: Recreators,
    pub kinds: KindFacts,
    /// From `--tolerate-unread`. Ask [`Self::tolerates_unread`], as some kinds are never covered.
    pub tolerated_unread: KindGlobs,
    /// Empty unless some rule has `deferToOwnTTL`, or heeds another cleaner's marks.
    pub retentions: Retentions,
    /// The targets of `--notify`.
    pub recipients: Vec<Recipient>,
    /// Only for a survey, which groups objects by it.
    pub label_to_keep: Option<String>,
    /// A survey asks for facts that no verdict rests on.
    pub is_for_a_survey: bool,
}

/// A path with a limit whose files have mistakes. What they meant to preserve is not known, so nothing within the limit goes.
pub struct Stopped {
    pub path: String,
    pub limit: Limit,
    pub problems: Vec<Problem>,
}

/// A set of policies with no mistakes, and the doubts about rules that can never fire.
pub struct Loaded {
    pub policies: PolicySet,
    pub warnings: Vec<Problem>,
}

/// Reads each `-p` argument. Any mistake refuses the whole set.
pub fn load(arguments: &[String]) -> Result<Loaded, Problems> {
    load_with(arguments, [])
}

/// The same, but a mistake in a path that has a limit stops only that path, if any policy is left.
pub fn load_what_is_sound(arguments: &[String]) -> Result<Loaded, Problems> {
    let mut problems = Problems::default();
    let loaded = compile::policies(sources::gather(arguments, &mut problems), problems)?;
    if loaded.policies.names.is_empty() { loaded.if_none_is_stopped() } else { Ok(loaded) }
}

impl Loaded {
    fn if_none_is_stopped(self) -> Result<Self, Problems> {
        match self.policies.stopped.is_empty() {
            true => Ok(self),
            false => Err(self.policies.stopped.into_iter().flat_map(|stopped| stopped.problems).collect()),
        }
    }
}

/// The files that one `-p` argument names, or the built-in policies.
pub fn sources_of(argument: &str) -> Result<Vec<Source>, Problems> {
    let mut problems = Problems::default();
    let sources = sources::gather(&[argument.to_owned()], &mut problems).sources;
    if problems.is_empty() { Ok(sources) } else { Err(problems) }
}

/// As [`load`], with policies that no argument can name.
pub fn load_with(arguments: &[String], further: impl IntoIterator<Item = Source>) -> Result<Loaded, Problems> {
    let mut problems = Problems::default();
    let mut gathered = sources::gather(arguments, &mut problems);
    gathered.sources.extend(further);
    compile::policies(gathered, problems)?.if_none_is_stopped()
}

/// The names of the policies that these `-p` arguments load from the program itself, and not from a file.
pub fn builtin_policies(arguments: &[String]) -> Vec<String> {
    let builtin: Vec<_> = arguments.iter().filter(|argument| argument.starts_with("builtin:")).cloned().collect();
    let sources = sources::gather(&builtin, &mut Problems::default()).sources;
    sources.iter().filter_map(|source| Some(source.name.strip_prefix("builtin:")?.to_owned())).collect()
}

#[cfg(test)]
pub fn from_texts(texts: &[String]) -> PolicySet {
    let gathered = sources::Gathered::of(texts.iter().map(|text| Source::new("test", text.clone())));
    compile::policies(gathered, Problems::default()).map(|loaded| loaded.policies).unwrap()
}

#[cfg(test)]
pub fn from_texts_and_limited(texts: &[String], limited: &[String], namespace: &str) -> PolicySet {
    let source = |text: &String| Source::new("test", text.clone());
    let mut gathered = sources::Gathered::of(texts.iter().map(source));
    gathered.limited_paths.push(sources::LimitedPath {
        path: "team".into(),
        limit: Limit::new(&[namespace.to_owned()], &[]).unwrap(),
        sources: limited.iter().map(source).collect(),
        problems: Problems::default(),
    });
    compile::policies(gathered, Problems::default()).unwrap().policies
}

#[cfg(test)]
pub fn recipients_from_text(text: &str) -> Vec<Recipient> {
    Notifications::read(&Source::new("test", text), &mut Problems::default()).unwrap().recipients
}

pub fn policy_schema() -> serde_json::Value {
    form::schema_of::<document::PolicyDocument>("A kube-gc retention policy")
}

pub fn test_schema() -> serde_json::Value {
    form::schema_of::<test_file::TestDocument>("A kube-gc policy test")
}

pub fn notifications_schema() -> serde_json::Value {
    form::schema_of::<notifications::NotificationsDocument>("Whom kube-gc tells of what it does")
}

impl PolicySet {
    pub fn keeps_volumes(&self) -> bool {
        self.collect.iter().any(|rule| rule.keeps_volume_for.is_some())
    }

    /// By the namespace's name alone, as it may be gone.
    pub fn keeps_volumes_in(&self, namespace: &str) -> bool {
        self.collect.iter().any(|rule| rule.keeps_volume_for.is_some() && rule.scope.admits_name(namespace))
    }

    /// The limit of each rule that must put a volume into the recycle bin before it deletes. A survey deletes nothing.
    pub fn limits_keeping_volumes(&self) -> impl Iterator<Item = &Limit> {
        let keeping = self.collect.iter().filter(|rule| rule.keeps_volume_for.is_some() && !self.is_for_a_survey);
        keeping.map(|rule| &rule.scope.limit)
    }

    pub fn counts_replicas(&self) -> bool {
        self.collect.iter().any(|rule| rule.trigger.counts_replicas())
    }

    pub fn writes_stamps(&self) -> bool {
        self.collect.iter().any(Collect::writes_stamps)
    }

    /// Whether the object shows a notice that one of these rules could have given, and so is theirs to withdraw.
    pub fn may_have_given_notice(&self, object: &Object) -> bool {
        let could_have = |rule: &Collect| rule.notice.is_some() && rule.may_stamp(object);
        // The notice on a deployed revision is its release's, and no rule for Secrets may withdraw it.
        let is_a_releases = object.marks().helm_record.as_ref().is_some_and(|it| it.status == Status::Deployed);
        object.stamps().show_a_notice()
            && !is_a_releases
            && self.has_loaded(&object.stamps().noticed_by, object.home())
            && self.collect.iter().any(could_have)
    }

    /// The same, for the stamp of `unusedFor`.
    pub fn may_have_found_unused(&self, object: &Object) -> bool {
        let could_have = |rule: &Collect| rule.trigger.is_unused_for() && rule.may_stamp(object);
        object.stamps().unused_since.is_some()
            && self.has_loaded(&object.stamps().unused_by, object.home())
            && self.collect.iter().any(could_have)
    }

    /// Whether the policy that a stamp names is among these. A stamp that names none may be anybody's.
    pub fn has_loaded(&self, policy: &Option<Box<str>>, home: Option<&str>) -> bool {
        policy.as_deref().is_none_or(|policy| self.names.get(policy).into_iter().flatten().any(|it| it.admits(home)))
    }

    /// Whether some rule has `unusedFor` for the kind.
    pub fn times_the_unused(&self, kind: &Kind) -> bool {
        self.limits_timing_the_unused(kind).next().is_some()
    }

    fn limits_timing_the_unused(&self, kind: &Kind) -> impl Iterator<Item = &Limit> {
        let rules = self.collect.iter().filter(|rule| rule.trigger.is_unused_for());
        rules.filter(|rule| rule.matcher.kinds.iter().any(|name| name.same_as_kind(kind))).map(|rule| &rule.scope.limit)
    }

    /// Whether some rule counts from the last deploy in a Namespace.
    pub fn times_deploys(&self) -> bool {
        self.collect.iter().any(Collect::times_deploys)
    }

    pub fn matchers(&self) -> impl Iterator<Item = &Matcher> {
        self.collect.iter().map(|rule| &rule.matcher).chain(self.preserve.iter().map(|rule| &rule.matcher))
    }

    pub fn owner_entries(&self) -> impl Iterator<Item = &OwnerEntry> {
        self.collect.iter().flat_map(|rule| rule.trigger.owners())
    }

    pub fn collected_kinds(&self) -> impl Iterator<Item = &KindName> {
        self.collect.iter().flat_map(|rule| &rule.matcher.kinds)
    }

    /// The kinds that rules match or take as owners, with repeats.
    pub fn named_kinds(&self) -> impl Iterator<Item = &KindName> {
        self.matchers().flat_map(|matcher| &matcher.kinds).chain(self.owner_entries().flat_map(|entry| &entry.kinds))
    }

    pub fn names(&self, kind: known::Known) -> bool {
        self.named_kinds().any(|name| name.guess().is(kind))
    }

    /// The limit of each rule that matches the kind, or takes it as an owner.
    pub fn limits_naming(&self, kind: &Kind) -> impl Iterator<Item = &Limit> {
        let is_among = |names: &[KindName]| names.iter().any(|name| name.same_as_kind(kind));
        let collect = self.collect.iter().filter(move |rule| {
            is_among(&rule.matcher.kinds) || rule.trigger.owners().iter().any(|entry| is_among(&entry.kinds))
        });
        let preserve = self.preserve.iter().filter(move |rule| is_among(&rule.matcher.kinds));
        collect.map(|rule| &rule.scope.limit).chain(preserve.map(|rule| &rule.scope.limit))
    }

    /// Whether a policy has the kind in a rule or in a reference of its own.
    pub fn relies_on(&self, kind: &Kind) -> bool {
        !self.limits_relying_on(kind).is_empty()
    }

    /// The same, for the policies that have no limit.
    pub fn relies_everywhere_on(&self, kind: &Kind) -> bool {
        self.limits_relying_on(kind).iter().any(|limit| !limit.is_set())
    }

    pub fn limits_relying_on(&self, kind: &Kind) -> Vec<&Limit> {
        let declared = self.references.all.iter().filter(|it| it.declared_by.is_some() && it.from.same_as_kind(kind));
        let needs_it =
            |rule: &&Collect| rule.takes_as_a_member(kind) || (kind.is(known::CLAIM) && rule.spares_bound_claims);
        let mut limits = Vec::from_iter(self.limits_naming(kind).chain(declared.flat_map(|it| &it.limits)));
        limits.extend(self.collect.iter().filter(needs_it).map(|rule| &rule.scope.limit));
        if kind.is(known::CLAIM) || kind.is(known::VOLUME) {
            limits.extend(self.limits_keeping_volumes());
        }
        if is_a_store(kind) {
            limits.extend(self.limits_naming(&Kind::of(known::RELEASE)));
        }
        limits
    }

    /// Whether `--tolerate-unread` can cover the kind at all.
    pub fn could_tolerate_unread(&self, kind: &Kind) -> bool {
        !(kind.is(known::NAMESPACE) || self.references.holds_pod_specs(kind) || self.relies_everywhere_on(kind))
    }

    pub fn tolerates_unread(&self, kind: &Kind) -> bool {
        self.tolerated_unread.matches(kind) && self.could_tolerate_unread(kind)
    }

    /// Whether some rule can take an object of the kind that has no owner, and must ask whether it is in use.
    pub fn may_take_unowned(&self, kind: &Kind) -> bool {
        self.collect.iter().any(|rule| rule.may_take(kind) && rule.asks_about_unowned(Ignorable::InUse))
    }

    /// As far as can be told without a cluster. Every custom kind with a built-in lifecycle is namespaced.
    pub fn may_be_cluster_scoped(&self, kind: &Kind) -> bool {
        kind.namespaced().map_or_else(|| self.lifecycles.builtin_name(kind).is_none(), |namespaced| !namespaced)
    }

    /// The `per` of each threshold and each `last`.
    fn groupings(&self) -> impl Iterator<Item = &[Per]> {
        let thresholds = self.collect.iter().filter_map(|rule| Some(&*rule.trigger.threshold()?.per));
        thresholds.chain(self.preserve.iter().filter_map(|rule| Some(&*rule.last.as_ref()?.per)))
    }

    /// The annotations that planning asks for after matching is done.
    pub fn annotation_keys(&self) -> BTreeSet<&str> {
        let linking = self.owner_entries().filter_map(|entry| match &entry.link {
            Link::NameInAnnotation(key) => Some(key.as_str()),
            _ => None,
        });
        linking.chain(OWNERSHIP_ANNOTATIONS.into_iter().filter(|_| self.names(known::RELEASE))).collect()
    }

    /// The labels that planning asks for after matching is done.
    pub fn label_keys(&self) -> BTreeSet<&str> {
        let linking = self.owner_entries().flat_map(|entry| match &entry.link {
            Link::SameLabels(keys) => keys.as_slice(),
            Link::NameInLabel(key) | Link::HelmReleaseInLabel(key) => std::slice::from_ref(key),
            _ => &[],
        });
        let grouping = self.groupings().flatten().filter_map(|per| match per {
            Per::Label(key) => Some(key),
            _ => None,
        });
        linking
            .chain(grouping)
            .chain(&self.label_to_keep)
            .chain(self.recipients.iter().flat_map(|it| &it.per_label))
            .map(String::as_str)
            .chain(self.names(known::RELEASE).then_some(MANAGED_BY))
            .collect()
    }
}
