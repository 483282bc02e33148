//! Finds the objects in a file: JSON or YAML, Lists or single objects, one document or several.
//!
//! JSON is streamed. YAML is held as text, and parsed an item at a time.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

use crate::policy::InlineObject;
use crate::yaml::{self, Limits, Node, Value};

/// A CRD's schema is the deepest thing that a cluster holds.
const LIMITS: Limits = Limits { depth: 120, expansion: 64 << 20 };
/// How much is read before choosing between JSON and YAML.
const HEAD: u64 = 1 << 20;
/// How `kubectl cluster-info dump` begins each log. The logs cannot be skipped: they can hold any text, even objects
/// and the line that ends them.
const LOG_HEADING: &str = "==== START logs for container ";

#[derive(Debug, thiserror::Error)]
pub enum DumpError {
    #[error("{file}: cannot read the dump: {cause}; --from takes files, folders, or - for standard input")]
    Unreadable { file: String, cause: io::Error },
    #[error("{place}: {cause}; a dump is the output of \"kubectl get … -o yaml\" or \"-o json\", or plain manifests")]
    Malformed { place: String, cause: String },
    #[error("{0}: found no dump: the folder holds no *.json, *.yaml or *.yml file, at any depth")]
    NoFiles(String),
    #[error(
        "{0}: it holds pods' log lines, which \"kubectl cluster-info dump\" prints between the objects; \
         run that with --output-directory FOLDER, and give --from the folder"
    )]
    LogLines(String),
    #[error("{0} is in the dump twice, with different contents; keep one copy")]
    Contradiction(String),
}

pub struct Item<'a> {
    pub json: &'a str,
    /// The apiVersion and kind that a `PodList`, say, gives its items.
    pub list_of: Option<(&'a str, &'a str)>,
}

type Sink<'s> = &'s mut dyn FnMut(Item) -> Result<(), String>;

/// One of the places that a dump's objects come from.
pub enum Part<'a> {
    File(PathBuf),
    Inline(&'a InlineObject),
}

impl Part<'_> {
    pub fn read_objects(&self, sink: Sink) -> Result<(), DumpError> {
        match self {
            Self::File(path) => read_objects(path, sink),
            Self::Inline(InlineObject { place, json }) => match read_json(json.as_bytes(), sink) {
                Ok(_) => Ok(()),
                Err((_, cause)) => Err(DumpError::Malformed { place: place.clone(), cause }),
            },
        }
    }
}

fn read_objects(path: &Path, sink: Sink) -> Result<(), DumpError> {
    let is_stdin = path == Path::new("-");
    let file = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
    let unreadable = |cause| DumpError::Unreadable { file: file.clone(), cause };
    let input: Box<dyn Read> =
        if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path).map_err(unreadable)?) };
    let mut input = yaml::as_utf8(input);
    let mut head = Vec::new();
    input.by_ref().take(HEAD).read_to_end(&mut head).map_err(unreadable)?;
    let (documents, has_log_lines) = if is_json(&head) {
        let mut input = BufReader::with_capacity(1 << 16, head.as_slice().chain(input));
        let documents = read_json(&mut input, sink);
        let has_log_lines = documents.is_err() && stopped_at_a_log(input);
        (documents, has_log_lines)
    } else {
        input.read_to_end(&mut head).map_err(unreadable)?;
        let text = yaml::text_of(head);
        let has_log_lines = text.lines().any(|line| line.starts_with(LOG_HEADING));
        (read_yaml(&text, sink), has_log_lines)
    };
    match documents {
        // A failed kubectl leaves an empty file, in which every owner would look absent.
        Ok(0) => Err(DumpError::Malformed { place: file, cause: "it is empty".into() }),
        Ok(_) => Ok(()),
        Err(_) if has_log_lines => Err(DumpError::LogLines(file)),
        Err((line, cause)) => Err(DumpError::Malformed { place: format!("{file}:{line}"), cause }),
    }
}

/// The JSON parser has taken the one byte that it could not understand.
fn stopped_at_a_log(mut rest: impl Read) -> bool {
    let mut next = [0; LOG_HEADING.len() - 1];
    rest.read_exact(&mut next).is_ok() && LOG_HEADING.as_bytes().ends_with(&next)
}

/// YAML in flow style, or JSON documents with `---` between them, also start with a brace.
fn is_json(head: &[u8]) -> bool {
    let error = serde_json::Deserializer::from_slice(head).into_iter::<IgnoredAny>().find_map(Result::err);
    head.trim_ascii_start().starts_with(b"{") | head.trim_ascii_start().starts_with(b"[")
        && error.is_none_or(|error| error.is_eof() || head.len() as u64 == HEAD && error.line() > 1)
}

/// The count of documents, or a line and what is wrong there.
type Documents = Result<usize, (usize, String)>;

/// One top-level document, whose items are handed on as they come.
struct Document<'s, 'a> {
    sink: &'a mut Sink<'s>,
    /// Items that do not say what they are wait for the List's own `kind`, which kubectl prints last.
    waiting: Vec<String>,
    items: usize,
}

