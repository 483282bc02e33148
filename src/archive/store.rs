//! Opens the store that a URL names.

use std::sync::Arc;
use std::time::Duration;

use object_store::aws::AmazonS3Builder;
use object_store::azure::MicrosoftAzureBuilder;
use object_store::gcp::GoogleCloudStorageBuilder;
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{BackoffConfig, ObjectStore, RetryConfig};
use url::Url;

use super::ArchiveError;

/// The default is ten retries over three minutes, for each file. An object that stays is tried again by the next run.
fn retries() -> RetryConfig {
    let backoff = BackoffConfig { max_backoff: Duration::from_secs(2), ..BackoffConfig::default() };
    RetryConfig { max_retries: 3, retry_timeout: Duration::from_secs(60), backoff }
}

pub fn open(text: &str, create: bool) -> Result<Arc<dyn ObjectStore>, ArchiveError> {
    let opened = if text.contains("://") { by_url(text, create) } else { folder(text.as_ref(), create) };
    opened.map_err(|cause| ArchiveError::Unusable { url: text.to_owned(), cause: cause.to_string() })
}

type Opened = Result<Arc<dyn ObjectStore>, Box<dyn std::error::Error>>;

fn by_url(text: &str, create: bool) -> Opened {
    let url = Url::parse(text)?;
    if url.scheme() == "file" {
        return folder(&url.to_file_path().map_err(|()| "a file URL needs an absolute path")?, create);
    }
    let (bucket, prefix) = (url.host_str().ok_or("it names no bucket")?, Path::from_url_path(url.path())?);
    let store: Box<dyn ObjectStore> = match url.scheme() {
        "s3" => Box::new(AmazonS3Builder::from_env().with_bucket_name(bucket).with_retry(retries()).build()?),
        "gs" => Box::new(GoogleCloudStorageBuilder::from_env().with_bucket_name(bucket).with_retry(retries()).build()?),
        "az" => Box::new(MicrosoftAzureBuilder::from_env().with_container_name(bucket).with_retry(retries()).build()?),
        _ => return Err("give a folder, or a URL that starts with s3://, gs:// or az://".into()),
    };
    Ok(Arc::new(PrefixStore::new(store, prefix)))
}

fn folder(path: &std::path::Path, create: bool) -> Opened {
    if create {
        std::fs::create_dir_all(path).map_err(|error| format!("its folder cannot be made: {error}"))?;
    } else if !path.is_dir() {
        return Err("there is no such folder".into());
    }
    // The object is deleted next, so its copy must survive a power cut.
    Ok(Arc::new(LocalFileSystem::new_with_prefix(path)?.with_fsync(true)))
}
