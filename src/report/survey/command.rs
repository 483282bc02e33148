//! The `plan` command that shows a finding's objects.

use crate::policy::DEFAULT_SET;
use crate::report::notices::shell_word;
use crate::survey::Heap;

pub struct PlanCommand {
    /// The flags that make `plan` read what the survey read, each with its value.
    pub source: Vec<(&'static str, String)>,
}

impl PlanCommand {
    /// It is safe to paste into a shell. `None` when no built-in policy takes any of the heap.
    pub(super) fn taking(&self, heap: &Heap, namespaces: &[String]) -> Option<String> {
        let mut policies = Vec::from_iter(heap.policies.keys());
        policies.sort_by_key(|name| *name != DEFAULT_SET);
        let policies = policies.into_iter().map(|name| format!(" -p builtin:{name}"));
        let namespaces = namespaces.iter().map(|name| format!(" -n {}", shell_word(name)));
        let source = self.source.iter().map(|(flag, value)| format!(" {flag} {}", shell_word(value)));
        let flags: String = policies.chain(namespaces).chain(source).collect();
        (!heap.policies.is_empty()).then(|| format!("kube-gc plan{flags}"))
    }
}
