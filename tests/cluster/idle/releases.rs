use testbed::proxy::{Request, Verb};

use super::*;
use crate::faults::proxy;
use crate::rbac::install_for;

#[test]
fn leaves_what_helm_uninstall_leaves_of_a_twin_with_only_the_printed_rights() {
    let plane = plane_with_workloads();
    let ns = plane.namespace_named("shared");
    for release in ["pr-idle", "twin", "pr-busy"] {
        deploy(&ns, release, "--set legacy=true");
        deploy(&ns, release, "--set greeting=hi,clusterRole=true");
    }
    deploy(&ns, "pr-hooked", "--set deleteHook=true");
    deploy(&ns, "pr-claim", "--set cache=true");
    age_records(&ns, "4d");
    deploy(&ns, "pr-busy", "--set greeting=ho,clusterRole=true");
    wait_until("the pods run", || named(&ns, "pr-idle").iter().filter(|id| id.starts_with("Pod/")).count() == 3);
    let others = || {
        ["pr-busy", "pr-hooked", "pr-claim"].map(|it| {
            set(named(&ns, it).into_iter().filter(|id| !id.starts_with("Pod/") && !id.starts_with("ReplicaSet/")))
        })
    };
    let before = others();
    let spec = idle_releases("members: [default, ClusterRole, ClusterRoleBinding]");

    let tenant = kube_gc("plan -o json").spec(&spec).inside(&ns).succeeds().report().within(&ns);
    assert_eq!(tenant.keep_reasons()["Release/pr-idle"], "Cascade");
    let kubeconfig = install_for(&ns, "releases", kube_gc("rbac").spec(&spec));
    let full = kube_gc("plan -o json").spec(&spec).kubeconfig(&kubeconfig).succeeds().report().within(&ns);
    let report = kube_gc("run --yes --lean -o json").spec(&spec).kubeconfig(kubeconfig).succeeds().report().within(&ns);
    plane.helm().words("uninstall twin --no-hooks").inside(&ns).succeeds();

    assert_eq!(report.deletes(), full.deletes());
    let kept = [("Release/pr-busy", "NotDue"), ("Release/pr-hooked", "DeleteHooks"), ("Release/pr-claim", "Cascade")];
    assert_eq!(report.keep_reasons(), map(kept));
    let left = |release: &str| {
        let cluster_scoped =
            plane.ids(&["ClusterRole", "ClusterRoleBinding"]).into_iter().filter(|id| id.contains(release));
        set(named(&ns, release).into_iter().chain(cluster_scoped).map(|id| id.replace(release, "x")))
    };
    let expected = set(["ConfigMap/x-hook", "ConfigMap/x-legacy", "PersistentVolumeClaim/x-data"]);
    wait_until("Kubernetes has removed the dependents of both", || {
        left("twin") == expected && left("pr-idle") == expected
    });
    assert_eq!(others(), before);
}

#[test]
fn reads_the_body_only_of_a_release_that_would_go_and_deletes_the_newest_record_last() {
    let ns = ControlPlane::shared().namespace("releases");
    for greeting in ["a", "b", "c"] {
        deploy(&ns, "pr-1", &format!("--set greeting={greeting}"));
    }
    age_records(&ns, "4d");
    deploy(&ns, "pr-2", "");
    let proxy = proxy(Request::forward);
    run(&ns, &idle_releases("")).arg("--lean").kubeconfig(proxy.kubeconfig()).succeeds();

    let requests = proxy.requests();
    let asks_for_data =
        |it: &&Request| it.resource == "secrets" && !it.headers["accept"].to_str().unwrap().contains("PartialObject");
    assert_eq!(
        Vec::from_iter(requests.iter().filter(asks_for_data).map(Request::target)),
        ["secrets/sh.helm.release.v1.pr-1.v3"]
    );
    let deleted = Vec::from_iter(requests.iter().filter(|it| it.verb == Verb::Delete).map(Request::target));
    assert_eq!(
        deleted[deleted.len() - 3..],
        [2, 1, 3].map(|revision| format!("secrets/sh.helm.release.v1.pr-1.v{revision}"))
    );
    let place = |target: &str| deleted.iter().position(|it| it == target).unwrap();
    assert!(place("deployments/pr-1-web") < place("configmaps/pr-1-settings"));
    assert_eq!(named(&ns, "pr-1"), leftovers("pr-1"));
}

