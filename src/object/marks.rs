//! What labels and annotations say about keeping an object.

use super::helm::{HelmRecord, RESOURCE_POLICY, Release, is_a_keeper};
use super::stamps::Stamps;
use super::wire::Metadata;
use super::{Due, IdleFacts, Kind, Time, Ttl, known};

pub const KEEP: &str = "kube-gc/keep";
pub const KEEP_UNTIL: &str = "kube-gc/keep-until";
const PAUSE: &str = "kube-gc/pause";
const PAUSE_UNTIL: &str = "kube-gc/pause-until";
const TTL: &str = "kube-gc/ttl";
const EXPIRES: &str = "kube-gc/expires";

#[derive(Clone, Debug, PartialEq)]
pub struct Marks {
    keep: bool,
    keep_until: Option<Result<Time, String>>,
    /// Another tool's way to say "keep", which holds only the object itself.
    foreign_keep: Option<&'static str>,
    pub expiry: Option<Result<Expiry, String>>,
    pub tracking: Option<Tracking>,
    /// Read only when some rule has `deferToOwnTTL`, or heeds another cleaner's marks.
    pub retentions: Vec<Retention>,
    pub helm_record: Option<Box<HelmRecord>>,
    /// Set on an object of the kind `Release.helm.sh`, and on no other.
    pub release: Option<Box<Release>>,
    pub stamps: Stamps,
    /// The `deletionTimestamp` of an object that is terminating.
    pub to_be_gone_by: Option<Time>,
    pub idle: Option<Box<IdleFacts>>,
    /// Only on the Namespace `kube-system`.
    pub pause: Option<Box<PauseMark>>,
}

/// It is read as a keep mark is.
#[derive(Clone, Debug, PartialEq)]
pub struct PauseMark {
    is_for_good: bool,
    until: Option<Result<Time, String>>,
}

impl PauseMark {
    /// The Namespace that has it.
    pub const HOME: &str = "kube-system";

    pub fn read(metadata: &Metadata) -> Option<Self> {
        let is_for_good = metadata.marks(PAUSE).any(|value| value != "false");
        let until = latest(metadata, PAUSE_UNTIL).transpose();
        (is_for_good || until.is_some()).then_some(Self { is_for_good, until })
    }

    /// The mark in words, while it holds.
    pub fn holding_at(&self, now: Time) -> Option<String> {
        holding(self.is_for_good.then_some(PAUSE), PAUSE_UNTIL, &self.until, now)
    }
}

/// Of a mark that holds for good and its twin that holds until some time, the one that holds now.
fn holding(for_good: Option<&str>, until_key: &str, until: &Option<Result<Time, String>>, now: Time) -> Option<String> {
    match (for_good, until) {
        (Some(key), _) => Some(key.to_owned()),
        (_, Some(Ok(until))) if *until > now => Some(format!("{until_key} {until}")),
        (_, Some(Err(cause))) => Some(format!("an unreadable {cause}")),
        _ => None,
    }
}

/// The tool that manages the object, and may create it again.
#[derive(Clone, Debug, PartialEq)]
pub struct Tracking {
    pub tool: String,
    /// The tool runs a hook at its next sync, whether or not the last one is still there.
    pub is_hook: bool,
    /// Others set the same label, and the object has no managedFields that would tell.
    pub is_a_guess: bool,
}

/// A wish of the object's own about how long it stays.
#[derive(Clone, Debug, PartialEq)]
pub struct Retention {
    /// The field or the mark.
    pub source: String,
    pub asked: Asked,
    /// `None` for a controller's TTL field.
    pub cleaner: Option<Cleaner>,
    /// The object asks that cleaner to leave its dependents.
    pub orphans: bool,
}

