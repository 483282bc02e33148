//! Stops a run that is under way, within five seconds of a pause on `kube-system`.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::cluster::Cluster;
use crate::moment::Moment;
use crate::object::Pause;
use crate::observe;
use crate::printable::Printable;

const READ_EVERY: Duration = Duration::from_secs(2);
/// `check` waits for a newer answer than this.
const OLDEST: Duration = Duration::from_secs(3);

pub struct Brake<'a> {
    cluster: &'a Cluster,
    pause: RefCell<Pause>,
    asked_at: Cell<Moment>,
    /// How many answers there have been. Those who wait together share the next.
    answers: Cell<u64>,
    reading: Mutex<()>,
    /// Cancelled once the run is paused, or is stopped for another cause.
    pub stop: CancellationToken,
    /// Cancelled only by a pause.
    pub paused: CancellationToken,
}

impl<'a> Brake<'a> {
    /// `pause` is the answer to a read that began no earlier than `asked_at`.
    pub fn new(cluster: &'a Cluster, pause: Pause, asked_at: Moment, stop: &CancellationToken) -> Self {
        Self {
            cluster,
            pause: RefCell::new(pause),
            asked_at: Cell::new(asked_at),
            answers: Cell::new(0),
            reading: Mutex::new(()),
            stop: stop.child_token(),
            paused: CancellationToken::new(),
        }
    }

    pub fn pause(&self) -> Pause {
        self.pause.borrow().clone()
    }

    /// After `check` gave `Ok`, no pause was set before this moment. A user who may not look is never paused.
    pub fn known_as_of(&self) -> Moment {
        if matches!(*self.pause.borrow(), Pause::Hidden) { Moment::now() } else { self.asked_at.get() }
    }

    /// Before a write or a message. After `Ok`, `stop` says whether to go ahead.
    pub async fn check(&self) -> Result<(), String> {
        let is_unknown = self.answers.get() == 0 && matches!(*self.pause.borrow(), Pause::Unknown(_));
        if is_unknown || self.asked_at.get().age() > OLDEST {
            Box::pin(self.read()).await;
        }
        match &*self.pause.borrow() {
            Pause::Unknown(cause) if !self.stop.is_cancelled() => Err(format!(
                "cannot tell whether kube-gc is paused, as the Namespace kube-system cannot be read: {cause}"
            )),
            _ => Ok(()),
        }
    }

    /// Keeps the answer fresh while the work lasts, so that a step seldom waits for one.
    pub async fn during<T>(&self, work: impl Future<Output = T>) -> T {
        let reading = async {
            loop {
                tokio::time::sleep(READ_EVERY.saturating_sub(self.asked_at.get().age()).max(READ_EVERY / 4)).await;
                self.read().await;
            }
        };
        tokio::select! {
            done = work => done,
            never = reading => never,
        }
    }

    async fn read(&self) {
        let answers = self.answers.get();
        let _turn = self.reading.lock().await;
        if self.answers.get() > answers || matches!(*self.pause.borrow(), Pause::Holds(_) | Pause::Hidden) {
            return;
        }
        let asked_at = Moment::now();
        let pause = observe::pause(self.cluster).await;
        // After a failure, the steps of the next moments fail with it, and do not each wait for another.
        self.asked_at.set(if matches!(pause, Pause::Unknown(_)) { Moment::now() } else { asked_at });
        self.answers.set(answers + 1);
        if let Some(words) = pause.describe().filter(|_| pause.holds()) {
            tracing::warn!("{}", Printable(&words));
            self.stop.cancel();
            self.paused.cancel();
        }
        self.pause.replace(pause);
    }
}
