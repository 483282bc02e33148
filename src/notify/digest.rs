//! What one target is told of one run. As JSON, it is the body of the format `json`.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::news::{Item, News, What, holds_data};
use crate::object::{Object, Time, known};
use crate::policy::Occasion;
use crate::report::restoration::KEY_FILE;
use crate::report::{notices, wording};

/// In each part, unless more hold data. The others are only counted, so a digest does not grow with the plan.
const MOST_OBJECTS: usize = 500;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Digest<'a> {
    api_version: &'static str,
    kind: &'static str,
    pub cluster: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster_id: Option<&'a str>,
    run: &'a str,
    target: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<&'a str>,
    archived: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restore_command: Option<String>,
    #[serde(skip_serializing_if = "Part::is_empty")]
    pub notice: Part<'a>,
    #[serde(skip_serializing_if = "Part::is_empty")]
    pub deleted: Part<'a>,
    #[serde(skip_serializing_if = "Part::is_empty")]
    pub failed: Part<'a>,
}

#[derive(Serialize)]
pub struct Part<'a> {
    pub total: usize,
    /// How many are not among `objects`.
    omitted: usize,
    /// A Namespace counts as inside itself, and any other cluster-scoped object is under "".
    pub namespaces: BTreeMap<&'a str, usize>,
    pub objects: Entries<'a>,
    /// How many of the first objects hold data.
    #[serde(skip)]
    pub with_data: usize,
}

/// Each is made as it is written, so that thousands are never held at once.
pub struct Entries<'a> {
    news: &'a News<'a>,
    items: Vec<&'a Item<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry<'a> {
    #[serde(skip)]
    pub object: &'a Object,
    /// It is a claim or a Secret, and its data cannot be restored.
    #[serde(skip)]
    pub loses_data: bool,
    api_version: String,
    pub kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    uid: &'a str,
    pub rule: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<&'a str>,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delete_after: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_command: Option<String>,
}

impl<'a> Digest<'a> {
    pub fn new(
        news: &'a News<'a>,
        cluster: &'a str,
        target: &'a str,
        group: Option<&'a str>,
        items: &[&'a Item<'a>],
    ) -> Self {
        let part =
            |occasion| Part::new(news, items.iter().copied().filter(|item| item.occasion() == occasion).collect());
        let deleted = part(Occasion::Deleted);
        let is_encrypted = news.archive.is_some_and(|archive| archive.recipients.are_given());
        let archive = news.archive.filter(|_| !deleted.is_empty());
        Self {
            api_version: "kube-gc/v1",
            kind: "Digest",
            cluster,
            cluster_id: news.run.cluster.id.as_deref(),
            run: &news.run.id,
            target,
            group,
            archived: news.archive.is_some(),
            restore_command: archive.map(|archive| {
                format!(
                    "kube-gc restore --archive {}{} --run {}{}",
                    notices::shell_word(&archive.url()),
                    if is_encrypted { format!(" --identity {KEY_FILE}") } else { String::new() },
                    news.run.id,
                    deleted.namespace_flags()
                )
            }),
            notice: part(Occasion::Notice),
            deleted,
            failed: part(Occasion::Failed),
        }
    }
}

impl<'a> Part<'a> {
    fn new(news: &'a News<'a>, mut items: Vec<&'a Item<'a>>) -> Self {
        let objects = || items.iter().map(|item| news.plan.snapshot().object(item.id));
        let mut namespaces = BTreeMap::new();
        objects().for_each(|object| *namespaces.entry(object.home().unwrap_or_default()).or_default() += 1);
        let with_data = objects().filter(|object| holds_data(object)).count();
        let total = items.len();
        items.truncate(MOST_OBJECTS.max(with_data));
        Self { total, omitted: total - items.len(), namespaces, objects: Entries { news, items }, with_data }
    }

    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    /// ` -n a -n b`, so that a team's command brings back nothing of other teams. Empty if some object is in no namespace.
    fn namespace_flags(&self) -> String {
        let names = self.namespaces.keys().filter(|_| !self.namespaces.contains_key(""));
        names.map(|name| format!(" -n {name}")).collect()
    }
}

impl<'a> Entries<'a> {
    pub fn iter(&self) -> impl Iterator<Item = Entry<'a>> {
        self.items.iter().map(|item| Entry::new(self.news, item))
    }
}

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'a> Entry<'a> {
    fn new(News { plan, now, archive, .. }: &News<'a>, &Item { id, rule, what }: &Item) -> Self {
        let object = plan.snapshot().object(id);
        let rule = &plan.policies().collect[rule];
        let (message, notice) = match what {
            What::Notice(_, notice) => (notices::cause(plan, id, notice), Some(notice)),
            What::Deleted(verdict) => (wording::verdict(plan, id, verdict), None),
            What::Failed(outcome) => (outcome.detail().to_owned(), None),
        };
        let archive = archive.filter(|_| rule.archive);
        Self {
            object,
            loses_data: (object.kind.is(known::CLAIM) && rule.keeps_volume_for.is_none())
                || (object.kind.is(known::SECRET) && !archive.is_some_and(|it| it.recipients.are_given())),
            api_version: plan.snapshot().resource(&object.kind).api_version(),
            kind: object.kind.name(),
            namespace: object.namespace(),
            name: &object.name,
            uid: &object.uid,
            rule: &rule.name,
            description: rule.description.as_deref(),
            message,
            delete_after: notice.map(|notice| notice.end_if_given_at(*now)),
            keep_command: notice.and_then(|_| notices::way_to_keep(plan, id)),
        }
    }
}
