//! A real Prometheus on loopback, which scrapes one Pushgateway.

use std::process::Command;

use rustix::process::Signal;
use serde_json::{Value, json};
use testbed::{Port, Process, Scratch, http_client};

use super::checkout::find_program;
use super::pushgateway::Pushgateway;

pub struct Prometheus {
    server: Process,
    scratch: Scratch,
    port: Port,
}

impl Prometheus {
    pub fn scraping(gateway: &Pushgateway) -> Self {
        let port = Port::reserve();
        let scratch = Scratch::new();
        let mut command = Command::new(find_program("prometheus"));
        command.arg("--config.file").arg(scratch.write("prometheus.yaml", configuration(gateway, "metrics")));
        command.arg("--storage.tsdb.path").arg(scratch.join("data"));
        command.arg(format!("--web.listen-address=127.0.0.1:{port}"));
        let mut server = Process::server(&mut command, &scratch.join("log"));
        server.wait_until_ready("Prometheus", || {
            let reply = http_client().get(format!("http://127.0.0.1:{port}/-/ready"));
            reply.send().is_ok_and(|reply| reply.status().is_success())
        });
        Self { server, scratch, port }
    }

    /// Any path but `metrics` makes every scrape fail, as in an outage. It takes effect after some seconds.
    pub fn scrape_from(&mut self, gateway: &Pushgateway, path: &str) {
        self.scratch.write("prometheus.yaml", configuration(gateway, path));
        self.server.signal(Signal::HUP);
    }

    /// The `data` of a successful answer from `/api/v1/PATH`.
    #[track_caller]
    pub fn ask(&self, path: &str, parameters: &[(&str, &str)]) -> Value {
        let url = url::Url::parse_with_params(&format!("http://127.0.0.1:{}/api/v1/{path}", self.port), parameters);
        let mut answer: Value = http_client().get(url.unwrap()).send().unwrap().json().unwrap();
        assert_eq!(answer["status"], "success", "{parameters:?}: {answer}");
        answer["data"].take()
    }

    /// Whether the expression has any result now.
    pub fn finds(&self, expression: &str) -> bool {
        self.ask("query", &[("query", expression)])["result"] != json!([])
    }
}

fn configuration(gateway: &Pushgateway, path: &str) -> String {
    let scrape = json!({
        "job_name": "pushgateway",
        "scrape_interval": "1s",
        "metrics_path": format!("/{path}"),
        "honor_labels": true,
        // The Prometheus Operator adds a label of this name to every target.
        "static_configs": [{"targets": [format!("127.0.0.1:{}", gateway.port)], "labels": {"namespace": "monitoring"}}],
    });
    json!({"scrape_configs": [scrape]}).to_string()
}
