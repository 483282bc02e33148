//! A bound on how much is worked on at once, from which work that only waits steps aside.

use std::cell::RefCell;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

/// Longer than any healthy server takes to begin its answer.
pub const SLOW: Duration = Duration::from_millis(500);

pub struct Slots(Arc<Semaphore>);

pub struct Slot {
    slots: Arc<Semaphore>,
    permit: RefCell<Option<OwnedSemaphorePermit>>,
}

impl Slots {
    pub fn new(count: usize) -> Self {
        Self(Arc::new(Semaphore::new(count)))
    }

    pub async fn take(&self) -> Slot {
        Slot { slots: self.0.clone(), permit: RefCell::new(self.0.clone().acquire_owned().await.ok()) }
    }
}

impl Slot {
    /// Lets other work have it.
    pub fn give_up(&self) {
        self.permit.take();
    }

    pub fn is_given_up(&self) -> bool {
        self.permit.borrow().is_none()
    }

    pub async fn take_again(&self) {
        if self.is_given_up() {
            let permit = self.slots.clone().acquire_owned().await.ok();
            self.permit.replace(permit);
        }
    }
}

/// Does the work, and calls `on_slow` if that is not over within `patience`.
pub(crate) async fn noting_if_slow<T>(work: impl Future<Output = T>, patience: Duration, on_slow: impl FnOnce()) -> T {
    let mut work = pin!(work);
    match timeout(patience, &mut work).await {
        Ok(done) => done,
        Err(_) => {
            on_slow();
            work.await
        }
    }
}
