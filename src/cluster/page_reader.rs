//! Takes a page of a list apart while it arrives, so that only the items in hand take memory.
//!
//! serde_json parses every key and value. Only the punctuation between them is read here.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::ApiError;
use crate::object::wire::{Envelope, Item, Text, or_default};

/// An item that has arrived in part is parsed again later. Waiting for this many bytes makes that rare.
const BATCH: usize = 48 * 1024;

#[derive(Deserialize)]
pub struct PageMetadata {
    #[serde(rename = "continue", default, deserialize_with = "or_default")]
    pub next: String,
    #[serde(rename = "resourceVersion", default, deserialize_with = "or_default")]
    pub version: String,
    #[serde(rename = "remainingItemCount")]
    pub remaining: Option<usize>,
}

#[derive(Default)]
pub struct PageReader {
    /// Kubernetes' own kinds send it ahead of the items, and custom kinds after them.
    pub metadata: Option<PageMetadata>,
    has_items: bool,
    expects: Expects,
    unparsed: Vec<u8>,
    /// The length of `unparsed` at which another try is worth its cost.
    next_try: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Expects {
    #[default]
    Page,
    Field,
    CommaOrEndOfPage,
    ItemOrEndOfItems,
    Item,
    CommaOrEndOfItems,
    Nothing,
}

enum Halt {
    NeedsMore,
    Invalid,
    /// The caller could not use an item, for this cause.
    Refused(String),
}

type EachItem<'f> = &'f mut dyn FnMut(&Item) -> Result<(), String>;

/// A failure of the reply is worth another request. An item that the caller refuses is not.
pub enum PageError {
    Reply(ApiError),
    Item(String),
}

impl PageReader {
    pub fn push(&mut self, bytes: &[u8], each: EachItem) -> Result<(), PageError> {
        self.unparsed.extend_from_slice(bytes);
        if self.unparsed.len() >= self.next_try { self.parse(each) } else { Ok(()) }
    }

    /// The metadata and the items are both required, so that no other reply can pass for an empty list.
    pub fn finish(mut self, each: EachItem) -> Result<PageMetadata, PageError> {
        self.parse(each)?;
        match (self.expects, self.unparsed.trim_ascii(), self.metadata) {
            (Expects::Nothing, [], Some(metadata)) if self.has_items => Ok(metadata),
            (Expects::Nothing, ..) | (Expects::Page, [_, ..], _) if !self.unparsed.starts_with(b"{") => Err(invalid()),
            _ => Err(PageError::Reply(ApiError::Garbled("it is cut short".into()))),
        }
    }

    fn parse(&mut self, each: EachItem) -> Result<(), PageError> {
        let mut unparsed = std::mem::take(&mut self.unparsed);
        // Text that ends so does not end inside a number or a character.
        let end = unparsed.iter().rposition(|byte| b",]}".contains(byte)).map_or(0, |last| last + 1);
        let mut text = str::from_utf8(&unparsed[..end]).map_err(|_| invalid())?;
        loop {
            match self.step(text, each) {
                Ok((rest, expects)) => (text, self.expects) = (rest, expects),
                Err(Halt::NeedsMore) => break,
                Err(Halt::Invalid) => return Err(invalid()),
                Err(Halt::Refused(cause)) => return Err(PageError::Item(cause)),
            }
        }
        unparsed.drain(..end - text.len());
        // Doubling keeps the cost of a large item linear.
        self.next_try = (2 * unparsed.len()).max(if self.has_items { BATCH } else { 0 });
        self.unparsed = unparsed;
        Ok(())
    }

    /// Takes one whole piece off the text, or nothing.
    fn step<'t>(&mut self, text: &'t str, each: EachItem) -> Result<(&'t str, Expects), Halt> {
        let (sign, rest) = sign(text)?;
        match (self.expects, sign) {
            (Expects::Page, '{') | (Expects::CommaOrEndOfPage, ',') => Ok((rest, Expects::Field)),
            (Expects::CommaOrEndOfPage, '}') => Ok((rest, Expects::Nothing)),
            (Expects::Field, _) => self.field(text),
            (Expects::ItemOrEndOfItems | Expects::CommaOrEndOfItems, ']') => Ok((rest, Expects::CommaOrEndOfPage)),
            (Expects::CommaOrEndOfItems, ',') => Ok((rest, Expects::Item)),
            (Expects::ItemOrEndOfItems | Expects::Item, _) => Ok((item(text, each)?, Expects::CommaOrEndOfItems)),
            _ => Err(Halt::Invalid),
        }
    }

    fn field<'t>(&mut self, text: &'t str) -> Result<(&'t str, Expects), Halt> {
        let (key, rest) = value::<Text>(text)?;
        let (':', text) = sign(rest)? else { return Err(Halt::Invalid) };
        match &*key {
            "items" if !self.has_items => {
                let next = match sign(text)? {
                    ('[', rest) => (rest, Expects::ItemOrEndOfItems),
                    // Go writes an empty list as null.
                    _ => (value::<()>(text)?.1, Expects::CommaOrEndOfPage),
                };
                self.has_items = true;
                Ok(next)
            }
            "metadata" if self.metadata.is_none() => {
                let (metadata, rest) = value(text)?;
                self.metadata = Some(metadata);
                Ok((rest, Expects::CommaOrEndOfPage))
            }
            "items" | "metadata" => Err(Halt::Invalid),
            _ => Ok((value::<IgnoredAny>(text)?.1, Expects::CommaOrEndOfPage)),
        }
    }
}

