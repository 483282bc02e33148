//! Sends one message. The URL is a secret, so no error from here holds any part of it or of the reply.

use std::cell::OnceCell;
use std::fs::File;
use std::time::{Duration, Instant};
use std::{env, io};

use bytes::Bytes;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, RETRY_AFTER};
use reqwest::{Client, ClientBuilder, Response, StatusCode};
use url::Url;

use crate::cluster::causes;
use crate::policy::{MessageFormat, Recipient, SecretSource};
use crate::yaml;

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// No attempt starts later than this after the first. The next run is the retry.
const PATIENCE: Duration = Duration::from_secs(60);

const ONLY_ACCEPTED: &str =
    "Teams accepted a message for a target; that does not show that its flow has run, or that anyone was told";

pub struct Webhook {
    url: Url,
    headers: HeaderMap,
    format: MessageFormat,
    client: Client,
}

/// Making a client reads the machine's CA roots, so all webhooks share one for each scheme.
pub struct Clients {
    timeout: Duration,
    plain: OnceCell<Result<Client, String>>,
    secure: OnceCell<Result<Client, String>>,
}

impl Clients {
    pub fn new(timeout: Duration) -> Self {
        Self { timeout, plain: OnceCell::new(), secure: OnceCell::new() }
    }

    fn of(&self, url: &Url) -> Result<Client, String> {
        // A redirect would turn the POST into a GET, whose success would pass for a delivery.
        let build = || {
            http_client(url, self.timeout).redirect(reqwest::redirect::Policy::none()).build().map_err(|it| causes(&it))
        };
        (if url.scheme() == "http" { &self.plain } else { &self.secure }).get_or_init(build).clone()
    }
}

/// With where it is from, in words. A path is not shown, as it may be a URL that lacks its scheme.
fn secret(source: &SecretSource, key: &str, group: Option<&str>) -> (String, Result<String, String>) {
    let (place, text) = match source {
        SecretSource::Variable(name) => {
            (format!("the variable {name}"), env::var(name).map_err(|_| "it is not set".to_owned()))
        }
        SecretSource::File { .. } => {
            let file = source.file_for(group).ok_or(io::ErrorKind::NotFound.into()).and_then(File::open);
            (format!("its {key}"), file.map(yaml::as_utf8).and_then(io::read_to_string).map_err(|it| it.to_string()))
        }
    };
    // A variable that is filled from a Secret keeps the byte-order mark of the file that the Secret was made from.
    (place, text.map(|text| text.trim_start_matches('\u{feff}').trim().to_owned()))
}

fn headers(recipient: &Recipient, group: Option<&str>) -> Result<HeaderMap, String> {
    let mut headers = HeaderMap::new();
    for header in &recipient.headers {
        let (place, text) = secret(&header.value, "fromFile", group);
        let refuse = |cause| {
            format!("cannot get the header {} of the target {} from {place}: {cause}", header.name, recipient.name)
        };
        let value = HeaderValue::try_from(text.map_err(refuse)?).ok().filter(|value| !value.is_empty());
        let mut value = value.ok_or_else(|| refuse("it must hold one line of text".into()))?;
        value.set_sensitive(true);
        let name = HeaderName::try_from(&header.name).map_err(|error| refuse(error.to_string()))?;
        headers.try_append(name, value).map_err(|error| refuse(error.to_string()))?;
    }
    Ok(headers)
}

/// `teams`, or `teams (ml)`.
pub fn name_of(recipient: &Recipient, group: Option<&str>) -> String {
    group.map_or(recipient.name.clone(), |group| format!("{} ({group})", recipient.name))
}

struct Undelivered {
    cause: String,
    retry: Retry,
}

enum Retry {
    /// The target has refused it for good, or may have got it.
    Never,
    Soon,
    After(Duration),
}

/// Plain HTTP must work on a machine with no CA roots.
pub fn http_client(url: &Url, timeout: Duration) -> ClientBuilder {
    let client = Client::builder().timeout(timeout).user_agent(concat!("kube-gc/", env!("CARGO_PKG_VERSION")));
    if url.scheme() == "http" { client.tls_certs_only([]) } else { client }
}

