//! One model of a plan or a run, rendered as text, JSON, YAML, Markdown, metrics and Events.

mod changes;
mod digest;
pub mod events;
mod format;
pub mod freed;
pub mod history;
mod kinds;
pub mod line_breaks;
mod markdown;
pub mod metrics;
mod model;
pub mod notices;
mod numbers;
pub mod question;
pub mod rbac;
mod remarks;
pub mod restoration;
mod rows;
pub mod saved;
pub mod story;
pub mod survey;
pub mod text;
mod warnings;
pub mod wording;
pub mod yaml;

pub use format::Format;
pub use model::Report;
pub use numbers::{count, grouped};
