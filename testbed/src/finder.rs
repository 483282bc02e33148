//! Finds a tool: in the user's folder, else from conda-forge, else from its official release.

use std::env;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Tool;

const FOLDER_VARIABLE: &str = "KUBE_GC_TEST_TOOLS";
const INSTALLERS: [&str; 3] = ["micromamba", "mamba", "conda"];

pub struct Finder {
    /// Programs that the user supplies. What it lacks is looked for in the cache.
    pub folder: Option<PathBuf>,
    pub cache: PathBuf,
    /// Where to look for micromamba, mamba and conda.
    pub search_path: Vec<PathBuf>,
    /// Whether to tell the user that an install has begun.
    pub announces: bool,
}

impl Finder {
    pub fn from_environment() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let cache = variable("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".cache")))
            .expect("set HOME or XDG_CACHE_HOME, so that the test tools have a cache");
        Self {
            folder: variable(FOLDER_VARIABLE).map(PathBuf::from),
            cache: cache.join("kube-gc"),
            search_path: env::split_paths(&variable("PATH").unwrap_or_default()).collect(),
            announces: true,
        }
    }

    pub fn find(&self, tool: &Tool) -> Result<PathBuf, String> {
        if let Some(folder) = &self.folder {
            let folder = folder
                .canonicalize()
                .map_err(|error| format!("{FOLDER_VARIABLE} names {}: {error}", folder.display()))?;
            if folder.join(&tool.program).is_file() {
                return Ok(folder.join(&tool.program));
            }
        }
        self.cached(tool).map_err(|cause| {
            let Tool { program, package, .. } = tool;
            format!(
                "cannot get {program}: {cause}\n\
                 Install micromamba, mamba or conda, to have {package} fetched from conda-forge; \
                 or put {program} in a folder and name that in {FOLDER_VARIABLE}."
            )
        })
    }

    fn cached(&self, tool: &Tool) -> io::Result<PathBuf> {
        let version = tool.version.as_deref().unwrap_or("latest");
        let name = format!("{}-{version}", tool.package);
        let home = self.cache.join(&name);
        // This path appears last, by a rename or a link, so an interrupted install is never used.
        let program = home.join(&tool.program);
        if program.is_file() {
            return Ok(program);
        }
        fs::create_dir_all(&home)?;
        // One lock for the whole cache, as conda's own package cache is shared between installs.
        let lock = File::create(self.cache.join("install.lock"))?;
        lock.lock()?;
        if program.is_file() {
            return Ok(program);
        }
        if self.announces {
            // Not `eprintln!`, which the test harness would hide during a long download.
            writeln!(io::stderr(), "installing {}", program.display())?;
        }
        match (self.installer(), &tool.release) {
            (Some(installer), _) => install_package(&installer, tool, &home)?,
            (None, Some(release)) => release.download(&program)?,
            (None, None) => return Err(io::Error::other("it comes only from conda-forge")),
        }
        Ok(program)
    }

    fn installer(&self) -> Option<PathBuf> {
        INSTALLERS
            .iter()
            .flat_map(|name| self.search_path.iter().map(move |folder| folder.join(name)))
            .find(|candidate| candidate.is_file())
    }
}

/// A conda environment cannot be moved, so it is made in place and marked once it is complete.
fn install_package(installer: &Path, tool: &Tool, home: &Path) -> io::Result<()> {
    let prefix = home.join("env");
    let complete = home.join("env.complete");
    if !complete.exists() {
        if prefix.exists() {
            fs::remove_dir_all(&prefix)?;
        }
        let output = Command::new(installer)
            .args(["create", "--yes", "--quiet", "--override-channels"])
            .args(["--channel", "conda-forge", "--prefix"])
            .arg(&prefix)
            .arg(match &tool.version {
                Some(version) => format!("{}={version}", tool.package),
                None => tool.package.clone(),
            })
            .stdin(Stdio::null())
            .output()?;
        if !output.status.success() {
            return Err(io::Error::other(format!(
                "{} failed:\n{}{}",
                installer.display(),
                String::from_utf8_lossy(&output.stdout),
                String::from_utf8_lossy(&output.stderr)
            )));
        }
        File::create(complete)?;
    }
    let program = Path::new("env/bin").join(&tool.program);
    if !home.join(&program).is_file() {
        return Err(io::Error::other("its package has no such program"));
    }
    std::os::unix::fs::symlink(program, home.join(&tool.program))
}
