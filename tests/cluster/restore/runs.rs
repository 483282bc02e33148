//! All that one run deleted.

use testbed::proxy::{Reply, Verb};

use super::*;
use crate::faults::proxy;

fn id_of(report: &Report) -> &str {
    report.json["run"].as_str().unwrap()
}

#[test]
fn a_run_is_listed_and_restored_whole_and_no_other_with_it() {
    let site = Site::new();
    site.ns.seed([config_map("earlier")]);
    let first = site.sweep("ConfigMap");
    site.ns.seed([config_map("a"), service("b")]);
    // Ids sort by the second.
    std::thread::sleep(std::time::Duration::from_secs(1));
    let second = site.sweep("ConfigMap, Service");
    site.sweep("ConfigMap");
    let offline = |arguments: &str| kube_gc(arguments).arg("--archive").arg(site.archive.path()).succeeds();

    let runs =
        [format!("{}  testbed  1 ConfigMap, 1 Service\n{}  testbed  1 ConfigMap\n", id_of(&second), id_of(&first))];
    assert_says(&offline("restore --list"), &[&runs[0], "2 runs"]);
    assert_says(
        &offline(&format!("restore --list --run {}", id_of(&first))),
        &["ConfigMap/earlier", "1 can be restored"],
    );
    assert_says(&offline("why cm/a"), &[id_of(&second)]);

    site.restore("--run last").succeeds();
    assert_eq!(site.ns.contents(), set(["ConfigMap/a", "Service/b"]));
    site.restore("--run unheard-of").exits(1).complains("nothing from the run");
}

#[test]
fn what_a_run_deleted_with_an_earlier_runs_copy_counts_as_its_own() {
    let site = Site::new();
    site.ns.seed([config_map("stubborn"), config_map("easy")]);
    let proxy =
        proxy(
            |request| {
                if request.is(Verb::Delete, "configmaps/stubborn") { Reply::forbidden() } else { request.forward() }
            },
        );
    let first = site.run("ConfigMap").kubeconfig(proxy.kubeconfig()).exits(1).report();
    let second = site.sweep("ConfigMap");

    site.restore("--run").arg(id_of(&first)).succeeds();
    assert_eq!(site.ns.contents(), set(["ConfigMap/easy"]));
    site.restore("--run").arg(id_of(&second)).succeeds();
    assert_eq!(site.ns.contents(), set(["ConfigMap/easy", "ConfigMap/stubborn"]));
}

#[test]
fn a_run_that_left_no_list_is_found_by_its_records() {
    let site = Site::new();
    site.ns.seed([config_map("a")]);
    let report = site.sweep("ConfigMap");
    std::fs::remove_dir_all(site.archive.join("_runs")).unwrap();

    site.restore("--run").arg(id_of(&report)).succeeds();

    assert_eq!(site.ns.contents(), set(["ConfigMap/a"]));
}

#[test]
fn what_was_not_archived_is_named_and_the_rest_comes_back() {
    let site = Site::new();
    site.ns.seed([config_map("stored"), config_map("unstored")]);
    let rule = |name, archive| {
        format!(
            "{{name: {name}, match: {{kinds: [ConfigMap], names: [{name}]}}, ttlAfterCreation: 1d, archive: {archive}}}"
        )
    };
    site.kube_gc("run --yes")
        .spec(&format!("collect: [{}, {}]", rule("stored", true), rule("unstored", false)))
        .succeeds();

    let offers_to_restore = |filter| site.kube_gc(filter).succeeds().stdout.contains("kube-gc restore");
    assert_eq!(["history --run last", "history --rule */unstored"].map(offers_to_restore), [true, false]);
    assert_says(
        &site.restore("--run last").exits(1),
        &["ConfigMap/unstored", "the archive has no copy", "1 created, 1 not restored"],
    );

    assert_eq!(site.ns.contents(), set(["ConfigMap/stored"]));
}
