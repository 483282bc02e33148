//! The image by itself.

use serde_json::json;
use testbed::{ControlPlane, set};

use crate::rig::buildah::Image;
use crate::rig::pushgateway::Pushgateway;

#[test]
fn holds_only_the_binary_and_the_roots_and_is_not_root() {
    let image = Image::build();
    let expected = set(["/kube-gc", "/etc/ssl/certs/ca-certificates.crt"]);
    assert_eq!(image.files(), expected);
    assert_eq!(image.config["User"], "65532:65532");
    assert_eq!(image.config["Entrypoint"], json!(["/kube-gc"]));
    let version = image.run(&[]).arg("--version").succeeds().stdout;
    assert_eq!(version.trim(), concat!("kube-gc ", env!("CARGO_PKG_VERSION")));
}

/// A static glibc could have wanted its name services from shared libraries.
#[test]
fn resolves_host_names() {
    let plane = ControlPlane::shared();
    let gateway = Pushgateway::start();
    let image = Image::build();
    let namespace = plane.namespace("resolve");
    let hosts = image.scratch.write("hosts", "127.0.0.1 gateway.test\n");
    let mounts = [(hosts, "/etc/hosts"), (plane.kubeconfig(), "/kubeconfig")];
    image
        .run(&mounts.map(|(from, to)| format!("--volume={}:{to}:ro", from.display())))
        .words("run --yes -p builtin:jobs --kubeconfig=/kubeconfig -n")
        .arg(&namespace.name)
        .arg(format!("--pushgateway=http://gateway.test:{}", gateway.port))
        .succeeds();
    assert_eq!(gateway.value("kube_gc_exit_code"), 0.0);
}
