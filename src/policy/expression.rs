//! `where`: CEL over `object` and `now`, checked at load as far as the cel crate allows.

mod branches;
mod check;
mod evaluator;
mod hidden;
mod reads;
mod secrets;
mod tree;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use cel::{IdedExpr, Value};

pub(super) use self::evaluator::Failure;
pub(super) use self::hidden::Hidden;
pub(super) use self::reads::{Extent, Read, ReadStep};
use self::secrets::OnSecrets;
use super::subject::{Subject, View, to_cel};
use crate::object::{LabelSource, known};

const LONGEST: usize = 4096;

#[derive(Clone)]
pub struct Expression {
    source: String,
    compiled: Arc<OnceLock<Result<Compiled, String>>>,
}

struct Compiled {
    tree: IdedExpr,
    reads: Vec<Read>,
    view: View,
    on_secrets: OnSecrets,
    /// The key, when all that it asks is whether an annotation is there. The default set asks that of every pod, and
    /// the evaluator would take an eighth of a plan's time for it.
    only_asks_for_annotation: Option<String>,
}

impl Expression {
    pub fn compile(source: &str) -> Result<Self, String> {
        let compiled = Compiled::new(source)?;
        Ok(Self { source: source.trim().to_owned(), compiled: Arc::new(OnceLock::from(Ok(compiled))) })
    }

    /// For kube-gc's own data, which a test compiles. Most of it is about kinds that a run never meets, and the parser
    /// keeps what it learns in memory.
    pub(super) fn compile_at_first_use(source: &str) -> Self {
        Self { source: source.trim().to_owned(), compiled: Arc::default() }
    }

    fn compiled(&self) -> Result<&Compiled, &String> {
        self.compiled.get_or_init(|| Compiled::new(&self.source)).as_ref()
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it looks at more than the object's metadata.
    pub fn reads_body(&self) -> bool {
        self.compiled().is_ok_and(|it| it.view.reads_body())
    }

    pub(super) fn reads(&self) -> &[Read] {
        self.compiled().map_or(&[], |it| &it.reads)
    }

    /// The hidden part of a Secret that it can come to ask for, if any.
    pub(super) fn asks_of_a_secret(&self) -> Option<Hidden> {
        self.compiled().ok().and_then(|it| secrets::asked_for(&it.tree, &it.reads))
    }

    /// An error, a panic and a result that is no boolean are all failures. So is a result that could
    /// depend on what is hidden of a Secret.
    pub fn holds(&self, subject: &Subject) -> Result<bool, Failure> {
        self.compiled().map_err(|cause| Failure::Other(cause.clone()))?.holds(subject)
    }
}

impl Compiled {
    fn new(source: &str) -> Result<Self, String> {
        if source.len() > LONGEST {
            return Err(format!("the CEL expression is longer than the limit of {LONGEST} bytes; split the rule"));
        }
        if source.contains(char::REPLACEMENT_CHARACTER) {
            return Err("the CEL expression has bytes that are not UTF-8; save the file as UTF-8".into());
        }
        let parser = cel::parser::Parser::new().enable_optional_syntax(true);
        let parsed = catch_unwind(AssertUnwindSafe(|| parser.parse(source)));
        let mut tree = parsed.map_err(|_| "the CEL expression cannot be parsed")?.map_err(|errors| {
            let first = errors.errors.first().map(|e| format!("line {}, column {}: {}", e.pos.0, e.pos.1, e.msg));
            format!("the CEL expression does not compile at its {}", first.unwrap_or_else(|| "start".into()))
        })?;
        check::prepare(&mut tree).map_err(|(name, cause)| match source.find(&name).filter(|_| !name.is_empty()) {
            Some(offset) => format!("the CEL expression does not compile at its column {}: {cause}", offset + 1),
            None => format!("the CEL expression is refused: {cause}"),
        })?;
        let reads = reads::of(&tree);
        let view = view_of(&reads);
        let on_secrets = OnSecrets::new(&tree, &reads);
        Ok(Self { only_asks_for_annotation: annotation_asked_for(source.trim()), tree, reads, view, on_secrets })
    }

    fn holds(&self, subject: &Subject) -> Result<bool, Failure> {
        if let Some(key) = self.only_asks_for_annotation.as_ref().filter(|_| !subject.resource.kind.is(known::SECRET)) {
            return Ok(subject.envelope.metadata.annotations.label(key).is_some());
        }
        let object = subject.shown(&self.view).map_err(|error| Failure::Other(error.to_string()))?;
        let now = chrono::DateTime::from_timestamp(subject.now.seconds(), 0).unwrap_or_default().fixed_offset();
        let evaluate = |tree: &IdedExpr, object| {
            evaluator::evaluate(tree, [("object", to_cel(object)), ("now", Value::Timestamp(now))])
        };
        if subject.resource.kind.is(known::SECRET) {
            self.on_secrets.holds(object, subject, evaluate)
        } else {
            evaluate(&self.tree, object)
        }
    }
}

fn annotation_asked_for(source: &str) -> Option<String> {
    let key = source.strip_prefix('"')?.strip_suffix("\" in object.metadata.annotations")?;
    key.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c)).then(|| key.to_owned())
}

fn view_of(reads: &[Read]) -> View {
    let mut view = View::default();
    for read in reads {
        for path in &read.paths {
            let fields: Vec<_> = path.iter().map_while(ReadStep::field).collect();
            match read.extent {
                Extent::Presence | Extent::Membership if fields.len() == path.len() => view.add_presence(&fields),
                _ => view.add(&fields),
            }
        }
    }
    view
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.source.split_whitespace().eq(other.source.split_whitespace())
    }
}

#[cfg(test)]
mod tests {
    use super::{Compiled, Expression};

    #[test]
    fn only_a_lone_test_of_one_annotation_skips_the_evaluator() {
        let key = |source| Compiled::new(source).unwrap().only_asks_for_annotation;
        assert_eq!(key(r#""helm.sh/hook" in object.metadata.annotations"#).as_deref(), Some("helm.sh/hook"));
        assert_eq!(key(r#""a" in object.metadata.labels && "b" in object.metadata.annotations"#), None);
        assert_eq!(key(r#""\x61" in object.metadata.annotations"#), None);
    }

    #[test]
    fn a_field_that_is_written_out_is_all_that_is_read_however_it_is_spelt() {
        for (source, reads_body) in [
            (r#"object["metadata"]["name"] == "a""#, false),
            (r#"object.?metadata.?labels.hasValue() || object[?"kind"].hasValue()"#, false),
            (r#""metadata" in object && [object].exists(o, has(o.metadata.uid))"#, false),
            ("object.?spec.hasValue()", true),
            (r#""spec" in object"#, true),
            ("object[object.metadata.name] == 1", true),
            ("size(object) == 1", true),
        ] {
            assert_eq!(Expression::compile(source).unwrap().reads_body(), reads_body, "{source}");
        }
    }
}
