//! Says when a test may have failed only because its objects lack a Namespace.

use std::collections::BTreeMap;

use crate::object::{Object, known};
use crate::plan::Plan;
use crate::policy::Scope;

/// An object whose verdict is not the one that the test expects.
pub struct Suspect<'a> {
    pub object: &'a Object,
    /// The test expects `MarkedKeep`, which a mark on its Namespace would give.
    pub was_to_be_marked: bool,
}

/// One line for each absent Namespace whose labels or marks could have changed a suspect's verdict.
pub fn missing_namespaces(plan: &Plan, suspects: &[Suspect]) -> Vec<String> {
    let mut causes = BTreeMap::new();
    for suspect in suspects {
        let namespace = suspect.object.namespace().filter(|name| plan.snapshot().namespace(name) == Ok(None));
        causes.extend(namespace.and_then(|name| Some((name, why_it_matters(plan, suspect, name)?))));
    }
    let hint = |(name, cause)| {
        format!(
            "hint: the test has no Namespace object for {name}, and {cause}. Add one to objects: \
             {{apiVersion: v1, kind: Namespace, metadata: {{name: {name}, labels: {{…}}}}}}"
        )
    };
    causes.into_iter().map(hint).collect()
}

fn why_it_matters(plan: &Plan, suspect: &Suspect, namespace: &str) -> Option<String> {
    let policies = plan.policies();
    let kind = &suspect.object.kind;
    let selects = |scope: &Scope| scope.selector.is_some() && scope.admits_name(namespace);
    let collect = policies.collect.iter().map(|rule| (&rule.name, &rule.scope, &rule.matcher));
    let mut rules = collect.chain(policies.preserve.iter().map(|rule| (&rule.name, &rule.scope, &rule.matcher)));
    if let Some((rule, ..)) = rules.find(|(_, scope, matcher)| selects(scope) && matcher.takes_kind(kind)) {
        return Some(format!("{rule} chooses namespaces by their labels"));
    }
    if kind.is(known::POD) && policies.lifecycles.main_containers.iter().any(|lifecycle| selects(&lifecycle.scope)) {
        return Some("a lifecycle for pods chooses namespaces by their labels".into());
    }
    suspect.was_to_be_marked.then(|| "so it has no keep mark on that Namespace".into())
}
