//! Whether the verdict behind a step rests on facts that are fresh enough to act on.
//!
//! The promise is that a change made five seconds before a DELETE is heeded. So every list that bears on the step must
//! be known to be current, and every change that it brought must have been judged, as of `OLDEST` ago.

use std::time::Duration;

use tokio::sync::Semaphore;

use super::rereads::{Rereads, Unread};
use crate::moment::{Deadline, Moment};
use crate::object::{Filter, Kind, Query, known};
use crate::observe::{Currency, Following};
use crate::plan::schedule::{Reach, Step};

/// At the last check. It leaves time to log in or to connect.
const OLDEST: Duration = Duration::from_secs(4);
/// When the request leaves. The rest of the five seconds is for its way to the server.
const OLDEST_WHEN_SENT: Duration = Duration::from_millis(4750);
/// A new proof takes up to two seconds, so asking at this age keeps the steps from waiting.
const RENEW_AT: Duration = Duration::from_secs(2);
/// Under `-n`, each due Namespace has a list of every kind to itself. Proofs for all of them at once would come too late
/// for any, so steps with more lists than this take turns, and ask only when they must.
const MANY_LISTS: usize = 100;
const WITH_MANY_LISTS_AT_ONCE: usize = 2;

pub struct Facts<'a> {
    pub following: Following<'a>,
    rereads: Rereads,
    /// When the deleting began.
    since: Moment,
    turns: Semaphore,
}

#[derive(PartialEq)]
pub enum Freshness {
    /// Every change before this moment has been judged.
    Fresh(Moment),
    /// A list is not known to be current, or a change has waited too long to be judged.
    Stale,
    /// The object or one of its premises has changed, and that has not been judged yet.
    Changed,
}

impl<'a> Facts<'a> {
    pub fn new(following: Following<'a>) -> Self {
        Self {
            following,
            rereads: Rereads::new(),
            since: Moment::now(),
            turns: Semaphore::new(WITH_MANY_LISTS_AT_ONCE),
        }
    }

    /// It also asks for the proofs that will soon be needed.
    pub fn freshness(&self, step: &Step) -> Freshness {
        let lists = self.lists_bearing_on(step);
        self.renew_ahead(&lists, Duration::ZERO);
        // A search for owners is as good as reading it again only once it is known to be later than the plan.
        let searches = step.premises.iter().filter_map(|query| self.watched_search(query));
        let searches: Vec<_> = searches.inspect(|search| search.renew_where(|proof| proof < self.since)).collect();
        let mirror = self.following.mirror();
        let judged_as_of = match confining_namespace(step) {
            Some(namespace) => mirror.judged_as_of_in(namespace),
            None => mirror.judged_as_of(),
        };
        let proofs = searches.iter().map(Currency::as_of).chain([lists.as_of(), judged_as_of]).flatten();
        let as_of = proofs.min().unwrap_or_else(Moment::now);
        if lists.is_untried()
            || as_of.age() > OLDEST
            || searches.iter().filter_map(Currency::as_of).any(|proof| proof < self.since)
        {
            searches.iter().for_each(|search| search.renew_where(|proof| proof.age() > RENEW_AT));
            return Freshness::Stale;
        }
        let is_quiet = mirror.judged_as_of().is_none();
        let watched = || {
            [step.target.object().query()].into_iter().chain(namespace_of(step)).chain(step.premises.iter().cloned())
        };
        if is_quiet || !mirror.has_unjudged_change_to(&Vec::from_iter(watched())) {
            Freshness::Fresh(as_of)
        } else {
            Freshness::Changed
        }
    }

    /// Asks now for the proofs that would need renewing after this wait. On a slow link, lists and premises that are read
    /// one after the other are never fresh together.
    pub fn renew_before_waiting(&self, step: &Step, wait: Duration) {
        self.renew_ahead(&self.lists_bearing_on(step), wait);
    }

    fn renew_ahead(&self, lists: &Currency, wait: Duration) {
        if !self.takes_turns(lists) {
            lists.renew_where(|proof| proof.age() + wait > RENEW_AT);
        }
    }

    /// Waits until the facts are not stale, and what had changed before the call has been judged.
    pub async fn catch_up(&self, step: &Step) {
        let generation = self.following.mirror().generation;
        let mut turn = None;
        loop {
            match self.freshness(step) {
                Freshness::Fresh(_) => return,
                Freshness::Changed if self.following.mirror().is_judged_up_to(generation) => return,
                Freshness::Stale if turn.is_none() && self.takes_turns(&self.lists_bearing_on(step)) => {
                    turn = Some(self.turns.acquire().await);
                    continue;
                }
                Freshness::Stale => self.lists_bearing_on(step).renew_where(|proof| proof.age() > RENEW_AT),
                Freshness::Changed => {}
            }
            self.following.news().await;
        }
    }

    /// Waits until a plan has seen every change that is known so far.
    pub async fn until_judged(&self) {
        let generation = self.following.mirror().generation;
        while !self.following.mirror().is_judged_up_to(generation) {
            self.following.news().await;
        }
    }

    /// Reads what no watch stands in for. An owner is always read by its name, which is quicker than a watch's proof.
    /// Gives the moment of the oldest answer, or `None` if that is too old to act on by the time that all have arrived.
    pub async fn read_premises(&self, step: &Step) -> Result<Option<Moment>, Unread> {
        let unwatched = step.premises.iter().filter(|query| self.watched_search(query).is_none()).cloned();
        let namespace = namespace_of(step).filter(|query| self.following.currency_of(query).is_none());
        let oldest = self.rereads.read_all(&self.following, &Vec::from_iter(unwatched.chain(namespace))).await?;
        Ok(Some(oldest.unwrap_or_else(Moment::now)).filter(|asked_at| asked_at.age() <= OLDEST))
    }

    fn watched_search(&self, query: &Query) -> Option<Currency> {
        let is_one_object =
            query.namespace.is_some() || !self.following.mirror().snapshot.catalog.is_namespaced(&query.kind);
        match query.filter {
            Filter::Name(_) if is_one_object => None,
            Filter::Revisions(_) => None,
            _ => self.following.currency_of(query),
        }
    }

    fn lists_bearing_on(&self, step: &Step) -> Currency {
        self.following.currency_in(step.target.object().home(), &step.kinds_afar)
    }

    fn takes_turns(&self, lists: &Currency) -> bool {
        lists.lists() > MANY_LISTS && !self.following.mirror().snapshot.namespaces.is_empty()
    }
}

/// By when a write must leave, if the oldest of its facts is from this moment.
pub fn latest_to_send(oldest_fact: Moment) -> Deadline {
    Deadline { from: oldest_fact, allowed: OLDEST_WHEN_SENT }
}

/// `None` if a change anywhere could veto the step.
fn confining_namespace(step: &Step) -> Option<&str> {
    step.target.object().home().filter(|_| step.reach == Reach::ItsNamespace)
}

/// The read of the Namespace that the step's object is in, or is.
fn namespace_of(step: &Step) -> Option<Query> {
    step.target.object().home().map(|name| Query::new(&Kind::of(known::NAMESPACE), None, Filter::Name(name.to_owned())))
}
