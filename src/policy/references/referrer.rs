//! Finds what one object refers to.

use serde_json::Value as Json;

use super::containers::Container;
use super::mentions::whole_words;
use super::reference::{Reading, Reference, While};
use super::search::Search;
use super::selectors::selectors_in;
use super::{AlwaysInUse, References};
use crate::object::{Kind, Location, Usage, Use, is_namespace_name, known, pod};
use crate::policy::{Limit, Subject};

/// A Job's name is also a label's value.
const LONGEST_WORD: usize = 63;

/// All the ways in which objects of one kind refer to others.
pub struct Referrer<'p> {
    references: &'p [Reference],
    /// The built-in paths, for an object that has not finished and for one that has.
    unfinished: Search,
    finished: Search,
    /// Those that need a sign, and their references. Few specs have one, so few are searched.
    after_a_sign: Search,
    with_signs: Vec<&'p Reference>,
    declared: Search,
    /// Those of files with a limit, which must not cast doubt on what is outside that.
    declared_within_a_limit: Search,
    always: Vec<&'p AlwaysInUse>,
    /// Something that is looked for lies outside the metadata.
    pub reads_body: bool,
}

impl References {
    /// For objects in the namespaces that `is_within` accepts the limit of.
    pub fn of_kind(&self, kind: &Kind, is_within: impl Fn(&Limit) -> bool) -> Referrer<'_> {
        let always: Vec<_> = self.always.iter().filter(|entry| entry.matcher.takes_kind(kind)).collect();
        let mut referrer = Referrer {
            references: &self.all,
            unfinished: Search::default(),
            finished: Search::default(),
            after_a_sign: Search::default(),
            with_signs: Vec::new(),
            declared: Search::default(),
            declared_within_a_limit: Search::default(),
            reads_body: always.iter().any(|entry| entry.matcher.reads_body()),
            always,
        };
        for (index, reference) in self.all.iter().enumerate().filter(|(_, it)| it.from.same_as_kind(kind)) {
            for path in &reference.paths {
                referrer.reads_body |= !path.is_in_metadata();
                if reference.declared_by.is_some() {
                    match &reference.limits[..] {
                        [limit] if limit.is_set() && is_within(limit) => {
                            referrer.declared_within_a_limit.add(path, index)
                        }
                        [limit] if limit.is_set() => {}
                        _ => referrer.declared.add(path, index),
                    }
                    continue;
                }
                if !reference.signs.is_empty() {
                    referrer.after_a_sign.add(path, index);
                    referrer.with_signs.push(reference);
                    continue;
                }
                referrer.unfinished.add(path, index);
                if matches!(reference.lasts, While::Exists | While::Scheduled) || reference.counts_after_the_finish {
                    referrer.finished.add(path, index);
                }
            }
        }
        referrer
    }
}

impl Referrer<'_> {
    pub fn refers_to_others(&self) -> bool {
        !self.searches().into_iter().all(Search::is_empty)
    }

    pub fn looks_only_at_the_spec(&self) -> bool {
        self.searches().iter().all(|search| search.is_empty() || search.in_the_spec().is_some())
    }

    /// `finished` has no path that `unfinished` lacks.
    fn searches(&self) -> [&Search; 4] {
        [&self.unfinished, &self.after_a_sign, &self.declared, &self.declared_within_a_limit]
    }

    fn has_a_sign(&self, subject: &Subject) -> bool {
        let Some(spec) = subject.envelope.spec.filter(|_| !self.with_signs.is_empty()) else { return false };
        let lowercase = spec.get().to_ascii_lowercase();
        self.with_signs.iter().any(|reference| reference.has_a_sign_in(&lowercase))
    }

    /// An error means that the object does not have the shape that Kubernetes gives its kind.
    pub fn usage(&self, subject: &Subject, owners: &[Kind], has_finished: bool) -> serde_json::Result<Usage> {
        let mut uses = Vec::new();
        let mut found = |index: usize, value: &Json| read(&self.references[index], index, value, subject, &mut uses);
        (if has_finished { &self.finished } else { &self.unfinished }).run(subject, &mut found)?;
        if !has_finished && self.has_a_sign(subject) {
            self.after_a_sign.run(subject, &mut found)?;
        }
        let fits_declared = self.declared.run(subject, &mut found).is_ok();
        let fits_the_limited = self.declared_within_a_limit.run(subject, &mut found).is_ok();

        let is_pod = subject.resource.kind.is(known::POD);
        let lasts = |used: &Use| self.references[used.reference].lasts;
        let shuts_down = is_pod && subject.envelope.metadata.deletion_timestamp.is_some();
        let asks_for_a_node = uses.iter().any(|used| lasts(used) == While::Scheduled);
        // An unfinished pod holds the same claims by another reference.
        let pins = has_finished && asks_for_a_node && pod::is_scheduled(subject.envelope)?;
        uses.sort();
        uses.dedup();
        let has_ended =
            |used: &mut Use| has_finished && matches!(lasts(used), While::Unfinished | While::NotShuttingDown);
        let used_until_its_finish = uses.extract_if(.., has_ended).collect();
        uses.retain(|used| match lasts(used) {
            While::Exists | While::Unfinished => true,
            While::NotShuttingDown => !shuts_down,
            While::Scheduled => pins,
        });

        // One that cannot be evaluated may well apply.
        let always = self.always.iter().find(|entry| entry.matcher.test(subject, owners) != Ok(false));
        Ok(Usage {
            uses: self.with_words_joined(uses),
            used_until_its_finish,
            may_use_only_beside_it: fits_declared && !fits_the_limited,
            may_use_anything: (!fits_declared || !fits_the_limited)
                .then_some("has a single value where a path under references expects a map or a list"),
            always_in_use: always.map(|entry| entry.because.as_str().into()),
            is_found_by_label: always.is_some_and(|entry| entry.is_found_by_label),
            ..Usage::default()
        })
    }

    /// A script has hundreds of words, and one text for them all takes far less memory.
    fn with_words_joined(&self, mut uses: Vec<Use>) -> Box<[Use]> {
        uses.dedup_by(|next, first| {
            let joins = next.reference == first.reference && self.references[first.reference].reading == Reading::Words;
            if joins {
                first.name.extend([" ", &next.name]);
            }
            joins
        });
        uses.into()
    }
}

