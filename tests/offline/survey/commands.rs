use serde_json::{Value, json};

use super::items;
use super::messy_cluster::{self, GARBAGE};
use crate::harness::*;

/// Through a shell, as a person who pastes it would.
#[track_caller]
fn paste(workspace: &Workspace, command: &str) -> Plan {
    let script = format!("{} -o json", command.replacen("kube-gc", "\"$0\"", 1));
    Output::of(workspace.command("/bin/sh").args(["-c", &script, env!("CARGO_BIN_EXE_kube-gc")])).into()
}

fn survey_of(workspace: &Workspace) -> Value {
    serde_json::from_str(&workspace.on_cluster("survey -o json").exits(0).stdout).unwrap()
}

/// How many of the objects the plan deletes. It must have a time for each of the others, or for its owner.
#[track_caller]
fn due_among(plan: &Plan, names: &str) -> usize {
    let row = |name| plan.list("objects").iter().find(|row| row["name"] == name).unwrap_or_else(|| panic!("no {name}"));
    let waiting: Vec<_> = names.split(' ').map(row).filter(|row| row["verdict"] == "keep").collect();
    for row in &waiting {
        assert!(
            ["NotDue", "NoticePending"].contains(&row["reason"].as_str().unwrap()) && row["dueAt"].is_string(),
            "{row}"
        );
    }
    names.split(' ').count() - waiting.len()
}

#[test]
fn each_command_plans_to_take_its_finding_and_deletes_now_what_is_due() {
    let workspace = Workspace::new().cluster(messy_cluster::objects());
    let survey = survey_of(&workspace);
    for list in ["findings", "categories"] {
        let with_commands: Vec<_> = items(&survey, list).iter().filter(|it| it["command"].is_string()).collect();
        assert_eq!(with_commands.len(), 10);
        for finding in with_commands {
            let (_, names) = GARBAGE.iter().find(|(category, _)| finding["category"] == *category).unwrap();
            let plan = paste(&workspace, finding["command"].as_str().unwrap());
            assert_eq!(finding["due"], due_among(&plan, names), "{finding}");
        }
    }
}

#[test]
fn a_pod_s_command_has_the_policy_that_knows_its_owner() {
    let status = json!({"state": {"phase": "Completed", "lastTransitionTime": ago("2d")}});
    let owner = object("Job.batch.volcano.sh", "batch").spec(json!({})).status(status);
    let workspace = Workspace::new().cluster([pod("worker").succeeded("2d").owned_by(&owner), owner]);
    let pods = &survey_of(&workspace)["findings"][0];
    assert_eq!(pods["category"], "FinishedPods");
    paste(&workspace, pods["command"].as_str().unwrap()).deletes("worker");
}

#[test]
fn a_command_on_the_screen_can_be_pasted_though_it_is_wrapped_and_has_an_odd_file_name() {
    let name = "it's a -n $dump; of one cluster.json";
    let workspace = Workspace::new().file(name, pod("old").succeeded("9d").json.to_string());
    let screen = Output::of(workspace.kube_gc(&format!("survey --at {NOW} --from")).arg(name)).exits(0).stdout;
    let command = screen.split_once("\n[1] ").unwrap().1.split_once("\n\n").unwrap().0;
    assert!(command.contains("\\\n"), "{command}");
    paste(&workspace, command).deletes("old");
}
