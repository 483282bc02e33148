//! The order of a run's writes: withdraw notices, delete, tell the targets, and only then give notices.

use std::collections::BTreeMap;
use std::time::Instant;

use crate::cli::monitoring::{TIME_TO_REPORT, warn_if};
use crate::cli::terminal::screen;
use crate::cluster::ApiError;
use crate::notify::{News, Notifier};
use crate::object::{Object, Time};
use crate::plan::Plan;
use crate::plan::schedule::{StampSchedule, StampStep};
use crate::printable::Printable;
use crate::report::{count, events};
use crate::sweep::{DryRun, Ledger, NoticeEvent, Reading, StampFate, Stamper, Sweep, Swept};

/// The deletes' share of the time up to `--deadline`, when there are stamps to write. A backlog of deletes must not put
/// those off in every run.
const SHARE_FOR_DELETES: f64 = 0.75;

pub struct Phases<'a> {
    pub sweep: Sweep<'a>,
    pub plan: &'a Plan<'a>,
    pub notifier: Option<&'a Notifier>,
    pub creates_events: bool,
    pub waits: bool,
    pub deadline: Option<Instant>,
}

impl Phases<'_> {
    pub async fn run(&self, reading: Reading, ledger: Ledger, stamps: StampSchedule) -> Swept {
        let mut swept = Swept::default();
        let snapshot = self.plan.snapshot();
        let event = |object: &Object, time: Time| events::of_notice(self.plan, object, time, jiff::Timestamp::now());
        let stamper = Stamper::new(&self.sweep, snapshot, self.creates_events.then_some(&event as NoticeEvent));
        let unreviewed = StampFate::Deferred.because("it is not in the saved plan");
        stamps.unreviewed.iter().for_each(|step| swept.stamped.record(step, unreviewed.clone()));

        stamper.carry_out(&stamps.upkeep, &mut swept.stamped).await;
        self.delete(reading, ledger, !(stamps.notices.is_empty() && stamps.newly_unused.is_empty()), &mut swept).await;
        self.record_the_run(&swept).await;
        let warned = match self.notifier {
            Some(notifier) => self.tell(notifier, stamps.notices, &stamper, &mut swept).await,
            None => stamps.notices,
        };
        stamper.carry_out(&warned, &mut swept.stamped).await;
        stamper.carry_out(&stamps.newly_unused, &mut swept.stamped).await;
        if self.waits {
            self.sweep.wait_until_gone(snapshot, &mut swept).await;
        }
        swept
    }

    async fn delete(&self, reading: Reading, ledger: Ledger, leaves_time: bool, swept: &mut Swept) {
        let stop = self.sweep.stop.child_token();
        if let Some(deadline) = self.deadline.filter(|_| leaves_time) {
            let stop = stop.clone();
            let share = deadline.saturating_duration_since(Instant::now()).mul_f64(SHARE_FOR_DELETES);
            tokio::spawn(async move {
                tokio::time::sleep(share).await;
                stop.cancel();
            });
        }
        Sweep { stop: &stop, ..self.sweep }.delete(reading, ledger, swept).await;
    }

    /// Without this list, `restore --run` still finds the copies that this run wrote.
    async fn record_the_run(&self, swept: &Swept) {
        let Some(archive) = self.sweep.archive else { return };
        let objects = self.plan.verdicts().map(|(id, _)| self.plan.snapshot().object(id));
        let deleted = objects.filter(|object| swept.outcomes.of(object).is_some_and(|outcome| outcome.fate.removed()));
        let recorded = match tokio::time::timeout(TIME_TO_REPORT, archive.record_run(self.sweep.run, deleted)).await {
            Ok(recorded) => recorded.map_err(|error| error.to_string()),
            Err(_) => Err("it takes too long".into()),
        };
        warn_if("store the list of what this run deleted", recorded);
    }

    /// Gives the steps whose warning has been delivered, and settles the others.
    async fn tell(
        &self,
        notifier: &Notifier,
        steps: Vec<StampStep>,
        stamper: &Stamper<'_>,
        swept: &mut Swept,
    ) -> Vec<StampStep> {
        let mut steps = stamper.those_permitted(steps, &mut swept.stamped).await;
        // A run that is stopping will stamp nothing, so it announces nothing.
        if self.sweep.stop.is_cancelled() {
            let put_off = StampFate::Deferred.because(ApiError::Stopped.to_string());
            steps.drain(..).for_each(|step| swept.stamped.record(&step, put_off.clone()));
        }
        let news = News {
            plan: self.plan,
            run: self.sweep.run,
            is_archived: self.sweep.archive.is_some(),
            swept,
            notices: &steps,
            now: self.sweep.cluster.time_for_a_stamp(),
        };
        let delivery = match self.sweep.dry_run {
            DryRun::None => notifier.tell(&news, self.sweep.stop).await,
            DryRun::Client | DryRun::Server => notifier.rehearse(),
        };
        let obstacles: Vec<_> = steps.iter().map(|step| delivery.why_not_warned(&news, step)).collect();
        swept.undelivered = delivery.failures().collect();
        let mut obstacles = obstacles.into_iter();
        let mut unwarned = BTreeMap::<_, usize>::new();
        steps.retain(|step| {
            let Some(why) = obstacles.next().flatten() else { return true };
            swept.stamped.record(step, StampFate::Failed.because(why.clone()));
            *unwarned.entry(why).or_default() += 1;
            false
        });
        // On a shared screen, the report lists these.
        for (why, objects) in unwarned.into_iter().filter(|_| !screen::is_shared()) {
            tracing::warn!("gave no notice on {}: {}", count(objects, "object", "objects"), Printable(&why));
        }
        steps
    }
}
