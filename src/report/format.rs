//! Writes a report in the format that was asked for.

use std::io::{self, Write};

use super::model::Report;
use super::{markdown, text, yaml};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
    Yaml,
    Markdown,
}

impl Report<'_> {
    /// `all` lists every object in text and Markdown. JSON and YAML always do.
    pub fn write(&self, format: Format, all: bool, out: &mut impl Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, all, out),
            Format::Markdown => markdown::write(self, all, out),
            Format::Yaml => yaml::write(self, out),
            Format::Json => {
                serde_json::to_writer_pretty(&mut *out, self).map_err(io::Error::from).and_then(|()| writeln!(out))
            }
        }
    }
}
