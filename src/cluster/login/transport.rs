//! The connections to the API server. kube's own cannot be tuned, and each of the two settings here shows in the benchmark.

use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderValue, Uri};
use hyper_rustls::MaybeHttpsStream;
use hyper_util::client::legacy::Builder;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use kube::client::{Body, ConfigExt};
use kube::{Client, Config, Error};
use percent_encoding::percent_decode_str;
use tokio::net::TcpStream;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceBuilder, ServiceExt};
use tower_http::decompression::DecompressionLayer;

/// It also bounds a reply's headers. Left alone, the buffer of each connection grows to 400 kB, and stays so.
const READ_BUFFER: usize = 32 * 1024;

/// Gives a stream to the server, directly or through a proxy.
type Route = BoxCloneSyncService<Uri, MaybeHttpsStream<TokioIo<TcpStream>>, BoxError>;

/// It sends the headers of `config`, and gets no credential of its own. It retries nothing, as that would be out
/// of sight of the pacing, of the premises and of a write's deadline.
pub fn client(config: &Config) -> Result<Client, Error> {
    let connections = Builder::new(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .http1_max_buf_size(READ_BUFFER)
        .retry_canceled_requests(false)
        .build::<_, Body>(config.rustls_https_connector_with_connector(route(config)?)?);
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .layer(DecompressionLayer::new().gzip(!config.disable_compression))
        .layer(config.extra_headers_layer()?)
        .service(connections);
    Ok(Client::new(service, &config.default_namespace))
}

fn route(config: &Config) -> Result<Route, Error> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_connect_timeout(config.connect_timeout);
    // Otherwise the first request waits 40 ms for the server to acknowledge the handshake.
    tcp.set_nodelay(true);
    let Some(proxy) = config.proxy_url.clone() else {
        return Ok(Route::new(tcp.map_response(MaybeHttpsStream::Http).map_err(BoxError::from)));
    };
    match proxy.scheme_str() {
        Some("socks5" | "socks5h") => {
            Ok(Route::new(SocksV5::new(proxy, tcp).map_response(MaybeHttpsStream::Http).map_err(BoxError::from)))
        }
        Some("http" | "https") => {
            let authorization = authorization_for(&proxy);
            let tunnel = Tunnel::new(proxy, config.rustls_https_connector_with_connector(tcp)?);
            Ok(Route::new(authorization.into_iter().fold(tunnel, Tunnel::with_auth).map_err(BoxError::from)))
        }
        _ => Err(Error::ProxyProtocolUnsupported { proxy_url: Box::new(proxy) }),
    }
}

fn authorization_for(proxy: &Uri) -> Option<HeaderValue> {
    let (user_and_password, _) = proxy.authority()?.as_str().rsplit_once('@')?;
    let encoded = BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(user_and_password)));
    format!("Basic {encoded}").try_into().ok()
}
