//! Decodes the body of a record, as far as it says what the release consists of.
//!
//! Whoever can write a Secret can write a body, so every size is bounded. It holds values and Secrets, so nothing of it
//! is kept but names, and no error quotes it.

use std::io::{BufReader, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::GzDecoder;
use serde::Deserialize;

use super::{RESOURCE_POLICY, Status};
use crate::object::wire::or_default;
use crate::object::{Kind, known};
use crate::yaml::{self, Limits, Node, Value};

/// A record holds 1 MiB, and real charts unpack to a fifth of this at most.
const LARGEST_UNPACKED: u64 = 32 << 20;
/// No API server takes a larger object.
const LARGEST_DOCUMENT: usize = 3 << 20;
const MOST_LISTED: usize = 10_000;
const LONGEST_NAME: usize = 253;
/// A CRD's schema nests deepest.
const LIMITS: Limits = Limits { depth: 200, expansion: 16 << 20 };

const CORRUPT: &str = "is not what Helm writes";

/// The `release` key of a record, as the server gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct PackedBody {
    text: String,
    is_in_a_secret: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReleaseBody {
    pub name: String,
    pub namespace: String,
    pub revision: u64,
    pub status: Status,
    /// The objects in its manifest.
    pub listed: Vec<Listed>,
    pub has_delete_hooks: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub kind: Kind,
    /// `None` where the manifest leaves it to the release.
    pub namespace: Option<String>,
    pub name: String,
    /// It has `helm.sh/resource-policy`, or the List that it is in has.
    pub is_kept: bool,
}

#[derive(Deserialize)]
struct Stored {
    name: String,
    namespace: String,
    version: u64,
    #[serde(default, deserialize_with = "or_default")]
    info: Info,
    /// Helm leaves the key out for a chart that has no templates.
    #[serde(default, deserialize_with = "or_default")]
    manifest: String,
    #[serde(default, deserialize_with = "or_default")]
    hooks: Vec<Hook>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Info {
    status: String,
}

#[derive(Deserialize)]
struct Hook {
    #[serde(default, deserialize_with = "or_default")]
    events: Vec<String>,
}

impl PackedBody {
    /// A record with no such key gives an empty one, which does not decode.
    pub fn of(store: &Kind, json: &str) -> Self {
        #[derive(Deserialize)]
        struct Record {
            data: Data,
        }
        #[derive(Deserialize)]
        struct Data {
            release: String,
        }
        let text = serde_json::from_str::<Record>(json).map(|record| record.data.release).unwrap_or_default();
        Self { text, is_in_a_secret: store.is(known::SECRET) }
    }

    /// The error is a clause about the body.
    pub fn decode(&self) -> Result<ReleaseBody, &'static str> {
        let mut bytes = STANDARD.decode(&self.text).map_err(|_| CORRUPT)?;
        if self.is_in_a_secret {
            bytes = STANDARD.decode(bytes).map_err(|_| CORRUPT)?;
        }
        let mut unpacked = GzDecoder::new(&bytes[..]).take(LARGEST_UNPACKED + 1);
        let stored = serde_json::from_reader::<_, Stored>(BufReader::new(&mut unpacked));
        if unpacked.limit() == 0 {
            return Err("unpacks to more than the limit of 32 MiB");
        }
        let Stored { name, namespace, version, info, manifest, hooks } = stored.map_err(|_| CORRUPT)?;
        let mut events = hooks.iter().flat_map(|hook| &hook.events);
        Ok(ReleaseBody {
            name,
            namespace,
            revision: version,
            status: Status::of(&info.status),
            listed: objects_in(&manifest)?,
            has_delete_hooks: events.any(|event| event == "pre-delete" || event == "post-delete"),
        })
    }
}

fn objects_in(manifest: &str) -> Result<Vec<Listed>, &'static str> {
    const NOT_YAML: &str = "has a manifest that is not valid YAML";
    let mut listed = Vec::new();
    // Helm splits a manifest in this way too. It lets each document be measured before it is parsed.
    for text in manifest.split("\n---") {
        if text.len() > LARGEST_DOCUMENT {
            return Err("has an object that is larger than the limit of 3 MiB");
        }
        let mut reader = yaml::Reader::new(text, LIMITS).map_err(|_| NOT_YAML)?;
        while let Some(document) = reader.document(&mut Some).map_err(|_| NOT_YAML)? {
            add(&document, false, &mut listed)?;
        }
    }
    Ok(listed)
}

fn add(object: &Node, is_in_a_kept_list: bool, listed: &mut Vec<Listed>) -> Result<(), &'static str> {
    let metadata = |key| object.get("metadata")?.get(key);
    let is_kept = is_in_a_kept_list || metadata("annotations").is_some_and(|it| it.get(RESOURCE_POLICY).is_some());
    let kind = object.get("kind").and_then(Node::text);
    if kind.is_some_and(|kind| kind.ends_with("List")) {
        match object.get("items").map(|items| &items.value) {
            Some(Value::List(items)) => return items.iter().try_for_each(|item| add(item, is_kept, listed)),
            Some(Value::Null) => return Ok(()),
            _ => {}
        }
    }
    if listed.len() == MOST_LISTED {
        return Err("lists more than the limit of 10,000 objects");
    }
    let [api_version, kind, name, namespace] =
        [object.get("apiVersion"), object.get("kind"), metadata("name"), metadata("namespace")]
            .map(|node| node?.text().filter(|text| (1..=LONGEST_NAME).contains(&text.len())));
    let (Some(api_version), Some(kind), Some(name)) = (api_version, kind, name) else {
        return Err("lists an object that lacks an apiVersion, a kind or a name");
    };
    listed.push(Listed {
        kind: Kind::from_api_version(api_version, kind),
        namespace: namespace.map(str::to_owned),
        name: name.to_owned(),
        is_kept,
    });
    Ok(())
}
