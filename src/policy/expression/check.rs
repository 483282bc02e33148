//! Checks an expression's names, literals and limits at load.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, EntryExpr, Expr, LiteralValue};

use super::evaluator::{OWN_DURATION, STEP, duration, error_of};
use crate::policy::problem::nearest;

/// Evaluation recurses, so its depth is bounded before the stack is.
const DEEPEST: usize = 100;
/// Each macro inside another multiplies the work, and cel has no cost limit of its own.
const MOST_NESTED_MACROS: usize = 3;

const FUNCTIONS: &str = "size contains startsWith endsWith matches int uint double string bytes bool dyn type \
    timestamp duration getDate getDayOfMonth getDayOfWeek getDayOfYear getFullYear getHours getMilliseconds \
    getMinutes getMonth getSeconds charAt indexOf lastIndexOf lowerAscii upperAscii split substring trim \
    orValue hasValue value or";
const TYPE_NAMES: [&str; 10] = ["int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type"];

/// Refuses what cannot work, and rewrites durations and loops to use the evaluator's own functions.
pub fn prepare(tree: &mut IdedExpr) -> Result<(), Refusal> {
    Check::default().walk(tree, 0)
}

#[derive(Default)]
struct Check {
    bound: Vec<String>,
    macros: usize,
}

/// The offending word, and what is wrong.
pub type Refusal = (String, String);

impl Check {
    fn walk(&mut self, node: &mut IdedExpr, depth: usize) -> Result<(), Refusal> {
        if depth > DEEPEST {
            return Err((String::new(), format!("it nests deeper than the limit of {DEEPEST} operations")));
        }
        let depth = depth + 1;
        match &mut node.expr {
            Expr::Ident(name) if self.bound.contains(name) || name == "now" || TYPE_NAMES.contains(&name.as_str()) => {}
            Expr::Ident(name) if name == "object" => {}
            Expr::Ident(name) => {
                return Err(unknown("variable", name, ["object", "now"], "the only variables are object and now"));
            }
            Expr::Select(select) => self.walk(&mut select.operand, depth)?,
            Expr::Call(call) => {
                let name = &call.func_name;
                if name.starts_with(char::is_alphabetic) && !FUNCTIONS.split(' ').any(|known| known == name) {
                    let others = FUNCTIONS.split(' ').chain(["has", "all", "exists", "exists_one", "map", "filter"]);
                    return Err(unknown("function", name, others, "see the policy reference for the list"));
                }
                check_literal(call)?;
                if call.func_name == "duration" {
                    call.func_name = OWN_DURATION.to_owned();
                }
                let mut operands = call.target.as_deref_mut().into_iter().chain(&mut call.args);
                operands.try_for_each(|operand| self.walk(operand, depth))?;
            }
            Expr::Comprehension(each) => {
                self.walk(&mut each.iter_range, depth)?;
                let outer = self.bound.len();
                self.bound.extend([&each.iter_var, &each.accu_var].into_iter().chain(&each.iter_var2).cloned());
                self.macros += 1;
                if self.macros > MOST_NESTED_MACROS {
                    return Err((
                        String::new(),
                        format!("it nests more than the limit of {MOST_NESTED_MACROS} macros"),
                    ));
                }
                for part in [&mut each.accu_init, &mut each.loop_cond, &mut each.loop_step, &mut each.result] {
                    self.walk(part, depth)?;
                }
                let condition = std::mem::take(&mut each.loop_cond);
                each.loop_cond.expr =
                    Expr::Call(CallExpr { func_name: STEP.into(), target: None, args: vec![condition] });
                self.macros -= 1;
                self.bound.truncate(outer);
            }
            Expr::List(list) => list.elements.iter_mut().try_for_each(|item| self.walk(item, depth))?,
            Expr::Map(map) => {
                for entry in &mut map.entries {
                    if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                        self.walk(&mut entry.key, depth)?;
                        self.walk(&mut entry.value, depth)?;
                    }
                }
            }
            Expr::Struct(message) => return Err((message.type_name.clone(), "there are no message types".into())),
            Expr::Literal(_) | Expr::Unspecified => {}
        }
        Ok(())
    }
}

/// A duration, a time or a pattern that is written out would fail on every object.
fn check_literal(call: &CallExpr) -> Result<(), Refusal> {
    let Some(literal @ IdedExpr { expr: Expr::Literal(LiteralValue::String(text)), .. }) = call.args.last() else {
        return Ok(());
    };
    let alone = |target| {
        let call = CallExpr { func_name: call.func_name.clone(), target, args: vec![literal.clone()] };
        let error = error_of(&IdedExpr { id: 0, expr: Expr::Call(call) });
        error.map(|error| error.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let cause = match &*call.func_name {
        "duration" => duration(text.inner()).err(),
        "timestamp" => alone(None).map(|_| format!("{:?} is not a time like 2026-03-01T12:00:00Z", text.inner())),
        "matches" => alone(Some(Box::new(literal.clone()))),
        _ => None,
    };
    cause.map_or(Ok(()), |cause| Err((text.inner().to_owned(), cause)))
}

fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>, otherwise: &str) -> Refusal {
    let hint = nearest(name, known).map_or(otherwise.to_owned(), |near| format!("did you mean {near:?}?"));
    (name.to_owned(), format!("unknown {what} {name:?}; {hint}"))
}