impl Document<'_, '_> {
    fn item(&mut self, json: &str, list_of: Option<(&str, &str)>) -> Result<(), String> {
        #[derive(serde::Deserialize)]
        struct Typed {
            kind: Option<IgnoredAny>,
        }
        self.items += 1;
        if list_of.is_none() && serde_json::from_str::<Typed>(json).is_ok_and(|typed| typed.kind.is_none()) {
            self.waiting.push(json.to_owned());
            return Ok(());
        }
        (self.sink)(Item { json, list_of }).map_err(|cause| format!("item {}: {cause}", self.items))
    }

    /// `rest` is the document without its items.
    fn finish(self, rest: &Json) -> Result<(), String> {
        if !rest.is_object() {
            return Err("it is not a Kubernetes object or List".into());
        }
        match (rest["apiVersion"].as_str(), rest["kind"].as_str()) {
            (Some("v1"), Some("Status")) => {
                return Err(format!("it is an error from the API server, in place of objects: {}", rest["message"]));
            }
            (Some("meta.k8s.io/v1"), Some("Table")) => {
                return Err("it is a Table, which has rows and no whole objects".into());
            }
            _ => {}
        }
        // Rancher's support bundles write a missing token as the text "null".
        if rest["metadata"]["continue"].as_str().is_some_and(|token| !["", "null"].contains(&token)) {
            return Err("it is only one page of a longer list, as its metadata.continue shows, so owners on the other pages would count as gone".into());
        }
        match list_of(rest).filter(|_| rest["metadata"]["name"].is_null()) {
            list_of @ Some(_) => self.waiting.iter().try_for_each(|json| (self.sink)(Item { json, list_of })),
            None if self.items > self.waiting.len() => {
                Err("it has items but its kind is not List; it may be cut short".into())
            }
            None => (self.sink)(Item { json: &rest.to_string(), list_of: None }),
        }
    }
}

fn list_of(document: &Json) -> Option<(&str, &str)> {
    Some((document["apiVersion"].as_str().unwrap_or_default(), document["kind"].as_str()?.strip_suffix("List")?))
}

fn read_yaml(text: &str, mut sink: Sink) -> Documents {
    let flaw = |flaw: yaml::Flaw| (flaw.at.line, flaw.message);
    let mut reader = yaml::Reader::new(text, LIMITS).map_err(flaw)?;
    for count in 0.. {
        let mut document = Document { sink: &mut sink, waiting: Vec::new(), items: 0 };
        let mut failure = Ok(());
        let mut take = |node: Node| {
            if failure.is_ok() {
                failure = document.item(&node.to_json().to_string(), None).map_err(|cause| (node.at.line, cause));
            }
            None
        };
        let Some(node) = reader.document(&mut take).map_err(flaw)? else { return Ok(count) };
        if let Value::List(items) = &node.value {
            items.iter().cloned().for_each(|item| drop(take(item)));
        }
        failure?;
        reader.repeated_keys.drain(..).next().map_or(Ok(()), |repeat| Err(flaw(repeat)))?;
        let rest = if matches!(node.value, Value::List(_)) { bare_list() } else { node.to_json() };
        document.finish(&rest).map_err(|cause| (node.at.line, cause))?;
    }
    Ok(usize::MAX)
}

fn bare_list() -> Json {
    serde_json::json!({"kind": "List"})
}

fn read_json(input: impl Read, mut sink: Sink) -> Documents {
    let mut json = serde_json::Deserializer::from_reader(input);
    let mut count = 0;
    // `end` looks past the white space, and fails if another document follows.
    while json.end().is_err() {
        let document = Document { sink: &mut sink, waiting: Vec::new(), items: 0 };
        de::Deserializer::deserialize_any(&mut json, document).map_err(|error| {
            let text = error.to_string();
            let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
            (error.line(), if error.is_eof() { "the JSON is cut short".to_owned() } else { cause.to_owned() })
        })?;
        count += 1;
    }
    Ok(count)
}

impl<'de> Visitor<'de> for Document<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a Kubernetes object or List")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let mut rest = Json::Object(Map::new());
        while let Some(key) = map.next_key::<String>()? {
            if key == "items" {
                let typed = list_of(&rest).filter(|(version, kind)| !version.is_empty() && !kind.is_empty());
                map.next_value_seed(Items(&mut self, typed))?;
            } else {
                rest[key] = map.next_value()?;
            }
        }
        self.finish(&rest).map_err(de::Error::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, items: A) -> Result<(), A::Error> {
        Items(&mut self, None).visit_seq(items)?;
        self.finish(&bare_list()).map_err(de::Error::custom)
    }
}

struct Items<'d, 's, 'a>(&'d mut Document<'s, 'a>, Option<(&'d str, &'d str)>);

impl<'de> DeserializeSeed<'de> for Items<'_, '_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Items<'_, '_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of objects")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<Box<RawValue>>()? {
            self.0.item(item.get(), self.1).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}
