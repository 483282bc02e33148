//! The flags of `restore`.

use crate::cli::flags;
use crate::cli::history::Filters;

#[derive(clap::Args)]
pub struct Args {
    /// The object: KIND/NAME, KIND NAME or KIND/NAMESPACE/NAME; a Namespace comes with what was in it
    #[arg(value_name = "KIND/NAME", num_args = 1..=2, required_unless_present_any = ["run", "selector", "rules", "since", "until", "list"])]
    #[arg(conflicts_with_all = ["run", "selector", "rules", "since", "until"])]
    pub(super) object: Vec<String>,
    /// The archive that "run --archive" wrote
    #[arg(long, value_name = "URL")]
    pub(super) archive: String,
    #[command(flatten)]
    pub(super) keys: flags::Keys,
    #[command(flatten)]
    pub(super) filters: Filters,
    /// Of several archived objects with one name, the one with this UID [default: the latest]
    #[arg(long, requires = "object")]
    pub(super) uid: Option<String>,

    /// List the archived runs; with an object or a filter, show what would be restored. Needs no cluster
    #[arg(long, conflicts_with_all = ["dry_run", "yes"])]
    pub(super) list: bool,
    /// Also create Pods, Jobs and other kinds that finish; they execute again
    #[arg(long)]
    pub(super) rerun: bool,
    /// Create nothing, and print the manifests
    #[arg(long)]
    pub(super) dry_run: bool,
    /// Create without asking
    #[arg(short, long)]
    pub(super) yes: bool,
    /// Load this policy's lifecycles, so that its kinds also need --rerun; repeats
    #[arg(short = 'p', long = "policy", value_name = "POLICY", value_hint = clap::ValueHint::AnyPath)]
    pub(super) policies: Vec<String>,
    #[command(flatten)]
    pub(super) connection: flags::Connection,
}
