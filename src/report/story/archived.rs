//! The story of an object that is gone, from what an archive recorded.

use super::page::{Answer, Headline, Story, Subject};
use super::section::{Line, Section};
use crate::archive::{Record, Stored};
use crate::object::Time;
use crate::policy::Lifecycles;
use crate::report::restoration;

impl Story {
    /// From an archive's records, newest first. `archive` is its URL, as it was typed.
    pub fn of_archived(
        found: &[Stored],
        archive: &str,
        identity: Option<&str>,
        known_gone: bool,
        lifecycles: &Lifecycles,
    ) -> Option<Self> {
        let (Stored { record, folder }, earlier) = found.split_first()?;
        let when = |record: &Record| Time::from_timestamp(record.archived_at);
        let verdict = &record.verdict;
        let fate = if known_gone { "was archived and deleted" } else { "was archived for deletion" };
        let logs = record.logs.iter().map(|log| {
            let state = log.missing.as_ref().map_or("stored".to_owned(), |why| format!("missing, as {why}"));
            format!("{}{}: {state}", log.container, if log.previous { " (previous run)" } else { "" })
        });
        let others = earlier.iter().map(|stored| &stored.record).filter(|other| other.uid != record.uid);
        let others = others
            .map(|other| format!("{} ({}) at {} by {}", other.object(), other.uid, when(other), other.verdict.rule));
        let (command, caveat) = restoration::advice(record, archive, identity, lifecycles);
        let leading = vec![
            Section::new("Why", "why", [format!("{}: {}", verdict.reason, verdict.message)]),
            Section::new("To restore", "advice", command.map(Line::Command).into_iter().chain(caveat.map(Line::Text))),
        ];
        let facts = vec![
            Section::new("Rule", "rules", [verdict.rule.clone()]),
            Section::new("UID", "archivedUid", [record.uid.clone()]),
            Section::new("Archived in", "archivedIn", [folder.to_string()]),
            Section::new("Run", "run", record.run.clone()),
            Section::new("Logs", "logs", logs),
            Section::new("Same name", "sameName", others),
        ];
        let object = Subject {
            kind: record.kind.clone(),
            group: record.kind().group().to_owned(),
            namespace: record.namespace.clone(),
            name: record.name.clone(),
            uid: record.uid.clone(),
        };
        let headline =
            Headline::new(Answer::Archived, &verdict.reason, format!("{} {fate} at {}", record.object(), when(record)));
        Some(Self::new(object, Headline { rule: Some(verdict.rule.clone()), ..headline }, leading, facts))
    }
}
