//! Other builds of kube-gc: the static one, and an install. They reuse what was built for the tests.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use serde_json::Value;

/// The binary for the image. It is the tests' own, linked again.
pub fn binary() -> &'static Path {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    BINARY.get_or_init(|| {
        if let Some(given) = env::var_os("KUBE_GC_STATIC_BINARY") {
            return given.into();
        }
        succeed(cargo("rustc").args([
            "--offline",
            "--bin=kube-gc",
            "--",
            "-Ctarget-feature=+crt-static",
            "-Cstrip=symbols",
        ]));
        target_folder("rustc").join("debug/kube-gc")
    })
}

/// An unoptimised `cargo install` into `root`; the caller adds the source.
pub fn cargo_install(root: &Path) -> Command {
    // Builds take turns, and the many tests that need this one must not wait for an install.
    binary();
    let mut command = cargo("install");
    command.args(["--config=profile.dev.package.kube-gc.opt-level=0", "--debug", "--root"]).arg(root);
    command.env_remove("RUSTC_WORKSPACE_WRAPPER").env("CARGO_INCREMENTAL", "0");
    command
}

/// Runs an install so that it compiles its own source. To cargo all installs of kube-gc are one build, and a git source
/// never changes, so it would hand over whatever was built last.
#[track_caller]
pub fn install_afresh(install: &mut Command) {
    install.args(["--force", "--message-format=json-render-diagnostics"]);
    // An install that was interrupted has left its build behind, which the first attempt then removes.
    let has_compiled = (0..2).any(|_| compiles_and_forgets(install));
    assert!(has_compiled, "{install:?} keeps reusing an earlier build");
}

/// Whether kube-gc's library and build script were both compiled. They are removed in any case.
#[track_caller]
fn compiles_and_forgets(install: &mut Command) -> bool {
    let messages = succeed(install);
    let mut compiled = 0;
    for message in messages.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let is_ours = message["package_id"].as_str().is_some_and(|id| id.contains("kube-gc"));
        let Some(file) = message["filenames"][0].as_str().filter(|_| is_ours).map(Path::new) else { continue };
        match message["target"]["kind"][0].as_str() {
            Some("lib") => fs::remove_file(file).unwrap(),
            Some("custom-build") => fs::remove_dir_all(file.parent().unwrap()).unwrap(),
            _ => continue,
        }
        compiled += usize::from(message["fresh"] == false);
    }
    compiled == 2
}

/// Gives its standard output. With no time limit, since a first build takes minutes.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed:\n{stderr}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// For a finished binary, which must not replace the one that other tests are running.
pub fn target_folder(subcommand: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(subcommand)
}

fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .current_dir(super::checkout::path(""))
        .args([subcommand, "--locked", "--target-dir"])
        .arg(target_folder(subcommand))
        .env("CARGO_BUILD_BUILD_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    // Cargo sets these for a test. Build scripts that watch them would all run again.
    for (name, _) in env::vars_os() {
        let is_about_this_test = |prefix| name.to_string_lossy().starts_with(prefix);
        if ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"].into_iter().any(is_about_this_test) {
            command.env_remove(name);
        }
    }
    command
}