fn read(reference: &Reference, index: usize, value: &Json, subject: &Subject, uses: &mut Vec<Use>) {
    if let Json::Array(items) = value {
        return items.iter().for_each(|item| read(reference, index, item, subject, uses));
    }
    if !reference.signs.is_empty() && !reference.has_a_sign_in(&Container(value).description().to_ascii_lowercase()) {
        return;
    }
    let mut add = |name: Option<String>, namespace: Option<String>| {
        let location = match namespace.filter(|namespace| !namespace.is_empty()) {
            Some(namespace) if is_namespace_name(&namespace) => Location::In(namespace.into()),
            None if subject.namespace.is_some() => Location::Beside,
            _ => Location::Anywhere,
        };
        uses.extend(name.filter(|name| !name.is_empty()).map(|name| Use { reference: index, name, location }));
    };
    let account = value["name"].as_str().and_then(|user| user.strip_prefix("system:serviceaccount:")?.split_once(':'));
    match (&reference.reading, account) {
        (Reading::Subject, Some((namespace, name))) => add(Some(name.into()), Some(namespace.into())),
        (Reading::Name | Reading::Subject, _) if value.is_object() => {
            let kind = value["kind"].as_str().filter(|kind| !kind.is_empty());
            if kind.is_none_or(|kind| reference.to.same_as_kind(&Kind::new(reference.to.guess().group(), kind))) {
                add(text(&value["name"]), text(&value["namespace"]));
            }
        }
        // Many operators take NAMESPACE/NAME, and no name has a slash.
        (Reading::Name | Reading::Subject, _) => match value.as_str().and_then(|text| text.split_once('/')) {
            Some((namespace, name)) => add(Some(name.into()), Some(namespace.into())),
            None => add(text(value), None),
        },
        (Reading::NameInAnyNamespace, _) => {
            uses.extend(text(value).map(|name| Use { reference: index, name, location: Location::Anywhere }));
        }
        (Reading::Keys(keys), _) => {
            keys.iter().for_each(|(name, namespace)| add(text(&value[name]), text(&value[namespace])));
        }
        (Reading::Selector, _) => add(selector_text(&value["selector"]), text(&value["namespace"])),
        (Reading::SelectorsInAContainer, _) => {
            selectors_in(&Container(value).script()).into_iter().for_each(|selector| add(Some(selector), None));
        }
        (Reading::Words, _) if value.is_object() => {
            let (container, script) = (Container(value), Container(value).script());
            container.instructions().chain([&*script]).flat_map(words).for_each(|word| add(Some(word.into()), None));
        }
        (Reading::Words, _) => words(&text(value).unwrap_or_default()).for_each(|word| add(Some(word.into()), None)),
        (Reading::ClaimTemplate, _) => add(text(value).map(|claim| format!("{claim}-{}", subject.name())), None),
        (Reading::EphemeralVolume, _) => {
            let volume = text(&value["name"]).filter(|_| !value["ephemeral"].is_null());
            add(volume.map(|volume| format!("{}-{volume}", subject.name())), None);
        }
    }
}

/// It is `*` for a selector that is empty, and so selects all.
fn selector_text(selector: &Json) -> Option<String> {
    let plain = |value: &Json| text(value).unwrap_or_default();
    let labels = selector.as_object()?.get("matchLabels").and_then(Json::as_object).into_iter().flatten();
    let labels = labels.map(|(key, value)| format!("{key}={}", plain(value)));
    let expressions = selector["matchExpressions"].as_array().into_iter().flatten().map(|expression| {
        let key = plain(&expression["key"]);
        let operator = plain(&expression["operator"]).to_lowercase();
        let values: Vec<_> = expression["values"].as_array().into_iter().flatten().map(plain).collect();
        match &*operator {
            "exists" => key,
            "doesnotexist" => format!("!{key}"),
            _ => format!("{key} {operator} ({})", values.join(",")),
        }
    });
    let requirements: Vec<_> = labels.chain(expressions).collect();
    Some(if requirements.is_empty() { "*".to_owned() } else { requirements.join(",") })
}

/// In a manifest that was written by hand, a name can be an unquoted number.
fn text(value: &Json) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| value.as_number().map(ToString::to_string))
}

/// The whole words that could be a Job's name.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let could_be_a_name = |word: &&str| {
        word.len() <= LONGEST_WORD && word.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.'))
    };
    whole_words(text).filter(could_be_a_name)
}
