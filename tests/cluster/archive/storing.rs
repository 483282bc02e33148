//! What `run --archive` stores, and where.

use super::*;

#[test]
fn stores_an_object_and_all_that_goes_with_it() {
    let site = Site::new();
    site.seed(spark_application("etl", done));
    site.seed([pod("busy").running()]);
    let driver = site.ns.get("Pod/etl-driver");
    let spec = "collect:
- {name: drivers, match: {kinds: [Pod], selector: spark-role=driver}, ttlAfterFinished: 1h}";

    let report = site.sweep(spec, 0);

    site.ns.settles_on(["Pod/busy"]);
    let expected = stored([
        ("pods/etl-driver", &["spark-kubernetes-driver"]),
        ("pods/etl-exec-1", &["spark-kubernetes-executor"]),
        ("services/etl-svc", &[]),
        ("configmaps/etl-conf", &[]),
        ("secrets/etl-keytab", &[]),
    ]);
    assert_eq!(site.layout(), expected);
    assert_eq!(site.json("pods/etl-driver/manifest.json"), driver);
    assert_eq!(
        site.text("pods/etl-exec-1/spark-kubernetes-executor.log.gz"),
        "log of etl-exec-1/spark-kubernetes-executor\n"
    );
    for (folder, id, reason) in
        [("pods/etl-driver", "Pod/etl-driver", "TTLAfterFinished"), ("pods/etl-exec-1", "Pod/etl-exec-1", "WithOwner")]
    {
        let verdict = json!({"reason": reason, "rule": "test/drivers", "message": report.object(id)["message"]});
        assert_eq!(site.json(&format!("{folder}/record.json"))["verdict"], verdict);
    }
}

#[test]
fn stores_every_container_and_the_previous_run() {
    let site = Site::new();
    site.seed([restarted_pod("crashy")]);
    site.kubelet.serve("crashy/sidecar", Log::text(""));

    assert_eq!(site.sweep(FINISHED, 0).results(), map([("Pod/crashy", "deleted")]));

    assert_eq!(site.layout(), stored([("pods/crashy", &["main", "main.previous", "sidecar", "setup"])]));
    assert_eq!(site.text("pods/crashy/main.log.gz"), "log of crashy/main\n");
    assert_eq!(site.text("pods/crashy/main.previous.log.gz"), "log of crashy/main/previous\n");
    assert_eq!(site.text("pods/crashy/setup.log.gz"), "log of crashy/setup\n");
    assert_eq!(site.text("pods/crashy/sidecar.log.gz"), "");
}

#[test]
fn stores_a_log_of_several_parts_whole() {
    let site = Site::new();
    site.seed([done(pod("chatty"))]);
    site.kubelet.serve("chatty/main", Log::Generated(LINES_FOR_TWO_PARTS));

    site.sweep(FINISHED, 0);

    assert_eq!(site.layout(), stored([("pods/chatty", &["main"])]));
    assert!(site.text("pods/chatty/main.log.gz") == generated_log(LINES_FOR_TWO_PARTS));
}

