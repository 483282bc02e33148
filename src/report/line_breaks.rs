//! Where a long text is broken into lines. Colour codes take no room.

use textwrap::core::{Word, break_words, display_width};
use textwrap::wrap_algorithms::wrap_first_fit;

/// The columns that the first line has room for, and those that each further line has.
#[derive(Clone, Copy)]
pub struct Room {
    pub first: usize,
    pub further: usize,
}

/// Between words. One that is wider than a line, such as a long name, is broken after a slash, or else after other
/// punctuation, or else anywhere.
pub fn in_prose(text: &str, room: Room) -> Vec<String> {
    let widest = room.first.min(room.further);
    let split = |piece, marks: &'static [char]| {
        let is_too_wide = display_width(str::trim_end(piece)) > widest;
        str::split_inclusive(piece, if is_too_wide { marks } else { &[] })
    };
    let pieces = text.split_inclusive(' ').flat_map(|word| split(word, &['/']));
    let pieces = pieces.flat_map(|piece| split(piece, &['-', '.', ',', '_']));
    fill(&break_words(pieces.map(Word::from), widest), room)
}

/// Only between these pieces, each of which has its own spaces at its end.
pub fn between<'t>(pieces: impl Iterator<Item = &'t str>, room: Room) -> Vec<String> {
    fill(&Vec::from_iter(pieces.map(Word::from)), room)
}

fn fill(words: &[Word], room: Room) -> Vec<String> {
    let text_of = |line: &[Word]| line.iter().flat_map(|word| [word.word, word.whitespace]).collect::<String>();
    let lines = wrap_first_fit(words, &[room.first as f64, room.further as f64]);
    lines.into_iter().map(|line| text_of(line).trim_end().to_owned()).collect()
}