/// One pass finds both the item's end and its envelope.
fn item<'t>(text: &'t str, each: EachItem) -> Result<&'t str, Halt> {
    let (envelope, rest) = match value::<Envelope>(text) {
        Ok((envelope, rest)) => (Some(envelope), rest),
        Err(Halt::Invalid) => (None, value::<IgnoredAny>(text)?.1),
        Err(halt) => return Err(halt),
    };
    let json = text.strip_suffix(rest).unwrap_or(text).trim_ascii_start();
    each(&Item { json, envelope }).map(|()| rest).map_err(Halt::Refused)
}

/// The first character that is not white space, and what follows it.
fn sign(text: &str) -> Result<(char, &str), Halt> {
    let mut characters = text.trim_ascii_start().chars();
    Ok((characters.next().ok_or(Halt::NeedsMore)?, characters.as_str()))
}

/// The first value, and what follows it.
fn value<'t, T: Deserialize<'t>>(text: &'t str) -> Result<(T, &'t str), Halt> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    match values.next().ok_or(Halt::NeedsMore)? {
        Ok(value) => Ok((value, text.get(values.byte_offset()..).ok_or(Halt::Invalid)?)),
        Err(error) if error.is_eof() => Err(Halt::NeedsMore),
        Err(_) => Err(Halt::Invalid),
    }
}

/// Never quotes the reply, which may hold a Secret.
fn invalid() -> PageError {
    PageError::Reply(ApiError::Garbled("it is not the JSON that was expected".into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ITEMS: [&str; 3] = [
        r#"{"metadata":{"name":"é,]}\"","generation":-12.5e3},"spec":{"a":[1,2]}}"#,
        r#"{"metadata":{"name":7},"status":null}"#,
        r#"{"metadata":{"name":"c"}}"#,
    ];

    /// The token, and each item with whether it had an envelope.
    fn read(page: &[u8], chunk: usize) -> Result<(String, Vec<(String, bool)>), String> {
        let mut reader = PageReader::default();
        let mut items = Vec::new();
        let mut each = |item: &Item| {
            items.push((item.json.to_owned(), item.envelope.is_some()));
            Ok(())
        };
        let pushed = page.chunks(chunk).try_for_each(|bytes| {
            reader.next_try = 0;
            reader.push(bytes, &mut each)
        });
        match pushed.and_then(|()| reader.finish(&mut each)) {
            Ok(metadata) => Ok((metadata.next, items)),
            Err(PageError::Reply(error)) => Err(error.to_string()),
            Err(PageError::Item(cause)) => Err(cause),
        }
    }

    fn pages() -> [String; 2] {
        [
            format!(r#"{{"kind":"List","n":10.25,"metadata":{{"continue":"t"}},"items":[{}]}}"#, ITEMS.join(",")),
            format!(" {{ \"items\" : [\n {} ] ,\n \"metadata\" : {{\"continue\":\"t\"}} }}", ITEMS.join(" ,\n")),
        ]
    }

    #[test]
    fn gives_the_same_items_wherever_the_bytes_are_split() {
        let items: Vec<_> = ITEMS.map(str::to_owned).into_iter().zip([true, false, true]).collect();
        for page in pages().map(|page| page + "\n") {
            for chunk in 1..=page.len() {
                assert_eq!(read(page.as_bytes(), chunk), Ok(("t".to_owned(), items.clone())), "in chunks of {chunk}");
            }
        }
    }

    #[test]
    fn no_start_of_a_page_passes_for_a_whole_one() {
        for page in pages().map(|page| page.trim().to_owned()) {
            for length in 0..page.len() {
                let error = read(&page.as_bytes()[..length], 7).unwrap_err();
                assert!(error.contains("cut short"), "{length} bytes: {error}");
            }
        }
    }

    #[test]
    fn a_page_needs_its_metadata_and_its_items_once_each_and_nothing_after() {
        assert_eq!(read(br#"{"metadata":{},"items":null}"#, 5), Ok((String::new(), Vec::new())));
        for page in [
            "{}",
            "[]",
            "<html>",
            r#"{"metadata":{}}"#,
            r#"{"items":[]}"#,
            r#"{"metadata":{},"items":{}}"#,
            r#"{"metadata":{},"items":[{},]}"#,
            r#"{"metadata":{},"items":[],"items":[]}"#,
            r#"{"metadata":{},"items":[],"metadata":{}}"#,
            r#"{"metadata":{},"items":[]}x"#,
            r#"{"metadata":{},"items":[]}{}"#,
        ] {
            assert!(read(page.as_bytes(), 5).unwrap_err().contains("not the JSON"), "{page}");
        }
    }
}
