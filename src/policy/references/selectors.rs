//! Finds the label selectors in a container's script.
//!
//! A script cannot be read exactly. So a requirement that is unclear is left out, which makes its selector wider.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::containers::pattern;
use crate::object::known;
use crate::policy::Selector;
use crate::policy::labels::check_label_key;

/// Requirements that must all hold: what follows `-l`, `--selector` or `labelSelector=`, or kubernetes-entrypoint's `labels`.
static WHOLE_SELECTOR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?:[ ,]-l[= ]*|(?i-u:selector) ?[=: ] *)(?<text>(?: +(?:not)?in *\([^()]*\)|[[:word:]./=!,${}`-])+)",
        r"|labels *: *\{(?<map>[^{}]*)\}",
    ))
});

/// `KEY=VALUE` or `KEY in (VALUES)`, perhaps as the value of something else: in `WANTED=app=web`, the key is `app`.
///
/// A key or a value includes the marks of what is filled in later, so that a part of one is not taken for the whole.
static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?<assigned>[[:word:]./$}-]+=)*(?<key>[[:word:]./$}-]+)(?:==?(?<value>[[:word:].${}`-]*)| +in *\((?<list>[^()]*)\))",
    )
});

/// As kubectl writes them. Each is valid, and asks for some label.
pub(super) fn selectors_in(script: &str) -> Vec<String> {
    let mut selectors = Vec::new();
    let rest = WHOLE_SELECTOR.replace_all(script, |found: &Captures| {
        let from_a_map = || found["map"].replace(' ', "").replace(':', "=");
        selectors.extend(all_of(&found.name("text").map_or_else(from_a_map, |text| text.as_str().to_owned())));
        " "
    });
    // Elsewhere a comma may just as well part two selectors, so each requirement counts alone.
    // `app=$` only sets a variable, but `WANTED=app=$` is a selector.
    let alone =
        |found: Captures| requirement(&found).or_else(|| found.name("assigned").and(any_value_of(&found["key"])));
    selectors.extend(REQUIREMENT.captures_iter(&rest).filter_map(alone));
    selectors
}

/// Negations are left out too. If nothing remains, it asks for the first key.
fn all_of(selector: &str) -> Option<String> {
    let requirements = Vec::from_iter(REQUIREMENT.captures_iter(selector).filter_map(|found| requirement(&found)));
    if !requirements.is_empty() {
        return Some(requirements.join(","));
    }
    let mut positive = selector.split(',').filter(|part| !part.contains('!') && !part.contains(" notin"));
    positive.find_map(|part| any_value_of(part.split(['=', ' ']).next()?))
}

fn requirement(found: &Captures) -> Option<String> {
    let values = found.name("value").or(found.name("list")).filter(|values| !values.is_empty())?;
    let requirement = format!("{} in ({})", &found["key"], values.as_str());
    requirement.parse::<Selector>().is_ok().then_some(requirement)
}

/// A key that every Job has says nothing about which one is meant.
fn any_value_of(key: &str) -> Option<String> {
    (check_label_key(key).is_ok() && !known::LABELS_OF_EVERY_JOB.contains(&key)).then(|| key.to_owned())
}
