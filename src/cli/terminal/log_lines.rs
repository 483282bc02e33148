//! The log as text. A line about an object starts with what happened to it: `deleted Pod/ci/x: it failed 3d ago`.

use std::fmt;

use anstyle::Style;
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

use super::screen;
use crate::report::text::{BOLD, DIM, RED, YELLOW};

pub struct TextLines;

/// The fields of one event, as the JSON log has them.
#[derive(Default)]
struct Fields(Vec<(&'static str, String)>);

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.0.push((field.name(), format!("{value:?}")));
    }
}

impl Fields {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| *key == name).map(|(_, value)| &**value)
    }

    /// With the kind's group, where the event has one to tell two kinds apart.
    fn object(&self) -> Option<String> {
        let (kind, place) = self.get("object")?.split_once('/')?;
        Some(format!("{}/{place}", self.get("kind").unwrap_or(kind)))
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static> FormatEvent<S, N> for TextLines {
    fn format_event(&self, _: &FmtContext<S, N>, mut out: Writer, event: &Event) -> fmt::Result {
        let mut fields = Fields::default();
        event.record(&mut fields);
        let level = *event.metadata().level();
        let result = fields.get("result").or(fields.get("actionResult"));
        match result.zip(fields.object()) {
            // The report groups these, and says the same of them.
            Some(("deferred" | "changed" | "dry-run", _)) if screen::is_shared() => Ok(()),
            Some(("failed", _)) if screen::is_shared() && fields.get("action").is_some() => Ok(()),
            Some((result, object)) => write_outcome(&fields, result, &object, &mut out),
            None => write_plain(&fields, level, &mut out),
        }
    }
}

fn write_outcome(fields: &Fields, result: &str, object: &str, out: &mut Writer) -> fmt::Result {
    let verb = match (fields.get("action"), result) {
        (None, "terminating") => "deleting".to_owned(),
        (None, "gone") => "already gone".to_owned(),
        (None, "dry-run") => "would delete".to_owned(),
        (None, "changed") => "kept".to_owned(),
        (None, "failed") => "not deleted".to_owned(),
        (None, result) => result.to_owned(),
        (Some(action), "done") => format!("{action}ed"),
        (Some(action), _) => format!("not {action}ed"),
    };
    let style = if result == "failed" { RED } else { BOLD };
    write!(out, "{style}{verb}{style:#} {object}: {}", fields.get("message").unwrap_or_default())?;
    // A screen has no room for the reason, which the message puts into words.
    match (fields.get("rule"), fields.get("reason").filter(|_| screen::stderr_columns().is_none())) {
        (Some(rule), Some(reason)) => writeln!(out, " {DIM}[{rule}, {reason}]{DIM:#}"),
        (Some(rule), None) => writeln!(out, " {DIM}[{rule}]{DIM:#}"),
        (None, _) => writeln!(out),
    }
}

fn write_plain(fields: &Fields, level: Level, out: &mut Writer) -> fmt::Result {
    let (style, label) = match level {
        Level::ERROR => (RED, "error: ".to_owned()),
        Level::WARN => (YELLOW, "warning: ".to_owned()),
        Level::INFO => (Style::new(), String::new()),
        _ => (DIM, format!("debug: {:.3} ", jiff::Timestamp::now())),
    };
    write!(out, "{style}{label}{style:#}{}", fields.get("message").unwrap_or_default())?;
    for (name, value) in fields.0.iter().filter(|(name, _)| *name != "message") {
        write!(out, " {DIM}{name}={DIM:#}{value}")?;
    }
    writeln!(out)
}
