//! `run` asks before it deletes, and only a person at a terminal can answer.

use serde_json::json;
use testbed::*;

use crate::kube_gc;

const PROMPT: &str = "[y/N]";
const ESCAPE: char = '\x1b';

fn one_old_pod() -> TestNamespace<'static> {
    let ns = ControlPlane::shared().namespace("question");
    ns.seed([pod("old").succeeded(ago("2d"))]);
    ns
}

fn run(ns: &TestNamespace) -> Invocation {
    kube_gc("run -p builtin:terminated-pods").inside(ns)
}

#[test]
fn shows_the_context_the_server_and_the_plan_and_deletes_after_yes() {
    let ns = one_old_pod();
    let mut terminal = run(&ns).on_terminal();

    let shown = terminal.wait_for(PROMPT);
    for part in ["testbed", &ns.plane.url(), "terminated-pods/finished", &ns.name] {
        assert!(shown.contains(part), "{part} is not in:\n{shown}");
    }
    assert_eq!(ns.contents(), set(["Pod/old"]));

    terminal.type_in("yes\n");
    terminal.wait().exited(0);
    assert_eq!(ns.contents(), NOTHING);
}

#[test]
fn takes_any_other_answer_as_no() {
    let ns = one_old_pod();
    let end_of_input = "\x04";
    for answer in ["no\n", "\n", "yesterday\n", end_of_input] {
        let mut terminal = run(&ns).on_terminal();
        terminal.wait_for(PROMPT);
        terminal.type_in(answer);
        terminal.wait().exited(4);
        assert_eq!(ns.contents(), set(["Pod/old"]), "after {answer:?}");
    }
}

#[test]
fn deletes_nothing_when_interrupted_at_the_question() {
    let ns = one_old_pod();
    let mut terminal = run(&ns).on_terminal();
    terminal.wait_for(PROMPT);
    terminal.running.signal(rustix::process::Signal::INT);
    let shown = terminal.wait().exited(130).stdout;
    assert!(shown.contains("[y/N] \r\n") && shown.contains("Nothing was deleted."), "{shown}");
    assert_eq!(ns.contents(), set(["Pod/old"]));
}

#[test]
fn spares_what_was_marked_or_added_while_the_question_was_open() {
    let ns = one_old_pod();
    ns.seed([pod("marked").succeeded(ago("2d"))]);
    let mut terminal = run(&ns).on_terminal();
    terminal.wait_for(PROMPT);

    ns.plane.patch(&ns.get("Pod/marked"), json!({}).label("kube-gc/keep", "true"));
    ns.seed([pod("unseen").succeeded(ago("2d"))]);
    terminal.type_in("yes\n");

    terminal.wait().exited(0);
    assert_eq!(ns.contents(), set(["Pod/marked", "Pod/unseen"]));
}

#[test]
fn refuses_without_a_terminal_even_when_yes_is_piped_in() {
    let ns = one_old_pod();
    run(&ns).exits(2).complains("--yes");
    run(&ns).stdin("yes\n").exits(2).complains("--yes");
    assert_eq!(ns.contents(), set(["Pod/old"]));
}

#[test]
fn refuses_to_run_without_a_policy_or_with_a_bad_one() {
    let ns = one_old_pod();
    kube_gc("run --yes").inside(&ns).exits(2).complains("-p builtin:default");
    let misspelt = "preserve: [{name: all, match: {kinds: [Pod], selectr: a=b}}]";
    run(&ns).arg("--yes").spec(misspelt).exits(2).complains("selectr");
    assert_eq!(ns.contents(), set(["Pod/old"]));
}

#[test]
fn uses_colour_only_on_a_terminal_and_honours_no_color() {
    let ns = one_old_pod();
    let plan = || kube_gc("plan").inside(&ns);
    let has_colour = |outcome: Outcome| {
        let shown = outcome.exited(0).stdout;
        let mut codes = shown.split(ESCAPE).skip(1);
        codes.any(|code| code.chars().find(char::is_ascii_alphabetic) == Some('m'))
    };
    assert!(has_colour(plan().on_terminal().wait()));
    assert!(!has_colour(plan().env("NO_COLOR", "1").on_terminal().wait()));
    assert!(!has_colour(plan().run()));
}
