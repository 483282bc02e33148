//! `where`: CEL over `object` and `now`, checked at load as far as the cel crate allows.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cel::common::ast::{CallExpr, EntryExpr, Expr, LiteralValue};
use cel::{Context, Env, ExecutionError, IdedExpr, Value};

use super::problem::nearest;
use super::subject::{Subject, View};
use crate::object::time::parse_duration;

const LONGEST: usize = 4096;
/// Evaluation recurses, so its depth is bounded before the stack is.
const DEEPEST: usize = 100;
/// Each macro inside another multiplies the work, and cel has no cost limit of its own.
const MOST_NESTED_MACROS: usize = 3;
const MOST_STEPS: u32 = 100_000;
/// Wraps each macro's loop condition, to count its steps and end it when they run out.
const STEP: &str = "kubeGcStep";

/// cel's own `duration` refuses `7d`, and reads `1h7d` as one hour. Calls to it are renamed.
const OWN_DURATION: &str = "kubeGcDuration";

const FUNCTIONS: &str = "size contains startsWith endsWith matches int uint double string bytes bool dyn type \
    timestamp duration getDate getDayOfMonth getDayOfWeek getDayOfYear getFullYear getHours getMilliseconds \
    getMinutes getMonth getSeconds charAt indexOf lastIndexOf lowerAscii upperAscii split substring trim \
    orValue hasValue value or";
const TYPE_NAMES: [&str; 10] = ["int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type"];

#[derive(Clone)]
pub struct Expression {
    source: String,
    tree: IdedExpr,
    view: View,
}

pub enum Failure {
    MissingField(String),
    Other(String),
}

thread_local! {
    static STEPS: Cell<u32> = const { Cell::new(0) };
    static CONTEXT: Option<Context<'static, 'static>> = context();
}

fn context() -> Option<Context<'static, 'static>> {
    let mut env = Env::stdlib();
    env.add_extension(cel::extensions::strings).ok()?;
    let mut context = Context::with_env(Arc::new(env));
    let duration =
        |text: Arc<String>| duration(&text).map_err(|cause| ExecutionError::function_error("duration", cause));
    context.add_function(OWN_DURATION, duration).ok()?;
    let step = |go_on: bool| STEPS.replace(STEPS.get().saturating_add(1)) < MOST_STEPS && go_on;
    context.add_function(STEP, step).ok()?;
    Some(context)
}

fn duration(text: &str) -> Result<Value, String> {
    let (sign, size) = text.strip_prefix('-').map_or((1, text), |size| (-1, size));
    let size = chrono::Duration::from_std(parse_duration(size)?).map_err(|_| format!("{text:?} is too long"))?;
    Ok(Value::Duration(size * sign))
}

