//! Picks the child modules, the `use` lines and the paths out of one module's syntax.

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemMod, ItemUse, UseTree, Visibility};

/// Without those under `#[cfg(test)]`.
pub fn children(items: &[Item]) -> impl Iterator<Item = &ItemMod> {
    let is_for_tests = |attribute: &Attribute| {
        attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|word| word == "test")
    };
    items.iter().filter_map(move |item| match item {
        Item::Mod(child) if !child.attrs.iter().any(is_for_tests) => Some(child),
        _ => None,
    })
}

/// Every `use`, and every other path of two segments or more. Those in child modules are left out.
pub fn paths(items: &[Item]) -> Vec<Vec<String>> {
    let mut paths = Paths(Vec::new());
    items.iter().for_each(|item| paths.visit_item(item));
    paths.0
}

/// The path of each name that the tree brings in.
fn leaves(tree: &UseTree, prefix: &[String]) -> Vec<Vec<String>> {
    let below = |segment: &syn::Ident| match segment.to_string() {
        segment if segment == "self" && !prefix.is_empty() => prefix.to_vec(),
        segment => [prefix, &[segment]].concat(),
    };
    match tree {
        UseTree::Path(path) => leaves(&path.tree, &below(&path.ident)),
        UseTree::Group(group) => group.items.iter().flat_map(|tree| leaves(tree, prefix)).collect(),
        UseTree::Name(leaf) => vec![below(&leaf.ident)],
        UseTree::Rename(leaf) => vec![below(&leaf.ident)],
        UseTree::Glob(_) => vec![prefix.to_vec()],
    }
}

struct Paths(Vec<Vec<String>>);

impl Paths {
    fn add(&mut self, path: Vec<String>) {
        if path.len() > 1 {
            self.0.push(path);
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_mod(&mut self, _: &ItemMod) {}

    /// `pub(in crate::room)` uses nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_item_use(&mut self, line: &ItemUse) {
        self.0.extend(leaves(&line.tree, &[]));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// syn does not parse the arguments of macros and attributes. There a path is words with `::` between them.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        let mut path = Vec::new();
        let mut colons = 0;
        for token in tokens.clone() {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 {
                self.add(std::mem::take(&mut path));
            }
            match token {
                TokenTree::Ident(word) => path.push(word.to_string()),
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
        self.add(path);
    }
}
