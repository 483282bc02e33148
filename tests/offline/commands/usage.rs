use std::net::TcpListener;

use crate::harness::*;

const COMMANDS: [&str; 10] =
    ["plan", "run", "why", "validate", "test", "builtin", "rbac", "logs", "schema", "completions"];

fn kubeconfig(server: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Config\ncurrent-context: c\ncontexts: [{{name: c, context: {{cluster: c, user: u}}}}]\nclusters: [{{name: c, cluster: {{server: '{server}'}}}}]\nusers: [{{name: u, user: {{token: t}}}}]\n"
    )
}

#[test]
fn the_help_of_every_command_has_an_example() {
    for command in COMMANDS {
        let help = Workspace::new().run(&format!("{command} --help")).exits(0).stdout;
        let (_, examples) = help.split_once("Example").unwrap_or_else(|| panic!("{help}"));
        assert!(examples.contains(&format!("kube-gc {command}")), "{help}");
    }
}

#[test]
fn the_top_help_lists_the_commands_and_the_exit_codes() {
    let help = Workspace::new().run("--help").exits(0).says(&COMMANDS).says(&["Example"]).stdout;
    let (_, codes) = help.split_once("Exit").unwrap();
    let words: Vec<_> = codes.split([' ', '\n', ',']).collect();
    for code in ["0", "1", "2", "3", "4", "130", "143"] {
        assert!(words.contains(&code), "{codes}");
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Workspace::new().run(&format!("completions {shell}")).exits(0).says(&COMMANDS).says(&["max-deletions"]);
    }
    Workspace::new().run("completions dos").refuses(&["dos", "bash"]);
}

#[test]
fn bad_usage_exits_2() {
    let workspace = Workspace::new().cluster([]);
    for (arguments, cause) in [
        ("", "Usage"),
        ("sweep", "sweep"),
        ("plan -o xml", "markdown"),
        ("plan --yes", "--yes"),
        ("run --yes", "-p builtin:default"),
        ("run --yes -p builtin:default --from cluster.json", "--from"),
        ("run --yes -p builtin:default --at 2030-01-01", "--at"),
        ("run --yes -p builtin:default --deadline 60", "unit"),
        ("run --yes -p builtin:default --concurrency 0", "--concurrency"),
        ("run --yes -p builtin:default --max-plan-age 11m", "--max-plan-age"),
        ("run --yes -p builtin:default --only missing.json", "missing.json"),
        ("run --yes -p builtin:default --only cluster.json", "cluster.json"),
        ("run -p builtin:default", "--yes"),
    ] {
        workspace.run(arguments).refuses(&[cause]);
    }
}

#[test]
fn a_bad_policy_stops_a_run_before_it_looks_for_a_cluster() {
    let workspace = collect("match: {kinds: [Pod]}, ttlAfterFinished: 3600").saved();
    workspace
        .run("run --yes -p builtin:default -p policy.yaml")
        .refuses(&["policy.yaml:6"])
        .never_says(&["kubeconfig"]);
}

#[test]
fn a_kubeconfig_that_is_named_but_unusable_is_an_error() {
    let workspace =
        Workspace::new().file("broken.yaml", "clusters: [").file("good.yaml", kubeconfig("https://127.0.0.1:1"));
    for (flags, cause) in [
        ("--kubeconfig broken.yaml", "broken.yaml"),
        ("--kubeconfig missing.yaml", "missing.yaml"),
        ("--kubeconfig good.yaml --context prod", "prod"),
    ] {
        workspace.run(&format!("plan {flags}")).refuses(&[cause]);
    }
}

#[test]
fn a_server_that_hangs_up_exits_3_and_is_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let workspace = Workspace::new().file("config", kubeconfig(&format!("http://{address}")));
    let output = workspace.run("run --yes -p builtin:default --kubeconfig config").exits(3).says(&[&address]);
    assert_eq!(output.stdout, "");
}
