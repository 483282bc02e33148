//! A temporary folder that is removed even when no destructor runs, as for a `static`.

use std::fs;
use std::path::{Path, PathBuf};

use super::process::Watchdog;

pub struct Scratch {
    path: PathBuf,
    _remover: Watchdog,
}

impl Scratch {
    #[allow(clippy::new_without_default, reason = "it creates a folder")]
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("kube-gc-test-").tempdir();
        let path = folder.expect("cannot make a temporary folder").keep();
        // A server that is being killed at the same moment may still add a file.
        let script = r#"rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }"#;
        Self { _remover: Watchdog::start(script, path.as_os_str()), path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }
}
