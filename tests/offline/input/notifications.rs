//! The file that `--notify` names.

use super::encodings;
use crate::harness::*;

const FILE: &str = "\
apiVersion: kube-gc/v1
kind: Notifications
spec:
  targets:
    - name: data-team
      format: slack
      urlFromEnv: DATA_TEAM_WEBHOOK
      namespaces: {include: [\"data-*\"]}
      rules: [\"p/*\"]
      events: [notice, deleted, failed]
";

fn with_a_policy(file: impl AsRef<[u8]>) -> Workspace {
    collect("match: {kinds: [Pod]}, ttlAfterFinished: 1h, notice: 1d").saved().file("notify.yaml", file)
}

#[test]
fn validate_takes_it_by_its_flag_or_among_the_policies_however_it_was_saved() {
    for bytes in encodings(FILE) {
        for arguments in ["-p policy.yaml --notify notify.yaml", "policy.yaml notify.yaml", "-p notify.yaml"] {
            with_a_policy(&bytes).run(&format!("validate {arguments}")).exits(0).says(&["1 target."]);
        }
    }
    assert_eq!(conforms(&documents(FILE).unwrap()[0], "policies/schema/notifications.json"), Ok(()));
}

#[test]
fn each_mistake_is_named_and_a_pasted_url_is_never_shown() {
    let url = "https://hooks.example.com/services/s3cr3t";
    let twice = "      events: [notice]\n    - {name: data-team, format: json, urlFromEnv: B}";
    for (from, to, cause) in [
        ("slack", "slak", "did you mean \"slack\""),
        ("urlFromEnv: DATA_TEAM_WEBHOOK", &format!("url: {url}"), "never in this file"),
        ("DATA_TEAM_WEBHOOK", url, "the name of a variable"),
        ("urlFromEnv: DATA_TEAM_WEBHOOK", &format!("urlFromFile: {url}"), "not the URL"),
        ("format: slack", &format!("format: {url}"), "is not a format"),
        ("format: slack", "format: slack\n      urlFromFile: a", "remove urlFromEnv or urlFromFile"),
        ("urlFromEnv: DATA_TEAM_WEBHOOK", "urlFromFile: 'hooks/{}'", "add per"),
        ("format: slack", "format: slack\n      headers: [{name: Authorization, value: s3cr3t}]", "fromEnv"),
        ("\"p/*\"", "previews", "POLICY/RULE"),
        ("notice, deleted, failed", "", "the list is empty"),
        ("      events: [notice, deleted, failed]", twice, "already a target"),
        (&FILE[FILE.find("targets:").unwrap()..], "targets: []", "there is no target"),
        (FILE, "", "the file is empty"),
        (FILE, &format!("{FILE}---\n{FILE}"), "a second document"),
    ] {
        let workspace = with_a_policy(FILE.replace(from, to));
        for command in ["validate", "run --yes -p policy.yaml"] {
            workspace
                .run(&format!("{command} --notify notify.yaml"))
                .refuses(&["notify.yaml:", cause])
                .never_says(&["s3cr3t"]);
        }
    }
}

#[test]
fn validate_warns_where_targets_and_rules_pass_each_other_by() {
    let output = with_a_policy(FILE.replace("p/*", "q/*")).run("validate policy.yaml notify.yaml").exits(0);
    output.says(&["data-team match no collect rule", "no target takes the notices of p/r", "2 warnings"]);
}

#[test]
fn run_refuses_it_as_a_policy_and_refuses_a_variable_that_is_not_set() {
    let workspace = with_a_policy(FILE);
    workspace
        .run("validate --notify https://example.com/s3cr3t")
        .refuses(&["not a webhook's URL"])
        .never_says(&["s3cr3t"]);
    workspace.run("run --yes -p .").refuses(&["give that to --notify"]);
    workspace.run("run --yes -p policy.yaml --notify notify.yaml").refuses(&["DATA_TEAM_WEBHOOK", "it is not set"]);
}
