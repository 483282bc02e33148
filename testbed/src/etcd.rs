//! Reads and writes etcd behind the API server's back, through its JSON gateway.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::blocking::Client;
use serde_json::{Value, json};

use super::http_client;
use super::servers::Servers;

/// etcd's limit on the operations of one transaction.
const BATCH: usize = 128;
/// The gateway refuses to answer with more than 4 MB.
const PAGE: usize = 500;

pub(super) struct Etcd {
    client: Client,
    url: String,
}

pub(super) struct Write {
    pub key: String,
    /// `None` deletes the key.
    pub value: Option<Vec<u8>>,
}

impl Etcd {
    pub fn of(servers: &Servers) -> Self {
        Self { client: http_client(), url: servers.etcd_url() }
    }

    /// Every object of the API server, by its key.
    pub fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        let mut contents = BTreeMap::new();
        let mut from = "/registry/".to_owned();
        loop {
            let [key, end] = [&from, "/registry0"].map(|key| BASE64_STANDARD.encode(key));
            let page = self.call("range", &json!({"key": key, "range_end": end, "limit": PAGE}));
            let pairs = page["kvs"].as_array().unwrap().iter();
            contents.extend(pairs.map(|it| (String::from_utf8(decoded(&it["key"])).unwrap(), decoded(&it["value"]))));
            match contents.last_key_value().filter(|_| page["more"] == true) {
                Some((last, _)) => from = format!("{last}\0"),
                None => return contents,
            }
        }
    }

    #[track_caller]
    pub fn write(&self, writes: impl IntoIterator<Item = Write>) {
        let operations = writes.into_iter().map(|Write { key, value }| {
            let key = BASE64_STANDARD.encode(key);
            match value {
                Some(value) => json!({"requestPut": {"key": key, "value": BASE64_STANDARD.encode(value)}}),
                None => json!({"requestDeleteRange": {"key": key}}),
            }
        });
        let mut operations = operations.peekable();
        while operations.peek().is_some() {
            self.call("txn", &json!({"success": Vec::from_iter(operations.by_ref().take(BATCH))}));
        }
    }

    #[track_caller]
    fn call(&self, method: &str, request: &Value) -> Value {
        let reply = self.client.post(format!("{}/v3/kv/{method}", self.url)).json(request).send().unwrap();
        let accepted = reply.status().is_success();
        assert!(accepted, "etcd refused: {}", reply.text().unwrap());
        reply.json().unwrap()
    }
}

fn decoded(field: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(field.as_str().unwrap()).unwrap()
}
