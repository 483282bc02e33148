//! The shape of `src/`. A room is a top-level module. Modules under `#[cfg(test)]` are left out.

mod modules;
mod scan;

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use self::modules::{Mention, Modules};
use crate::harness::repository;

/// A room may use only those before it.
const ROOMS: [&str; 16] = [
    "printable",
    "moment",
    "yaml",
    "object",
    "policy",
    "snapshot",
    "plan",
    "survey",
    "cluster",
    "archive",
    "observe",
    "sweep",
    "restore",
    "report",
    "notify",
    "cli",
];

/// The same, for the folders of the planner. Its own files, which define a verdict and a plan, are in none.
const FOLDERS_OF_THE_PLANNER: [&str; 9] =
    ["needs", "facts", "guards", "triggers", "solve", "explain", "reads", "lean", "schedule"];

static KUBE_GC: LazyLock<Modules> =
    LazyLock::new(|| Modules::read(&|file| fs::read_to_string(repository().join("src").join(file)).ok()));

fn made_up(files: &[(&str, &str)]) -> Modules {
    Modules::read(&|file| files.iter().find(|(name, _)| *name == file).map(|(_, text)| text.to_string()))
}

/// Among the folders directly below `parent`.
fn arrows_back_up(modules: &Modules, parent: &[&str], order: &[&str]) -> Vec<String> {
    let place = |module: &[String]| {
        let folder = module.get(parent.len()).filter(|_| module[..parent.len()] == *parent)?;
        order.iter().position(|it| it == folder)
    };
    let goes_up = |it: &&Mention| place(&it.module).is_some_and(|own| place(modules.named_by(it)) > Some(own));
    modules.mentions().filter(goes_up).map(Mention::to_string).collect()
}

/// The rooms that have a path with this segment in it.
fn rooms_that_name<'a>(modules: &'a Modules, segment: &str) -> BTreeSet<&'a str> {
    modules.mentions().filter(|mention| mention.path.iter().any(|it| it == segment)).map(Mention::room).collect()
}

#[test]
fn the_rooms_stand_in_one_order() {
    assert_eq!(KUBE_GC.rooms(), BTreeSet::from(ROOMS), "give each room its place in ROOMS");
    let arrows = arrows_back_up(&KUBE_GC, &[], &ROOMS);
    assert!(arrows.is_empty(), "a room uses a later one of {ROOMS:?}:\n{}", arrows.join("\n"));
}

#[test]
fn the_folders_of_the_planner_stand_in_one_order() {
    let arrows = arrows_back_up(&KUBE_GC, &["plan"], &FOLDERS_OF_THE_PLANNER);
    assert!(arrows.is_empty(), "a folder uses a later one of {FOLDERS_OF_THE_PLANNER:?}:\n{}", arrows.join("\n"));
}

#[test]
fn only_cli_uses_clap() {
    assert_eq!(rooms_that_name(&KUBE_GC, "clap"), BTreeSet::from(["cli"]));
}

#[test]
fn cli_reads_files_and_report_does_not() {
    let rooms = rooms_that_name(&KUBE_GC, "fs");
    assert!(rooms.contains("cli") && !rooms.contains("report"), "these rooms use fs: {rooms:?}");
}

#[test]
fn an_arrow_back_up_is_found_even_in_a_re_export() {
    let modules = made_up(&[
        ("lib.rs", "mod cellar; mod roof;"),
        ("cellar.rs", "pub use super::roof::Tile; pub struct Wall;"),
        ("roof.rs", "pub struct Tile(crate::cellar::Wall);"),
    ]);
    assert_eq!(arrows_back_up(&modules, &[], &["cellar", "roof"]), ["cellar.rs: super::roof::Tile"]);
}
