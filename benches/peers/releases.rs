//! 2,000 Helm releases of 10 revisions, of which 20 are due: only those are decoded.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use testbed::proxy::{Proxy, Request, Verb};
use testbed::*;

use crate::fleet::{deletes_in, plane_with};
use crate::measure::measure;
use crate::{Settings, figures, kube_gc};

const RELEASES: usize = 2_000;
const REVISIONS: usize = 10;
const ONE_DUE_IN: usize = 100;
const NAMESPACES: usize = 50;
const RULE: &str = "collect: [{name: idle, match: {kinds: [Release.helm.sh], names: ['pr-*']}, ttlAfter: {ttl: 3d, latestOf: [lastDeploy]}}]";

pub fn few_due_among_many(settings: &Settings) {
    let count = settings.scaled(RELEASES);
    let plane = plane_with((0..count).flat_map(release));
    let due = count.div_ceil(ONE_DUE_IN);

    let proxy = Proxy::start(&plane, Request::forward);
    let outcome = kube_gc("plan -o json").spec(RULE).kubeconfig(proxy.kubeconfig()).succeeds();
    assert_eq!(deletes_in(&outcome), due * 3);
    let bodies = proxy.requests().iter().filter(|it| it.verb == Verb::Get && it.resource == "secrets").count();

    let (helm, _) = measure(plane.helm().words("list --all-namespaces --max 0"));
    figures::cost("helm list --all-namespaces", count, helm);
    let (plan, _) = measure(kube_gc("plan").spec(RULE).on(&plane));
    figures::cost("kube-gc plan", count, plan);
    let (run, _) = measure(kube_gc("run --yes --quiet").spec(RULE).on(&plane));
    figures::cost("kube-gc run", count, run);
    assert_eq!(
        plane.list("Service", None).iter().filter(|it| it["metadata"]["namespace"] != "default").count(),
        count - due
    );

    figures::at_most("bodies read", bodies as f64, due as f64);
    figures::at_most("peak memory, in MB", plan.peak_megabytes.max(run.peak_megabytes), 100.0);
}

/// Its records, a Service and a ConfigMap.
fn release(n: usize) -> Vec<Value> {
    let name = format!("pr-{n}");
    let namespace = format!("team-{}", n / ONE_DUE_IN % NAMESPACES);
    let members = [service(&name), config_map(&name)];
    let manifest: String = members.iter().map(|member| format!("---\n{member}\n")).collect();
    // A small chart, which does not shrink when it is packed.
    let mut random = fastrand::Rng::with_seed(n as u64);
    let chart: String = std::iter::repeat_with(|| random.alphanumeric()).take(4_000).collect();
    let record = |revision: usize| {
        let status = if revision == REVISIONS { "deployed" } else { "superseded" };
        let body = json!({"name": name, "namespace": namespace, "version": revision, "info": {"status": status},
                          "chart": {"metadata": {"name": "shop", "version": "1.0.0", "description": chart}}, "manifest": manifest});
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(body.to_string().as_bytes()).unwrap();
        let labels = json!({"owner": "helm", "name": name, "version": revision.to_string(), "status": status});
        let data = json!({"release": STANDARD.encode(STANDARD.encode(gzip.finish().unwrap()))});
        secret(&format!("sh.helm.release.v1.{name}.v{revision}"))
            .with(json!({"type": "helm.sh/release.v1", "metadata": {"labels": labels}, "data": data}))
            .created(ago(if n.is_multiple_of(ONE_DUE_IN) { "9d" } else { "1d" }))
    };
    let marked = members.clone().map(|member| {
        member
            .label("app.kubernetes.io/managed-by", "Helm")
            .annotation("meta.helm.sh/release-name", &name)
            .annotation("meta.helm.sh/release-namespace", &namespace)
    });
    (1..=REVISIONS).map(record).chain(marked).map(|object| object.in_namespace(&namespace)).collect()
}
