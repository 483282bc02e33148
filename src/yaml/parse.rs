//! Builds nodes from the parser's events: anchors, merge keys, repeated keys and limits.

use std::collections::{HashMap, HashSet};

use granit_parser::{Event, Marker, Parser, ScalarStyle, ScanError, StrInput};

use super::{Entry, Flaw, Node, Position, Value};

#[derive(Clone, Copy)]
pub struct Limits {
    pub depth: usize,
    /// How much anchors and aliases may copy: a byte of text weighs 1, and a node [`NODE_WEIGHT`].
    pub expansion: usize,
}

/// About what a node costs in memory.
const NODE_WEIGHT: usize = 64;

/// Is offered each element of a document's top-level `items`, and returns those it does not take.
pub type Items<'a> = &'a mut dyn FnMut(Node) -> Option<Node>;

pub struct Reader<'t> {
    text: &'t str,
    events: Parser<'t, StrInput<'t>>,
    limits: Limits,
    anchors: HashMap<usize, Node>,
    copied: usize,
    /// Keys given twice. Reading goes on past them, so that all can be reported at once.
    pub repeated_keys: Vec<Flaw>,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, limits: Limits) -> Result<Self, Flaw> {
        // The parser takes a NUL for the end of the input, and would drop the rest without a word.
        if let Some((before, _)) = text.split_once('\0') {
            let at = Position { line: before.matches('\n').count() + 1, column: 1 };
            return Err(flaw(at, "found a NUL byte; save the file as UTF-8, or as UTF-16 with a byte-order mark"));
        }
        let events = Parser::new_from_str(text);
        Ok(Self { text, events, limits, anchors: HashMap::new(), copied: 0, repeated_keys: Vec::new() })
    }

    /// The next document that is not empty.
    pub fn document(&mut self, items: Items) -> Result<Option<Node>, Flaw> {
        loop {
            match self.event()? {
                (Event::StreamEnd { .. }, _) => return Ok(None),
                (Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => {}
                (event, at) => {
                    let node = self.node(event, at, 0, items, false)?;
                    if !matches!(node.value, Value::Null) {
                        return Ok(Some(node));
                    }
                }
            }
        }
    }

    fn event(&mut self) -> Result<(Event<'t>, Position), Flaw> {
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, position(&span.start))),
            Some(Err(error)) => Err(self.syntax(&error)),
            None => Err(flaw(Position { line: 1, column: 1 }, "not valid YAML: the document ends too early")),
        }
    }

    fn syntax(&self, error: &ScanError) -> Flaw {
        let at = position(error.marker());
        let indented_by_tab = |line: &str| line.trim_start_matches(' ').starts_with('\t');
        let mut nearby = self.text.lines().enumerate().skip(at.line.saturating_sub(2)).take(3);
        match nearby.find(|(_, line)| indented_by_tab(line)) {
            Some((index, _)) => {
                flaw(Position { line: index + 1, column: 1 }, "a tab is used for indentation; indent with spaces")
            }
            None if error.info().contains("limit") => self.too_deep(at),
            None if error.info().contains("anchor") => {
                flaw(at, &format!("not valid YAML: {}; quote a value that starts with * or &", error.info()))
            }
            None => flaw(at, &format!("not valid YAML: {}", error.info())),
        }
    }

    fn node(&mut self, event: Event<'t>, at: Position, depth: usize, items: Items, offer: bool) -> Result<Node, Flaw> {
        if depth > self.limits.depth {
            return Err(self.too_deep(at));
        }
        let (value, anchor, tag) = match event {
            Event::Alias { anchor_id: anchor, .. } => return self.alias(anchor, at, depth),
            Event::Scalar { value: text, style, anchor_id: anchor, tag, .. } => {
                let quoted = !matches!(style, ScalarStyle::Plain { .. })
                    || tag.as_ref().is_some_and(|tag| tag.suffix() == "str");
                let null = !quoted && matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
                (if null { Value::Null } else { Value::Scalar { text: text.into_owned(), quoted } }, anchor, tag)
            }
            Event::SequenceStart { anchor_id: anchor, tag, .. } => (self.list(depth, items, offer)?, anchor, tag),
            Event::MappingStart { anchor_id: anchor, tag, .. } => (self.map(depth, items)?, anchor, tag),
            _ => return Err(flaw(at, "not valid YAML: the document ends too early")),
        };
        // `selector: !keep, app=x` would otherwise lose its first requirement.
        if tag.is_some_and(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:").is_none()) {
            return Err(flaw(at, "YAML reads a leading ! as a tag; put the whole value in quotes"));
        }
        let node = Node { at, value };
        if anchor != 0 {
            self.charge(measure(&node).weight, at)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, at: Position, depth: usize) -> Result<Node, Flaw> {
        let node = self.anchors.get(&anchor).cloned().ok_or_else(|| flaw(at, "an alias refers to itself"))?;
        let size = measure(&node);
        self.charge(size.weight, at)?;
        if depth + size.depth > self.limits.depth {
            return Err(self.too_deep(at));
        }
        Ok(Node { at, value: node.value })
    }

    fn charge(&mut self, weight: usize, at: Position) -> Result<(), Flaw> {
        self.copied += weight;
        if self.copied > self.limits.expansion {
            let limit = self.limits.expansion >> 20;
            return Err(flaw(at, &format!("aliases expand past the limit of {limit} MiB; use fewer of them")));
        }
        Ok(())
    }

    fn too_deep(&self, at: Position) -> Flaw {
        flaw(at, &format!("nesting is deeper than the limit of {} levels", self.limits.depth))
    }

    fn list(&mut self, depth: usize, items: Items, offer: bool) -> Result<Value, Flaw> {
        let mut nodes = Vec::new();
        loop {
            match self.event()? {
                (Event::SequenceEnd { .. }, _) => return Ok(Value::List(nodes)),
                (event, at) => {
                    let node = self.node(event, at, depth + 1, items, false)?;
                    nodes.extend(if offer { items(node) } else { Some(node) });
                }
            }
        }
    }

    fn map(&mut self, depth: usize, items: Items) -> Result<Value, Flaw> {
        let mut entries = Vec::new();
        let mut merged = Vec::new();
        let mut seen = HashSet::new();
        loop {
            let (key, at) = match self.event()? {
                (Event::MappingEnd { .. }, _) => break,
                (event, at) => (self.node(event, at, depth + 1, items, false)?, at),
            };
            let Value::Scalar { text: key, quoted } = key.value else {
                return Err(flaw(at, &format!("a key must be text, not {}", key.describe())));
            };
            let (event, value_at) = self.event()?;
            let node = self.node(event, value_at, depth + 1, items, depth == 0 && key == "items")?;
            if !seen.insert(key.clone()) {
                self.repeated_keys.push(flaw(at, &format!("the key {key:?} is given twice; remove one")));
            }
            if key == "<<" && !quoted {
                merged.splice(..0, merge_sources(node)?);
            } else {
                entries.push(Entry { key, at, node });
            }
        }
        if !self.repeated_keys.is_empty() {
            keep_the_last_of_each_key(&mut entries);
        }
        entries.extend(merged.into_iter().filter(|entry| seen.insert(entry.key.clone())));
        Ok(Value::Map(entries))
    }
}

