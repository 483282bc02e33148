//! A crate's modules, the paths that each one mentions, and where those paths lead.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::scan::{self, Syntax};

/// The segments below `crate`.
type ModulePath = Vec<String>;

pub struct Modules(BTreeMap<ModulePath, Module>);

struct Module {
    file: String,
    /// The path behind each name that a `use` brings in.
    aliases: BTreeMap<String, Vec<String>>,
    mentions: Vec<Mention>,
}

/// A path, as one module writes it.
pub struct Mention {
    module: ModulePath,
    pub file: String,
    pub path: Vec<String>,
    pub syntax: Syntax,
}

pub struct Definition<'a> {
    pub room: &'a str,
    pub file: &'a str,
    pub item: String,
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
        let mention = |(path, syntax)| Mention { module: module.clone(), file: file.into(), path, syntax };
        let mentions = scan::paths(items).into_iter().map(mention).collect();
        self.0.insert(module, Module { file: file.into(), aliases: scan::aliases(items), mentions });
    }

    pub fn rooms(&self) -> BTreeSet<&str> {
        self.0.keys().filter_map(|module| module.first()).map(String::as_str).collect()
    }

    /// Those in the rooms. `lib.rs` is in none.
    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.0.iter().filter(|(path, _)| !path.is_empty()).flat_map(|(_, module)| &module.mentions)
    }

    /// The room that the path enters as it is written, or else the mention's own.
    pub fn room_named_by<'a>(&'a self, mention: &'a Mention) -> &'a str {
        let (module, _) = self.walk(&mention.module, &mention.path);
        module.first().map_or(mention.room(), String::as_str)
    }

    /// Follows re-exports. An item of another crate is put down to the last file that names it.
    pub fn definition(&self, mention: &Mention) -> Option<Definition<'_>> {
        let (mut module, mut rest) = self.walk(&mention.module, &mention.path);
        let item = if rest.is_empty() { module.last()?.clone() } else { rest.join("::") };
        // `use name::name` brings in an item of another crate, and would lead to itself.
        while let Some(alias) =
            rest.first().and_then(|name| self.0[module].aliases.get(name).filter(|it| it[0] != *name))
        {
            (module, rest) = self.walk(module, &[alias, &rest[1..]].concat());
        }
        Some(Definition { room: module.first()?, file: &self.0[module].file, item })
    }

    /// The last module on the path, and the segments after it.
    fn walk(&self, from: &[String], path: &[String]) -> (&ModulePath, Vec<String>) {
        let mut module = self.0.get_key_value(from).unwrap().0;
        for (index, segment) in path.iter().enumerate() {
            let next = match segment.as_str() {
                "crate" => Vec::new(),
                "super" => module[..module.len() - 1].to_vec(),
                "self" => continue,
                _ => [module.clone(), vec![segment.clone()]].concat(),
            };
            let Some((next, _)) = self.0.get_key_value(&next) else { return (module, path[index..].to_vec()) };
            module = next;
        }
        (module, Vec::new())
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
