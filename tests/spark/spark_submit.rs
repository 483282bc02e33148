//! Runs the real spark-submit against a test control plane, with nothing of the ambient environment.

use std::env;
use std::path::PathBuf;

use testbed::{Invocation, Scratch, TestNamespace, Tool};

const SPARK: &str = "4.1.2";
const JAVA: &str = "17";

/// Submits an application in cluster mode, and returns once its objects exist.
/// Each setting is a `key=value` for `--conf`.
#[track_caller]
pub fn spark_submit(ns: &TestNamespace, settings: &[&str]) {
    let home = Scratch::new();
    isolated_spark_submit(&home)
        .on(ns.plane)
        .args(["--master", &format!("k8s://{}", ns.plane.url())])
        .words("--deploy-mode cluster --name etl --class example.Etl")
        .args(["--conf", &format!("spark.kubernetes.namespace={}", ns.name)])
        .words("--conf spark.kubernetes.container.image=example")
        .words("--conf spark.kubernetes.submission.waitAppCompletion=false")
        .args(settings.iter().flat_map(|setting| ["--conf", setting]))
        // `local:` means inside the image, so spark-submit neither fetches nor uploads the jar.
        .arg("local:///opt/etl.jar")
        .succeeds();
}

fn isolated_spark_submit(home: &Scratch) -> Invocation {
    let spark_submit = real_path(Tool::conda("spark-submit", "pyspark").version(SPARK));
    let java = real_path(Tool::conda("java", "openjdk").version(JAVA));
    // spark-submit is a shell script. It needs Java, the Python beside it, and the system's commands.
    let folders = [java.parent().unwrap(), spark_submit.parent().unwrap(), "/usr/bin".as_ref(), "/bin".as_ref()];
    let java_options = [
        // Java takes neither of these folders from the environment.
        format!("-Duser.home={}", home.path().display()),
        format!("-Djava.io.tmpdir={}", home.path().display()),
        // With a hosts file of its own, Java never asks DNS.
        format!("-Djdk.net.hosts.file={}", home.write("hosts", "127.0.0.1 localhost\n").display()),
        // It ends too soon to gain from Java's optimising compiler or its parallel collector.
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC".to_owned(),
        // When the tests themselves run in a pod, its identity stays unread.
        "-Dkubernetes.auth.tryServiceAccount=false".to_owned(),
        "-Dkubernetes.tryNamespacePath=false".to_owned(),
    ];
    Invocation::new(&spark_submit)
        .env("PATH", env::join_paths(folders).unwrap())
        .env("SPARK_LOCAL_IP", "127.0.0.1")
        .env("SPARK_SUBMIT_OPTS", java_options.join(" "))
}

/// The cache holds a link, and spark-submit looks for its other scripts beside the path it was run by.
fn real_path(tool: Tool) -> PathBuf {
    tool.path().canonicalize().unwrap()
}
