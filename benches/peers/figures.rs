//! Prints what was measured, and each target beside its figure.

use crate::measure::{Cost, Traffic};

/// `count` is the number of objects, for the rate.
pub fn cost(what: &str, count: usize, cost: Cost) {
    let mut line = format!("  {what:<58} {:>7.2} s {:>7.0}/s", cost.seconds, count as f64 / cost.seconds);
    if cost.peak_megabytes > 0.0 {
        line += &format!(" {:>7.1} MB {:>6.2} s CPU", cost.peak_megabytes, cost.cpu_seconds);
    }
    if cost.server_seconds > 0.0 {
        line += &format!(" {:>6.2} s of the servers' CPU", cost.server_seconds);
    }
    println!("{line}");
}

pub fn traffic(Traffic { requests, megabytes }: Traffic) {
    println!("    {requests} requests, {megabytes:.1} MB");
}

pub fn at_most(what: &str, measured: f64, limit: f64) {
    target(what, measured, &format!("at most {limit}"), measured <= limit);
}

pub fn at_least(what: &str, measured: f64, limit: f64) {
    target(what, measured, &format!("at least {limit}"), measured >= limit);
}

fn target(what: &str, measured: f64, target: &str, met: bool) {
    let verdict = if met { "met" } else { "MISSED" };
    println!("  {what:<58} {measured:>7.3}   target: {target:<13} {verdict}");
}
