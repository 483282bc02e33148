//! `restore`, from archives that real runs wrote.

mod history;
mod namespace;
mod objects;
mod recycle_bin;
mod runs;

use serde_json::{Value, json};
use testbed::*;

use crate::kube_gc;

/// A namespace and an archive.
struct Site<'a> {
    ns: TestNamespace<'a>,
    archive: Scratch,
}

impl Site<'_> {
    fn new() -> Self {
        Self { ns: ControlPlane::shared().namespace("restore"), archive: Scratch::new() }
    }

    fn kube_gc(&self, arguments: &str) -> Invocation {
        kube_gc(arguments).arg("--archive").arg(self.archive.path()).inside(&self.ns)
    }

    /// Deletes every object of these kinds, however young.
    fn run(&self, kinds: &str) -> Invocation {
        let rule = format!(
            "match: {{kinds: [{kinds}], names: ['*']}}, ttlAfterCreation: 0s, ignoreGuards: [Active, InUse, UnknownOwner]"
        );
        self.kube_gc("run --yes --wait -o json").spec(&format!("collect: [{{name: all, {rule}}}]"))
    }

    #[track_caller]
    fn sweep(&self, kinds: &str) -> Report {
        self.run(kinds).succeeds().report().within(&self.ns)
    }

    fn restore(&self, arguments: &str) -> Invocation {
        self.kube_gc("restore --yes").words(arguments)
    }
}

#[track_caller]
fn assert_says(outcome: &Outcome, facts: &[&str]) {
    for fact in facts {
        assert!(outcome.stdout.contains(fact), "no {fact:?} in:\n{}{}", outcome.stdout, outcome.stderr);
    }
}
