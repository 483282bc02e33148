//! A digest as lines of plain text, for a chat service.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::digest::{Digest, Entry, Part};
use crate::object::KEEP;
use crate::object::stamps::NOTICE_LABEL;
use crate::printable::Printable;
use crate::report::notices::BEYOND_MARKS;
use crate::report::{count, grouped};

/// In characters. A title and any one line must fit the smallest service.
const LONGEST_CLUSTER_NAME: usize = 100;
const LONGEST_LINE: usize = 600;
const NAMESPACES_NAMED: usize = 3;
const RULES_DESCRIBED: usize = 10;

/// No text in it can be a mention, a link or markup, as long as it is sent as plain text or as a code block.
pub struct Chat {
    pub title: String,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub text: String,
    pub begins_a_paragraph: bool,
    /// How many of the digest's notices it names or counts.
    pub notices: usize,
}

impl Chat {
    /// Each part lists all its objects that hold data and at most `most` others, and counts the rest.
    pub fn of(digest: &Digest, most: usize) -> Self {
        let parts = [(&digest.notice, "to be deleted"), (&digest.deleted, "deleted"), (&digest.failed, "failed")];
        let counts = parts.iter().filter(|(part, _)| !part.is_empty());
        let counts: Vec<_> =
            counts.map(|(part, what)| format!("{} {what}", count(part.total, "object", "objects"))).collect();
        let place = digest.group.map_or(digest.cluster.to_owned(), |group| format!("{}, for {group}", digest.cluster));
        let title = format!("kube-gc on {}: {}", inert(&place, LONGEST_CLUSTER_NAME), counts.join(", "));
        let notices = list("These will be deleted, with all that they own or hold:", &digest.notice, most);
        let others = [
            Vec::from_iter(
                loses_data(&digest.notice)
                    .then(|| "The data in a claim or a Secret cannot be restored afterwards.".to_owned()),
            ),
            how_to_keep(&digest.notice),
            texts(list("These were deleted:", &digest.deleted, most)),
            digest.restore_command.iter().flat_map(|command| how_to_restore(command)).collect(),
            texts(list("These could not be deleted or stamped:", &digest.failed, most)),
            descriptions(parts.iter().flat_map(|(part, _)| part.objects.iter())),
        ];
        let others = others.map(|texts| texts.into_iter().map(|text| (text, 0)).collect());
        let lines = [notices].into_iter().chain(others).flat_map(|paragraph| paragraph.into_iter().enumerate());
        Self {
            title,
            lines: lines
                .map(|(place, (text, notices))| Line { text, begins_a_paragraph: place == 0, notices })
                .collect(),
        }
    }
}

fn loses_data(notices: &Part) -> bool {
    notices.objects.iter().any(|entry| entry.loses_data)
}

/// Each line, with the number of objects that it names or counts.
fn list(heading: &str, part: &Part, most: usize) -> Vec<(String, usize)> {
    let mut left = part.namespaces.clone();
    let mut lines = Vec::from_iter((!part.is_empty()).then(|| (heading.to_owned(), 0)));
    for entry in part.objects.iter().take(part.with_data + most) {
        left.entry(entry.object.home().unwrap_or_default()).and_modify(|count| *count -= 1);
        lines.push((line(&entry), 1));
    }
    lines.extend(the_rest(left));
    lines
}

fn texts(lines: Vec<(String, usize)>) -> Vec<String> {
    lines.into_iter().map(|(text, _)| text).collect()
}

fn line(entry: &Entry) -> String {
    let Entry { kind, name, rule, message, .. } = entry;
    let namespace = entry.namespace.map(|name| format!(" in {name}")).unwrap_or_default();
    let when = entry.delete_after.map(|time| format!(", after {time}")).unwrap_or_default();
    inert(&format!("- {kind}/{name}{namespace}{when}: {message} (rule {rule})"), LONGEST_LINE)
}

fn the_rest(by_namespace: BTreeMap<&str, usize>) -> Option<(String, usize)> {
    let rest = by_namespace.values().sum();
    let mut left: Vec<_> =
        by_namespace.into_iter().filter(|(namespace, count)| *count > 0 && !namespace.is_empty()).collect();
    left.sort_by_key(|(_, count)| Reverse(*count));
    let places =
        left.iter().take(NAMESPACES_NAMED).map(|(namespace, count)| format!("{} in {namespace}", grouped(*count)));
    let places =
        if left.is_empty() { String::new() } else { format!(", of which {}", Vec::from_iter(places).join(", ")) };
    (rest > 0).then(|| (inert(&format!("- and {} more{places}", grouped(rest)), LONGEST_LINE), rest))
}

fn descriptions<'a>(entries: impl Iterator<Item = Entry<'a>>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let described =
        entries.filter_map(|entry| Some((entry.rule, entry.description?))).filter(|(rule, _)| seen.insert(*rule));
    let line = |(rule, text): (_, &str)| {
        inert(&format!("Rule {rule}: {}", Vec::from_iter(text.split_whitespace()).join(" ")), LONGEST_LINE)
    };
    described.take(RULES_DESCRIBED).map(line).collect()
}

/// A command that had to be altered would not work, so it is left out.
fn is_harmless(command: &str) -> bool {
    inert(command, LONGEST_LINE) == command
}

fn how_to_keep(notices: &Part) -> Vec<String> {
    if notices.is_empty() {
        return Vec::new();
    }
    let commands = || notices.objects.iter().map(|entry| entry.keep_command);
    let mut keep = match commands().flatten().find(|it| is_harmless(it)) {
        Some(command) => vec!["To keep one, mark it like this:".into(), command],
        None => Vec::from_iter(
            commands().flatten().next().map(|_| format!("To keep one, give it the annotation {KEEP}=true.")),
        ),
    };
    if commands().any(|command| command.is_none()) {
        keep.push(format!("To keep one for longer than its rule's maxDelay allows a mark to, {BEYOND_MARKS}."));
    }
    let resources = BTreeSet::from_iter(notices.objects.iter().map(|entry| entry.object.stored().kind.resource_name()));
    let namespaces = BTreeSet::from_iter(notices.objects.iter().filter_map(|entry| entry.namespace));
    let place = match namespaces.first() {
        None => String::new(),
        Some(name) if notices.namespaces.len() == 1 => format!(" -n {name}"),
        Some(_) => " -A".into(),
    };
    let list = format!("kubectl get {}{place} -l {NOTICE_LABEL}", Vec::from_iter(resources).join(","));
    let list = is_harmless(&list).then(|| ["To list what is on notice:".into(), list]);
    keep.into_iter().chain(list.into_iter().flatten()).collect()
}

/// The archive's URL is the operator's own, and must keep its `://`.
fn how_to_restore(command: &str) -> Vec<String> {
    match is_harmless(&command.replace("://", "/")) {
        true => vec!["To bring them back:".into(), command.into()],
        false => vec!["The archive has copies, which kube-gc restore brings back.".into()],
    }
}

/// Writes as an escape each character that some service acts on even in plain text, or that could end a code block.
fn inert(text: &str, longest: usize) -> String {
    let text = Printable(text).to_string().replace("://", ":\\u{2f}/");
    let mut inert = String::new();
    for c in text.chars() {
        if "<>@`&[]".contains(c) { inert.extend(c.escape_unicode()) } else { inert.push(c) }
    }
    // Teams reads {{DATE(…)}} as a function.
    let inert = inert.replace("{{", "\\u{7b}\\u{7b}");
    match inert.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &inert[..end]),
        None => inert,
    }
}
