//! `why`: one object's whole story, told from the plan that `plan` would show.

mod advice;
mod archived;
mod case;
mod headline;
mod notice;
mod owners;
mod page;
mod planned;
mod policies;
#[cfg(test)]
mod properties;
mod rules;
mod section;
mod state;
mod unread;
mod when;

pub use page::Story;
pub use policies::PolicySources;
pub use when::NextRun;
