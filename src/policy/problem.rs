//! Mistakes in a file, each with its place and its source line.

use std::fmt;

use crate::printable::{Printable, cut, with_long_values_cut};
use crate::yaml::Position;

/// The text in which a mistake has its place.
pub struct Source {
    /// A path, or `builtin:NAME`.
    pub name: String,
    pub text: String,
    pub(super) is_builtin_data: bool,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), is_builtin_data: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    file: String,
    at: Option<Position>,
    pub message: String,
    source_line: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Problems(Vec<Problem>);

/// A file with more mistakes than this is not a policy, and listing them all helps nobody.
const MOST_PROBLEMS: usize = 200;
/// Minified JSON is one line, which is too long to quote.
const LONGEST_QUOTE: usize = 200;
/// With its number and two `…`, this much of a line fits in 80 columns, so the caret stays under its place.
const QUOTE_WIDTH: usize = 70;

/// Takes down the mistakes of one file.
pub struct Notes<'a> {
    pub source: &'a Source,
    pub problems: &'a mut Problems,
}

impl Notes<'_> {
    pub fn add(&mut self, at: Position, message: impl Into<String>) {
        if !self.is_full() {
            self.problems.0.push(Problem::at(self.source, at, message.into()));
        }
    }

    pub fn is_full(&self) -> bool {
        self.problems.0.len() >= MOST_PROBLEMS
    }

    /// Notes a mistake, and gives the `None` that stands for the value.
    pub fn refuse<T>(&mut self, at: Position, message: impl Into<String>) -> Option<T> {
        self.add(at, message);
        None
    }
}

impl Problem {
    pub(super) fn at(source: &Source, at: Position, message: String) -> Self {
        let line = source.text.lines().nth(at.line - 1).filter(|line| line.len() <= LONGEST_QUOTE);
        Self { file: source.name.clone(), at: Some(at), message, source_line: line.map(|l| l.replace('\t', " ")) }
    }
}

impl Problems {
    pub(super) fn add_for_file(&mut self, file: &str, message: impl Into<String>) {
        self.0.push(Problem { file: file.to_owned(), at: None, message: message.into(), source_line: None });
    }

    pub(super) fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// For a file into which a webhook's URL or a token may have been pasted by mistake. No message or quoted line then shows it.
    pub(super) fn without_secrets(self) -> Self {
        let mut problems = self.into_sorted();
        let is_like_a_url = |text: &str| text.contains("//") || text.contains("http");
        if let Some(first) = problems.iter().position(|problem| problem.message.contains("header")) {
            for (place, problem) in problems.iter_mut().enumerate() {
                let before = problem.at.map_or(0, |at| at.column.saturating_sub(1));
                let line = problem.source_line.take().filter(|_| place == first);
                problem.source_line = line.map(|line| line.chars().take(before).chain("(hidden)".chars()).collect());
            }
        }
        for problem in &mut problems {
            problem.source_line.take_if(|line| is_like_a_url(line) || (line.contains("url") && !line.contains("{}")));
            let words = problem.message.split(' ').map(|word| if is_like_a_url(word) { "(a URL)" } else { word });
            problem.message = words.collect::<Vec<_>>().join(" ");
        }
        Self(problems)
    }

    /// In the order of files and lines. An anchor that is used twice is reported once.
    pub fn into_sorted(mut self) -> Vec<Problem> {
        self.0.sort();
        self.0.dedup();
        self.0
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let message = with_long_values_cut(&self.message);
        let file = Printable(&self.file);
        let message = Printable(&message);
        let Some(Position { line, column }) = self.at else { return write!(f, "{file}: {message}") };
        write!(f, "{file}:{line}:{column}: {message}")?;
        let Some(text) = &self.source_line else { return Ok(()) };
        let (text, column) = excerpt(text, column);
        write!(f, "\n{line:>5} | {}\n      | {:>column$}", Printable(&text), "^")
    }
}

/// The part of a line around a column, and where in that part the column is.
fn excerpt(line: &str, column: usize) -> (String, usize) {
    let length = line.chars().count();
    let column = column.min(length + 1);
    let start = column.saturating_sub(QUOTE_WIDTH / 2).min(length.saturating_sub(QUOTE_WIDTH));
    let shown = cut(&line.chars().skip(start).collect::<String>(), QUOTE_WIDTH);
    if start == 0 { (shown, column) } else { (format!("…{shown}"), column - start + 1) }
}

/// The choice that `typed` was most likely meant to be.
pub fn nearest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().filter(|c| !matches!(c, '_' | '-')).take(64).collect();
    let distances = choices.into_iter().map(|choice| (strsim::osa_distance(&typed, &choice.to_lowercase()), choice));
    distances.filter(|(distance, choice)| *distance <= (choice.len() / 4).max(1)).min().map(|(_, choice)| choice)
}

/// `did you mean "x"?`, or else the whole list.
pub fn suggest(typed: &str, choices: &[&str]) -> String {
    match nearest(typed, choices.iter().copied()) {
        Some(choice) => format!("did you mean {choice:?}?"),
        None => format!("use one of {}", choices.join(", ")),
    }
}

impl FromIterator<Problem> for Problems {
    fn from_iter<I: IntoIterator<Item = Problem>>(problems: I) -> Self {
        Self(problems.into_iter().collect())
    }
}
