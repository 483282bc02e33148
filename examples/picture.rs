//! `cargo run --example picture`: makes the README's picture again. It fills a throwaway control plane with made-up
//! garbage, surveys that with the real binary, and draws what the binary printed.

mod shared;

use testbed::*;

const PICTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/images/survey.svg");

fn main() {
    let binary = shared::build_kube_gc();
    let plane = ControlPlane::start(Options { crds: SHARED_CRDS.map(crd).into(), ..Options::without_controllers() });
    let [ci, data, ml] = ["ci", "data", "ml"].map(|name| plane.namespace_named(name));
    let finished = |since| move |run: serde_json::Value| run.succeeded(ago(since));

    ci.seed(
        (0..4_100).flat_map(|n| job_with_pod(&format!("build-{n}"), finished(if n % 9 == 0 { "3h" } else { "41d" }))),
    );
    data.seed((0..21).map(|n| bound_claim(&format!("shuffle-{n}"), "1000Gi")));
    data.seed((0..640).map(|n| pod(&format!("query-{n}")).failed(ago("12d"))));
    ml.seed(tf_job("train", finished("3d")).into_iter().map(|object| shared::with_gpus_while_it_runs(object, 8)));

    let screen = Invocation::new(binary).words("survey --color always").on(&plane).succeeds().stdout;
    let picture = anstyle_svg::Term::new().min_width_px(680).render_svg(&format!("$ kube-gc survey\n{screen}"));
    std::fs::write(PICTURE, picture).expect("cannot write the picture");
    println!("Wrote {PICTURE}");
}