impl Expression {
    pub fn compile(source: &str) -> Result<Self, String> {
        if source.len() > LONGEST {
            return Err(format!("the CEL expression is longer than the limit of {LONGEST} bytes; split the rule"));
        }
        if source.contains(char::REPLACEMENT_CHARACTER) {
            return Err("the CEL expression has bytes that are not UTF-8; save the file as UTF-8".into());
        }
        let parser = cel::parser::Parser::new().enable_optional_syntax(true);
        let parsed = catch_unwind(AssertUnwindSafe(|| parser.parse(source)));
        let mut tree = parsed.map_err(|_| "the CEL expression cannot be parsed")?.map_err(|errors| {
            let first = errors.errors.first().map(|e| format!("line {}, column {}: {}", e.pos.0, e.pos.1, e.msg));
            format!("the CEL expression does not compile at its {}", first.unwrap_or_else(|| "start".into()))
        })?;
        let mut check = Check { bound: Vec::new(), macros: 0, view: View::default() };
        check.walk(&mut tree, &[], 0).map_err(|(name, cause)| {
            match source.find(&name).filter(|_| !name.is_empty()) {
                Some(offset) => format!("the CEL expression does not compile at its column {}: {cause}", offset + 1),
                None => format!("the CEL expression is refused: {cause}"),
            }
        })?;
        Ok(Self { source: source.trim().to_owned(), tree, view: check.view })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it looks at more than the object's metadata.
    pub fn reads_body(&self) -> bool {
        self.view.reads_body()
    }

    pub fn names_body_fields(&self) -> bool {
        self.view.names_body_fields()
    }

    /// An error, a panic and a result that is no boolean are all failures.
    pub fn holds(&self, subject: &Subject) -> Result<bool, Failure> {
        let object = subject.to_cel(&self.view).map_err(|error| Failure::Other(error.to_string()))?;
        let now = chrono::DateTime::from_timestamp(subject.now.seconds(), 0).unwrap_or_default().fixed_offset();
        let evaluate = |root: &Option<Context>| {
            let mut context = root.as_ref()?.new_inner_scope();
            context.add_variable_from_value("object", object);
            context.add_variable_from_value("now", Value::Timestamp(now));
            Some(context.resolve(&self.tree))
        };
        STEPS.set(0);
        match catch_unwind(AssertUnwindSafe(|| CONTEXT.with(evaluate))) {
            _ if STEPS.get() > MOST_STEPS => {
                Err(Failure::Other(format!("its macros take more than the limit of {MOST_STEPS} steps")))
            }
            Ok(Some(Ok(Value::Bool(holds)))) => Ok(holds),
            Ok(Some(Ok(value))) => Err(Failure::Other(format!("it gives a {}, not true or false", value.type_of()))),
            Ok(Some(Err(ExecutionError::NoSuchKey(key)))) => Err(Failure::MissingField(key.to_string())),
            Ok(Some(Err(error))) => Err(Failure::Other(error.to_string().chars().take(200).collect())),
            Ok(None) | Err(_) => Err(Failure::Other("the evaluator failed".into())),
        }
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.source.split_whitespace().eq(other.source.split_whitespace())
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::MissingField(key) => write!(f, "no such key {key:?}; test for it first with has() or in"),
            Self::Other(cause) => f.write_str(cause),
        }
    }
}

/// One pass over the tree: checks names and limits, and notes which fields of `object` are read.
struct Check {
    bound: Vec<String>,
    macros: usize,
    view: View,
}

/// The offending word, and what is wrong.
type Refusal = (String, String);

impl Check {
    /// `selected` holds the fields taken from this node's value, innermost first.
    fn walk(&mut self, node: &mut IdedExpr, selected: &[&str], depth: usize) -> Result<(), Refusal> {
        if depth > DEEPEST {
            return Err((String::new(), format!("it nests deeper than the limit of {DEEPEST} operations")));
        }
        let depth = depth + 1;
        match &mut node.expr {
            Expr::Ident(name) if self.bound.contains(name) || name == "now" || TYPE_NAMES.contains(&name.as_str()) => {}
            Expr::Ident(name) if name == "object" => self.view.add(selected),
            Expr::Ident(name) => {
                return Err(unknown("variable", name, ["object", "now"], "there are only object and now"));
            }
            Expr::Select(select) => {
                let path: Vec<_> = [select.field.as_str()].into_iter().chain(selected.first().copied()).collect();
                self.walk(&mut select.operand, &path, depth)?;
            }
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
                operands.try_for_each(|operand| self.walk(operand, &[], depth))?;
            }
            Expr::Comprehension(each) => {
                self.walk(&mut each.iter_range, &[], depth)?;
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
                    self.walk(part, &[], depth)?;
                }
                let condition = std::mem::take(&mut each.loop_cond);
                each.loop_cond.expr =
                    Expr::Call(CallExpr { func_name: STEP.into(), target: None, args: vec![condition] });
                self.macros -= 1;
                self.bound.truncate(outer);
            }
            Expr::List(list) => list.elements.iter_mut().try_for_each(|item| self.walk(item, &[], depth))?,
            Expr::Map(map) => {
                for entry in &mut map.entries {
                    if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                        self.walk(&mut entry.key, &[], depth)?;
                        self.walk(&mut entry.value, &[], depth)?;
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
        let error =
            CONTEXT.with(|context| context.as_ref()?.resolve(&IdedExpr { id: 0, expr: Expr::Call(call) }).err());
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
