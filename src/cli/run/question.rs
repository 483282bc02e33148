//! The two ways in which a run is refused before it touches anything: `--abort-above`, and the question.

use super::args::Args;
use crate::cli::stopping::Stop;
use crate::cli::terminal;
use crate::object::Origin;
use crate::plan::Plan;
use crate::printable::Printable;
use crate::report::{Format, Report, count};

/// The requests that a person is asked about.
#[derive(Clone, Copy)]
pub struct Work {
    pub deletes: usize,
    pub new_notices: usize,
    /// Withdrawals, repairs, and the stamps of `unusedFor`.
    pub other_stamps: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Refusal {
    TooMany { planned: usize, most: usize },
    Declined,
}

impl Work {
    pub fn requests(self) -> usize {
        self.deletes + self.new_notices + self.other_stamps
    }
}

impl Args {
    /// `question` is `None` when nobody is to be asked.
    pub(super) async fn refusal(
        &self,
        plan: &Plan<'_>,
        origin: &Origin,
        question: Option<Work>,
        stop: &Stop,
    ) -> Option<Refusal> {
        let planned = plan.verdicts().filter(|(_, verdict)| verdict.deletes()).count();
        if let Some(most) = self.limits.abort_above.filter(|most| planned > *most) {
            return Some(Refusal::TooMany { planned, most });
        }
        let question = self.question(question?, planned, origin.context.as_deref().unwrap_or("this cluster"));
        let shown = Report::of_plan(plan, origin).write(Format::Text, self.output.all, &mut anstream::stderr());
        let agreed = shown.is_ok() && stop.token.run_until_cancelled(terminal::ask(&question)).await == Some(true);
        (!agreed).then_some(Refusal::Declined)
    }

    fn question(&self, work: Work, planned: usize, cluster: &str) -> String {
        let (cluster, objects) = (Printable(cluster), |number| count(number, "object", "objects"));
        let deleted = match self.limits.max_deletions.is_some() || self.limits.only.is_some() {
            true => format!("{} of these {planned}, and what goes with them,", work.deletes),
            false => objects(planned),
        };
        let stamps = match (work.new_notices, work.other_stamps) {
            (0, 0) => return format!("\nDelete {deleted} from {cluster}?"),
            (new, 0) => format!("give notice on {}", objects(new)),
            (0, other) => format!("update kube-gc's stamps on {}", objects(other)),
            (new, other) => format!("give notice on {}, and update the stamps on {other}", objects(new)),
        };
        match work.deletes {
            0 => format!("\nIn {cluster}, delete nothing yet, and {stamps}?"),
            _ => format!("\nDelete {deleted} from {cluster}, and {stamps}?"),
        }
    }
}

impl Refusal {
    pub fn message(self) -> String {
        match self {
            Self::TooMany { planned, most } => format!(
                "the plan deletes {planned} objects, more than --abort-above {most}; nothing was deleted. Check the plan, then raise the limit"
            ),
            Self::Declined => "not confirmed; nothing was deleted".into(),
        }
    }
}
