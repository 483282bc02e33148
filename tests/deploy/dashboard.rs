//! Every query of the Grafana dashboard, against a real Prometheus that real runs have fed.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use testbed::{ControlPlane, Manifest, Options, Status, ago, bound_claim, config_map, job, now, pod, wait_until};

use crate::kube_gc;
use crate::rig::checkout;
use crate::rig::prometheus::Prometheus;
use crate::rig::pushgateway::Pushgateway;
use crate::rig::render::{items, text};

const GIB: f64 = (1 << 30) as f64;
const COUNTED: &str = "kube_gc_last_counts_timestamp_seconds";

const SPEC: &str = "
    collect:
      - {name: jobs, match: {kinds: [Job]}, ttlAfterFinished: 1d}
      - {name: pods, match: {kinds: [Pod]}, ttlAfterFinished: 1d}
      - {name: servers, match: {kinds: [Pod], selector: server}, ttlAfterCreation: 1d, ignoreGuards: [Active]}
      - {name: scratch, match: {kinds: [ConfigMap], selector: scratch}, ttlAfterCreation: 1d, notice: 1d}";

/// Grafana's variables. A step of one second lets the test's runs follow each other closely.
const VARIABLES: [(&str, &str); 4] = [("$__range", "7d"), ("$__interval", "1s"), ("$step", "1s"), ("$job", ".+")];

/// By panel, and then by legend. A graph's points are added up if they are bars, and else its last one is taken.
type Shown = BTreeMap<String, BTreeMap<String, f64>>;

fn dashboard() -> Value {
    serde_json::from_str(&checkout::read("deploy/monitoring/dashboard.json")).unwrap()
}

fn show(prometheus: &Prometheus, since: i64) -> Shown {
    let start = since.to_string();
    let end = now().as_second().to_string();
    let panel = |panel: &Value| {
        let [target] = items(&panel["targets"]) else { panic!("{} must have one query", panel["title"]) };
        let query =
            VARIABLES.iter().fold(text(&target["expr"]).to_owned(), |query, (name, to)| query.replace(name, to));
        let answer = match target["instant"] == true {
            true => prometheus.ask("query", &[("query", &query)]),
            false => {
                prometheus.ask("query_range", &[("query", &query), ("start", &start), ("end", &end), ("step", "1")])
            }
        };
        let has_bars = panel["fieldConfig"]["defaults"]["custom"]["drawStyle"] == "bars";
        let series = items(&answer["result"]).iter().map(|series| {
            let points = series.get("value").into_iter().chain(items(&series["values"]));
            let mut values = points.map(|point| text(&point[1]).parse::<f64>().unwrap());
            (legend(target, series), if has_bars { values.sum() } else { values.next_back().unwrap() })
        });
        (text(&panel["title"]).to_owned(), series.collect())
    };
    items(&dashboard()["panels"]).iter().filter(|panel| panel["type"] != "row").map(panel).collect()
}

fn legend(target: &Value, series: &Value) -> String {
    let format = target["legendFormat"].as_str().unwrap_or_default();
    let labels = series["metric"].as_object().unwrap();
    labels.iter().fold(format.to_owned(), |legend, (key, value)| legend.replace(&format!("{{{{{key}}}}}"), text(value)))
}

fn server(name: &str) -> Value {
    let limits = json!({"cpu": "1500m", "memory": "2Gi", "nvidia.com/gpu": "4"});
    let containers = json!([{"name": "main", "image": "example", "resources": {"limits": limits, "requests": limits}}]);
    pod(name).label("server", "true").with(json!({"spec": {"nodeName": "node", "containers": containers}})).running()
}

