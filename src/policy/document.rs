//! The keys of a policy file, as they are written.

use serde_json::{Value as Json, json};

use super::expression::Expression;
use super::form::{Each, Form, NonEmpty, Pairs, section, words};
use super::globs::Globs;
use super::labels::LabelKey;
use super::main_container::ContainerChoice;
use super::members::Members;
use super::paths::Paths;
use super::problem::Notes;
use super::rule::{FairAcross, Ignorable, OutcomeTtl, Per, Place, Propagation};
use super::scalars::{ApiVersion, ConditionStatus, Count, Name};
use super::time_source::TimeSource;
use super::{Matcher, Selector};
use crate::object::{Cleaner, KindName, Outcome, Span, Ttl};
use crate::yaml::{Node, Value};

pub struct PolicyKind;

words!(PolicyKind, "the kind of a policy": "RetentionPolicy" => Self);

section!(PolicyDocument {
    /// The version of the format.
    api_version = "apiVersion" required: ApiVersion,
    /// What the document is.
    kind = "kind" required: PolicyKind,
    /// The policy's name. Its rules are known as POLICY/RULE.
    metadata = "metadata" required: MetadataSection,
    /// The rules.
    spec = "spec" required: SpecSection,
});

section!(MetadataSection {
    /// Unique among those that are loaded together.
    name = "name" required: Name,
    /// For your own tools. kube-gc ignores them.
    labels = "labels": Pairs<String, String>,
    /// For your own tools. kube-gc ignores them.
    annotations = "annotations": Pairs<String, String>,
});

section!(SpecSection {
    /// The namespaces in which this policy's rules hold. The default is all.
    namespaces = "namespaces": ScopeSection,
    /// Rules that nominate objects for deletion. Each has one trigger.
    collect = "collect": Each<CollectSection>,
    /// Rules that veto a deletion, whichever policy nominated it.
    preserve = "preserve": Each<PreserveSection>,
    /// What "finished" means for a kind.
    lifecycles = "lifecycles": Each<LifecycleSection>,
    /// Fields that name another object, and so keep it in use. They serve all policies.
    references = "references": Each<ReferenceSection>,
});

section!(ReferenceSection {
    /// The kind that refers, with its group.
    from = "from" required: KindName,
    /// The kind that is referred to.
    to = "to" required: KindName,
    /// A path or several, with [] for every item. Each leads to a name, or to a map with a name.
    paths = "at" required: Paths,
});

section!(ScopeSection {
    /// Names or globs. A system namespace is swept only when it is named here literally.
    include = "include": Globs,
    /// Names or globs. They beat include.
    exclude = "exclude": Globs,
    /// A selector on the Namespace's labels.
    selector = "selector": Selector,
});

section!(MatchSection {
    /// Pod, Job and Kubernetes' other kinds by name; any other with its group, as TFJob.kubeflow.org.
    kinds = "kinds" required: NonEmpty<KindName>,
    /// A kubectl label selector, or matchLabels and matchExpressions.
    selector = "selector": Selector,
    /// Names or globs, of which one must match.
    names = "names": Globs,
    /// Names or globs, of which none may match.
    exclude_names = "excludeNames": Globs,
    /// It has an ownerReference to one of these kinds. An empty list means that it has no owner.
    owner_kinds = "ownerKinds": Vec<KindName>,
    /// How it finished. failed includes evicted.
    outcome = "outcome": Outcome,
    /// A CEL expression over object and now.
    condition = "where": Expression,
});

