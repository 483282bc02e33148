//! Keeps one client logged in for a whole run. All requests share each renewal of its credential.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio_util::sync::CancellationToken;

use super::target::Target;
use super::{Login, LoginError, NoCredential, client, obtain};
use crate::cluster::{ApiError, causes};
use crate::printable::Printable;

/// The wait after a renewal that did not help. Without it, every object left would cost one plugin run.
const PAUSE_AFTER_VAIN_RENEWAL: Duration = Duration::from_secs(10);

pub struct Session {
    /// `None` inside a pod.
    pub context: Option<String>,
    pub server: String,
    pub namespace: String,
    /// Locked for the whole of a renewal.
    state: Arc<Mutex<SessionState>>,
}

/// A client, with the one credential that it presents.
pub struct LoggedIn {
    pub client: kube::Client,
    was_accepted: AtomicBool,
}

struct SessionState {
    login: Login,
    target: Target,
    stop: CancellationToken,
    /// `None` only if the run was stopped during the first login.
    current: Option<Arc<LoggedIn>>,
    expires: Option<Timestamp>,
    /// Cleared once the credential has expired by itself.
    last_forced: Option<ForcedRenewal>,
}

/// A renewal that a 401 caused.
struct ForcedRenewal {
    ended: Instant,
    outcome: Result<(), ApiError>,
}

impl Session {
    /// A stop during the login is no error here. Every request then fails as stopped, and the run reports that.
    pub async fn open(login: Login, stop: CancellationToken) -> Result<Self, LoginError> {
        let target = Target::find(&login)?;
        let context = target.context.clone();
        let namespace = target.config.default_namespace.clone();
        let server = target.config.cluster_url.to_string().trim_end_matches('/').to_owned();
        let mut state = SessionState { login, target, stop, current: None, expires: None, last_forced: None };
        if let Err(NoCredential::Failed(cause)) = state.log_in().await {
            return Err(LoginError::credentials(context.as_deref(), cause));
        }
        Ok(Self { context, server, namespace, state: Arc::new(Mutex::new(state)) })
    }

    /// The client for a new request, renewed first if its credential has expired.
    pub async fn client(&self) -> Result<Arc<LoggedIn>, ApiError> {
        let mut state = self.state.clone().lock_owned().await;
        if state.expires.is_some_and(|expires| expires <= Timestamp::now()) {
            state = renew(state, SessionState::renew_expired).await?;
        }
        state.current.clone().ok_or(ApiError::Stopped)
    }

    /// The client with which to repeat a request that got a 401. `None` if there is no other yet.
    pub async fn client_after(&self, refused: &Arc<LoggedIn>) -> Result<Option<Arc<LoggedIn>>, ApiError> {
        let mut state = self.state.clone().lock_owned().await;
        if let Some(newer) = state.other_than(refused) {
            return Ok(Some(newer));
        }
        if !state.last_forced.as_ref().is_some_and(|last| last.was_just_in_vain(refused)) {
            state = renew(state, SessionState::renew_refused).await?;
        }
        state.last_forced.as_ref().map_or(Ok(()), |last| last.outcome.clone())?;
        Ok(state.other_than(refused))
    }

    /// Returns once no renewal is under way. Whoever gives up on a request waits here, so that the
    /// process does not end with a plugin still running, or a rotated refresh token not yet saved.
    pub async fn settle(&self) {
        drop(self.state.lock().await);
    }
}

/// In a task of its own, since the request that started the renewal may be dropped at any moment.
async fn renew<F>(state: Locked, renewal: impl FnOnce(Locked) -> F) -> Result<Locked, ApiError>
where
    F: Future<Output = Locked> + Send + 'static,
{
    tokio::spawn(renewal(state)).await.map_err(|error| ApiError::Lost(causes(&error)))
}

type Locked = OwnedMutexGuard<SessionState>;

impl SessionState {
    /// If this fails the old credential stays, as the server may still take it: a token file may only have moved.
    async fn renew_expired(mut state: Locked) -> Locked {
        state.expires = None;
        state.last_forced = None;
        if let Err(NoCredential::Failed(cause)) = state.log_in_again().await {
            tracing::warn!("cannot renew the credentials: {}", Printable(&cause));
        }
        state
    }

    async fn renew_refused(mut state: Locked) -> Locked {
        let outcome = state.log_in_again().await.map_err(|error| match error {
            NoCredential::Stopped => ApiError::Stopped,
            NoCredential::Failed(cause) => ApiError::LoggedOut(cause),
        });
        state.last_forced = Some(ForcedRenewal { ended: Instant::now(), outcome });
        state
    }

    async fn log_in_again(&mut self) -> Result<(), NoCredential> {
        tracing::debug!("renewing the credentials");
        if let Some(target) = self.target.read_again() {
            self.target = target;
        }
        self.log_in().await
    }

    async fn log_in(&mut self) -> Result<(), NoCredential> {
        let credential = obtain::credential(&self.target, self.login.timeout, &self.stop).await?;
        // One that arrives expired tells of a wrong clock. It is used until the server refuses it.
        let expires = credential.expires.filter(|expires| *expires > Timestamp::now());
        let client = client::presenting(credential, self.target.config.clone(), &self.login)?;
        self.current = Some(Arc::new(LoggedIn { client, was_accepted: AtomicBool::new(false) }));
        self.expires = expires;
        Ok(())
    }

    fn other_than(&self, refused: &Arc<LoggedIn>) -> Option<Arc<LoggedIn>> {
        self.current.clone().filter(|current| !Arc::ptr_eq(current, refused))
    }
}

impl ForcedRenewal {
    /// It failed, or the server has refused its credential from the start.
    fn was_just_in_vain(&self, current: &LoggedIn) -> bool {
        let helped = self.outcome.is_ok() && current.was_accepted.load(Ordering::Relaxed);
        !helped && self.ended.elapsed() < PAUSE_AFTER_VAIN_RENEWAL
    }
}

impl LoggedIn {
    pub fn note_accepted(&self) {
        self.was_accepted.store(true, Ordering::Relaxed);
    }
}
