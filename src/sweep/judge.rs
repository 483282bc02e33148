//! Plans again whenever the cluster has changed, with the planner that made the first plan.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::observe::Following;
use crate::plan::reads;
use crate::plan::schedule::{Revision, Schedule, Wording};
use crate::policy::PolicySet;
use crate::snapshot::{Read, Snapshot};

/// Between two plans. It is also as long as the last one took, up to `LONGEST_REST`, to leave the processor to others.
const SHORTEST_REST: Duration = Duration::from_millis(50);
const LONGEST_REST: Duration = Duration::from_millis(500);
/// With plans this slow, the changes that arrive during one are nearly too old to act on by the end of the next.
const TOO_SLOW: Duration = Duration::from_secs(2);

enum Judgement {
    /// A change has brought up something that has not been read.
    Needs(Vec<Read>),
    Made(Revision),
}

/// Hands over each revision before the changes behind it count as judged. It ends only if planning has failed.
pub(crate) async fn keep_judging(
    following: &Following<'_>,
    policies: &Arc<PolicySet>,
    first: &Arc<Schedule>,
    wording: Wording,
    revise: impl Fn(Revision),
) {
    let mut has_warned = false;
    loop {
        while following.mirror().judged_as_of().is_none() {
            following.news().await;
        }
        let started = Instant::now();
        let (snapshot, generation) = following.to_judge();
        let policies = policies.clone();
        let first = first.clone();
        // On another thread, so that deletes and watches go on meanwhile.
        match tokio::task::spawn_blocking(move || judge(&snapshot, &policies, &first, wording)).await {
            Ok(Judgement::Needs(reads)) => {
                if following.extend(reads).await.is_none() {
                    // The run is stopping, and sends nothing more.
                    std::future::pending().await
                }
            }
            Ok(Judgement::Made(revision)) => {
                tracing::debug!(took = ?started.elapsed(), "the cluster has changed; planned again");
                if started.elapsed() > TOO_SLOW && !std::mem::replace(&mut has_warned, true) {
                    tracing::warn!(
                        "planning again after a change took {:.1?}, so deletes are slow where objects keep changing; \
                         give kube-gc more processor time, or narrow the run with -n",
                        started.elapsed()
                    );
                }
                revise(revision);
                following.judged_up_to(generation);
                sleep(started.elapsed().clamp(SHORTEST_REST, LONGEST_REST)).await;
            }
            Err(_) => return,
        }
    }
}

fn judge(snapshot: &Snapshot, policies: &PolicySet, first: &Schedule, wording: Wording) -> Judgement {
    // What has only now become due waits for the next run, so nothing is read for it.
    let planned: HashSet<_> =
        first.steps.iter().flat_map(|step| step.all_that_goes().chain([&step.target])).map(|it| it.uid()).collect();
    match reads::plan_if_ready(snapshot, policies, &|object| planned.contains(&*object.uid)) {
        Ok(plan) => Judgement::Made(Revision::of(&plan, first, wording)),
        Err(reads) => Judgement::Needs(reads),
    }
}
