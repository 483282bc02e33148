//! `--lean`: finds the namespaces where something may go now, with far fewer reads than a plan needs.
//!
//! This scouting only chooses where to read. Those namespaces are then read afresh, in the usual order, and no verdict
//! rests on what was scouted. So a change in between can put a deletion off until the next run, and never cause one.

mod choice;
mod prospects;
mod searches;

pub use self::choice::WhyEverything;
use super::needs::still_open;
use crate::plan::Plan;
use crate::policy::PolicySet;
use crate::snapshot::{Narrowing, Read, Snapshot};

pub enum Next {
    Read(Vec<Read>),
    Narrow(Narrowing),
    ReadEverything(WhyEverything),
}

/// `scouted` starts empty, and holds the answers to the reads that this has asked for.
pub fn next(scouted: &Snapshot, policies: &PolicySet) -> Next {
    if scouted.first_failure().is_some() {
        return Next::ReadEverything(WhyEverything::ReadFailed);
    }
    let Some(candidates) = searches::for_candidates(scouted, policies) else {
        return Next::ReadEverything(WhyEverything::AnyPodMayGo);
    };
    let open = |queries: Vec<_>| still_open(scouted, queries.into_iter().map(Read::of).collect());
    let mut reads = open(candidates);
    if reads.is_empty() {
        reads = open(searches::for_dependents(scouted, policies));
    }
    if !reads.is_empty() {
        return Next::Read(reads);
    }
    choice::of_namespaces(&Plan::make(scouted, policies)).map_or_else(Next::ReadEverything, Next::Narrow)
}
