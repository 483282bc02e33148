//! Decides how many requests are in flight: more while the server keeps up, fewer when it does not.

use std::sync::Mutex;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use super::{ApiError, lock};

const FIRST_LIMIT: f64 = 4.0;
/// Priority and Fairness queues before it refuses, so latency is the first sign of trouble. It
/// counts as risen at this many times the best that was seen...
const SLOWDOWN: u32 = 4;
/// ...but not below this, where a queue is only the server being kept busy.
const HARMLESS_LATENCY: Duration = Duration::from_millis(250);
/// Finding the server's limit again costs every delete a pause. So after one, the limit does not
/// grow for this many times as long, and at most a tenth of the time goes on such pauses.
const CALM_PER_PAUSE: u32 = 10;
/// Timers fire late, and a high rate would never be reached if lost time could not be made up.
const CATCH_UP: Duration = Duration::from_millis(10);

/// A request has stalled when it has taken this long, and `SLOWDOWN` times the usual time.
const LEAST_PATIENCE: Duration = Duration::from_millis(500);

pub struct Pacer {
    state: Mutex<PacerState>,
    /// Makes waiters take turns, so that deletes start in the order of the plan.
    turnstile: tokio::sync::Mutex<()>,
    freed: Notify,
}

struct PacerState {
    window: Window,
    in_flight: usize,
    /// Of those in flight. They count against the ceiling, and not against the window.
    stalled: usize,
    last_stall: Option<Instant>,
    /// When a request that had not stalled was last answered.
    last_prompt_answer: Option<Instant>,
    interval: Duration,
    not_before: Instant,
    /// By `Retry-After`.
    paused_until: Instant,
}

/// Additive increase and multiplicative decrease, after a doubling start.
struct Window {
    limit: f64,
    ceiling: f64,
    last_cut: Option<Instant>,
    no_growth_before: Option<Instant>,
    best: Duration,
    typical: Duration,
}

pub struct Permit<'a> {
    pacer: &'a Pacer,
    stalled_at: Option<Instant>,
}

impl Pacer {
    /// `interval` is the least time between two starts.
    pub fn new(ceiling: usize, interval: Duration) -> Self {
        let state = PacerState {
            window: Window::new(ceiling),
            in_flight: 0,
            stalled: 0,
            last_stall: None,
            last_prompt_answer: None,
            interval,
            not_before: Instant::now(),
            paused_until: Instant::now(),
        };
        Self { state: Mutex::new(state), turnstile: tokio::sync::Mutex::new(()), freed: Notify::new() }
    }

    pub async fn admit(&self) -> Permit<'_> {
        let _turn = self.turnstile.lock().await;
        loop {
            let wait_until = {
                let mut state = lock(&self.state);
                let now = Instant::now();
                if state.not_before <= now && state.has_room() {
                    state.in_flight += 1;
                    state.not_before = state.not_before.max(now.checked_sub(CATCH_UP).unwrap_or(now)) + state.interval;
                    return Permit { pacer: self, stalled_at: None };
                }
                Some(state.not_before).filter(|time| *time > now)
            };
            match wait_until {
                Some(time) => _ = timeout_at(time, self.freed.notified()).await,
                None => self.freed.notified().await,
            }
        }
    }
}

impl PacerState {
    /// After a stall, only a few start until an answer shows that the rest of the server is well.
    fn has_room(&self) -> bool {
        let is_in_doubt = self.stalled > 0 && self.last_prompt_answer < self.last_stall;
        let limit = if is_in_doubt { self.window.limit.min(FIRST_LIMIT) } else { self.window.limit };
        self.in_flight < self.window.ceiling as usize && self.in_flight - self.stalled < limit as usize
    }
}

