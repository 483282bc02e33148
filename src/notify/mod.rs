//! `--notify`: what a run tells each target.
//!
//! `news` lists all that there is to tell, and `notifier` shares that out. `digest` is one target's share, `chat` and `formats`
//! put it into a service's form, and `webhook` sends it.

mod chat;
mod digest;
mod formats;
mod news;
mod notifier;
mod webhook;

pub use news::News;
pub use notifier::Notifier;
pub use webhook::http_client;
