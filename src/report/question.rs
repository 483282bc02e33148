//! The page above the question of `run`. What will be deleted comes last, so that it is on the screen.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use super::Report;
use super::digest::{self, Detail, Topic};
use super::freed;
use super::kinds::Kinds;
use super::numbers::{count, grouped, listed};
use super::text::{self, DIM};
use crate::object::{Kind, Object, known};
use crate::plan::Plan;

/// Each is shorter than the one before, and the first that fits is shown.
const DETAILS: [Detail; 7] = [
    Detail::Usual,
    Detail::Namespaces(3),
    Detail::Namespaces(1),
    Detail::Groups(12),
    Detail::Groups(8),
    Detail::Groups(4),
    Detail::Groups(1),
];
const MOST_NAMES: usize = 3;
/// Beside the weighty ones. The rest are counted together.
const MOST_KINDS: usize = 3;

/// `fits` says whether some text and the question can be on the screen together. `all` lists every object regardless.
pub fn write_page(report: &Report, all: bool, fits: &dyn Fn(&[u8]) -> bool, out: &mut impl Write) -> io::Result<()> {
    text::write_heading(report, out)?;
    let stays = |topic| topic == Topic::HeldBack || (all && topic == Topic::Kept);
    digest::tables_on(report, Detail::all_if(all), &stays).iter().try_for_each(|it| text::write_table(it, out))?;
    text::write_lists(&digest::lists(report, all, &|_| true), out)?;
    let mut page = Vec::new();
    for detail in if all { &[Detail::EveryObject][..] } else { &DETAILS } {
        page.clear();
        write_changes(report, *detail, &mut page)?;
        if fits(&page) {
            break;
        }
    }
    out.write_all(&page)
}

fn write_changes(report: &Report, detail: Detail, out: &mut impl Write) -> io::Result<()> {
    let changes = |topic| matches!(topic, Topic::Deletions | Topic::Notices | Topic::Withdrawals);
    let tables = digest::tables_on(report, detail, &changes);
    tables.iter().try_for_each(|table| text::write_table(table, out))?;
    if tables.iter().any(|table| table.abridged) {
        writeln!(out, "{DIM}To see every object, answer no and add --all.{DIM:#}")?;
    }
    text::write_totals(report, out)
}

/// `1 Namespace (pr-7) with 42 objects, 2 claims of 500 GiB and 600 Pods`. What is hardest to get back comes first.
///
/// A claim is counted as one even when its Namespace goes. Nothing else in such a Namespace is counted again.
pub fn what_goes(plan: &Plan) -> String {
    let snapshot = plan.snapshot();
    let going = || plan.verdicts().filter(|(_, verdict)| verdict.deletes()).map(|(id, _)| snapshot.object(id));
    let of_kind = |kind| going().filter(|object| object.kind.is(kind)).collect::<Vec<_>>();
    let namespaces = of_kind(known::NAMESPACE);
    let claims = of_kind(known::CLAIM);
    let volumes = of_kind(known::VOLUME);
    let names: BTreeSet<&str> = namespaces.iter().map(|namespace| &*namespace.name).collect();
    let is_inside = |object: &&Object| object.namespace().is_some_and(|home| names.contains(home));
    let is_weighty = |object: &&Object| {
        [known::NAMESPACE, known::RELEASE, known::CLAIM, known::VOLUME].iter().any(|it| object.kind.is(*it))
    };

    let mut parts = Vec::new();
    if !names.is_empty() {
        let contents = count(going().filter(is_inside).count(), "object", "objects");
        parts.push(format!("{} ({}) with {contents}", count(names.len(), "Namespace", "Namespaces"), some_of(&names)));
    }
    let releases: Vec<_> = of_kind(known::RELEASE).into_iter().filter(|release| !is_inside(release)).collect();
    if !releases.is_empty() {
        let names = some_of(&releases.iter().map(|release| &*release.name).collect());
        parts.push(format!("{} ({names})", count(releases.len(), "Helm release", "Helm releases")));
    }
    if !claims.is_empty() {
        let inside = match (claims.iter().copied().filter(is_inside).count(), names.len()) {
            (0, _) => String::new(),
            (inside, 1) => format!(" ({} in that Namespace)", grouped(inside)),
            (inside, _) => format!(" ({} in those Namespaces)", grouped(inside)),
        };
        parts.push(format!("{}{inside}", with_storage(&claims, "claim", "claims")));
    }
    if !volumes.is_empty() {
        parts.push(with_storage(&volumes, "volume", "volumes"));
    }
    parts.extend(by_kind(going().filter(|object| !is_weighty(object) && !is_inside(object)), &Kinds::of(snapshot)));
    listed(&parts)
}

fn some_of(names: &BTreeSet<&str>) -> String {
    let shown = names.iter().take(MOST_NAMES).copied().collect::<Vec<_>>().join(", ");
    if names.len() > MOST_NAMES { format!("{shown}, …") } else { shown }
}

/// `2 claims of 500 GiB`. It is their size, whether or not their disks go with them.
fn with_storage(objects: &[&Object], one: &str, many: &str) -> String {
    let sizes = objects.iter().filter_map(|object| Some(object.holding.as_ref()?.amounts().storage_bytes));
    let size = sizes.fold(0, u64::saturating_add);
    let objects = count(objects.len(), one, many);
    match size {
        0 => objects,
        size => format!("{objects} of {}", freed::bytes(size)),
    }
}

/// The kinds with the most objects first.
fn by_kind<'a>(objects: impl Iterator<Item = &'a Object>, kinds: &Kinds) -> Vec<String> {
    let mut counts = BTreeMap::<&Kind, usize>::new();
    objects.for_each(|object| *counts.entry(&object.kind).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| Reverse(*count));
    let rest = digest::split_off_the_rest(&mut counts, MOST_KINDS);
    let others = rest.iter().map(|(_, count)| count).sum();
    let others = (others > 0).then(|| count(others, "other object", "other objects"));
    counts.into_iter().map(|(kind, count)| kinds.counted(kind, count)).chain(others).collect()
}
