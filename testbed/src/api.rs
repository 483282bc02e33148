//! Plain requests to the API server, and where it serves each kind.

use std::collections::HashMap;
use std::sync::Mutex;

use reqwest::Method;
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::Value;

pub struct Api {
    client: Client,
    url: String,
    token: String,
    resources: Mutex<HashMap<String, Resource>>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// A body that is not JSON is a string.
    pub body: Value,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub api_version: String,
    pub kind: String,
    pub plural: String,
    pub namespaced: bool,
}

impl Api {
    pub fn new(client: Client, url: String, token: String) -> Self {
        Self { client, url, token, resources: Mutex::default() }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("{}{path}", self.url));
        request.bearer_auth(&self.token)
    }

    pub fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path))
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        Reply::to(self.request(Method::POST, path).json(body))
    }

    /// A JSON merge patch.
    pub fn patch(&self, path: &str, patch: &Value) -> Reply {
        let request = self.request(Method::PATCH, path).body(patch.to_string());
        Reply::to(request.header("content-type", "application/merge-patch+json"))
    }

    pub fn delete(&self, path: &str, options: &Value) -> Reply {
        Reply::to(self.request(Method::DELETE, path).json(options))
    }

    /// Takes `Pod`, `Job` or, where that is ambiguous, `Job.batch`.
    #[track_caller]
    pub fn resource(&self, kind: &str) -> Resource {
        let found = self.find_resource(kind);
        found.unwrap_or_else(|| panic!("the server does not serve {kind}"))
    }

    #[track_caller]
    pub fn resource_of(&self, object: &Value) -> Resource {
        let kind = object["kind"].as_str().expect("an object has a kind");
        let version = object["apiVersion"].as_str();
        match version.and_then(|version| version.split_once('/')) {
            Some((group, _)) => self.resource(&format!("{kind}.{group}")),
            None => self.resource(kind),
        }
    }

    #[track_caller]
    pub fn path_of(&self, object: &Value) -> String {
        let metadata = &object["metadata"];
        let collection = self.resource_of(object).path(metadata["namespace"].as_str());
        format!("{collection}/{}", metadata["name"].as_str().unwrap())
    }

    pub(super) fn find_resource(&self, kind: &str) -> Option<Resource> {
        if let Some(known) = self.resources.lock().unwrap().get(kind) {
            return Some(known.clone());
        }
        let groups = self.get("/apis").success();
        let versions = groups["groups"].as_array().unwrap().iter();
        let versions = versions.flat_map(|group| group["versions"].as_array().unwrap());
        let versions = versions.filter_map(|version| version["groupVersion"].as_str());
        let (name, group) = kind.split_once('.').unwrap_or((kind, ""));
        let found = std::iter::once("v1")
            .chain(versions)
            .filter(|version| group.is_empty() || version.starts_with(&format!("{group}/")))
            .find_map(|version| self.served_in(version, name))?;
        let mut known = self.resources.lock().unwrap();
        known.insert(kind.to_owned(), found.clone());
        Some(found)
    }

    fn served_in(&self, api_version: &str, kind: &str) -> Option<Resource> {
        let listing = self.get(&root(api_version)).body;
        listing["resources"].as_array()?.iter().find_map(|entry| {
            let plural = entry["name"].as_str()?;
            (entry["kind"] == kind && !plural.contains('/')).then(|| Resource {
                api_version: api_version.to_owned(),
                kind: kind.to_owned(),
                plural: plural.to_owned(),
                namespaced: entry["namespaced"] == true,
            })
        })
    }
}

impl Reply {
    fn to(request: RequestBuilder) -> Self {
        let response = request.send().expect("the API server does not answer");
        let status = response.status().as_u16();
        let text = response.text().unwrap();
        let body = serde_json::from_str(&text).unwrap_or(Value::String(text));
        Self { status, body }
    }

    /// The body; panics unless the status is 2xx.
    #[track_caller]
    pub fn success(self) -> Value {
        let Self { status, body } = self;
        assert!(status / 100 == 2, "the server answered {status}: {body}");
        body
    }
}

impl Resource {
    /// The path of the collection, in one namespace or in all.
    pub fn path(&self, namespace: Option<&str>) -> String {
        let root = root(&self.api_version);
        let plural = &self.plural;
        match namespace.filter(|_| self.namespaced) {
            Some(namespace) => format!("{root}/namespaces/{namespace}/{plural}"),
            None => format!("{root}/{plural}"),
        }
    }

    /// Empty for the core group.
    pub fn group(&self) -> &str {
        let parts = self.api_version.split_once('/');
        parts.map_or("", |(group, _)| group)
    }
}

fn root(api_version: &str) -> String {
    match api_version {
        "v1" => "/api/v1".to_owned(),
        _ => format!("/apis/{api_version}"),
    }
}
