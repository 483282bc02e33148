//! `rbac`.

use super::exit::{Exit, Failure};
use super::{flags, terminal};
use crate::plan::needs::access::{self, Wishes};
use crate::report::rbac::{self, Binding};

#[derive(clap::Args)]
#[command(mut_arg("names", |arg| arg.help("Grant only what a run in this namespace needs, with Roles where they are enough; repeats")))]
#[command(mut_arg("globs", |arg| arg.help("Grant what a run with this flag needs. With '*', the role has no wildcard; repeats")))]
pub struct Args {
    #[command(flatten)]
    policies: flags::Policies,
    #[command(flatten)]
    namespaces: flags::Namespaces,
    #[command(flatten)]
    tolerance: flags::Tolerance,
    /// The ServiceAccount that gets the roles
    #[arg(long, value_name = "NAMESPACE/NAME", default_value = "kube-gc/kube-gc", value_parser = account)]
    service_account: (String, String),
    /// The name of the roles and bindings
    #[arg(long, default_value = "kube-gc", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: String,
    /// Add what "run --events" needs
    #[arg(long)]
    events: bool,
    /// Add what "run --archive" needs
    #[arg(long)]
    archive: bool,
    /// Leave out delete, patch and watch: enough for plan, why and "run --dry-run"
    #[arg(long)]
    read_only: bool,
}

fn account(text: &str) -> Result<(String, String), String> {
    let parts = text.split_once('/').filter(|(_, name)| !name.is_empty() && !name.contains('/'));
    let (namespace, name) = parts.ok_or("write it as NAMESPACE/NAME")?;
    Ok((flags::namespace(namespace)?, name.to_owned()))
}

impl Args {
    pub fn execute(self) -> Result<Exit, Failure> {
        let wishes = Wishes {
            namespaces: self.namespaces.names,
            events: self.events,
            archive: self.archive,
            read_only: self.read_only,
        };
        let policies = self.tolerance.added_to(self.policies.or_default()?);
        if let Some(stopped) = policies.stopped.first() {
            return Err(Failure::bad_input(format!(
                "{} has a mistake, so the role would lack what it needs",
                stopped.path
            )));
        }
        let access = access::needed(&policies, &wishes);
        let binding =
            Binding { name: &self.name, account_namespace: &self.service_account.0, account: &self.service_account.1 };
        terminal::print_raw(|out| rbac::write(&access, &binding, out)).map(|()| Exit::Done)
    }
}
