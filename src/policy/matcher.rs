//! A rule's `match`.

use super::expression::Expression;
use super::globs::Globs;
use super::{Selector, Subject};
use crate::object::{Kind, KindName, Outcome};

#[derive(Clone)]
pub struct Matcher {
    pub kinds: Vec<KindName>,
    pub selector: Option<Selector>,
    pub(super) names: Option<Globs>,
    pub(super) exclude_names: Globs,
    pub(super) owner_kinds: Option<Vec<KindName>>,
    /// Tested by the planner: a pod's outcome can depend on its Namespace, which is read later.
    pub outcome: Option<Outcome>,
    pub(super) condition: Option<Expression>,
}

/// A key that does not hold for an object, and what it asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Miss {
    pub key: &'static str,
    pub wants: String,
}

impl Matcher {
    pub fn takes_kind(&self, kind: &Kind) -> bool {
        self.kinds.iter().any(|name| name.names(kind))
    }

    /// It picks objects by something of their own, and not just by kind.
    pub fn is_narrowed(&self) -> bool {
        self.selector.is_some() || self.names.is_some() || self.condition.is_some()
    }

    /// The only names that it can match, if `names` has no glob.
    pub fn literal_names(&self) -> Option<&[String]> {
        self.names.as_ref()?.literals()
    }

    pub fn owner_kinds(&self) -> &[KindName] {
        self.owner_kinds.as_deref().unwrap_or_default()
    }

    pub fn reads_body(&self) -> bool {
        self.condition.as_ref().is_some_and(Expression::reads_body)
    }

    /// Tests all but `kinds` and `outcome`. `where` is evaluated last, and is the only key that can fail.
    /// It does fail where its result could depend on a Secret's body.
    pub fn test(&self, subject: &Subject, owners: &[Kind]) -> Result<bool, String> {
        if self.plain_keys(subject, owners).contains(&false) {
            return Ok(false);
        }
        self.condition.as_ref().map_or(Ok(true), |condition| condition.holds(subject).map_err(|e| e.to_string()))
    }

    /// The keys for which [`Self::test`] is false.
    pub fn misses(&self, subject: &Subject, owners: &[Kind]) -> Vec<Miss> {
        let list = |globs: &Globs| globs.patterns().join(", ");
        let kinds = |kinds: &Vec<KindName>| kinds.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let wants = [
            ("selector", self.selector.as_ref().map(ToString::to_string)),
            ("names", self.names.as_ref().map(list)),
            ("excludeNames", Some(list(&self.exclude_names))),
            ("ownerKinds", self.owner_kinds.as_ref().map(|names| format!("[{}]", kinds(names)))),
        ];
        let plain = self.plain_keys(subject, owners).into_iter().zip(wants).filter(|(holds, _)| !holds);
        let plain = plain.filter_map(|(_, (key, wants))| Some(Miss { key, wants: wants? }));
        let condition = self.condition.iter().filter(|condition| matches!(condition.holds(subject), Ok(false)));
        plain.chain(condition.map(|condition| Miss { key: "where", wants: condition.source().to_owned() })).collect()
    }

    fn plain_keys(&self, subject: &Subject, owners: &[Kind]) -> [bool; 4] {
        [
            self.selector.as_ref().is_none_or(|selector| selector.matches(&subject.envelope.metadata.labels)),
            self.names.as_ref().is_none_or(|names| names.matches(subject.name())),
            !self.exclude_names.matches(subject.name()),
            match self.owner_kinds.as_deref() {
                None => true,
                Some([]) => owners.is_empty(),
                Some(names) => owners.iter().any(|owner| names.iter().any(|name| name.names(owner))),
            },
        ]
    }
}
