//! Keeps an expression from deciding on what is hidden of a Secret.
//!
//! A hidden field must not look absent. So on a Secret, each read of one is an error. `&&` and `||` drop
//! an error that cannot change their result, so `object.kind == "ConfigMap" && has(object.data)` is false.

use cel::IdedExpr;
use serde_json::{Value as Json, json};

use super::evaluator::Failure;
use super::hidden::Hidden;
use super::{Extent, Read, branches};
use crate::object::LabelSource;
use crate::object::wire::COPYING_ANNOTATIONS;
use crate::policy::subject::Subject;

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
