//! Runs the binary on a terminal of the classic size.

use std::fs::File;
use std::io::Read;
use std::process::Command;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

pub const COLUMNS: usize = 80;
pub const ROWS: usize = 24;

/// The lines of both streams, without their colours.
pub fn on_a_screen(mut command: Command) -> Vec<String> {
    let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let name = pty::ptsname(&screen, Vec::new()).unwrap();
    let terminal = rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty()).unwrap();
    tcsetwinsize(&terminal, Winsize { ws_row: ROWS as u16, ws_col: COLUMNS as u16, ws_xpixel: 0, ws_ypixel: 0 })
        .unwrap();
    let mut child =
        command.env("TERM", "xterm").stderr(terminal.try_clone().unwrap()).stdout(terminal).spawn().unwrap();
    drop(command);
    let mut shown = Vec::new();
    // Linux ends a terminal's output with an error, after all that was written.
    let _ = File::from(screen).read_to_end(&mut shown);
    child.wait().unwrap();
    anstream::adapter::strip_str(&String::from_utf8(shown).unwrap()).to_string().lines().map(str::to_owned).collect()
}
