//! The fields of Kubernetes' own kinds, from `schema.txt`, whose header gives its format.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use crate::object::Kind;
use crate::policy::expression::ReadStep;

/// Each type's name and the rest of its line. A line is taken apart only when a policy reads that type.
static TYPES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("schema.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(' ')).collect()
});

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// With its line of the table.
    Fields(&'static str),
    /// With the type of its items.
    List(&'static str),
    /// It has any keys. With the type of its values.
    Map(&'static str),
    Scalar,
    /// It may have any field, at any depth.
    Unknown,
}

impl Shape {
    pub fn of(kind: &Kind) -> Self {
        if kind.is_custom() {
            return Self::Unknown;
        }
        let package = kind.group().split('.').next().filter(|label| !label.is_empty()).unwrap_or("core");
        Self::named(&format!("{package}.{}", kind.name()))
    }

    fn named(name: &str) -> Self {
        TYPES.get(name).map_or(Self::Unknown, |line| Self::Fields(line))
    }

    fn parse(text: &'static str) -> Self {
        match text.split_at_checked(2) {
            Some(("[]", item)) => Self::List(item),
            Some(("{}", value)) => Self::Map(value),
            _ if text.is_empty() => Self::Scalar,
            _ => Self::named(text),
        }
    }

    /// What may be at the end of the path, in any version of Kubernetes. Nothing, if there is no such path.
    pub fn at(self, path: &[ReadStep]) -> BTreeSet<Self> {
        let descend = |shapes: BTreeSet<Self>, step| shapes.into_iter().flat_map(|shape| shape.below(step)).collect();
        path.iter().fold([self].into(), descend)
    }

    pub fn below(self, step: &ReadStep) -> Vec<Self> {
        match (self, step) {
            (Self::Fields(_), ReadStep::Field(name)) => {
                self.fields().filter(|(field, _)| field == name).map(|(_, text)| Self::parse(text)).collect()
            }
            (Self::List(_) | Self::Scalar, ReadStep::Field(_)) => Vec::new(),
            (Self::List(text), ReadStep::Any) | (Self::Map(text), _) => vec![Self::parse(text)],
            (Self::Fields(_) | Self::Scalar, ReadStep::Any) | (Self::Unknown, _) => vec![Self::Unknown],
        }
    }

    pub fn field_names(self) -> impl Iterator<Item = &'static str> {
        self.fields().map(|(name, _)| name)
    }

    fn fields(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let line = if let Self::Fields(line) = self { line } else { "" };
        line.split_whitespace().map(|field| field.split_once(':').unwrap_or((field, "")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::{KindName, builtin_kind_names};
    use crate::policy::{Problems, References, paths};

    #[test]
    fn every_path_of_a_built_in_reference_leads_to_a_field_that_its_kind_has() {
        let references = References::builtin(&mut Problems::default()).all;
        let step = |step: &paths::Step| {
            if let paths::Step::Key(key) = step { ReadStep::Field(key.clone()) } else { ReadStep::Any }
        };
        assert!(!references.is_empty());
        for reference in references {
            for path in &reference.paths {
                let steps: Vec<_> = path.0.iter().map(step).collect();
                assert!(!Shape::of(reference.from.guess()).at(&steps).is_empty(), "{}: {path:?}", reference.from);
            }
        }
    }

    #[test]
    fn every_built_in_kind_has_its_fields_in_the_table() {
        for name in builtin_kind_names().chain(["Event.events.k8s.io"]) {
            let shape = Shape::of(name.parse::<KindName>().unwrap().guess());
            for field in ["apiVersion", "kind", "metadata"] {
                assert!(shape.field_names().any(|known| known == field), "{name} has no {field}");
            }
        }
    }
}
