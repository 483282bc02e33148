//! Holds requests inside the proxy until the test lets them go.

use std::sync::{Arc, Condvar, Mutex};

use testbed::wait_until;

#[derive(Clone, Default)]
pub struct Gate(Arc<(Mutex<State>, Condvar)>);

#[derive(Default)]
struct State {
    arrivals: usize,
    open: bool,
}

impl Gate {
    /// Returns once the gate is open.
    pub fn pass(&self) {
        let (state, opened) = &*self.0;
        let mut state = state.lock().unwrap();
        state.arrivals += 1;
        drop(opened.wait_while(state, |state| !state.open));
    }

    #[track_caller]
    pub fn wait_for_arrivals(&self, count: usize) {
        wait_until(&format!("{count} requests are held"), || self.0.0.lock().unwrap().arrivals >= count);
    }

    pub fn open(&self) {
        self.0.0.lock().unwrap().open = true;
        self.0.1.notify_all();
    }
}
