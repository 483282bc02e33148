//! kube-gc beside its peers, on a real control plane: `cargo bench --bench peers -- [SCENARIO…]`.
//!
//! Each scenario prints its figures and then its targets. A missed target is printed, and is not
//! a failure; work that was not done is. Time and memory come from `/proc`, so this needs Linux.

mod archive;
mod bare;
mod custodian;
mod delete;
mod dump;
mod every_kind;
mod figures;
mod fleet;
mod history;
mod lean;
mod measure;
mod notices;
mod plan;
mod reading;
mod releases;
mod requests;
mod scaling;
mod survey;
mod teams;

use std::time::Instant;

use clap::Parser;
use clap::builder::PossibleValuesParser;

/// A name for the command line, and what it runs.
type Scenario = (&'static str, fn(&Settings));

const SCENARIOS: &[Scenario] = &[
    ("delete", delete::beside_every_peer),
    ("custodian", custodian::side_by_side),
    ("plan", plan::beside_kubectl),
    ("lean", lean::beside_a_full_run),
    ("kinds", every_kind::with_many_crds),
    ("namespaces", reading::due_namespaces),
    ("flags", reading::many_namespace_flags),
    ("workflows", reading::large_objects),
    ("large", plan::beside_paging),
    ("running", plan::mostly_running),
    ("survey", survey::at_the_largest),
    ("census", survey::with_a_crowded_kind),
    ("limits", teams::limited_files),
    ("teams", teams::messages),
    ("dump", dump::streamed),
    ("scaling", scaling::tenfold),
    ("ordering", scaling::of_ordering),
    ("requests", requests::counted),
    ("notices", notices::beside_their_plan),
    ("releases", releases::few_due_among_many),
    ("archive", archive::large_logs),
    ("history", history::of_one_day),
];

#[derive(Parser)]
struct Settings {
    /// All of them, unless some are named
    #[arg(value_parser = PossibleValuesParser::new(SCENARIOS.iter().map(|(name, _)| name)))]
    scenarios: Vec<String>,
    /// Multiplies every size. The targets are meant for 1
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// How often to repeat what is compared closely; the median counts
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Passed by `cargo bench`, and not by `cargo test --all-targets`
    #[arg(long, hide = true)]
    bench: bool,
}

impl Settings {
    fn scaled(&self, size: usize) -> usize {
        ((size as f64 * self.scale) as usize).max(1)
    }

    /// What takes only seconds is noisier, and cheap to repeat.
    fn short_rounds(&self) -> u32 {
        self.rounds.max(7)
    }
}

/// The optimised binary, with these arguments and an empty environment.
fn kube_gc(arguments: &str) -> testbed::Invocation {
    testbed::Invocation::new(env!("CARGO_BIN_EXE_kube-gc")).words(arguments)
}

fn main() {
    let settings = Settings::parse();
    if !settings.bench {
        return eprintln!("this is a benchmark: run it with `cargo bench --bench peers`");
    }
    println!("{}; Kubernetes {}; {}", measure::hardware(), testbed::kubernetes_version(), measure::etcd_version());
    for (name, scenario) in SCENARIOS {
        if settings.scenarios.is_empty() || settings.scenarios.iter().any(|wanted| wanted == name) {
            let start = Instant::now();
            println!("\n== {name}");
            scenario(&settings);
            println!("({name} took {:.0} s)", start.elapsed().as_secs_f64());
        }
    }
}