#[test]
fn an_upgrade_ends_a_notice_and_the_printed_command_keeps_a_release_across_upgrades() {
    let ns = ControlPlane::shared().namespace("releases");
    let spec = idle_releases("notice: 1d");
    let sweep = || run(&ns, &spec).succeeds().report().within(&ns);
    deploy(&ns, "pr-1", "");
    age_records(&ns, "4d");
    assert_eq!(sweep().keep_reasons(), map([("Release/pr-1", "NoticePending")]));
    assert_eq!(ns.get("Secret/sh.helm.release.v1.pr-1.v1")["metadata"]["labels"]["kube-gc/notice"], "pending");

    deploy(&ns, "pr-1", "--set greeting=hi");
    assert_eq!(sweep().keep_reasons(), map([("Release/pr-1", "NotDue")]));
    assert!(ns.get("Secret/sh.helm.release.v1.pr-1.v2")["metadata"]["labels"]["kube-gc/notice"].is_null());

    deploy(&ns, "pr-2", "");
    age_records(&ns, "4d");
    assert_eq!(sweep().keep_reasons(), each(["Release/pr-1", "Release/pr-2"], "NoticePending"));
    let why = kube_gc("why release/pr-2").spec(&spec).inside(&ns).succeeds().stdout;
    let keep = format!("create configmap -n {} kube-gc.keep.pr-2", ns.name);
    assert!(why.split_whitespace().collect::<Vec<_>>().join(" ").contains(&format!("kubectl {keep}")), "{why}");
    ns.plane.kubectl().words(&keep).succeeds();
    deploy(&ns, "pr-2", "--set greeting=hi");
    age_records(&ns, "4d");
    assert_eq!(sweep().keep_reasons(), map([("Release/pr-2", "MarkedKeep")]));
    assert_eq!(named(&ns, "pr-1"), leftovers("pr-1"));
}

#[test]
fn archives_no_values_and_restores_the_members_for_helm_to_adopt() {
    for driver in ["secret", "configmap"] {
        let ns = ControlPlane::shared().namespace("releases");
        let archive = Scratch::new();
        let helm = |arguments: &str| {
            ns.plane.helm_deploying(arguments).arg(CHART).env("HELM_DRIVER", driver).inside(&ns).succeeds()
        };
        helm("install pr-1");
        helm("upgrade pr-1");
        age_records(&ns, "4d");
        let outcome = run(&ns, &idle_releases("")).arg("--archive").arg(archive.join("a")).succeeds();
        assert_eq!(named(&ns, "pr-1"), leftovers("pr-1"));

        let stored = Invocation::new("/usr/bin/env").words("grep -rh .").arg(archive.join("a")).succeeds().stdout;
        // The value, plain and as a Secret holds it, and the start of a packed body in both kinds of record.
        for secret in ["s3cr3t-value", "czNjcjN0LXZhbHVl", "H4sI", "SDRzSU"] {
            assert!(![&stored, &outcome.stdout, &outcome.stderr].iter().any(|text| text.contains(secret)), "{secret}");
        }

        let restored =
            kube_gc("restore release/pr-1 --yes --archive").arg(archive.join("a")).inside(&ns).exits(1).stdout;
        assert!(
            restored.contains("values and history are archived only with --encrypt-to")
                && restored.contains("Secret/pr-1-keys"),
            "{restored}"
        );
        let members = [
            "Deployment/pr-1-web",
            "StatefulSet/pr-1-db",
            "Service/pr-1",
            "ServiceAccount/pr-1",
            "Ingress/pr-1",
            "ConfigMap/pr-1-settings",
        ];
        assert_eq!(named(&ns, "pr-1"), &leftovers("pr-1") | &set(members));
        helm("upgrade --install pr-1 --force-conflicts");
    }
}

#[test]
fn an_encrypted_release_comes_back_for_helm_to_list_read_and_roll_back() {
    let ns = ControlPlane::shared().namespace("undo");
    let key = AgeKey::generate();
    let archive = Scratch::new();
    deploy(&ns, "pr-1", "--set greeting=first");
    deploy(&ns, "pr-1", "--set greeting=second");
    age_records(&ns, "4d");
    let whole = named(&ns, "pr-1");
    run(&ns, &idle_releases("")).arg("--archive").arg(archive.path()).args(["--encrypt-to", &key.public]).succeeds();
    assert_eq!(named(&ns, "pr-1"), leftovers("pr-1"));

    kube_gc("restore --yes release/pr-1 --archive")
        .arg(archive.path())
        .arg("--identity")
        .arg(&key.file)
        .inside(&ns)
        .succeeds();

    let helm = |words| ns.plane.helm().words(words).inside(&ns).succeeds().stdout;
    assert_eq!((named(&ns, "pr-1"), helm("list -q")), (whole, "pr-1\n".into()));
    assert!(helm("get values pr-1").contains("second"));
    helm("rollback pr-1 1");
    assert_eq!(ns.get("ConfigMap/pr-1-settings")["data"]["greeting"], "first");
}

