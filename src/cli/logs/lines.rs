//! Prefixes each line, and under `--tail` holds back all but the last few.

use std::collections::VecDeque;
use std::io::{self, Write};

pub struct Lines<W> {
    out: W,
    prefix: String,
    tail: Option<usize>,
    kept: VecDeque<Vec<u8>>,
    mid_line: bool,
}

impl<W: Write> Lines<W> {
    pub fn new(out: W, prefix: String, tail: Option<usize>) -> Self {
        Self { out, prefix, tail, kept: VecDeque::new(), mid_line: false }
    }

    pub fn finish(&mut self) -> io::Result<()> {
        self.kept.iter().try_for_each(|line| self.out.write_all(line))?;
        // The next pod's first line must start on a line of its own.
        if self.mid_line && !self.prefix.is_empty() && self.tail != Some(0) {
            writeln!(self.out)?;
        }
        self.out.flush()
    }
}

impl<W: Write> Write for Lines<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let prefix = if self.mid_line { "" } else { &self.prefix }.as_bytes();
            match (self.tail, self.kept.back_mut()) {
                (None, _) => [prefix, piece].iter().try_for_each(|part| self.out.write_all(part))?,
                (Some(_), Some(line)) if self.mid_line => line.extend(piece),
                (Some(most), _) => {
                    self.kept.push_back([prefix, piece].concat());
                    self.kept.drain(..self.kept.len().saturating_sub(most));
                }
            }
            self.mid_line = !piece.ends_with(b"\n");
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
