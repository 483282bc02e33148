//! Which proxy `HTTPS_PROXY` and `NO_PROXY` choose for a server, by the rules of Go and so of kubectl.
//!
//! The matchers of kube and hyper each differ from those: on subdomains, ports, `*` or empty entries.

use std::env;
use std::net::IpAddr;

use http::Uri;
use ipnet::IpNet;

/// The error does not quote the variable, which may hold a password.
pub fn from_environment(server: &Uri) -> Result<Option<Uri>, String> {
    let variable = |names: [&str; 2]| names.iter().find_map(|name| env::var(name).ok().filter(|text| !text.is_empty()));
    let no_proxy = variable(["NO_PROXY", "no_proxy"]).unwrap_or_default();
    let proxy = variable(["HTTPS_PROXY", "https_proxy"]).filter(|_| !is_reached_directly(server, &no_proxy));
    proxy.map(|proxy| parse(&proxy).ok_or("the variable HTTPS_PROXY is not a URL".into())).transpose()
}

/// `proxy:3128` means `http://proxy:3128`.
pub fn parse(proxy: &str) -> Option<Uri> {
    let url = if proxy.contains("://") { proxy.to_owned() } else { format!("http://{proxy}") };
    url.parse().ok()
}

fn is_reached_directly(server: &Uri, no_proxy: &str) -> bool {
    let host = Host::of(server.host().unwrap_or_default());
    let port = server.port_u16().unwrap_or(if server.scheme_str() == Some("http") { 80 } else { 443 });
    host.is_loopback() || no_proxy.split(',').any(|entry| covers(entry.trim(), &host, port))
}

fn covers(entry: &str, host: &Host, port: u16) -> bool {
    if entry == "*" {
        return true;
    }
    if let Ok(network) = entry.parse::<IpNet>() {
        return matches!(host, Host::Address(address) if network.contains(address));
    }
    let (entry, only_port) = split_port(entry);
    let covers_host = match (Host::of(entry), host) {
        (Host::Address(listed), Host::Address(address)) => listed == *address,
        (Host::Name(domain), Host::Name(name)) => domain_covers(&domain, name),
        _ => false,
    };
    covers_host && only_port.is_none_or(|only| only.parse() == Ok(port))
}

/// The colons in a bare IPv6 address introduce no port.
fn split_port(entry: &str) -> (&str, Option<&str>) {
    match entry.rsplit_once(':') {
        Some((host, port)) if !host.contains(':') || host.ends_with(']') => (host, Some(port)),
        _ => (entry, None),
    }
}

/// `example.com` covers itself and its subdomains. `.example.com` and `*.example.com` cover only the subdomains.
fn domain_covers(domain: &str, name: &str) -> bool {
    let is_below = |parent: &str| !parent.is_empty() && name.ends_with(&format!(".{parent}"));
    match domain.strip_prefix("*.").or(domain.strip_prefix('.')) {
        Some(parent) => is_below(parent),
        None => name == domain || is_below(domain),
    }
}

enum Host {
    Address(IpAddr),
    /// In lower case.
    Name(String),
}

impl Host {
    fn of(text: &str) -> Self {
        match text.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => Self::Address(address.to_canonical()),
            Err(_) => Self::Name(text.to_ascii_lowercase()),
        }
    }

    fn is_loopback(&self) -> bool {
        match self {
            Self::Address(address) => address.is_loopback(),
            Self::Name(name) => name == "localhost",
        }
    }
}

/// Names are tested here, since a test of the binary would have to look them up.
#[cfg(test)]
mod tests {
    use super::*;

    const SERVERS: [&str; 6] = [
        "https://example.com",
        "https://api.example.com:6443",
        "https://notexample.com",
        "https://10.1.2.3:6443",
        "https://[fd00::1]:6443",
        "https://rooted.",
    ];

    fn direct(no_proxy: &str) -> Vec<&'static str> {
        SERVERS.into_iter().filter(|server| is_reached_directly(&Uri::from_static(server), no_proxy)).collect()
    }

    #[test]
    fn a_domain_covers_itself_and_its_subdomains_in_any_case() {
        assert_eq!(direct("Example.COM"), ["https://example.com", "https://api.example.com:6443"]);
    }

    #[test]
    fn a_leading_dot_or_star_covers_only_the_subdomains() {
        assert_eq!(direct(".example.com"), ["https://api.example.com:6443"]);
        assert_eq!(direct("*.example.com"), ["https://api.example.com:6443"]);
    }

    #[test]
    fn an_entry_with_a_port_covers_only_that_port() {
        assert_eq!(direct("example.com:443,10.1.2.3:443,[fd00::1]:443"), ["https://example.com"]);
        assert_eq!(direct("10.1.2.3:6443,[fd00::1]:6443"), ["https://10.1.2.3:6443", "https://[fd00::1]:6443"]);
    }

    #[test]
    fn addresses_and_networks_cover_addresses() {
        for no_proxy in ["10.1.2.3,fd00::1", "10.0.0.0/8, fd00::/8"] {
            assert_eq!(direct(no_proxy), ["https://10.1.2.3:6443", "https://[fd00::1]:6443"]);
        }
    }

    #[test]
    fn a_star_covers_everything_and_empty_or_senseless_entries_nothing() {
        assert_eq!(direct("a.test,*"), SERVERS);
        assert_eq!(direct(", ,.,:,:443,<local>,10.0.0.0/99,"), [""; 0]);
    }

    #[test]
    fn loopback_needs_no_entry() {
        for server in ["https://localhost:6443", "http://127.0.0.2:8001", "https://[::1]"] {
            assert!(is_reached_directly(&Uri::from_static(server), ""), "{server}");
        }
    }
}
