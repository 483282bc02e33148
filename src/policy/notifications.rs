//! The file that `--notify` names: who is told of what, and where their webhook's URL is kept.

mod secrets;

use std::collections::HashSet;
use std::path::Path;

pub use self::secrets::SecretSource;
use self::secrets::{Header, HeaderEntry, Keys};

use super::document::{MetadataSection, ScopeSection};
use super::form::{Each, Form, NonEmpty, section, words};
use super::globs::{Globs, RuleGlobs};
use super::problem::{Notes, Problems};
use super::rule::{Per, Scope};
use super::scalars::{ApiVersion, Name};
use super::{PolicySet, Source, compile, sources};
use crate::yaml::{Node, Position};

const KIND: &str = "Notifications";

pub struct Notifications {
    /// What messages call the cluster.
    pub cluster: Option<String>,
    /// The file's `targets`. There is at least one, and their names differ.
    pub recipients: Vec<Recipient>,
}

pub struct Recipient {
    pub name: String,
    pub format: MessageFormat,
    pub url: SecretSource,
    pub headers: Vec<Header>,
    /// It gets one message for each value of this label.
    pub per_label: Option<String>,
    /// It covers only what no other target does.
    pub is_a_fallback: bool,
    pub scope: Scope,
    rules: Option<Globs>,
    occasions: Vec<Occasion>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MessageFormat {
    Slack,
    Teams,
    Discord,
    Json,
}

/// One of a target's `events`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Occasion {
    Notice,
    Deleted,
    Failed,
}

pub struct NotificationsKind;

words!(NotificationsKind, "the kind of a file for --notify": "Notifications" => Self);
words!(MessageFormat, "a format":
    "slack" => Self::Slack, "teams" => Self::Teams, "discord" => Self::Discord, "json" => Self::Json);
words!(Occasion, "an event": "notice" => Self::Notice, "deleted" => Self::Deleted, "failed" => Self::Failed);

section!(NotificationsDocument {
    /// The version of the format.
    api_version = "apiVersion" required: ApiVersion,
    /// What the document is.
    kind = "kind" required: NotificationsKind,
    /// For your own tools. kube-gc ignores it.
    metadata = "metadata": MetadataSection,
    /// Who is told.
    spec = "spec" required: NotificationsSection,
});

section!(NotificationsSection {
    /// What messages call the cluster. The default is the kubeconfig's context, or else the UID of kube-system.
    cluster = "cluster": String,
    /// The webhooks.
    targets = "targets" required: Each<TargetSection>,
});

section!(TargetSection {
    /// Unique in the file. Logs and reports use it in place of the URL.
    name = "name" required: Name,
    /// What the webhook takes.
    format = "format" required: MessageFormat,
    /// The environment variable that holds the webhook's URL.
    url_from_env = "urlFromEnv": String,
    /// The file that holds the webhook's URL. A relative path starts at this file's folder. With per, {} stands for the label's value.
    url_from_file = "urlFromFile": String,
    /// Sent with each request.
    headers = "headers": Each<HeaderEntry>,
    /// label:KEY sends one message for each value of that label, on the object, its owners or its Namespace.
    per = "per": Per,
    /// It covers only what no other target does.
    fallback = "fallback": bool,
    /// The namespaces that it is told of. The default is all.
    namespaces = "namespaces": ScopeSection,
    /// The rules that it is told of, as globs of POLICY/RULE. The default is all.
    rules = "rules": RuleGlobs,
    /// What it is told of. The default is notice alone.
    events = "events": NonEmpty<Occasion>,
});

