//! A moment of this run, how long ago it was, and a deadline that counts from one.

use std::time::{Duration, Instant, SystemTime};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(Instant, SystemTime);

impl Moment {
    pub fn now() -> Self {
        Self(Instant::now(), SystemTime::now())
    }

    /// By whichever clock says more: the steady one stands still while a laptop sleeps.
    pub fn age(self) -> Duration {
        self.0.elapsed().max(self.1.elapsed().unwrap_or_default())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub from: Moment,
    pub allowed: Duration,
}

impl Deadline {
    pub fn time_left(self) -> Duration {
        self.allowed.saturating_sub(self.from.age())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_passes_while_a_laptop_sleeps() {
        let allowed = Duration::from_secs(3600);
        let before_the_sleep = Moment(Instant::now(), SystemTime::now() - allowed * 2);
        assert!(Deadline { from: before_the_sleep, allowed }.time_left().is_zero());
        assert!(!Deadline { from: Moment::now(), allowed }.time_left().is_zero());
    }
}
