use std::fs::File;
use std::io::Read;
use std::process::Command;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};

use crate::harness::*;

const COLOUR: &str = "\u{1b}[";
const PLAN: &str = "plan --from cluster.json --at 2026-03-01T12:00:00Z";

fn workspace() -> Workspace {
    Workspace::new().cluster([pod("old").succeeded("9d")])
}

fn on_a_terminal(mut command: Command) -> String {
    let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&screen).unwrap();
    pty::unlockpt(&screen).unwrap();
    let name = pty::ptsname(&screen, Vec::new()).unwrap();
    let terminal = rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty()).unwrap();
    let mut child = command.env("TERM", "xterm").stdout(terminal).spawn().unwrap();
    drop(command);
    let mut shown = Vec::new();
    // Linux ends a terminal's output with an error, after all that was written.
    let _ = File::from(screen).read_to_end(&mut shown);
    assert!(child.wait().unwrap().success());
    let shown = String::from_utf8(shown).unwrap();
    assert!(shown.contains("old"), "{shown}");
    shown
}

#[test]
fn a_terminal_gets_colour_unless_it_is_turned_off() {
    let workspace = workspace();
    assert!(on_a_terminal(workspace.kube_gc(PLAN)).contains(COLOUR));
    assert!(!on_a_terminal(workspace.kube_gc(&format!("{PLAN} --color never"))).contains(COLOUR));
    let mut no_color = workspace.kube_gc(PLAN);
    no_color.env("NO_COLOR", "1");
    assert!(!on_a_terminal(no_color).contains(COLOUR));
}

#[test]
fn a_pipe_gets_colour_only_when_it_asks_and_only_for_text() {
    workspace().run(PLAN).exits(0).never_says(&[COLOUR]);
    workspace().run(&format!("{PLAN} --color always")).exits(0).says(&[COLOUR]);
    for format in ["json", "yaml", "markdown"] {
        assert!(!workspace().run(&format!("{PLAN} --color always -o {format}")).exits(0).stdout.contains(COLOUR));
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let workspace = workspace();
    for arguments in [
        &format!("{PLAN} -q"),
        &format!("{PLAN} -q -o json"),
        &format!("{PLAN} -q -o yaml"),
        "schema",
        "completions bash",
        "rbac -p builtin:default",
        "validate -p builtin:default",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Output::of(workspace.kube_gc(arguments).stdout(writer)).exits(0).stderr, "", "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_is_not_a_success() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    Output::of(workspace().kube_gc(PLAN).stdout(full)).exits(1).says(&["No space left"]);
}
