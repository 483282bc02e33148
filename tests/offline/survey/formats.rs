use super::{messy_cluster, survey};
use crate::harness::*;

/// Every category, in more groups than fit, and one with a long name.
fn crowded() -> Workspace {
    let teams = (0..40).map(|team| format!("team-{team}")).chain(["n".repeat(63)]);
    let pods = teams.map(|team| pod("done").succeeded("9d").within(&team));
    Workspace::new().cluster(messy_cluster::objects().into_iter().chain(pods))
}

fn widest(screen: &str) -> usize {
    screen.lines().map(|line| line.chars().count()).max().unwrap()
}

#[test]
fn the_screen_has_the_totals_the_groups_the_threshold_and_the_commands() {
    let train = messy_cluster::finished_tf_job("train", "9d").within("ml");
    let objects = [
        pod("old").succeeded("30d").within("data"),
        messy_cluster::claim("idle", "21000Gi").within("data"),
        messy_cluster::large_pod("ps").within("ml").owned_by(&train),
        train,
    ];
    let expected = r#"Read 4 objects, as of 2026-03-01T12:00:00Z

GARBAGE              OBJECTS  CPUS    MEMORY GPUS   STORAGE     DUE OLDEST PLAN
FinishedPods               1     -         -    -         -       1    30d [1]
FinishedRuns               1     -         -    -         -       1     9d [1]
RunningUnderFinished       1    16    64 GiB    8         -       1     9d [1]
UnusedClaims               1     -         -    -  20.5 TiB       0   100d [2]
Total                      4    16    64 GiB    8  20.5 TiB       3   100d

NAMESPACE            OBJECTS  CPUS    MEMORY GPUS   STORAGE  SHARE
ml                         2    16    64 GiB    8         -  ██████████░░░░░░
data                       2     -         -    -  20.5 TiB  ██████░░░░░░░░░░

Terminated pods █░░░░░░░░░░░░░░░ 1 of the 12,500 that Kubernetes keeps
Largest kinds   2 Pod, 1 PersistentVolumeClaim, 1 TFJob

[1] kube-gc plan -p builtin:default --at 2026-03-01T12:00:00Z \
    --from cluster.json
[2] kube-gc plan -p builtin:idle-claims --at 2026-03-01T12:00:00Z \
    --from cluster.json

"Unused" means unused now. A survey cannot tell for how long.
What the dump lacks counts as absent, and so uses nothing.
"#;
    assert_eq!(Workspace::new().cluster(objects).on_cluster("survey").exits(0).stdout, expected);
}

#[test]
fn every_category_fits_one_screen_which_says_what_it_leaves_out() {
    let screen =
        crowded().on_cluster("survey").exits(0).says(&["--all shows", "█", "  idle-claims\n", "e.g. kube-gc plan"]);
    let screen = screen.says(&messy_cluster::GARBAGE.map(|(category, _)| category)).stdout;
    assert!(screen.lines().count() < 24 && widest(&screen) <= 80, "{screen}");
}

#[test]
fn all_shows_every_group_and_command() {
    let screen =
        crowded().on_cluster("survey --all").exits(0).never_says(&["--all"]).says(&["\n[10] kube-gc plan"]).stdout;
    assert_eq!(screen.lines().filter(|line| line.starts_with("team-")).count(), 40);
    assert!(widest(&screen) <= 80, "{screen}");
}

#[test]
fn a_clean_cluster_says_so() {
    let output = Workspace::new().cluster([pod("busy")]).on_cluster("survey").exits(0);
    output.says(&["No garbage found.", "0 of the 12,500"]).never_says(&["kube-gc plan"]);
}

#[test]
fn yaml_says_what_json_does() {
    let yaml = Workspace::new().cluster(messy_cluster::objects()).on_cluster("survey -o yaml").exits(0).stdout;
    assert_eq!(documents(&yaml).unwrap(), [survey(messy_cluster::objects(), "")]);
}

#[test]
fn markdown_has_a_row_for_each_finding() {
    let command = format!("kube-gc plan -p builtin:idle-claims -n ns --at {NOW} --from cluster.json");
    let row = format!("| ns | UnusedClaims | 1 | 0 | 100d | - | - | - | 20.5 TiB | `{command}` |\n");
    crowded().on_cluster("survey -o markdown").exits(0).says(&[&row, "| team-39 | FinishedPods | 1 | 1 | 9d |"]);
}

#[test]
fn a_label_s_value_stays_text() {
    let workspace = Workspace::new().cluster([pod("a").succeeded("9d").label("team", "\u{1b}[2J|@all")]);
    workspace.on_cluster("survey --by label:team --color always").exits(0).never_says(&["\u{1b}[2J"]);
    workspace.on_cluster("survey --by label:team -o markdown").exits(0).says(&["| `\\u{1b}[2J\\|@all` |"]);
}
