//! Groups a report's rows into one table, as short as it is asked to be.

use std::collections::BTreeMap;

use crate::object::Kind;
use crate::report::Report;
use crate::report::kinds::Kinds;
use crate::report::numbers::{count, grouped};
use crate::report::rows::{Row, Was};
use crate::report::warnings::Warning;
use crate::sweep::Fate;

/// A table of up to this many objects names each one.
const FEW_IN_ALL: usize = 30;
/// In a larger table, so does a group of up to this many.
const FEW_IN_GROUP: usize = 3;
const MOST_NAMESPACES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Delete,
    Held,
    Quiet,
    Trouble,
}

pub struct Table {
    pub title: String,
    pub tone: Tone,
    pub headers: [&'static str; 4],
    pub rows: Vec<[String; 4]>,
    /// Some rows stand for many objects.
    pub abridged: bool,
}

/// How much a table says, from the most to the least.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    EveryObject,
    /// A small table names each object, and a large one counts them by namespace.
    Usual,
    /// For each rule or reason, counts in about this many namespaces.
    Namespaces(usize),
    /// One line each for about this many rules or reasons.
    Groups(usize),
}

impl Detail {
    pub fn all_if(all: bool) -> Self {
        if all { Self::EveryObject } else { Self::Usual }
    }
}

type Counts<'a> = BTreeMap<&'a Kind, usize>;

/// The objects of one rule, reason or result.
#[derive(Default)]
struct Group<'a> {
    count: usize,
    first: Vec<[String; 3]>,
    /// By namespace: how many of each kind, and the first one's name and message.
    namespaces: BTreeMap<&'a str, (Counts<'a>, String)>,
}

pub struct TableMaker<'a> {
    report: &'a Report<'a>,
    kinds: Kinds<'a>,
    detail: Detail,
}

impl<'a> TableMaker<'a> {
    pub fn new(report: &'a Report<'a>, detail: Detail) -> Self {
        Self { report, kinds: Kinds::of(report.objects.plan.snapshot()), detail }
    }

    /// `pick` gives the group of each row that belongs in the table.
    pub fn table(&self, title: &str, tone: Tone, header: &'static str, pick: &dyn Fn(&Row) -> Option<String>) -> Table {
        let mut groups = BTreeMap::<_, Group>::new();
        for row in self.report.objects.iter() {
            let Some(key) = pick(&row) else { continue };
            let group = groups.entry(key).or_default();
            let namespace = row.namespace.unwrap_or("-");
            group.count += 1;
            if self.detail == Detail::EveryObject || group.count <= FEW_IN_ALL {
                let name = format!("{}/{}", self.kinds.label(row.kind_with_group), row.name);
                group.first.push([namespace.to_owned(), name, self.why(&row)]);
            }
            let example = || (Counts::new(), format!("{}: {}", row.name, self.why(&row)));
            *group.namespaces.entry(namespace).or_insert_with(example).0.entry(row.kind_with_group).or_default() += 1;
        }
        let total: usize = groups.values().map(|group| group.count).sum();
        let (rows, abridged) = match self.detail {
            Detail::Groups(most) => (self.by_group(groups, most), true),
            Detail::Namespaces(most) => self.rows(groups, 1, most),
            Detail::Usual if total > FEW_IN_ALL => {
                self.rows(groups, FEW_IN_GROUP, if tone == Tone::Quiet { 3 } else { MOST_NAMESPACES })
            }
            Detail::Usual | Detail::EveryObject => self.rows(groups, usize::MAX, 0),
        };
        let title = format!("{title} ({})", grouped(total));
        let headers = [header, "Namespace", "Objects", "Why"];
        Table { title, tone, headers, rows, abridged }
    }

    /// A failed read is told in full once, under "Warnings", and not beside each object that it keeps.
    fn why(&self, row: &Row) -> String {
        let why = explain(row);
        let mut failures = self.report.warnings.iter().take_while(|warning| warning.reason == Warning::UNREADABLE);
        match failures.find_map(|failure| why.strip_suffix(&failure.message)) {
            Some(lead) => format!("{lead}a read failed (see Warnings)"),
            None => why,
        }
    }

