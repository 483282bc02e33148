//! A real S3 server, SeaweedFS, with every port on loopback and one bucket.

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::Mutex;

use reqwest::blocking::Response;
use serde_json::json;

use crate::{Invocation, Port, Process, Scratch, Tool, http_client};

const VERSION: &str = "4.18";
const SECRET_KEY: &str = "not-a-real-secret";
const BUCKET: &str = "archive";
const PORT_FLAGS: [&str; 8] = [
    "s3.port",
    "filer.port",
    "master.port",
    "volume.port",
    "s3.port.grpc",
    "filer.port.grpc",
    "master.port.grpc",
    "volume.port.grpc",
];

pub struct S3 {
    server: Mutex<Option<Process>>,
    /// In the order of `PORT_FLAGS`.
    ports: [Port; 8],
    _files: Scratch,
}

impl S3 {
    pub fn start() -> Self {
        let files = Scratch::new();
        let ports = PORT_FLAGS.map(|_| Port::reserve());
        let identity = |name, actions: &[&str]| json!({"name": name, "credentials": [{"accessKey": name, "secretKey": SECRET_KEY}], "actions": actions});
        let identities = json!({"identities": [
            identity("full", &["Read", "List", "Write"]),
            identity("read-only", &["Read", "List"]),
            identity("write-only", &["Write"]),
            // For a test to look into the bucket without the client under test.
            {"name": "anonymous", "actions": ["Read", "List"]},
        ]});
        files.write("identities.json", identities.to_string());
        let mut command = Command::new(Tool::conda("weed", "seaweedfs").version(VERSION).path());
        command.env_clear().env("HOME", files.path()).current_dir(files.path());
        command
            .args(["-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"])
            .args(["-master.telemetry=false", "-master.peers=none", "-volume.max=32", "-volume.minFreeSpace=0"])
            .args(["-s3", "-s3.config=identities.json", "-s3.iam=false", "-s3.port.iceberg=0"])
            .args(["-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"])
            .args(PORT_FLAGS.iter().zip(&ports).map(|(flag, port)| format!("-{flag}={port}")));
        let mut server = Process::server(&mut command, &files.join("weed.log"));
        let client = http_client();
        let [s3, filer, ..] = &ports;
        // A folder under the filer's /buckets is a bucket.
        let make_bucket = || client.post(format!("http://127.0.0.1:{filer}/buckets/{BUCKET}/")).send();
        server.wait_until_ready("SeaweedFS's filer", || make_bucket().is_ok_and(|it| it.status().is_success()));
        let list = || client.get(format!("http://127.0.0.1:{s3}/{BUCKET}")).send();
        server.wait_until_ready("SeaweedFS's S3", || list().is_ok_and(|it| it.status().is_success()));
        Self { server: Mutex::new(Some(server)), ports, _files: files }
    }

    /// Adds `--archive`, with the endpoint and static credentials, so that no metadata service is asked.
    /// A later `AWS_ACCESS_KEY_ID` of `read-only` or `write-only` takes rights away.
    pub fn archive(&self, command: Invocation, prefix: &str) -> Invocation {
        self.credentials(command).words(&format!("--archive s3://{BUCKET}/{prefix}"))
    }

    pub fn credentials(&self, command: Invocation) -> Invocation {
        command
            .env("AWS_ENDPOINT_URL", self.endpoint())
            .env("AWS_ALLOW_HTTP", "true")
            .env("AWS_REGION", "us-east-1")
            .env("AWS_ACCESS_KEY_ID", "full")
            .env("AWS_SECRET_ACCESS_KEY", SECRET_KEY)
    }

    /// The keys below `prefix/`, without it.
    pub fn keys(&self, prefix: &str) -> BTreeSet<String> {
        let listing = self.get(&format!("?list-type=2&prefix={prefix}/")).text().unwrap();
        assert!(listing.contains("<IsTruncated>false<"), "{listing}");
        let keys = listing.split("<Key>").skip(1).filter_map(|rest| Some(rest.split_once("</Key>")?.0));
        keys.map(|key| key[prefix.len() + 1..].to_owned()).collect()
    }

    /// A key, or a query on the bucket.
    pub fn get(&self, key: &str) -> Response {
        let reply = http_client().get(format!("{}/{BUCKET}/{key}", self.endpoint())).send();
        reply.and_then(Response::error_for_status).unwrap()
    }

    /// Returns once the server is dead.
    pub fn kill(&self) {
        self.server.lock().unwrap().take();
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.ports[0])
    }

    fn endpoint(&self) -> String {
        format!("http://{}", self.address())
    }
}
