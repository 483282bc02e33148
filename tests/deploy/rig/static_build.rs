//! Static, unoptimised builds. They share one target folder, so the dependencies compile once.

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
        succeed(cargo("build").args(["--offline", "--bin=kube-gc"]));
        let copy = target_folder().join("kube-gc");
        let built = target_folder().join(triple()).join("debug/kube-gc");
        fs::copy(built, &copy).unwrap();
        copy
    })
}

/// `cargo install` into `root`; the caller adds the source.
pub fn cargo_install(root: &Path) -> Command {
    // An install overwrites the file that `binary` copies, so that goes first.
    binary();
    remove_build_scripts();
    let mut command = cargo("install");
    // A setting that differs from the checkout's build keeps cargo from reusing that build.
    command.arg("--config=profile.dev.package.kube-gc.codegen-units=8");
    command.env("CARGO_INCREMENTAL", "0");
    command.args(["--debug", "--root"]).arg(root);
    command
}

/// For a git source, cargo would reuse the build script that it compiled from an earlier commit.
fn remove_build_scripts() {
    let folders = fs::read_dir(target_folder().join("debug/build")).into_iter().flatten().map(Result::unwrap);
    for folder in folders.filter(|it| it.file_name().to_string_lossy().starts_with("kube-gc-")) {
        fs::remove_dir_all(folder.path()).unwrap();
    }
}

/// With no time limit, since a first build takes minutes.
#[track_caller]
pub fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed:\n{stderr}");
}

pub fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("static")
}

fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .current_dir(checkout::path(""))
        .args([subcommand, "--locked", "--target", &triple()])
        .arg("--target-dir")
        .arg(target_folder())
        .env("RUSTFLAGS", "-C target-feature=+crt-static")
        .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_PROFILE_DEV_STRIP", "symbols");
    // Cargo sets these for a test. Build scripts that watch them would all run again.
    for (name, _) in env::vars_os() {
        let is_about_this_test = |prefix| name.to_string_lossy().starts_with(prefix);
        if ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"].into_iter().any(is_about_this_test) {
            command.env_remove(name);
        }
    }
    command
}

fn triple() -> String {
    format!("{}-unknown-linux-gnu", env::consts::ARCH)
}
