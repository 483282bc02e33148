//! The least that any client must do: the limits that kube-gc is held against.

use std::io::{Read, copy, sink};

use flate2::read::GzDecoder;
use futures::StreamExt;
use reqwest::Method;
use serde_json::{Value, json};
use testbed::{ADMIN, ControlPlane};

use crate::measure::Cost;

/// What kubectl and client-go ask for.
const PAGE: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Plain,
    Gzip,
}

/// Receives every page and parses none: the token for the next is in the first bytes.
/// Returns the size of the JSON.
pub fn page_through_pods(plane: &ControlPlane, encoding: Encoding) -> u64 {
    let mut token = String::new();
    let mut size = 0;
    loop {
        let mut request = plane.api.request(Method::GET, &format!("/api/v1/pods?limit={PAGE}&continue={token}"));
        if encoding == Encoding::Gzip {
            request = request.header("accept-encoding", "gzip");
        }
        let reply = request.send().unwrap().error_for_status().unwrap();
        let compressed = reply.headers().contains_key("content-encoding");
        let body = reply.bytes().unwrap();
        let mut json: Box<dyn Read> = if compressed { Box::new(GzDecoder::new(&*body)) } else { Box::new(&*body) };
        let mut head = String::new();
        size += json.by_ref().take(2_000).read_to_string(&mut head).unwrap() as u64;
        size += copy(&mut json, &mut sink()).unwrap();
        match head.split_once(r#""continue":""#).and_then(|(_, rest)| rest.split_once('"')) {
            Some((next, _)) => token = next.to_owned(),
            None => return size,
        }
    }
}

/// One DELETE, ready to send.
pub struct Deletion {
    url: String,
    body: String,
}

/// With the preconditions that kube-gc sends. Listing the pods is not part of the bare loop's time.
pub fn deletions(plane: &ControlPlane) -> Vec<Deletion> {
    let request = plane.api.request(Method::GET, "/api/v1/pods");
    let request = request.header("accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1");
    let list: Value = request.send().unwrap().json().unwrap();
    let deletion = |pod: &Value| {
        let field = |name: &str| pod["metadata"][name].as_str().unwrap();
        let preconditions = json!({"uid": field("uid"), "resourceVersion": field("resourceVersion")});
        Deletion {
            url: format!("{}/api/v1/namespaces/{}/pods/{}", plane.url(), field("namespace"), field("name")),
            body: json!({"preconditions": preconditions, "propagationPolicy": "Background"}).to_string(),
        }
    };
    list["items"].as_array().into_iter().flatten().map(deletion).collect()
}

/// Keeps `concurrency` requests in flight, asks for the smallest reply, and does not parse it.
pub fn delete(plane: &ControlPlane, deletions: &[Deletion], concurrency: usize) -> Cost {
    let authority = reqwest::Certificate::from_pem(plane.certificates.authority.as_bytes()).unwrap();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([authority]).build().unwrap();
    let token = plane.user(ADMIN).token;
    let send = async |deletion: &Deletion| {
        let request = client
            .delete(&deletion.url)
            .bearer_auth(&token)
            .header("content-type", "application/json")
            .header("accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1");
        let reply = request.body(deletion.body.clone()).send().await.unwrap();
        reply.error_for_status().unwrap().bytes().await.unwrap();
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    Cost::of(|| runtime.block_on(futures::stream::iter(deletions).for_each_concurrent(concurrency, &send)))
}
