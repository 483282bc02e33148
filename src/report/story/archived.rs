//! The story of an object that is gone, from what an archive recorded.

use super::Story;
use crate::archive::{Record, Stored};
use crate::object::Time;

impl Story {
    /// From an archive's records, newest first.
    pub fn of_archived(found: &[Stored], known_gone: bool) -> Option<Self> {
        let (Stored { record, folder }, earlier) = found.split_first()?;
        let name = |record: &Record| {
            [Some(&*record.kind), record.namespace.as_deref(), Some(&record.name)]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("/")
        };
        let when = |record: &Record| Time::from_timestamp(record.archived_at);
        let (verdict, fate) =
            (&record.verdict, if known_gone { "was archived and deleted" } else { "was archived for deletion" });
        let logs = record.logs.iter().map(|log| {
            let state = log.missing.as_ref().map_or("stored".to_owned(), |why| format!("missing, as {why}"));
            format!("{}{}: {state}", log.container, if log.previous { " (previous run)" } else { "" })
        });
        let others = earlier.iter().map(|stored| &stored.record).filter(|other| other.uid != record.uid);
        let sections = vec![
            ("Rule", vec![verdict.rule.clone()]),
            ("Why", vec![format!("{}: {}", verdict.reason, verdict.message)]),
            ("UID", vec![record.uid.clone()]),
            ("Archived in", vec![folder.to_string()]),
            ("Logs", logs.collect()),
            (
                "Same name",
                others
                    .map(|other| {
                        format!("{} ({}) at {} by {}", name(other), other.uid, when(other), other.verdict.rule)
                    })
                    .collect(),
            ),
        ];
        Some(Self::new(format!("{} {fate} at {}", name(record), when(record)), true, sections))
    }
}
