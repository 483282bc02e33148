//! Reads the files that hold what kube-gc knows of Kubernetes and of other projects.

use super::form::Form;
use super::problem::{Notes, Problems};
use super::{Source, sources};

/// Reads the file `builtin:NAME` into its section, and has `build` make something of that.
/// A mistake in it refuses every set of policies, so it cannot pass any test. Its CEL is left to the test below.
pub(super) fn read<Section: Form, T: Default>(
    name: &str,
    text: &str,
    problems: &mut Problems,
    build: impl FnOnce(Section, &mut Notes) -> Option<T>,
) -> T {
    let source = Source { name: format!("builtin:{name}"), text: text.into(), is_builtin_data: true };
    let mut notes = Notes { source: &source, problems };
    let section = sources::documents(&mut notes).first().and_then(|document| Section::read(document, &mut notes));
    section.and_then(|section| build(section, &mut notes)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_yaml::Value;

    use crate::policy::expression::Expression;

    fn conditions_in(value: &Value) -> Vec<&str> {
        match value {
            Value::Sequence(items) => items.iter().flat_map(conditions_in).collect(),
            Value::Mapping(entries) => {
                entries.values().flat_map(conditions_in).chain(value["where"].as_str()).collect()
            }
            _ => Vec::new(),
        }
    }

    #[test]
    fn every_condition_in_the_data_compiles() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/policy")).unwrap();
        let files = folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("yaml".as_ref()));
        let data = Vec::from_iter(files.map(|path| serde_yaml::from_slice(&std::fs::read(path).unwrap()).unwrap()));
        let conditions = Vec::from_iter(data.iter().flat_map(conditions_in));
        assert!(conditions.len() >= 9, "found only {conditions:?}");
        for condition in conditions {
            assert_eq!(Expression::compile(condition).err(), None, "{condition}");
        }
    }
}
