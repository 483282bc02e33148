//! The I/O for one step: wait for fresh facts, archive, check the premises, and delete or patch.

use std::collections::HashSet;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::archiving::{Archived, Unarchived};
use super::facts::{Freshness, latest_to_send};
use super::ledger::{Clearance, Fate, Outcome, Sign, Ticket};
use super::rereads::Unread;
use super::shift::Shift;
use super::slots::{Slot, noting_if_slow};
use super::{patch, recycle_bin};
use crate::cluster::{ApiError, Backoff, Delete, Permit, Written};
use crate::moment::Deadline;
use crate::plan::schedule::{Action, Dropped, Step};
use crate::snapshot::{ByUid, Entry};

/// An object that has changed is judged again on its new version, this many times.
const MOST_CHANGES: u32 = 5;
/// Premises that arrive too late to act on are read again, this many times.
const MOST_SLOW_READS: u32 = 2;
/// A write whose facts grew too old before it could leave starts again, this many times.
const MOST_LATE_WRITES: u32 = 5;
/// With an archive, each new version of the target costs another copy, and each round stores what is new below it.
const MOST_COPIES: u32 = 2;
const MOST_ROUNDS: u32 = 4;

/// Why no further attempt is made now.
enum Ending {
    Settled(Outcome),
    /// By the ledger, which does not know whether an earlier attempt has deleted the object.
    Vetoed(Outcome),
    /// The step goes back to the ledger: the run is stopping, or it is not the step's turn any more.
    PutBack,
}

struct Attempts<'a, 'sweep> {
    shift: &'a Shift<'sweep>,
    ticket: Ticket,
    slot: Slot,
    archived: Option<Archived>,
    looked_up: Option<Arc<Entry>>,
    backoff: Backoff,
    copies: u32,
    rounds: u32,
    changes: u32,
    slow_reads: u32,
    late_writes: u32,
    /// How long the premises and the pause took to read in the last attempt.
    last_wait: Option<Duration>,
    has_been_sent: bool,
    /// Those of its unit's parts that have been deleted.
    parts_deleted: HashSet<ByUid>,
    /// The failure of a request that may have deleted the object all the same.
    unconfirmed: Option<Outcome>,
}

/// Its large and rare parts are boxed, as every step under way would otherwise have room for all of them.
pub(crate) async fn carry_out(shift: &Shift<'_>, ticket: Ticket, slot: Slot) {
    let mut attempts = Attempts {
        shift,
        ticket,
        slot,
        archived: None,
        looked_up: None,
        backoff: Backoff::default(),
        copies: 0,
        rounds: 0,
        changes: 0,
        slow_reads: 0,
        late_writes: 0,
        last_wait: None,
        has_been_sent: false,
        parts_deleted: HashSet::new(),
        unconfirmed: None,
    };
    let ending = loop {
        if let Err(ending) = attempts.attempt().await {
            break ending;
        }
    };
    let ending = match ending {
        Ending::Vetoed(_) if attempts.unconfirmed.is_some() => {
            Box::pin(attempts.confirm()).await.map_or(ending, Ending::Settled)
        }
        other => other,
    };
    shift.with_ledger(|ledger| match (ending, attempts.unconfirmed) {
        (Ending::Settled(outcome), _) | (_, Some(outcome)) | (Ending::Vetoed(outcome), None) => {
            ledger.finish(ticket, outcome)
        }
        (Ending::PutBack, None) => ledger.put_back(ticket),
    });
}

