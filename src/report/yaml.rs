//! A report or a manifest as YAML that readers of either version take the same way.

use std::io::{self, Write};

use serde::Serialize;
use serde_saphyr::{SerializeError, ser_options};

/// kubectl and PyYAML read YAML 1.1, so a pod called `no` or `2026-03-01` is quoted. No long line is folded.
pub fn write(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    let options = ser_options! { compact_list_indent: true, folded_wrap_chars: usize::MAX };
    serde_saphyr::to_io_writer_with_options(out, value, options).map_err(|error| match error {
        // A closed pipe is known by its kind, and is to stay quiet.
        SerializeError::IO { error } => error,
        other => io::Error::other(other),
    })
}
