//! `--notify`: one message for each target and run.
//!
//! `digest` gathers what a target is told, `chat` and `formats` put that into a service's form, and `webhook` sends it.

mod chat;
mod digest;
mod formats;
mod notifier;
mod webhook;

pub use digest::News;
pub use notifier::Notifier;
pub use webhook::http_client;
