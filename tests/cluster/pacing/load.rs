//! Counts the requests that are inside the proxy at one time.

use std::sync::{Arc, Mutex};

#[derive(Clone, Default)]
pub struct Load(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    in_flight: usize,
    history: Vec<usize>,
}

/// What a request finds when it arrives.
pub struct Arrival {
    /// How many came before it.
    pub index: usize,
    /// Itself included.
    pub in_flight: usize,
}

impl Load {
    pub fn during<T>(&self, serve: impl FnOnce(Arrival) -> T) -> T {
        let mut state = self.0.lock().unwrap();
        state.in_flight += 1;
        let arrival = Arrival { index: state.history.len(), in_flight: state.in_flight };
        state.history.push(arrival.in_flight);
        drop(state);
        let reply = serve(arrival);
        self.0.lock().unwrap().in_flight -= 1;
        reply
    }

    /// The number in flight at each arrival.
    pub fn history(&self) -> Vec<usize> {
        self.0.lock().unwrap().history.clone()
    }
}
