//! The first pass over the files. A lifecycle serves every policy, so all are declared before any rule is checked.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::scope;
use crate::policy::document::{PolicyDocument, SpecSection};
use crate::policy::form::Form;
use crate::policy::namespace_limit::NamespaceLimit;
use crate::policy::problem::{Notes, Problem};
use crate::policy::{Limit, PolicySet, Scope, Source, not_a_policy, sources};
use crate::yaml::{Node, Position};

/// One document, whose lifecycles and references have been declared.
pub struct Draft {
    pub name: String,
    pub scope: Arc<Scope>,
    /// The scope has `include` or `selector`, even a faulty one.
    pub scope_is_narrowed: bool,
    pub spec: SpecSection,
}

/// One file, and what `-p` says about it.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub source: &'a Source,
    pub limit: &'a Limit,
    /// Only for a built-in policy.
    pub narrowing: Option<&'a NamespaceLimit>,
}

/// What the files so far have had.
#[derive(Default)]
pub struct Drafter<'a> {
    texts: HashSet<(&'a str, bool, String)>,
    names: BTreeMap<String, Vec<Input<'a>>>,
    pub warnings: Vec<Problem>,
}

impl<'a> Drafter<'a> {
    pub fn drafts(&mut self, input: Input<'a>, set: &mut PolicySet, notes: &mut Notes) -> Vec<Draft> {
        // A file with the text of a narrowed built-in policy is another policy, and must not pass for a repeat.
        if !self.texts.insert((&input.source.text, input.narrowing.is_some(), input.limit.to_string())) {
            return Vec::new();
        }
        sources::documents(notes).iter().filter_map(|node| self.draft(node, input, set, notes)).collect()
    }

    fn draft(&mut self, node: &Node, input: Input<'a>, set: &mut PolicySet, notes: &mut Notes) -> Option<Draft> {
        if let Some((at, remedy)) = not_a_policy::recognise(node) {
            return notes.refuse(at, remedy);
        }
        let document = PolicyDocument::read(node, notes)?;
        let name = document.metadata.value.and_then(|metadata| metadata.name.at.zip(metadata.name.value));
        if let Some((at, name)) = &name {
            self.claim(&name.0, *at, input, notes);
        }
        let name = name.map(|(_, name)| name.0).unwrap_or_default();
        let mut spec = document.spec.value?;
        let section = spec.namespaces.value.take();
        let scope_is_narrowed = section
            .as_ref()
            .map_or(spec.namespaces.given(), |scope| scope.include.given() || scope.selector.given() || scope.misspelt);
        let scope = section.map(|section| scope(section, notes)).unwrap_or_default();
        let scope = Arc::new(Scope { limit: input.limit.clone(), ..narrowed(scope, input.narrowing, notes) });
        for section in spec.lifecycles.value.take().into_iter().flat_map(|each| each.0) {
            let at = section.at;
            let kind = section.kind.value.clone().filter(|_| spec.namespaces.given() && !input.limit.is_set());
            set.lifecycles.declare(section, &scope, notes);
            if let Some(kind) = kind.filter(|kind| set.lifecycles.is_replaced(kind)) {
                let message = format!(
                    "this replaces the built-in lifecycle of {kind} in every namespace and for every policy, \
                     not only in this policy's namespaces; if that is meant, move it to a policy without namespaces"
                );
                self.warnings.push(Problem::at(input.source, at, message));
            }
        }
        for section in spec.references.value.take().into_iter().flat_map(|each| each.0) {
            set.references.declare(section, &name, input.limit, notes);
        }
        Some(Draft { name, scope, scope_is_narrowed, spec })
    }

    fn claim(&mut self, name: &str, at: Position, input: Input<'a>, notes: &mut Notes) {
        let namesakes = self.names.entry(name.to_owned()).or_default();
        if let Some(other) = namesakes.iter().find(|other| other.limit.may_overlap(input.limit)) {
            let Input { source, limit, .. } = other;
            let rule = if limit.is_set() {
                "names are unique among files that may share a namespace"
            } else {
                "names are unique"
            };
            notes.add(at, format!("a policy called {name:?} is also in {}{limit}; {rule}, so rename one", source.name));
        }
        namesakes.push(input);
    }
}

fn narrowed(own: Scope, narrowing: Option<&NamespaceLimit>, notes: &mut Notes) -> Scope {
    let Some(narrowing) = narrowing else { return own };
    narrowing.narrow(&own).unwrap_or_else(|cause| {
        notes.problems.add_for_file(&notes.source.name, cause);
        own
    })
}
