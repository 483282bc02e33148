//! Lends servers to one test after another, since a start costs more than most tests do. Between two loans, etcd is put
//! back to what it held at the start.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex};

use serde_json::Value;

use super::etcd::{Etcd, Write};
use super::servers::{Flags, Servers};
use super::{Options, wait_until};

/// The API server takes an unknown time to forget one of these, so it is not lent again after one has changed.
const CHANGE_THE_SERVER: [&str; 4] = [
    "/registry/apiextensions.k8s.io/",
    "/registry/apiregistration.k8s.io/",
    "/registry/validating",
    "/registry/mutating",
];

static POOL: Mutex<Pool> = Mutex::new(Pool { spare: Vec::new(), loans: 0 });
static A_LOAN_ENDED: Condvar = Condvar::new();

struct Pool {
    spare: Vec<Lendable>,
    loans: usize,
}

struct Lendable {
    servers: Arc<Servers>,
    flags: Flags,
    crds: Vec<Value>,
    at_the_start: BTreeMap<String, Vec<u8>>,
}

/// Dropping it gives the servers back.
pub(super) struct Loan(Option<Lendable>);

impl Loan {
    /// Calls `start` if no spare servers fit. More loans at once than cores would only mean more starts, so it waits.
    pub fn take(options: &Options, start: impl FnOnce() -> Arc<Servers>) -> Self {
        let (flags, crds) = (options.flags(), options.crds.clone());
        let most = std::thread::available_parallelism().map_or(1, usize::from);
        let mut pool = A_LOAN_ENDED.wait_while(POOL.lock().unwrap(), |pool| pool.loans >= most).unwrap();
        pool.loans += 1;
        let mut loan = Self(pool.spare.extract_if(.., |it| it.flags == flags && it.crds == crds).next());
        drop(pool);
        match &loan.0 {
            Some(spare) => spare.wait_for_the_caches(),
            None => {
                let servers = start();
                loan.0 = Some(Lendable { at_the_start: Etcd::of(&servers).contents(), servers, flags, crds });
            }
        }
        loan
    }

    pub fn servers(&self) -> Arc<Servers> {
        self.0.as_ref().expect("a loan has servers once it is taken").servers.clone()
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let lendable = self.0.take().filter(|it| !std::thread::panicking() && it.restore());
        let mut pool = POOL.lock().unwrap();
        pool.spare.extend(lendable);
        pool.loans -= 1;
        A_LOAN_ENDED.notify_one();
    }
}

impl Lendable {
    /// Returns whether the servers can be lent again.
    fn restore(&self) -> bool {
        let etcd = Etcd::of(&self.servers);
        let now = etcd.contents();
        let added = now.keys().filter(|key| !self.at_the_start.contains_key(*key));
        let changed = self.at_the_start.iter().filter(|(key, value)| now.get(*key) != Some(value));
        let writes = added.map(|key| Write { key: key.clone(), value: None });
        let writes = writes.chain(changed.map(|(key, value)| Write { key: key.clone(), value: Some(value.clone()) }));
        let writes = Vec::from_iter(writes);
        if writes.iter().any(|write| CHANGE_THE_SERVER.iter().any(|prefix| write.key.starts_with(prefix))) {
            return false;
        }
        etcd.write(writes);
        true
    }

    /// Admission and authorization read these from a cache, which hears of the restore a moment after etcd.
    fn wait_for_the_caches(&self) {
        let api = self.servers.api();
        for kind in ["Namespace", "ClusterRoleBinding", "RoleBinding"] {
            let path = api.resource(kind).path(None);
            let count = |query: &str| api.get(&format!("{path}{query}")).success()["items"].as_array().map(Vec::len);
            wait_until("the caches forget the last test", || count("?resourceVersion=0") == count(""));
        }
    }
}
