//! A temporary folder that is removed even when no destructor runs, as for a `static`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use tempfile::TempDir;

use super::process::Watchdog;

/// It holds every folder of this process, and goes when the process ends.
static ROOT: LazyLock<(PathBuf, Watchdog)> = LazyLock::new(|| {
    let folder = tempfile::Builder::new().prefix("kube-gc-test-").tempdir();
    let path = folder.expect("cannot make a temporary folder").keep();
    // A server that is being killed at the same moment may still add a file.
    let remover = Watchdog::start(r#"rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }"#, path.as_os_str());
    (path, remover)
});

pub struct Scratch(TempDir);

impl Scratch {
    #[allow(clippy::new_without_default, reason = "it creates a folder")]
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("d").tempdir_in(&ROOT.0).expect("cannot make a temporary folder"))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }
}
