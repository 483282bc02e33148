//! How long ago something was read.

use std::time::{Duration, Instant, SystemTime};

#[derive(Clone, Copy)]
pub struct ReadAt(Instant, SystemTime);

impl ReadAt {
    pub fn now() -> Self {
        Self(Instant::now(), SystemTime::now())
    }

    /// By whichever clock says more: the steady one stands still while a laptop sleeps.
    pub fn age(self) -> Duration {
        self.0.elapsed().max(self.1.elapsed().unwrap_or_default())
    }
}
