//! Turns the sections of all files into one set of rules, checking what no single key shows.

mod collect;
mod idle;
mod owners;
mod releases;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::document::{MatchSection, PolicyDocument, PreserveSection, ScopeSection, SpecSection};
use super::form::{Each, Field, Form};
use super::globs::Globs;
use super::kinds::KindFacts;
use super::namespace_limit::NamespaceLimit;
use super::problem::{Notes, Problem, Problems};
use super::recreators::Recreators;
use super::references::Reading;
use super::retention::Retentions;
use super::rule::Last;
use super::scalars::Name;
use super::sources::Gathered;
use super::{
    Ignorable, Lifecycles, Loaded, Matcher, Nature, PolicySet, Preserve, References, Scope, Source, lint, not_a_policy,
    sources,
};
use crate::object::{KindName, Ttl};
use crate::yaml::Position;

/// One document, whose lifecycles have been declared.
struct Draft<'a> {
    source: &'a Source,
    name: String,
    scope: Arc<Scope>,
    /// The scope has `include` or `selector`, even a faulty one.
    scope_is_narrowed: bool,
    spec: SpecSection,
}

/// What a rule is compiled against.
struct Setting<'a, 'n> {
    policy: &'a str,
    scope: &'a Arc<Scope>,
    scope_is_narrowed: bool,
    lifecycles: &'a Lifecycles,
    references: &'a References,
    rule_names: HashSet<String>,
    notes: Notes<'n>,
}

pub(super) fn policies(gathered: &Gathered, mut problems: Problems) -> Result<Loaded, Problems> {
    let mut set = PolicySet {
        lifecycles: Lifecycles::builtin(&mut problems),
        references: References::builtin(&mut problems),
        recreators: Recreators::builtin(&mut problems),
        kinds: KindFacts::builtin(&mut problems),
        retentions: Retentions::builtin(&mut problems),
        ..PolicySet::default()
    };
    let mut warnings = Vec::new();
    // A lifecycle serves every policy, so all are declared before any rule is checked.
    let drafts = drafts(gathered, &mut set, &mut problems, &mut warnings);
    let mut places = BTreeMap::new();
    for Draft { source, name, scope, scope_is_narrowed, spec } in drafts {
        let earlier_rules = set.collect.len();
        let notes = Notes { source, problems: &mut problems };
        let lifecycles = &set.lifecycles;
        let references = &set.references;
        let rule_names = HashSet::new();
        let mut setting =
            Setting { policy: &name, scope: &scope, scope_is_narrowed, lifecycles, references, rule_names, notes };
        for section in sections(spec.collect) {
            let at = section.at;
            let rule = setting.collect(section);
            places.extend(rule.iter().map(|rule| (rule.name.clone(), (source, at))));
            set.collect.extend(rule);
        }
        for section in sections(spec.preserve) {
            let at = section.at;
            let rule = setting.preserve(section);
            places.extend(rule.iter().map(|rule| (rule.name.clone(), (source, at))));
            set.preserve.extend(rule);
        }
        if gathered.limits.contains_key(&source.name)
            && let Err(cause) = set.collect.iter().skip(earlier_rules).try_for_each(NamespaceLimit::check_rule)
        {
            problems.add_for_file(&source.name, cause);
        }
        set.names.push(name);
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    set.collect.sort_by(|a, b| a.name.cmp(&b.name));
    set.preserve.sort_by(|a, b| a.name.cmp(&b.name));
    set.names.sort();
    set.number_rules();
    owners::number_entries(&mut set.collect);
    forget_what_no_rule_asks(&mut set);
    let blank = gathered.sources.iter().filter(|source| sources::is_blank(source));
    let blank =
        blank.map(|source| Problem::at(source, Position { line: 1, column: 1 }, "the file holds no policy".into()));
    warnings.extend(blank.chain(lint::warnings(&set, &places)));
    Ok(Loaded { policies: set, warnings })
}

/// Whatever stays in the set is looked for in every object that is read.
fn forget_what_no_rule_asks(set: &mut PolicySet) {
    if !set.collect.iter().any(|rule| rule.defers_to_own_ttl || rule.trigger.heeds_other_cleaners()) {
        set.retentions = Retentions::default();
    }
    // A Namespace takes along objects with no owner, and anything cluster-scoped may own a Namespace.
    let may_take_a_namespace = set.collect.iter().any(|rule| {
        !rule.ignores(Ignorable::InUse) && rule.matcher.kinds.iter().any(|kind| set.may_be_cluster_scoped(kind.guess()))
    });
    let mut references = std::mem::take(&mut set.references.all);
    references.retain(|it| it.may_hold_owned() || may_take_a_namespace || set.may_take_unowned(it.used().guess()));
    references.retain(|it| !it.is_only_for_unused || set.times_the_unused(it.used().guess()));
    for reference in &mut references {
        // Whatever the rules, a finished pod may be all that shows the last use of something that another run has stamped.
        reference.counts_after_the_finish = reference.is_firm
            || set.times_the_unused(reference.used().guess())
            || reference.reading == Reading::EphemeralVolume;
    }
    set.references.all = references;
}

fn drafts<'a>(
    gathered: &'a Gathered,
    set: &mut PolicySet,
    problems: &mut Problems,
    warnings: &mut Vec<Problem>,
) -> Vec<Draft<'a>> {
    let mut drafts = Vec::new();
    let mut texts = HashSet::new();
    let mut names = BTreeMap::new();
    for source in &gathered.sources {
        let limit = gathered.limits.get(&source.name);
        // A file with the text of a limited built-in policy is another policy, and must not pass for a repeat.
        if !texts.insert((&source.text, limit.is_some())) {
            continue;
        }
        let mut notes = Notes { source, problems };
        for node in sources::documents(&mut notes) {
            if let Some((at, remedy)) = not_a_policy::recognise(&node) {
                notes.add(at, remedy);
                continue;
            }
            let Some(document) = PolicyDocument::read(&node, &mut notes) else { continue };
            let name = document.metadata.value.and_then(|metadata| metadata.name.at.zip(metadata.name.value));
            if let Some((at, name)) = &name
                && let Some(other) = names.insert(name.0.clone(), &source.name)
            {
                notes.add(
                    *at,
                    format!("a policy called {:?} is also in {other}; names are unique, so rename one", name.0),
                );
            }
            let Some(mut spec) = document.spec.value else { continue };
            let section = spec.namespaces.value.take();
            let scope_is_narrowed = section.as_ref().map_or(spec.namespaces.given(), |scope| {
                scope.include.given() || scope.selector.given() || scope.misspelt
            });
            let scope = section.map(|section| scope(section, &mut notes)).unwrap_or_default();
            let scope = Arc::new(within_limit(scope, limit, &mut notes));
            for section in spec.lifecycles.value.take().into_iter().flat_map(|each| each.0) {
                let at = section.at;
                let kind = section.kind.value.clone();
                set.lifecycles.declare(section, &scope, &mut notes);
                if let Some(kind) = kind.filter(|kind| spec.namespaces.given() && set.lifecycles.is_replaced(kind)) {
                    let message = format!(
                        "this replaces the built-in lifecycle of {kind} in every namespace and for every policy, \
                         not only in this policy's namespaces; if that is meant, move it to a policy without namespaces"
                    );
                    warnings.push(Problem::at(source, at, message));
                }
            }
            let name = name.map(|(_, name)| name.0).unwrap_or_default();
            for section in spec.references.value.take().into_iter().flat_map(|each| each.0) {
                set.references.declare(section, &name, &mut notes);
            }
            drafts.push(Draft { source, name, scope, scope_is_narrowed, spec });
        }
    }
    drafts
}