impl Webhook {
    pub fn open(recipient: &Recipient, group: Option<&str>, clients: &Clients) -> Result<Self, String> {
        let (place, text) = secret(&recipient.url, "urlFromFile", group);
        let refuse = |cause: String| {
            format!("cannot get the URL of the target {} from {place}: {cause}", name_of(recipient, group))
        };
        let url = Url::parse(&text.map_err(refuse)?).ok();
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| refuse("it must hold a URL that starts with https:// or http://".into()))?;
        // Without this, Discord answers before it has stored the message, and never tells of a failure.
        if recipient.format == MessageFormat::Discord && !url.query_pairs().any(|(key, _)| key == "wait") {
            url.query_pairs_mut().append_pair("wait", "true");
        }
        Ok(Self {
            client: clients.of(&url).map_err(refuse)?,
            url,
            headers: headers(recipient, group)?,
            format: recipient.format,
        })
    }

    /// Gives what the reply shows, in words.
    pub async fn deliver(&self, body: Bytes) -> Result<&'static str, String> {
        let started = Instant::now();
        let mut pauses = (1..ATTEMPTS).map(|attempt| FIRST_PAUSE * (1 << (attempt - 1)));
        loop {
            let Undelivered { cause, retry } = match self.attempt(body.clone()).await {
                Ok(StatusCode::ACCEPTED) if self.format == MessageFormat::Teams => return Ok(ONLY_ACCEPTED),
                Ok(_) => return Ok("delivered a message to a target"),
                Err(undelivered) => undelivered,
            };
            let pause = match (retry, pauses.next()) {
                (Retry::Never, _) | (_, None) => return Err(cause),
                (Retry::Soon, Some(pause)) | (Retry::After(pause), _) => pause,
            };
            if pause > PATIENCE.saturating_sub(started.elapsed()) {
                return Err(format!("{cause}, and another attempt would have to wait {}s", pause.as_secs()));
            }
            tokio::time::sleep(pause).await;
        }
    }

    async fn attempt(&self, body: Bytes) -> Result<StatusCode, Undelivered> {
        let request = self
            .client
            .post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .headers(self.headers.clone())
            .body(body);
        let mut reply = request.send().await.map_err(|error| self.no_reply(error))?;
        let mut status = reply.status();
        if self.format == MessageFormat::Teams && status.is_success() {
            status =
                reply.chunk().await.ok().flatten().and_then(|text| status_in_a_teams_reply(&text)).unwrap_or(status);
        }
        let retry = match status {
            _ if status.is_success() => return Ok(status),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT => retry_after(&reply),
            _ if status.is_server_error() => retry_after(&reply),
            _ => Retry::Never,
        };
        Err(Undelivered { cause: format!("it answered HTTP {status}"), retry })
    }

    fn no_reply(&self, error: reqwest::Error) -> Undelivered {
        let retry = if error.is_connect() && !error.is_timeout() { Retry::Soon } else { Retry::Never };
        let cause = match error.is_timeout() {
            true => "it did not answer in time; see --request-timeout".into(),
            // An error of TLS can name the host.
            false => causes(&error.without_url()).replace(self.url.host_str().unwrap_or("://"), "its host"),
        };
        Undelivered { cause, retry }
    }
}

/// Seconds, which Discord may give with a fraction, or a date.
fn retry_after(reply: &Response) -> Retry {
    let Some(text) = reply.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()) else { return Retry::Soon };
    let until_the_date = || {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text).ok()?;
        Some(date.duration_since(jiff::Timestamp::now()).as_secs_f64().max(0.0))
    };
    let seconds = text.trim().parse().ok().or_else(until_the_date);
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).map_or(Retry::Soon, Retry::After)
}

/// The older connectors of Teams answer 200 whatever happened, and put the real status into a sentence.
fn status_in_a_teams_reply(body: &[u8]) -> Option<StatusCode> {
    let text = String::from_utf8_lossy(body);
    let stated = text.split_once("returned HTTP error ").and_then(|(_, rest)| rest.get(..3)?.parse().ok());
    stated.or(text.contains("delivery failed").then_some(StatusCode::BAD_GATEWAY))
}
