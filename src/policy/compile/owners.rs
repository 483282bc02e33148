//! Checks a rule's `owners`.

use super::Setting;
use crate::object::known;
use crate::policy::document::{CollectSection, OwnerSection};
use crate::policy::labels::check_label_value;
use crate::policy::{Collect, Link, OrphanAge, OwnerEntry, OwnersTtl, Trigger};
use crate::yaml::Position;

impl Setting<'_, '_> {
    pub(super) fn owners(&mut self, rule: &mut CollectSection, trigger: &str, at: Position) -> Option<Vec<OwnerEntry>> {
        let sections = match rule.owners.value.take() {
            Some(each) if !each.0.is_empty() => each.0,
            None if rule.owners.given() || rule.misspelt => return None,
            _ => return self.notes.refuse(at, format!("{trigger} needs owners, to say what may own the object")),
        };
        let orphaned = rule.orphaned.given();
        let entries: Vec<_> = sections.into_iter().map(|section| self.owner_entry(section, orphaned)).collect();
        entries.into_iter().collect()
    }

    fn owner_entry(&mut self, section: OwnerSection, orphaned: bool) -> Option<OwnerEntry> {
        let OwnerSection {
            at,
            misspelt,
            kinds,
            selector,
            same_labels,
            name_in_label,
            name_in_annotation,
            named,
            helm_release,
        } = section;
        if misspelt {
            return None;
        }
        if [same_labels.at, name_in_label.at, name_in_annotation.at, named.at, helm_release.at].iter().flatten().count()
            > 1
        {
            return self.notes.refuse(
                at,
                "an owners entry finds its owner in one way; keep one of sameLabels, nameInLabel, nameInAnnotation, named or helmRelease",
            );
        }
        if helm_release.given() {
            let place = helm_release.value?;
            let mistake = match check_label_value(&place.name) {
                _ if !orphaned => "helmRelease is only for orphaned, as a release never finishes",
                _ if kinds.given() || selector.given() => {
                    "helmRelease cannot share an owners entry with kinds; move kinds to an entry of its own"
                }
                Err(_) => "no Helm release can have this name",
                Ok(()) => {
                    return Some(OwnerEntry {
                        id: 0,
                        kinds: Vec::new(),
                        selector: None,
                        link: Link::HelmRelease(place),
                    });
                }
            };
            return self.notes.refuse(at, mistake);
        }
        if !kinds.given() {
            return self.notes.refuse(at, "an owners entry needs kinds, or helmRelease");
        }
        let link = if same_labels.given() {
            Link::SameLabels(same_labels.value?.0.into_iter().map(|key| key.0).collect())
        } else if name_in_label.given() {
            Link::NameInLabel(name_in_label.value?.0)
        } else if name_in_annotation.given() {
            Link::NameInAnnotation(name_in_annotation.value?.0)
        } else if named.given() {
            Link::Named(named.value?)
        } else if orphaned {
            let message = "orphaned needs sameLabels, nameInLabel, nameInAnnotation or named. Kubernetes itself deletes an object whose ownerReferences name only owners that are gone";
            return self.notes.refuse(at, message);
        } else {
            Link::References
        };
        let kinds_at = kinds.at?;
        let kinds = kinds.value?.0;
        if kinds.iter().any(|kind| kind.guess().is(known::RELEASE)) {
            return self.notes.refuse(kinds_at, "a Helm release is linked by its name; write {helmRelease: NAME}");
        }
        if !orphaned {
            self.need_runs(&kinds, "ttlAfterOwnerFinished", kinds_at);
        }
        Some(OwnerEntry { id: 0, kinds, selector: selector.value, link })
    }
}

pub(super) fn number_entries(rules: &mut [Collect]) {
    let entries = rules.iter_mut().flat_map(|rule| match &mut rule.trigger {
        Trigger::AfterOwnerFinished(OwnersTtl { owners, .. }) | Trigger::Orphaned(OrphanAge { owners, .. }) => {
            owners.as_mut_slice()
        }
        _ => &mut [],
    });
    for (id, entry) in entries.enumerate() {
        entry.id = id;
    }
}