fn sections<T>(field: Field<Each<T>>) -> Vec<T> {
    field.value.map(|each| each.0).unwrap_or_default()
}

pub(super) fn scope(section: ScopeSection, notes: &mut Notes) -> Scope {
    for field in [&section.include, &section.exclude] {
        let mut patterns = field.value.iter().flat_map(Globs::patterns);
        if let Some((at, pattern)) =
            field.at.zip(patterns.find(|p| p.contains(|c: char| c.is_uppercase() || "._".contains(c))))
        {
            notes.add(at, format!("{pattern:?} can match no namespace; use lower case, and globs like team-*"));
        }
    }
    Scope {
        include: non_empty(section.include, "include", notes),
        exclude: section.exclude.value.unwrap_or_default(),
        selector: section.selector.value,
    }
}

fn within_limit(own: Scope, limit: Option<&NamespaceLimit>, notes: &mut Notes) -> Scope {
    let Some(limit) = limit else { return own };
    limit.narrow(&own).unwrap_or_else(|cause| {
        notes.problems.add_for_file(&notes.source.name, cause);
        own
    })
}

fn non_empty(field: Field<Globs>, key: &str, notes: &mut Notes) -> Option<Globs> {
    match field.at.zip(field.value)? {
        (at, globs) if globs.patterns().is_empty() => {
            notes.refuse(at, format!("{key} is empty, so nothing would match; leave the key out to mean \"all\""))
        }
        (_, globs) => Some(globs),
    }
}

impl Setting<'_, '_> {
    fn rule_name(&mut self, field: Field<Name>) -> Option<String> {
        let (at, Name(name)) = field.at.zip(field.value)?;
        if !self.rule_names.insert(name.clone()) {
            self.notes
                .add(at, format!("this policy already has a rule called {name:?}; names are unique, so rename one"));
        }
        Some(format!("{}/{name}", self.policy))
    }

    fn matcher(&mut self, mut section: MatchSection) -> Option<Matcher> {
        let names = Field { at: section.names.at, value: section.names.value.take() };
        let names = non_empty(names, "names", &mut self.notes);
        let outcome_at = section.outcome.at;
        let matcher = Matcher { names, ..section.into_matcher()? };
        if let Some(at) = outcome_at {
            self.need_runs(&matcher.kinds, "outcome", at);
        }
        Some(matcher)
    }

    fn need_runs(&mut self, kinds: &[KindName], key: &str, at: Position) {
        for kind in kinds.iter().filter(|kind| self.lifecycles.nature(kind.guess()) != Nature::Run) {
            let declaration =
                format!("{{kind: {kind}, succeeded: {{condition: Complete}}, failed: {{condition: Failed}}}}");
            self.notes.add(
                at,
                format!(
                    "{key} needs a kind that finishes, and kube-gc cannot tell when a {kind} has finished; \
                     declare a lifecycle under spec.lifecycles, like {declaration}"
                ),
            );
        }
    }

    fn preserve(&mut self, section: PreserveSection) -> Option<Preserve> {
        let name = self.rule_name(section.name);
        let matcher = self.matcher(section.matcher.value?)?;
        let last = section
            .last
            .value
            .and_then(|last| Some(Last { count: last.count.value?.0, per: last.per.value.unwrap_or_default() }));
        Some(Preserve {
            id: Default::default(),
            name: name?,
            scope: self.scope.clone(),
            matcher,
            period: section.period.value.unwrap_or(Ttl::Never),
            last,
            yields_to_threshold: section.yields.value.unwrap_or(false),
            yields_to_owner: section.yields_to_owner.value.unwrap_or(false),
        })
    }
}
