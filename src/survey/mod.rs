//! Sorts a cluster's garbage into categories and groups. Pure.
//!
//! It has no guards of its own. Garbage is what the planner would take under the built-in policies once their grace
//! periods have run out, what `own-rules.yaml` adds to those, and what is stuck.

mod broken;
mod category;
mod grouping;
mod inventory;
mod kept;
mod sorting;
mod takers;

pub use category::Category;
pub use grouping::Grouping;
pub use inventory::{Heap, Inventory, TerminatedPods};

use crate::policy::{self, PolicySet, Problems, Source};

/// The policies to observe with, and to give to [`Inventory::take`].
pub fn policies(grouping: &Grouping) -> Result<PolicySet, Problems> {
    let names = include_str!("policies.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let own = Source::new("builtin:survey", include_str!("own-rules.yaml"));
    let policies = policy::load_with(&Vec::from_iter(names.map(|name| format!("builtin:{name}"))), [own])?.policies;
    Ok(PolicySet { label_to_keep: grouping.label().map(str::to_owned), is_for_a_survey: true, ..policies })
}