/// As Helm does.
fn keep_the_last_of_each_key(entries: &mut Vec<Entry>) {
    let mut later = HashSet::new();
    entries.reverse();
    entries.retain(|entry| later.insert(entry.key.clone()));
    entries.reverse();
}

fn merge_sources(node: Node) -> Result<Vec<Entry>, Flaw> {
    let sources = match node.value {
        Value::List(nodes) => nodes,
        _ => vec![node],
    };
    let mut merged = Vec::new();
    for source in sources {
        match source.value {
            Value::Map(entries) => merged.extend(entries),
            _ => return Err(flaw(source.at, "<< takes a mapping, or a list of mappings")),
        }
    }
    Ok(merged)
}

struct Size {
    weight: usize,
    depth: usize,
}

fn measure(node: &Node) -> Size {
    let own = Size { weight: NODE_WEIGHT + node.text().map_or(0, str::len), depth: 0 };
    let add = |size: Size, key: &str, child: &Node| {
        let child = measure(child);
        Size { weight: size.weight + key.len() + child.weight, depth: size.depth.max(child.depth + 1) }
    };
    match &node.value {
        Value::List(nodes) => nodes.iter().fold(own, |size, child| add(size, "", child)),
        Value::Map(entries) => entries.iter().fold(own, |size, entry| add(size, &entry.key, &entry.node)),
        _ => own,
    }
}

fn position(marker: &Marker) -> Position {
    Position { line: marker.line().max(1), column: marker.col() + 1 }
}

fn flaw(at: Position, message: &str) -> Flaw {
    Flaw { at, message: message.to_owned() }
}
