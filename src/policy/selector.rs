//! Label selectors, as kubectl's string or as matchLabels and matchExpressions.

use std::fmt;
use std::str::FromStr;

use serde_json::{Value as Json, json};

use super::form::{Each, Form, Pairs, scalar, section, words};
use super::labels::{LabelKey, LabelValue, check_label_key, check_label_value};
use super::problem::Notes;
use crate::object::LabelSource;
use crate::yaml::{Node, Value};

/// Never empty, so it cannot mean "all" by accident.
#[derive(Clone, Debug, PartialEq)]
pub struct Selector(Vec<Requirement>);

#[derive(Clone, Debug, PartialEq)]
struct Requirement {
    key: String,
    test: Test,
}

#[derive(Clone, Debug, PartialEq)]
enum Test {
    In(Vec<String>),
    NotIn(Vec<String>),
    Exists,
    Absent,
    Above(i64),
    Below(i64),
}

const EMPTY: &str = "the selector is empty; leave the key out to mean \"all\"";
/// The white space of Kubernetes' own lexer.
const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

impl Selector {
    pub fn matches(&self, labels: &impl LabelSource) -> bool {
        self.0.iter().all(|requirement| requirement.test.passes(labels.label(&requirement.key)))
    }

    /// The keys that a match must have, each with the values that it must be among, if there are such.
    pub fn demands(&self) -> impl Iterator<Item = (&str, Option<&[String]>)> {
        self.0.iter().filter_map(|Requirement { key, test }| match test {
            Test::In(values) => Some((key.as_str(), Some(&values[..]))),
            Test::Exists | Test::Above(_) | Test::Below(_) => Some((key.as_str(), None)),
            Test::NotIn(_) | Test::Absent => None,
        })
    }

    /// A key whose requirements exclude each other.
    pub(super) fn contradiction(&self) -> Option<&str> {
        self.0.iter().find_map(|Requirement { key, test }| {
            let possible = |value: Option<&str>| self.0.iter().filter(|r| r.key == *key).all(|r| r.test.passes(value));
            let satisfiable = match test {
                Test::In(values) => values.iter().any(|value| possible(Some(value))),
                Test::Absent => possible(None),
                _ => true,
            };
            (!satisfiable).then_some(key.as_str())
        })
    }
}

impl Test {
    fn passes(&self, value: Option<&str>) -> bool {
        let among = |values: &[String]| value.is_some_and(|value| values.iter().any(|v| v == value));
        let number = || value.and_then(|value| value.parse::<i64>().ok());
        match self {
            Self::In(values) => among(values),
            Self::NotIn(values) => !among(values),
            Self::Exists => value.is_some(),
            Self::Absent => value.is_none(),
            Self::Above(bound) => number().is_some_and(|number| number > *bound),
            Self::Below(bound) => number().is_some_and(|number| number < *bound),
        }
    }
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Err(EMPTY.to_owned());
        }
        let mut in_list = false;
        let parts = text.split(|c| {
            in_list = (in_list || c == '(') && c != ')';
            c == ',' && !in_list
        });
        let requirements = parts.map(|part| requirement(part.trim_matches(SPACE))).collect::<Result<_, _>>();
        requirements.map(Self).map_err(|cause| format!("the selector {text:?} is not valid: {cause}"))
    }
}