#[test]
fn the_advised_keep_mark_outlasts_upgrades_rollbacks_and_pruning() {
    let ns = ControlPlane::shared().namespace("lasting");
    deploy(&ns, "pr-1", "");
    let story = kube_gc("why release/pr-1").spec(&idle_releases("")).inside(&ns).succeeds().stdout;
    ns.plane.kubectl().words(story.lines().find_map(|line| Some(line.split_once("kubectl ")?.1)).unwrap()).succeeds();
    ns.plane.helm().words("rollback pr-1 1").inside(&ns).succeeds();
    (0..3).for_each(|round| deploy(&ns, "pr-1", &format!("--history-max 2 --set greeting=v{round}")));
    age_records(&ns, "4d");

    assert_eq!(
        run(&ns, &idle_releases("")).succeeds().report().within(&ns).keep_reasons(),
        map([("Release/pr-1", "MarkedKeep")])
    );
}

#[test]
fn a_manifest_is_read_as_helm_reads_it_and_a_kept_list_keeps_what_its_items_mount() {
    let ns = ControlPlane::shared().namespace("styles");
    let chart = Scratch::new();
    chart.write("Chart.yaml", "{apiVersion: v2, name: styles, version: 1.0.0}");
    let settings =
        |name: &str, rest: &str| format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n{rest}\n");
    let styles = [
        settings("pr-1-brackets", "  finalizers: [\n  ]\ndata: {\na: b\n}"),
        settings("pr-1-quotes", "data:\n  a: \"one\ntwo\"\n  b: 'one\ntwo'"),
        settings("overruled", "  name: pr-1-last-wins"),
        settings("pr-1-block", "data:\n  a: |\n    text"),
        "---\n{apiVersion: v1, kind: Secret, metadata: {name: pr-1-keys}}\n".into(),
    ];
    chart.write("templates/styles.yaml", styles.concat());
    let install = || {
        ns.plane.helm_deploying("upgrade --install pr-1").arg(chart.path()).inside(&ns).succeeds();
        age_records(&ns, "4d");
        kube_gc("plan -o json").spec(&idle_releases("")).inside(&ns).succeeds().report().within(&ns)
    };
    let members = ["brackets", "quotes", "last-wins", "block"].map(|name| format!("ConfigMap/pr-1-{name}"));
    assert_eq!(install().deletes(), set(members.into_iter().chain(["Secret/pr-1-keys".into(), "Release/pr-1".into()])));

    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: kept}, spec: {containers: [{name: c, image: x}], volumes: [{name: v, secret: {secretName: pr-1-keys}}]}}";
    chart.write("templates/list.yaml", format!("{{apiVersion: v1, kind: List, metadata: {{annotations: {{helm.sh/resource-policy: keep}}}}, items: [{pod}]}}"));
    assert_eq!(install().keep_reasons(), map([("Release/pr-1", "Cascade")]));
}

#[test]
fn last_ranks_releases_by_their_last_deploy_and_why_names_the_rule_that_matches_a_record() {
    let ns = ControlPlane::shared().namespace("ranked");
    for release in ["pr-1", "pr-2", "pr-1"] {
        deploy(&ns, release, "");
        age_records(&ns, "4d");
    }
    let spec = idle_releases("")
        .replace("}]", "}, {name: records, match: {kinds: [Secret], selector: owner=helm}, ttlAfterCreation: 400d}]")
        + "\npreserve: [{name: newest, match: {kinds: [Release.helm.sh]}, last: {count: 1, per: [namespace]}}]";

    let report = kube_gc("plan -o json").spec(&spec).inside(&ns).succeeds().report().within(&ns);
    let story = kube_gc("why secret/sh.helm.release.v1.pr-1.v2").spec(&spec).inside(&ns).succeeds().stdout;

    assert_eq!(
        ["Release/pr-1", "Release/pr-2"].map(|id| report.object(id)["reason"].clone()),
        ["Preserved", "TTLAfter"]
    );
    assert!(
        story.contains("test/records") && story.contains("Release/pr-1") && !story.contains("no collect rule"),
        "{story}"
    );
}
