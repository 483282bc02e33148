//! The ways to install the command line.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use testbed::{ControlPlane, Invocation, Manifest, Scratch, Status, Tool, ago, pod, set};

use crate::rig::checkout::{self, program};
use crate::rig::static_build::{self, cargo_install, install_afresh, succeed};

/// Cargo copies an installed binary out of the shared target folder after it has unlocked that.
static ONE_INSTALL: Mutex<()> = Mutex::new(());

#[track_caller]
fn assert_plans_with_built_in_policies(root: &Scratch) {
    let old = pod("old").in_namespace("data").created(ago("3d"));
    let report = Invocation::new(root.join("bin/kube-gc"))
        .words("plan -p builtin:default -p builtin:yunikorn --from - -o json")
        .stdin(old.succeeded(ago("2d")).to_string())
        .configure(|command| _ = command.current_dir(root.path()))
        .succeeds()
        .report();
    assert_eq!(report.deletes(), set(["Pod/data/old"]));
}

/// Commits the working tree, as it is now, to a repository of its own.
fn commit_working_tree(repository: &Path) {
    _ = fs::remove_dir_all(repository);
    fs::create_dir_all(repository).unwrap();
    let git = || program("git").arg("-C").arg(repository);
    git().words("init --quiet").succeeds();
    let add = git().arg("--work-tree").arg(checkout::path(""));
    add.words("add --all").succeeds();
    let author = "-c user.name=test -c user.email=test@example.com";
    git().words(author).words("commit -qm test").succeeds();
}

#[test]
fn a_binary_installed_from_a_git_url_plans_with_built_in_policies() {
    let _turn = ONE_INSTALL.lock();
    // A fixed place, so that cargo's cache holds one clone of it however often this runs.
    let repository = static_build::target_folder("install").join("repository");
    commit_working_tree(&repository);
    let (root, url) = (Scratch::new(), format!("file://{}", repository.display()));
    // Offline, cargo will not clone even a local URL, and online it asks the registry about
    // yanked crates. Asking for a package that is not there stops it after the clone.
    let cloned = cargo_install(root.path()).args(["--color=never", "--git", &url, "absent"]).output().unwrap();
    let stderr = String::from_utf8_lossy(&cloned.stderr);
    assert!(stderr.contains("could not find `absent`"), "{stderr}");

    install_afresh(cargo_install(root.path()).args(["--offline", "--git", &url]));

    fs::remove_dir_all(repository).unwrap();
    assert_plans_with_built_in_policies(&root);
}

#[test]
fn a_binary_installed_from_the_package_plans_with_built_in_policies() {
    let _turn = ONE_INSTALL.lock();
    let (sources, root) = (Scratch::new(), Scratch::new());
    let mut package = Command::new(env!("CARGO"));
    package.current_dir(checkout::path("")).args(["package", "--locked", "--offline", "--allow-dirty"]);
    succeed(package.args(["--no-verify", "--target-dir"]).arg(sources.path()));
    let name = concat!("kube-gc-", env!("CARGO_PKG_VERSION"));
    // With the archive's own old times, cargo would take an earlier build for current.
    let unpack = program("tar").arg("--touch").arg("-C").arg(sources.path());
    let archive = sources.join(&format!("package/{name}.crate"));
    unpack.arg("-xzf").arg(archive).succeeds();

    let mut install = cargo_install(root.path());
    install_afresh(install.args(["--offline", "--path"]).arg(sources.join(name)));

    drop(sources);
    assert_plans_with_built_in_policies(&root);
}

#[test]
fn linked_as_kubectl_gc_it_is_a_kubectl_plugin() {
    let namespace = ControlPlane::shared().namespace("plugin");
    namespace.seed([pod("old").succeeded(ago("2d")), pod("busy").running()]);
    let folder = Scratch::new();
    symlink(env!("CARGO_BIN_EXE_kube-gc"), folder.join("kubectl-gc")).unwrap();

    Invocation::new(Tool::kubectl().path())
        .env("PATH", folder.path())
        .words("gc run --yes -p builtin:default")
        .inside(&namespace)
        .succeeds();

    assert_eq!(namespace.contents(), set(["Pod/busy"]));
}
