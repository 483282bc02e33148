//! Turns the sections of all files into one set of rules, checking what no single key shows.

mod collect;
mod drafts;
mod idle;
mod owners;
mod releases;

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, LazyLock};

use self::drafts::{Draft, Drafter, Input};
use super::document::{MatchSection, PreserveSection, ScopeSection};
use super::form::{Each, Field};
use super::globs::Globs;
use super::kinds::KindFacts;
use super::namespace_limit::NamespaceLimit;
use super::problem::{Notes, Problem, Problems};
use super::recreators::Recreators;
use super::references::Reading;
use super::retention::Retentions;
use super::rule::Last;
use super::scalars::Name;
use super::sources::{Gathered, LimitedPath};
use super::{
    Ignorable, Lifecycles, Limit, Loaded, Matcher, Nature, PolicySet, Preserve, References, Scope, Stopped, lint,
    sources,
};
use crate::object::{KindName, Ttl};
use crate::yaml::Position;

/// What a rule is compiled against.
struct Setting<'a, 'n> {
    policy: &'a str,
    scope: &'a Arc<Scope>,
    scope_is_narrowed: bool,
    lifecycles: &'a Lifecycles,
    references: &'a References,
    kinds: &'a KindFacts,
    rule_names: HashSet<String>,
    notes: Notes<'n>,
}

/// A path with a limit whose files have a mistake is stopped, and the rest is compiled again without it.
pub(super) fn policies(mut gathered: Gathered, mut problems: Problems) -> Result<Loaded, Problems> {
    let mut stopped = Vec::new();
    loop {
        for LimitedPath { path, limit, problems, .. } in
            gathered.limited_paths.extract_if(.., |it| !it.problems.is_empty())
        {
            stopped.push(Stopped { path, limit, problems: problems.into_sorted() });
        }
        let mut found = Vec::from_iter(gathered.limited_paths.iter().map(|_| Problems::default()));
        found.push(problems);
        let loaded = compile(&gathered, &mut found);
        problems = found.pop().unwrap_or_default();
        if !problems.is_empty() {
            problems.append(stopped.into_iter().flat_map(|it| it.problems).collect());
            found.into_iter().for_each(|others| problems.append(others));
            return Err(problems);
        }
        match loaded {
            Some(Loaded { policies, warnings }) => {
                return Ok(Loaded { policies: PolicySet { stopped, ..policies }, warnings });
            }
            None => gathered.limited_paths.iter_mut().zip(found).for_each(|(path, found)| path.problems = found),
        }
    }
}

/// `problems` has a place for each path with a limit, and then one for all else. `None` if any has a problem.
fn compile(gathered: &Gathered, problems: &mut [Problems]) -> Option<Loaded> {
    let all_else = gathered.limited_paths.len();
    let mut set = without_policies(&mut problems[all_else]);
    // What has no limit comes first, so that a conflict is the fault of the file that has one.
    let no_limit = &Limit::default();
    let unlimited = gathered.sources.iter();
    let unlimited = unlimited
        .map(|source| (all_else, Input { source, limit: no_limit, narrowing: gathered.limits.get(&source.name) }));
    let limited = gathered.limited_paths.iter().enumerate().flat_map(|(place, LimitedPath { sources, limit, .. })| {
        sources.iter().map(move |source| (place, Input { source, limit, narrowing: None }))
    });
    let inputs = Vec::from_iter(unlimited.chain(limited));
    let mut drafter = Drafter::default();
    let mut drafts = Vec::new();
    for &(place, input) in &inputs {
        let notes = &mut Notes { source: input.source, problems: &mut problems[place] };
        drafts.extend(drafter.drafts(input, &mut set, notes).into_iter().map(|draft| (place, input, draft)));
    }
    let mut places = BTreeMap::new();
    for (place, input, draft) in drafts {
        add_rules(draft, input, &mut set, &mut problems[place], &mut places);
    }
    if !problems.iter().all(Problems::is_empty) {
        return None;
    }
    set.collect.sort_by_cached_key(|rule| lint::key_of(&rule.name, &rule.scope));
    set.preserve.sort_by_cached_key(|rule| lint::key_of(&rule.name, &rule.scope));
    set.number_rules();
    owners::number_entries(&mut set.collect);
    forget_what_no_rule_asks(&mut set);
    let blank = inputs.iter().map(|(_, input)| input.source).filter(|source| sources::is_blank(source));
    let blank =
        blank.map(|source| Problem::at(source, Position { line: 1, column: 1 }, "the file holds no policy".into()));
    let warnings = drafter.warnings.into_iter().chain(blank).chain(lint::warnings(&set, &places)).collect();
    Some(Loaded { policies: set, warnings })
}

