//! Text from files and clusters, made harmless for a terminal.

use std::fmt::{self, Write};

/// Shows control characters, and those that reorder or hide text, as escapes.
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for c in self.0.chars() {
            let deceives = matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if c.is_control() || deceives {
                write!(f, "{}", c.escape_default())?;
            } else {
                f.write_char(c)?;
            }
        }
        Ok(())
    }
}

/// A value in quotes is cut to this many characters. That is enough to recognise it by.
const LONGEST_VALUE: usize = 60;
/// The longest `Kind/namespace/name` is shorter than this, so no name is cut.
const LONGEST_WORD: usize = 400;

/// The message with each overlong value cut, so that what follows the value is still read.
pub fn with_long_values_cut(message: &str) -> String {
    let mut text = String::new();
    let mut rest = message;
    while let Some((before, value, after)) = first_quoted(rest) {
        text += &format!("{before}\"{}\"", cut(value, LONGEST_VALUE));
        rest = after;
    }
    let words = (text + rest).split(' ').map(|word| cut(word, LONGEST_WORD)).collect::<Vec<_>>();
    words.join(" ")
}

/// The text before, inside and after the first pair of quotes. A backslash escapes, as in `{:?}`.
fn first_quoted(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('"')?;
    let mut is_escaped = false;
    let (end, _) = rest.char_indices().find(|(_, c)| {
        let closes = *c == '"' && !is_escaped;
        is_escaped = *c == '\\' && !is_escaped;
        closes
    })?;
    Some((before, &rest[..end], &rest[end + 1..]))
}

/// At most `most` characters, and `…` if there were more.
pub fn cut(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