#[test]
fn the_dashboard_counts_each_run_once_and_shows_what_the_last_one_left() {
    let plane = ControlPlane::borrow(Options::without_controllers());
    let gateway = Pushgateway::start();
    let mut prometheus = Prometheus::scraping(&gateway);
    let since = now().as_second();
    let data = plane.namespace_named("data");
    let ml = plane.namespace_named("ml");
    let run = |flags| kube_gc("run --pushgateway").arg(gateway.url()).words(flags).spec(SPEC).on(&plane);
    let scraped_several_times = |prometheus: &Prometheus| {
        let metric = "kube_gc_last_run_timestamp_seconds";
        let time = gateway.value("kube_gc_last_run_timestamp_seconds");
        wait_until("the run is scraped", || {
            prometheus.finds(&format!("count_over_time(({metric} == {time})[1m:1s]) > 2"))
        });
    };
    let finished = |name| pod(name).succeeded(ago("2d"));

    // Two runs with equal counts, which no sum of changes could tell apart.
    for (old, busy) in [("a", "server-a"), ("b", "server-b")] {
        data.seed([finished(old)]);
        ml.seed([server(busy)]);
        run("--yes").succeeds();
        scraped_several_times(&prometheus);
        // With no kubelet, the pod would stay Terminating.
        plane.delete(&ml.get(&format!("Pod/{busy}")));
    }

    // It leaves the counts of the run before in the Pushgateway.
    run("--yes -p no-such-file.yaml").exits(2);
    scraped_several_times(&prometheus);

    // After an outage, the same counts are seen again.
    for (path, sign) in
        [("nothing", format!("absent({COUNTED}) and absent({COUNTED} offset 2s)")), ("metrics", COUNTED.into())]
    {
        prometheus.scrape_from(&gateway, path);
        wait_until(&sign, || prometheus.finds(&sign));
    }
    scraped_several_times(&prometheus);

    let etl = job("etl").succeeded(ago("9d"));
    data.seed([etl.clone(), bound_claim("shuffle", "500Gi").owned_by(&etl), finished("later")]);
    run("--dry-run").succeeds();
    scraped_several_times(&prometheus);

    data.seed([finished("marked").label("kube-gc/keep", "true")]);
    ml.seed([finished("held").finalizer("example.com/hold"), config_map("notes").label("scratch", "true")]);
    plane.delete(&ml.get("Pod/held"));
    run("--yes --max-deletions 1").succeeds();
    scraped_several_times(&prometheus);

    let mut shown = show(&prometheus, since);
    let waited = shown.remove("Since the last success").unwrap()[""];
    assert!((1.0..=(now().as_second() - since) as f64).contains(&waited), "{waited}");
    let expected: [(&str, &[(&str, f64)]); 16] = [
        ("Runs", &[("", 4.0)]),
        ("Objects deleted", &[("", 6.0)]),
        ("Storage freed", &[("", 500.0 * GIB)]),
        ("GPUs freed", &[("", 8.0)]),
        ("CPUs freed", &[("", 3.0)]),
        ("Memory freed", &[("", 4.0 * GIB)]),
        ("Deleted over time", &[("test/jobs", 2.0), ("test/pods", 2.0), ("test/servers", 2.0)]),
        ("Deleted by kind", &[("Job", 1.0), ("PersistentVolumeClaim", 1.0), ("Pod", 4.0)]),
        ("Deleted by namespace", &[("data", 4.0), ("ml", 2.0)]),
        ("Storage freed by namespace", &[("data", 500.0 * GIB)]),
        ("GPUs freed by namespace", &[("ml", 8.0)]),
        ("On notice by namespace", &[("ml", 1.0)]),
        ("On notice over time", &[("on notice", 1.0)]),
        ("Stuck by namespace", &[("ml: terminating", 1.0)]),
        ("Kept by reason", &[("MarkedKeep", 1.0), ("NoticePending", 1.0), ("Terminating", 1.0)]),
        ("Left for the next run", &[("", 1.0)]),
    ];
    let owned = |series: &[(&str, f64)]| series.iter().map(|(legend, value)| ((*legend).to_owned(), *value)).collect();
    assert_eq!(shown, Shown::from(expected.map(|(title, series)| (title.to_owned(), owned(series)))));

    let variables = dashboard()["templating"]["list"].take();
    let jobs = items(&variables).iter().find(|variable| variable["name"] == "job").unwrap();
    let arguments = text(&jobs["query"]).trim_start_matches("label_values(").trim_end_matches(')');
    let (metric, label) = arguments.split_once(", ").unwrap();
    assert_eq!(prometheus.ask(&format!("label/{label}/values"), &[("match[]", metric)]), json!(["kube-gc"]));
}
