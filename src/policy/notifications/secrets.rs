//! Where a target's URL and headers are kept. A mistake here never quotes a value, which may be the secret itself.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::policy::form::{Field, Form, section};
use crate::policy::labels::check_label_value;
use crate::policy::problem::Notes;
use crate::yaml::{Node, Position, Value};

/// It stands for the value of the label that `per` names.
const PLACEHOLDER: &str = "{}";

pub enum SecretSource {
    Variable(String),
    File {
        /// That of the file for `--notify`.
        folder: PathBuf,
        path: String,
    },
}

pub struct Header {
    pub name: String,
    pub value: SecretSource,
}

/// The two keys of which one says where a secret is.
pub struct Keys<'a> {
    pub variable: (&'static str, &'a Field<String>),
    pub file: (&'static str, &'a Field<String>),
    /// What the secret is, with no article.
    pub what: &'static str,
}

section!(HeaderSection {
    /// The header's name, such as Authorization.
    name = "name" required: String,
    /// The environment variable that holds its whole value, such as "Bearer …".
    from_env = "fromEnv": String,
    /// The file that holds it. A relative path starts at this file's folder.
    from_file = "fromFile": String,
});

/// A [`HeaderSection`] that has no place for a value.
pub struct HeaderEntry(HeaderSection);

impl Form for HeaderEntry {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        let in_the_clear = match &node.value {
            Value::Map(entries) => {
                entries.iter().find(|it| !["name", "fromEnv", "fromFile"].contains(&&*it.key)).map(|it| it.at)
            }
            _ => Some(node.at),
        };
        match in_the_clear {
            Some(at) => notes.refuse(at, "a header's value is a secret, so it is never in this file; write {name: Authorization, fromEnv: VARIABLE}, or use fromFile"),
            None => HeaderSection::read(node, notes).map(Self),
        }
    }

    fn schema() -> Json {
        HeaderSection::schema()
    }
}

impl Header {
    pub fn read(HeaderEntry(section): HeaderEntry, has_per: bool, notes: &mut Notes) -> Option<Self> {
        let keys = Keys {
            variable: ("fromEnv", &section.from_env),
            file: ("fromFile", &section.from_file),
            what: "header's value",
        };
        let value = SecretSource::read(&keys, section.at, has_per, notes);
        let (at, name) = section.name.at.zip(section.name.value)?;
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return notes.refuse(at, "a header's name has only letters, digits, - and _, like Authorization");
        }
        Some(Self { name, value: value? })
    }
}

impl SecretSource {
    pub fn read(keys: &Keys, section: Position, has_per: bool, notes: &mut Notes) -> Option<Self> {
        let Keys { variable: (variable_key, variable), file: (file_key, file), what } = keys;
        match (variable.at, file.at) {
            (Some(at), None) => match variable.value.clone()? {
                name if !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c)) => Some(Self::Variable(name)),
                name if name.contains(PLACEHOLDER) => notes.refuse(at, format!("{{}} works only in a path; keep each {what} in a file, and use {file_key}")),
                _ => notes.refuse(at, format!("{variable_key} takes the name of a variable, like TEAM_WEBHOOK, and not its value, the {what}")),
            },
            (None, Some(at)) => match file.value.clone()? {
                path if path.is_empty() || path.contains("://") => {
                    notes.refuse(at, format!("{file_key} takes the path of a file that holds the {what}, and not the {what}"))
                }
                path if path.contains(PLACEHOLDER) && !has_per => {
                    notes.refuse(at, "{} stands for the value of a label, and the target names none; add per, like per: label:team")
                }
                path => Some(Self::File { folder: Path::new(&notes.source.name).with_file_name(""), path }),
            },
            (Some(_), Some(at)) => notes.refuse(at, format!("a target has one {what}; remove {variable_key} or {file_key}")),
            (None, None) => notes.refuse(
                section,
                format!("the target needs {variable_key} or {file_key}; a webhook's {what} is a secret, so it is never in this file"),
            ),
        }
    }

    pub fn differs_by_group(&self) -> bool {
        matches!(self, Self::File { path, .. } if path.contains(PLACEHOLDER))
    }

    /// `None` for a variable. Also for a group that is no label's value: one that is has no slash, and is never `..`.
    pub fn file_for(&self, group: Option<&str>) -> Option<PathBuf> {
        let Self::File { folder, path } = self else { return None };
        let group = group.filter(|value| !value.is_empty() && check_label_value(value).is_ok());
        Some(folder.join(if self.differs_by_group() { path.replace(PLACEHOLDER, group?) } else { path.clone() }))
    }

    /// The folder that has the files of all groups.
    pub fn folder_of_the_groups(&self) -> Option<PathBuf> {
        let Self::File { folder, path } = self else { return None };
        let (start, _) = path.split_once(PLACEHOLDER)?;
        Some(Path::new(".").join(folder).join(start.rfind('/').map_or("", |slash| &start[..=slash])))
    }
}
