//! Keeps an expression from deciding on what is hidden of a Secret.
//!
//! A hidden field must not look absent. So on a Secret, each read of one is an error. `&&` and `||` drop
//! an error that cannot change their result, so `object.kind == "ConfigMap" && has(object.data)` is false.

use std::fmt;

use cel::{Context, ExecutionError, IdedExpr, Value};
use serde_json::{Value as Json, json};

use super::tree::{call, rewrite};
use super::{Extent, Failure, Read, Step, branches};
use crate::object::LabelSource;
use crate::object::wire::COPYING_ANNOTATIONS;
use crate::policy::subject::{Subject, is_body};

/// The function that a guard's error names. Its message is meant for the user as it is.
pub const HIDDEN: &str = "kubeGcHidden";

#[derive(Clone, Copy)]
pub enum Hidden {
    /// All but `apiVersion`, `kind` and `metadata`.
    Body,
    /// The annotations that copy the body.
    Copies,
}

impl fmt::Display for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Body => "`where` cannot read a Secret's type or data. Match on its name or labels.",
            Self::Copies => {
                "`where` cannot read an annotation that copies a Secret's data. Match on its name or labels."
            }
        })
    }
}

impl Hidden {
    /// The path of the map that has the hidden keys.
    fn map(self) -> &'static [&'static str] {
        match self {
            Self::Body => &[],
            Self::Copies => &["metadata", "annotations"],
        }
    }

    fn hides(self, key: &str) -> bool {
        match self {
            Self::Body => is_body(key),
            Self::Copies => COPYING_ANNOTATIONS.contains(&key),
        }
    }

    /// The name of the guard that always fails.
    fn refusal(self) -> &'static str {
        match self {
            Self::Body => "kubeGcRefuseBody",
            Self::Copies => "kubeGcRefuseCopies",
        }
    }

    /// The name of the guard that fails on a hidden key, and gives back any other.
    fn key_check(self) -> &'static str {
        match self {
            Self::Body => "kubeGcCheckField",
            Self::Copies => "kubeGcCheckAnnotation",
        }
    }

    fn is_read_by(self, read: &Read) -> bool {
        read.paths.iter().any(|path| {
            let (to_map, below) = path.split_at(path.len().min(self.map().len()));
            let on_the_way = to_map.iter().zip(self.map()).all(|(step, name)| step.may_be(name));
            on_the_way
                && match (below.first(), read.extent) {
                    (Some(key), _) => key.field().is_some_and(|key| self.hides(key)),
                    (None, Extent::Whole) => true,
                    // Which copies a Secret has is known, so `OnSecrets::holds` can try with and without them.
                    (None, Extent::Keys) => matches!(self, Self::Body),
                    (None, _) => false,
                }
        })
    }

    fn has_its_map_read_by(self, read: &Read, extent: Extent) -> bool {
        let is_map = |path: &Vec<Step>| {
            path.len() == self.map().len() && path.iter().zip(self.map()).all(|(step, name)| step.may_be(name))
        };
        read.extent == extent && read.paths.iter().any(is_map)
    }

    /// The tree, with each read of this made an error.
    fn guard(self, mut tree: IdedExpr, reads: &[Read]) -> IdedExpr {
        rewrite(&mut tree, &|node| {
            let here: Vec<_> = reads.iter().filter(|read| read.node == node.id).collect();
            if here.iter().any(|read| self.is_read_by(read)) {
                node.expr = call(self.refusal(), Vec::new());
            } else if here.iter().any(|read| self.has_its_map_read_by(read, Extent::Lookup)) {
                let key = IdedExpr { id: 0, expr: std::mem::take(&mut node.expr) };
                node.expr = call(self.key_check(), vec![key]);
            }
        });
        tree
    }
}

pub fn add_guards(context: &mut Context) -> Option<()> {
    for hidden in [Hidden::Body, Hidden::Copies] {
        let refuse = move || Err::<Value, _>(ExecutionError::function_error(HIDDEN, hidden));
        let check = move |key: Value| match &key {
            Value::String(name) if hidden.hides(name) => refuse(),
            _ => Ok(key),
        };
        context.add_function(hidden.refusal(), refuse).ok()?;
        context.add_function(hidden.key_check(), check).ok()?;
    }
    Some(())
}

/// What the tree asks for of the hidden parts, in the branches that a Secret can reach.
pub fn asked_for(tree: &IdedExpr, reads: &[Read]) -> Option<Hidden> {
    let reached = branches::reached(tree, reads, &json!({"apiVersion": "v1", "kind": "Secret"}));
    let reads = || reads.iter().filter(|read| reached.contains(&read.node));
    if reads().any(|read| Hidden::Body.is_read_by(read)) {
        return Some(Hidden::Body);
    }
    // A Secret need not have copies, so only a read of one by its name is sure to be a mistake.
    reads().any(|read| read.extent != Extent::Whole && Hidden::Copies.is_read_by(read)).then_some(Hidden::Copies)
}

/// An expression in the forms that run on Secrets.
#[derive(Clone)]
pub struct OnSecrets {
    /// For a Secret with no copying annotation, of which every annotation is shown.
    without_copies: IdedExpr,
    with_copies: IdedExpr,
    lists_annotations: bool,
}

impl OnSecrets {
    pub fn new(tree: &IdedExpr, reads: &[Read]) -> Self {
        let without_copies = Hidden::Body.guard(tree.clone(), reads);
        let with_copies = Hidden::Body.guard(Hidden::Copies.guard(tree.clone(), reads), reads);
        let lists_annotations = reads.iter().any(|read| Hidden::Copies.has_its_map_read_by(read, Extent::Keys));
        Self { without_copies, with_copies, lists_annotations }
    }

    /// `shown` is the Secret without what is hidden.
    pub fn holds(
        &self,
        shown: Json,
        secret: &Subject,
        evaluate: impl Fn(&IdedExpr, Json) -> Result<bool, Failure>,
    ) -> Result<bool, Failure> {
        let annotations = &secret.envelope.metadata.annotations;
        let copies: Vec<_> = COPYING_ANNOTATIONS.into_iter().filter(|key| annotations.label(key).is_some()).collect();
        if copies.is_empty() {
            return evaluate(&self.without_copies, shown);
        }
        if !self.lists_annotations {
            return evaluate(&self.with_copies, shown);
        }
        // A count of the annotations, or a loop over them, decides only if the hidden ones make no difference.
        let mut with_blank_copies = shown.clone();
        if let Some(Json::Object(annotations)) = with_blank_copies.pointer_mut("/metadata/annotations") {
            annotations.extend(copies.into_iter().map(|key| (key.to_owned(), json!(""))));
        }
        let holds = evaluate(&self.with_copies, with_blank_copies)?;
        if evaluate(&self.with_copies, shown)? == holds {
            Ok(holds)
        } else {
            Err(Failure::Other(Hidden::Copies.to_string()))
        }
    }
}
