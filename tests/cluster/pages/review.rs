//! docs/review.md, from its first command to its last.

use std::fs;
use std::path::Path;

use testbed::*;

#[test]
fn the_review_page_ends_with_only_the_reviewed_pod_deleted() {
    // The page's commands read every namespace, so they get a cluster to themselves.
    let plane = ControlPlane::borrow(Options::without_controllers());
    let ci = plane.namespace_named("ci");
    let build = |name| pod(name).label("app", "build");
    ci.seed([
        build("failed-on-thursday").failed(ago("3d")),
        build("passed-today").succeeded(ago("3h")),
        build("still-running").running(),
    ]);

    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = Scratch::new();
    page::follow(
        &page::blocks(&repository.join("docs/review.md")),
        &repository.join("examples/review"),
        folder.path(),
        &[Path::new(env!("CARGO_BIN_EXE_kube-gc")), &Tool::kubectl().path()],
        &plane.kubeconfig(),
    );

    assert_eq!(ci.contents(), set(["Pod/failed-on-thursday", "Pod/still-running"]));
    let comment = fs::read_to_string(folder.join("comment.md")).unwrap();
    let mentioned = ["failed-on-thursday", "passed-today", "still-running"].map(|name| comment.contains(name));
    assert_eq!(mentioned, [true, true, false], "{comment}");
}
