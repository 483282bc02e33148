//! The shape of `src/`. A room is a top-level module. Modules under `#[cfg(test)]` are left out.

mod cycles;
mod modules;
mod scan;

use std::collections::BTreeSet;
use std::fs;

use self::cycles::cycles_inside_rooms;
use self::modules::{Mention, Modules};
use crate::harness::repository;

/// A room may use only those before it.
const ROOMS: [&str; 15] = [
    "printable",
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

fn kube_gc() -> Modules {
    Modules::read(&|file| fs::read_to_string(repository().join("src").join(file)).ok())
}

fn made_up(files: &[(&str, &str)]) -> Modules {
    Modules::read(&|file| files.iter().find(|(name, _)| *name == file).map(|(_, text)| text.to_string()))
}

fn arrows_back_up(modules: &Modules, order: &[&str]) -> Vec<String> {
    let place = |room: &str| order.iter().position(|it| *it == room);
    let goes_up = |mention: &&Mention| place(modules.room_named_by(mention)) > place(mention.room());
    modules.mentions().filter(goes_up).map(Mention::to_string).collect()
}

/// The rooms that have a path with this segment in it.
fn rooms_that_name<'a>(modules: &'a Modules, segment: &str) -> BTreeSet<&'a str> {
    modules.mentions().filter(|mention| mention.path.iter().any(|it| it == segment)).map(Mention::room).collect()
}

#[test]
fn the_rooms_stand_in_one_order() {
    let modules = kube_gc();
    assert_eq!(modules.rooms(), BTreeSet::from(ROOMS), "give each room its place in ROOMS");
    let arrows = arrows_back_up(&modules, &ROOMS);
    assert!(arrows.is_empty(), "a room uses a later one of {ROOMS:?}:\n{}", arrows.join("\n"));
}

#[test]
fn no_files_of_a_room_import_each_other_in_a_cycle() {
    let cycles = cycles_inside_rooms(&kube_gc());
    assert!(cycles.is_empty(), "move a definition to break each of these cycles:\n{}", cycles.join("\n"));
}

#[test]
fn only_cli_uses_clap() {
    assert_eq!(rooms_that_name(&kube_gc(), "clap"), BTreeSet::from(["cli"]));
}

#[test]
fn cli_reads_files_and_report_does_not() {
    let modules = kube_gc();
    let rooms = rooms_that_name(&modules, "fs");
    assert!(rooms.contains("cli") && !rooms.contains("report"), "these rooms use fs: {rooms:?}");
}

#[test]
fn a_cycle_is_found_through_a_re_export_and_a_macro() {
    let modules = made_up(&[
        ("lib.rs", "mod farm;"),
        ("farm/mod.rs", "mod egg; mod hen; mod nest; pub use hen::Hen as Bird;"),
        ("farm/egg.rs", "use super::{Bird}; pub struct Egg(Bird);"),
        ("farm/hen.rs", "pub struct Hen(crate::farm::nest::Nest);"),
        ("farm/nest.rs", "pub struct Nest; fn fill() { vec![super::egg::Egg::new()]; }"),
    ]);
    let cycle = "farm/egg.rs -> farm/hen.rs (Bird) -> farm/nest.rs (Nest) -> farm/egg.rs (Egg::new)";
    assert_eq!(cycles_inside_rooms(&modules), [cycle]);
}

#[test]
fn declarations_re_exports_visibilities_and_tests_make_no_cycle() {
    let modules = made_up(&[
        ("lib.rs", "mod farm;"),
        ("farm.rs", "mod egg; mod hen; pub use self::hen::Hen; use self::egg::Egg; pub struct Farm(Egg);"),
        ("farm/hen.rs", "use super::Farm; pub struct Hen(Farm);"),
        ("farm/egg.rs", "pub(in crate::farm) struct Egg; #[cfg(test)] mod tests { use crate::farm::Hen; }"),
    ]);
    assert_eq!(cycles_inside_rooms(&modules), [""; 0]);
}

#[test]
fn an_arrow_back_up_is_found_even_in_a_re_export() {
    let modules = made_up(&[
        ("lib.rs", "mod cellar; mod roof;"),
        ("cellar.rs", "pub use super::roof::Tile; pub struct Wall;"),
        ("roof.rs", "pub struct Tile(crate::cellar::Wall);"),
    ]);
    assert_eq!(arrows_back_up(&modules, &["cellar", "roof"]), ["cellar.rs: super::roof::Tile"]);
}
