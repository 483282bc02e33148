//! Finds import cycles between the files of one room.
//!
//! A file imports an item by a private `use`, or by a path that starts with `crate`, `super` or `self`.
//! The edge goes to the file that defines the item. `mod` and `pub use` lines make no edge.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::modules::{Mention, Modules};
use super::scan::Syntax;

/// For each file, the files that it imports from, each with one of the items.
type Imports<'a> = BTreeMap<&'a str, BTreeMap<&'a str, String>>;

/// Each is written `a.rs -> b.rs (what a takes from b) -> a.rs (what b takes from a)`.
pub fn cycles_inside_rooms(modules: &Modules) -> Vec<String> {
    let mut imports = Imports::new();
    for mention in modules.mentions().filter(|mention| is_import(mention)) {
        let Some(definition) = modules.definition(mention) else { continue };
        if definition.room == mention.room() && definition.file != mention.file {
            imports.entry(&mention.file).or_default().entry(definition.file).or_insert(definition.item);
        }
    }
    imports.keys().filter_map(|file| shortest_cycle(&imports, file)).collect()
}

fn is_import(mention: &Mention) -> bool {
    match mention.syntax {
        Syntax::PrivateUse => true,
        Syntax::ReExport => false,
        Syntax::Path => matches!(&*mention.path[0], "crate" | "super" | "self"),
    }
}

/// It passes only through files that sort after `start`, so that no cycle is told twice.
fn shortest_cycle(imports: &Imports, start: &str) -> Option<String> {
    let mut seen = BTreeSet::new();
    let mut trails = VecDeque::from([(start, start.to_owned())]);
    while let Some((file, trail)) = trails.pop_front() {
        for (&next, item) in imports.get(file).into_iter().flatten() {
            let trail = format!("{trail} -> {next} ({item})");
            if next == start {
                return Some(trail);
            }
            if next > start && seen.insert(next) {
                trails.push_back((next, trail));
            }
        }
    }
    None
}
