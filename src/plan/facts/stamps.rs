//! What the stamps on an object show, whichever run wrote them.

use super::{By, Facts};
use crate::object::{Object, Span, Time, known};
use crate::policy::{Collect, Occasion, Recipient};
use crate::snapshot::{Id, IdMap};

/// If an object has been overdue for longer than this, nobody was watching, and its stamps have lapsed.
const LONGEST_OVERDUE: Span = Span::days(35);
/// A stamp that is dated further ahead comes from a wrong clock.
const FURTHEST_AHEAD: Span = Span::days(1);

impl Facts<'_> {
    /// The time of a stamp, unless it counts as none.
    pub fn believed(&self, stamp: Option<Time>) -> Option<Time> {
        stamp.filter(|time| time.since(self.now.saturating_plus(self.snapshot.lead_of_stamps)) <= FURTHEST_AHEAD)
    }

    /// For stamps by which the object was to go at that time.
    pub fn has_lapsed(&self, was_to_go: Time) -> bool {
        self.now.since(was_to_go) > LONGEST_OVERDUE
    }

    /// The date that the object's notice has announced, whether or not that has come.
    pub fn announced_date(&self, id: Id) -> Option<Time> {
        let stamps = self.object(id).stamps();
        self.believed(stamps.noticed).and(stamps.delete_after)
    }

    /// That date, while it is ahead.
    pub fn promise(&self, id: Id) -> Option<Time> {
        self.announced_date(id).filter(|date| *date > self.now)
    }

    /// Whether the target hears of this about the object. `None` if that cannot be told. A target for some namespaces hears
    /// nothing of what is in none.
    pub fn concerns(&self, recipient: &Recipient, occasion: Occasion, object: &Object, rule: &Collect) -> Option<bool> {
        let scope = &recipient.scope;
        match object.home() {
            _ if !recipient.wants(occasion, &rule.name) => Some(false),
            None => Some(!scope.is_narrowed()),
            Some(home) if scope.admits_name(home) => self.selected(object, scope).ok(),
            Some(_) => Some(false),
        }
    }

    /// All that uses the object, and the runs that did so after its stamp of `unusedFor`.
    pub fn witnesses_of_a_use(&self, id: Id) -> impl Iterator<Item = Id> {
        let stamp = self.object(id).stamps().unused_since;
        let current = [By::Name, By::Mention, By::Selector].into_iter().flat_map(move |by| self.users.of(id, by));
        let past = self.users.past(id).iter().chain(self.users.mentioners.past.get(&id).into_iter().flatten());
        current
            .chain(past)
            .copied()
            .filter(move |user| self.object(*user).state.finish().is_none_or(|end| Some(end.at) > stamp))
    }

    /// The objects that show something later than a stamp does, where no rule of this run looks after that stamp.
    /// Each is given with the stamped object. Whoever wrote the stamp will move it, unless nobody is watching.
    pub(super) fn find_unrecorded_evidence(&self) -> IdMap<Id> {
        let mut evidence = IdMap::default();
        for id in self.snapshot.ids().filter(|id| !self.object(*id).terminating) {
            let object = self.object(id);
            let has_a_rule = |test: fn(&Collect) -> bool| self.collect_rules(id).any(|(rule, _)| test(rule));
            let is_recent = |time: Option<Time>| time.is_some_and(|time| !self.has_lapsed(time));
            if self.believed(object.stamps().unused_since).is_some() && !has_a_rule(|rule| rule.trigger.is_unused_for())
            {
                let shows = |user: &Object| {
                    user.state.finish().map(|end| end.at).or(user.created.max(object.stamps().unused_since))
                };
                let users = self.witnesses_of_a_use(id).filter(|user| is_recent(shows(self.object(*user))));
                evidence.extend(users.map(|user| (user, id)));
            }
            if let Some(stamp) =
                self.believed(object.stamps().last_deploy).filter(|_| !has_a_rule(Collect::times_deploys))
            {
                let is_later = |run: &Object| is_a_bare_run(run) && run.created > Some(stamp) && is_recent(run.created);
                evidence.extend(
                    self.snapshot.inside(&object.name).filter(|run| is_later(self.object(*run))).map(|run| (run, id)),
                );
            }
        }
        evidence
    }
}

/// A pod or a Job that has an owner was started by that owner, and not by a deploy.
pub fn is_a_bare_run(object: &Object) -> bool {
    (object.kind.is(known::POD) || object.kind.is(known::JOB)) && object.owners.is_empty()
}
