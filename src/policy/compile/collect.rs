//! Checks a collect rule: one trigger, on kinds that suit it, and never wider than it looks.

use super::Setting;
use crate::object::{KindName, Span, known};
use crate::policy::document::{CollectSection, ThresholdSection};
use crate::policy::{
    Collect, CollectId, LatestTtl, Link, OrphanAge, OwnerEntry, OwnersTtl, Threshold, Trigger, sources,
};
use crate::yaml::Position;

/// Leaves a controller time to see how its pod ended.
const DEFAULT_MIN_AGE: Span = Span::minutes(5);

const NARROW: &str = "add selector, names or where to its match";

impl Setting<'_, '_> {
    pub(super) fn collect(&mut self, mut section: CollectSection) -> Option<Collect> {
        let trigger = self.trigger(&mut section);
        let name = self.rule_name(section.name);
        let match_section = section.matcher.value?;
        let narrowing = [match_section.selector.at, match_section.names.at, match_section.condition.at];
        let narrowed = match_section.misspelt || narrowing.iter().any(Option::is_some);
        let kinds_at = match_section.kinds.at.unwrap_or(section.at);
        let matcher = self.matcher(match_section)?;
        self.check_kinds(&matcher.kinds, narrowed, kinds_at);
        let (key, at, mut trigger) = trigger?;
        if let Trigger::Threshold(threshold) = &mut trigger {
            threshold.unfinishing = self.unfinishing(&matcher.kinds);
        }
        self.check_links(&trigger, &matcher.kinds, section.owners.at.unwrap_or(at));
        match &trigger {
            Trigger::AfterFinished(_) => self.need_runs(&matcher.kinds, key, at),
            Trigger::Threshold(Threshold { unfinishing, .. }) if !narrowed && !self.scope_is_narrowed => {
                for kind in unfinishing {
                    let message = format!(
                        "kube-gc cannot tell when a {kind} has finished, so threshold would count every one; {NARROW}, \
                         or namespaces.include or namespaces.selector to the policy, or declare its end under lifecycles"
                    );
                    self.notes.add(at, message);
                }
            }
            Trigger::AfterCreation(_) | Trigger::After { .. } | Trigger::Unused(_)
                if !narrowed && !self.scope_is_narrowed =>
            {
                self.notes.add(
                    at,
                    format!(
                        "{key} would take every object of its kinds; {NARROW}, \
                     or namespaces.include or namespaces.selector to the policy"
                    ),
                )
            }
            Trigger::AfterOwnerFinished(OwnersTtl { owners, .. }) | Trigger::Orphaned(OrphanAge { owners, .. })
                if !narrowed && owners.iter().all(OwnerEntry::links_everything) =>
            {
                self.notes.add(
                    at,
                    format!("with named or helmRelease, every object that matches has this one owner, so the rule would take them all; {NARROW}"),
                );
            }
            Trigger::Orphaned(OrphanAge { owners, .. })
                if !narrowed
                    && !self.scope_is_narrowed
                    && owners.iter().all(|entry| entry.links_everything() || matches!(entry.link, Link::SameName)) =>
            {
                self.notes.add(
                    at,
                    format!(
                        "with sameName, every object of these kinds that has no such namesake is an orphan; {NARROW}"
                    ),
                );
            }
            _ => {}
        }
        self.check_idle_trigger(
            &trigger,
            &matcher.kinds,
            section.ignore_guards.value.as_deref().unwrap_or_default(),
            at,
        );
        let defers_to_own_ttl = section.defer.value == Some(true);
        if let Some(at) = section.defer.at.filter(|_| defers_to_own_ttl && trigger.threshold().is_some()) {
            self.notes.add(at, "deferToOwnTTL is only for timers: a threshold overrides every TTL; remove it");
        }
        if let Some((at, notice)) = section.notice.at.zip(section.notice.value) {
            self.check_notice(notice, &trigger, at);
        }
        if let Some(at) = section.keep_volume_for.at.filter(|_| section.keep_volume_for.value == Some(Span::ZERO)) {
            self.notes.add(at, "a keepVolumeFor of zero keeps nothing; give a duration like 7d, or remove the key");
        }
        if let Some(at) = section.max_delay.at.filter(|_| !section.notice.given() && !section.misspelt) {
            self.notes.add(
                at,
                match trigger.threshold() {
                    Some(_) => "maxDelay is only for timers, as it needs a notice; remove it",
                    None => {
                        "maxDelay needs notice, so that people hear when their mark runs out; add one, like notice: 7d"
                    }
                },
            );
        }
        let members = self.members(&matcher.kinds, section.members, &section.propagation);
        Some(Collect {
            id: CollectId::default(),
            name: name?,
            description: section
                .description
                .value
                .map(|text| Vec::from_iter(text.split_whitespace()).join(" "))
                .filter(|it| !it.is_empty()),
            scope: self.scope.clone(),
            matcher,
            trigger,
            members,
            priority: section.priority.value.unwrap_or(0),
            ignored_guards: section.ignore_guards.value.unwrap_or_default(),
            propagation: section.propagation.value.unwrap_or_default(),
            archive: section.archive.value.unwrap_or(true),
            defers_to_own_ttl,
            spares_bound_claims: section.spare_bound_claims.value == Some(true),
            keeps_volume_for: section.keep_volume_for.value,
            notice: section.notice.value,
            max_delay: section.max_delay.value,
            in_default_set: sources::is_default_policy(self.policy) && !self.scope.limit.is_set(),
        })
    }

