//! `why`: one object's whole story, told from the plan that `plan` would show.

mod advice;
mod archived;
mod case;
mod headline;
mod owners;
mod policies;
#[cfg(test)]
mod properties;
mod rules;
mod state;
mod unread;
mod when;

use std::io::{self, Write};

pub use policies::PolicySources;

use self::case::Case;
use super::text::{BOLD, GREEN, RED};
use crate::plan::Plan;
use crate::printable::Printable;
use crate::snapshot::{Focus, Id};

/// Each section must leave room for the others on one screen.
const MOST_LINES: usize = 8;

pub struct Story {
    headline: String,
    goes: bool,
    sections: Vec<(&'static str, Vec<String>)>,
}

impl Story {
    fn new(headline: String, goes: bool, sections: Vec<(&'static str, Vec<String>)>) -> Self {
        Self { headline, goes, sections }
    }

    pub fn of(plan: &Plan, id: Id, focus: &Focus, sources: &PolicySources) -> Self {
        let case = Case::new(plan, id, sources);
        let followers = plan.followers([id]).into_iter().map(|id| plan.snapshot().object(id).short());
        let sections = vec![
            ("State", vec![state::describe(plan, case.object)]),
            ("Owners", owners::of_read(plan, id)),
            ("Policies", vec![sources.describe(plan.policies())]),
            ("Rules", rules::matching(plan, id)),
            ("Nearly", rules::near_misses(plan, id, focus)),
            ("Guards", case.holds.iter().map(|hold| format!("{:?}: {}", hold.guard, hold.message)).collect()),
            ("When", when::lines(&case)),
            ("Goes with it", followers.collect()),
            ("To change", advice::lines(&case)),
        ];
        Self::new(headline::of(&case), plan.deletes(id), sections)
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{0}{1}{0:#}\n", if self.goes { RED } else { GREEN }, Printable(&self.headline))?;
        for (title, lines) in &self.sections {
            let shown = if lines.len() > MOST_LINES + 1 { MOST_LINES } else { lines.len() };
            let more = (shown < lines.len()).then(|| format!("and {} more", lines.len() - shown));
            for (index, line) in lines[..shown].iter().chain(&more).enumerate() {
                writeln!(out, "{BOLD}{:13}{BOLD:#} {}", if index == 0 { title } else { "" }, Printable(line))?;
            }
        }
        Ok(())
    }
}

/// `a, b, c and 4 more`, so that a line stays short however many there are.
fn some_of(names: impl IntoIterator<Item = String>) -> String {
    const MOST_NAMES: usize = 3;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(MOST_NAMES).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
