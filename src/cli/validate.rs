//! `validate`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::exit::{Exit, Failure};
use super::{flags, terminal};
use crate::policy::{self, Notifications};
use crate::report::count;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    policies: flags::Policies,
    /// Policies to check, as with -p
    #[arg(value_name = "POLICY", value_hint = clap::ValueHint::AnyPath)]
    more: Vec<String>,
    /// Also check this file for "run --notify"; its URLs are not read
    #[arg(long, value_name = "FILE")]
    notify: Option<PathBuf>,
}

impl Args {
    pub fn execute(self) -> Result<Exit, Failure> {
        let mut arguments = [self.policies.given, self.more].concat();
        let among_them = arguments.extract_if(.., |argument| Notifications::is_in(Path::new(argument)));
        let notify_files: Vec<_> = among_them.map(PathBuf::from).chain(self.notify).collect();
        if arguments.is_empty() && notify_files.is_empty() {
            return Err(Failure::bad_input("name the policies to check, with -p FILE or -p FOLDER"));
        }
        let loaded = (!arguments.is_empty()).then(|| policy::load(&arguments)).transpose()?;
        let mut parts = Vec::new();
        let mut warnings = 0;
        if let Some(policy::Loaded { policies: set, warnings: doubts }) = &loaded {
            doubts.iter().for_each(|warning| terminal::caution(&warning.to_string()));
            warnings += doubts.len();
            parts.push(count(set.names.values().flatten().count(), "policy", "policies"));
            parts.push(count(set.collect.len(), "collect rule", "collect rules"));
            parts.push(count(set.preserve.len(), "preserve rule", "preserve rules"));
        }
        let policies = loaded.as_ref().map(|loaded| &loaded.policies);
        for file in &notify_files {
            let notifications = flags::load_notifications(file, policies)?;
            warnings += policies.map_or(0, |policies| notifications.warnings(policies).len());
            parts.push(count(notifications.recipients.len(), "target", "targets"));
        }
        parts.extend((warnings > 0).then(|| count(warnings, "warning", "warnings")));
        terminal::print(|out| writeln!(out, "Valid: {}.", parts.join(", "))).map(|()| Exit::Done)
    }
}