impl Permit<'_> {
    /// How long the request may take before it counts as stalled.
    pub fn patience(&self) -> Duration {
        LEAST_PATIENCE.max(lock(&self.pacer.state).window.typical.saturating_mul(SLOWDOWN))
    }

    /// Lets another request start. This one may be waiting for a webhook that has nothing to do with the others.
    pub fn stall(&mut self) {
        if self.stalled_at.is_none() {
            let mut state = lock(&self.pacer.state);
            self.stalled_at = Some(Instant::now());
            state.stalled += 1;
            state.last_stall = self.stalled_at;
            self.pacer.freed.notify_one();
        }
    }

    /// Nothing was sent, so the next request need not wait for the rate.
    pub fn give_back(self) {
        let mut state = lock(&self.pacer.state);
        if let Some(earlier) = state.not_before.checked_sub(state.interval) {
            state.not_before = earlier.max(state.paused_until);
        }
    }

    /// Learns from the request that was sent at `sent`.
    pub fn finish(self, sent: Instant, error: Option<&ApiError>) {
        let mut state = lock(&self.pacer.state);
        let now = Instant::now();
        if let Some(pause) = error.and_then(ApiError::retry_after) {
            state.paused_until = state.paused_until.max(now + pause);
            state.not_before = state.not_before.max(now + pause);
            state.window.stay_calm_after(pause, now);
        }
        if self.stalled_at.is_none() && error.is_none() {
            state.last_prompt_answer = Some(now);
        }
        match error {
            None => state.window.answered(sent, now),
            // Others were answered meanwhile, so the trouble is this request's own.
            Some(ApiError::Lost(_) | ApiError::Refused { code: 504, .. })
                if self.stalled_at.is_some() && state.last_prompt_answer > self.stalled_at => {}
            Some(ApiError::Lost(_) | ApiError::Refused { code: 429 | 503 | 504, .. }) => {
                state.window.cut(0.5, sent, now)
            }
            Some(_) => {}
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.pacer.state);
        state.in_flight -= 1;
        state.stalled -= usize::from(self.stalled_at.is_some());
        self.pacer.freed.notify_one();
    }
}

impl Window {
    fn new(ceiling: usize) -> Self {
        let ceiling = ceiling.max(1) as f64;
        Self {
            limit: FIRST_LIMIT.min(ceiling),
            ceiling,
            last_cut: None,
            no_growth_before: None,
            best: Duration::MAX,
            typical: Duration::ZERO,
        }
    }

    fn answered(&mut self, sent: Instant, now: Instant) {
        self.best = self.best.min(now - sent);
        self.typical = (self.typical * 7 + (now - sent)) / 8;
        if self.typical <= HARMLESS_LATENCY.max(self.best.saturating_mul(SLOWDOWN)) {
            let step = if self.last_cut.is_none() { 1.0 } else { 1.0 / self.limit };
            if self.no_growth_before <= Some(now) {
                self.limit = (self.limit + step).min(self.ceiling);
            }
        } else if self.limit < 2.0 {
            // Slow even for one request: that is a webhook or the network, not a queue of our making.
            self.best = self.typical;
        } else {
            self.cut(0.7, sent, now);
        }
    }

    fn stay_calm_after(&mut self, pause: Duration, now: Instant) {
        self.no_growth_before = self.no_growth_before.max(Some(now + pause * CALM_PER_PAUSE));
    }

    /// Once a round trip: requests sent before the last cut say nothing of the new limit.
    fn cut(&mut self, factor: f64, sent: Instant, now: Instant) {
        if self.last_cut.is_none_or(|cut| sent >= cut) {
            self.limit = (self.limit * factor).max(1.0);
            self.last_cut = Some(now);
            tracing::debug!(concurrency = self.limit as usize, "the server is in trouble; slowing down");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Answers one request after another, each in `millis`, and gives each limit along the way.
    fn limits(window: &mut Window, clock: &mut Instant, requests: usize, millis: u64) -> Vec<usize> {
        let answer = |_| {
            let sent = std::mem::replace(clock, *clock + Duration::from_millis(millis));
            window.answered(sent, *clock);
            window.limit as usize
        };
        (0..requests).map(answer).collect()
    }

    #[test]
    fn grows_to_the_ceiling_and_no_further() {
        assert_eq!(limits(&mut Window::new(7), &mut Instant::now(), 5, 10), [5, 6, 7, 7, 7]);
    }

    #[test]
    fn halves_once_for_a_burst_of_refusals() {
        let mut window = Window::new(32);
        let mut clock = Instant::now();
        limits(&mut window, &mut clock, 40, 10);
        (1..10).for_each(|late| window.cut(0.5, clock, clock + Duration::from_millis(late)));
        assert_eq!(window.limit as usize, 16);
    }

    #[test]
    fn stays_below_a_limit_that_cost_a_pause_for_ten_times_as_long() {
        let mut window = Window::new(32);
        let mut clock = Instant::now();
        window.cut(0.5, clock, clock);
        window.stay_calm_after(Duration::from_secs(1), clock);
        assert_eq!(limits(&mut window, &mut clock, 99, 100), [2; 99]);
        assert_eq!(limits(&mut window, &mut clock, 3, 100), [2, 2, 3]);
    }

    #[test]
    fn yields_to_rising_latency_and_recovers_if_that_does_not_help() {
        let mut window = Window::new(32);
        let mut clock = Instant::now();
        limits(&mut window, &mut clock, 40, 10);
        let slow = limits(&mut window, &mut clock, 100, 1000);
        assert_eq!((slow.iter().min(), slow.last() > Some(&8)), (Some(&1), true));
    }
}
