//! Says so when a rule does nothing, so that doing nothing does not look like success.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::object::Kind;
use crate::plan::{Plan, Reason};
use crate::policy::{CollectId, Matcher};

#[derive(Serialize)]
pub struct Remark {
    pub reason: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    pub message: String,
}

impl Remark {
    pub const NO_MATCH: &str = "NoMatch";
    pub const NOT_SERVED: &str = "KindNotServed";
    pub const NOT_IN_DUMP: &str = "KindNotInDump";
    pub const NOT_CHECKED_IN_DUMP: &str = "KindNotChecked";
    pub const TOLERATED: &str = "UnreadTolerated";

    fn of_kind(reason: &'static str, kind: &Kind, text: &str) -> Self {
        Self { reason, rule: None, kind: Some(kind.to_string()), message: format!("{kind} {text}") }
    }

    fn of_rule(reason: &'static str, rule: &str, message: String) -> Self {
        Self { reason, rule: Some(rule.to_owned()), kind: None, message }
    }
}

impl Plan<'_> {
    pub fn remarks(&self) -> Vec<Remark> {
        let mut remarks = Vec::from_iter(self.left_out());
        remarks.extend(self.missing_namespaces());
        remarks.extend(if self.snapshot().catalog.is_dump() { self.gaps_in_the_dump() } else { self.unserved_kinds() });
        remarks.extend(self.tolerated_kinds());
        let idle = |message| Remark { reason: "IdleReference", rule: None, kind: None, message };
        remarks.extend(self.references_that_find_nothing().into_iter().map(idle));
        for rule in &self.policies().collect {
            remarks.extend(if self.matched_by(rule.id) == 0 {
                self.no_match(&rule.name, &rule.matcher)
            } else {
                self.thwarted(rule.id)
            });
        }
        let idle = self.policies().preserve.iter().filter(|rule| self.matched_by_preserve_rule(rule.id) == 0);
        remarks.extend(idle.filter_map(|rule| self.no_match(&rule.name, &rule.matcher)));
        remarks
    }

    fn left_out(&self) -> Option<Remark> {
        let narrowing = self.snapshot().narrowing.as_ref()?;
        let in_all = narrowing.namespaces_in_all;
        let scouted = narrowing.objects_scouted;
        let found = match narrowing.namespaces.len() {
            0 => "none of them can go now. This report leaves them out".to_owned(),
            count => {
                format!("something may go now in {count} of {in_all} namespaces. This report leaves out the others")
            }
        };
        let message =
            format!("--lean looked at {scouted} objects, and {found}; run without --lean to see what is kept");
        Some(Remark { reason: "Lean", rule: None, kind: None, message })
    }

    /// One for each kind, however many namespaces it could not be read in.
    fn tolerated_kinds(&self) -> Vec<Remark> {
        let kinds: BTreeSet<_> = self.snapshot().tolerated_reads().map(|(query, _)| &query.kind).collect();
        let text = "could not be read, so kube-gc did not check whether one would go along, or needs what goes";
        kinds.into_iter().map(|kind| Remark::of_kind(Remark::TOLERATED, kind, text)).collect()
    }

    fn missing_namespaces(&self) -> Vec<Remark> {
        let remark = |name| {
            let message = format!("the namespace {name} does not exist; check -n");
            Remark { reason: "NoSuchNamespace", rule: None, kind: None, message }
        };
        self.snapshot().absent_namespaces().map(remark).collect()
    }

    fn unserved_kinds(&self) -> Vec<Remark> {
        let snapshot = self.snapshot();
        let declared = self.policies().references.all.iter().filter(|it| it.declared_by.is_some());
        let named = self.policies().named_kinds().chain(declared.flat_map(|it| [&it.from, &it.to]));
        let kinds: BTreeSet<_> = named.map(|name| snapshot.catalog.kind_named(name)).collect();
        let unserved = kinds.iter().filter(|kind| !snapshot.serves(kind));
        unserved.map(|kind| Remark::of_kind(Remark::NOT_SERVED, kind, "is not served by this cluster")).collect()
    }

    fn gaps_in_the_dump(&self) -> Vec<Remark> {
        let as_gone = "is an owner kind that the dump lacks. Such an owner counts as gone if it can finish, or if a rule links to it";
        let as_harmless = "is not in the dump. On the cluster, one could keep something that this plan takes";
        let mut remarks = Vec::from_iter(
            self.absent_owner_kinds().iter().map(|kind| Remark::of_kind(Remark::NOT_IN_DUMP, kind, as_gone)),
        );
        remarks.extend(
            self.absent_keeping_kinds()
                .iter()
                .map(|kind| Remark::of_kind(Remark::NOT_CHECKED_IN_DUMP, kind, as_harmless)),
        );
        if self.snapshot().catalog.lacks_managed_fields && self.verdicts().any(|(_, verdict)| verdict.deletes()) {
            let message = "the dump has no managedFields, so kube-gc cannot see every tool that would create an object \
                           again; give kubectl --show-managed-fields";
            remarks.push(Remark { reason: "NoManagedFields", rule: None, kind: None, message: message.into() });
        }
        remarks
    }

    /// A rule whose kinds could not be read has a warning instead. With `--lean`, it may match something elsewhere.
    fn no_match(&self, rule: &str, matcher: &Matcher) -> Option<Remark> {
        let unread = self.snapshot().failed_reads().any(|(query, _)| matcher.takes_kind(&query.kind));
        (!unread && self.snapshot().narrowing.is_none())
            .then(|| Remark::of_rule(Remark::NO_MATCH, rule, format!("{rule} matches nothing")))
    }

    /// When the rule has due objects, and none of them goes or is on notice.
    fn thwarted(&self, rule: CollectId) -> Option<Remark> {
        let due = &self.solution.tallies[rule.index()].due;
        let rules = &self.policies().collect;
        if due.is_empty() || due.iter().any(|id| self.solution.removal.goes(*id) || self.notice(*id).is_some()) {
            return None;
        }
        let mut obstacles = BTreeMap::<String, usize>::new();
        let mut all_held = true;
        for verdict in due.iter().filter_map(|id| self.verdict(*id)) {
            let other = &rules[verdict.rule()];
            all_held &= matches!(verdict.reason(), Reason::Held(_));
            let obstacle = match verdict.reason() {
                Reason::Held(_) => format!("held by {}", verdict.reason()),
                _ if verdict.rule() == rule => "held back by an expiry mark".to_owned(),
                _ if other.priority > rules[rule].priority => {
                    format!("overridden by {} (priority {})", other.name, other.priority)
                }
                _ => format!(
                    "overridden by {} (it has the same priority, {}, and waits longer)",
                    other.name, other.priority
                ),
            };
            *obstacles.entry(obstacle).or_default() += 1;
        }
        let obstacles: Vec<_> = obstacles.iter().map(|(obstacle, count)| format!("{count} {obstacle}")).collect();
        let message =
            format!("{} finds {} due, but deletes none: {}", rules[rule].name, due.len(), obstacles.join(", "));
        Some(Remark::of_rule(if all_held { "AllHeld" } else { "Overridden" }, &rules[rule].name, message))
    }
}
