//! Reads the files that hold what kube-gc knows of Kubernetes and of other projects.

use super::form::Form;
use super::problem::{Notes, Problems};
use super::{Source, sources};

/// Reads the file `builtin:NAME` into its section, and has `build` make something of that.
/// A mistake in it refuses every set of policies, so it cannot pass any test.
pub(super) fn read<Section: Form, T: Default>(
    name: &str,
    text: &str,
    problems: &mut Problems,
    build: impl FnOnce(Section, &mut Notes) -> Option<T>,
) -> T {
    let source = Source { name: format!("builtin:{name}"), text: text.into() };
    let mut notes = Notes { source: &source, problems };
    let section = sources::documents(&mut notes).first().and_then(|document| Section::read(document, &mut notes));
    section.and_then(|section| build(section, &mut notes)).unwrap_or_default()
}
