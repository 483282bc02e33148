//! A virtual environment with the packages of a requirements file, in the testbed's cache.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use sha2::{Digest, Sha256};

use crate::{ControlPlane, Finder, Scratch, Tool};

/// Not the system's: from 3.13 on, Python refuses certificates as plain as the testbed's.
const PYTHON: &str = "3.12";

pub struct Python {
    venv: PathBuf,
}

impl Python {
    /// Installs it unless the cache has it. Other requirements get another folder.
    pub fn install(requirements: &Path) -> Self {
        let digest = Sha256::digest(fs::read(requirements).unwrap());
        let digest = String::from_iter(digest[..6].iter().map(|byte| format!("{byte:02x}")));
        let interpreter = Tool::conda("python", "python").version(PYTHON).path().canonicalize().unwrap();
        let home = Finder::from_environment().cache.join(format!("venv-{PYTHON}-{digest}"));
        // A virtual environment cannot be moved, so it is made in place and marked once it is complete.
        let venv = home.join("venv");
        let complete = home.join("venv.complete");

        fs::create_dir_all(&home).unwrap();
        let lock = File::create(home.join("install.lock")).unwrap();
        lock.lock().unwrap();
        if !complete.exists() {
            // Not `eprintln!`, which the test harness would hide during a long download.
            _ = writeln!(io::stderr(), "installing {}", venv.display());
            run_installer(Command::new(interpreter).args(["-I", "-m", "venv", "--clear"]).arg(&venv));
            run_installer(
                Command::new(venv.join("bin/python"))
                    .args(["-I", "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"])
                    .args(["--only-binary=:all:", "--requirement"])
                    .arg(requirements),
            );
            File::create(complete).unwrap();
        }
        Self { venv }
    }

    /// A program that a package has installed.
    pub fn program(&self, name: &str) -> PathBuf {
        self.venv.join("bin").join(name)
    }

    /// A file or folder of an installed package.
    pub fn installed(&self, path: &str) -> PathBuf {
        self.venv.join(format!("lib/python{PYTHON}/site-packages")).join(path)
    }

    /// `python -m MODULE` as the plane's administrator, with nothing of the ambient environment.
    pub fn module(&self, module: &str, plane: &ControlPlane, home: &Scratch) -> Command {
        let mut command = Command::new(self.venv.join("bin/python"));
        command.env_clear().env("HOME", home.path()).env("TMPDIR", home.path()).env("KUBECONFIG", plane.kubeconfig());
        command.current_dir(home.path()).args(["-m", module]);
        command
    }
}

/// It keeps the ambient environment, which may say where PyPI is.
fn run_installer(command: &mut Command) {
    let output = command.stdin(Stdio::null()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
}
