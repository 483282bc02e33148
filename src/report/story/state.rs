//! The section "State": whether the object has finished, and when.

use crate::object::{Object, RunState};
use crate::plan::Plan;
use crate::policy::Nature;
use crate::report::wording;

pub fn describe(plan: &Plan, object: &Object) -> String {
    let now = plan.snapshot().now;
    let created = object.created.map_or(String::new(), |created| format!("; created {} ago", now.since(created)));
    match &object.state {
        RunState::NotARun | RunState::Unfinished if let Some(release) = object.release() => {
            let deployed =
                release.last_deploy.map(|time| format!(", made {} ago", now.since(time))).unwrap_or_default();
            format!("a Helm release at revision {}{deployed}{created}", release.revision)
        }
        RunState::Finished(end) => {
            let field = plan.policies().lifecycles.finish_source(object, end.clock);
            format!(
                "{} {} ago, at {}, going by {}",
                end.outcome.as_a_verb(),
                now.since(end.at),
                end.at,
                field.unwrap_or(end.clock.to_string())
            )
        }
        RunState::Untimed(outcome) => format!("{}{created}", outcome.lacks_a_time()),
        RunState::Unfinished => format!("has not finished{created}"),
        RunState::NotARun
            if object.kind.is_custom()
                && plan.policies().lifecycles.nature_in(&object.kind, object.namespace()) == Nature::Other =>
        {
            format!("kube-gc cannot tell whether this kind finishes, as it has no lifecycle{created}")
        }
        RunState::NotARun => format!("its kind never finishes{created}"),
        RunState::Unknown(why) => {
            format!("unknown: {}", wording::doubt(plan, &plan.snapshot().doubt_about_state(object, why)))
        }
    }
}
