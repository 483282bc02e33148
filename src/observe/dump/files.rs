//! Turns the paths of a dump into its files.
//!
//! What a dump lacks counts as gone, so whatever might hold objects and is not read gets a warning.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::observe::dump_format::DumpError;
use crate::printable::Printable;

const ENDINGS: [&str; 3] = [".json", ".yaml", ".yml"];
/// `kubectl cluster-info dump` writes one for each pod.
const POD_LOGS: &str = "logs.txt";
const UNREAD_SHOWN: usize = 5;

#[derive(Default)]
struct Search {
    files: Vec<PathBuf>,
    unread: Vec<PathBuf>,
    pod_logs: usize,
    /// A link may lead back to a folder above it.
    entered: HashSet<PathBuf>,
}

/// A file is taken whatever its name. A folder gives its JSON and YAML files, at any depth.
pub fn files_of(paths: &[PathBuf]) -> Result<Vec<PathBuf>, DumpError> {
    let mut search = Search::default();
    for path in paths {
        if path == Path::new("-") || !path.is_dir() {
            search.files.push(path.clone());
            continue;
        }
        let before = (search.files.len(), search.pod_logs);
        search.entered.clear();
        search.enter(path)?;
        // A glob such as dump/default/* also names each pod's folder, which holds only its log.
        if (search.files.len(), search.pod_logs) == before {
            return Err(DumpError::NoFiles(path.display().to_string()));
        }
    }
    if let (Some(folder), []) = (paths.first(), &search.files[..]) {
        return Err(DumpError::NoFiles(folder.display().to_string()));
    }
    search.warn_of_the_unread();
    Ok(search.files)
}

impl Search {
    fn enter(&mut self, folder: &Path) -> Result<(), DumpError> {
        let unreadable = |cause| DumpError::Unreadable { file: folder.display().to_string(), cause };
        if !self.entered.insert(folder.canonicalize().map_err(unreadable)?) {
            return Ok(());
        }
        for path in entries_of(folder).map_err(unreadable)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            match &*name {
                // A mounted ConfigMap has its files in these, and a link to each beside them.
                _ if name.starts_with("..") => {}
                _ if name.starts_with('.') => self.unread.push(path),
                _ if path.is_dir() => self.enter(&path)?,
                POD_LOGS => self.pod_logs += 1,
                "kustomization.yaml" | "kustomization.yml" => self.unread.push(path),
                _ if ENDINGS.iter().any(|ending| name.ends_with(ending)) => self.files.push(path),
                _ => self.unread.push(path),
            }
        }
        Ok(())
    }

    fn warn_of_the_unread(&self) {
        let mut names: Vec<_> = self.unread.iter().take(UNREAD_SHOWN).map(|path| path.display().to_string()).collect();
        names.extend(
            (self.unread.len() > UNREAD_SHOWN).then(|| format!("and {} more", self.unread.len() - UNREAD_SHOWN)),
        );
        if !names.is_empty() {
            tracing::warn!(
                "did not read {}: any objects there count as gone. In a folder, kube-gc reads the *.json, *.yaml and \
                 *.yml files, except hidden ones and kustomizations. To read another file, give its own path",
                Printable(&names.join(", "))
            );
        }
    }
}

fn entries_of(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
