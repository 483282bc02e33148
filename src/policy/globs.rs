//! Name patterns.

use globset::{Glob, GlobSet};
use serde_json::{Value as Json, json};

use super::form::{Form, NonEmpty, scalar};
use super::problem::Notes;
use crate::yaml::Node;

const LONGEST: usize = 1024;

#[derive(Clone, Default)]
pub struct Globs {
    patterns: Vec<String>,
    set: GlobSet,
}

/// Globs of `POLICY/RULE`.
#[derive(Clone)]
pub struct RuleGlobs(pub Globs);

struct Pattern(Glob);

struct RulePattern(Glob);

impl Globs {
    fn new(globs: &[Glob]) -> Result<Self, String> {
        let set = GlobSet::new(globs).map_err(|error| format!("the globs are too complex ({error}); use fewer"))?;
        Ok(Self { patterns: globs.iter().map(|glob| glob.glob().to_owned()).collect(), set })
    }

    fn of(globs: Vec<Glob>, node: &Node, notes: &mut Notes) -> Option<Self> {
        Self::new(&globs).map_or_else(|cause| notes.refuse(node.at, cause), Some)
    }

    /// For patterns that are in no file.
    pub(super) fn parse(patterns: &[String]) -> Result<Self, String> {
        if patterns.iter().any(|pattern| pattern.len() > LONGEST) {
            return Err(format!("a glob is longer than the limit of {LONGEST} bytes"));
        }
        Self::new(&patterns.iter().map(|pattern| glob(pattern)).collect::<Result<Vec<_>, _>>()?)
    }

    pub fn matches(&self, name: &str) -> bool {
        self.set.is_match(name)
    }

    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    /// The names, if every pattern is a plain one.
    pub fn literals(&self) -> Option<&[String]> {
        let plain = |pattern: &String| !pattern.contains(['*', '?', '[', '{', '\\']);
        self.patterns.iter().all(plain).then_some(&self.patterns)
    }
}

impl Form for Globs {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        Self::of(Vec::<Pattern>::read(node, notes)?.into_iter().map(|pattern| pattern.0).collect(), node, notes)
    }

    fn schema() -> Json {
        Vec::<Pattern>::schema()
    }
}

impl Form for Pattern {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        scalar(node, notes, "a name or a glob", |text| {
            // Such a pattern matches no name, so under `exclude` it would protect nothing.
            let is_list = text.contains(char::is_whitespace) || (text.contains(',') && !text.contains('{'));
            let is_regex = text.contains(['^', '$', '|', '(', '/']) && !text.contains("[^") || text.starts_with('!');
            if text.is_empty() || text.len() > LONGEST || is_list || is_regex || !text.is_ascii() {
                return Err(format!(
                    "{text:?} can match no name; write names or globs as a list, like [ci, \"team-*\"]"
                ));
            }
            glob(text).map(Self)
        })
    }

    fn schema() -> Json {
        json!({"type": ["string", "number"]})
    }
}

impl Form for RuleGlobs {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        let patterns = NonEmpty::<RulePattern>::read(node, notes)?.0;
        Globs::of(patterns.into_iter().map(|pattern| pattern.0).collect(), node, notes).map(Self)
    }

    fn schema() -> Json {
        NonEmpty::<RulePattern>::schema()
    }
}

impl Form for RulePattern {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        scalar(node, notes, "POLICY/RULE or a glob", |text| rule_glob(text).map(Self))
    }

    fn schema() -> Json {
        json!({"type": "string", "examples": ["previews/*"]})
    }
}

fn glob(text: &str) -> Result<Glob, String> {
    Glob::new(text).map_err(|error| format!("{text:?} is not a glob: {}", error.kind()))
}

fn rule_glob(text: &str) -> Result<Glob, String> {
    match text.contains(['/', '*']) && text.len() <= LONGEST {
        true => glob(text),
        false => Err(format!("{text:?} can match no rule; write POLICY/RULE, or a glob like \"previews/*\"")),
    }
}

impl std::str::FromStr for RuleGlobs {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Globs::new(&[rule_glob(text)?]).map(Self)
    }
}
