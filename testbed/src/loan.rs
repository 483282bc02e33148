//! Lends servers to one test after another, since a start costs more than most tests do. Between two loans, etcd is put
//! back to what it held at the start.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex};

use serde_json::Value;

use super::etcd::{Etcd, Write};
use super::servers::{Flags, Servers};
use super::{Options, set, wait_until};

/// The API server takes an unknown time to forget one of these, so it is not lent again after one has changed.
const CHANGE_THE_SERVER: [&str; 4] = [
    "/registry/apiextensions.k8s.io/",
    "/registry/apiregistration.k8s.io/",
    "/registry/validating",
    "/registry/mutating",
];

static SPARE: Mutex<Vec<Lendable>> = Mutex::new(Vec::new());
static TURNS: Mutex<usize> = Mutex::new(0);
static A_TURN_ENDED: Condvar = Condvar::new();

thread_local! {
    static HAS_A_TURN: Cell<bool> = const { Cell::new(false) };
}

struct Lendable {
    servers: Arc<Servers>,
    flags: Flags,
    crds: Vec<Value>,
    at_the_start: BTreeMap<String, Vec<u8>>,
}

/// Dropping it gives the servers back, and then the turn.
pub(super) struct Loan {
    lent: Option<Lendable>,
    _turn: Turn,
}

/// More loans at once than cores would only mean more starts.
struct Turn;

impl Loan {
    /// Waits for its turn, and calls `start` if no spare servers fit.
    pub fn take(options: &Options, start: impl FnOnce() -> Arc<Servers>) -> (Self, Arc<Servers>) {
        let turn = Turn::wait();
        let (flags, crds) = (options.flags(), options.crds.clone());
        let spare = SPARE.lock().unwrap().extract_if(.., |it| it.flags == flags && it.crds == crds).next();
        let lent = spare.filter(Lendable::restore).unwrap_or_else(|| {
            let servers = start();
            Lendable { at_the_start: Etcd::of(&servers).contents(), servers, flags, crds }
        });
        let servers = lent.servers.clone();
        (Self { lent: Some(lent), _turn: turn }, servers)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        // A test that failed may have broken them.
        SPARE.lock().unwrap().extend(self.lent.take().filter(|_| !std::thread::panicking()));
    }
}

impl Turn {
    fn wait() -> Self {
        assert!(
            !HAS_A_TURN.replace(true),
            "a test may borrow one plane at a time; use ControlPlane::start for another"
        );
        let most = std::thread::available_parallelism().map_or(1, usize::from);
        *A_TURN_ENDED.wait_while(TURNS.lock().unwrap(), |turns| *turns >= most).unwrap() += 1;
        Self
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        HAS_A_TURN.set(false);
        *TURNS.lock().unwrap() -= 1;
        A_TURN_ENDED.notify_one();
    }
}

impl Lendable {
    /// Returns whether the servers can be lent again.
    fn restore(&self) -> bool {
        let etcd = Etcd::of(&self.servers);
        // Twice, since a last write of the last test's controllers may have been on its way.
        for _ in 0..2 {
            let writes = self.writes_that_undo(&etcd.contents());
            if writes.iter().any(|write| CHANGE_THE_SERVER.iter().any(|prefix| write.key.starts_with(prefix))) {
                return false;
            }
            etcd.write(writes);
            self.wait_for_the_caches();
        }
        true
    }

    fn writes_that_undo(&self, now: &BTreeMap<String, Vec<u8>>) -> Vec<Write> {
        let added = now.keys().filter(|key| !self.at_the_start.contains_key(*key));
        let changed = self.at_the_start.iter().filter(|(key, value)| now.get(*key) != Some(value));
        let deletes = added.map(|key| Write { key: key.clone(), value: None });
        deletes.chain(changed.map(|(key, value)| Write { key: key.clone(), value: Some(value.clone()) })).collect()
    }

    /// Admission and authorization learn of these kinds from the server's caches, which follow etcd a moment later.
    fn wait_for_the_caches(&self) {
        let api = self.servers.api();
        for kind in ["Namespace", "ServiceAccount", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"] {
            let path = api.resource(kind).path(None);
            let metadata = |query: &str| {
                let list = api.get(&format!("{path}{query}")).success();
                let items = list["items"].as_array().unwrap().iter();
                set(items.map(|it| it["metadata"].to_string()))
            };
            wait_until("the caches forget the last test", || metadata("?resourceVersion=0") == metadata(""));
        }
    }
}