impl Attempts<'_, '_> {
    /// `Ok` asks for another attempt. All waiting comes before the last checks, and those are made for every attempt.
    async fn attempt(&mut self) -> Result<(), Ending> {
        let shift = self.shift;
        let facts = &self.shift.facts;
        let needs_fresh_facts = !self.cleared()?.only_records();
        if needs_fresh_facts {
            self.while_cleared(facts.catch_up(&self.cleared()?)).await?;
        }
        if shift.breaker.has_given_up() {
            return Err(Ending::Settled(Fate::Failed.because("not tried, as the API server has stopped answering")));
        }
        if !self.archive().await? {
            self.while_cleared(facts.until_judged()).await?;
            return self.count_a_change();
        }
        let mut permit = self.while_cleared(shift.sweep.pacer.admit()).await?;
        self.check_the_brake().await?;
        let read_for = self.cleared()?;
        self.keep_volumes(&read_for).await?;
        if !needs_fresh_facts {
            return self.send(&read_for, &self.version_to_patch(&read_for), None, permit, false).await;
        }
        self.last_wait.inspect(|wait| facts.renew_before_waiting(&read_for, *wait));
        let began = Instant::now();
        let reading = Box::pin(facts.read_premises(&read_for));
        let mut was_held_up = false;
        let premises_as_of = match self.noting_a_hold_up(&mut permit, &mut was_held_up, reading).await {
            Err(Unread(_, ApiError::Stopped)) => return Err(Ending::PutBack),
            Err(Unread(query, error)) => return Err(self.failure(format!("cannot {query}"), &error)),
            Ok(Some(as_of)) => as_of,
            Ok(None) => {
                permit.give_back();
                return self.count_a_slow_read();
            }
        };
        // The premises may have been slow to come.
        self.check_the_brake().await?;
        self.last_wait = Some(began.elapsed());
        let step = self.cleared()?;
        match (facts.freshness(&step), self.version_to_write(&step)) {
            (Freshness::Fresh(lists_as_of), Some(version))
                if step.premises == read_for.premises && volumes_to_keep(&step).eq(volumes_to_keep(&read_for)) =>
            {
                let oldest_fact = lists_as_of.min(premises_as_of).min(shift.sweep.brake.known_as_of());
                self.send(&step, &version, Some(latest_to_send(oldest_fact)), permit, was_held_up).await
            }
            (freshness, _) => {
                permit.give_back();
                if freshness == Freshness::Stale { Ok(()) } else { self.count_a_change() }
            }
        }
    }

    async fn check_the_brake(&self) -> Result<(), Ending> {
        let checked = self.while_cleared(self.shift.sweep.brake.check()).await?;
        checked.map_err(|cause| Ending::Settled(Fate::Failed.because(cause)))
    }

    fn cleared(&self) -> Result<Step, Ending> {
        match self.shift.ledger.borrow().clearance(self.ticket, !self.has_been_sent) {
            Clearance::Vetoed(outcome) => Err(Ending::Vetoed(outcome)),
            Clearance::Go(step) if !self.shift.must_stop() => Ok(step),
            Clearance::Go(_) | Clearance::Later => Err(Ending::PutBack),
        }
    }

    async fn while_cleared<T>(&self, wait: impl Future<Output = T>) -> Result<T, Ending> {
        let mut wait = pin!(self.shift.unless_stopped(wait));
        loop {
            tokio::select! {
                biased;
                done = &mut wait => return done.ok_or(Ending::PutBack),
                () = self.shift.clearances_changed.notified() => drop(self.cleared()?),
            }
        }
    }

    /// False if the object has changed, and must be judged again first.
    async fn archive(&mut self) -> Result<bool, Ending> {
        let shift = self.shift;
        let step = self.cleared()?;
        let Some(archiver) = shift.archiver.as_ref().filter(|_| self.needs_archiving(&step)) else { return Ok(true) };
        let earlier = self.archived.take().filter(|archived| archived.is_of(&step.target));
        let is_a_new_copy = earlier.is_none();
        if self.rounds == MOST_ROUNDS || (is_a_new_copy && self.copies == MOST_COPIES) {
            return Err(Ending::Settled(Fate::Changed.because("it changes faster than it can be archived")));
        }

        match Box::pin(archiver.store(&step, earlier, &shift.facts.following, &shift.ledger, &self.slot)).await {
            Ok(archived) => {
                let has_seen_a_change = archived.has_seen_a_change;
                self.archived = Some(archived);
                self.copies += u32::from(is_a_new_copy);
                self.rounds += 1;
                if has_seen_a_change {
                    self.while_cleared(shift.facts.until_judged()).await?;
                }
            }
            Err(Unarchived::Stopped) => return Err(Ending::PutBack),
            Err(Unarchived::Failed(cause)) => {
                if self.slot.is_given_up() {
                    shift.note(self.ticket, Sign::FailedBehindAnObstruction);
                }
                return Err(Ending::Settled(Fate::Failed.because(cause)));
            }
            Err(Unarchived::Changed) => return Ok(false),
        }
        Ok(true)
    }

    async fn keep_volumes(&self, step: &Step) -> Result<(), Ending> {
        for (claim, kept) in step.all_that_goes().filter_map(|it| Some((it.object(), it.volume_to_keep.as_ref()?))) {
            match Box::pin(recycle_bin::keep(self.shift, claim, kept)).await {
                Ok(()) => {}
                Err(ApiError::Stopped) => return Err(Ending::PutBack),
                Err(error) => {
                    return Err(self.failure(
                        format!("cannot keep {}, so {} stays", kept.volume.object.short(), claim.short()),
                        &error,
                    ));
                }
            }
        }
        Ok(())
    }

