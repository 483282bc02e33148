//! A crate's modules, the paths that each one mentions, and where those paths lead.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::scan;

/// The segments below `crate`.
type ModulePath = Vec<String>;

pub struct Modules(BTreeMap<ModulePath, Vec<Mention>>);

/// A path, as one module writes it.
pub struct Mention {
    pub module: ModulePath,
    pub file: String,
    pub path: Vec<String>,
}

/// Gives the text of a file below `src/`, if there is one.
type ReadFile<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Modules {
    pub fn read(read_file: ReadFile) -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add_file(Vec::new(), &["lib.rs".into()], read_file);
        modules
    }

    fn add_file(&mut self, module: ModulePath, candidates: &[String], read_file: ReadFile) {
        let found = candidates.iter().find_map(|file| Some((file, read_file(file)?)));
        let (file, text) = found.unwrap_or_else(|| panic!("found none of {candidates:?}"));
        let parsed = syn::parse_file(&text).unwrap_or_else(|error| panic!("{file}: {error}"));
        self.add(module, file, &parsed.items, read_file);
    }

    fn add(&mut self, module: ModulePath, file: &str, items: &[syn::Item], read_file: ReadFile) {
        for child in scan::children(items) {
            let path = [module.clone(), vec![child.ident.to_string()]].concat();
            let stem = path.join("/");
            match &child.content {
                Some((_, items)) => self.add(path, file, items, read_file),
                None => self.add_file(path, &[format!("{stem}.rs"), format!("{stem}/mod.rs")], read_file),
            }
        }
        let mention = |path| Mention { module: module.clone(), file: file.into(), path };
        let mentions = scan::paths(items).into_iter().map(mention).collect();
        self.0.insert(module, mentions);
    }

    pub fn rooms(&self) -> BTreeSet<&str> {
        self.0.keys().filter_map(|module| module.first()).map(String::as_str).collect()
    }

    /// Those in the rooms. `lib.rs` is in none.
    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.0.iter().filter(|(path, _)| !path.is_empty()).flat_map(|(_, mentions)| mentions)
    }

    /// The last module on the path as it is written, or else the mention's own.
    pub fn named_by<'a>(&'a self, mention: &'a Mention) -> &'a [String] {
        let mut module = &mention.module;
        for segment in &mention.path {
            let next = match segment.as_str() {
                "crate" => Vec::new(),
                "super" => module[..module.len() - 1].to_vec(),
                "self" => continue,
                _ => [module.clone(), vec![segment.clone()]].concat(),
            };
            let Some((next, _)) = self.0.get_key_value(&next) else { break };
            module = next;
        }
        module
    }
}

impl Mention {
    pub fn room(&self) -> &str {
        &self.module[0]
    }
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.path.join("::"))
    }
}
