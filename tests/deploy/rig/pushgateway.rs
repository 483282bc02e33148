//! A real Pushgateway on loopback.

use std::process::Command;

use testbed::{Port, Process, Scratch, http_client};

use super::checkout::find_program;

pub struct Pushgateway {
    _server: Process,
    _scratch: Scratch,
    pub port: Port,
}

impl Pushgateway {
    pub fn start() -> Self {
        let port = Port::reserve();
        let scratch = Scratch::new();
        let mut command = Command::new(find_program("prometheus-pushgateway"));
        command.arg(format!("--web.listen-address=127.0.0.1:{port}"));
        // Debian's build would otherwise keep metrics in /var/lib.
        command.arg("--persistence.file=");
        let mut server = Process::server(&mut command, &scratch.join("log"));
        server.wait_until_ready("the Pushgateway", || {
            let reply = http_client().get(format!("http://127.0.0.1:{port}/-/ready"));
            reply.send().is_ok_and(|reply| reply.status().is_success())
        });
        Self { _server: server, _scratch: scratch, port }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// A metric's series, as `(labels, value)`, in the order that Prometheus would scrape them.
    pub fn series(&self, metric: &str) -> Vec<(String, f64)> {
        let request = http_client().get(format!("{}/metrics", self.url()));
        let page = request.send().unwrap().text().unwrap();
        let series = page.lines().filter_map(|line| {
            let labelled = line.strip_prefix(metric)?.strip_prefix('{')?;
            let (labels, value) = labelled.rsplit_once("} ")?;
            let labels = labels.replace("instance=\"\",", "").replace('"', "");
            Some((labels, value.parse().unwrap()))
        });
        series.collect()
    }

    /// Of a metric that has one series.
    #[track_caller]
    pub fn value(&self, metric: &str) -> f64 {
        let series = self.series(metric);
        assert_eq!(series.len(), 1, "{metric}: {series:?}");
        series[0].1
    }
}
