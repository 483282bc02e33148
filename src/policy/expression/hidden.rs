//! The parts of a Secret that `where` cannot read, and the guards that make a read of one an error.

use std::fmt;

use cel::{Context, ExecutionError, IdedExpr, Value};

use super::tree::{call, rewrite};
use super::{Extent, Read, ReadStep};
use crate::object::wire::COPYING_ANNOTATIONS;
use crate::policy::subject::is_body;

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

    pub(super) fn is_read_by(self, read: &Read) -> bool {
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

    pub(super) fn has_its_map_read_by(self, read: &Read, extent: Extent) -> bool {
        let is_map = |path: &Vec<ReadStep>| {
            path.len() == self.map().len() && path.iter().zip(self.map()).all(|(step, name)| step.may_be(name))
        };
        read.extent == extent && read.paths.iter().any(is_map)
    }

    /// The tree, with each read of this made an error.
    pub(super) fn guard(self, mut tree: IdedExpr, reads: &[Read]) -> IdedExpr {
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
