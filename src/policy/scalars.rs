//! How each single value of a policy is written.

use serde_json::{Value as Json, json};

use super::expression::Expression;
use super::form::{Form, scalar, words};
use super::labels::{LabelKey, LabelValue, check_label_key, check_label_value};
use super::problem::{Notes, nearest, suggest};
use super::rule::{FairAcross, Ignorable, Per, Place, Propagation};
use super::time_source::TimeSource;
use crate::object::{Cleaner, KindName, KindNameError, Outcome, Span, Time, Ttl, builtin_kind_names};
use crate::yaml::Node;

pub struct ApiVersion;
pub struct Name(pub String);
pub struct Count(pub usize);
pub struct ConditionStatus(pub &'static str);

macro_rules! scalars {
    ($($form:ty, $what:literal, $schema:tt, $parse:expr;)+) => {$(
        impl Form for $form {
            fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
                scalar(node, notes, $what, $parse)
            }

            fn schema() -> Json {
                json!($schema)
            }
        }
    )+};
}

scalars! {
    String, "text", {"type": ["string", "number", "boolean"]}, |text| Ok(text.to_owned());
    Name, "a name", {"type": ["string", "number"]}, name;
    LabelKey, "a label key", {"type": "string"}, |text| check_label_key(text).map(|()| Self(text.to_owned()));
    LabelValue, "a label value", {"type": ["string", "number", "boolean"]},
        |text| check_label_value(text).map(|()| Self(text.to_owned()));
    bool, "true or false", {"type": "boolean"}, boolean;
    i64, "a whole number", {"type": "integer"}, whole_number;
    Count, "a count", {"type": "integer", "minimum": 0}, count;
    Span, "a duration", {"type": "string", "examples": ["10m", "7d"]}, str::parse;
    Ttl, "a duration or never", {"type": "string", "examples": ["1h", "7d", "never"]}, str::parse;
    Time, "a time", {"type": "string", "examples": ["2026-03-01T12:00:00Z"]}, str::parse;
    KindName, "a kind", {"type": "string", "examples": ["Pod", "Job", "TFJob.kubeflow.org"]}, kind;
    Per, "a grouping", {"type": "string", "pattern": "^(namespace|owner|outcome|label:.+)$"}, per;
    Place, "NAME or NAMESPACE/NAME", {"type": "string"}, place;
    TimeSource, "a field such as status.completionTime",
        {"type": "string", "examples": ["status.completionTime", "condition:Complete", "creation"]}, str::parse;
    ConditionStatus, "a condition's status", {"enum": ["True", "False", "Unknown", true, false]}, condition_status;
}

impl Form for Expression {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        let is_builtin_data = notes.source.is_builtin_data;
        scalar(node, notes, "a CEL expression", |text| match is_builtin_data {
            true => Ok(Self::compile_at_first_use(text)),
            false => Self::compile(text),
        })
    }

    fn schema() -> Json {
        json!({"type": "string"})
    }
}

words!(ApiVersion, "a version that this kube-gc reads": "kube-gc/v1" => Self);
words!(Outcome, "an outcome": "succeeded" => Self::Succeeded, "failed" => Self::Failed, "evicted" => Self::Evicted);
words!(Propagation, "a propagation policy":
    "Background" => Self::Background, "Foreground" => Self::Foreground, "Orphan" => Self::Orphan);
words!(Cleaner, "a cleaner whose marks kube-gc reads":
    "kube-gc" => Self::KubeGc, "janitor" => Self::Janitor, "kyverno" => Self::Kyverno,
    "k8s-ttl-controller" => Self::TtlController);
words!(Ignorable, "a guard that can be ignored":
    "Active" => Self::Active, "ActiveOwner" => Self::ActiveOwner, "UnknownOwner" => Self::UnknownOwner,
    "InUse" => Self::InUse, "GitOps" => Self::GitOps, "DeleteHooks" => Self::DeleteHooks,
    "Managed" => Self::Managed, "Mentioned" => Self::Mentioned);
words!(FairAcross, "something to be fair across": "namespace" => Self::Namespace);

fn name(text: &str) -> Result<Name, String> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(format!("{text:?} has bytes that are not UTF-8; save the file as UTF-8"));
    }
    if text.trim().is_empty() || text.len() > 253 || text.contains('/') || text.contains(char::is_control) {
        return Err(format!("{text:?} is not a name; use 1 to 253 characters, and no slash"));
    }
    Ok(Name(text.trim().to_owned()))
}

fn boolean(text: &str) -> Result<bool, String> {
    match &*text.to_lowercase() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => Err(format!("expected true or false, found {text:?}")),
    }
}

fn whole_number(text: &str) -> Result<i64, String> {
    let digits = text.trim().replace('_', "");
    if digits.len() > 1 && digits.trim_start_matches(['-', '+']).starts_with('0') {
        return Err(format!("{text:?} is ambiguous, as YAML may read it as octal; drop the leading zero"));
    }
    digits.parse().map_err(|_| format!("{text:?} is not a whole number; write digits only, like 12500"))
}

fn count(text: &str) -> Result<Count, String> {
    usize::try_from(whole_number(text)?).map(Count).map_err(|_| format!("{text:?} is negative; a count is 0 or more"))
}

pub fn kind(text: &str) -> Result<KindName, String> {
    text.parse().map_err(|error| match (error, nearest(text, builtin_kind_names())) {
        (KindNameError::Malformed, _) if text.contains('*') => "kinds take no wildcard; list each kind".to_owned(),
        (KindNameError::Malformed, _) => {
            format!("{text:?} is not a kind; write Pod, [Pod, Job] or TFJob.kubeflow.org, with no version")
        }
        (KindNameError::NeedsGroup, near) => {
            let hint = near.map(|near| format!("did you mean {near:?}? ")).unwrap_or_default();
            format!(
                "{text:?} is not one of Kubernetes' own kinds; {hint}any other needs its group, like TFJob.kubeflow.org"
            )
        }
    })
}

fn per(text: &str) -> Result<Per, String> {
    match (text.strip_prefix("label:").map(str::trim), text) {
        (Some(key), _) => check_label_key(key).map(|()| Per::Label(key.to_owned())),
        (None, "namespace") => Ok(Per::Namespace),
        (None, "owner") => Ok(Per::Owner),
        (None, "outcome") => Ok(Per::Outcome),
        _ => {
            Err(format!("cannot group by {text:?}; {}", suggest(text, &["namespace", "owner", "outcome", "label:KEY"])))
        }
    }
}

/// A name that nothing can have would be absent for ever, and make everything an orphan.
fn place(text: &str) -> Result<Place, String> {
    let (namespace, name) = text.split_once('/').map_or((None, text), |(namespace, name)| (Some(namespace), name));
    let plain = |part: &str, extra: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || extra.contains(c))
    };
    if !plain(name, "-._:") || !namespace.is_none_or(|namespace| plain(namespace, "-")) {
        return Err(format!("{text:?} is not NAME or NAMESPACE/NAME; give an exact name, in lower case, with no glob"));
    }
    Ok(Place { namespace: namespace.map(str::to_owned), name: name.to_owned() })
}

fn condition_status(text: &str) -> Result<ConditionStatus, String> {
    let status = ["True", "False", "Unknown"].into_iter().find(|status| status.eq_ignore_ascii_case(text));
    status
        .map(ConditionStatus)
        .ok_or_else(|| format!("{text:?} is not a condition's status; use True, False or Unknown"))
}
