//! The namespaces beyond which a file has no effect: `-p teams/ml:include=ml-*`.
//!
//! Whoever gives `-p` sets it, and nothing that the file says can widen it.

use std::fmt;
use std::sync::Arc;

use super::globs::Globs;

/// The default is no limit.
#[derive(Clone, Default)]
pub struct Limit(Option<Arc<Bounds>>);

struct Bounds {
    include: Option<Globs>,
    exclude: Globs,
}

impl Limit {
    pub(super) fn new(include: &[String], exclude: &[String]) -> Result<Self, String> {
        let include = (!include.is_empty()).then(|| Globs::parse(include)).transpose()?;
        Ok(Self(Some(Arc::new(Bounds { include, exclude: Globs::parse(exclude)? }))))
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// What is in no namespace is outside every limit.
    pub fn admits(&self, home: Option<&str>) -> bool {
        let Some(Bounds { include, exclude }) = self.0.as_deref() else { return true };
        home.is_some_and(|home| include.as_ref().is_none_or(|it| it.matches(home)) && !exclude.matches(home))
    }

    /// Only whoever sets the limit can let the file into a system namespace, by naming that.
    pub(super) fn opens(&self, namespace: &str) -> bool {
        !self.is_set() || self.included().iter().any(|pattern| pattern == namespace)
    }

    /// False only if no namespace can be within both.
    pub(super) fn may_overlap(&self, other: &Self) -> bool {
        let excludes = |limit: &Self, pattern: &String| {
            // No pattern has capitals, so only a wildcard matches what stands in for a star here.
            limit.0.as_ref().is_some_and(|it| {
                it.exclude.patterns().contains(pattern)
                    || (!pattern.contains(['?', '[', '{'])
                        && it.exclude.patterns().iter().all(|it| !it.contains(['?', '[']))
                        && it.exclude.matches(&pattern.replace('*', "ANYTHING")))
            })
        };
        let everything = ["*".to_owned()];
        let [ours, theirs] =
            [self, other].map(|it| if it.included().is_empty() { &everything[..] } else { it.included() });
        let mut pairs = ours.iter().flat_map(|one| theirs.iter().map(move |another| (one, another)));
        pairs
            .any(|(one, another)| may_match_one_name(one, another) && !excludes(other, one) && !excludes(self, another))
    }

    fn included(&self) -> &[String] {
        self.0.as_ref().and_then(|it| it.include.as_ref()).map_or(&[], Globs::patterns)
    }

    fn excluded(&self) -> &[String] {
        self.0.as_ref().map_or(&[], |it| it.exclude.patterns())
    }
}

/// Between two globs, it goes by how they begin and end.
fn may_match_one_name(one: &str, another: &str) -> bool {
    const SPECIAL: [char; 6] = ['*', '?', '[', ']', '{', '}'];
    let matches = |glob: &str, name: &str| Globs::parse(&[glob.to_owned()]).map_or(true, |glob| glob.matches(name));
    let [one_start, another_start] = [one, another].map(|glob| glob.split(SPECIAL).next().unwrap_or_default());
    let [one_end, another_end] = [one, another].map(|glob| glob.rsplit(SPECIAL).next().unwrap_or_default());
    (one_start.starts_with(another_start) || another_start.starts_with(one_start))
        && (one_end.ends_with(another_end) || another_end.ends_with(one_end))
        && match (one.contains(SPECIAL), another.contains(SPECIAL)) {
            (false, false) => one == another,
            (true, false) => matches(one, another),
            (false, true) => matches(another, one),
            (true, true) => true,
        }
}

impl PartialEq for Limit {
    fn eq(&self, other: &Self) -> bool {
        (self.included(), self.excluded()) == (other.included(), other.excluded())
    }
}

/// As it follows the path in `-p`.
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = [("include", self.included()), ("exclude", self.excluded())];
        let mut given = parts.into_iter().filter(|(_, patterns)| !patterns.is_empty());
        given.try_for_each(|(key, patterns)| write!(f, ":{key}={}", patterns.join(",")))
    }
}