    /// Names the objects of each group that has at most `most_named`. Also says whether some group had more.
    fn rows(&self, groups: BTreeMap<String, Group>, most_named: usize, namespaces: usize) -> (Vec<[String; 4]>, bool) {
        let mut rows = Vec::new();
        let abridged = groups.values().any(|group| group.count > most_named);
        for (key, group) in groups {
            let (key, lines) = match group.count <= most_named {
                true => (key, group.first),
                false => (format!("{key} ({})", grouped(group.count)), self.by_namespace(group, namespaces)),
            };
            rows.extend(lines.into_iter().map(|[namespace, what, why]| [key.clone(), namespace, what, why]));
        }
        (rows, abridged)
    }

    /// The fullest namespaces, and one line for the rest.
    fn by_namespace(&self, group: Group, most: usize) -> Vec<[String; 3]> {
        let mut namespaces: Vec<_> = group.namespaces.into_iter().collect();
        namespaces.sort_by_key(|(_, (counts, _))| std::cmp::Reverse(counts.values().sum::<usize>()));
        let rest = split_off_the_rest(&mut namespaces, most);
        let mut lines: Vec<_> = namespaces
            .iter()
            .map(|(name, (counts, why))| [(*name).to_owned(), self.kinds.tally(counts), format!("e.g. {why}")])
            .collect();
        if !rest.is_empty() {
            let counts = sum(rest.iter().map(|(_, (counts, _))| counts));
            lines.push([format!("({} more)", grouped(rest.len())), self.kinds.tally(&counts), String::new()]);
        }
        lines
    }

    /// The largest groups, and one line for the rest. These rows have no heading.
    fn by_group(&self, groups: BTreeMap<String, Group>, most: usize) -> Vec<[String; 4]> {
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|(_, group)| std::cmp::Reverse(group.count));
        let rest = split_off_the_rest(&mut groups, most);
        let line = |(key, group): (String, Group)| {
            let what = match sum(group.namespaces.values().map(|(counts, _)| counts)) {
                counts if counts.len() <= 2 => self.kinds.tally(&counts),
                _ => count(group.count, "object", "objects"),
            };
            let place = match group.namespaces.keys().filter(|name| **name != "-").collect::<Vec<_>>()[..] {
                [] => String::new(),
                [namespace] => format!(" in {namespace}"),
                ref several => format!(" in {} namespaces", grouped(several.len())),
            };
            [String::new(), key, format!("{what}{place}"), String::new()]
        };
        let others = (!rest.is_empty()).then(|| {
            let objects = count(rest.iter().map(|(_, group)| group.count).sum(), "object", "objects");
            [String::new(), format!("({} more)", grouped(rest.len())), objects, String::new()]
        });
        groups.into_iter().map(line).chain(others).collect()
    }
}

/// A line that stood for one item would save nothing, so one more than `most` may stay.
pub fn split_off_the_rest<T>(items: &mut Vec<T>, most: usize) -> Vec<T> {
    items.split_off(if items.len() > most + 1 { most } else { items.len() })
}

fn sum<'a: 'c, 'c>(parts: impl Iterator<Item = &'c Counts<'a>>) -> Counts<'a> {
    let mut counts = Counts::new();
    parts.flatten().for_each(|(kind, count)| *counts.entry(*kind).or_default() += count);
    counts
}

/// Why a stamp was neither written nor removed as planned.
pub fn unstamped(row: &Row) -> Option<Fate> {
    row.action_result.filter(|fate| !fate.is_as_planned())
}

fn explain(row: &Row) -> String {
    match (&row.was, row.result) {
        _ if let Some(detail) = row.detail.filter(|_| unstamped(row).is_some()) => detail.to_owned(),
        (Some(Was { due_at: Some(due), .. }), _) => format!("{} (was due at {due})", row.message),
        (Some(Was { notice: Some(notice), .. }), _) => format!("{} (its notice was {notice})", row.message),
        (Some(was), _) => format!(
            "{} (was {}{})",
            row.message,
            was.reason,
            was.rule.map(|rule| format!(" by {rule}")).unwrap_or_default()
        ),
        (_, Some(fate)) if fate.stays() => row.detail.map_or_else(|| row.message.to_string(), str::to_owned),
        (_, Some(fate @ (Fate::Terminating | Fate::Gone))) => format!("{} [{fate}]", row.message),
        _ => row.message.to_string(),
    }
}
