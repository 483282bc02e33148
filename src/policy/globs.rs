//! Name patterns.

use globset::{Glob, GlobSet};
use serde_json::{Value as Json, json};

use super::form::{Form, scalar};
use super::problem::Notes;
use crate::yaml::Node;

#[derive(Clone, Default)]
pub struct Globs {
    patterns: Vec<String>,
    set: GlobSet,
}

struct Pattern(Glob);

impl Globs {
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
        let globs: Vec<_> = Vec::<Pattern>::read(node, notes)?.into_iter().map(|pattern| pattern.0).collect();
        match GlobSet::new(&globs) {
            Ok(set) => Some(Self { patterns: globs.iter().map(|glob| glob.glob().to_owned()).collect(), set }),
            Err(error) => notes.refuse(node.at, format!("the globs are too complex ({error}); use fewer")),
        }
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
            if text.is_empty() || text.len() > 1024 || is_list || is_regex || !text.is_ascii() {
                return Err(format!(
                    "{text:?} can match no name; write names or globs as a list, like [ci, \"team-*\"]"
                ));
            }
            Glob::new(text).map(Self).map_err(|error| format!("{text:?} is not a glob: {}", error.kind()))
        })
    }

    fn schema() -> Json {
        json!({"type": ["string", "number"]})
    }
}
