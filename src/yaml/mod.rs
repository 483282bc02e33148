//! YAML as people save it, read into a tree that keeps each scalar's spelling and position.
//!
//! A serde reader would turn `007` into 7, say nothing of two equal keys and stop at the first mistake, so files that people
//! write come through here instead. Like Helm and kubectl, the parser is lenient about indentation inside brackets and quotes.

mod json;
mod parse;

use std::io::Read;

pub use parse::{Limits, Reader};

/// A place in a file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub at: Position,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Scalar { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub at: Position,
    pub node: Node,
}

/// Text that is not YAML, or is past a limit.
#[derive(Debug, thiserror::Error)]
#[error("line {}: {message}", at.line)]
pub struct Flaw {
    pub at: Position,
    pub message: String,
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        match &self.value {
            Value::Map(entries) => entries.iter().find(|e| e.key == key).map(|e| &e.node),
            _ => None,
        }
    }

    /// What the node is, for "expected …, found …".
    pub fn describe(&self) -> String {
        match &self.value {
            Value::Null => "nothing".into(),
            Value::Scalar { text, .. } => format!("{text:?}"),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a mapping".into(),
        }
    }
}

/// Yields UTF-8 from UTF-8 or, by its byte-order mark, UTF-16. The mark itself is dropped.
pub fn as_utf8(input: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// Bytes of a legacy encoding become U+FFFD. That is harmless in comments and prose, and refused elsewhere.
pub fn text_of(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
