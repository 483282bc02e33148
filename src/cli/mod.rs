//! Flags, wiring and exit codes. Each command has a file, and all share one observe-and-plan step.

mod builtin;
mod exit;
mod flags;
mod history;
mod init;
mod logs;
mod monitoring;
mod observing;
mod plan;
mod rbac;
mod restore;
mod run;
mod saved_plan;
mod stopping;
mod survey;
mod terminal;
mod test;
mod validate;
mod wanted;
mod why;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use self::exit::{Exit, Failure};
use crate::policy;

const AFTER_HELP: &str = "\
Examples:
  kube-gc survey                    how much garbage there is, and whose it is
  kube-gc plan                      what the default policies would delete
  kube-gc run -p builtin:default    show that, ask, and delete
  kube-gc why pod/etl-driver -n data

Exit codes:
  0         done, including work deferred by a limit that you set
  1         partly done: a read, delete, notice, restore or test failed
  2         bad usage, policy or input file; nothing was touched
  3         cannot reach or log in to the cluster
  4         refused by --abort-above or at the question; nothing was deleted
  130, 143  interrupted; requests in flight finished, and the report was written";

/// The parsers of YAML and CEL recurse, within limits that this leaves ample room for.
const STACK: usize = 64 << 20;

/// A policy-driven garbage collector for Kubernetes
#[derive(Parser)]
#[command(name = "kube-gc", version, after_help = AFTER_HELP, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    terminal: terminal::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Show how much garbage there is, whose it is and what it holds; needs no policy, and only reads
    #[command(
        after_help = "Examples:\n  kube-gc survey\n  kube-gc survey -n data\n  kube-gc survey --by label:team -o markdown"
    )]
    Survey(survey::Args),
    /// Write a folder for git with policies, a test, and a CronJob with the right role; needs no cluster
    #[command(
        after_help = "Example:\n  kube-gc survey -o json > survey.json\n  kube-gc init gc --survey survey.json --image IMAGE\n  kubectl apply -k gc"
    )]
    Init(init::Args),
    /// Show what would be deleted and what stays, and why; changes nothing
    #[command(
        after_help = "Examples:\n  kube-gc plan -p policies/ -n data\n  kube-gc plan --from dump.yaml --at 2026-03-01T12:00:00Z\n  \
        kube-gc plan -p new/ --compare old/ -o markdown"
    )]
    Plan(plan::Args),
    /// Show what will be deleted, ask, and then delete it
    #[command(
        after_help = "Examples:\n  kube-gc run -p builtin:default\n  kube-gc run -p policies/ --yes --max-rate 50 --deadline 8m"
    )]
    Run(run::Args),
    /// Explain why one object stays or goes, when, and what to do about it
    #[command(
        after_help = "Examples:\n  kube-gc why pod/etl-driver -n data\n  kube-gc why po etl-exec-1 -n data --archive s3://logs/prod"
    )]
    Why(why::Args),
    /// List what was deleted, from an archive; needs no cluster
    #[command(after_help = "Example:\n  kube-gc history -n data --since 3d --archive s3://logs/prod")]
    History(history::Args),
    /// Create deleted objects again, from an archive
    #[command(after_help = "Examples:\n  kube-gc restore configmap/settings -n data --archive s3://logs/prod\n  \
        kube-gc restore -n data --since 3d --archive ./archive --identity key.txt\n  kube-gc restore --run last --archive ./archive")]
    Restore(restore::Args),
    /// Check policies for mistakes; needs no cluster
    #[command(after_help = "Example:\n  kube-gc validate -p policies/")]
    Validate(validate::Args),
    /// Run policy tests; needs no cluster
    #[command(after_help = "Example:\n  kube-gc test policies/tests")]
    Test(test::Args),
    /// List the built-in policies, or print one for copying
    #[command(after_help = "Examples:\n  kube-gc builtin\n  kube-gc builtin spark > spark.yaml\n\n\
        To load one for some namespaces only, you need no copy:\n  \
        kube-gc plan -p builtin:default -p builtin:spark:exclude=research\n  \
        kube-gc plan -p 'builtin:default:include=ci,team-*'")]
    Builtin(builtin::Args),
    /// Print the RBAC roles that the policies need; needs no cluster
    #[command(
        after_help = "Example:\n  kube-gc rbac -p policies/ --service-account kube-gc/kube-gc | kubectl apply -f -"
    )]
    Rbac(rbac::Args),
    /// Print a pod's logs, from the cluster or else from an archive
    #[command(after_help = "Examples:\n  kube-gc logs etl-driver -n data --archive ./archive\n  \
        kube-gc logs -l spark-app-name=etl,spark-role=executor -n data --archive s3://logs/prod")]
    Logs(logs::Args),
    /// Print the JSON Schema of a file format, for editors
    #[command(after_help = "Example:\n  kube-gc schema > policy.schema.json")]
    Schema {
        /// Which format
        #[arg(value_enum, default_value = "policy")]
        of: SchemaOf,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(kube-gc completions bash)")]
    Completions {
        /// Which shell
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum SchemaOf {
    Policy,
    Test,
    Notifications,
}

/// Runs the command line of this process, and gives its exit code.
pub fn main() -> ExitCode {
    let work = std::thread::Builder::new()
        .name("kube-gc".into())
        .stack_size(STACK)
        .spawn(|| start().unwrap_or_else(terminal::report));
    work.ok().and_then(|work| work.join().ok()).unwrap_or(Exit::Partial).into()
}

fn start() -> Result<Exit, Failure> {
    let is_plugin = std::env::args_os()
        .next()
        .is_some_and(|path| std::path::Path::new(&path).file_stem() == Some("kubectl-gc".as_ref()));
    let command = Cli::command().bin_name(if is_plugin { "kubectl gc" } else { "kube-gc" });
    let cli = command.try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches));
    let cli = cli.unwrap_or_else(|error| terminal::exit_on_usage(&error));
    cli.terminal.set_up();
    // An error only means that the embedding program has chosen already.
    let _ = cryptography().install_default();
    // Deciding happens on this thread. One more carries the connections.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
    let runtime = runtime.map_err(|error| Failure::new(Exit::Partial, format!("cannot start: {error}")))?;
    let outcome = runtime.block_on(cli.command.execute());
    // A question that nobody answered is still blocked on standard input.
    runtime.shutdown_background();
    outcome
}

