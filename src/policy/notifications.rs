//! The file that `--notify` names: who is told of what, and where their webhook's URL is kept.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::document::{MetadataSection, ScopeSection};
use super::form::{Each, Form, NonEmpty, section, words};
use super::globs::{Globs, RuleGlobs};
use super::problem::{Notes, Problems};
use super::rule::Scope;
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
    pub url: UrlSource,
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

pub enum UrlSource {
    Variable(String),
    File(PathBuf),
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
    /// The file that holds the webhook's URL. A relative path starts at this file's folder.
    url_from_file = "urlFromFile": String,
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
            None => Err(problems.without_urls()),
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
        let url = UrlSource::read(&section, notes);
        let scope = section.namespaces.value.map(|scope| compile::scope(scope, notes)).unwrap_or_default();
        let (at, Name(name)) = section.name.at.zip(section.name.value)?;
        if !names.insert(name.clone()) {
            notes.add(at, format!("there is already a target called {name:?}; names are unique, so rename one"));
        }
        Some(Self {
            name,
            format: section.format.value?,
            url: url?,
            scope,
            rules: section.rules.value.map(|rules| rules.0),
            occasions: section.events.value.map_or(vec![Occasion::Notice], |events| events.0),
        })
    }
}

impl UrlSource {
    /// A mistake here never quotes the value, which may be the URL itself.
    fn read(target: &TargetSection, notes: &mut Notes) -> Option<Self> {
        let variable = &target.url_from_env;
        let file = &target.url_from_file;
        match (variable.at, file.at) {
            (Some(at), None) => match variable.value.clone()? {
                name if !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c)) => {
                    Some(Self::Variable(name))
                }
                _ => notes.refuse(at, "urlFromEnv takes the name of a variable, like TEAM_WEBHOOK, and not its value"),
            },
            (None, Some(at)) => match file.value.as_ref()? {
                path if path.is_empty() || path.contains("://") => {
                    notes.refuse(at, "urlFromFile takes the path of a file that holds the URL, and not the URL")
                }
                path => Some(Self::File(Path::new(&notes.source.name).with_file_name("").join(path))),
            },
            (Some(_), Some(at)) => notes.refuse(at, "a target has one URL; remove urlFromEnv or urlFromFile"),
            (None, None) => notes.refuse(
                target.at,
                "the target needs urlFromEnv or urlFromFile; a webhook's URL is a secret, so it is never in this file",
            ),
        }
    }
}