/// All that kube-gc knows by itself. It is parsed once, however many sets are loaded.
fn without_policies(problems: &mut Problems) -> PolicySet {
    type Knowledge = (Lifecycles, References, Recreators, KindFacts, Retentions);
    static PARSED: LazyLock<(Knowledge, Problems)> = LazyLock::new(|| {
        let mut problems = Problems::default();
        let knowledge = (
            Lifecycles::builtin(&mut problems),
            References::builtin(&mut problems),
            Recreators::builtin(&mut problems),
            KindFacts::builtin(&mut problems),
            Retentions::builtin(&mut problems),
        );
        (knowledge, problems)
    });
    let ((lifecycles, references, recreators, kinds, retentions), mistakes) = PARSED.clone();
    problems.append(mistakes);
    PolicySet { lifecycles, references, recreators, kinds, retentions, ..PolicySet::default() }
}

fn add_rules<'a>(
    draft: Draft,
    input: Input<'a>,
    set: &mut PolicySet,
    problems: &mut Problems,
    places: &mut lint::Places<'a>,
) {
    let Draft { name, scope, scope_is_narrowed, spec } = draft;
    let source = input.source;
    let earlier_rules = set.collect.len();
    let mut setting = Setting {
        policy: &name,
        scope: &scope,
        scope_is_narrowed,
        lifecycles: &set.lifecycles,
        references: &set.references,
        kinds: &set.kinds,
        rule_names: HashSet::new(),
        notes: Notes { source, problems },
    };
    for section in sections(spec.collect) {
        let at = section.at;
        let rule = setting.collect(section);
        places.extend(rule.iter().map(|rule| (lint::key_of(&rule.name, &scope), (source, at))));
        set.collect.extend(rule);
    }
    for section in sections(spec.preserve) {
        let at = section.at;
        let rule = setting.preserve(section);
        places.extend(rule.iter().map(|rule| (lint::key_of(&rule.name, &scope), (source, at))));
        set.preserve.extend(rule);
    }
    if input.narrowing.is_some()
        && let Err(cause) = set.collect.iter().skip(earlier_rules).try_for_each(NamespaceLimit::check_rule)
    {
        problems.add_for_file(&source.name, cause);
    }
    set.names.entry(name).or_default().push(input.limit.clone());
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
        if reference.is_only_for_unused {
            let limits = set.limits_timing_the_unused(reference.used().guess()).cloned().collect();
            reference.limits = limits;
        }
        // Whatever the rules, a finished pod may be all that shows the last use of something that another run has stamped.
        reference.counts_after_the_finish = reference.is_firm
            || set.times_the_unused(reference.used().guess())
            || reference.reading == Reading::EphemeralVolume;
    }
    set.references.all = references;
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
        limit: Limit::default(),
    }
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
        let kinds_at = section.kinds.at;
        let matcher = Matcher { names, ..section.into_matcher()? };
        self.check_the_limit(&matcher.kinds, kinds_at?);
        if let Some(at) = outcome_at {
            self.need_runs(&matcher.kinds, "outcome", at);
        }
        Some(matcher)
    }

    fn check_the_limit(&mut self, kinds: &[KindName], at: Position) {
        let limit = &self.scope.limit;
        for kind in kinds.iter().filter(|kind| limit.is_set() && kind.guess().namespaced() == Some(false)) {
            let message = format!(
                "{kind} is cluster-scoped, and this file is limited to some namespaces ({limit}); remove it, or move the rule to a file with no limit"
            );
            self.notes.add(at, message.replacen("(:", "(", 1));
        }
    }

    fn unfinishing(&self, kinds: &[KindName]) -> Vec<KindName> {
        kinds
            .iter()
            .filter(|kind| self.lifecycles.nature_under(kind.guess(), &self.scope.limit) != Nature::Run)
            .cloned()
            .collect()
    }

    fn need_runs(&mut self, kinds: &[KindName], key: &str, at: Position) {
        for kind in self.unfinishing(kinds) {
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
