//! The policies that `init` copies.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::cli::exit::Failure;
use crate::object::{Kind, known};
use crate::policy::{self, BuiltinPolicy, Collect, DEFAULT_SET, PolicySet, Source};

const NOTICE: &str = "notice: 3d";
const RECYCLE_BIN: &str = "keepVolumeFor: 7d";

pub struct Chosen {
    /// By the name of the file.
    pub texts: BTreeMap<String, String>,
    pub set: PolicySet,
}

impl Chosen {
    /// The default set, and these. A file of the user's replaces a built-in policy of the same name.
    pub fn of(arguments: &[String], of_the_survey: &BTreeSet<String>) -> Result<Self, Failure> {
        let has_a_limit = |it: &&String| policy::split_at_its_limit(it).is_some();
        if let Some(argument) = arguments.iter().find(has_a_limit) {
            return Err(Failure::bad_input(format!(
                "init copies whole policies, and {argument} has a limit; leave that out, and give the copy a spec.namespaces"
            )));
        }
        let mut builtin = Vec::from_iter(of_the_survey.iter().map(String::as_str).chain([DEFAULT_SET]));
        let mut own = Vec::new();
        for argument in arguments {
            match argument.strip_prefix("builtin:") {
                Some(name) => builtin.push(name),
                None => own.extend(policy::sources_of(argument)?),
            }
        }
        let own_names = BTreeSet::from_iter(own.iter().flat_map(policy::names_in));
        let mut texts = BTreeMap::new();
        for name in builtin {
            let policies =
                BuiltinPolicy::named(name).map_err(|cause| Failure::bad_input(format!("builtin:{name}: {cause}")))?;
            for policy in policies.into_iter().filter(|policy| !own_names.contains(policy.name)) {
                texts.insert(format!("{}.yaml", policy.name), with_its_safeguards(policy)?);
            }
        }
        // Loaded under their own paths, so that a mistake is shown where the user can fix it.
        let sources = texts.iter().map(|(name, text)| Source::new(name.clone(), text.clone()));
        let sources = Vec::from_iter(sources.chain(own.iter().map(|it| Source::new(it.name.clone(), it.text.clone()))));
        let set = policy::load_with(&[], sources)?.policies;
        for Source { name, text, .. } in own {
            let name = file_name(&name, &text, &texts);
            texts.insert(name, text);
        }
        Ok(Self { texts, set })
    }

    /// One line for each such rule.
    pub fn what_destroys_data(&self) -> Vec<String> {
        let line = |rule: &Collect| {
            if !deletes_data(rule) && rule.keeps_volume_for.is_none() {
                let remedy = format!("add \"spareBoundClaims: true\", or both \"{NOTICE}\" and \"{RECYCLE_BIN}\"");
                return format!("{}: takes along any claim that its objects own ({remedy})", rule.name);
            }
            let notice =
                rule.notice.map_or(format!("NO notice (add \"{NOTICE}\")"), |notice| format!("{notice} of notice"));
            let bin = match rule.keeps_volume_for {
                Some(period) => format!(", and the disk stays in the recycle bin for {period}"),
                None if takes_claims(rule) => format!(", and NO recycle bin (add \"{RECYCLE_BIN}\")"),
                None => String::new(),
            };
            format!("{}: {notice}{bin}", rule.name)
        };
        self.set.collect.iter().filter(|rule| can_destroy_data(rule)).map(line).collect()
    }
}

fn takes_claims(rule: &Collect) -> bool {
    [known::CLAIM, known::NAMESPACE].into_iter().any(|kind| rule.may_take(&Kind::of(kind)))
}

fn can_destroy_data(rule: &Collect) -> bool {
    deletes_data(rule) || may_take_claims_along(rule)
}

fn deletes_data(rule: &Collect) -> bool {
    takes_claims(rule) || [known::VOLUME, known::RELEASE].into_iter().any(|kind| rule.may_take(&Kind::of(kind)))
}

/// A built-in rule has `spareBoundClaims` unless claims are meant to go with what it takes, as a run's workspace is.
fn may_take_claims_along(rule: &Collect) -> bool {
    rule.may_cascade() && !rule.spares_bound_claims
}

/// Its text, with a notice and a recycle bin in each rule that can destroy data. A built-in rule begins with its name.
fn with_its_safeguards(builtin: &BuiltinPolicy) -> Result<String, Failure> {
    let mut text = builtin.copy().to_owned();
    let set = policy::load(&[format!("builtin:{}", builtin.name)])?.policies;
    for rule in set.collect.iter().filter(|rule| can_destroy_data(rule)) {
        let needs_a_bin = takes_claims(rule) || may_take_claims_along(rule);
        let missing = [(NOTICE, rule.notice.is_none()), (RECYCLE_BIN, rule.keeps_volume_for.is_none() && needs_a_bin)];
        let keys = String::from_iter(
            missing.iter().filter(|(_, is_missing)| *is_missing).map(|(key, _)| format!("      {key}\n")),
        );
        let first_line = format!("    - name: {}\n", rule.name.rsplit('/').next().unwrap_or_default());
        text = text.replacen(&first_line, &format!("{first_line}{keys}"), 1);
    }
    // The line that offers a notice would now give the key twice.
    Ok(text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("# notice:")).collect())
}

/// One that a ConfigMap can have as a key, that `-p FOLDER` reads, and that no other text has.
fn file_name(path: &str, text: &str, taken: &BTreeMap<String, String>) -> String {
    let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-").to_lowercase();
    let names = (1..).map(|number| if number == 1 { format!("{stem}.yaml") } else { format!("{stem}-{number}.yaml") });
    let mut free =
        names.filter(|name| name != "kustomization.yaml" && taken.get(name).is_none_or(|other| other == text));
    free.next().unwrap_or_default()
}
