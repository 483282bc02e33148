use crate::harness::*;

fn test(name: &str, expect: &str) -> String {
    format!(
        "apiVersion: kube-gc/v1\nkind: PolicyTest\nmetadata: {{name: {name}}}\nspec:\n  policies: [../policy.yaml]\n  objects: [../cluster.json]\n  at: {NOW}\n  expect: {{{expect}}}\n"
    )
}

fn run(tests: &str) -> Output {
    let owner = job("owner").succeeded("2h");
    let objects = [
        pod("child").succeeded("1m").owned_by(&owner),
        pod("new").succeeded("1m"),
        object("Secret", "unmatched"),
        namespace("pr-1"),
        owner,
    ];
    let policy = collect("match: {kinds: [Pod, Job]}, ttlAfterFinished: 1h")
        .collect("previews", "match: {kinds: [Namespace], names: ['pr-*']}, ttlAfterCreation: 1d");
    policy.saved().cluster(objects).file("tests/t.yaml", tests).run("test tests")
}

const ALL: &str = "Job/ns/owner, Pod/ns/child, Namespace/pr-1";

#[test]
fn passes_on_the_exact_set_and_the_right_reasons() {
    run(&test("right", &format!("delete: [{ALL}], keep: {{Pod/ns/new: NotDue, Secret/ns/unmatched: NoRule}}")))
        .exits(0)
        .says(&["right", "1 passed"]);
}

#[test]
fn fails_when_one_object_too_many_goes() {
    run(&test("short", "delete: [Job/ns/owner, Namespace/pr-1]"))
        .exits(1)
        .says(&["short", "Pod/ns/child", "expected", "WithOwner"])
        .never_says(&["Namespace/pr-1"]);
}

#[test]
fn fails_when_an_expected_object_stays_and_says_why_it_does() {
    run(&test("long", &format!("delete: [{ALL}, Pod/ns/new]"))).exits(1).says(&["Pod/ns/new", "expected", "NotDue"]);
}

#[test]
fn fails_on_another_reason_and_shows_both() {
    run(&test("reason", &format!("delete: [{ALL}], keep: {{Pod/ns/new: Preserved}}"))).exits(1).says(&[
        "Pod/ns/new",
        "Preserved",
        "NotDue",
    ]);
}

#[test]
fn fails_on_a_name_that_is_not_among_the_objects() {
    run(&test("kept", &format!("delete: [{ALL}], keep: {{Pod/ns/typo: NoRule}}")))
        .exits(1)
        .says(&["Pod/ns/typo", "not among"]);
    run(&test("deleted", &format!("delete: [{ALL}, Pod/other/new]"))).exits(1).says(&["Pod/other/new", "not among"]);
}

#[test]
fn a_test_that_lists_no_deletion_expects_none() {
    run(&test("nothing", "keep: {Pod/ns/new: NotDue}")).exits(1).says(&["Job/ns/owner"]);
}

#[test]
fn goes_on_after_a_failure() {
    run(&format!("{}---\n{}", test("first", "delete: []"), test("second", &format!("delete: [{ALL}]"))))
        .exits(1)
        .says(&["first", "second", "1 passed", "1 failed"]);
}

#[test]
fn fails_when_it_finds_no_test() {
    run("# nothing yet\n").exits(1).says(&["no test"]);
    Workspace::new().file("tests/README.md", "").run("test tests").exits(1).says(&["no test"]);
}

#[test]
fn refuses_a_test_that_is_itself_wrong() {
    run(&test("key", "delet: []")).exits(2).says(&["t.yaml:8", "did you mean"]);
    run(&test("reason", "delete: [], keep: {Pod/ns/new: NotDeu}")).exits(2).says(&["t.yaml:8", "NotDue"]);
    run(&test("path", "delete: []").replace("../cluster", "../missing")).exits(2).says(&["missing.json"]);
}

const OLD_POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: old, namespace: ci, creationTimestamp: 2026-01-01T00:00:00Z}, status: {phase: Failed}}";
const TEAM_NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: ci, labels: {team: ci}}}";

fn inline(objects: &str, expect: &str) -> String {
    test("inline", expect).replace("../cluster.json", objects)
}

fn run_inline(namespaces: &str, test: &str) -> Output {
    let policy = collect("match: {kinds: [Pod], names: [old, filed]}, ttlAfterCreation: 1h").namespaces(namespaces);
    policy.saved().cluster([pod("filed").failed("2h")]).file("tests/t.yaml", test).run("test tests")
}

#[test]
fn objects_may_be_written_in_the_test_alone_or_beside_files() {
    let alone = inline(OLD_POD, "delete: [Pod/ci/old]");
    let both = inline(&format!("../cluster.json, {OLD_POD}"), "delete: [Pod/ci/old, Pod/ns/filed]");
    for test in [alone, both] {
        run_inline("include: ['*']", &test).exits(0).says(&["1 passed"]);
        conforms(&documents(&test).unwrap()[0], "policies/schema/test.json").unwrap();
    }
}

#[test]
fn a_mistake_in_an_inline_object_is_refused_with_its_line() {
    for (object, cause) in [
        ("{metadata: {name: x}}", "needs apiVersion and kind"),
        ("{apiVersion: v1, kind: Pod, metadata: {}}", "has no metadata.name"),
        ("[nested]", "expected a path or a manifest"),
    ] {
        run_inline("include: ['*']", &inline(object, "delete: []")).refuses(&["t.yaml:6", cause]);
    }
}

#[test]
fn a_test_that_fails_for_lack_of_a_namespace_object_says_so() {
    let by_label = "selector: team=ci";
    let goes = "delete: [Pod/ci/old]";
    run_inline(by_label, &inline(OLD_POD, goes))
        .exits(1)
        .says(&["no Namespace object for ci, and p/r chooses namespaces by their labels"]);
    run_inline(by_label, &inline(&format!("{OLD_POD}, {TEAM_NAMESPACE}"), goes)).exits(0);
    run_inline("include: [ci]", &inline(OLD_POD, "keep: {Pod/ci/old: MarkedKeep}"))
        .exits(1)
        .says(&["no Namespace object for ci", "no keep mark"]);
    run_inline("include: [ci]", &inline(OLD_POD, "delete: []")).exits(1).never_says(&["hint"]);
}
