//! Runs a program that prints a credential, for as long as it takes: a person may be logging in.

use std::io::{self, ErrorKind, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::{NoCredential, TRY_KUBECTL, failed};
use crate::printable::Printable;

/// Far more than any token or certificate chain. It bounds what a runaway program can make us hold.
const MOST_OUTPUT: u64 = 4 << 20;

/// How often to look whether a program that has closed its output has also ended.
const EXIT_POLL: Duration = Duration::from_millis(2);

/// Ctrl-C reaches the program and this process together, and the program may die before we hear of it.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

/// Its standard output, which no message may quote. Its standard error is ours, for prompts and complaints.
/// Messages name only the program, since its arguments may be secret too.
pub(crate) async fn output(
    mut command: Command,
    install_hint: Option<&str>,
    stop: &CancellationToken,
) -> Result<Vec<u8>, NoCredential> {
    let name = format!("the credential plugin {}", command.get_program().display());
    if stop.is_cancelled() {
        return Err(NoCredential::Stopped);
    }
    let spawned = command.stdout(Stdio::piped()).stderr(Stdio::inherit()).spawn();
    let mut running = spawned.map(Running).map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            failed(format!("{name} was not found"), install_hint.map_or("install it, or add it to PATH", str::trim))
        }
        _ => failed(format!("cannot start {name}: {error}"), TRY_KUBECTL),
    })?;
    let cause = match stop.run_until_cancelled(running.finish()).await {
        Some(Ok((status, output))) if status.success() => return Ok(output),
        Some(Ok((status, _))) => format!("{name} failed ({status})"),
        Some(Err(error)) => format!("cannot read from {name}: {error}"),
        None => {
            tracing::warn!("ended {}, which had not answered", Printable(&name));
            return Err(NoCredential::Stopped);
        }
    };
    match tokio::time::timeout(SIGNAL_DELAY, stop.cancelled()).await {
        Ok(()) => Err(NoCredential::Stopped),
        Err(_) => Err(failed(cause, TRY_KUBECTL)),
    }
}

/// Killed when dropped. It stays in our process group, as it could not use the terminal from another.
struct Running(Child);

impl Running {
    async fn finish(&mut self) -> io::Result<(ExitStatus, Vec<u8>)> {
        let stdout = self.0.stdout.take().ok_or(ErrorKind::BrokenPipe)?;
        let read = move || {
            let mut output = Vec::new();
            stdout.take(MOST_OUTPUT).read_to_end(&mut output).map(|_| output)
        };
        let output = tokio::task::spawn_blocking(read).await??;
        if output.len() as u64 == MOST_OUTPUT {
            return Err(io::Error::other("it prints far more than a credential"));
        }
        loop {
            if let Some(status) = self.0.try_wait()? {
                return Ok((status, output));
            }
            tokio::time::sleep(EXIT_POLL).await;
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Killing one that has ended does nothing. One that we may not kill is not waited for.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
