//! Runs a program on a pseudo-terminal, as a person would.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

use super::time::poll;
use super::{Invocation, Outcome, Running};

pub struct Terminal {
    pub running: Running,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Invocation {
    /// Starts it with all three standard streams on one terminal.
    pub fn on_terminal(self) -> Terminal {
        self.on_terminal_of_size(0, 0)
    }

    /// A size of 0 is unknown, and nothing is then wrapped.
    pub fn on_terminal_of_size(self, columns: u16, rows: u16) -> Terminal {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        tcsetwinsize(&master, Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        let device = ptsname(&master, []).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let stream = || rustix::fs::open(&device, flags, Mode::empty()).unwrap();
        let attached = self.env("TERM", "xterm").configure(|command| {
            command.stdin(stream()).stdout(stream()).stderr(stream());
        });
        let keyboard = File::from(master);
        let screen = Arc::<Mutex<Vec<u8>>>::default();
        let mut source = keyboard.try_clone().unwrap();
        let sink = screen.clone();
        let reader = thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = source.read(&mut buffer) {
                sink.lock().unwrap().extend(&buffer[..length]);
            }
        });
        Terminal { running: attached.spawn(), keyboard, screen, reader }
    }
}

impl Terminal {
    /// Returns all that has been shown, once that holds `text`.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        let screen = || String::from_utf8_lossy(&self.screen.lock().unwrap()).into_owned();
        poll(|| (self.reader.is_finished() || screen().contains(text)).then_some(()));
        let shown = screen();
        assert!(shown.contains(text), "{text:?} was not shown:\n{shown}");
        shown
    }

    pub fn type_in(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// The outcome's `stdout` is all that was shown.
    #[track_caller]
    pub fn wait(self) -> Outcome {
        let mut outcome = self.running.wait();
        self.reader.join().unwrap();
        outcome.stdout = String::from_utf8_lossy(&self.screen.lock().unwrap()).into_owned();
        outcome
    }
}
