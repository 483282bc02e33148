//! The policies that are compiled into the program.

use super::problem::suggest;

pub struct BuiltinPolicy {
    pub name: &'static str,
    /// It is part of `builtin:default`.
    pub default: bool,
    pub(super) text: &'static str,
}

/// The name that stands for the whole default set.
pub const DEFAULT_SET: &str = "default";

impl BuiltinPolicy {
    pub const ALL: &[Self] = include!(concat!(env!("OUT_DIR"), "/builtin_policies.rs"));

    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        [DEFAULT_SET].into_iter().chain(Self::ALL.iter().map(|policy| policy.name))
    }

    /// The one policy of that name, or the default set.
    pub fn named(name: &str) -> Result<Vec<&'static Self>, String> {
        let stem = name.trim_start_matches("optional/").trim_end_matches(".yaml");
        let is_wanted = |policy: &&Self| policy.name == stem || (name == DEFAULT_SET && policy.default);
        let found: Vec<_> = Self::ALL.iter().filter(is_wanted).collect();
        if found.is_empty() {
            let hint = suggest(name, &Self::names().collect::<Vec<_>>());
            return Err(format!("there is no such built-in policy; {hint}"));
        }
        Ok(found)
    }

    /// The file, without its pointer to a schema, whose path holds only in kube-gc's repository.
    pub fn copy(&self) -> &'static str {
        let after_pointer = self.text.strip_prefix("# yaml-language-server:").and_then(|rest| rest.split_once("\n#\n"));
        after_pointer.map_or(self.text, |(_, rest)| rest)
    }

    /// The first sentence of the comment at its top.
    pub fn summary(&self) -> String {
        let paragraph: Vec<_> = self.copy().lines().map_while(|line| line.strip_prefix("# ")).collect();
        let paragraph = paragraph.join(" ");
        let sentence = paragraph.split_once(". ").map_or(&*paragraph, |(first, _)| first);
        sentence.trim_end_matches(['.', ':']).to_owned()
    }
}
