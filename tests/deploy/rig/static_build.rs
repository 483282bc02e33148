//! Other builds of kube-gc: the static one, and installs. They are unoptimised, and reuse the dependencies of the tests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use super::checkout;

/// The binary for the image.
pub fn binary() -> &'static Path {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    BINARY.get_or_init(|| {
        if let Some(given) = env::var_os("KUBE_GC_STATIC_BINARY") {
            return given.into();
        }
        succeed(cargo("rustc").args(["--offline", "--bin=kube-gc", "--", "-Ctarget-feature=+crt-static"]));
        let copy = target_folder().join("kube-gc");
        fs::copy(target_folder().join("debug/kube-gc"), &copy).unwrap();
        copy
    })
}

/// `cargo install` into `root`; the caller adds the source.
pub fn cargo_install(root: &Path) -> Command {
    // An install overwrites the file that `binary` copies, so that goes first.
    binary();
    let mut command = cargo("install");
    // A setting that differs from the static build's keeps cargo from reusing that build.
    command.arg("--config=profile.dev.package.kube-gc.codegen-units=8");
    command.args(["--debug", "--root"]).arg(root);
    command
}

/// Removes the build scripts that `install` compiles. For a git source, cargo would reuse them for a later commit.
pub fn leaving_no_build_script(install: &mut Command) {
    let scripts = || {
        let folders = fs::read_dir(build_folder().join("debug/build")).unwrap().map(Result::unwrap);
        BTreeSet::from_iter(
            folders.filter(|it| it.file_name().to_string_lossy().starts_with("kube-gc-")).map(|it| it.path()),
        )
    };
    let before = scripts();
    succeed(install);
    scripts().difference(&before).for_each(|folder| fs::remove_dir_all(folder).unwrap());
}

/// With no time limit, since a first build takes minutes.
#[track_caller]
pub fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed:\n{stderr}");
}

/// For the finished binaries, which must not replace the one that other tests are running.
pub fn target_folder() -> PathBuf {
    build_folder().join("static")
}

fn build_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap().to_owned()
}

fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .current_dir(checkout::path(""))
        .args([subcommand, "--locked", "--config=profile.dev.package.kube-gc.opt-level=0", "--target-dir"])
        .arg(target_folder())
        .env("CARGO_BUILD_BUILD_DIR", build_folder())
        .env("CARGO_INCREMENTAL", "0");
    // Cargo sets these for a test. Build scripts that watch them would all run again.
    for (name, _) in env::vars_os() {
        let is_about_this_test = |prefix| name.to_string_lossy().starts_with(prefix);
        if ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"].into_iter().any(is_about_this_test) {
            command.env_remove(name);
        }
    }
    command
}
