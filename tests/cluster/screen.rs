//! `run` and `plan` on a terminal of 80 by 24.

use serde_json::json;
use testbed::*;

use crate::kube_gc;

const PROMPT: &str = "[y/N]";
const ROWS: usize = 24;

fn on_a_screen(command: Invocation) -> Terminal {
    command.env("NO_COLOR", "1").on_terminal_of_size(80, ROWS as u16)
}

/// Without the breaks that wrapping has made.
fn prose(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_question_names_the_weighty_things_and_all_that_goes_is_on_the_screen() {
    let plane = ControlPlane::borrow(Options::without_controllers());
    let preview = plane.namespace_named("pr-7");
    let data = plane.namespace_named("data");
    let spec = json!({"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "250Gi"}}}, "status": {"phase": "Bound", "capacity": {"storage": "250Gi"}}});
    let claim = object("v1", "PersistentVolumeClaim", "scratch").with(spec);
    preview.seed((0..41).map(|n| config_map(&format!("settings-{n}"))).chain([claim.clone()]));
    data.seed((0..36).map(|n| pod(&format!("batch-{}-{n}", n % 9)).succeeded(ago("2d"))).chain([claim]));
    let rule =
        |n| format!("{{name: batch-{n}, match: {{kinds: [Pod], names: ['batch-{n}-*']}}, ttlAfterFinished: 1h}}");
    let rules = format!(
        "collect: [{}, {{name: previews, match: {{kinds: [Namespace], names: ['pr-*']}}, ttlAfterCreation: 0s}}, \
         {{name: claims, match: {{kinds: [pvc], names: [scratch]}}, ttlAfterCreation: 0s}}]",
        (0..9).map(rule).collect::<Vec<_>>().join(", ")
    );
    let mut terminal = on_a_screen(kube_gc("run -A").spec(&rules).on(&plane));

    let shown = terminal.wait_for(PROMPT);
    let lines: Vec<_> = shown.lines().collect();
    assert!(lines.iter().all(|line| line.chars().count() <= 80), "{shown}");
    let screen = prose(&lines[lines.len().saturating_sub(ROWS)..].join(" "));
    let question = "Delete 1 Namespace (pr-7) with 42 objects, 2 claims of 500 GiB (1 in that Namespace) and 36 Pods from testbed?";
    for part in ["To delete (80)", "test/previews", "test/batch-0 4 Pods in data", question] {
        assert!(screen.contains(part), "{part:?} is not on the screen:\n{shown}");
    }
    terminal.type_in("n\n");
    terminal.wait().exited(4);
}

#[test]
fn declining_says_that_nothing_was_deleted_and_no_more() {
    let ns = ControlPlane::shared().namespace("screen");
    ns.seed([pod("old").succeeded(ago("2d"))]);
    let mut terminal = on_a_screen(kube_gc("run -p builtin:default").inside(&ns));
    terminal.wait_for(PROMPT);
    terminal.type_in("no\n");

    let shown = terminal.wait().exited(4).stdout;
    assert_eq!(shown.split_once(PROMPT).unwrap().1, " no\r\nNothing was deleted.\r\n");
    assert_eq!(ns.contents(), set(["Pod/old"]));
}

#[test]
fn operators_that_are_not_installed_take_one_line_and_a_misspelt_kind_is_named() {
    let ns = ControlPlane::shared().namespace("screen");
    let plan = || kube_gc("plan -p builtin:default").inside(&ns);
    let shown = on_a_screen(plan()).wait().exited(0).stdout;
    let lines: Vec<_> = shown.lines().filter(|line| line.contains("not installed")).collect();
    assert!(matches!(lines[..], [line] if line.ends_with("(--all names them)")), "{shown}");
    assert!(!shown.contains("kubeflow.org"), "{shown}");

    assert!(plan().arg("--all").succeeds().stdout.contains("PyTorchJob.kubeflow.org"));
    let misspelt = "collect: [{name: r, match: {kinds: [Bakcup.example.org], names: [x]}, ttlAfterCreation: 1d}]";
    assert!(plan().spec(misspelt).succeeds().stdout.contains("not installed here: Bakcup.example.org and "));
}

#[test]
fn a_run_tells_of_each_object_once() {
    let ns = ControlPlane::shared().namespace("screen");
    ns.seed([pod("old").succeeded(ago("2d")), pod("marked").annotation("kube-gc/keep", "true").succeeded(ago("2d"))]);
    for flag in ["--dry-run", "--yes"] {
        let shown =
            on_a_screen(kube_gc("run -p builtin:terminated-pods").arg(flag).inside(&ns)).wait().exited(0).stdout;
        for message in ["it succeeded 2d ago", "it has kube-gc/keep", "Context testbed"] {
            assert_eq!(prose(&shown).matches(message).count(), 1, "{message}:\n{shown}");
        }
    }
    assert_eq!(ns.contents(), set(["Pod/marked"]));
}

#[test]
fn a_refused_read_or_delete_is_told_once() {
    const REMEDY: &str = "prints the role that is needed";
    let ns = ControlPlane::shared().namespace("screen");
    ns.seed(tf_job("mnist", |it| it.succeeded(ago("8d"))));
    ns.seed([pod("old").succeeded(ago("2d"))]);
    let user = ns.plane.service_account(&ns.name, "limited");
    ns.plane.grant(&user, Some(&ns.name), &["get", "list", "watch"], &["*", "*.batch", "*.apps"]);
    for (command, messages) in [
        ("plan", &[REMEDY][..]),
        ("why pod/mnist-ps-0", &[REMEDY]),
        ("run --yes -p builtin:default", &[REMEDY, "/old"]),
    ] {
        let limited =
            kube_gc(command).words("--tolerate-unread *").inside(&ns).kubeconfig(ns.plane.kubeconfig_for(&user));
        let shown = on_a_screen(limited).wait().exited(1).stdout;
        for message in messages {
            assert_eq!(prose(&shown).matches(message).count(), 1, "{message}:\n{shown}");
        }
    }
}
