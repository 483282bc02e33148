//! What a container is told to do, as text that can be searched for names and selectors.

use std::collections::HashMap;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};
use serde_json::Value as Json;

/// All that a pod must get through before it is ready.
const COMMANDS: [&str; 5] = [
    "/command",
    "/args",
    "/lifecycle/postStart/exec/command",
    "/startupProbe/exec/command",
    "/readinessProbe/exec/command",
];

/// How many bytes the variables may add to one container. Past that they count as unknown.
const MOST_EXPANDED: usize = 64 * 1024;

/// `$(NAME)`, `$NAME`, `${NAME}` or `${NAME:-DEFAULT}`, or else the start of an assignment.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    let name = "([[:word:]]+)";
    pattern(&format!(r"\$(?:\({name}\)|{name}|\{{{name}(?::?[-=](?<default>[^{{}}]*))?\}})|(?<assigned>[[:word:]]+)="))
});

/// A quote that closes a string in a list or before a method, as in `["a", "b"]` and `"a".split()`, and white space.
static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["'](?<next>[,.])|[[:space:]]"#));

pub(super) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed, and tested")
}

pub(super) struct Container<'j>(pub &'j Json);

impl<'j> Container<'j> {
    /// The values of its variables, then its commands and arguments.
    pub fn instructions(&self) -> impl Iterator<Item = &'j str> {
        self.variables().map(|(_, value)| value).chain(self.commands())
    }

    /// Its instructions, with the names that hint at what they are for: its own, its image's and its variables'.
    pub fn description(&self) -> String {
        let names = [&self.0["name"], &self.0["image"]].into_iter().filter_map(Json::as_str);
        Vec::from_iter(names.chain(self.variables().map(|(name, _)| name)).chain(self.instructions())).join(" ")
    }

    /// Its instructions on one line, with no quotes or percent-encoding. A variable is replaced by its value, or by
    /// `$` if the spec does not have that.
    pub fn script(&self) -> String {
        let mut expansion = Expansion { known: HashMap::new(), room: MOST_EXPANDED };
        // The line then starts with a space, so that a first `-l` looks like any other.
        let mut parts = vec![String::new()];
        for (name, value) in self.variables() {
            let value = expansion.of(value);
            parts.push(format!("{name}={value}"));
            expansion.known.insert(name, value);
        }
        parts.extend(self.commands().map(|text| expansion.of(text)));
        let text = parts.join(" ").replace('\\', "");
        SEPARATOR.replace_all(&percent_decode_str(&text).decode_utf8_lossy(), " $next").replace(['"', '\''], "")
    }

    /// Those whose values are in the spec.
    fn variables(&self) -> impl Iterator<Item = (&'j str, &'j str)> {
        items(self.0.get("env")).filter_map(|it| Some((it["name"].as_str()?, it["value"].as_str()?)))
    }

    fn commands(&self) -> impl Iterator<Item = &'j str> {
        let json = self.0;
        COMMANDS.into_iter().flat_map(move |place| items(json.pointer(place))).filter_map(Json::as_str)
    }
}

struct Expansion<'j> {
    known: HashMap<&'j str, String>,
    room: usize,
}

impl Expansion<'_> {
    fn of(&mut self, text: &str) -> String {
        VARIABLE.replace_all(text, |found: &Captures| self.replacement(found)).into_owned()
    }

    fn replacement(&mut self, found: &Captures) -> String {
        if let Some(assigned) = found.name("assigned") {
            self.known.remove(assigned.as_str());
            return found[0].to_owned();
        }
        let value = found.iter().skip(1).flatten().next().and_then(|name| self.known.get(name.as_str()));
        match (value.filter(|value| (1..=self.room).contains(&value.len())), found.name("default")) {
            (Some(value), _) => {
                self.room -= value.len();
                value.clone()
            }
            // Either may be meant.
            (None, Some(default)) => format!("$ {} ", default.as_str()),
            (None, None) => "$".to_owned(),
        }
    }
}

fn items(list: Option<&Json>) -> impl Iterator<Item = &Json> {
    list.and_then(Json::as_array).into_iter().flatten()
}
