//! The only holder of a `kube::Client`: connect, discover, page, retry, pace.

mod delete;
mod discovery;
mod error;
mod list;
mod login;
mod logs;
mod pacer;
mod pages;
mod request;
mod watch;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use delete::{Delete, Deleted};
pub use error::{ApiError, Backoff, causes};
pub use list::{Listing, Shape};
pub use login::{Login, LoginError};
pub use logs::{LogRequest, LogStream, Logs};
pub use pacer::{Pacer, Permit};
use tokio_util::sync::CancellationToken;
pub use watch::Event;

use self::login::Session;
use crate::object::Time;

#[derive(Clone)]
pub struct Cluster(Arc<Connection>);

struct Connection {
    session: Session,
    timeout: Duration,
    /// The `Date` of the latest reply.
    server_time: Mutex<Option<Time>>,
    /// Ends reads at once. Writes in flight always finish.
    stop: CancellationToken,
}

impl Cluster {
    /// Gets the credentials, which may run a plugin or ask an identity provider. The cluster is sent nothing yet.
    pub async fn connect(login: Login, stop: CancellationToken) -> Result<Self, LoginError> {
        let timeout = login.timeout;
        let session = Session::open(login, stop.clone()).await?;
        Ok(Self(Arc::new(Connection { session, timeout, server_time: Mutex::new(None), stop })))
    }

    /// `None` inside a pod.
    pub fn context(&self) -> Option<&str> {
        self.0.session.context.as_deref()
    }

    pub fn server(&self) -> &str {
        &self.0.session.server
    }

    /// The context's namespace, for commands that name one object.
    pub fn default_namespace(&self) -> String {
        self.0.session.namespace.clone()
    }

    /// The earlier of the two clocks, so that neither can make anything due early.
    pub fn now(&self) -> Time {
        let local = Time::from_timestamp(jiff::Timestamp::now());
        lock(&self.0.server_time).map_or(local, |server| server.min(local))
    }

    pub fn timeout(&self) -> Duration {
        self.0.timeout
    }
}

/// No lock here guards anything that a panic could leave half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
