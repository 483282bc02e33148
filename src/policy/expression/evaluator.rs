//! Runs a checked tree, within a limit on its work.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cel::{Context, Env, ExecutionError, IdedExpr, Value};

use super::hidden;
use crate::object::time::parse_duration;

const MOST_STEPS: u32 = 100_000;
/// Wraps each macro's loop condition, to count its steps and end it when they run out.
pub const STEP: &str = "kubeGcStep";

/// cel's own `duration` refuses `7d`, and reads `1h7d` as one hour. Calls to it are renamed.
pub const OWN_DURATION: &str = "kubeGcDuration";

pub enum Failure {
    MissingField(String),
    Other(String),
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::MissingField(key) => write!(f, "no such key {key:?}; test for it first with has() or in"),
            Self::Other(cause) => f.write_str(cause),
        }
    }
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
    hidden::add_guards(&mut context)?;
    Some(context)
}

pub fn duration(text: &str) -> Result<Value, String> {
    let (sign, size) = text.strip_prefix('-').map_or((1, text), |size| (-1, size));
    let size = chrono::Duration::from_std(parse_duration(size)?).map_err(|_| format!("{text:?} is too long"))?;
    Ok(Value::Duration(size * sign))
}

/// What is wrong with a tree that has no variables.
pub fn error_of(tree: &IdedExpr) -> Option<ExecutionError> {
    CONTEXT.with(|context| context.as_ref()?.resolve(tree).err())
}

/// An error, a panic and a result that is no boolean are all failures.
pub fn evaluate(tree: &IdedExpr, variables: impl IntoIterator<Item = (&'static str, Value)>) -> Result<bool, Failure> {
    let resolve = |root: &Option<Context>| {
        let mut context = root.as_ref()?.new_inner_scope();
        for (name, value) in variables {
            context.add_variable_from_value(name, value);
        }
        Some(context.resolve(tree))
    };
    STEPS.set(0);
    match catch_unwind(AssertUnwindSafe(|| CONTEXT.with(resolve))) {
        _ if STEPS.get() > MOST_STEPS => {
            Err(Failure::Other(format!("its macros take more than the limit of {MOST_STEPS} steps")))
        }
        Ok(Some(Ok(Value::Bool(holds)))) => Ok(holds),
        Ok(Some(Ok(value))) => Err(Failure::Other(format!("it gives a {}, not true or false", value.type_of()))),
        Ok(Some(Err(ExecutionError::NoSuchKey(key)))) => Err(Failure::MissingField(key.to_string())),
        Ok(Some(Err(ExecutionError::FunctionError { function, message }))) if function == hidden::HIDDEN => {
            Err(Failure::Other(message))
        }
        Ok(Some(Err(error))) => Err(Failure::Other(error.to_string().chars().take(200).collect())),
        Ok(None) | Err(_) => Err(Failure::Other("the evaluator failed".into())),
    }
}