fn requirement(text: &str) -> Result<Requirement, String> {
    let keyed = |key: &str, test| check_label_key(key).map(|()| Requirement { key: key.to_owned(), test });
    let value = |text: &str| {
        let text = text.trim_matches(SPACE);
        check_label_value(text).map(|()| text.to_owned())
    };
    let bound = |text| value(text)?.parse().map_err(|_| format!("> and < need a whole number, not {text:?}"));
    let list = |text: &str| -> Result<Vec<_>, String> {
        let inner = text.trim_matches(SPACE).strip_prefix('(').and_then(|text| text.strip_suffix(')'));
        inner.ok_or("in and notin need a list, like (a, b)")?.split(',').map(value).collect()
    };
    if let Some(key) = text.strip_prefix('!') {
        return keyed(key.trim_matches(SPACE), Test::Absent);
    }
    let end = text.find(|c| SPACE.contains(&c) || "=!<>()".contains(c)).unwrap_or(text.len());
    let (key, rest) = text.split_at(end);
    let rest = rest.trim_matches(SPACE);
    let operators = ["==", "!=", "=", ">", "<", "notin", "in"];
    let test = match operators.into_iter().find_map(|operator| Some((operator, rest.strip_prefix(operator)?))) {
        Some(("==" | "=", rest)) => Test::In(vec![value(rest)?]),
        Some(("!=", rest)) => Test::NotIn(vec![value(rest)?]),
        Some((">", rest)) => Test::Above(bound(rest)?),
        Some(("<", rest)) => Test::Below(bound(rest)?),
        Some(("in", rest)) => Test::In(list(rest)?),
        Some((_, rest)) => Test::NotIn(list(rest)?),
        None if rest.is_empty() => Test::Exists,
        None => return Err(format!("expected =, !=, in, notin, > or < after {key:?}")),
    };
    keyed(key, test)
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = |Requirement { key, test }: &Requirement| match test {
            Test::In(values) if values.len() == 1 => format!("{key}={}", values.concat()),
            Test::NotIn(values) if values.len() == 1 => format!("{key}!={}", values.concat()),
            Test::In(values) => format!("{key} in ({})", values.join(",")),
            Test::NotIn(values) => format!("{key} notin ({})", values.join(",")),
            Test::Exists => key.clone(),
            Test::Absent => format!("!{key}"),
            Test::Above(bound) => format!("{key}>{bound}"),
            Test::Below(bound) => format!("{key}<{bound}"),
        };
        f.write_str(&self.0.iter().map(text).collect::<Vec<_>>().join(","))
    }
}

section!(Structured {
    /// Labels that must all be present, with these values.
    labels = "matchLabels": Pairs<LabelKey, LabelValue>,
    /// Requirements that must all hold.
    expressions = "matchExpressions": Each<MatchExpression>,
});

section!(MatchExpression {
    /// The label's key.
    key = "key" required: LabelKey,
    /// How the label is tested.
    operator = "operator" required: Operator,
    /// The values, for In and NotIn.
    values = "values": Vec<LabelValue>,
});

pub enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

words!(Operator, "an operator":
    "In" => Self::In, "NotIn" => Self::NotIn, "Exists" => Self::Exists, "DoesNotExist" => Self::DoesNotExist);

impl MatchExpression {
    fn requirement(self, notes: &mut Notes) -> Option<Requirement> {
        let values = if self.values.given() { self.values.value? } else { Vec::new() };
        let values: Vec<_> = values.into_iter().map(|value| value.0).collect();
        let test = match (self.operator.value?, values.is_empty()) {
            (Operator::In, false) => Test::In(values),
            (Operator::NotIn, false) => Test::NotIn(values),
            (Operator::Exists, true) => Test::Exists,
            (Operator::DoesNotExist, true) => Test::Absent,
            (_, true) => return notes.refuse(self.at, "In and NotIn need at least one of values"),
            (_, false) => return notes.refuse(self.at, "Exists and DoesNotExist take no values"),
        };
        Some(Requirement { key: self.key.value?.0, test })
    }
}

impl Form for Selector {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        if !matches!(node.value, Value::Map(_)) {
            return scalar(node, notes, "a selector such as \"app=etl,tier in (a, b)\"", str::parse);
        }
        let Structured { labels, expressions, misspelt, .. } = Structured::read(node, notes)?;
        let faulty =
            misspelt || labels.given() != labels.value.is_some() || expressions.given() != expressions.value.is_some();
        let labels = labels.value.into_iter().flat_map(|pairs| pairs.0);
        let labels = labels.map(|(key, value)| Some(Requirement { key: key.0, test: Test::In(vec![value.0]) }));
        let expressions = expressions.value.into_iter().flat_map(|each| each.0).map(|e| e.requirement(notes));
        let requirements: Vec<_> = labels.chain(expressions).collect();
        match requirements.into_iter().collect::<Option<Vec<_>>>().filter(|_| !faulty)? {
            requirements if requirements.is_empty() => notes.refuse(node.at, EMPTY),
            requirements => Some(Self(requirements)),
        }
    }

    fn schema() -> Json {
        json!({"anyOf": [{"type": "string", "minLength": 1}, Structured::schema()]})
    }
}
