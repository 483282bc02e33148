//! One model of a plan or a run, rendered as text, JSON, YAML, Markdown, metrics and Events.

mod digest;
pub mod events;
mod format;
mod markdown;
pub mod metrics;
mod model;
pub mod rbac;
mod rows;
pub mod saved;
pub mod story;
pub mod text;
mod warnings;
pub mod wording;
mod yaml;

pub use format::Format;
pub use model::{Origin, Report};
