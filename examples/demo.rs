//! `cargo run --example demo`: kube-gc at work on a throwaway control plane. It needs no cluster,
//! and never looks at your kubeconfig.

mod shared;

use std::io::IsTerminal;
use std::path::PathBuf;

use anstream::println;
use anstyle::{AnsiColor, Style};
use serde_json::Value;
use testbed::*;

const HEADING: Style = AnsiColor::Cyan.on_default().bold();
const COMMAND: Style = Style::new().bold();
const ASIDE: Style = Style::new().dimmed();

const REPORT_LOG: &str = "\
INFO report: reading 31 days of orders
WARN report: skipped 12 rows with no currency
INFO report: wrote 48,210 rows to monthly_sales
";

const NOTIFICATIONS: &str = "\
apiVersion: kube-gc/v1
kind: Notifications
spec:
  cluster: demo
  targets:
    - {name: web-team, format: slack, urlFromFile: webhook.url, namespaces: {include: [web]}}
";

fn main() {
    let binary = shared::build_kube_gc();

    heading("Starting etcd, kube-apiserver and kube-controller-manager");
    let plane = ControlPlane::start(Options { crds: SHARED_CRDS.map(crd).into(), ..Options::default() });
    println!("Kubernetes {} is at {}.", kubernetes_version(), plane.url());
    let kubelet = Kubelet::start(&plane);
    println!("No pod really runs: a stand-in kubelet serves their logs.");
    let demo = Demo { binary, plane };

    heading("Filling it with what a few workloads leave behind");
    fill(&demo.plane, &kubelet);

    heading("How much garbage is there, and whose is it?");
    demo.kube_gc("survey");

    heading("What would go, and what is held back?");
    demo.kube_gc("plan");

    heading("Why is this failed executor still here after two days?");
    demo.kube_gc("why pod/stream-exec-1 -n spark");

    heading("Sweeping, with an archive");
    demo.totals_of("run -p builtin:default --archive ./archive --yes --wait --quiet");

    heading("Where did report-driver go?");
    demo.kube_gc("why pod/report-driver -n spark --archive ./archive");

    heading("The pod is gone, and its log is not");
    demo.kube_gc("logs report-driver -n spark --archive ./archive");

    warn_first(&demo);

    println!("\n{ASIDE}The control plane stops with this program. To survey your own cluster,");
    println!("which only reads: cargo run -- survey{ASIDE:#}");
}

/// A rule with `notice` meets a team's overdue ConfigMaps.
fn warn_first(demo: &Demo) {
    let plane = &demo.plane;
    let chat = Receiver::start();
    let web = plane.namespace_named("web");
    web.seed(["feature-flags", "load-test", "old-banner"].map(|name| config_map(name).label("purpose", "scratch")));
    plane.scratch.write("scratch.yaml", include_str!("../deploy/overlays/notify/policies/scratch.yaml"));
    plane.scratch.write("notify.yaml", NOTIFICATIONS);
    plane.scratch.write("webhook.url", chat.url());
    let sweep = "run -p scratch.yaml --notify notify.yaml --archive ./archive --yes --quiet";

    heading("A new rule with notice: 2d meets three overdue ConfigMaps, and deletes none");
    demo.totals_of(sweep);
    println!("\n{ASIDE}The team's chat, here a server on loopback, gets one message:{ASIDE:#}\n");
    chat.only_slack_text().lines().for_each(|line| println!("  {line}"));

    heading("A tenant sees the same with kubectl, and keeps one");
    demo.kubectl("get configmaps -n web -l kube-gc/notice -o name");
    demo.kubectl("annotate -n web configmaps/feature-flags kube-gc/keep=true");

    heading("Two days later (the demo moves the objects' times back), the rest go");
    web.age("2d 1m");
    demo.totals_of(sweep);

    heading("Someone wants one back");
    demo.kube_gc("restore configmap/old-banner -n web --archive ./archive --yes");
}

struct Demo {
    binary: PathBuf,
    plane: ControlPlane,
}

impl Demo {
    /// Shows a command, runs it, and shows what it printed.
    fn kube_gc(&self, arguments: &str) {
        println!("{COMMAND}$ kube-gc {arguments}{COMMAND:#}");
        println!("{}", self.output_of(arguments).trim_end());
    }

    fn kubectl(&self, arguments: &str) {
        println!("{COMMAND}$ kubectl {arguments}{COMMAND:#}");
        println!("{}", self.plane.kubectl().words(arguments).succeeds().stdout.trim_end());
    }

    /// For a report that would only repeat the plan.
    fn totals_of(&self, arguments: &str) {
        println!("{COMMAND}$ kube-gc {arguments} | tail -n 1{COMMAND:#}");
        println!("{}", self.output_of(arguments).lines().last().unwrap_or_default());
    }

    fn output_of(&self, arguments: &str) -> String {
        let mut command = Invocation::new(&self.binary).words(arguments).on(&self.plane);
        command = command.configure(|command| _ = command.current_dir(self.plane.scratch.path()));
        if std::io::stdout().is_terminal() {
            command = command.words("--color always");
        }
        command.succeeds().stdout
    }
}

fn fill(plane: &ControlPlane, kubelet: &Kubelet) {
    let [spark, ml, ci] = ["spark", "ml", "ci"].map(|name| plane.namespace_named(name));
    let add = |namespace: &TestNamespace, what: &str, objects: Vec<Value>| {
        println!("{:<6} {what}", namespace.name);
        namespace.seed(objects);
    };
    let finished = |since| move |run: Value| run.succeeded(ago(since));

    let mut stream = spark_application("stream", Status::running);
    stream[1] = stream[1].take().failed(ago("2d"));
    add(&spark, "stream, an application that is running and has lost an executor", stream);
    let etl = spark_application("etl", finished("20m"));
    add(&spark, "etl, which finished 20 minutes ago", etl);
    let report = spark_application("report", finished("8d")).into_iter().map(|it| kubelet.host(it)).collect();
    kubelet.serve("report-driver/spark-kubernetes-driver", Log::text(REPORT_LOG));
    add(&spark, "report, which finished 8 days ago", report);

    add(&spark, "3 claims that nothing mounts", (1..=3).map(|n| bound_claim(&format!("shuffle-{n}"), "2Ti")).collect());

    let mnist = tf_job("mnist", finished("9d"))
        .into_iter()
        .map(|it| {
            shared::with_gpus_while_it_runs(if it["status"]["phase"] == "Running" { kubelet.host(it) } else { it }, 8)
        })
        .collect();
    kubelet.serve("mnist-ps-0/main", Log::text("serving parameters\n"));
    add(&ml, "mnist, a TFJob that ended 9 days ago; its parameter server still runs", mnist);

    let builds = (1..=40).flat_map(|n| job_with_pod(&format!("build-{n}"), finished("2d")));
    add(&ci, "40 build Jobs that succeeded 2 days ago", builds.collect());
    let flaky = job_with_pod("flaky-test", |run| run.failed(ago("2d")));
    add(&ci, "flaky-test, a Job that failed 2 days ago", flaky);
    let evidence = pod("evidence").annotation("kube-gc/keep", "true").failed(ago("30d"));
    add(&ci, "evidence, an old failed pod that is marked kube-gc/keep", vec![evidence]);
}

fn heading(text: &str) {
    println!("\n{HEADING}== {text}{HEADING:#}\n");
}
