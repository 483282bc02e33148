//! Standard output for results, and standard error for logs, progress and questions.

mod log_lines;
pub mod screen;
mod wrapping;

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::{AutoStream, ColorChoice};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use tokio_util::sync::CancellationToken;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use self::log_lines::TextLines;
use self::wrapping::Wrapping;
use super::exit::{Exit, Failure};
use crate::report::Format;
use crate::report::text::{RED, YELLOW};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Logs and colour")]
pub struct Flags {
    /// The format of the logs, which go to standard error
    #[arg(long, global = true, value_enum, default_value = "text", value_name = "FORMAT")]
    log_format: LogFormat,
    /// Also log each read, retry and slow-down
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    verbose: bool,
    /// Log only warnings and errors
    #[arg(short, long, global = true)]
    quiet: bool,
    /// When to use colour; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_enum, default_value = "auto", value_name = "WHEN")]
    color: clap::ColorChoice,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

static JSON_LOGS: AtomicBool = AtomicBool::new(false);
/// The cursor is at the end of a question.
static IS_ASKING: AtomicBool = AtomicBool::new(false);
static PROGRESS: OnceLock<ProgressBar> = OnceLock::new();

impl Flags {
    pub fn set_up(&self) {
        match self.color {
            clap::ColorChoice::Auto => {}
            clap::ColorChoice::Always => ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => ColorChoice::Never.write_global(),
        }
        let level = match (self.verbose, self.quiet) {
            (true, _) => Level::DEBUG,
            (_, true) => Level::WARN,
            _ => Level::INFO,
        };
        // Libraries may log whole bodies, and those may be Secrets.
        let logs = tracing_subscriber::registry().with(Targets::new().with_target("kube_gc", level));
        let layer = tracing_subscriber::fmt::layer().with_target(false).with_writer(|| AboveProgress);
        JSON_LOGS.store(self.log_format == LogFormat::Json, Ordering::Relaxed);
        // An error only means that the embedding program has its own subscriber.
        let _ = match self.log_format {
            LogFormat::Json => logs.with(layer.json().flatten_event(true)).try_init(),
            LogFormat::Text => logs.with(layer.event_format(TextLines)).try_init(),
        };
    }
}

/// Writes log lines so that they do not tear the progress bar. A closed stderr must not stop a sweep.
struct AboveProgress;

impl Write for AboveProgress {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        end_the_question();
        let write = || match JSON_LOGS.load(Ordering::Relaxed) {
            true => drop(io::stderr().write_all(line)),
            false => drop(show(|out| out.write_all(line))),
        };
        PROGRESS.get().map_or_else(write, |bar| bar.suspend(write));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Hidden unless standard error is a terminal that gets text.
pub fn progress(total: usize) -> &'static ProgressBar {
    PROGRESS.get_or_init(|| {
        let style = ProgressStyle::with_template("{bar:30} {human_pos}/{human_len}  {per_sec:0}  {eta} left");
        match style.ok().filter(|_| !JSON_LOGS.load(Ordering::Relaxed)) {
            Some(style) => ProgressBar::new(total as u64).with_style(style),
            None => ProgressBar::hidden(),
        }
    })
}

pub type Writer<'a> = BufWriter<&'a mut dyn Write>;

/// Writes text that may hold colours, wrapped to the terminal. A reader that has gone away, as `head` does, is no error.
pub fn print(write: impl FnOnce(&mut Writer) -> io::Result<()>) -> Result<(), Failure> {
    print_within(screen::stdout_columns(), write)
}

/// For text that has broken its own lines, and whose commands another break would spoil.
pub fn print_unwrapped(write: impl FnOnce(&mut Writer) -> io::Result<()>) -> Result<(), Failure> {
    print_within(None, write)
}

fn print_within(columns: Option<usize>, write: impl FnOnce(&mut Writer) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    let mut plain: AutoStream<Box<dyn Write>>;
    let stream: &mut dyn Write = match AutoStream::<Stdout>::choice(&io::stdout()) {
        ColorChoice::Never => {
            plain = AutoStream::never(Box::new(out));
            &mut plain
        }
        _ => &mut out,
    };
    print_to(&mut Wrapping::new(stream, columns), write)
}

/// Writes text that may hold colours to standard error, in one piece.
pub fn show(write: impl FnOnce(&mut Writer) -> io::Result<()>) -> io::Result<()> {
    let mut text = AutoStream::new(Vec::new(), AutoStream::choice(&io::stderr()));
    let mut wrapping = Wrapping::new(&mut text, screen::stderr_columns());
    let mut out = Writer::new(&mut wrapping);
    write(&mut out).and_then(|()| out.flush())?;
    drop(out);
    io::stderr().write_all(&text.into_inner())
}

/// Notes the format of the report that will follow the log. See [`screen::is_shared`].
pub fn expect_a_report(format: Format) {
    if format == Format::Text && !JSON_LOGS.load(Ordering::Relaxed) {
        screen::expect_a_text_report();
    }
}

/// Ends the program as clap would, with its complaint wrapped.
pub fn exit_on_usage(error: &clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit();
    }
    drop(show(|out| write!(out, "{}", error.render().ansi())));
    std::process::exit(error.exit_code())
}

/// Writes bytes as they are.
pub fn print_raw(write: impl FnOnce(&mut Writer) -> io::Result<()>) -> Result<(), Failure> {
    print_to(&mut io::stdout().lock(), write)
}

fn print_to(stream: &mut dyn Write, write: impl FnOnce(&mut Writer) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, stream);
    written(write(&mut out).and_then(|()| out.flush()))
}

pub fn written(result: io::Result<()>) -> Result<(), Failure> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(Exit::Partial, format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints the messages of a failure, and gives its exit code.
pub fn report(failure: Failure) -> Exit {
    failure.messages.iter().for_each(|message| complain(message));
    failure.exit
}

pub fn complain(message: &str) {
    if JSON_LOGS.load(Ordering::Relaxed) {
        tracing::error!("{message}");
    } else {
        drop(show(|out| writeln!(out, "{RED}error:{RED:#} {message}")));
    }
}

pub fn caution(message: &str) {
    if JSON_LOGS.load(Ordering::Relaxed) {
        tracing::warn!("{message}");
    } else {
        drop(show(|out| writeln!(out, "{YELLOW}warning:{YELLOW:#} {message}")));
    }
}

/// For a person who has answered no. That is not a mistake, so it is not shown as one.
pub fn declined(consequence: &str) -> Exit {
    if JSON_LOGS.load(Ordering::Relaxed) {
        tracing::warn!("{consequence}");
    } else {
        drop(show(|out| writeln!(out, "{consequence}")));
    }
    Exit::Refused
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal()
}

/// The question as it is shown.
pub fn prompt(question: &str) -> String {
    format!("{question} [y/N] ")
}

/// Only `y` and `yes` agree. A signal is a no.
pub(crate) async fn ask(question: &str, stop: &CancellationToken) -> bool {
    drop(show(|out| out.write_all(prompt(question).as_bytes())));
    IS_ASKING.store(true, Ordering::Relaxed);
    let answer = stop.run_until_cancelled(tokio::task::spawn_blocking(|| io::stdin().lines().next())).await;
    let Some(Ok(Some(Ok(line)))) = answer else {
        end_the_question();
        return false;
    };
    IS_ASKING.store(false, Ordering::Relaxed);
    matches!(&*line.trim().to_lowercase(), "y" | "yes")
}

/// Starts a new line, if a question is open and so no Enter has done that.
fn end_the_question() {
    if IS_ASKING.swap(false, Ordering::Relaxed) {
        drop(writeln!(io::stderr()));
    }
}