#[test]
fn records_logs_that_can_never_be_had_and_deletes_their_pods() {
    let site = Site::new();
    let mut unstarted = pod("unstarted").failed(ago("2d"));
    unstarted["status"]["containerStatuses"][0]["state"] = json!({"waiting": {"reason": "PodInitializing"}});
    site.seed([unstarted, done(pod("dropped")), done(pod("forgotten")), pod("evicted").evicted(ago("2d"))]);
    site.ns.seed([done(pod("nodeless")).with(json!({"spec": {"nodeName": "removed"}})), done(pod("unscheduled"))]);
    let unavailable = r#"container "main" in pod "evicted" is not available"#;
    site.kubelet.serve("dropped/main", Log::Dropped);
    site.kubelet.serve("forgotten/main", Log::Refused(404, r#"pod "forgotten" does not exist"#.into()));
    site.kubelet.serve("evicted/main", Log::Refused(400, unavailable.into()));

    site.sweep(FINISHED, 0);

    assert_eq!(site.ns.contents(), NOTHING);
    for (pod, why) in [
        ("unstarted", "the container never started"),
        ("dropped", "the kubelet has dropped it"),
        ("forgotten", "the kubelet has dropped it"),
        ("evicted", "the kubelet has dropped it"),
        ("nodeless", "its node is gone"),
        ("unscheduled", "the pod was never scheduled"),
    ] {
        let logs = json!([{"container": "main", "previous": false, "missing": why}]);
        assert_eq!(site.json(&format!("pods/{pod}/record.json"))["logs"], logs, "{pod}");
        site.offline("logs").arg(pod).exits(1).complains(why);
    }
}

#[test]
fn a_rule_with_archive_false_stores_nothing_and_asks_no_kubelet() {
    let site = Site::new();
    site.seed(job_with_pod("noisy", done));
    site.seed([done(pod("wanted"))]);
    let spec = "collect:
- {name: jobs, match: {kinds: [Job]}, ttlAfterFinished: 1h, archive: false}
- {name: pods, match: {kinds: [Pod], ownerKinds: []}, ttlAfterFinished: 1h}";

    site.sweep(spec, 0);

    assert_eq!(site.ns.contents(), NOTHING);
    assert_eq!(site.layout(), stored([("pods/wanted", &["main"])]));
    assert_eq!(set(site.kubelet.requests()), set(["wanted/main"]));
}

#[test]
fn an_owner_with_archive_false_does_not_speak_for_what_is_due_by_another_rule() {
    let site = Site::new();
    let top = job("top").succeeded(ago("3d"));
    let middle = done(job("middle").owned_by(&top));
    site.seed([top.clone(), done(pod("due").owned_by(&top)), middle.clone(), done(pod("leaf").owned_by(&middle))]);
    let spec = "collect:
- {name: tops, match: {kinds: [Job], names: [top]}, ttlAfterFinished: 1h, archive: false}
- {name: others, match: {kinds: [Job, Pod], names: [middle, due]}, ttlAfterFinished: 1h}";

    for _ in 0..2 {
        site.kube_gc("run --yes --wait --max-deletions 1").spec(spec).succeeds();
    }

    assert_eq!(site.ns.contents(), NOTHING);
    assert_eq!(site.layout(), stored([("pods/due", &["main"]), ("jobs.batch/middle", &[]), ("pods/leaf", &["main"])]));
}

#[test]
fn a_run_with_archive_false_is_not_stored_with_its_owner() {
    let site = Site::new();
    let top = done(job("top"));
    let middle = done(job("middle").owned_by(&top));
    site.seed([top, middle.clone(), done(pod("leaf").owned_by(&middle))]);
    let spec = "collect:
- {name: tops, match: {kinds: [Job], names: [top]}, ttlAfterFinished: 1h}
- {name: others, match: {kinds: [Job], names: [middle]}, ttlAfterFinished: 1h, archive: false}";

    site.sweep(spec, 0);

    assert_eq!((site.ns.contents(), site.layout()), (NOTHING, stored([("jobs.batch/top", &[])])));
}

#[test]
fn a_dry_run_stores_nothing() {
    let site = Site::new();
    site.seed([done(pod("old"))]);

    for mode in ["client", "server"] {
        site.kube_gc(&format!("run --dry-run={mode}")).spec(FINISHED).succeeds();
    }

    assert!(!site.folder().exists());
    assert_eq!(set(site.kubelet.requests()), NOTHING);
}

#[test]
fn never_stores_or_prints_a_secrets_data_or_last_applied() {
    let site = Site::new();
    let applied = r#"{"stringData":{"password":"hunter2"}}"#;
    let token = |name| {
        secret(name)
            .annotation("kubectl.kubernetes.io/last-applied-configuration", applied)
            .annotation("example.org/copy", applied)
            .annotation("openshift.io/token-secret.value", &"hunter2".repeat(20))
            .annotation("team", "data")
    };
    let owner = done(pod("owner"));
    site.seed([owner.clone(), token("owned").owned_by(&owner), token("loose")]);
    let spec = "collect:
- {name: pods, match: {kinds: [Pod]}, ttlAfterFinished: 1h}
- {name: secrets, match: {kinds: [Secret], names: [loose]}, ttlAfterCreation: 1h}";

    let run = site.kube_gc("run --yes --wait -v -o json").spec(spec).succeeds();

    assert_eq!(site.layout(), stored([("pods/owner", &["main"]), ("secrets/owned", &[]), ("secrets/loose", &[])]));
    for name in ["owned", "loose"] {
        let manifest = site.json(&format!("secrets/{name}/manifest.json"));
        assert_eq!(set(manifest.as_object().unwrap().keys()), set(["apiVersion", "kind", "metadata"]));
        let values = manifest["metadata"]["annotations"].as_object().unwrap().values();
        assert_eq!(Vec::from_iter(values), ["(not stored)"; 4]);
    }
    let files = site.files().into_iter().map(|(name, bytes)| unzipped(&name, &bytes));
    for text in files.chain([run.stdout, run.stderr]) {
        assert!(!text.contains("hunter2") && !text.contains("aHVudGVyMg"), "{text}");
    }
}

#[test]
fn a_name_that_is_used_again_overwrites_nothing() {
    let site = Site::new();
    let [first, second] = [done(pod("nightly")), done(pod("nightly"))];
    let archive = |pod: &Value, log| {
        site.seed([pod.clone()]);
        site.kubelet.serve("nightly/main", Log::text(log));
        site.sweep(FINISHED, 0);
        site.files()
    };

    let before = archive(&first, "Monday\n");
    let after = archive(&second, "Tuesday\n");

    assert!(before.iter().all(|(path, bytes)| after.get(path) == Some(bytes)));
    assert_eq!(after.len(), before.len() + 3);
    let uid = first["metadata"]["uid"].as_str().unwrap();
    assert_eq!(site.offline("logs nightly").succeeds().complains(uid).stdout, "Tuesday\n");
    assert_eq!(site.offline("logs nightly").args(["--uid", uid]).succeeds().stdout, "Monday\n");
}

/// RBAC's kinds take almost any name that has no slash.
#[test]
fn no_name_leads_outside_the_archive() {
    let site = Site::new();
    let long = ":".repeat(250);
    let names = ["...", r"..\..\outside", "~root", "a b#1?c,d=e", "é", "record.json", &long];
    site.seed(names.map(|name| object("rbac.authorization.k8s.io/v1", "Role", name)));

    let report = site.sweep("collect: [{name: roles, match: {kinds: [Role], where: 'true'}, ttlAfterCreation: 1h}]", 0);

    assert_eq!(report.results(), each(names.map(|name| format!("Role/{name}")), "deleted"));
    let cut = "=3A".repeat(85);
    let folders = ["=2E..", "=2E.=5C..=5Coutside", "=7Eroot", "a=20b=231=3Fc=2Cd=3De", "=C3=A9", "record.json", &cut];
    let folders = folders.map(|name| format!("roles.rbac.authorization.k8s.io/{name}"));
    assert_eq!(site.layout(), stored(folders.each_ref().map(|folder| (&**folder, &[][..]))));
    assert_eq!(files_in(site.scratch.path()).len(), files_in(&site.folder()).len());
    for name in names {
        let story = site.offline("why role").arg(name).succeeds().stdout;
        assert!(story.contains(&format!("/{name} was archived")), "{story}");
    }
}

#[test]
fn what_rbac_prints_is_enough_with_archive_and_not_without() {
    let site = Site::new();
    let plane = site.ns.plane;
    let home = &site.ns.name;
    site.seed(spark_application("etl", |pod| pod.succeeded(ago("30d"))));
    let everything = site.ns.contents();
    let run_as = |name: &str, flags: &str| {
        let account = plane.service_account(home, name);
        let rbac = format!("rbac -p builtin:spark -n {home} --service-account {home}/{name} --name {home}-{name}");
        let manifests = kube_gc(&rbac).words(flags).succeeds().stdout;
        plane.kubectl().words("apply -f -").stdin(manifests).succeeds();
        // The authorizer learns of roles and bindings in order: once later ones hold, so do these.
        for (scope, nothing) in [(None, "a.example.org"), (Some(&**home), "b.example.org")] {
            plane.grant(&account, scope, &["get"], &[nothing]);
        }
        site.kube_gc("run --yes --wait -p builtin:spark").kubeconfig(plane.kubeconfig_for(&account))
    };

    run_as("plain", "").exits(1).complains("rbac --archive");
    assert!(site.ns.contents().is_superset(&set(["Pod/etl-driver", "Pod/etl-exec-1"])));

    run_as("archiver", "--archive").succeeds();
    assert_eq!(site.ns.contents(), NOTHING);
    assert_eq!(site.layout().iter().filter(|file| file.ends_with("record.json")).count(), everything.len());
}
