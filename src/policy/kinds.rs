//! Which kinds need no look, and which may go unread.

use std::fmt;
use std::str::FromStr;

use super::document::MatchSection;
use super::form::{Each, section};
use super::globs::Globs;
use super::matcher::Matcher;
use super::problem::Problems;
use super::{Subject, builtin_data};
use crate::object::{Kind, KindName};

#[derive(Clone, Default)]
pub struct KindFacts {
    pub need_no_look: KindGlobs,
    pub dormant_pod_specs: KindGlobs,
    pub beyond_a_namespace_admin: KindGlobs,
    scratch_claims: Vec<Matcher>,
    pub(super) autoscalers: Vec<KindName>,
}

/// Globs of `KIND.GROUP`. Case does not matter, and a kind may be given by its plural.
#[derive(Clone, Default)]
pub struct KindGlobs(Vec<KindGlob>);

#[derive(Clone)]
pub struct KindGlob(Globs);

section!(BuiltinFile {
    /// Kinds that only a controller writes, and that it writes again.
    need_no_look = "needNoLook" required: Vec<String>,
    /// Kinds that hold a pod spec from which no pod starts by itself.
    dormant = "dormantPodSpecs" required: Vec<String>,
    /// Namespaced kinds that the role admin cannot list.
    beyond_admin = "beyondANamespaceAdmin" required: Vec<String>,
    /// Each as the match of a rule.
    scratch_claims = "scratchClaims" required: Each<MatchSection>,
    /// Kinds that scale what their spec.scaleTargetRef names.
    autoscalers = "autoscalers" required: Vec<KindName>,
});

impl KindFacts {
    pub(super) fn builtin(problems: &mut Problems) -> Self {
        builtin_data::read("kinds", include_str!("kinds.yaml"), problems, |file: BuiltinFile, notes| {
            let mut globs = |texts: Vec<String>| {
                let parsed = texts.iter().map(|text| text.parse()).collect::<Result<KindGlobs, _>>();
                parsed.map_or_else(|cause| notes.refuse(file.at, cause), Some)
            };
            let scratch_claims = file.scratch_claims.value?.0.into_iter().map(MatchSection::into_matcher);
            Some(Self {
                need_no_look: globs(file.need_no_look.value?)?,
                dormant_pod_specs: globs(file.dormant.value?)?,
                beyond_a_namespace_admin: globs(file.beyond_admin.value?)?,
                scratch_claims: scratch_claims.collect::<Option<_>>()?,
                autoscalers: file.autoscalers.value?,
            })
        })
    }

    /// False where that cannot be told.
    pub fn is_a_scratch_claim(&self, claim: &Subject, owners: &[Kind]) -> bool {
        self.scratch_claims.iter().any(|matcher| matcher.test(claim, owners) == Ok(true))
    }
}

impl KindGlobs {
    pub fn matches(&self, kind: &Kind) -> bool {
        let spellings = || [kind.to_string().to_lowercase(), kind.resource_name()];
        !self.0.is_empty() && spellings().iter().any(|text| self.0.iter().any(|glob| glob.0.matches(text)))
    }

    /// Whether one of them is `*`.
    pub fn match_every_kind(&self) -> bool {
        self.0.iter().any(|glob| glob.0.patterns() == ["*"])
    }
}

impl FromIterator<KindGlob> for KindGlobs {
    fn from_iter<I: IntoIterator<Item = KindGlob>>(globs: I) -> Self {
        Self(globs.into_iter().collect())
    }
}

impl fmt::Display for KindGlob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.patterns().concat())
    }
}

impl FromStr for KindGlob {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_a_list = text.contains(',') && !text.contains('{');
        let fits = |c: char| c.is_ascii_alphanumeric() || "-.*?[]!{,}".contains(c);
        if text.is_empty() || is_a_list || !text.chars().all(fits) {
            return Err("that can match no kind; give one glob of KIND.GROUP, in quotes, like '*.example.org'".into());
        }
        Globs::parse(&[text.to_lowercase()]).map(Self)
    }
}
