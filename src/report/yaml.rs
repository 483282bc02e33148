//! A report or a manifest as YAML that readers of either version take the same way.

use std::io::{self, Write};

use serde::Serialize;

pub fn write(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    let mut quoting = Quoting { out, line: Vec::new(), block_indent: None, failure: None };
    let written = serde_yaml::to_writer(&mut quoting, value).map_err(io::Error::other);
    quoting.failure.map_or(written, Err)
}

/// serde_yaml writes YAML 1.2, and leaves a pod called `no` or `2026-03-01` bare. kubectl and
/// PyYAML read 1.1, in which those are a boolean and a date.
struct Quoting<'a, W> {
    out: &'a mut W,
    line: Vec<u8>,
    /// The lines of a block scalar are text already.
    block_indent: Option<usize>,
    /// Kept because serde_yaml hides the kind of an error, and a closed pipe is to stay quiet.
    failure: Option<io::Error>,
}

impl<W: Write> Quoting<'_, W> {
    fn end_line(&mut self) -> io::Result<()> {
        let line = String::from_utf8_lossy(&self.line);
        let indent = line.len() - line.trim_start_matches(' ').len();
        if self.block_indent.is_some_and(|outer| indent > outer || line.is_empty()) {
            return writeln!(self.out, "{line}");
        }
        let key_start = line.len() - line.trim_start_matches([' ', '-']).len();
        let (key, value) = line.split_at(line.find(": ").map_or(key_start, |colon| colon + 2));
        self.block_indent = value.starts_with('|').then_some(key_start);
        let value = if is_ambiguous(value) { &format!("'{value}'") } else { value };
        // A manifest's keys are users' text too, such as `on` in a ConfigMap.
        let indent = &line[..key_start];
        let entry = line[key_start..].split_once(": ").map(|(name, _)| name);
        match (entry, line[key_start..].strip_suffix(':')) {
            (Some(name), _) if is_ambiguous(name) => writeln!(self.out, "{indent}'{name}': {value}"),
            (None, Some(name)) if is_ambiguous(name) => writeln!(self.out, "{indent}'{name}':"),
            _ => writeln!(self.out, "{key}{value}"),
        }
    }
}

fn is_ambiguous(value: &str) -> bool {
    let numeric = value.starts_with(|c: char| c.is_ascii_digit())
        && value.chars().all(|c| c.is_ascii_digit() || "-_:.TZ".contains(c));
    // serde_yaml has quoted any text that reads as a number, so a bare one is a number.
    (numeric && value.parse::<f64>().is_err())
        || ["y", "n", "yes", "no", "on", "off", "=", "<<"].iter().any(|word| value.eq_ignore_ascii_case(word))
}

impl<W: Write> Write for Quoting<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend(piece.strip_suffix(b"\n").unwrap_or(piece));
            if piece.ends_with(b"\n") {
                self.end_line().map_err(|error| self.failure.insert(error).kind())?;
                self.line.clear();
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
