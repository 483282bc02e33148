//! What a run tells others between its deletes and its new notices: the archive, and the targets of `--notify`.

use std::collections::BTreeMap;

use crate::archive::{DeletedObject, VerdictRecord};
use crate::cli::monitoring::{TIME_TO_REPORT, warn_if};
use crate::cli::terminal::screen;
use crate::notify::{News, Notifier};
use crate::object::Object;
use crate::plan::Plan;
use crate::plan::schedule::NewNotice;
use crate::printable::Printable;
use crate::report::{count, wording};
use crate::sweep::{DryRun, Sweep, Swept, Told};

pub struct Teller<'a> {
    pub sweep: &'a Sweep<'a>,
    pub plan: &'a Plan<'a>,
    pub notifier: Option<&'a Notifier>,
}

impl Teller<'_> {
    pub async fn tell(&self, swept: &Swept, notices: &[NewNotice]) -> Told {
        self.record_the_run(swept).await;
        let Some(notifier) = self.notifier else { return Told::default() };
        let news = News {
            plan: self.plan,
            run: self.sweep.run,
            archive: self.sweep.archive,
            swept,
            notices,
            now: self.sweep.cluster.time_for_a_stamp(),
        };
        let brake = self.sweep.brake;
        let told = match self.sweep.dry_run {
            DryRun::None => {
                let telling = async {
                    match brake.check().await {
                        Ok(()) if brake.paused.is_cancelled() => Told::default(),
                        Ok(()) => notifier.tell(&news, self.sweep.stop).await,
                        Err(cause) => Told {
                            obstacles: vec![Some(cause.as_str().into()); notices.len()],
                            undelivered: vec![cause],
                        },
                    }
                };
                // The stamps are then deferred.
                brake.paused.run_until_cancelled(telling).await.unwrap_or_default()
            }
            DryRun::Client | DryRun::Server => notifier.rehearse(&news),
        };

        let mut unwarned = BTreeMap::<_, usize>::new();
        told.obstacles.iter().flatten().for_each(|why| *unwarned.entry(why).or_default() += 1);
        // On a shared screen, the report lists these.
        for (why, objects) in unwarned.into_iter().filter(|_| !screen::is_shared()) {
            tracing::warn!("gave no notice on {}: {}", count(objects, "object", "objects"), Printable(why));
        }
        told
    }

    /// Without this list, the run counts as killed.
    async fn record_the_run(&self, swept: &Swept) {
        let went = |object: &Object| swept.outcomes.of(object).is_some_and(|outcome| outcome.fate.removed());
        let recorded = tokio::time::timeout(TIME_TO_REPORT, self.record(&went, true)).await;
        warn_if("store the list of what this run deleted", recorded.unwrap_or(Err("it takes too long".into())));
    }

    /// Before the first delete, so that `history` and `restore` know of a run that is killed.
    pub async fn record_the_plan(&self) -> Result<(), String> {
        self.sweep.stop.run_until_cancelled(self.record(&|_| true, false)).await.unwrap_or(Ok(()))
    }

    async fn record(&self, is_listed: &dyn Fn(&Object) -> bool, has_ended: bool) -> Result<(), String> {
        let plan = self.plan;
        let planned = || plan.verdicts().filter(|(_, verdict)| verdict.deletes());
        let Some(archive) = self.sweep.archive.filter(|_| planned().next().is_some()) else { return Ok(()) };
        let objects = planned().filter(|(id, _)| is_listed(plan.snapshot().object(*id))).map(|(id, verdict)| {
            let rule = &plan.policies().collect[verdict.rule()];
            let in_words = || VerdictRecord {
                reason: verdict.reason().to_string(),
                rule: rule.name.clone(),
                message: wording::verdict(plan, id, verdict),
            };
            DeletedObject::of(plan.snapshot().object(id), (!rule.archive).then(in_words))
        });
        archive.record_run(self.sweep.run, objects.collect(), has_ended).await.map_err(|error| error.to_string())
    }
}
