//! What a container is told to do, and the label selectors in that.
//!
//! A shell script cannot be read exactly. So where a selector is unclear, it is read as a wider one, which keeps more.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value as Json;

use crate::policy::Selector;

/// The ends of the label keys that Kubernetes gives to every Job.
const ON_EVERY_JOB: [&str; 2] = ["job-name", "controller-uid"];
const LONGEST_VALUE: usize = 63;

const KUBELET_VARIABLE: &str = r"\$\([[:word:]]+\)";
const IN_A_LIST: &str = r"(?:\$\([[:word:]]+\)|[^()])*";

/// Requirements that must all hold: what follows kubectl's `-l` or `--selector`, or kubernetes-entrypoint's `labels`.
static WHOLE_SELECTOR: LazyLock<Regex> = LazyLock::new(|| {
    let list = format!(r" +(?:not)?in *\({IN_A_LIST}\)");
    let selector = format!(r"(?:{KUBELET_VARIABLE}|{list}|[[:word:]./=!,${{}}`-])+");
    pattern(&format!(r"(?: -l|--selector)[= ]*({selector})|labels *: *\{{([^{{}}]*)\}}"))
});

/// `KEY=VALUE` or `KEY in (VALUES)`. In `--flag=app=web`, the key is `app`.
///
/// A key or a value includes the marks of a shell's variable, so that a part of one is not taken for the whole.
static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    let key = r"[[:word:]./$}-]+";
    let value = format!(r"(?:{KUBELET_VARIABLE}|[[:word:].${{}}`-])*");
    pattern(&format!(r"(?:{key}=)*({key})(?:==?({value})| +in *\(({IN_A_LIST})\))"))
});

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\$(?:\(([[:word:]]+)\)|\{([[:word:]]+)\}|([[:word:]]+))"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed, and tested")
}

pub(super) struct Container<'j> {
    json: &'j Json,
    /// The variables whose values are in the spec.
    variables: HashMap<&'j str, &'j str>,
}

impl<'j> Container<'j> {
    pub fn new(json: &'j Json) -> Self {
        let variables = items(&json["env"]).filter_map(|it| Some((it["name"].as_str()?, it["value"].as_str()?)));
        Self { json, variables: variables.collect() }
    }

    /// Its command, its arguments and the values of its variables.
    pub fn instructions(&self) -> impl Iterator<Item = &'j str> {
        let values = items(&self.json["env"]).map(|variable| &variable["value"]);
        items(&self.json["command"]).chain(items(&self.json["args"])).chain(values).filter_map(Json::as_str)
    }

    /// Its instructions, with the names that hint at what they are for: its own, its image's and its variables'.
    pub fn description(&self) -> String {
        let names = [&self.json["name"], &self.json["image"]].into_iter().filter_map(Json::as_str);
        Vec::from_iter(names.chain(self.variables.keys().copied()).chain(self.instructions())).join(" ")
    }

    /// As kubectl writes them. Each is valid, and asks for some label.
    pub fn selectors(&self) -> Vec<String> {
        let characters = self.instructions().flat_map(|text| " ".chars().chain(text.chars()));
        let unquoted = characters.filter(|c| !"\"'\\".contains(*c));
        let line = String::from_iter(unquoted.map(|c| if c.is_whitespace() { ' ' } else { c }));
        let mut selectors = Vec::new();
        let rest = WHOLE_SELECTOR.replace_all(&line, |found: &Captures| {
            let as_a_map = || found[2].replace(' ', "").replace(':', "=");
            selectors.extend(self.all_of(&found.get(1).map_or_else(as_a_map, |text| text.as_str().to_owned())));
            " "
        });
        // Elsewhere a comma may just as well part two selectors, so each requirement counts alone.
        selectors.extend(self.requirements(&rest));
        selectors
    }

    /// It leaves out what it cannot use: a negation, or a value that is only known when the container runs.
    fn all_of(&self, selector: &str) -> Option<String> {
        let requirements = Vec::from_iter(self.requirements(selector));
        if requirements.is_empty() { first_key(selector) } else { Some(requirements.join(",")) }
    }

    fn requirements(&self, text: &str) -> impl Iterator<Item = String> {
        REQUIREMENT.captures_iter(text).filter_map(|found| {
            let values = found.get(2).or(found.get(3))?.as_str().split(',').map(|value| self.expanded(value.trim()));
            let requirement = format!("{} in ({})", &found[1], values.collect::<Option<Vec<_>>>()?.join(","));
            requirement.parse::<Selector>().is_ok().then_some(requirement)
        })
    }

    /// A variable that is not known leaves a `$`, which no label's value has.
    fn expanded(&self, value: &str) -> Option<String> {
        let expanded = VARIABLE.replace_all(value, |found: &Captures| {
            let name = found.iter().skip(1).flatten().next();
            let known = name.and_then(|name| self.variables.get(name.as_str()));
            known.filter(|value| value.len() <= LONGEST_VALUE).map_or("$", |value| value)
        });
        (!expanded.is_empty()).then(|| expanded.into_owned())
    }
}

/// The first key that must be there, with whatever value. One that every Job has says nothing about which is meant.
fn first_key(selector: &str) -> Option<String> {
    let positive = selector.split(',').filter(|part| !part.contains('!') && !part.contains(" notin"));
    let mut keys = positive.filter_map(|part| part.split(['=', ' ']).next());
    let tells_apart = |key: &&str| key.parse::<Selector>().is_ok() && !ON_EVERY_JOB.iter().any(|it| key.ends_with(it));
    keys.find(tells_apart).map(str::to_owned)
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}
