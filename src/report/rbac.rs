//! The access that policies need, as roles and bindings with a comment on each rule.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::plan::needs::access::{Access, Objects, PAUSE, Permission};
use crate::printable::Printable;

const API: &str = "rbac.authorization.k8s.io";
const VERB_ORDER: [&str; 6] = ["get", "list", "watch", "create", "patch", "delete"];

pub struct Binding<'a> {
    pub name: &'a str,
    pub account_namespace: &'a str,
    pub account: &'a str,
}

pub fn write(access: &Access, binding: &Binding, out: &mut impl Write) -> io::Result<()> {
    let [account_namespace, account] = [binding.account_namespace, binding.account].map(quote);
    let is_for_the_pause = |permissions: &BTreeMap<_, Permission>| permissions.values().all(|it| it.reasons == [PAUSE]);
    let mut roles = Vec::from_iter(access);
    roles.sort_by_key(|(_, permissions)| is_for_the_pause(permissions));
    for (index, (place, permissions)) in roles.into_iter().enumerate() {
        // Every tenant has one in kube-system, and none must replace another's.
        let name = match is_for_the_pause(permissions) {
            true => quote(&format!("{}:{}", binding.account_namespace, binding.name)),
            false => quote(binding.name),
        };
        let (role, namespace) = place
            .as_ref()
            .map_or(("ClusterRole", String::new()), |place| ("Role", format!("  namespace: {}\n", quote(place))));
        let header = |kind: &str| format!("apiVersion: {API}/v1\nkind: {kind}\nmetadata:\n  name: {name}\n{namespace}");
        writeln!(out, "{}{}rules:", if index == 0 { "" } else { "---\n" }, header(role))?;
        write_rules(permissions, out)?;
        writeln!(
            out,
            "---\n{}roleRef:\n  apiGroup: {API}\n  kind: {role}\n  name: {name}",
            header(&format!("{role}Binding"))
        )?;
        writeln!(out, "subjects:\n  - kind: ServiceAccount\n    name: {account}\n    namespace: {account_namespace}")?;
    }
    Ok(())
}

/// Resources of one group share a rule when they need the same for the same reasons.
fn write_rules(permissions: &BTreeMap<Objects, Permission>, out: &mut impl Write) -> io::Result<()> {
    let mut rules = BTreeMap::<_, Vec<_>>::new();
    for (Objects { group, resource, names }, permission) in permissions {
        rules
            .entry((group, &permission.reasons, names, &permission.verbs, permission.plural_guessed))
            .or_default()
            .push(quote(resource));
    }
    for ((group, reasons, names, verbs, guessed), resources) in rules {
        reasons.iter().try_for_each(|reason| writeln!(out, "  # {}", Printable(reason)))?;
        if guessed {
            writeln!(out, "  # the plural is guessed: check it with \"kubectl api-resources\"")?;
        }
        let verbs: Vec<_> = VERB_ORDER.into_iter().filter(|verb| verbs.contains(verb)).collect();
        writeln!(out, "  - apiGroups: [{}]\n    resources: [{}]", quote(group), resources.join(", "))?;
        if !names.is_empty() {
            let names: Vec<_> = names.iter().map(|name| quote(name)).collect();
            writeln!(out, "    resourceNames: [{}]", names.join(", "))?;
        }
        writeln!(out, "    verbs: [{}]", verbs.join(", "))?;
    }
    Ok(())
}

/// Bare only where no version of YAML could take it for anything but text.
fn quote(text: &str) -> String {
    let plain = text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-./".contains(c));
    let keyword = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word));
    if plain && !keyword { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}
