//! The repository's files, and the machine's own programs.

use std::path::{Path, PathBuf};
use std::{env, fs};

use testbed::Invocation;

pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

#[track_caller]
pub fn read(relative: &str) -> String {
    let text = fs::read_to_string(path(relative));
    text.unwrap_or_else(|error| panic!("cannot read {relative}: {error}"))
}

/// The stems of a folder's files with that extension, sorted.
pub fn stems(folder: &str, extension: &str) -> Vec<String> {
    let entries = fs::read_dir(path(folder)).unwrap();
    let mut stems: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|file| file.extension().is_some_and(|it| it == extension))
        .map(|file| file.file_stem().unwrap().to_str().unwrap().to_owned())
        .collect();
    stems.sort();
    stems
}

pub fn find_program(name: &str) -> PathBuf {
    let folders = env::var_os("PATH").unwrap();
    let found = env::split_paths(&folders).map(|folder| folder.join(name)).find(|file| file.is_file());
    found.unwrap_or_else(|| panic!("{name} is not on the PATH; .ci/run shows how to install it"))
}

/// A program on the `PATH`, which is all that it gets of the environment.
pub fn program(name: &str) -> Invocation {
    Invocation::new(find_program(name)).env("PATH", env::var_os("PATH").unwrap())
}

pub fn program_as_root(name: &str) -> Invocation {
    if rustix::process::geteuid().is_root() { program(name) } else { program("sudo").arg("-n").arg(find_program(name)) }
}
