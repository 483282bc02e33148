//! A request as it arrived, in Kubernetes' terms, and sending it on to the real server.

use std::io::BufRead;
use std::time::Instant;

use http::{HeaderMap, HeaderName, Method};

use super::Reply;

#[derive(Clone)]
pub(super) struct Upstream {
    pub client: reqwest::blocking::Client,
    pub url: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Discover,
    List,
    Watch,
    /// A list of one item, for the latest resourceVersion.
    AskVersion,
    Get,
    Delete,
    Write,
}

#[derive(Clone)]
pub struct Request {
    pub verb: Verb,
    /// A plural, such as `pods`. Empty for discovery.
    pub resource: String,
    /// Empty for a list.
    pub name: String,
    pub path: String,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// Counts from 1. The first pages of a list are counted apart from all its later ones.
    pub attempt: usize,
    pub arrived: Instant,
    method: Method,
    query: Vec<String>,
    upstream: Upstream,
}

impl Request {
    /// `None` once the client has hung up.
    pub(super) fn read(stream: &mut impl BufRead, upstream: &Upstream) -> Option<Self> {
        let mut lines = stream.lines().map_while(Result::ok);
        let first = lines.next()?;
        let mut words = first.split(' ');
        let (method, uri): (Method, _) = (words.next()?.parse().ok()?, words.next()?);
        let header = |line: String| {
            let (name, value) = line.split_once(':')?;
            Some((name.parse::<HeaderName>().ok()?, value.trim().parse().ok()?))
        };
        let headers: HeaderMap = lines.map_while(header).collect();
        let length = headers.get("content-length").map_or(0, |value| value.to_str().unwrap().parse().unwrap());
        let mut body = vec![0; length];
        stream.read_exact(&mut body).ok()?;

        let (path, query) = uri.split_once('?').unwrap_or((uri, ""));
        let (resource, name) = resource_and_name(path);
        let verb = match method {
            Method::GET if resource.is_empty() => Verb::Discover,
            Method::GET if query.starts_with("watch=") => Verb::Watch,
            Method::GET if query == "limit=1" => Verb::AskVersion,
            Method::GET if name.is_empty() => Verb::List,
            Method::GET => Verb::Get,
            Method::DELETE => Verb::Delete,
            _ => Verb::Write,
        };
        Some(Self {
            verb,
            resource: resource.to_owned(),
            name: name.to_owned(),
            path: path.to_owned(),
            headers,
            body,
            attempt: 1,
            arrived: Instant::now(),
            method,
            query: query.split('&').filter(|pair| !pair.is_empty()).map(str::to_owned).collect(),
            upstream: upstream.clone(),
        })
    }

    /// `pods` for a list, and `pods/name` for one object.
    pub fn target(&self) -> String {
        format!("{}/{}", self.resource, self.name).trim_end_matches('/').to_owned()
    }

    pub fn is(&self, verb: Verb, target: &str) -> bool {
        self.verb == verb && self.target() == target
    }

    pub fn continues_a_list(&self) -> bool {
        self.query.iter().any(|pair| pair.starts_with("continue="))
    }

    pub fn has_a_selector(&self) -> bool {
        self.query.iter().any(|pair| pair.starts_with("labelSelector=") || pair.starts_with("fieldSelector="))
    }

    pub fn limit(&self) -> Option<usize> {
        self.parameter("limit")?.parse().ok()
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.iter().find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// Of a namespaced resource.
    pub fn namespace(&self) -> Option<&str> {
        Some(self.path.split_once("/namespaces/")?.1.split_once('/')?.0)
    }

    pub(super) fn asks_the_same_as(&self, other: &Self) -> bool {
        self.verb == other.verb && self.path == other.path && self.continues_a_list() == other.continues_a_list()
    }

    /// The real server's reply, never compressed, so that a script can alter it.
    pub fn forward(&self) -> Reply {
        let mut headers = self.headers.clone();
        for name in ["host", "accept-encoding", "content-length"] {
            headers.remove(name);
        }
        let url = format!("{}{}?{}", self.upstream.url, self.path, self.query.join("&"));
        let request = self.upstream.client.request(self.method.clone(), url).headers(headers);
        let reply = request.body(self.body.clone()).send().expect("the API server does not answer");
        if self.verb == Verb::Watch {
            return Reply::streamed(reply);
        }
        Reply::new(reply.status().as_u16(), reply.headers().clone(), reply.bytes().unwrap().into())
    }

    /// Has the server answer with at most this many items, so that a few objects make several pages.
    pub fn forward_in_pages_of(&self, limit: usize) -> Reply {
        let mut request = self.clone();
        request.query.retain(|pair| !pair.starts_with("limit="));
        request.query.push(format!("limit={limit}"));
        request.forward()
    }
}

fn resource_and_name(path: &str) -> (&str, &str) {
    let segments: Vec<_> = path.trim_matches('/').split('/').collect();
    let within_the_group = match &segments[..] {
        ["api", _, rest @ ..] | ["apis", _, _, rest @ ..] => rest,
        _ => &[],
    };
    match *within_the_group {
        [] => ("", ""),
        ["namespaces", _, resource] | [resource] => (resource, ""),
        ["namespaces", _, resource, name, ..] | [resource, name, ..] => (resource, name),
    }
}
