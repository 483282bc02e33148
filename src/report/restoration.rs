//! What `restore` will do and has done, for a terminal.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::digest::{Table, Tone};
use super::notices::shell_word;
use super::numbers::{by_kind, count, grouped};
use super::text::{BOLD, GREEN, RED, write_table};
use crate::archive::{Record, RunRecord};
use crate::object::{Time, known};
use crate::policy::Lifecycles;
use crate::printable::Printable;
use crate::restore::{Disposition, Item, Maker, Refusal, Restoration};

/// Where `age-keygen` is told to write in age's own manual, and in ours.
pub const KEY_FILE: &str = "key.txt";

pub fn write_plan(restoration: &Restoration, out: &mut impl Write) -> io::Result<()> {
    let mut to_create = Vec::new();
    let mut refused = Vec::new();
    let mut left_out = BTreeMap::<_, Vec<_>>::new();
    for Item { record, disposition } in &restoration.items {
        let row = |group: String, note| row(group, record.namespace.as_deref(), &record.kind, &record.name, note);
        match disposition {
            Disposition::Create { dropped_owners, .. } => {
                to_create.push(row(format!("deleted by {}", record.verdict.rule), note(record, dropped_owners)));
            }
            Disposition::Refused(cause) => refused.push(row(refusal(cause), String::new())),
            Disposition::LeftTo(maker) => left_out.entry(*maker).or_default().push(&*record.kind),
            Disposition::Created => {}
        }
    }
    for object in &restoration.without_a_copy {
        let cause = "the archive has no copy: its rule has archive: false, or the copy has expired".to_owned();
        refused.push(row(cause, object.namespace.as_deref(), &object.kind, &object.name, String::new()));
    }
    for (title, tone, mut rows) in
        [("To create", Tone::Quiet, to_create), ("Cannot be restored", Tone::Trouble, refused)]
    {
        rows.sort_by(|a, b| a[0].cmp(&b[0]));
        if !rows.is_empty() {
            let title = format!("{title} ({})", grouped(rows.len()));
            write_table(&Table { title, tone, headers: [""; 4], rows, abridged: false }, out)?;
        }
    }
    if !left_out.is_empty() {
        writeln!(out, "\n{BOLD}Left out ({}){BOLD:#}", grouped(left_out.values().map(Vec::len).sum()))?;
    }
    for (maker, kinds) in left_out {
        writeln!(out, "  {}: {}", Printable(&tally(kinds.into_iter())), left_to(maker))?;
    }
    restoration
        .damaged
        .iter()
        .try_for_each(|error| writeln!(out, "\n{RED}Not read:{RED:#} {}", Printable(&error.to_string())))
}

pub(super) fn row(group: String, namespace: Option<&str>, kind: &str, name: &str, note: String) -> [String; 4] {
    [group, namespace.unwrap_or("-").to_owned(), format!("{kind}/{name}"), note]
}

fn note(record: &Record, dropped_owners: &[String]) -> String {
    let disk = if record.kind().is(known::CLAIM) { ", on its old volume" } else { "" };
    let archived = format!("as it was at {}{disk}", Time::from_timestamp(record.archived_at));
    match dropped_owners {
        [] => archived,
        owners => format!("{archived}, without its reference to {}", owners.join(", ")),
    }
}

/// Takes the kind of each object.
fn tally<'k>(kinds: impl Iterator<Item = &'k str>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    kinds.for_each(|kind| *counts.entry(kind).or_default() += 1);
    by_kind(&counts)
}

fn left_to(maker: Maker) -> &'static str {
    match maker {
        Maker::Kubernetes => "Kubernetes makes these again",
        Maker::ItsOwner => "their owners make new ones when they run",
        Maker::NotNeeded => "these were never deleted",
        Maker::Nobody => "these only record what happened, so there is nothing to bring back",
    }
}

fn refusal(refusal: &Refusal) -> String {
    let text = match refusal {
        Refusal::SecretHasNoData => {
            "a Secret's data is archived only with --encrypt-to, and kube-gc creates no empty Secret"
        }
        Refusal::ClaimHasNoData => {
            "a claim's data is only in its volume, which was not kept or has been freed, and kube-gc creates no empty claim"
        }
        Refusal::ReleaseHasNoBody => {
            "a release's values and history are archived only with --encrypt-to; \"helm upgrade --install\" under its old name adopts the members that come back (with Helm 4, add --force-conflicts)"
        }
        Refusal::VolumeHasNoDisk => "its reclaim policy was not Retain, so its disk may be gone",
        Refusal::WouldRunAgain => "it would execute again; add --rerun if you want that",
        Refusal::WasCustomised => {
            "Kubernetes makes a new one; copy the old one's settings from its archived manifest.json"
        }
        Refusal::NeedsLostClaim(claim) => {
            &format!("its claim {claim} was not found, so it would start on an empty one; create its claims first")
        }
        Refusal::NamespaceExists => {
            "a Namespace of that name exists, and the objects would be created in it; check that it is still the right one"
        }
        Refusal::NameIsTaken => "an object of that name exists, and kube-gc never overwrites one",
        Refusal::IsStillBeingDeleted => "it or its namespace is still being deleted; try again when that is over",
        Refusal::NamespaceIsGone => "its namespace does not exist; restore or create that first",
        Refusal::KindIsNotServed => "the cluster does not serve its kind; install its CustomResourceDefinition first",
        Refusal::Failed(cause) => cause,
    };
    text.to_owned()
}

