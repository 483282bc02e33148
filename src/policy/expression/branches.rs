//! Which branches of an expression its tests of `object.kind` leave to one kind.

use std::collections::BTreeSet;

use cel::IdedExpr;
use cel::common::ast::{Expr, operators};
use serde_json::Value as Json;

use super::evaluator::evaluate;
use super::tree::{call, children, rewrite};
use super::{Read, ReadStep};
use crate::policy::subject::to_cel;

/// No function has this name, so a call of it is an error.
const UNKNOWN: &str = "kubeGcUnknown";

/// The ids of the nodes that can bear on the result, for an object with the fields of `known` and any others.
pub fn reached(tree: &IdedExpr, reads: &[Read], known: &Json) -> BTreeSet<u64> {
    let is_known = |path: &Vec<ReadStep>| matches!(&path[..], [ReadStep::Field(field)] if known.get(field).is_some());
    // With every other read an error, a test that has a result has that result for every such object.
    // Macros become errors too, because they can be slow, and this runs at load.
    let mut tree = tree.clone();
    rewrite(&mut tree, &|node| {
        let is_unknown = reads.iter().any(|read| read.node == node.id && !read.paths.iter().all(is_known));
        if is_unknown || matches!(node.expr, Expr::Comprehension(_)) {
            let operands = children(node).into_iter().map(std::mem::take).collect();
            node.expr = call(UNKNOWN, operands);
        }
    });
    let mut reached = BTreeSet::new();
    visit(&mut tree, &|test| evaluate(test, [("object", to_cel(known.clone()))]).ok(), &mut reached);
    reached
}

fn visit(node: &mut IdedExpr, result: &impl Fn(&IdedExpr) -> Option<bool>, reached: &mut BTreeSet<u64>) {
    reached.insert(node.id);
    if let Expr::Call(call) = &mut node.expr {
        match (call.func_name.as_str(), &mut call.args[..]) {
            (operators::CONDITIONAL, [condition, then, otherwise]) => {
                if let Some(holds) = result(condition) {
                    return visit(if holds { then } else { otherwise }, result, reached);
                }
            }
            (operators::LOGICAL_AND, sides) if sides.iter().any(|side| result(side) == Some(false)) => return,
            (operators::LOGICAL_OR, sides) if sides.iter().any(|side| result(side) == Some(true)) => return,
            _ => {}
        }
    }
    children(node).into_iter().for_each(|child| visit(child, result, reached));
}
