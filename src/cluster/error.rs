//! How a request can fail, and when to try it again.

use std::fmt;
use std::time::{Duration, Instant};

use serde::Deserialize;

#[derive(Clone, Debug)]
pub enum ApiError {
    /// No whole reply arrived. A write may still have happened.
    Lost(String),
    /// A reply that no API server would give.
    Garbled(String),
    Refused {
        code: u16,
        status: Option<Box<Status>>,
        retry_after: Option<Duration>,
    },
    /// A 401, after which no new credentials could be had, for this cause.
    LoggedOut(String),
    /// A signal or the deadline ended the run.
    Stopped,
    /// It was not sent, because the facts that it rests on had grown old first.
    TooLate,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Status {
    pub kind: String,
    pub code: u16,
    pub reason: String,
    pub message: String,
    pub details: Details,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Details {
    pub name: String,
    pub kind: String,
}

impl ApiError {
    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Refused { code, .. } => Some(*code),
            Self::LoggedOut(_) => Some(401),
            _ => None,
        }
    }

    pub fn status(&self) -> Option<&Status> {
        match self {
            Self::Refused { status, .. } => status.as_deref(),
            _ => None,
        }
    }

    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Refused { retry_after, .. } => *retry_after,
            _ => None,
        }
    }

    /// Only a 404 that names the object does. A removed CRD, an unknown resource and a proxy give others.
    pub fn proves_absent(&self, name: &str) -> bool {
        self.code() == Some(404) && self.status().is_some_and(|status| status.details.name == name)
    }

    /// A precondition has failed.
    pub fn is_conflict(&self) -> bool {
        self.code() == Some(409) && self.status().is_some() && !self.is_denial()
    }

    /// The role lacks the permission. An admission check that answers 403 words it otherwise.
    pub fn lacks_permission(&self) -> bool {
        self.code() == Some(403) && self.status().is_some_and(|status| status.message.contains("\" cannot "))
    }

    /// An admission webhook can answer with any code, and will answer the same again.
    pub fn is_denial(&self) -> bool {
        self.status().is_some_and(|status| status.message.contains("denied the request"))
    }

    /// An admission webhook that must be asked did not answer, so the server refused the request.
    pub fn is_webhook_failure(&self) -> bool {
        self.status().is_some_and(|status| status.message.contains("failed calling webhook"))
    }

    /// Whether a write that ended so may have been done all the same.
    pub fn may_have_happened(&self) -> bool {
        match self {
            Self::Lost(_) | Self::Garbled(_) => true,
            Self::Refused { code, .. } => *code >= 500 && !self.is_denial() && !self.is_webhook_failure(),
            Self::LoggedOut(_) | Self::Stopped | Self::TooLate => false,
        }
    }

    /// A 403 with no Status comes from a proxy, and says nothing of permissions.
    pub fn is_forbidden(&self) -> bool {
        self.code() == Some(403) && self.status().is_some()
    }

    /// It says nothing of this object, and the next request will likely fare the same.
    pub fn is_outage(&self) -> bool {
        let is_unanswered = self.status().is_none() && self.code() != Some(404) && !matches!(self, Self::TooLate);
        self.code() == Some(401) || is_unanswered
    }

    fn may_pass(&self) -> bool {
        match self {
            Self::Lost(_) | Self::Garbled(_) => true,
            Self::Refused { code: 404, status, .. } => status.is_none(),
            Self::Refused { code, .. } => matches!(code, 408 | 429 | 500 | 502..=504) && !self.is_denial(),
            Self::LoggedOut(_) | Self::Stopped | Self::TooLate => false,
        }
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Lost(cause) => f.write_str(cause),
            Self::Garbled(cause) => write!(f, "the reply is not what an API server sends ({cause})"),
            Self::Stopped => f.write_str("the run was stopped first"),
            Self::TooLate => {
                f.write_str("logging in, connecting or reading was so slow that the facts were too old to act on")
            }
            Self::LoggedOut(cause) => write!(f, "the server refuses the credentials (401 Unauthorized), and {cause}"),
            Self::Refused { code: 401, .. } => {
                f.write_str("the server refuses the credentials (401 Unauthorized); log in again")
            }
            Self::Refused { status: Some(status), .. } if self.lacks_permission() => {
                let who = status.message.split_once("forbidden: ").map_or(&*status.message, |(_, who)| who);
                write!(f, "forbidden ({who}); \"kube-gc rbac\" prints the role that is needed")
            }
            Self::Refused { code, status: Some(status), .. } => write!(f, "{} (HTTP {code})", status.message),
            Self::Refused { code: 429, .. } => f.write_str("the server is overloaded (HTTP 429); try again later"),
            Self::Refused { code, .. } => {
                write!(f, "HTTP {code}, with no Kubernetes Status; a proxy may have answered")
            }
        }
    }
}

/// Bounded retries with jitter.
#[derive(Default)]
pub struct Backoff {
    failures: u32,
    throttles: u32,
    gives_up_at: Option<Instant>,
}

const ATTEMPTS: u32 = 5;
/// A 429 is the server's normal way to share itself out, so it gets more patience.
const THROTTLED_ATTEMPTS: u32 = 10;
const FIRST_PAUSE: Duration = Duration::from_millis(200);

impl Backoff {
    pub(super) fn until(gives_up_at: Option<Instant>) -> Self {
        Self { gives_up_at, ..Self::default() }
    }

    /// How long to wait before the next attempt, or `None` to give up.
    pub fn after(&mut self, error: &ApiError) -> Option<Duration> {
        let (count, limit) = match error.code() {
            Some(429) => (&mut self.throttles, THROTTLED_ATTEMPTS),
            _ => (&mut self.failures, ATTEMPTS),
        };
        *count += 1;
        let pause = FIRST_PAUSE * (1 << (*count - 1).min(4));
        let jittered = error.retry_after().unwrap_or(pause / 2) + pause.mul_f64(fastrand::f64() / 2.0);
        let has_time = self.gives_up_at.is_none_or(|end| Instant::now() + jittered < end);
        (error.may_pass() && *count < limit && has_time).then_some(jittered)
    }
}

/// An error and its sources in one line, each said once.
pub fn causes(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string) {
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text.replace("ServiceError: ", "").replace("client error (Connect): ", "")
}
