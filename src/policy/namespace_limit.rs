//! Reads the end of `-p builtin:spark:include=team-*:exclude=team-a,team-b`, and narrows a built-in policy's scope by it.

use super::globs::Globs;
use super::{Collect, Limit, Scope};
use crate::object::known;

/// What `-p` adds to a built-in policy's `spec.namespaces`. Every pattern can match a namespace.
#[derive(Default)]
pub(super) struct NamespaceLimit {
    include: Vec<String>,
    exclude: Vec<String>,
    /// Those of `include` that were given for this very policy. To exclude one of them is a mistake.
    included_by_name: Vec<String>,
}

const FORM: &str = "write builtin:NAME:include=A,B or builtin:NAME:exclude=A,B, or both, and likewise after a path";
const COPY_IT: &str = "print it with \"kube-gc builtin NAME\", and edit and load the copy";

impl NamespaceLimit {
    /// Reads what follows `builtin:NAME:`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut limit = Self::default();
        for part in text.split(':') {
            let (patterns, list) = match part.split_once('=') {
                Some(("include", list)) => (&mut limit.include, list),
                Some(("exclude", list)) => (&mut limit.exclude, list),
                _ => return Err(format!("{part:?} is no limit; {FORM}")),
            };
            for pattern in items(list) {
                patterns.push(checked(pattern)?.to_owned());
            }
        }
        Ok(limit)
    }

    /// For a file, which is not trusted to have a scope that can be narrowed.
    pub fn for_a_file(&self) -> Result<Limit, String> {
        Limit::new(&self.include, &self.exclude)
    }

    /// The limits of a policy that is given more than once count as if they were written together.
    pub fn add(&mut self, other: &Self, is_by_the_set: bool) {
        if !is_by_the_set {
            self.included_by_name.extend_from_slice(&other.include);
        }
        self.include.extend_from_slice(&other.include);
        self.exclude.extend_from_slice(&other.exclude);
    }

    /// The policy's own scope, within this limit.
    pub fn narrow(&self, own: &Scope) -> Result<Scope, String> {
        let exclude = Globs::parse(&[own.exclude.patterns(), &self.exclude].concat())?;
        // No pattern has capitals, so only a wildcard matches what stands in for a star here.
        let is_excluded =
            |pattern: &&String| self.exclude.contains(pattern) || exclude.matches(&pattern.replace('*', "ANYTHING"));
        if let Some(pattern) = self.included_by_name.iter().find(is_excluded) {
            return Err(format!(
                "{pattern} is both included and excluded; the limits of one policy add up, those of builtin:default \
                 among them, and exclude wins; name each policy that you want, with one limit"
            ));
        }
        let include = match (&own.include, &self.include[..]) {
            (own, []) => own.clone(),
            (Some(own), _) if own.patterns() != ["*"] => {
                return Err(format!("it has an include of its own; {COPY_IT}"));
            }
            (_, patterns) => Some(Globs::parse(patterns)?),
        };
        Ok(Scope { include, exclude, selector: own.selector.clone(), limit: Limit::default() })
    }

    /// No namespace limits a rule for cluster-scoped objects, so it would take what the limit seems to spare.
    pub fn check_rule(rule: &Collect) -> Result<(), String> {
        let mut kinds = rule.matcher.kinds.iter();
        match kinds.find(|kind| kind.guess().namespaced() == Some(false) && !kind.guess().is(known::NAMESPACE)) {
            Some(kind) => Err(format!(
                "it cannot be limited to namespaces, as {} takes a {kind}, which is in none; {COPY_IT}",
                rule.name
            )),
            None => Ok(()),
        }
    }
}

/// Splits at the commas that are outside a glob's braces.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    list.split(move |c| {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    })
}

/// A pattern that matches nothing would, under `exclude`, spare nothing. An unset shell variable gives an empty one.
fn checked(pattern: &str) -> Result<&str, String> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-*?[]!{},".contains(c);
    if pattern.is_empty() || pattern.starts_with('!') || !pattern.chars().all(is_allowed) {
        return Err(format!("{pattern:?} can match no namespace; give names or globs in lower case, like ci,team-*"));
    }
    Globs::parse(&[pattern.to_owned()]).map(|_| pattern)
}
