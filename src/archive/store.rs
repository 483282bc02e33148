//! Opens the store that a URL names.

use std::sync::Arc;
use std::time::Duration;

use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::azure::{AzureConfigKey, MicrosoftAzureBuilder};
use object_store::gcp::{GoogleCloudStorageBuilder, GoogleConfigKey};
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{BackoffConfig, ClientConfigKey, ObjectStore, RetryConfig};
use url::Url;

use super::ArchiveError;

const WHAT_TO_GIVE: &str = "give a folder, or a URL that starts with s3://, gs:// or az://";

/// By default a request has 30 s in all, which is too little to download a large log, or to page through one.
const READING_TIMEOUTS: [(ClientConfigKey, &str); 2] =
    [(ClientConfigKey::Timeout, "24h"), (ClientConfigKey::ReadTimeout, "30s")];

/// The default is ten retries over three minutes, for each file. An object that stays is tried again by the next run.
fn retries() -> RetryConfig {
    let backoff = BackoffConfig { max_backoff: Duration::from_secs(2), ..BackoffConfig::default() };
    RetryConfig { max_retries: 3, retry_timeout: Duration::from_secs(60), backoff }
}

pub fn open(text: &str, create: bool) -> Result<Arc<dyn ObjectStore>, ArchiveError> {
    // `s3:/bucket` is a slip, and must not become a folder that nobody will look in.
    let is_url = text.contains("://") || ["s3:", "gs:", "az:", "file:"].iter().any(|scheme| text.starts_with(scheme));
    let opened = match text {
        "" => Err(WHAT_TO_GIVE.into()),
        _ if is_url => by_url(text, create),
        _ => folder(text.as_ref(), create),
    };
    opened.map_err(|cause| unusable(text, cause.to_string()))
}

/// Leaves out any credentials in the URL.
pub fn unusable(text: &str, cause: String) -> ArchiveError {
    let parts = text.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1)));
    ArchiveError::Unusable {
        url: parts.map_or(text.to_owned(), |(scheme, rest)| format!("{scheme}://…@{rest}")),
        cause,
    }
}

/// On one line, with the root cause, which the store's own message leaves out.
pub fn explain(error: &object_store::Error) -> String {
    let root = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source()).last();
    let mut text = error.to_string();
    let root = root.map(ToString::to_string).unwrap_or_default();
    if !text.contains(&root) {
        text = format!("{text}: {root}");
    }
    if root == "URL scheme is not allowed" {
        text += "; for a plain http:// endpoint, set AWS_ALLOW_HTTP=true";
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The store answered, and said no. One that allows no overwriting says so in any of these ways.
pub fn is_refusal(error: &object_store::Error) -> bool {
    use object_store::Error::{AlreadyExists, PermissionDenied, Precondition};
    matches!(error, PermissionDenied { .. } | AlreadyExists { .. } | Precondition { .. })
}

type Opened = Result<Arc<dyn ObjectStore>, Box<dyn std::error::Error>>;

fn by_url(text: &str, create: bool) -> Opened {
    let url = Url::parse(text)?;
    if url.scheme() == "file" {
        return folder(&url.to_file_path().map_err(|()| "a file URL needs an absolute path")?, create);
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err("credentials come from the environment, not from the URL".into());
    }
    let bucket = url.host_str().ok_or(WHAT_TO_GIVE)?;
    let prefix = Path::from_url_path(url.path())?;
    let timeouts = READING_TIMEOUTS.into_iter().filter(|_| !create);
    let store: Box<dyn ObjectStore> = match url.scheme() {
        "s3" => {
            let s3 = AmazonS3Builder::from_env().with_bucket_name(bucket).with_retry(retries());
            Box::new(timeouts.fold(s3, |s3, (key, time)| s3.with_config(AmazonS3ConfigKey::Client(key), time)).build()?)
        }
        "gs" => {
            let gs = GoogleCloudStorageBuilder::from_env().with_bucket_name(bucket).with_retry(retries());
            Box::new(timeouts.fold(gs, |gs, (key, time)| gs.with_config(GoogleConfigKey::Client(key), time)).build()?)
        }
        "az" => {
            let az = MicrosoftAzureBuilder::from_env().with_container_name(bucket).with_retry(retries());
            Box::new(timeouts.fold(az, |az, (key, time)| az.with_config(AzureConfigKey::Client(key), time)).build()?)
        }
        _ => return Err(WHAT_TO_GIVE.into()),
    };
    Ok(Arc::new(PrefixStore::new(store, prefix)))
}

fn folder(path: &std::path::Path, create: bool) -> Opened {
    if create {
        make_private(path).map_err(|error| format!("its folder cannot be made: {error}"))?;
    } else if !path.is_dir() {
        return Err("there is no such folder".into());
    }
    // The object is deleted next, so its copy must survive a power cut.
    Ok(Arc::new(LocalFileSystem::new_with_prefix(path)?.with_fsync(true)))
}

/// The store's client takes no mode, so all that this process creates from now on is private. A folder that holds other
/// things already keeps its mode, as does one that belongs to somebody else.
fn make_private(folder: &std::path::Path) -> std::io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::fs::Mode;
        rustix::process::umask(Mode::RWXG | Mode::RWXO);
        if folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            _ = rustix::fs::chmod(folder, Mode::RWXU);
        }
    }
    std::fs::create_dir_all(folder)
}
