//! Policy tests, as they are written.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::document::MetadataSection;
use super::form::{Form, NonEmpty, Pairs, scalar, section, words};
use super::problem::{Notes, Problems};
use super::scalars::ApiVersion;
use super::sources;
use crate::object::{KindName, Object, Time};
use crate::yaml::{Node, Value};

pub struct PolicyTest {
    pub name: String,
    pub file: String,
    /// As `-p` takes them.
    pub policies: Vec<String>,
    pub objects: Vec<PathBuf>,
    pub inline_objects: Vec<InlineObject>,
    pub at: Time,
    pub delete: Vec<ObjectName>,
    /// `None` when the test does not ask.
    pub notice: Option<Vec<ObjectName>>,
    pub keep: Vec<(ObjectName, &'static str)>,
}

/// A manifest that is written in the test itself.
pub struct InlineObject {
    /// `FILE:LINE`.
    pub place: String,
    pub json: String,
}

/// One item of `objects`.
pub enum Objects {
    Path(String),
    Inline(InlineObject),
}

/// `Kind/namespace/name`, or `Kind/name` for a cluster-scoped object.
pub struct ObjectName {
    kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

pub struct TestKind;
pub struct KeepReason(&'static str);

words!(TestKind, "the kind of a policy test": "PolicyTest" => Self);

macro_rules! keep_reasons {
    ($($word:literal)+) => { words!(KeepReason, "a reason for keeping": $($word => Self($word)),+); };
}

keep_reasons!("Terminating" "MarkedKeep" "Preserved" "SystemNamespace" "Active" "ActiveOwner" "UnknownOwner" "InUse"
    "GitOps" "DeleteHooks" "Managed" "Mentioned" "Evidence" "RecycleBin" "Cascade" "Undetermined" "NoticePending" "NotFinished" "NotDue" "UnderThreshold" "OwnerExists" "NoRule");

section!(TestDocument {
    /// The version of the format.
    api_version = "apiVersion" required: ApiVersion,
    /// What the document is.
    kind = "kind" required: TestKind,
    /// The test's name, best written as a claim.
    metadata = "metadata" required: MetadataSection,
    /// The test.
    spec = "spec" required: TestSection,
});

section!(TestSection {
    /// Files or folders, relative to this file, or builtin:NAME.
    policies = "policies" required: NonEmpty<String>,
    /// The whole cluster. Each item is a manifest written in place, or the path of a file or folder of manifests,
    /// relative to this file.
    objects = "objects" required: NonEmpty<Objects>,
    /// The time at which to plan.
    now = "at" required: Time,
    /// What the plan must say.
    expect = "expect" required: ExpectSection,
});

section!(ExpectSection {
    /// Exactly the objects that go, as Kind/namespace/name or Kind/name. Left out, nothing may go.
    delete = "delete": Vec<ObjectName>,
    /// Exactly the objects that are on notice, or get one. Left out, that is not checked.
    notice = "notice": Vec<ObjectName>,
    /// The reason for which some of the others stay.
    keep = "keep": Pairs<ObjectName, KeepReason>,
});

impl PolicyTest {
    /// The tests in the files and folders. A folder may hold other documents beside them.
    pub fn load(paths: &[PathBuf]) -> Result<Vec<Self>, Problems> {
        let mut tests = Vec::new();
        let mut problems = Problems::default();
        for path in paths {
            // An empty folder is a failed test run, which the caller reports, and not a bad file.
            if path.is_dir() && sources::folder(path).is_ok_and(|files| files.is_empty()) {
                continue;
            }
            for source in sources::files(path, &mut problems) {
                let mut notes = Notes { source: &source, problems: &mut problems };
                for node in sources::documents(&mut notes).iter().filter(|node| looks_like_a_test(node)) {
                    tests.extend(TestDocument::read(node, &mut notes).and_then(|test| Self::new(test, &source.name)));
                }
            }
        }
        if problems.is_empty() { Ok(tests) } else { Err(problems) }
    }

    fn new(document: TestDocument, file: &str) -> Option<Self> {
        let folder = Path::new(file).parent().unwrap_or(Path::new(""));
        let policy =
            |path: String| if path.starts_with("builtin:") { path } else { folder.join(path).display().to_string() };
        let spec = document.spec.value?;
        let expect = spec.expect.value?;
        let mut objects = Vec::new();
        let mut inline_objects = Vec::new();
        for item in spec.objects.value?.0 {
            match item {
                Objects::Path(path) => objects.push(folder.join(path)),
                Objects::Inline(object) => inline_objects.push(object),
            }
        }
        Some(Self {
            name: document.metadata.value?.name.value?.0,
            file: file.to_owned(),
            policies: spec.policies.value?.0.into_iter().map(policy).collect(),
            objects,
            inline_objects,
            at: spec.now.value?,
            delete: expect.delete.value.unwrap_or_default(),
            notice: expect.notice.value,
            keep: expect.keep.value.into_iter().flat_map(|pairs| pairs.0).map(|(name, why)| (name, why.0)).collect(),
        })
    }
}

/// A test whose `kind` is misspelt must be an error, and not be passed over.
fn looks_like_a_test(node: &Node) -> bool {
    let text = |key| node.get(key).and_then(Node::text).unwrap_or_default();
    text("kind") == "PolicyTest"
        || node.get("spec").is_some_and(|spec| spec.get("expect").is_some())
        || (text("apiVersion").starts_with("kube-gc/")
            && !matches!(text("kind"), "RetentionPolicy" | "Report" | "Notifications"))
}

impl Form for Objects {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        match node.value {
            Value::Map(_) if node.get("apiVersion").and(node.get("kind")).is_none() => {
                notes.refuse(node.at, "an object needs apiVersion and kind, as in any manifest")
            }
            Value::Map(_) => {
                let place = format!("{}:{}", notes.source.name, node.at.line);
                Some(Self::Inline(InlineObject { place, json: node.to_json().to_string() }))
            }
            _ => scalar(node, notes, "a path or a manifest", |path| Ok(Self::Path(path.to_owned()))),
        }
    }

    fn schema() -> Json {
        json!({"anyOf": [{"type": "string"}, {"type": "object", "required": ["apiVersion", "kind"]}]})
    }
}

impl ObjectName {
    /// A custom kind needs no group here, as the objects are at hand.
    pub fn means(&self, object: &Object) -> bool {
        let spelt = |name: KindName| name.names(&object.kind);
        *object.name == *self.name
            && object.namespace() == self.namespace.as_deref()
            && (self.kind.eq_ignore_ascii_case(object.kind.name()) || self.kind.parse().is_ok_and(spelt))
    }
}

impl Form for ObjectName {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        scalar(node, notes, "Kind/namespace/name", |text| match text.split('/').collect::<Vec<_>>()[..] {
            [kind, name] => Ok(Self { kind: kind.into(), namespace: None, name: name.into() }),
            [kind, namespace, name] => {
                Ok(Self { kind: kind.into(), namespace: Some(namespace.into()), name: name.into() })
            }
            _ => Err(format!("{text:?} does not name an object; write Kind/namespace/name, or Kind/name")),
        })
    }

    fn schema() -> Json {
        json!({"type": "string", "pattern": "^[^/]+(/[^/]+){1,2}$"})
    }
}

impl fmt::Display for ObjectName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(f, "{}/{namespace}/{}", self.kind, self.name),
            None => write!(f, "{}/{}", self.kind, self.name),
        }
    }
}