section!(CollectSection {
    /// Unique within the policy.
    name = "name" required: Name,
    /// For people.
    description = "description": String,
    /// The objects that the rule deletes. Every key given must hold.
    matcher = "match" required: MatchSection,
    /// Trigger: delete this long after the object finished.
    after_finished = "ttlAfterFinished": OutcomeTtl,
    /// Trigger: delete this long after all its owners finished. Needs owners.
    after_owner_finished = "ttlAfterOwnerFinished": OutcomeTtl,
    /// Trigger: delete when no owner exists. Needs owners.
    orphaned = "orphaned": OrphanedSection,
    /// Trigger: delete this long after creation.
    after_creation = "ttlAfterCreation": Ttl,
    /// Trigger: delete this long after the latest of some times.
    after = "ttlAfter": AfterSection,
    /// Trigger: delete once nothing has used the object for this long.
    unused = "unusedFor": Span,
    /// Trigger: delete when its expiry mark says so. true heeds kube-gc/ttl and kube-gc/expires.
    expiry_marks = "expiryMarks": MarksFrom,
    /// Trigger: delete the oldest while too many have finished, or while there are too many of a kind that never finishes.
    threshold = "threshold": ThresholdSection,
    /// Wait for the time that the object, or a Job or other work above it, asks for by a TTL field or another cleaner's mark.
    defer = "deferToOwnTTL": bool,
    /// Leave an object that would take a bound claim along. Ephemeral claims and Spark's own still go with it.
    spare_bound_claims = "spareBoundClaims": bool,
    /// Keep the volume of a claim that goes under the rule for this long, so that restore can bring the data back.
    keep_volume_for = "keepVolumeFor": Span,
    /// Warn first: stamp the object this long before it goes, and never delete it sooner after the stamp.
    notice = "notice": Span,
    /// Keep marks, expiry marks and own TTLs delay the rule by at most this long. Needs notice.
    max_delay = "maxDelay": Span,
    /// What may own the object, and how the two are linked.
    owners = "owners": Each<OwnerSection>,
    /// For Release.helm.sh: the kinds that may go with a release. The word default stands for the common namespaced ones.
    members = "members": Members,
    /// Of the timers that apply to an object, the highest priority decides. The default is 0.
    priority = "priority": i64,
    /// Guards that do not hold for this rule.
    ignore_guards = "ignoreGuards": Vec<Ignorable>,
    /// What Kubernetes does with the object's dependents. The default is Background.
    propagation = "propagationPolicy": Propagation,
    /// false deletes without archiving, even under --archive.
    archive = "archive": bool,
});

section!(AfterSection {
    /// How long to wait.
    ttl = "ttl" required: Ttl,
    /// Where the times are. The latest that is present counts. With none present, the rule does not apply.
    latest_of = "latestOf" required: NonEmpty<TimeSource>,
});

section!(MarksSection {
    /// The cleaners whose marks count. The latest time wins.
    from = "from" required: NonEmpty<Cleaner>,
});

/// `expiryMarks`. It is empty for `false`.
pub struct MarksFrom(pub Vec<Cleaner>);

section!(OrphanedSection {
    /// How old the object must be. It counts from creation, not from the owner's removal.
    min_age = "minAge" required: Span,
});

section!(ThresholdSection {
    /// The most objects to leave.
    max = "max" required: Count,
    /// Delete down to this far below max. The default is 0.
    headroom = "headroom": Count,
    /// Count each group apart.
    per = "per": Vec<Per>,
    /// Take each object from the namespace that has the most, so that a flood in one costs the others nothing.
    fair_across = "fairAcross": FairAcross,
    /// Never take what finished, or else was created, less than this long ago. The default is 5m.
    min_age = "minAge": Span,
});

section!(OwnerSection {
    /// The owner's kinds. With no other link, the owner is found through ownerReferences.
    kinds = "kinds": NonEmpty<KindName>,
    /// A selector on the owner's labels.
    selector = "selector": Selector,
    /// Link: both have these labels with the same values, in one namespace.
    same_labels = "sameLabels": NonEmpty<LabelKey>,
    /// Link: this label of the object holds the owner's name.
    name_in_label = "nameInLabel": LabelKey,
    /// Link: this annotation of the object holds the owner's name.
    name_in_annotation = "nameInAnnotation": LabelKey,
    /// Link: the owner has this NAME in any namespace, or is NAMESPACE/NAME.
    named = "named": Place,
    /// Link, for orphaned: the Helm release NAME in any namespace, or NAMESPACE/NAME.
    helm_release = "helmRelease": Place,
    /// Link: the owner has the object's own name.
    same_name = "sameName": bool,
    /// Link, for orphaned: this label of the object holds the name of a Helm release in its namespace.
    helm_release_in_label = "helmReleaseInLabel": LabelKey,
    /// Link, for orphaned claims: the replica that a StatefulSet made the claim for. It is gone only if the StatefulSet was scaled down by hand, and not to zero.
    replica = "statefulSetReplica": bool,
});

