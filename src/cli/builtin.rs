//! `builtin`.

use std::io::Write;

use super::exit::{Exit, Failure};
use super::terminal;
use crate::policy::BuiltinPolicy;

#[derive(clap::Args)]
pub struct Args {
    /// The policy to print, or "default" for that whole set [default: list them]
    name: Option<String>,
}

impl Args {
    pub fn execute(self) -> Result<Exit, Failure> {
        self.name.as_deref().map_or_else(list, print).map(|()| Exit::Done)
    }
}

fn print(name: &str) -> Result<(), Failure> {
    let policies = BuiltinPolicy::named(name.strip_prefix("builtin:").unwrap_or(name));
    let policies = policies.map_err(|cause| Failure::bad_input(format!("{name}: {cause}")))?;
    let documents: Vec<_> = policies.iter().map(|policy| policy.copy()).collect();
    terminal::print_raw(|out| out.write_all(documents.join("---\n").as_bytes()))
}

fn list() -> Result<(), Failure> {
    let width = BuiltinPolicy::ALL.iter().map(|policy| policy.name.len()).max().unwrap_or(0);
    terminal::print(|out| {
        writeln!(out, "{:width$}  {:8}  ABOUT", "NAME", "SET")?;
        BuiltinPolicy::ALL.iter().try_for_each(|policy| {
            let set = if policy.default { "default" } else { "optional" };
            writeln!(out, "{:width$}  {set:8}  {}", policy.name, policy.summary())
        })
    })
}
