//! A digest as lines of plain text, for a chat service.

use std::cmp::Reverse;

use super::digest::{Digest, Entry, Part};
use crate::object::stamps::NOTICE_LABEL;
use crate::object::{KEEP, known};
use crate::printable::Printable;
use crate::report::{count, grouped};

/// In characters. With no object listed, a message must fit the smallest service whatever these hold.
const LONGEST_CLUSTER_NAME: usize = 100;
const LONGEST_COMMAND: usize = 400;
const LONGEST_LINE: usize = 600;
const NAMESPACES_NAMED: usize = 3;

/// No text in it can be a mention, a link or markup, as long as it is sent as plain text or as a code block.
pub struct Chat {
    pub title: String,
    /// The lines of each.
    pub paragraphs: Vec<Vec<String>>,
}

impl Chat {
    /// It lists at most `most` objects in each part, and counts the rest.
    pub fn of(digest: &Digest, most: usize) -> Self {
        let parts = [(&digest.notice, "to be deleted"), (&digest.deleted, "deleted"), (&digest.failed, "failed")];
        let counts = parts.iter().filter(|(part, _)| !part.is_empty());
        let counts: Vec<_> =
            counts.map(|(part, what)| format!("{} {what}", count(part.total, "object", "objects"))).collect();
        let title = format!("kube-gc on {}: {}", inert(digest.cluster, LONGEST_CLUSTER_NAME), counts.join(", "));
        let restore = format!("The archive has copies: kube-gc restore --run {} --archive URL --list", digest.run);
        let paragraphs = [
            list("These will be deleted, with all that they own or hold:", &digest.notice, most),
            Vec::from_iter(
                loses_data(&digest.notice)
                    .then(|| "The data in a claim or a Secret cannot be restored afterwards.".to_owned()),
            ),
            how_to_keep(&digest.notice),
            list("These were deleted:", &digest.deleted, most),
            Vec::from_iter((digest.archived && !digest.deleted.is_empty()).then_some(restore)),
            list("These could not be deleted or stamped:", &digest.failed, most),
        ];
        Self { title, paragraphs: paragraphs.into_iter().filter(|lines| !lines.is_empty()).collect() }
    }
}

fn loses_data(notices: &Part) -> bool {
    notices.objects.iter().any(|entry| [known::CLAIM.1, known::SECRET.1].contains(&entry.kind))
}

fn list(heading: &str, part: &Part, most: usize) -> Vec<String> {
    if part.is_empty() {
        return Vec::new();
    }
    let listed = &part.objects[..most.min(part.objects.len())];
    [heading.to_owned()].into_iter().chain(listed.iter().map(line)).chain(the_rest(part, listed)).collect()
}

fn line(entry: &Entry) -> String {
    let Entry { kind, name, rule, message, .. } = entry;
    let namespace = entry.namespace.map(|name| format!(" in {name}")).unwrap_or_default();
    let when = entry.delete_after.map(|time| format!(", after {time}")).unwrap_or_default();
    inert(&format!("- {kind}/{name}{namespace}{when}: {message} (rule {rule})"), LONGEST_LINE)
}

fn the_rest(part: &Part, listed: &[Entry]) -> Option<String> {
    let mut left = part.namespaces.clone();
    for entry in listed {
        let home = if entry.kind == known::NAMESPACE.1 { entry.name } else { entry.namespace.unwrap_or_default() };
        left.entry(home).and_modify(|count| *count = count.saturating_sub(1));
    }
    let mut left: Vec<_> = left.into_iter().filter(|(namespace, count)| *count > 0 && !namespace.is_empty()).collect();
    left.sort_by_key(|(_, count)| Reverse(*count));
    let places =
        left.iter().take(NAMESPACES_NAMED).map(|(namespace, count)| format!("{} in {namespace}", grouped(*count)));
    let places =
        if left.is_empty() { String::new() } else { format!(", of which {}", Vec::from_iter(places).join(", ")) };
    let rest = part.total - listed.len();
    (rest > 0).then(|| inert(&format!("- and {} more{places}", grouped(rest)), LONGEST_LINE))
}

fn how_to_keep(notices: &Part) -> Vec<String> {
    let Some(first) = notices.objects.first() else { return Vec::new() };
    // A command that had to be altered would not work.
    let commands = notices.objects.iter().filter_map(|entry| entry.keep_command.clone());
    let command = commands.into_iter().find(|command| inert(command, LONGEST_COMMAND) == *command);
    let command = command.unwrap_or_else(|| format!("kubectl annotate -n NAMESPACE KIND/NAME {KEEP}=true --overwrite"));
    let kind = if notices.objects.iter().all(|it| it.kind == first.kind) {
        inert(first.kind, 63).to_lowercase()
    } else {
        "KIND".into()
    };
    let place =
        first.namespace.filter(|_| notices.namespaces.len() == 1).map_or("-A".into(), |name| format!("-n {name}"));
    vec![
        "To keep one, annotate it like this:".into(),
        command,
        format!("To list what is on notice: kubectl get {kind} {place} -l {NOTICE_LABEL}"),
    ]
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