impl Notifications {
    /// No URL is read yet, so this works where the secrets are not at hand.
    pub fn load(path: &Path) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let name = path.display().to_string();
        if name.contains("://") {
            problems.add_for_file("--notify", "this takes a file of kind: Notifications, and not a webhook's URL");
            return Err(problems);
        }
        if path.is_dir() {
            problems.add_for_file(&name, "this is a folder; --notify takes one file");
            return Err(problems);
        }
        let source = sources::files(path, &mut problems).pop();
        let loaded = source.and_then(|source| Self::read(&source, &mut problems));
        match loaded.filter(|_| problems.is_empty()) {
            Some(notifications) => Ok(notifications),
            None => Err(problems.without_secrets()),
        }
    }

    /// Whether the path is a file that begins with a document of this kind, however faulty.
    pub fn is_in(path: &Path) -> bool {
        let problems = &mut Problems::default();
        path.is_file()
            && sources::files(path, problems).first().is_some_and(|source| {
                let documents = sources::documents(&mut Notes { source, problems });
                documents.first().and_then(|document| document.get("kind")?.text()) == Some(KIND)
            })
    }

    pub(super) fn read(source: &Source, problems: &mut Problems) -> Option<Self> {
        let notes = &mut Notes { source, problems };
        let document = match &sources::documents(notes)[..] {
            [document] => NotificationsDocument::read(document, notes)?,
            [] if !notes.problems.is_empty() => return None,
            [] => {
                return notes
                    .refuse(Position { line: 1, column: 1 }, "the file is empty; give it a kind: Notifications");
            }
            [_, Node { at, .. }, ..] => {
                return notes.refuse(*at, "the file has a second document; list all targets in one");
            }
        };
        let spec = document.spec.value?;
        let (at, Each(targets)) = spec.targets.at.zip(spec.targets.value)?;
        if targets.is_empty() {
            return notes.refuse(at, "there is no target, so nobody would be told; add one");
        }
        let mut names = HashSet::new();
        let recipients = targets.into_iter().filter_map(|target| Recipient::read(target, &mut names, notes));
        Some(Self { cluster: spec.cluster.value, recipients: recipients.collect() })
    }

    /// Where the targets and the rules pass each other by.
    pub fn warnings(&self, policies: &PolicySet) -> Vec<String> {
        let idle = self.recipients.iter().filter(|it| !policies.collect.iter().any(|rule| it.hears_of(&rule.name)));
        let idle =
            idle.map(|it| format!("the rules of the target {} match no collect rule, so it is told nothing", it.name));
        let is_told = |rule: &str| self.recipients.iter().any(|it| it.wants(Occasion::Notice, rule));
        let untold = policies.collect.iter().filter(|rule| rule.notice.is_some() && !is_told(&rule.name));
        let untold = untold.map(|rule| {
            format!(
                "no target takes the notices of {}, so that rule can warn nobody and will delete nothing; add a target",
                rule.name
            )
        });
        idle.chain(untold).collect()
    }
}

impl Recipient {
    /// `rule` is `POLICY/RULE`.
    pub fn wants(&self, occasion: Occasion, rule: &str) -> bool {
        self.takes(occasion) && self.hears_of(rule)
    }

    pub fn takes(&self, occasion: Occasion) -> bool {
        self.occasions.contains(&occasion)
    }

    fn hears_of(&self, rule: &str) -> bool {
        self.rules.as_ref().is_none_or(|rules| rules.matches(rule))
    }

    fn read(section: TargetSection, names: &mut HashSet<String>, notes: &mut Notes) -> Option<Self> {
        let has_per = section.per.given();
        let keys = Keys {
            variable: ("urlFromEnv", &section.url_from_env),
            file: ("urlFromFile", &section.url_from_file),
            what: "URL",
        };
        let url = SecretSource::read(&keys, section.at, has_per, notes);
        let headers = section.headers.value.into_iter().flat_map(|each| each.0);
        let headers = headers.filter_map(|header| Header::read(header, has_per, notes)).collect();
        let per_label = match section.per.at.zip(section.per.value) {
            Some((_, Per::Label(key))) => Some(key),
            Some((at, _)) => notes.refuse(
                at,
                "per takes a label, like label:team; for each namespace, use label:kubernetes.io/metadata.name",
            ),
            None => None,
        };
        let scope = section.namespaces.value.map(|scope| compile::scope(scope, notes)).unwrap_or_default();
        let (at, Name(name)) = section.name.at.zip(section.name.value)?;
        if !names.insert(name.clone()) {
            notes.add(at, format!("there is already a target called {name:?}; names are unique, so rename one"));
        }
        Some(Self {
            name,
            format: section.format.value?,
            url: url?,
            headers,
            per_label,
            is_a_fallback: section.fallback.value == Some(true),
            scope,
            rules: section.rules.value.map(|rules| rules.0),
            occasions: section.events.value.map_or(vec![Occasion::Notice], |events| events.0),
        })
    }
}
