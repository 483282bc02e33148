//! `validate`.

use std::io::Write;

use super::exit::{Exit, Failure};
use super::{flags, terminal};
use crate::policy;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    policies: flags::Policies,
    /// More of the same, as with -p
    #[arg(value_name = "POLICY", value_hint = clap::ValueHint::AnyPath)]
    more: Vec<String>,
}

impl Args {
    pub fn execute(self) -> Result<Exit, Failure> {
        let arguments = [self.policies.given, self.more].concat();
        if arguments.is_empty() {
            return Err(Failure::bad_input("name the policies to check, with -p FILE or -p FOLDER"));
        }
        let policy::Loaded { policies: set, warnings } = policy::load(&arguments)?;
        warnings.iter().for_each(|warning| terminal::caution(&warning.to_string()));
        let count = |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
        let mut parts = vec![
            count(set.names.len(), "policy", "policies"),
            count(set.collect.len(), "collect rule", "collect rules"),
            count(set.preserve.len(), "preserve rule", "preserve rules"),
        ];
        parts.extend((!warnings.is_empty()).then(|| count(warnings.len(), "warning", "warnings")));
        terminal::print(|out| writeln!(out, "Valid: {}.", parts.join(", "))).map(|()| Exit::Done)
    }
}