    fn needs_archiving(&self, step: &Step) -> bool {
        self.shift.archiver.is_some()
            && step.patch().is_none()
            && !self.archived.as_ref().is_some_and(|it| it.covers(step, self.rounds))
    }

    /// The newest version that has the facts which were judged, or the one that was archived. Its precondition is safe
    /// either way.
    fn version_to_write(&self, step: &Step) -> Option<Arc<Entry>> {
        let stored = self.archived.as_ref().and_then(|archived| archived.version.as_ref());
        match step.patch() {
            Some(_) => Some(self.version_to_patch(step)),
            None => (!self.needs_archiving(step)).then(|| self.with_the_facts_of(&step.target.entry, stored)),
        }
    }

    /// After a conflict that has left the patch standing, it is the version that was then read.
    fn version_to_patch(&self, step: &Step) -> Arc<Entry> {
        self.looked_up.clone().unwrap_or_else(|| self.with_the_facts_of(&step.target.entry, None))
    }

    fn with_the_facts_of(&self, judged: &Arc<Entry>, stored: Option<&Arc<Entry>>) -> Arc<Entry> {
        let mirror = self.shift.facts.following.mirror();
        let newest = mirror.current(&judged.object.kind, judged.object.namespace(), &judged.object.name);
        stored.or(newest).filter(|version| version.has_the_facts_of(judged)).unwrap_or(judged).clone()
    }

    /// A unit's parts go one to an attempt, so that its premises are read before each.
    fn next_part(&self, step: &Step) -> Option<Arc<Entry>> {
        let part = step.takes_along.iter().find(|it| it.is_a_part && !self.parts_deleted.contains(it.planned.uid()))?;
        Some(self.with_the_facts_of(&part.planned.entry, None))
    }

    async fn noting_a_hold_up<T>(
        &self,
        permit: &mut Permit<'_>,
        was_held_up: &mut bool,
        work: impl Future<Output = T>,
    ) -> T {
        noting_if_slow(work, permit.patience(), || {
            *was_held_up = true;
            permit.stall();
            self.shift.note(self.ticket, Sign::HeldUp);
        })
        .await
    }

    async fn send(
        &mut self,
        step: &Step,
        version: &Entry,
        send_by: Option<Deadline>,
        mut permit: Permit<'_>,
        mut was_held_up: bool,
    ) -> Result<(), Ending> {
        let shift = self.shift;
        let following = &shift.facts.following;
        let part = self.next_part(step);
        let object = &*part.as_deref().unwrap_or(version).object.stored();
        let is_dry_run = shift.is_a_dry_run(step);
        if !is_dry_run {
            step.all_that_goes().for_each(|planned| following.mark_taken(&planned.entry));
            step.patch().inspect(|_| following.mark_stamped(&step.target.entry));
        }
        let sent = Instant::now();
        let request = async {
            match &step.action {
                Action::Patch(it) => patch::send(shift, it, object, is_dry_run, send_by).await,
                Action::Delete(propagation) => {
                    let resource = &following.mirror().snapshot.resource(&object.kind);
                    shift.sweep.cluster.delete(Delete { resource, object, propagation, is_dry_run, send_by }).await
                }
            }
        };
        let result = self.noting_a_hold_up(&mut permit, &mut was_held_up, Box::pin(request)).await;
        permit.finish(sent.into(), result.as_ref().err());
        self.has_been_sent = true;
        let written = match result {
            Ok(written) => written,
            Err(error) => return self.after_an_error(&error, step, was_held_up).await,
        };
        shift.breaker.note(false);
        shift.note(self.ticket, Sign::Answered { was_held_up });
        match part {
            // The next attempt reads the parts again.
            Some(_) if written == Written::Changed => return self.count_a_change(),
            Some(part) => {
                self.parts_deleted.insert(ByUid(part));
                self.late_writes = 0;
                return Ok(());
            }
            None => {}
        }
        Err(Ending::Settled(match written {
            Written::Changed => return Box::pin(self.after_a_conflict(step)).await,
            Written::AlreadyGone => Fate::Gone.into(),
            _ if is_dry_run => Fate::DryRun.into(),
            Written::Now if let Some(it) = step.patch() => {
                if let Some(notice) = it.new_notice() {
                    Box::pin(patch::create_event(shift, step.target.object(), notice)).await;
                }
                Fate::Done.into()
            }
            Written::Now => Fate::Deleted.into(),
            Written::Terminating => Fate::Terminating.into(),
            Written::Finalizing => {
                shift.note(self.ticket, Sign::Finalizing);
                Fate::Terminating.into()
            }
        }))
    }

