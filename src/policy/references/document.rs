//! The keys of `references.yaml`, as they are written.

use super::reference::{Reading, While};
use crate::object::KindName;
use crate::policy::document::MatchSection;
use crate::policy::form::{Each, NonEmpty, Pairs, section, words};
use crate::policy::paths::Paths;

section!(BuiltinFile {
    /// Where a kind holds a pod's spec.
    pod_specs = "podSpecs" required: Each<PodSpecSection>,
    /// The references inside a pod's spec, with paths that start there.
    in_pod_specs = "inEveryPodSpec" required: Each<InPodSpecSection>,
    /// All other references.
    references = "references" required: Each<BuiltinSection>,
    /// Objects that are in use whatever refers to them.
    always = "alwaysInUse" required: Each<AlwaysSection>,
});

section!(PodSpecSection {
    /// The kind that holds the spec.
    from = "from" required: KindName,
    /// Where the spec is.
    paths = "at" required: Paths,
    /// As for a reference.
    is_firm = "firm": bool,
});

section!(InPodSpecSection {
    /// The kind that is referred to.
    to = "to" required: KindName,
    /// Where the name is.
    paths = "at" required: Paths,
    /// As for a reference. With several, it is read in each way.
    readings = "as": NonEmpty<Reading>,
    /// The value is a container, and counts only if it has all the parts of one of these, in any case.
    signs = "ifItSays": NonEmpty<String>,
    /// As for a reference. The default is unfinished.
    lasts = "while": While,
    /// It counts only in the pod specs that are firm.
    only_where_firm = "onlyWhereFirm": bool,
});

section!(BuiltinSection {
    /// The kinds that refer.
    from = "from" required: NonEmpty<KindName>,
    /// The kinds that are referred to.
    to = "to" required: NonEmpty<KindName>,
    /// Where the name is.
    paths = "at" required: Paths,
    /// How the value there names an object, if not plainly.
    reading = "as": Reading,
    /// The value there is a map. Each of these keys holds a name, and its partner the namespace.
    keys = "keys": Pairs<String, String>,
    /// For how long the referrer holds. The default is for as long as it exists.
    lasts = "while": While,
    /// The referrer runs pods. So it holds an object that has an owner from anywhere, and after its own owners have finished.
    is_firm = "firm": bool,
    /// It can name another namespace, so -n must not narrow the search for referrers.
    crosses_namespaces = "crossesNamespaces": bool,
    /// It counts only where some rule has unusedFor for the kind, as it is too weak a sign to overrule any other trigger.
    only_for_unused = "onlyForUnused": bool,
    /// The referrer is itself in use for as long as the object that it names exists.
    both_ways = "bothWays": bool,
});

section!(AlwaysSection {
    /// As in a rule.
    matcher = "match" required: MatchSection,
    /// Why, as a clause about the object.
    because = "because" required: String,
    /// A program finds it by a label. Such an object still goes with its Helm release.
    found_by_label = "foundByLabel": bool,
});

words!(Reading, "a way to read a name":
    "words" => Self::Words, "nameInAnyNamespace" => Self::NameInAnyNamespace, "subject" => Self::Subject,
    "selector" => Self::Selector, "selectorsInAContainer" => Self::SelectorsInAContainer,
    "claimTemplate" => Self::ClaimTemplate, "ephemeralVolume" => Self::EphemeralVolume);
words!(While, "a state of the referrer":
    "unfinished" => Self::Unfinished, "notShuttingDown" => Self::NotShuttingDown, "scheduled" => Self::Scheduled);
