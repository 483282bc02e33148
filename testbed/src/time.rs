//! Moments in the past, and waiting for things that happen by themselves.

use std::thread::sleep;
use std::time::{Duration, Instant};

use jiff::Timestamp;

/// Only a failing test waits this long, so it is generous enough for a very busy machine.
const PATIENCE: Duration = Duration::from_secs(180);

/// In whole seconds, as Kubernetes keeps time.
pub fn now() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap()
}

/// `ago("1h 30m")`.
pub fn ago(duration: &str) -> Timestamp {
    now() - humantime::parse_duration(duration).unwrap()
}

#[track_caller]
pub fn wait_for<T>(what: &str, attempt: impl FnMut() -> Option<T>) -> T {
    match poll(attempt) {
        Some(value) => value,
        None => panic!("gave up waiting: {what}"),
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

pub(super) fn poll<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(value) = attempt() {
            return Some(value);
        }
        sleep((start.elapsed() / 10).clamp(Duration::from_millis(5), Duration::from_millis(250)));
    }
    None
}
