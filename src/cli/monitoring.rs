//! Tells those who watch a run how it went. A failure to do so is a warning, and changes nothing else.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use futures::{StreamExt, stream};
use url::Url;

use super::exit::{Exit, Failure};
use crate::cluster::{Cluster, causes};
use crate::notify::http_client;
use crate::printable::Printable;
use crate::report::{Report, events, metrics};

/// Each must fit in a pod's grace period after SIGTERM.
pub const TIME_TO_REPORT: Duration = Duration::from_secs(10);
const EVENTS_AT_ONCE: usize = 8;

#[derive(clap::Args)]
#[command(next_help_heading = "Monitoring")]
pub struct Monitoring {
    /// Push metrics to this Prometheus Pushgateway
    #[arg(long, value_name = "URL", value_parser = push_url)]
    pushgateway: Option<Url>,
    /// Write metrics to this file, for node_exporter's textfile collector
    #[arg(long, value_name = "FILE")]
    metrics_file: Option<PathBuf>,
    /// Name at most this many namespaces in each metric, and sum up the rest
    #[arg(long, value_name = "COUNT", default_value_t = 50)]
    metrics_namespaces: usize,
    /// Create one Kubernetes Event for each namespace and rule that deleted something, and one on each object that gets a notice
    #[arg(long)]
    pub events: bool,
    /// Write the totals, or the error, to this file: in a pod, /dev/termination-log
    #[arg(long, value_name = "FILE")]
    termination_log: Option<PathBuf>,
}

fn push_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or("give a URL that starts with http:// or https://")?;
    if !url.path().contains("/metrics/job") {
        url.set_path(&format!("{}/metrics/job/kube-gc", url.path().trim_end_matches('/').trim_end_matches("/metrics")));
    }
    Ok(url)
}

impl Monitoring {
    pub async fn after_run(&self, started: Instant, exit: Exit, report: &Report<'_>, cluster: &Cluster) {
        self.leave_message(&format!("{}{}", if report.paused { "Paused. " } else { "" }, report.totals()));
        self.send_metrics(started, exit, Some(report)).await;
        if self.events && !report.paused {
            warn_if("create Events", create_events(cluster, report).await);
        }
    }

    pub async fn after_failure(&self, started: Instant, failure: &Failure) {
        self.leave_message(&failure.messages.join("\n"));
        self.send_metrics(started, failure.exit, None).await;
    }

    /// In place: in a pod the file is a mount, and cannot be replaced.
    fn leave_message(&self, message: &str) {
        if let Some(path) = &self.termination_log {
            warn_if(
                &format!("write the termination message to {}", path.display()),
                fs::write(path, format!("{message}\n")),
            );
        }
    }

    async fn send_metrics(&self, started: Instant, exit: Exit, report: Option<&Report<'_>>) {
        let ended = jiff::Timestamp::now().as_second();
        let last_success = (exit == Exit::Done).then_some(ended);
        let duration = started.elapsed();
        let most_namespaces = self.metrics_namespaces;
        let run = metrics::Run { ended, duration, exit_code: exit as u8, last_success, most_namespaces };
        if let Some(path) = &self.metrics_file {
            let run = metrics::Run { last_success: last_success.or_else(|| last_success_in(path)), ..run };
            warn_if(&format!("write the metrics to {}", path.display()), replace(path, &metrics::render(&run, report)));
        }
        if let Some(url) = &self.pushgateway {
            let pushed = push(url, metrics::render(&run, report), exit).await;
            warn_if("push the metrics to the Pushgateway", pushed.map_err(|error| causes(&error.without_url())));
        }
    }
}

pub fn warn_if(step: &str, result: Result<(), impl ToString>) {
    if let Err(error) = result {
        tracing::warn!("cannot {}: {}", Printable(step), Printable(&error.to_string()));
    }
}

fn last_success_in(path: &Path) -> Option<i64> {
    let text = fs::read_to_string(path).ok()?;
    text.lines().find_map(|line| line.strip_prefix(metrics::LAST_SUCCESS)?.trim().parse().ok())
}

/// By renaming, so that a collector never reads half a file.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|file| !file.is_file()) {
        return fs::write(path, text);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    // The collector usually runs as another user.
    #[cfg(unix)]
    file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    file.write_all(text.as_bytes())?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// PUT replaces all that the group had. POST replaces only the metrics that it names, so the last success outlives a failed run.
async fn push(url: &Url, text: String, exit: Exit) -> reqwest::Result<()> {
    let client = http_client(url, TIME_TO_REPORT);
    let method = if exit == Exit::Done { reqwest::Method::PUT } else { reqwest::Method::POST };
    let request =
        client.build()?.request(method, url.clone()).header("content-type", "text/plain; version=0.0.4").body(text);
    request.send().await?.error_for_status().map(drop)
}

async fn create_events(cluster: &Cluster, report: &Report<'_>) -> Result<(), String> {
    let events = events::of(report, jiff::Timestamp::now());
    let results = stream::iter(&events)
        .map(|event| cluster.create_event(event))
        .buffer_unordered(EVENTS_AT_ONCE)
        .collect::<Vec<_>>();
    let results = tokio::time::timeout(TIME_TO_REPORT, results).await.map_err(|_| "it takes too long")?;
    results
        .into_iter()
        .collect::<Result<(), _>>()
        .map_err(|error| error.to_string().replace("kube-gc rbac", "kube-gc rbac --events"))
}
