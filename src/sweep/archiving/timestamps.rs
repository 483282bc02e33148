//! Reads a log that was asked for with timestamps, and keeps only its sizes and times.
//!
//! A container runtime writes a log as entries, each with a time. An entry is a line, or a piece of a long one.
//! Several entries can have the same time. The kubelet puts a stamp, which is that time and a space, before each line.
//! Some kubelets up to 1.25 also put one before each further piece, in the middle of the line.

/// RFC 3339 with nanoseconds and an offset, and the space, take 36 bytes.
const LONGEST_STAMP: usize = 40;

/// A place in a log without stamps. Of two places, the greater is further on.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    ended_lines: u64,
    bytes_after_them: u64,
}

impl Extent {
    pub fn advance(&mut self, text: &[u8]) {
        for piece in lines(text) {
            *self = match piece.ends_with(b"\n") {
                true => Self { ended_lines: self.ended_lines + 1, bytes_after_them: 0 },
                false => Self { bytes_after_them: self.bytes_after_them + piece.len() as u64, ..*self },
            };
        }
    }
}

/// A place in a log with stamps: so many bytes into the consecutive lines that have this stamp.
#[derive(Clone, Debug, Default, Hash, PartialEq)]
pub struct Moment {
    pub stamp: Vec<u8>,
    pub bytes: u64,
}

/// What one reply held.
#[derive(Default)]
pub struct Summary {
    pub bytes: u64,
    pub lines: u64,
    pub end: Moment,
    /// The same end, in the log without stamps. It falls short by any stamp that an unended last line quotes.
    pub extent: Extent,
    pub has_reached_goal: bool,
}

/// Takes a reply in chunks that may be split anywhere. Its memory does not grow with a line's length.
#[derive(Default)]
pub struct StampReader {
    goal: Moment,
    summary: Summary,
    line: Line,
}

#[derive(Default)]
struct Line {
    stamp: Vec<u8>,
    bytes: u64,
    /// The bytes since the last stamp, but no more of them than a stamp has.
    latest: Vec<u8>,
    inner_stamps: u64,
}

impl StampReader {
    pub fn with_goal(goal: Moment) -> Self {
        Self { goal, ..Self::default() }
    }

    pub fn read(&mut self, chunk: &[u8]) {
        for piece in lines(chunk) {
            let text = self.line.take_stamp(piece);
            if piece.ends_with(b"\n") {
                self.summary.extent.advance(b"\n");
                self.close_line();
            } else {
                self.line.count_inner_stamps(text);
            }
        }
    }

    pub fn finish(mut self) -> Summary {
        if self.line.bytes > 0 {
            let stamp_bytes = self.line.stamp.len() as u64 * (1 + self.line.inner_stamps);
            self.summary.extent.bytes_after_them = self.line.bytes.saturating_sub(stamp_bytes);
            self.close_line();
        }
        self.summary
    }

    fn close_line(&mut self) {
        let Line { stamp, bytes, .. } = std::mem::take(&mut self.line);
        let summary = &mut self.summary;
        if stamp != summary.end.stamp {
            summary.end = Moment { stamp, bytes: 0 };
        }
        summary.end.bytes += bytes;
        summary.bytes += bytes;
        summary.lines += 1;
        summary.has_reached_goal |= summary.end.stamp == self.goal.stamp && summary.end.bytes >= self.goal.bytes;
    }
}

impl Line {
    /// Gives back the part of the piece that follows the line's own stamp.
    fn take_stamp<'a>(&mut self, mut piece: &'a [u8]) -> &'a [u8] {
        self.bytes += piece.len() as u64;
        while !self.stamp.ends_with(b" ")
            && self.stamp.len() < LONGEST_STAMP
            && let Some((byte, rest)) = piece.split_first()
        {
            self.stamp.push(*byte);
            piece = rest;
        }
        piece
    }

    fn count_inner_stamps(&mut self, text: &[u8]) {
        let is_alike = |(a, b): (&u8, &u8)| a == b || (a.is_ascii_digit() && b.is_ascii_digit());
        for word in text.split_inclusive(|byte| *byte == b' ') {
            self.latest.extend(&word[word.len().saturating_sub(self.stamp.len())..]);
            self.latest.drain(..self.latest.len().saturating_sub(self.stamp.len()));
            if self.latest.len() == self.stamp.len() && self.latest.iter().zip(&self.stamp).all(is_alike) {
                self.inner_stamps += 1;
                self.latest.clear();
            }
        }
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    const EARLY: &str = "2026-03-01T12:00:00.000000001Z ";
    const LATE: &str = "2026-03-01T12:00:00.000000002Z ";

    #[test]
    fn measures_the_same_however_the_reply_is_split() {
        let stamped = format!("{EARLY}{{\n{LATE}\n{LATE}a line {LATE}in pieces\n{LATE}no{LATE} newline");
        let mut plain = Extent::default();
        plain.advance(b"{\n\na line in pieces\nno newline");
        let end = Moment { stamp: LATE.into(), bytes: (stamped.len() - EARLY.len() - 2) as u64 };

        for size in 1..=stamped.len() {
            let mut reader = StampReader::with_goal(end.clone());
            stamped.as_bytes().chunks(size).for_each(|chunk| reader.read(chunk));
            let summary = reader.finish();
            assert_eq!((summary.extent, &summary.end, summary.has_reached_goal), (plain, &end, true), "{size}");
        }
    }

    #[test]
    fn no_shorter_reply_reaches_the_end_of_equal_lines_with_equal_times() {
        let stamped = format!("{EARLY}}}\n{LATE}}}\n{LATE}}}\n");
        for length in 0..=stamped.len() {
            let mut reader = StampReader::with_goal(Moment { stamp: LATE.into(), bytes: 2 * (LATE.len() as u64 + 2) });
            reader.read(&stamped.as_bytes()[..length]);
            assert_eq!(reader.finish().has_reached_goal, length == stamped.len(), "{length}");
        }
    }
}
