//! Writes small policies and clusters, runs the binary on them, and reads its report.

mod object;
mod plan;
mod policy;
mod schema;
mod screen;
mod workspace;

pub use object::{NOW, Object, ago, condition, ended, job, namespace, object, pod, running};
pub use plan::Plan;
pub use policy::{Policy, collect, policy};
pub use schema::{conforms, documents};
pub use screen::{COLUMNS, ROWS, on_a_screen};
pub use workspace::{Output, Workspace, repository, yaml_files};
