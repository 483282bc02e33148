//! `why`: one object's whole story, told from the plan that `plan` would show.

use std::collections::HashSet;
use std::io::{self, Write};

use super::text::{BOLD, GREEN, RED};
use crate::archive::{Record, Stored};
use crate::object::{Object, RunState, Time, known};
use crate::plan::{Ownership, Plan, Reason, Timing, Verdict};
use crate::policy::{Guard, Miss};
use crate::printable::Printable;
use crate::snapshot::{Focus, Id, Target};

/// Each section must leave room for the others on one screen.
const MOST_LINES: usize = 8;

pub struct Story {
    headline: String,
    goes: bool,
    sections: Vec<(&'static str, Vec<String>)>,
}

impl Story {
    fn new(headline: String, goes: bool, sections: Vec<(&'static str, Vec<String>)>) -> Self {
        Self { headline, goes, sections }
    }

    pub fn of(plan: &Plan, id: Id, focus: &Focus) -> Self {
        let (object, verdict) = (plan.snapshot().object(id), plan.verdict(id));
        let headline = match verdict {
            Some(verdict) if verdict.reason.deletes() => {
                format!("{object} goes at the next run ({}): {}", verdict.reason, verdict.message)
            }
            Some(verdict) => format!("{object} stays ({}): {}", verdict.reason, verdict.message),
            None => format!("{object} stays (NoRule): no collect rule matches it"),
        };
        let mut holds = verdict
            .filter(|verdict| !verdict.reason.deletes())
            .map(|verdict| plan.holds(id, verdict.rule))
            .unwrap_or_default();
        // A Namespace's contents are read only once nothing else keeps it.
        let unread_by_choice = object.kind.is(known::NAMESPACE) && plan.snapshot().failures().next().is_none();
        holds.retain(|hold| !(unread_by_choice && hold.guard == Guard::Undetermined));
        let guards = holds.iter().map(|hold| hold.guard);
        let followers = plan.followers([id]).into_iter().map(|id| plan.snapshot().object(id).short());
        let sections = vec![
            ("State", vec![state(plan, object)]),
            ("Owners", owners(plan, id)),
            ("Rules", rules(plan, id)),
            ("Nearly", near_misses(plan, id, focus)),
            ("Guards", holds.iter().map(|hold| format!("{:?}: {}", hold.guard, hold.message)).collect()),
            ("When", vec![when(plan, id, !holds.is_empty())]),
            ("Goes with it", followers.collect()),
            ("To change", advice(plan, object, verdict, guards)),
        ];
        Self::new(headline, plan.deletes(id), sections)
    }

    /// For an object of a kind that the policies give no cause to read.
    pub fn of_unread(plan: &Plan, object: &Object) -> Self {
        let snapshot = plan.snapshot();
        let found = |owner: &crate::object::OwnerRef| {
            let id = snapshot.find(&owner.kind, object.namespace(), &owner.name).or(snapshot.find(
                &owner.kind,
                None,
                &owner.name,
            ));
            id.filter(|id| owner.means(snapshot.object(*id)))
        };
        let namespace = plan.world.namespace_of(object).iter().flatten().any(|id| plan.takes_dependents(*id));
        let taken = |owner| found(owner).is_some_and(|id| plan.takes_dependents(id));
        let goes = namespace || (!object.owners.is_empty() && object.owners.iter().all(taken));
        let headline = match (goes, object.owners.is_empty()) {
            (true, _) => {
                format!("{object} goes at the next run (WithOwner): Kubernetes removes it with what is above it")
            }
            (false, true) => format!("{object} stays (NoRule): no policy names its kind"),
            (false, false) => {
                format!("{object} has no verdict (NoRule): no policy names its kind, so it goes only with its owners")
            }
        };
        let owners = object.owners.iter().map(|owner| found(owner).map_or(owner.to_string(), |id| run_line(plan, id)));
        let advice = format!(
            "name {} in a rule; until then kube-gc does not read it, and a keep mark on it holds no owner",
            object.kind
        );
        Self::new(
            headline,
            goes,
            vec![("State", vec![state(plan, object)]), ("Owners", owners.collect()), ("To change", vec![advice])],
        )
    }

    /// From an archive's records, newest first.
    pub fn of_archived(found: &[Stored], known_gone: bool) -> Option<Self> {
        let (Stored { record, folder }, earlier) = found.split_first()?;
        let name = |record: &Record| {
            [Some(&*record.kind), record.namespace.as_deref(), Some(&record.name)]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("/")
        };
        let when = |record: &Record| Time::from_timestamp(record.archived_at);
        let (verdict, fate) =
            (&record.verdict, if known_gone { "was archived and deleted" } else { "was archived for deletion" });
        let logs = record.logs.iter().map(|log| {
            let state = log.missing.as_ref().map_or("stored".to_owned(), |why| format!("missing, as {why}"));
            format!("{}{}: {state}", log.container, if log.previous { " (previous run)" } else { "" })
        });
        let others = earlier.iter().map(|stored| &stored.record).filter(|other| other.uid != record.uid);
        let sections = vec![
            ("Rule", vec![verdict.rule.clone()]),
            ("Why", vec![format!("{}: {}", verdict.reason, verdict.message)]),
            ("UID", vec![record.uid.clone()]),
            ("Archived in", vec![folder.to_string()]),
            ("Logs", logs.collect()),
            (
                "Same name",
                others
                    .map(|other| {
                        format!("{} ({}) at {} by {}", name(other), other.uid, when(other), other.verdict.rule)
                    })
                    .collect(),
            ),
        ];
        Some(Self::new(format!("{} {fate} at {}", name(record), when(record)), true, sections))
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{0}{1}{0:#}\n", if self.goes { RED } else { GREEN }, Printable(&self.headline))?;
        for (title, lines) in &self.sections {
            let shown = if lines.len() > MOST_LINES + 1 { MOST_LINES } else { lines.len() };
            let more = (shown < lines.len()).then(|| format!("and {} more", lines.len() - shown));
            for (index, line) in lines[..shown].iter().chain(&more).enumerate() {
                writeln!(out, "{BOLD}{:13}{BOLD:#} {}", if index == 0 { title } else { "" }, Printable(line))?;
            }
        }
        Ok(())
    }
}

fn state(plan: &Plan, object: &Object) -> String {
    let now = plan.snapshot().now;
    let created = object.created.map_or(String::new(), |created| format!("; created {} ago", now.since(created)));
    match &object.state {
        RunState::Finished(end) => {
            let field = plan.policies().lifecycles.finish_source(&object.kind, end.clock);
            format!(
                "{} {} ago, at {} by {}",
                end.outcome,
                now.since(end.at),
                end.at,
                field.unwrap_or(end.clock.to_string())
            )
        }
        RunState::Untimed(outcome) => format!("{}{created}", outcome.lacks_a_time()),
        RunState::Unfinished => format!("has not finished{created}"),
        RunState::NotARun => format!("its kind never finishes{created}"),
        RunState::Unknown(cause) => format!("unknown: {cause}"),
    }
}

fn run_line(plan: &Plan, id: Id) -> String {
    let object = plan.snapshot().object(id);
    let state = match &object.state {
        RunState::Finished(finish) => finish.describe(plan.snapshot().now),
        _ => state(plan, object),
    };
    let verdict = plan
        .verdict(id)
        .map(|verdict| format!("; {} ({})", if verdict.reason.deletes() { "goes" } else { "stays" }, verdict.reason));
    format!("{}: {state}{}", object.short(), verdict.unwrap_or_default())
}

/// Each owner, with its own owners indented under it.
fn owners(plan: &Plan, id: Id) -> Vec<String> {
    let graph = &plan.world.graph;
    let linked: Vec<_> =
        plan.linked_owners(id).into_iter().filter(|owner| graph.runs_above(id).all(|run| run != *owner)).collect();
    let mut lines: Vec<_> =
        linked.iter().map(|owner| format!("{} (linked by a rule)", run_line(plan, *owner))).collect();
    let (mut stack, mut seen) =
        (linked.iter().map(|owner| (*owner, 1)).chain([(id, 0)]).collect::<Vec<_>>(), HashSet::from([id]));
    while let Some((below, depth)) = stack.pop() {
        for (owner, edge) in plan.snapshot().object(below).owners.iter().zip(graph.edges(below)) {
            let line = match *edge {
                Ownership::Run(run) => {
                    stack.extend(seen.insert(run).then_some((run, depth + 1)));
                    run_line(plan, run)
                }
                Ownership::Absent => format!("{owner}: gone"),
                Ownership::Unread => format!("{owner}: could not be read"),
                Ownership::Standing(_) => format!("{owner}: standing, so it never finishes"),
                Ownership::Unknown(_) => {
                    format!("{owner}: {} has no lifecycle, so it is taken to be at work", owner.kind)
                }
            };
            lines.push(format!("{}{line}", "  ".repeat(depth.min(MOST_LINES))));
        }
    }
    if lines.is_empty() { vec!["none".into()] } else { lines }
}

fn rules(plan: &Plan, id: Id) -> Vec<String> {
    let deciding = plan.verdict(id).filter(|verdict| verdict.reason != Reason::WithOwner);
    let mut timings = plan.timings(id);
    timings.sort_by_key(|(index, _)| Some(*index) != deciding.map(|verdict| verdict.rule));
    let collect = timings.into_iter().filter_map(|(index, timing)| {
        let (rule, own) = (&plan.policies().collect[index], deciding.filter(|verdict| verdict.rule == index));
        let says = match (timing, own) {
            (Timing::Unlinked, _) => return None,
            (Timing::Applies(timer), _) => timer.verdict(index, plan.snapshot().now).message.to_string(),
            (Timing::Idle(..), Some(verdict)) => verdict.message.to_string(),
            (Timing::Idle(_, story), None) => story,
            (Timing::Unknown(doubt) | Timing::Untimed(doubt), _) => doubt.to_string(),
        };
        let priority = if rule.priority == 0 { String::new() } else { format!(" (priority {})", rule.priority) };
        Some(format!("{}{priority}{}: {says}", rule.name, if own.is_some() { " decides" } else { "" }))
    });
    let preserve = plan.world.matches(id).filter(|(target, _)| matches!(target, Target::Preserve(_)));
    let preserve = preserve
        .filter_map(|(target, _)| Some(format!("{}: a preserve rule that matches it", plan.world.rule(target)?.0)));
    let lines: Vec<_> = collect.chain(preserve).collect();
    if lines.is_empty() { vec!["none matches it".into()] } else { lines }
}

/// The rules for its kind that fail on exactly one key.
fn near_misses(plan: &Plan, id: Id, focus: &Focus) -> Vec<String> {
    let (object, policies) = (plan.snapshot().object(id), plan.policies());
    let unlinked: Vec<_> = plan
        .timings(id)
        .into_iter()
        .filter(|(_, t)| matches!(t, Timing::Unlinked))
        .map(|(rule, _)| Target::Collect(rule))
        .collect();
    let targets =
        (0..policies.collect.len()).map(Target::Collect).chain((0..policies.preserve.len()).map(Target::Preserve));
    let near_miss = |target| {
        let (name, scope, matcher) = plan.world.rule(target)?;
        let mut misses =
            focus.misses.get(&(object.kind.clone(), object.namespace().map(str::to_owned), target))?.clone();
        let miss = |key, wants: String| Miss { key, wants };
        let outcome =
            matcher.outcome.filter(|wanted| !object.state.outcome().is_some_and(|actual| wanted.includes(actual)));
        misses.extend(outcome.map(|wanted| miss("outcome", wanted.to_string())));
        let outside =
            object.home().filter(|home| !scope.admits_name(home) || plan.world.selected(object, scope) == Ok(false));
        misses.extend(outside.map(|home| miss("namespaces", format!("its policy leaves out {home}"))));
        misses.extend(unlinked.contains(&target).then(|| miss("owners", "no owner is linked to it".into())));
        let [Miss { key, wants }] = &misses[..] else { return None };
        Some(format!("{name}: fails on {key} ({})", wants.split_whitespace().collect::<Vec<_>>().join(" ")))
    };
    targets.filter_map(near_miss).collect()
}

fn when(plan: &Plan, id: Id, guarded: bool) -> String {
    let now = plan.snapshot().now;
    let own = match plan.verdict(id).map(|verdict| (verdict.reason, verdict.due)) {
        Some((reason, _)) if reason.deletes() => return "at the next run".into(),
        Some((Reason::Held(Guard::Terminating), _)) => return "once its finalizers and grace period let it".into(),
        Some((Reason::Held(Guard::Preserved), _)) if let Some(end) = plan.preserved_until(id) => {
            format!("by {end}, in {}, when no preserve rule holds it any more", end.since(now))
        }
        Some((Reason::Held(_), _)) => "as soon as no guard holds it".to_owned(),
        Some((_, Some(due))) => {
            let end = plan.preserved_until(id).map_or(due, |end| end.max(due));
            format!("at {end}, in {}{}", end.since(now), if guarded { ", at the earliest: see Guards" } else { "" })
        }
        Some((Reason::NotFinished, _)) => "its TTL starts at the finish".into(),
        Some((Reason::OwnerExists, _)) => "once its owner is gone".into(),
        Some((Reason::UnderThreshold, _)) => "when the threshold needs it".into(),
        _ => "never by a timer of its own".into(),
    };
    let owners = plan.with_all_above(id).into_iter().filter(|owner| *owner != id);
    let first_due = owners.filter_map(|owner| Some((plan.verdict(owner)?.due.filter(|due| *due > now)?, owner))).min();
    let with_owner =
        first_due.filter(|(due, _)| plan.verdict(id).and_then(|verdict| verdict.due).is_none_or(|own| *due < own));
    own + &with_owner
        .map(|(due, owner)| format!("; {} above it is due at {due}", plan.snapshot().object(owner).short()))
        .unwrap_or_default()
}

fn advice(plan: &Plan, object: &Object, verdict: Option<&Verdict>, guards: impl Iterator<Item = Guard>) -> Vec<String> {
    const KEEP: &str = "to keep it, annotate it with kube-gc/keep=true or kube-gc/keep-until=DATE";
    let Some(verdict) = verdict else { return vec!["to have it collected, add a collect rule that matches it".into()] };
    let rule = &plan.policies().collect[verdict.rule].name;
    let lift = |guard| match guard {
        Guard::Terminating => "see what its metadata.finalizers wait for; kube-gc never removes one".to_owned(),
        Guard::MarkedKeep => "to let it go, remove the keep mark".into(),
        Guard::Preserved => "to let it go sooner, narrow or shorten the preserve rule".into(),
        Guard::SystemNamespace => {
            "to let it go, name the namespace literally in the policy's namespaces.include".into()
        }
        Guard::UnknownOwner => {
            format!("declare the owner's kind under lifecycles, or add ignoreGuards: [UnknownOwner] to {rule}")
        }
        Guard::Cascade if object.kind.is(known::NAMESPACE) => "to let it go, free what is in it".into(),
        Guard::Cascade => format!("free what is below it, or give {rule} propagationPolicy: Orphan"),
        Guard::Undetermined => "fix what could not be read or evaluated".into(),
        Guard::Active | Guard::ActiveOwner | Guard::InUse | Guard::GitOps => {
            format!("to let it go regardless, add ignoreGuards: [{guard:?}] to {rule}")
        }
    };
    match verdict.reason {
        Reason::Held(first) => [first].into_iter().chain(guards.filter(|guard| *guard != first)).map(lift).collect(),
        Reason::NotDue if object.marks().expiry.is_some() => {
            vec!["no timer takes it before its kube-gc/ttl or kube-gc/expires mark; change or remove that".into()]
        }
        Reason::NotDue => vec![
            format!("to have it go sooner, shorten the TTL of {rule}, or add a rule of higher priority"),
            KEEP.into(),
        ],
        Reason::UnderThreshold | Reason::NoRule => vec!["to have it collected, add a timer that applies to it".into()],
        _ => vec![KEEP.into()],
    }
}
