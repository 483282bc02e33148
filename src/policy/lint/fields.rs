//! Finds the fields that a `where` reads and that none of its rule's kinds has.

use std::collections::BTreeSet;

use super::schema::Shape;
use crate::object::KindName;
use crate::policy::expression::{Expression, Extent, Read, ReadStep};
use crate::policy::problem::nearest;

/// A message for each such field. Of `a.wrong.b`, only `a.wrong` is named.
pub fn unknown(expression: &Expression, kinds: &[KindName]) -> BTreeSet<String> {
    let names_a_field = |read: &&Read| matches!(read.extent, Extent::Presence | Extent::Membership);
    let reads = expression.reads().iter().filter(names_a_field).filter(|read| !read.may_be_elsewhere);
    reads.filter_map(|read| complaint(read, kinds)).collect()
}

fn complaint(read: &Read, kinds: &[KindName]) -> Option<String> {
    let mut lacking = Vec::new();
    for path in &read.paths {
        let (last, above) = path.split_last()?;
        for parent in kinds.iter().flat_map(|kind| Shape::of(kind.guess()).at(above)) {
            let asks_for_an_item = read.extent == Extent::Membership && matches!(parent, Shape::List(_));
            if asks_for_an_item || !parent.below(last).is_empty() {
                return None;
            }
            lacking.push((path, parent));
        }
    }
    let (path, parent) = *lacking.first()?;
    let choices = lacking.iter().flat_map(|(_, parent)| parent.field_names());
    let hint = match (nearest(path.last()?.field()?, choices), parent) {
        (Some(near), _) => format!("did you mean {near:?}?"),
        (None, Shape::List(_)) => "what comes before it is a list, so use exists(), all() or an index".to_owned(),
        (None, Shape::Scalar) => "what comes before it is a single value".to_owned(),
        (None, _) => "`kubectl explain` lists the fields".to_owned(),
    };
    let kinds: Vec<_> = kinds.iter().map(|kind| kind.guess().name()).collect();
    Some(format!("{} is not a field of {}; {hint}", spelt(path), kinds.join(" or ")))
}

/// As in `object.spec.containers[].name`.
fn spelt(path: &[ReadStep]) -> String {
    let steps = path.iter().map(|step| match step.field() {
        Some(name) if !name.is_empty() && name.chars().all(char::is_alphanumeric) => format!(".{name}"),
        Some(name) => format!("[{name:?}]"),
        None => "[]".to_owned(),
    });
    format!("object{}", steps.collect::<String>())
}
