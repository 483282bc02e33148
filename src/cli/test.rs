//! `test`.

mod hints;

use std::io::Write;
use std::path::PathBuf;

use self::hints::Suspect;
use super::exit::{Exit, Failure};
use super::observing::{self, Source};
use super::terminal;
use crate::object::{AsOf, Object};
use crate::observe::WhatToObserve;
use crate::plan::{Guard, Plan, Reason, Verdict};
use crate::policy::{self, ObjectName, PolicyTest};
use crate::printable::Printable;
use crate::report::text::{GREEN, RED};
use crate::report::wording;
use crate::snapshot::Id;

#[derive(clap::Args)]
pub struct Args {
    /// Files of PolicyTests, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

impl Args {
    pub fn execute(self) -> Result<Exit, Failure> {
        let tests = PolicyTest::load(&self.paths)?;
        if tests.is_empty() {
            let paths: Vec<_> = self.paths.iter().map(|path| path.display().to_string()).collect();
            let message = format!(
                "found no test in {}; a test is a PolicyTest document, and subfolders are not searched",
                paths.join(", ")
            );
            return Err(Failure::new(Exit::Partial, message));
        }
        let results = tests.iter().map(differences).collect::<Result<Vec<_>, _>>()?;
        let failed = results.iter().filter(|differences| !differences.is_empty()).count();
        terminal::print(|out| {
            for (test, differences) in tests.iter().zip(&results) {
                let (style, word) = if differences.is_empty() { (GREEN, "ok") } else { (RED, "FAIL") };
                writeln!(out, "{style}{word:4}{style:#}  {}  ({})", Printable(&test.name), Printable(&test.file))?;
                differences.iter().try_for_each(|difference| writeln!(out, "      {}", Printable(difference)))?;
            }
            writeln!(out, "\n{} passed, {failed} failed", tests.len() - failed)
        })?;
        Ok(Exit::partial_if(failed > 0))
    }
}

/// Where the plan is not what the test expects.
fn differences(test: &PolicyTest) -> Result<Vec<String>, Failure> {
    let policies = policy::load(&test.policies)?.policies;
    let sets = &[&policies];
    let what = WhatToObserve { at: AsOf::Time(test.at), ..WhatToObserve::new(sets, &[]) };
    let observed = observing::from_dump(&test.objects, &test.inline_objects, what)?;
    let snapshot = &observed.first().snapshot;
    let mut differences = Vec::new();
    let plan = Plan::make(snapshot, &policies);
    let unread = if let Source::Dump(entries) = &observed.source { &entries[..] } else { &[] };
    let read = snapshot.ids().map(|id| (snapshot.object(id), plan.verdict(id).map(|verdict| (id, verdict))));
    let objects: Vec<(&Object, Option<(Id, &Verdict)>)> =
        read.chain(unread.iter().map(|entry| (&entry.object, None))).collect();

    let reason = |verdict: Option<(Id, &Verdict)>| verdict.map_or(Reason::NoRule, |(_, verdict)| verdict.reason());
    let actual = |verdict: Option<(Id, &Verdict)>| {
        let word = if reason(verdict).deletes() { "delete" } else { "keep" };
        let why = verdict.map(|(id, verdict)| {
            format!(" by {}: {}", policies.collect[verdict.rule()].name, wording::verdict(&plan, id, verdict))
        });
        format!("{word} ({}{})", reason(verdict), why.unwrap_or_default())
    };
    let mut suspects = Vec::new();
    let mut expect = |name: &ObjectName, expected: String, holds: &dyn Fn(Reason) -> bool| {
        let named: Vec<_> = objects.iter().filter(|(object, _)| name.means(object)).collect();
        if named.is_empty() {
            differences.push(format!("{name}: expected {expected}, but it is not among the objects"));
        }
        let wrong = named.iter().filter(|(_, verdict)| !holds(reason(*verdict)));
        for (object, verdict) in wrong {
            differences.push(format!("{name}: expected {expected}, actual {}", actual(*verdict)));
            suspects.push(Suspect { object, was_to_be_marked: holds(Reason::Held(Guard::MarkedKeep)) });
        }
    };
    test.delete.iter().for_each(|name| expect(name, "delete".into(), &Reason::deletes));
    test.keep
        .iter()
        .for_each(|(name, why)| expect(name, format!("keep ({why})"), &|reason| reason.to_string() == *why));
    let mentioned =
        |object| test.delete.iter().chain(test.keep.iter().map(|(name, _)| name)).any(|name| name.means(object));
    let surprises = objects.iter().filter(|(object, verdict)| reason(*verdict).deletes() && !mentioned(object));
    for (object, verdict) in surprises {
        differences.push(format!("{}: expected keep, actual {}", object.label(), actual(*verdict)));
        suspects.push(Suspect { object, was_to_be_marked: false });
    }
    differences.extend(test.notice.iter().flat_map(|expected| differences_in_notices(&plan, expected)));
    let unnoticed = snapshot.ids().filter(|id| plan.notice(*id).is_none()).map(|id| snapshot.object(id));
    let unnoticed = unnoticed.filter(|object| test.notice.iter().flatten().any(|name| name.means(object)));
    suspects.extend(unnoticed.map(|object| Suspect { object, was_to_be_marked: false }));
    differences.extend(hints::missing_namespaces(&plan, &suspects));
    Ok(differences)
}

fn differences_in_notices(plan: &Plan, expected: &[ObjectName]) -> Vec<String> {
    let snapshot = plan.snapshot();
    let actual: Vec<_> = snapshot.ids().filter(|id| plan.notice(*id).is_some()).map(|id| snapshot.object(id)).collect();
    let missing = expected.iter().filter(|name| !actual.iter().any(|object| name.means(object)));
    let surprises = actual.iter().filter(|object| !expected.iter().any(|name| name.means(object)));
    let missing = missing.map(|name| format!("{name}: expected on notice, but it is not"));
    missing.chain(surprises.map(|object| format!("{object}: expected no notice, but it is on notice"))).collect()
}
