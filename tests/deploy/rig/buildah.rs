//! Builds the Dockerfile's `prebuilt` target in a private store, and runs it in a chroot.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;
use testbed::{Invocation, Scratch, set};

use super::checkout::{self, program_as_root};
use super::static_build;

/// As the shipped manifests name it.
pub const IMAGE_NAME: &str = concat!("kube-gc:", env!("CARGO_PKG_VERSION"));

const CONTAINER: &str = "container";

pub struct Image {
    /// Also for mounts: what root or the container's user writes here is removed on drop.
    pub scratch: Scratch,
    /// `User`, `Entrypoint` and so on.
    pub config: Value,
}

impl Image {
    pub fn build() -> Self {
        let mut image = Self { scratch: Scratch::new(), config: Value::Null };
        let context = image.scratch.join("context");
        fs::create_dir_all(context.join("dist")).unwrap();
        let roots = "/etc/ssl/certs/ca-certificates.crt";
        for (from, to) in [
            (checkout::path("Dockerfile"), "Dockerfile"),
            (checkout::path(".dockerignore"), ".dockerignore"),
            (static_build::binary().to_owned(), "dist/kube-gc"),
            (roots.into(), "dist/ca-certificates.crt"),
        ] {
            fs::copy(from, context.join(to)).unwrap();
        }
        let build = image.buildah("bud --isolation=chroot --pull-never --target=prebuilt --tag");
        build.arg(IMAGE_NAME).arg(context).succeeds();
        let from = image.buildah("from --pull-never --dns=none --name");
        from.args([CONTAINER, IMAGE_NAME]).succeeds();
        let inspected = image.buildah("inspect --type=image").arg(IMAGE_NAME);
        let inspected: Value = serde_json::from_str(&inspected.succeeds().stdout).unwrap();
        image.config = inspected["OCIv1"]["config"].clone();
        image
    }

    /// Everything but folders.
    pub fn files(&self) -> BTreeSet<String> {
        let root = self.buildah("mount").arg(CONTAINER).succeeds().stdout;
        let find = program_as_root("find").arg(root.trim());
        let found = find.words(r"! -type d -printf /%P\n").succeeds();
        set(found.stdout.lines())
    }

    /// The entrypoint under these options of `buildah run`; the caller adds its arguments.
    pub fn run(&self, options: &[String]) -> Invocation {
        let entrypoint = self.config["Entrypoint"].as_array().unwrap().iter();
        self.buildah("run --isolation=chroot")
            .args(options)
            .args([CONTAINER, "--"])
            .args(entrypoint.map(|word| word.as_str().unwrap()))
    }

    fn buildah(&self, words: &str) -> Invocation {
        program_as_root("buildah")
            .args(["--storage-driver=vfs", "--root"])
            .arg(self.scratch.join("storage"))
            .arg("--runroot")
            .arg(self.scratch.join("run"))
            .words(words)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        let remove = program_as_root("rm").arg("-rf");
        remove.arg(self.scratch.path()).run();
    }
}
