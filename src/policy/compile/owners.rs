//! Checks a rule's `owners`.

use super::Setting;
use crate::object::{KindName, known};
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

    pub(super) fn check_links(&mut self, trigger: &Trigger, kinds: &[KindName], at: Position) {
        for entry in trigger.owners() {
            let mistake = kinds.iter().find_map(|kind| match entry.link {
                Link::SameName if entry.kinds.iter().any(|owner| owner.same(kind)) => {
                    Some(format!("no other {kind} can have the same name, so this finds no owner; remove {kind} from the owner's kinds"))
                }
                Link::Replica if !kind.guess().is(known::CLAIM) => {
                    Some(format!("statefulSetReplica is only for a PersistentVolumeClaim; give {kind} a rule of its own"))
                }
                Link::HelmReleaseInLabel(_) if kind.guess().namespaced() == Some(false) => {
                    Some(format!("helmReleaseInLabel looks in the object's namespace, and a {kind} is in none; use helmRelease"))
                }
                _ => None,
            });
            mistake.into_iter().for_each(|mistake| self.notes.add(at, mistake));
        }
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
            same_name,
            helm_release_in_label,
            replica,
        } = section;
        if misspelt {
            return None;
        }
        let [same_name, replica] = [same_name, replica].map(|flag| flag.at.filter(|_| flag.value != Some(false)));
        let links = [
            same_labels.at,
            name_in_label.at,
            name_in_annotation.at,
            same_name,
            named.at,
            helm_release.at,
            helm_release_in_label.at,
            replica,
        ];
        if links.iter().flatten().count() > 1 {
            return self.notes.refuse(
                at,
                "an owners entry finds its owner in one way; keep one of sameLabels, nameInLabel, nameInAnnotation, named or helmRelease, \
                 or of sameName, helmReleaseInLabel and statefulSetReplica",
            );
        }
        if helm_release_in_label.given() || replica.is_some() {
            let key = if replica.is_some() { "statefulSetReplica" } else { "helmReleaseInLabel" };
            if !orphaned {
                return self.notes.refuse(at, format!("{key} is only for orphaned, as such an owner never finishes"));
            }
            if kinds.given() || selector.given() {
                return self.notes.refuse(
                    at,
                    format!("{key} cannot share an owners entry with kinds; move kinds to an entry of its own"),
                );
            }
            let (kinds, link) = match replica {
                Some(_) => {
                    ([&[KindName::of(known::STATEFUL_SET)], &self.kinds.autoscalers[..]].concat(), Link::Replica)
                }
                None => (Vec::new(), Link::HelmReleaseInLabel(helm_release_in_label.value?.0)),
            };
            return Some(OwnerEntry { id: 0, kinds, selector: None, link });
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
        } else if same_name.is_some() {
            Link::SameName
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
