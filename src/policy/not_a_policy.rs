//! Knows the other documents that people give to `-p`, and says what to do with each.

use crate::yaml::{Node, Position, Value};

/// What the document is instead of a policy, and where that shows.
pub(super) fn recognise(document: &Node) -> Option<(Position, &'static str)> {
    let Some(kind) = document.get("kind") else { return janitor_rules(document) };
    let remedy = match kind.text()? {
        "PolicyTest" => "this is a PolicyTest, not a policy; run it with \"kube-gc test\"",
        "Notifications" => "this is not a policy; keep it in a file apart from the policies, and give that to --notify",
        _ => return None,
    };
    Some((kind.at, remedy))
}

fn janitor_rules(document: &Node) -> Option<(Position, &'static str)> {
    let Value::List(rules) = &document.get("rules")?.value else { return None };
    let has = |rule: &Node, key| rule.get(key).is_some();
    let rule = rules.iter().find(|rule| has(rule, "jmespath") || (has(rule, "resources") && has(rule, "ttl")))?;
    let remedy = "this is a kube-janitor rules file, which kube-gc cannot read; \
                  docs/other-cleaners.md shows how to write its rules as a policy";
    Some((rule.at, remedy))
}