/// For an item whose creation has been tried.
pub fn write_attempt(Item { record, disposition }: &Item, out: &mut impl Write) -> io::Result<()> {
    let object = record.object();
    match disposition {
        Disposition::Refused(cause) => {
            writeln!(out, "{RED}not created{RED:#} {}", Printable(&format!("{object}: {}", refusal(cause))))
        }
        _ => writeln!(out, "{GREEN}created{GREEN:#} {}", Printable(&object)),
    }
}

pub fn write_totals(restoration: &Restoration, out: &mut impl Write) -> io::Result<()> {
    let created = restoration.items.iter().filter(|item| matches!(item.disposition, Disposition::Created)).count();
    let lead = match restoration.manifests().count() {
        0 => format!("Restore: {} created", grouped(created)),
        to_create => format!("Nothing was created: {} can be restored", grouped(to_create)),
    };
    let failed = match restoration.not_restored() {
        0 => String::new(),
        count => format!(", {} not restored", grouped(count)),
    };
    writeln!(out, "\n{BOLD}{lead}{failed}.{BOLD:#}")?;
    if created > 0 {
        let until = restoration.keep_until;
        writeln!(out, "kube-gc keeps what it created until {until}. For longer, annotate it with kube-gc/keep=true.")?;
    }
    Ok(())
}

/// `namespaces` narrows the counts, unless it is empty.
pub fn write_runs(runs: &[RunRecord], in_all: usize, namespaces: &[String], out: &mut impl Write) -> io::Result<()> {
    for run in runs {
        let is_wanted =
            |namespace: &Option<String>| namespaces.is_empty() || namespace.iter().any(|it| namespaces.contains(it));
        let kinds = tally(run.objects.iter().filter(|it| is_wanted(&it.namespace)).map(|it| &*it.kind));
        let cluster = run.cluster.context.as_ref().or(run.cluster.id.as_ref()).map_or("", String::as_str);
        let end = if run.unfinished { " planned; it did not finish" } else { "" };
        if !kinds.is_empty() {
            writeln!(out, "{BOLD}{}{BOLD:#}  {}  {}{end}", Printable(&run.run), Printable(cluster), Printable(&kinds))?;
        }
    }
    let shown = if runs.len() < in_all { format!("The newest {} of ", runs.len()) } else { String::new() };
    let runs = count(in_all, "run", "runs");
    writeln!(out, "\n{shown}{runs} with something to delete. Add --run ID to list what one of them deleted.")
}

/// For `why --archive`: the command that gets the object back, if one does, and what to know before using it.
pub(super) fn advice(
    record: &Record,
    archive: &str,
    identity: Option<&str>,
    lifecycles: &Lifecycles,
) -> (Option<String>, Option<String>) {
    let kind = record.kind();
    let namespace = record.namespace.as_deref();
    let namespace = namespace.map(|name| format!(" -n {}", shell_word(name))).unwrap_or_default();
    let command = format!(
        "kube-gc restore {}{namespace} --archive {}{}",
        shell_word(&format!("{kind}/{}", record.name)),
        shell_word(archive),
        if record.is_encrypted() {
            format!(" --identity {}", identity.map_or(KEY_FILE.into(), shell_word))
        } else {
            String::new()
        }
    );
    match Refusal::by_record(record, lifecycles) {
        Some(Refusal::WouldRunAgain) => (Some(format!("{command} --rerun")), Some("it then executes again".into())),
        Some(Refusal::ReleaseHasNoBody) if kind.is(known::RELEASE) => {
            (Some(command), Some("its members come back, but not its Secrets, claims, values or history".into()))
        }
        Some(cause) => (None, Some(format!("it cannot come back: {}", refusal(&cause)))),
        None if kind.is(known::CLAIM) => {
            (Some(command), Some("that works while its volume is in the recycle bin".into()))
        }
        None if kind.is(known::NAMESPACE) => {
            let secrets = if record.is_encrypted() { "" } else { "its Secrets, or " };
            (Some(command), Some(format!("its contents come back too, but not {secrets}claims whose disks are gone")))
        }
        None if kind.is(known::VOLUME) => {
            (Some(command), Some("that works only if its reclaim policy was Retain".into()))
        }
        None => (Some(command), None),
    }
}
