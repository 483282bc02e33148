//! The story of an object that is gone, from what an archive recorded.

use super::Story;
use crate::archive::{Record, Stored};
use crate::object::Time;
use crate::policy::Lifecycles;
use crate::report::restoration;

impl Story {
    /// From an archive's records, newest first.
    pub fn of_archived(found: &[Stored], known_gone: bool, lifecycles: &Lifecycles) -> Option<Self> {
        let (Stored { record, folder }, earlier) = found.split_first()?;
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
            ("Run", Vec::from_iter(record.run.clone())),
            ("Logs", logs.collect()),
            ("To restore", restoration::advice(record, lifecycles)),
            (
                "Same name",
                others
                    .map(|other| {
                        format!("{} ({}) at {} by {}", other.object(), other.uid, when(other), other.verdict.rule)
                    })
                    .collect(),
            ),
        ];
        Some(Self::new(format!("{} {fate} at {}", record.object(), when(record)), true, sections))
    }
}
