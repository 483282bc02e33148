//! The only holder of a `kube::Client`: connect, discover, page, retry, pace.

mod delete;
mod discovery;
mod error;
mod list;
mod login;
mod logs;
mod pacer;
mod page_reader;
mod pages;
mod request;
mod watch;
mod write;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub use delete::{Delete, Written};
pub use error::{ApiError, Backoff, causes};
pub use list::{Census, Shape};
pub use login::{Login, LoginError};
pub use logs::{LogRequest, LogStream, Logs};
pub use pacer::{Pacer, Permit};
pub use pages::{Listing, Reduce};
use tokio_util::sync::CancellationToken;
pub use watch::{Event, News, Watch};
pub use write::{Created, Patch};

use self::login::Session;
use crate::object::{Span, Time};

/// The most reads in flight for one plan. There are fewer at first, and while the server is in trouble.
pub const READS_AT_ONCE: usize = 16;

const MOST_LEAD: Span = Span::days(90);

#[derive(Clone)]
pub struct Cluster {
    connection: Arc<Connection>,
    read_pacer: Option<Arc<Pacer>>,
    is_impatient: bool,
}

struct Connection {
    session: Session,
    timeout: Duration,
    /// The `Date` of the latest reply, and when that arrived.
    server_time: Mutex<Option<(Time, Instant)>>,
    /// Ends reads at once. Writes in flight always finish.
    stop: CancellationToken,
}

impl Cluster {
    /// Gets the credentials, which may run a plugin or ask an identity provider. The cluster is sent nothing yet.
    pub async fn connect(login: Login, stop: CancellationToken) -> Result<Self, LoginError> {
        let timeout = login.timeout;
        let session = Session::open(login, stop.clone()).await?;
        let connection = Arc::new(Connection { session, timeout, server_time: Mutex::new(None), stop });
        Ok(Self { connection, read_pacer: None, is_impatient: false })
    }

    /// The same connection, on which reads take turns.
    pub fn pacing_its_reads(&self) -> Self {
        Self { read_pacer: Some(Arc::new(Pacer::new(READS_AT_ONCE, Duration::ZERO))), ..self.clone() }
    }

    /// The same connection, on which all attempts at a read share one time-out. It is for other projects' APIs, where a
    /// server that hangs would otherwise cost five.
    pub fn impatient(&self) -> Self {
        Self { is_impatient: true, ..self.clone() }
    }

    fn backoff(&self) -> Backoff {
        Backoff::until(self.is_impatient.then(|| Instant::now() + self.timeout()))
    }

    /// `None` inside a pod.
    pub fn context(&self) -> Option<&str> {
        self.connection.session.context.as_deref()
    }

    pub fn server(&self) -> &str {
        &self.connection.session.server
    }

    /// The context's namespace, for commands that name one object.
    pub fn default_namespace(&self) -> String {
        self.connection.session.namespace.clone()
    }

    /// The earlier of the two clocks, so that neither can make anything due early.
    pub fn now(&self) -> Time {
        let local = Time::from_timestamp(jiff::Timestamp::now());
        lock(&self.connection.server_time).map_or(local, |(server, _)| server.min(local))
    }

    /// The later of the two clocks, rounded up, so that neither can make a stamp look older than it is. A server that is
    /// months ahead would put everything off by as much, so it is not believed. If it was right, the stamp has lapsed.
    pub fn time_for_a_stamp(&self) -> Time {
        let local = Time::from_timestamp(jiff::Timestamp::now());
        let whole = |elapsed: Duration| Span::from(Duration::from_secs(elapsed.as_secs()));
        let server = lock(&self.connection.server_time).map(|(date, at)| date.saturating_plus(whole(at.elapsed())));
        server
            .filter(|server| server.since(local) <= MOST_LEAD)
            .map_or(local, |server| server.max(local))
            .saturating_plus(Span::SECOND)
    }

    pub fn timeout(&self) -> Duration {
        self.connection.timeout
    }
}

/// No lock here guards anything that a panic could leave half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
