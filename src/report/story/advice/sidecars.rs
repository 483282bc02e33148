//! A Job never finishes while a sidecar of its pod runs on, so waiting does not help.

use super::super::case::Case;
use crate::object::{RunState, known};
use crate::report::notices::shell_word;

/// For such a Job, and for its pod.
pub fn advice(case: &Case) -> Option<Vec<String>> {
    let plan = case.plan;
    let snapshot = plan.snapshot();
    let is_an_open_job =
        |id: &_| snapshot.object(*id).kind.is(known::JOB) && snapshot.object(*id).state == RunState::Unfinished;
    let job = [case.id].into_iter().chain(plan.owners(case.id)).find(is_an_open_job)?;
    let namespace = case.object.namespace()?;
    let mut pods = snapshot
        .inside(namespace)
        .filter(|pod| (job == case.id || *pod == case.id) && plan.owners(*pod).any(|owner| owner == job));
    let (pod, container) =
        pods.find_map(|pod| Some((pod, snapshot.object(pod).usage.lingering_container.as_ref()?)))?;
    let name = shell_word(&snapshot.object(job).name);
    Some(vec![
        format!(
            "a container of {} has exited, and {container} runs on. If that is a sidecar, {} never finishes, and deleting only the pod runs the work again",
            case.name(pod),
            case.name(job)
        ),
        format!("if its work is done, delete the Job by hand: kubectl delete job {name} -n {namespace}"),
        format!(
            "for later Jobs, make {container} a native sidecar (an init container with restartPolicy: Always), or give the Job activeDeadlineSeconds"
        ),
    ])
}
