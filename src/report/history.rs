//! What `history` prints.

use std::io::{self, Write};

use serde::Serialize;

use super::digest::{Table, Tone};
use super::markdown::cell;
use super::restoration::row;
use super::text::{BOLD, write_table};
use super::{Format, count, yaml};
use crate::archive::{Deletion, History};
use crate::object::Time;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Document<'a> {
    api_version: &'static str,
    kind: &'static str,
    objects: Vec<Row<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    /// Only a copy has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    api_version: Option<&'a str>,
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    namespace: Option<&'a str>,
    name: &'a str,
    uid: &'a str,
    verdict: &'static str,
    #[serde(flatten)]
    grounds: Option<&'a crate::archive::VerdictRecord>,
    result: &'static str,
    deleted_at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<&'a str>,
    archived: bool,
}

impl<'a> Row<'a> {
    fn of(deletion @ Deletion { object, copy, .. }: &'a Deletion) -> Self {
        Self {
            api_version: copy.as_ref().map(|copy| &*copy.record.api_version),
            kind: &object.kind,
            namespace: object.namespace.as_deref(),
            name: &object.name,
            uid: &object.uid,
            verdict: "delete",
            grounds: deletion.verdict(),
            result: if deletion.is_confirmed { "deleted" } else { "unconfirmed" },
            deleted_at: Time::from_timestamp(deletion.at),
            run: deletion.run.as_deref(),
            archived: copy.is_some(),
        }
    }

    fn in_columns(&self) -> [String; 4] {
        let why = self.grounds.map(|it| format!(" by {}: {}", it.rule, it.message)).unwrap_or_default();
        let caveat = match (self.archived, self.result) {
            (false, _) => " [no copy]",
            (true, "deleted") => "",
            (true, _) => " [unconfirmed]",
        };
        let run = self.run.map_or("an earlier run".into(), |id| format!("run {id}"));
        row(run, self.namespace, self.kind, self.name, format!("{}{why}{caveat}", self.deleted_at))
    }
}

/// `undo` is the command that restores the same objects.
pub fn write(history: &History, undo: &str, format: Format, out: &mut impl Write) -> io::Result<()> {
    let document = Document {
        api_version: "kube-gc/v1",
        kind: "History",
        objects: history.deletions.iter().map(Row::of).collect(),
    };
    let mut rows = document.objects.iter().map(Row::in_columns);
    let title = format!("Deleted: {}", count(document.objects.len(), "object", "objects"));
    match format {
        Format::Json => {
            serde_json::to_writer_pretty(&mut *out, &document).map_err(io::Error::from).and_then(|()| writeln!(out))
        }
        Format::Yaml => yaml::write(&document, out),
        Format::Markdown => {
            writeln!(out, "### {title}\n\n| Run | Namespace | Object | When and why |\n|---|---|---|---|")?;
            rows.try_for_each(|row| writeln!(out, "| {} |", row.each_ref().map(|text| cell(text)).join(" | ")))
        }
        Format::Text if document.objects.is_empty() => writeln!(out, "{BOLD}The archive has no such deletion.{BOLD:#}"),
        Format::Text => {
            write_table(
                &Table { title, tone: Tone::Quiet, headers: [""; 4], rows: rows.collect(), abridged: false },
                out,
            )?;
            if !document.objects.iter().any(|row| row.archived) {
                return Ok(());
            }
            let undo = crate::printable::Printable(undo);
            writeln!(out, "\nTo restore those that can come back: {0}{undo}{0:#}", super::text::COMMAND)
        }
    }
}
