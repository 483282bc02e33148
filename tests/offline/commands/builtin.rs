use std::fs;

use crate::harness::*;

#[test]
fn lists_every_shipped_policy_with_its_set_and_a_sentence() {
    let list = Workspace::new().run("builtin").exits(0).stdout;
    let rows: Vec<Vec<_>> = list.lines().skip(1).map(|line| line.split_whitespace().collect()).collect();
    let listed: Vec<_> = rows.iter().map(|row| format!("{} {}", row[0], row[1])).collect();
    let files = [("policies", "default"), ("policies/optional", "optional")].into_iter().flat_map(|(folder, set)| {
        yaml_files(folder).into_iter().map(move |file| format!("{} {set}", file.file_stem().unwrap().display()))
    });
    assert_eq!(listed, files.collect::<Vec<_>>());
    assert!(rows.iter().all(|row| row.len() > 4), "{list}");
    assert!(list.contains("  Finished Jobs that nothing else looks after\n"), "{list}");
}

#[test]
fn prints_each_file_with_its_comments_and_without_the_path_to_the_schema() {
    for file in crate::shipped::policies() {
        let printed = Workspace::new().run(&format!("builtin {}", file.file_stem().unwrap().display())).exits(0).stdout;
        let text = fs::read_to_string(&file).unwrap();
        assert_eq!(printed.lines().collect::<Vec<_>>(), text.lines().skip(2).collect::<Vec<_>>());
    }
}

#[test]
fn a_printed_copy_plans_as_the_built_in_policy_does() {
    for name in ["default", "builtin:spark", "optional/ray"] {
        let copy = Workspace::new().run(&format!("builtin {name}")).exits(0).stdout;
        let driver = pod("driver").label("spark-role", "driver").succeeded("8d");
        let workspace = Workspace::new().file("copy.yaml", copy).cluster([driver]);
        let builtin = format!("-p builtin:{}", name.trim_start_matches("builtin:"));
        assert_eq!(workspace.plan("-p copy.yaml").0, workspace.plan(&builtin).0);
    }
}

#[test]
fn an_unknown_name_is_refused_with_the_right_one() {
    Workspace::new().run("builtin sprak").refuses(&["sprak", "did you mean \"spark\""]);
}
