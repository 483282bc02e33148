//! `plan --from` a dump agrees with `plan` on the cluster that it came from.

use std::path::Path;
use std::{env, fs};

use serde_json::json;
use testbed::*;

use crate::{kube_gc, mixed_cluster};

fn dump_as_the_manual_says(plane: &ControlPlane, format: &str) -> Vec<u8> {
    let page = include_str!("../../docs/reading.md");
    let command = page.split("```sh\n").find(|block| block.starts_with("kubectl get ")).unwrap();
    let command = command.split_once("```").unwrap().0.replace("-o json", &format!("-o {format}"));
    let folder = Scratch::new();
    let kubectl = Tool::kubectl().path();
    let path = env::join_paths([kubectl.parent().unwrap(), Path::new("/usr/bin"), Path::new("/bin")]).unwrap();
    let shell = Invocation::new("/bin/sh").args(["-ec", &command]).env("PATH", path).on(plane);
    shell.configure(|command| _ = command.current_dir(folder.path())).succeeds();
    fs::read(folder.join("dump.json")).unwrap()
}

#[test]
fn the_manuals_dump_command_gives_the_verdicts_of_the_live_cluster() {
    let plane = mixed_cluster::plane();
    let [data, kept] = ["data", "kept"].map(|name| plane.namespace_named(name));
    mixed_cluster::fill(&data);
    mixed_cluster::fill(&kept);
    plane.seed([
        kept.itself().label("kube-gc/keep", "true"),
        pod("system").in_namespace("kube-system").succeeded(ago("2d")),
        object("v1", "ServiceAccount", "yunikorn-admin").in_namespace("data"),
        object("v1", "Namespace", "pr-1").label("environment", "preview"),
        pod("web").in_namespace("pr-1").running(),
        config_map("settings").in_namespace("pr-1"),
    ]);
    let apart = plane.namespace_named("kept-apart");
    let applied = json!({"metadata": {"managedFields": [{
        "manager": "some-tool", "operation": "Apply", "apiVersion": "batch/v1",
        "fieldsType": "FieldsV1", "fieldsV1": {"f:spec": {}},
    }]}});
    apart.seed([
        job("applied").succeeded(ago("2d")).with(applied),
        secret("named").annotation("kube-gc/ttl", "1d"),
        object("example.org/v1", "Backup", "user").with(json!({"spec": {"key": "named"}})),
    ]);
    let plan = || {
        let plan = kube_gc("plan -o json -p builtin:yunikorn -p builtin:preview-namespaces");
        plan.words(mixed_cluster::POLICIES)
    };

    let live = plan().on(&plane).succeeds().report();
    mixed_cluster::assert_judged_in_full(&live, &data);
    assert_eq!(live.keep_reasons()["Pod/kube-system/system"], "SystemNamespace");
    assert_eq!(live.keep_reasons()["Pod/kept/bulky"], "MarkedKeep");
    assert_eq!(live.delete_reasons()["Namespace/pr-1"], "TTLAfterCreation");

    assert_eq!(live.keep_reasons()["Job/kept-apart/applied"], "GitOps");
    assert_eq!(live.keep_reasons()["Secret/kept-apart/named"], "Mentioned");

    for format in ["json", "yaml"] {
        let dump = dump_as_the_manual_says(&plane, format);

        let offline = plan().words("--from - --at").arg(live.json["at"].as_str().unwrap());
        let offline = offline.stdin(dump).succeeds().report();

        assert_eq!(offline.delete_reasons(), live.delete_reasons(), "{format}");
        assert_eq!(offline.keep_reasons(), live.keep_reasons(), "{format}");
        for id in live.deletes().iter().chain(live.keep_reasons().keys()) {
            assert_eq!(offline.object(id), live.object(id), "{format}");
        }
        for part in ["rules", "thresholds", "warnings"] {
            assert_eq!(offline.json[part], live.json[part], "{format}");
        }
    }
}

/// Pods that the default policies judge in two ways, one with a log that looks like a due pod.
fn pods_with_logs() -> (TestNamespace<'static>, Kubelet) {
    let plane = ControlPlane::shared();
    let ns = plane.namespace("dump");
    let kubelet = Kubelet::start(plane);
    ns.seed([pod("old").succeeded(ago("3d")), pod("busy").running(), service("web")].map(|it| kubelet.host(it)));
    let decoy = pod("decoy").in_namespace(&ns.name).succeeded(ago("3d"));
    kubelet.serve("busy/main", Log::text(&format!("{decoy}\n")));
    (ns, kubelet)
}

fn cluster_info_dump(ns: &TestNamespace, format: &str) -> Invocation {
    ns.plane.kubectl().words("cluster-info dump --namespaces").arg(&ns.name).args(["-o", format])
}

#[test]
fn the_folder_of_cluster_info_dump_gives_the_verdicts_of_the_live_cluster() {
    let (ns, _kubelet) = pods_with_logs();
    let live = kube_gc("plan -o json").inside(&ns).succeeds().report().within(&ns);
    assert_eq!((live.deletes(), live.keep_reasons()), (set(["Pod/old"]), map([("Pod/busy", "NotFinished")])));

    for format in ["json", "yaml"] {
        let folder = Scratch::new();
        cluster_info_dump(&ns, format).arg("--output-directory").arg(folder.path()).succeeds();
        assert!(folder.join(&format!("{}/busy/logs.txt", ns.name)).exists());
        let glob = fs::read_dir(folder.join(&ns.name)).unwrap().map(|entry| entry.unwrap().path());

        for paths in [vec![folder.path().to_owned()], glob.collect()] {
            let outcome = kube_gc("plan -o json --from").args(paths).succeeds();

            assert_eq!(outcome.stderr, "", "{format}");
            let offline = outcome.report().within(&ns);
            assert_eq!(offline.delete_reasons(), live.delete_reasons(), "{format}");
            assert_eq!(offline.keep_reasons(), live.keep_reasons(), "{format}");
        }
    }
}

#[test]
fn the_single_stream_of_cluster_info_dump_is_refused_for_its_log_lines() {
    let (ns, _kubelet) = pods_with_logs();

    for format in ["json", "yaml"] {
        let stream = cluster_info_dump(&ns, format).succeeds().stdout;

        let refused = kube_gc("plan --from -").stdin(stream).exits(2);

        assert_eq!(refused.complains("log lines").complains("--output-directory").stdout, "");
    }
}