/// Whose marks `expiryMarks` heeds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cleaner {
    KubeGc,
    Janitor,
    Kyverno,
    TtlController,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Asked {
    Until(Due),
    /// A TTL that has not begun to count.
    AfterItFinishes,
    Unreadable(&'static str),
}

/// At least one of the two is given.
#[derive(Clone, Debug, PartialEq)]
pub struct Expiry {
    ttl: Option<Ttl>,
    expires: Option<Time>,
}

impl Marks {
    pub fn without_stamps(&self) -> Self {
        Self { stamps: Stamps::NONE, ..self.clone() }
    }

    pub const NONE: Self = Self {
        keep: false,
        keep_until: None,
        foreign_keep: None,
        expiry: None,
        tracking: None,
        retentions: Vec::new(),
        helm_record: None,
        release: None,
        stamps: Stamps::NONE,
        to_be_gone_by: None,
        idle: None,
        pause: None,
    };

    /// `None` for the many objects that have no mark.
    pub fn read(
        kind: &Kind,
        metadata: &Metadata,
        tracking: Option<Tracking>,
        retentions: Vec<Retention>,
        idle: IdleFacts,
    ) -> Option<Box<Self>> {
        let marks = Self {
            keep: metadata.marks(KEEP).any(|value| value != "false")
                || (is_a_keeper(kind, &metadata.name) && metadata.marks(KEEP_UNTIL).next().is_none()),
            keep_until: latest(metadata, KEEP_UNTIL).transpose(),
            foreign_keep: foreign_keep(metadata),
            expiry: expiry(metadata).transpose(),
            tracking,
            retentions,
            helm_record: HelmRecord::read(kind, metadata).map(Box::new),
            release: None,
            stamps: Stamps::read(metadata),
            to_be_gone_by: metadata.deletion_timestamp.as_ref().and_then(|time| time.parse().ok()),
            idle: (idle != IdleFacts::NONE).then(|| Box::new(idle)),
            pause: (kind.is(known::NAMESPACE) && &*metadata.name == PauseMark::HOME)
                .then(|| PauseMark::read(metadata))
                .flatten()
                .map(Box::new),
        };
        (marks != Self::NONE).then(|| Box::new(marks))
    }

    /// The mark that keeps the object, and also what is inside a Namespace or below a run.
    pub fn inherited_keep(&self, now: Time) -> Option<String> {
        holding(self.keep.then_some(KEEP), KEEP_UNTIL, &self.keep_until, now)
    }

    /// The keys of all the marks that keep the object, and also what is inside or below it.
    pub fn inherited_keep_keys(&self, now: Time) -> Vec<&'static str> {
        let is_ahead = self.keep_until.as_ref().is_some_and(|until| !until.as_ref().is_ok_and(|until| *until <= now));
        [self.keep.then_some(KEEP), is_ahead.then_some(KEEP_UNTIL)].into_iter().flatten().collect()
    }

    /// The keys of all the marks that keep the object itself.
    pub fn own_keep_keys(&self, now: Time) -> Vec<&'static str> {
        self.inherited_keep_keys(now).into_iter().chain(self.foreign_keep).collect()
    }

    pub fn has_foreign_keep(&self) -> bool {
        self.foreign_keep.is_some()
    }

    pub fn is_kept_by_helm(&self) -> bool {
        self.foreign_keep == Some(RESOURCE_POLICY)
    }

    pub fn own_keep(&self, now: Time) -> Option<String> {
        self.inherited_keep(now).or_else(|| self.foreign_keep.map(str::to_owned))
    }
}

impl Expiry {
    /// The latest time that the marks give. `None` when a TTL has no `start` to count from.
    pub fn due(&self, start: Option<Time>) -> Option<Due> {
        let by_ttl = match self.ttl {
            Some(Ttl::Never) => Some(Due::Never),
            Some(ttl) => Some(ttl.after(start?)),
            None => None,
        };
        by_ttl.max(self.expires.map(Due::At))
    }
}

/// The greater of a mark's annotation and label. Either being unreadable is an error.
fn latest<T: std::str::FromStr<Err = String> + Ord>(metadata: &Metadata, key: &str) -> Result<Option<T>, String> {
    metadata.marks(key).try_fold(None, |latest, text| {
        text.parse().map(|value| latest.max(Some(value))).map_err(|cause| format!("{key}: {cause}"))
    })
}

fn expiry(metadata: &Metadata) -> Result<Option<Expiry>, String> {
    let ttl = latest(metadata, TTL)?;
    let expires = latest(metadata, EXPIRES)?;
    Ok((ttl.is_some() || expires.is_some()).then_some(Expiry { ttl, expires }))
}

fn foreign_keep(metadata: &Metadata) -> Option<&'static str> {
    if metadata.marks(RESOURCE_POLICY).next().is_some() {
        return Some(RESOURCE_POLICY);
    }
    let forever = metadata.marks("janitor/ttl").any(|value| value.trim().eq_ignore_ascii_case("forever"));
    forever.then_some("janitor/ttl: forever")
}