section!(PreserveSection {
    /// Unique within the policy.
    name = "name" required: Name,
    /// For people.
    description = "description": String,
    /// The objects that the rule keeps. Every key given must hold.
    matcher = "match" required: MatchSection,
    /// Keep only for so long after it finished, or after creation if its kind never finishes.
    period = "for": Ttl,
    /// Keep only the newest so many.
    last = "last": LastSection,
    /// A threshold may take the object, after all others.
    yields = "yieldsToThreshold": bool,
    /// The object may still go along with its owner, its Helm release or its Namespace.
    yields_to_owner = "yieldsToOwner": bool,
});

section!(LastSection {
    /// How many to keep in each group.
    count = "count" required: Count,
    /// What makes a group. The default is one group.
    per = "per": Vec<Per>,
});

section!(LifecycleSection {
    /// The kind, with its group.
    kind = "kind" required: KindName,
    /// When it has succeeded.
    succeeded = "succeeded": EndingSection,
    /// When it has failed. This wins if both hold.
    failed = "failed": EndingSection,
    /// Where the finish time is. The first source that is present counts, or else the condition's time.
    finished_at = "finishedAt": NonEmpty<TimeSource>,
    /// The kind never finishes, and does not hold on to its finished pods.
    standing = "standing": bool,
    /// For Pod: which pods.
    selector = "selector": Selector,
    /// For Pod: with restartPolicy Never, the pod has finished once this container has exited.
    main_container = "mainContainer": ContainerChoice,
});

section!(EndingSection {
    /// The type of a condition in status.conditions.
    condition = "condition": Name,
    /// The status that the condition must have. The default is True.
    status = "status": ConditionStatus,
    /// A CEL expression over object and now.
    expression = "where": Expression,
    /// Further sources of the finish time, for this ending only. They come after the lifecycle's own.
    finished_at = "finishedAt": NonEmpty<TimeSource>,
});

section!(OutcomesSection {
    /// The TTL after a success. Left out, the rule does not apply to one.
    succeeded = "succeeded": Ttl,
    /// The TTL after a failure. Left out, the rule does not apply to one.
    failed = "failed": Ttl,
    /// The TTL after an eviction. The default is that of failed.
    evicted = "evicted": Ttl,
});

impl MatchSection {
    pub fn into_matcher(self) -> Option<Matcher> {
        Some(Matcher {
            kinds: self.kinds.value?.0,
            selector: self.selector.value,
            names: self.names.value,
            exclude_names: self.exclude_names.value.unwrap_or_default(),
            owner_kinds: self.owner_kinds.value,
            outcome: self.outcome.value,
            condition: self.condition.value,
        })
    }
}

impl Form for MarksFrom {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        match &node.value {
            Value::Map(_) => Some(Self(MarksSection::read(node, notes)?.from.value?.0)),
            Value::List(_) => notes.refuse(node.at, "put the list under from, like {from: [kube-gc, janitor]}"),
            _ => Some(Self(Vec::from_iter(bool::read(node, notes)?.then_some(Cleaner::KubeGc)))),
        }
    }

    fn schema() -> Json {
        json!({"anyOf": [bool::schema(), MarksSection::schema()]})
    }
}

impl Form for OutcomeTtl {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        match &node.value {
            Value::Map(entries) if entries.is_empty() => {
                notes.refuse(node.at, "the TTL is empty; give a duration, or one for succeeded, failed or evicted")
            }
            Value::Map(_) => {
                let OutcomesSection { succeeded, failed, evicted, .. } = OutcomesSection::read(node, notes)?;
                Some(Self { succeeded: succeeded.value, failed: failed.value, evicted: evicted.value })
            }
            _ => Ttl::read(node, notes).map(|ttl| Self { succeeded: Some(ttl), failed: Some(ttl), evicted: None }),
        }
    }

    fn schema() -> Json {
        json!({"anyOf": [Ttl::schema(), OutcomesSection::schema()]})
    }
}
