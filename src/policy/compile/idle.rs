//! Checks that `unusedFor` and the sources of `ttlAfter` suit a rule's kinds.

use super::Setting;
use crate::object::{KindName, known};
use crate::policy::time_source::TimeSource;
use crate::policy::{Ignorable, Limit, Trigger};
use crate::yaml::Position;

impl Setting<'_, '_> {
    pub(super) fn check_idle_trigger(
        &mut self,
        trigger: &Trigger,
        kinds: &[KindName],
        ignored: &[Ignorable],
        at: Position,
    ) {
        if trigger.is_unused_for() && ignored.contains(&Ignorable::InUse) {
            self.notes.add(at, "unusedFor takes only what is not in use; remove InUse from ignoreGuards");
        }
        for kind in kinds {
            if trigger.is_unused_for() && !self.can_tell_what_uses(kind) {
                let message = format!(
                    "kube-gc cannot tell what uses a {kind}, so unusedFor would take every one; \
                     say what refers to it under spec.references, or use ttlAfter"
                );
                self.notes.add(at, message);
            }
            for mistake in trigger.time_sources().iter().filter_map(|source| misfit(source, kind)) {
                self.notes.add(at, mistake);
            }
        }
    }

    fn can_tell_what_uses(&self, kind: &KindName) -> bool {
        let serves_the_rule = |limit: &Limit| !limit.is_set() || *limit == self.scope.limit;
        self.references
            .holding(kind.guess())
            .any(|it| !it.reading.is_of_a_script() && it.limits.iter().any(serves_the_rule))
    }
}

fn misfit(source: &TimeSource, name: &KindName) -> Option<String> {
    let kind = name.guess();
    match source {
        TimeSource::LastDeploy if !kind.is(known::NAMESPACE) && !kind.is(known::RELEASE) => {
            Some(format!("only a Namespace and a Release.helm.sh have a lastDeploy; give {name} a rule of its own"))
        }
        // No object has a time at the top level, so this is a misspelt word.
        TimeSource::Field(keys) if keys.len() == 1 && !kind.is_custom() && kind.name() != "Event" => Some(format!(
            "a {name} has no time at {source}; write creation, lastDeploy, condition:TYPE, annotation:KEY, label:KEY \
             or a path like status.completionTime"
        )),
        _ if source.reads_body() && (kind.is(known::SECRET) || kind.is(known::RELEASE)) => {
            Some(format!("kube-gc reads only the metadata of a {name}, and {source} is not in that"))
        }
        _ => None,
    }
}
