//! What goes and what stays, and for which reason, on clusters of a few objects.

mod bound_claims;
mod cascade;
mod clocks;
mod every_kind;
mod expiry_marks;
mod finishes;
mod freed;
mod gaps_in_a_dump;
mod git_ops;
mod guards;
mod in_use;
mod latest_times;
mod leaving_users;
mod lifecycles;
mod limited_files;
mod managed;
mod matching;
mod max_delay;
mod mentions;
mod notices;
mod orphans;
mod other_cleaners;
mod own_ttl;
mod owners;
mod preserve;
mod references;
mod referrers;
mod releases;
mod report;
mod scope;
mod thresholds;
mod timers;
mod unused;

/// Takes every finished pod that is an hour old, so that any other verdict is a veto's doing.
const FINISHED_PODS: &str = "match: {kinds: [Pod]}, ttlAfterFinished: 1h";

/// A rule that takes every object of these kinds, finished or not, with any further keys.
fn every(kinds: &str, further: &str) -> String {
    format!("match: {{kinds: [{kinds}], names: ['*']}}, ttlAfterCreation: 1h, {further}")
}
