//! The first signal, or the deadline, stops new work. A second signal ends the process at once.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::exit::Exit;

pub struct Stop {
    pub token: CancellationToken,
    signal: Arc<OnceLock<Exit>>,
}

impl Stop {
    pub fn on_signal_or(deadline: Option<Duration>) -> Self {
        let stop = Self { token: CancellationToken::new(), signal: Arc::default() };
        match signals() {
            Ok(mut next) => {
                let token = stop.token.clone();
                let signal = stop.signal.clone();
                tokio::spawn(async move {
                    let first = next.wait().await;
                    signal.get_or_init(|| first);
                    token.cancel();
                    tracing::warn!("interrupted: finishing what is in flight; a second signal ends it at once");
                    std::process::exit(next.wait().await as i32);
                });
            }
            Err(error) => tracing::warn!(%error, "cannot catch signals"),
        }
        if let Some(deadline) = deadline {
            let token = stop.token.clone();
            tokio::spawn(async move {
                tokio::time::sleep(deadline).await;
                token.cancel();
                tracing::warn!("--deadline was reached: finishing what is in flight");
            });
        }
        stop
    }

    /// The code of the signal, if there was one.
    pub fn exit_or(&self, exit: Exit) -> Exit {
        self.signal.get().copied().unwrap_or(exit)
    }
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
fn signals() -> std::io::Result<Signals> {
    use tokio::signal::unix::{SignalKind, signal};
    Ok(Signals([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
}

#[cfg(unix)]
impl Signals {
    async fn wait(&mut self) -> Exit {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => Exit::Interrupted,
            _ = terminate.recv() => Exit::Terminated,
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
fn signals() -> std::io::Result<Signals> {
    tokio::signal::windows::ctrl_c().map(Signals)
}

#[cfg(windows)]
impl Signals {
    async fn wait(&mut self) -> Exit {
        self.0.recv().await;
        Exit::Interrupted
    }
}