    fn check_notice(&mut self, notice: Span, trigger: &Trigger, at: Position) {
        if trigger.threshold().is_some() {
            self.notes.add(
                at,
                "notice is only for timers: a threshold cannot tell in advance what it will delete; remove it",
            );
        } else if notice == Span::ZERO {
            self.notes.add(at, "a notice of zero warns nobody; give a duration like 2d, or remove the key");
        }
    }

    fn check_kinds(&mut self, kinds: &[KindName], narrowed: bool, at: Position) {
        for name in kinds {
            let kind = name.guess();
            if kind.is(known::CRD) || kind.is(known::NODE) {
                self.notes.add(
                    at,
                    format!("kube-gc never collects a {name}, because too much would go with it; remove it from kinds"),
                );
            } else if kind.namespaced() == Some(false) && !kind.is(known::NAMESPACE) && !narrowed {
                self.notes
                    .add(at, format!("{name} is cluster-scoped, so namespaces do not restrict the rule; {NARROW}"));
            }
        }
    }

    /// The trigger, with its key and place.
    fn trigger(&mut self, section: &mut CollectSection) -> Option<(&'static str, Position, Trigger)> {
        let is_switched_off = section.expiry_marks.value.as_ref().is_some_and(|from| from.0.is_empty());
        let keys = [
            ("ttlAfterFinished", section.after_finished.at),
            ("ttlAfterOwnerFinished", section.after_owner_finished.at),
            ("orphaned", section.orphaned.at),
            ("ttlAfterCreation", section.after_creation.at),
            ("ttlAfter", section.after.at),
            ("unusedFor", section.unused.at),
            ("expiryMarks", section.expiry_marks.at.filter(|_| !is_switched_off)),
            ("threshold", section.threshold.at),
        ];
        let given: Vec<_> = keys.iter().filter_map(|(key, at)| Some((*key, (*at)?))).collect();
        let (key, at) = match given[..] {
            [one] => one,
            [] if section.misspelt => return None,
            [] => {
                let all = keys.map(|(key, _)| key).join(", ");
                return self.notes.refuse(section.at, format!("the rule has no trigger; give it one of {all}"));
            }
            [(first, _), (second, at), ..] => {
                return self
                    .notes
                    .refuse(at, format!("a rule has one trigger, and this has {first} and {second}; split it"));
            }
        };
        let takes_owners = section.after_owner_finished.given() || section.orphaned.given();
        if let Some(at) = section.owners.at.filter(|_| !takes_owners) {
            self.notes.add(
                at,
                "owners is only for ttlAfterOwnerFinished and orphaned; to match by owner, use match.ownerKinds",
            );
        }
        let owners = if takes_owners { self.owners(section, key, at) } else { None };
        let trigger = match key {
            "ttlAfterFinished" => Trigger::AfterFinished(section.after_finished.value.take()?),
            "ttlAfterOwnerFinished" => Trigger::AfterOwnerFinished(OwnersTtl {
                ttl: section.after_owner_finished.value.take()?,
                owners: owners?,
            }),
            "orphaned" => {
                Trigger::Orphaned(OrphanAge { min_age: section.orphaned.value.take()?.min_age.value?, owners: owners? })
            }
            "ttlAfterCreation" => Trigger::AfterCreation(section.after_creation.value?),
            "ttlAfter" => {
                let after = section.after.value.take()?;
                Trigger::After(LatestTtl { ttl: after.ttl.value?, latest_of: after.latest_of.value?.0 })
            }
            "unusedFor" => Trigger::Unused(section.unused.value?),
            "expiryMarks" => Trigger::ExpiryMarks(section.expiry_marks.value.take()?.0),
            _ => Trigger::Threshold(self.threshold(section.threshold.value.take()?)?),
        };
        Some((key, at, trigger))
    }

    fn threshold(&mut self, section: ThresholdSection) -> Option<Threshold> {
        let max = section.max.value?.0;
        let headroom = section.headroom.value.map_or(0, |headroom| headroom.0);
        if headroom > 0 && headroom >= max {
            return self.notes.refuse(section.headroom.at?, format!("headroom ({headroom}) must be below max ({max})"));
        }
        let per = section.per.value.unwrap_or_default();
        let min_age = section.min_age.value.unwrap_or(DEFAULT_MIN_AGE);
        Some(Threshold {
            max,
            target: max - headroom,
            per,
            fair_across: section.fair_across.value,
            min_age,
            unfinishing: Vec::new(),
        })
    }
}