    async fn after_an_error(&mut self, error: &ApiError, step: &Step, was_held_up: bool) -> Result<(), Ending> {
        let shift = self.shift;
        let what = step.cannot();
        match error {
            ApiError::Stopped => return Err(Ending::PutBack),
            ApiError::TooLate => {
                self.late_writes += 1;
                return if self.late_writes > MOST_LATE_WRITES { Err(self.failure(what, error)) } else { Ok(()) };
            }
            _ => {}
        }
        if error.may_have_happened() && !shift.is_a_dry_run(step) {
            shift.note(self.ticket, Sign::MayHaveHappened);
            self.unconfirmed = Some(Fate::Failed.because(format!("{what}: {error}")));
        }
        if error.is_webhook_failure() || (was_held_up && error.may_have_happened()) {
            shift.note(self.ticket, Sign::FailedBehindAnObstruction);
        } else if was_held_up {
            // A refusal is an answer too.
            shift.note(self.ticket, Sign::Answered { was_held_up });
        }
        let is_worth_it = shift.breaker.allows_retries() && shift.ledger.borrow().is_worth_a_retry(self.ticket);
        let Some(pause) = self.backoff.after(error).filter(|_| is_worth_it) else {
            return Err(self.failure(what, error));
        };
        tracing::debug!(?error, "retrying a step");
        match shift.unless_stopped(tokio::time::sleep(pause)).await {
            Some(()) => Ok(()),
            // The report must still name the webhook.
            None if error.is_webhook_failure() => Err(self.failure(what, error)),
            None => Err(Ending::PutBack),
        }
    }

    /// The precondition failed. After an attempt whose reply was lost, that may be the attempt's own doing.
    async fn after_a_conflict(&mut self, step: &Step) -> Result<(), Ending> {
        let object = step.target.object();
        self.archived = None;
        Err(Ending::Settled(match self.shift.facts.following.look_up(object).await {
            Err(ApiError::Stopped) => return Err(Ending::PutBack),
            Err(error) => {
                Fate::Changed.because(format!("it has changed since it was read, and cannot be read again: {error}"))
            }
            Ok(now) => match self.outcome_if_overtaken(step, now.as_ref()) {
                Some(outcome) => outcome,
                None => {
                    self.unconfirmed = None;
                    self.looked_up = now.map(Arc::new);
                    return self.count_a_change();
                }
            },
        }))
    }

    /// What became of the object after an attempt whose reply was lost. `None` while that attempt may yet delete it.
    async fn confirm(&self) -> Option<Outcome> {
        let step = self.shift.ledger.borrow().first_step(self.ticket).clone();
        let now = self.shift.facts.following.look_up(step.target.object()).await.ok()?;
        self.outcome_if_overtaken(&step, now.as_ref())
    }

    /// `now` is what has the object's name at present. `None` if the step can still be done.
    fn outcome_if_overtaken(&self, step: &Step, now: Option<&Entry>) -> Option<Outcome> {
        let object = step.target.object();
        Some(match now {
            None => Fate::Gone.into(),
            Some(now) if now.object.uid != object.uid => Fate::Changed.because("it was replaced"),
            Some(now) if let Some(patch) = step.patch() => {
                patch.is_overtaken(object.stamps(), now.object.stamps()).then_some(Dropped::Restamped)?.into()
            }
            Some(now) if !now.object.terminating => return None,
            Some(_) if self.unconfirmed.is_none() => Fate::Changed.because("another client is deleting it"),
            Some(_) => {
                // Whether a finalizer holds it is not known.
                self.shift.note(self.ticket, Sign::Finalizing);
                Fate::Terminating.into()
            }
        })
    }

    fn count_a_change(&mut self) -> Result<(), Ending> {
        self.changes += 1;
        match self.changes > MOST_CHANGES {
            true => Err(Ending::Settled(
                Fate::Changed.because("it, or something that its verdict rests on, keeps changing"),
            )),
            false => Ok(()),
        }
    }

    fn count_a_slow_read(&mut self) -> Result<(), Ending> {
        self.slow_reads += 1;
        match self.slow_reads > MOST_SLOW_READS {
            true => Err(Ending::Settled(Fate::Failed.because(
                "kube-gc could not confirm that its owners and Namespace are unchanged, as the server is too slow",
            ))),
            false => Ok(()),
        }
    }

    fn failure(&self, what: String, error: &ApiError) -> Ending {
        self.shift.breaker.note(error.is_outage());
        Ending::Settled(Fate::Failed.because(format!("{what}: {error}")))
    }
}

fn volumes_to_keep(step: &Step) -> impl Iterator<Item = &str> {
    step.all_that_goes().filter_map(|planned| Some(&*planned.volume_to_keep.as_ref()?.volume.object.uid))
}
