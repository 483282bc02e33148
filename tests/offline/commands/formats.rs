use crate::harness::*;

const RULE: &str = "match: {kinds: [Pod]}, ttlAfterFinished: 1h";

fn small() -> Workspace {
    collect(RULE).saved().cluster([
        pod("old").succeeded("2h"),
        pod("007").succeeded("1m"),
        pod("marked").succeeded("2h").marked_keep(),
    ])
}

/// A cluster in which `text` is a name, an owner's name, and the value of a label and of a mark.
fn hostile(text: &str) -> Workspace {
    let pods = [
        pod(text).succeeded("2h").with("metadata.uid", "1".into()),
        pod("owned").succeeded("2h").owned_by(&object("Backup.example.org", text)),
        pod("marked")
            .succeeded("2h")
            .label("app", text)
            .annotation("kube-gc/keep-until", text)
            .annotation("kube-gc/ttl", text),
    ];
    collect(RULE).collect("near", "match: {kinds: [Pod], selector: app=x}, ttlAfterFinished: 1h").saved().cluster(pods)
}

#[test]
fn yaml_is_the_same_report_as_json() {
    let yaml = small().on_cluster("plan -p policy.yaml -o yaml").exits(0).stdout;
    assert_eq!(documents(&yaml).unwrap(), [small().plan("-p policy.yaml").0]);
}

#[test]
fn text_and_markdown_say_what_goes_by_which_rule_and_what_is_held() {
    for format in ["text", "markdown"] {
        small().on_cluster(&format!("plan -p policy.yaml -o {format}")).exits(0).says(&[
            "p/r",
            "ns",
            "old",
            "MarkedKeep",
        ]);
    }
}

#[test]
fn ten_thousand_objects_fit_a_screen_and_a_comment_unless_all_are_asked_for() {
    let pods = (0..10_000).map(|n| pod(&format!("pod-{n}")).within(&format!("team-{}", n % 200)).succeeded("2h"));
    let workspace = collect(RULE).saved().cluster(pods);
    let print = |flags| workspace.on_cluster(&format!("plan -p policy.yaml {flags}")).exits(0).stdout;
    let text = print("");
    assert!(text.lines().count() <= 50, "{text}");
    assert!(text.lines().last().unwrap().replace(',', "").contains("10000"), "{text}");
    // GitHub refuses a longer comment.
    assert!(print("-o markdown").len() < 65_536);
    assert_eq!(print("--all").matches("pod-").count(), 10_000);
}

#[test]
fn a_name_cannot_drive_the_terminal_or_forge_a_line() {
    let workspace = hostile("evil\u{1b}[2J\r\u{7}\u{9b}\u{202e}\nforged");
    for command in [
        "plan",
        "plan --all",
        "plan --all -o markdown",
        "plan --compare builtin:jobs",
        "why pod/owned -n ns",
        "why pod/marked -n ns",
    ] {
        let output = workspace.on_cluster(&format!("{command} -p policy.yaml")).exits(0);
        output.says(&["evil"]).never_says(&["\u{1b}", "\r", "\u{7}", "\u{9b}", "\u{202e}", "\nforged"]);
    }
}

#[test]
fn a_name_stays_text_in_markdown() {
    let workspace = hostile("evil|cell`<img src=x>[link](x)**bold**");
    for flags in ["--all", "--compare builtin:jobs"] {
        let page =
            workspace.on_cluster(&format!("plan -p policy.yaml -o markdown {flags}")).exits(0).says(&["evil"]).stdout;
        for line in page.lines() {
            assert!(!line.starts_with('|') || !line.contains("evil|cell"), "{line}");
            for markup in ["<img", "[link](x)", "**bold**"] {
                assert!(!live_markdown(line).contains(markup), "{line}");
            }
        }
    }
}

/// What is left of a line once its escaped characters and its code spans are taken out.
fn live_markdown(line: &str) -> String {
    let fence_at = |text: &str| text.len() - text.trim_start_matches('`').len();
    let mut live = String::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let mut taken = first.len_utf8();
        match first {
            '\\' => taken += rest[1..].chars().next().map_or(0, char::len_utf8),
            '`' => {
                let fence = fence_at(rest);
                let closes = |&at: &usize| {
                    rest.is_char_boundary(at) && !rest[..at].ends_with('`') && fence_at(&rest[at..]) == fence
                };
                taken = (fence..rest.len()).find(closes).unwrap_or(0) + fence;
            }
            _ => live.push(first),
        }
        rest = &rest[taken..];
    }
    live
}

#[test]
fn json_keeps_a_name_exactly() {
    let name = "evil\u{1b}\"\n";
    hostile(name).plan("-p policy.yaml").field(name, "verdict", "delete");
}

#[test]
fn errors_go_to_stderr_and_may_be_json() {
    let output = small().on_cluster("plan -p missing.yaml --log-format json").refuses(&["missing.yaml"]);
    assert_ne!(output.stderr, "");
    for line in output.stderr.lines() {
        assert!(serde_json::from_str::<serde_json::Value>(line).unwrap().is_object());
    }
}
