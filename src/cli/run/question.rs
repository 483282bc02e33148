//! The two ways in which a run is refused before it touches anything: `--abort-above`, and the question.

use super::args::Args;
use crate::cli::exit::{Exit, Failure};
use crate::cli::stopping::Stop;
use crate::cli::terminal::{self, screen};
use crate::object::Origin;
use crate::plan::Plan;
use crate::printable::Printable;
use crate::report::{Report, count, grouped, question};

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
        let text = self.question(question?, plan, planned, origin.context.as_deref().unwrap_or("this cluster"));
        let fits = |page: &[u8]| screen::fits(&[page, terminal::prompt(&text).as_bytes()].concat());
        let report = Report::of_plan(plan, origin);
        let shown = terminal::show(|out| question::write_page(&report, self.output.all, &fits, out));
        let agreed = shown.is_ok() && terminal::ask(&text, &stop.token).await;
        (!agreed).then_some(Refusal::Declined)
    }

    fn question(&self, work: Work, plan: &Plan, planned: usize, cluster: &str) -> String {
        let cluster = Printable(cluster);
        let objects = |number| count(number, "object", "objects");
        let all = Printable(&question::what_goes(plan)).to_string();
        let delete = match self.limits.max_deletions.is_some() || self.limits.only.is_some() {
            true => format!(
                "The plan has {all}.\nDelete {} of these {}, and what goes with them,",
                grouped(work.deletes),
                grouped(planned)
            ),
            false => format!("Delete {all}"),
        };
        let stamps = match (work.new_notices, work.other_stamps) {
            (0, 0) => return format!("\n{delete} from {cluster}?"),
            (new, 0) => format!("give notice on {}", objects(new)),
            (0, other) => format!("update kube-gc's stamps on {}", objects(other)),
            (new, other) => format!("give notice on {}, and update the stamps on {other}", objects(new)),
        };
        match work.deletes {
            0 => format!("\nIn {cluster}, delete nothing yet, and {stamps}?"),
            _ => format!("\n{delete} from {cluster}, and {stamps}?"),
        }
    }
}

impl Refusal {
    /// Says that nothing was deleted, and gives the exit code.
    pub fn tell(self) -> Exit {
        match self {
            Self::TooMany { planned, most } => terminal::report(Failure::new(
                Exit::Refused,
                format!(
                    "the plan deletes {planned} objects, more than --abort-above {most}; nothing was deleted. Check the plan, then raise the limit"
                ),
            )),
            Self::Declined => terminal::declined("Nothing was deleted."),
        }
    }
}
