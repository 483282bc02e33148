//! The cells and sentences that text and Markdown share.

use super::notes::SurveyNote;
use super::{Figures, SurveyReport};
use crate::object::Time;
use crate::report::freed;
use crate::report::numbers::{count, grouped};

pub const NONE: &str = "-";

impl Figures {
    /// The objects, those that are due, and the age of the oldest in its largest unit.
    pub(super) fn counts(&self, now: Time) -> [String; 3] {
        let age = self.oldest.map_or(NONE.to_owned(), |oldest| now.since(oldest).to_string());
        [grouped(self.objects), grouped(self.due), age.split(' ').next().unwrap_or_default().to_owned()]
    }

    /// CPUs, memory, GPUs and storage.
    pub(super) fn resources(&self) -> [String; 4] {
        let cell = |amount, words: fn(u64) -> String| if amount == 0 { NONE.to_owned() } else { words(amount) };
        [
            cell(self.held.cpu_millis, freed::cpus),
            cell(self.held.memory_bytes, freed::bytes),
            cell(self.held.gpus, |gpus| indicatif::HumanCount(gpus).to_string()),
            cell(self.held.storage_bytes, freed::bytes),
        ]
    }
}

impl SurveyReport<'_> {
    /// `Read 1,200 objects in data, as of 2026-03-01T12:00:00Z`.
    pub(super) fn what_was_read(&self) -> String {
        let scope = match self.namespaces {
            [] => String::new(),
            [one] => format!(" in {one}"),
            many => format!(" in {} namespaces", many.len()),
        };
        format!("Read {}{scope}, as of {}", count(self.scanned, "object", "objects"), self.at)
    }

    /// What follows "Terminated pods".
    pub(super) fn nearness_to_the_threshold(&self) -> Option<String> {
        let pods = self.terminated_pods?;
        let count = grouped(pods.count);
        let threshold = grouped(pods.threshold);
        Some(match (pods.count > pods.threshold, self.namespaces.is_empty()) {
            (true, _) => format!("{count}; above {threshold} Kubernetes deletes any"),
            (false, true) => format!("{count} of the {threshold} that Kubernetes keeps"),
            (false, false) => format!("{count} here; the whole cluster keeps {threshold}"),
        })
    }

    /// For a survey with no findings.
    pub(super) fn nothing_found(&self) -> &'static str {
        match self.unreadable.is_empty() {
            false => "No garbage found in what could be read.",
            true if self.notes.iter().any(|note| note.reason == SurveyNote::TOO_MANY) => {
                "No built-in policy finds garbage, but one kind is far too numerous."
            }
            true => "No garbage found.",
        }
    }
}
