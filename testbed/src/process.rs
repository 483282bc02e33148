//! A child process that cannot outlive this one, however this one ends.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::time::poll;

/// A shell that runs a script once its stdin closes: on drop, or when the kernel closes the pipe
/// of a process that died. It leads a process group of its own, so Ctrl-C does not reach it.
pub(super) struct Watchdog(Child);

impl Watchdog {
    pub(super) fn start(script: &str, argument: &OsStr) -> Self {
        let shell = Command::new("/bin/sh")
            .arg("-c")
            .arg(format!("trap '' HUP INT TERM; read -r _; {script}"))
            .arg("watchdog")
            .arg(argument)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        Self(shell.expect("cannot start /bin/sh"))
    }

    /// Runs the script now, and waits for it.
    fn fire(&mut self) {
        // `wait` closes stdin first.
        let _ = self.0.wait();
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.fire();
    }
}

/// It is killed, with all that it started, when this is dropped or this process ends.
pub struct Process {
    child: Child,
    watchdog: Watchdog,
    log: Option<PathBuf>,
}

impl Process {
    /// Starts `command`, with the standard streams that it has been given.
    pub fn spawn(command: &mut Command) -> Self {
        // The child joins the watchdog's group before it executes, so it is never unguarded.
        let watchdog = Watchdog::start("kill -s KILL 0", command.get_program());
        let child = command.process_group(watchdog.0.id() as i32).spawn();
        Self { child: child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")), watchdog, log: None }
    }

    /// Starts a server, with its output in the file `log`.
    pub fn server(command: &mut Command, log: &Path) -> Self {
        let file = File::create(log).unwrap();
        command.stdin(Stdio::null());
        let mut server = Self::spawn(command.stdout(file.try_clone().unwrap()).stderr(file));
        server.log = Some(log.to_owned());
        server
    }

    /// Panics with the end of the server's log if it exits first, or never gets ready.
    #[track_caller]
    pub fn wait_until_ready(&mut self, name: &str, mut is_ready: impl FnMut() -> bool) {
        let problem = match poll(|| match self.exit_status() {
            Some(status) => Some(Err(status)),
            None => is_ready().then_some(Ok(())),
        }) {
            Some(Ok(())) => return,
            Some(Err(status)) => format!("ended with {status}"),
            None => "did not get ready".to_owned(),
        };
        let log = self.log();
        let lines: Vec<_> = log.lines().collect();
        let tail = lines[lines.len().saturating_sub(30)..].join("\n");
        panic!("{name} {problem}; its log ends:\n{tail}");
    }

    /// What a server has written so far.
    pub fn log(&self) -> String {
        let bytes = self.log.as_ref().and_then(|path| fs::read(path).ok());
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// For its pipes, and to wait for it without a time limit.
    pub fn child(&mut self) -> &mut Child {
        &mut self.child
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().unwrap()
    }

    /// Does nothing once it has ended, when its id may already be another's.
    pub fn signal(&mut self, signal: Signal) {
        if self.exit_status().is_none() {
            kill_process(Pid::from_child(&self.child), signal).unwrap();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.watchdog.fire();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