fn cryptography() -> rustls::crypto::CryptoProvider {
    #[allow(deprecated, reason = "ring is what kube uses, and it builds statically with no C++ or CMake")]
    let mut provider = rustls::crypto::ring::default_provider();
    // An API server takes the key exchange that the client opens with. ring's is P-384, which costs both ends the most.
    provider.kx_groups.sort_by_key(|group| group.name() != rustls::NamedGroup::X25519);
    provider
}

impl Command {
    async fn execute(self) -> Result<Exit, Failure> {
        match self {
            Self::Survey(args) => args.execute().await,
            Self::Init(args) => args.execute(),
            Self::Plan(args) => args.execute().await,
            Self::Run(args) => args.execute().await,
            Self::Why(args) => args.execute().await,
            Self::History(args) => args.execute().await,
            Self::Restore(args) => args.execute().await,
            Self::Validate(args) => args.execute(),
            Self::Test(args) => args.execute(),
            Self::Builtin(args) => args.execute(),
            Self::Rbac(args) => args.execute(),
            Self::Logs(args) => args.execute().await,
            Self::Schema { of } => {
                let schema = match of {
                    SchemaOf::Policy => policy::policy_schema(),
                    SchemaOf::Test => policy::test_schema(),
                    SchemaOf::Notifications => policy::notifications_schema(),
                };
                terminal::print(|out| writeln!(out, "{schema:#}")).map(|()| Exit::Done)
            }
            Self::Completions { shell } => {
                // The generator panics on a closed pipe, so it writes to memory.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "kube-gc", &mut script);
                terminal::print(|out| out.write_all(&script)).map(|()| Exit::Done)
            }
        }
    }
}
