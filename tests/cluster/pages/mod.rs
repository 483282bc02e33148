//! The manual's how-tos, followed as their readers would. Each gets a cluster to itself.

mod many_teams;
mod one_team;
mod review;

use std::path::Path;

use testbed::*;

struct Reader<'a> {
    page: &'static str,
    plane: &'a ControlPlane,
    /// What the page takes the reader to have already.
    given: Scratch,
    folder: Scratch,
}

impl<'a> Reader<'a> {
    fn of(page: &'static str, plane: &'a ControlPlane, files: &[(&str, &str)]) -> Self {
        let given = Scratch::new();
        for (name, content) in files {
            std::fs::create_dir_all(given.join(name).parent().unwrap()).unwrap();
            given.write(name, content);
        }
        Self { page, plane, given, folder: Scratch::new() }
    }

    fn follows(&self, headings: &[&str]) {
        page::follow(
            &page::sections(&Path::new(env!("CARGO_MANIFEST_DIR")).join(self.page), headings),
            self.given.path(),
            self.folder.path(),
            &[Path::new(env!("CARGO_BIN_EXE_kube-gc")), &Tool::kubectl().path()],
            &self.plane.kubeconfig(),
        );
    }
}
