//! Decides how many deletes are in flight: more while the server keeps up, fewer when it does not.

use std::sync::Mutex;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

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

pub struct Pacer {
    state: Mutex<State>,
    /// Makes waiters take turns, so that deletes start in the order of the plan.
    turnstile: tokio::sync::Mutex<()>,
    freed: Notify,
}

struct State {
    window: Window,
    in_flight: usize,
    interval: Duration,
    not_before: Instant,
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

pub struct Permit<'a>(&'a Pacer);

impl Pacer {
    /// `interval` is the least time between two starts.
    pub fn new(ceiling: usize, interval: Duration) -> Self {
        let state = State { window: Window::new(ceiling), in_flight: 0, interval, not_before: Instant::now() };
        Self { state: Mutex::new(state), turnstile: tokio::sync::Mutex::new(()), freed: Notify::new() }
    }

    pub async fn admit(&self) -> Permit<'_> {
        let _turn = self.turnstile.lock().await;
        loop {
            let wait_until = {
                let (mut state, now) = (lock(&self.state), Instant::now());
                if state.not_before <= now && state.in_flight < state.window.limit as usize {
                    state.in_flight += 1;
                    state.not_before = state.not_before.max(now.checked_sub(CATCH_UP).unwrap_or(now)) + state.interval;
                    return Permit(self);
                }
                Some(state.not_before).filter(|time| *time > now)
            };
            match wait_until {
                Some(time) => sleep_until(time).await,
                None => self.freed.notified().await,
            }
        }
    }
}

impl Permit<'_> {
    /// Learns from the request that was sent at `sent`.
    pub fn finish(self, sent: Instant, error: Option<&ApiError>) {
        let (mut state, now) = (lock(&self.0.state), Instant::now());
        if let Some(pause) = error.and_then(ApiError::retry_after) {
            state.not_before = state.not_before.max(now + pause);
            state.window.stay_calm_after(pause, now);
        }
        match error {
            None => state.window.answered(sent, now),
            Some(ApiError::Lost(_) | ApiError::Refused { code: 429 | 503 | 504, .. }) => {
                state.window.cut(0.5, sent, now)
            }
            Some(_) => {}
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).in_flight -= 1;
        self.0.freed.notify_one();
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
        let (mut window, mut clock) = (Window::new(32), Instant::now());
        limits(&mut window, &mut clock, 40, 10);
        (1..10).for_each(|late| window.cut(0.5, clock, clock + Duration::from_millis(late)));
        assert_eq!(window.limit as usize, 16);
    }

    #[test]
    fn stays_below_a_limit_that_cost_a_pause_for_ten_times_as_long() {
        let (mut window, mut clock) = (Window::new(32), Instant::now());
        window.cut(0.5, clock, clock);
        window.stay_calm_after(Duration::from_secs(1), clock);
        assert_eq!(limits(&mut window, &mut clock, 99, 100), [2; 99]);
        assert_eq!(limits(&mut window, &mut clock, 3, 100), [2, 2, 3]);
    }

    #[test]
    fn yields_to_rising_latency_and_recovers_if_that_does_not_help() {
        let (mut window, mut clock) = (Window::new(32), Instant::now());
        limits(&mut window, &mut clock, 40, 10);
        let slow = limits(&mut window, &mut clock, 100, 1000);
        assert_eq!((slow.iter().min(), slow.last() > Some(&8)), (Some(&1), true));
    }
}
