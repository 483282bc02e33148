//! The ways to install the command line.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use testbed::{ControlPlane, Invocation, Manifest, Scratch, Status, Tool, ago, pod, set};

use crate::rig::checkout::{self, program};
use crate::rig::static_build::{self, cargo_install, succeed};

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

/// What it would then build is what the next test packs.
#[test]
fn an_install_from_a_git_url_finds_the_binary() {
    // A fixed place, so that cargo's cache holds one clone of it however often this runs.
    let repository = static_build::target_folder("install").join("repository");
    commit_working_tree(&repository);
    let root = Scratch::new();
    let url = format!("file://{}", repository.display());

    let complaint = |arguments: &[&str]| {
        let install = cargo_install(root.path()).args(["--color=never", "--git", &url]).args(arguments).output();
        String::from_utf8(install.unwrap().stderr).unwrap()
    };
    // Offline, cargo will not clone even a local URL, and online it asks the registry about
    // yanked crates. Asking for a package that is not there stops it after the clone.
    let cloned = complaint(&["absent"]);
    assert!(cloned.contains("could not find `absent`"), "{cloned}");

    let install = complaint(&["--offline", "--bin", "absent"]);

    let binaries = install.split_once("available bin targets:").map(|(_, names)| names.split_whitespace().next());
    assert_eq!(binaries, Some(Some("kube-gc")), "{install}");
}

/// It has only the files that both git and the package hold, so one build shows that neither lacks any.
#[test]
fn a_binary_installed_from_the_package_of_a_clone_plans_with_built_in_policies() {
    let [repository, sources, root] = [(); 3].map(|()| Scratch::new());
    commit_working_tree(repository.path());
    program("git").arg("-C").arg(repository.path()).words("checkout --quiet -- .").succeeds();
    let mut package = Command::new(env!("CARGO"));
    package.current_dir(repository.path()).args(["package", "--locked", "--offline"]);
    succeed(package.args(["--no-verify", "--target-dir"]).arg(sources.path()));
    let name = concat!("kube-gc-", env!("CARGO_PKG_VERSION"));
    // With the archive's own old times, cargo would take an earlier build for current.
    let unpack = program("tar").arg("--touch").arg("-C").arg(sources.path());
    let archive = sources.join(&format!("package/{name}.crate"));
    unpack.arg("-xzf").arg(archive).succeeds();

    let mut install = cargo_install(root.path());
    succeed(install.args(["--offline", "--path"]).arg(sources.join(name)));

    drop((repository, sources));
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
