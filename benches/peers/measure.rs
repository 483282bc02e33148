//! The wall time, processor time and peak memory of a whole process.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use testbed::proxy::{Proxy, Request};
use testbed::{ControlPlane, Invocation, Outcome, Tool};

/// `VmHWM` is the kernel's own high-water mark, but it goes with the process. So only growth in
/// the last interval of its life can be missed. Asking more often slows what is measured.
const INTERVAL: Duration = Duration::from_millis(10);

/// Linux reports processor time in hundredths of a second on every architecture.
const TICKS_A_SECOND: f64 = 100.0;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    /// These two are 0 for work that is done inside the benchmark's own process.
    pub cpu_seconds: f64,
    pub peak_megabytes: f64,
    /// The processor time of etcd and kube-apiserver, where that was measured.
    pub server_seconds: f64,
}

/// What a client asked of the server.
#[derive(Clone, Copy)]
pub struct Traffic {
    pub requests: usize,
    /// Of the replies, uncompressed.
    pub megabytes: f64,
}

impl Traffic {
    /// The proxy costs time, so this takes a run of its own.
    pub fn of(plane: &ControlPlane, invocation: Invocation) -> Self {
        let proxy = Proxy::start(plane, Request::forward);
        invocation.kubeconfig(proxy.kubeconfig()).succeeds();
        Self::through(&proxy)
    }

    pub fn through(proxy: &Proxy) -> Self {
        Self { requests: proxy.requests().len(), megabytes: proxy.bytes_sent() as f64 / 1e6 }
    }
}

impl Cost {
    /// Adds what the work costs the servers.
    pub fn on(plane: &ControlPlane, work: impl FnOnce() -> Self) -> Self {
        let used = || plane.process_ids().into_iter().map(cpu_seconds).sum::<f64>();
        let before = used();
        let cost = work();
        Self { server_seconds: used() - before, ..cost }
    }

    /// The wall time of `work`.
    pub fn of(work: impl FnOnce()) -> Self {
        let start = Instant::now();
        work();
        Self { seconds: start.elapsed().as_secs_f64(), ..Self::default() }
    }

    /// The median of each contestant, when each round runs them all. Taking turns, they share the machine's slow spells.
    pub fn medians<const N: usize>(rounds: u32, round: impl Fn(u32) -> [Self; N]) -> [Self; N] {
        let rounds: Vec<_> = (1..=rounds).map(round).collect();
        std::array::from_fn(|column| Self::median(rounds.iter().map(|round| round[column])))
    }

    /// The round with the median time, and the highest peak of any round. The servers' processor time is the mean,
    /// since their garbage collections fall into only some of the rounds.
    fn median(rounds: impl IntoIterator<Item = Self>) -> Self {
        let mut rounds: Vec<_> = rounds.into_iter().collect();
        rounds.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let peak_megabytes = rounds.iter().map(|round| round.peak_megabytes).fold(0.0, f64::max);
        let server_seconds = rounds.iter().map(|round| round.server_seconds).sum::<f64>() / rounds.len() as f64;
        Self { peak_megabytes, server_seconds, ..rounds[rounds.len() / 2] }
    }
}

/// Runs it to its end, which must be exit 0.
#[track_caller]
pub fn measure(invocation: Invocation) -> (Cost, Outcome) {
    let start = Instant::now();
    let running = invocation.spawn();
    let id = running.process.id();
    let mut peak_megabytes = 0.0;
    while !has_ended(id) {
        peak_megabytes = megabytes(&format!("/proc/{id}/status"), "VmHWM").unwrap_or(peak_megabytes);
        sleep(INTERVAL);
    }
    let cost = Cost {
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: cpu_seconds(id),
        peak_megabytes,
        server_seconds: 0.0,
    };
    (cost, running.wait().exited(0))
}

pub fn hardware() -> String {
    let cores = std::thread::available_parallelism().unwrap();
    let model = field("/proc/cpuinfo", "model name").unwrap_or_else(|| std::env::consts::ARCH.to_owned());
    let memory = megabytes("/proc/meminfo", "MemTotal").expect("the benchmark needs Linux's /proc");
    format!("{cores} cores of {model}, {:.0} GB", memory / 1e3)
}

pub fn etcd_version() -> String {
    let outcome = Invocation::new(Tool::etcd().path()).arg("--version").succeeds();
    outcome.stdout.lines().next().unwrap_or_default().replace("Version: ", "")
}

/// Leaves the process unreaped, so that its totals can still be read.
fn has_ended(id: u32) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    waitid(WaitId::Pid(Pid::from_raw(id as i32).unwrap()), options).unwrap().is_some()
}

fn cpu_seconds(id: u32) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
    let after_the_name = stat.rsplit_once(')').unwrap().1.split_whitespace();
    let user_and_system = after_the_name.skip(11).take(2);
    user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_A_SECOND
}

/// In units of 10⁶ bytes.
fn megabytes(file: &str, name: &str) -> Option<f64> {
    let kibibytes: f64 = field(file, name)?.strip_suffix(" kB")?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

fn field(file: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let line = text.lines().find(|line| line.starts_with(name))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}
