//! The planner: what may go, why, and in which order. It is pure: no I/O, no async, no clock.
//!
//! # How a plan is made
//!
//! [`Plan::make`] takes a snapshot of the cluster and the policies, and gives a [`Verdict`] to each object that a collect
//! rule matches or that goes along with one. `solve/mod.rs` has these steps, in this order:
//!
//! 1. **Facts** (`facts/`): who owns, uses and mentions whom, and what the preserve rules keep.
//! 2. **Forecast**, only if a rule has `notice`: steps 1, 3 and 4 are first done as if every notice had run out. What
//!    would go then gets its notice, and until that has run out it stays, and holds its owners. A threshold gives no notice.
//! 3. **Timers** (`triggers/`): each rule says when the object is due. The highest priority decides, and then the latest
//!    time. If that time has come, every guard is asked (`guards/`), and the first that objects is the reason.
//! 4. **Leaving users**: an object that only its users held is judged again once they are known to go. A Secret is
//!    `InUse` by a pod in step 3; that pod is due too; so the Secret goes, after the pod.
//! 5. **Thresholds**: while too many objects are left, the oldest is put to the same guards. Then step 4 again.
//!
//! Whenever an object is taken, all that Kubernetes would remove with it gets the verdict `WithOwner` (`facts/removal.rs`).
//! The result is a [`Plan`], which never changes. `explain/` puts questions to it, and `schedule/` turns it into requests.
//!
//! A first plan keeps what it would delete, as `Undetermined`, because the reads that could object have not been made.
//! `reads/` asks for those, and the plan is made again until it asks for no more. `needs/` says what each rule must read.
//!
//! # Why it ends
//!
//! Steps 3 and 5 look at each object a fixed number of times. Step 4 repeats only while a round takes something, and
//! nothing that is taken is given back. Every walk over owners visits an object once, so cycles end. No read is asked for twice.
//!
//! # What always holds
//!
//! - **No deletion without the guards.** A verdict to delete can be built only from a `Cleared`, and only `guards/mod.rs`
//!   makes one: after it has asked every guard that the rule heeds.
//! - **What must stay holds all that could take it along.** A guard puts a *pin* on such an object, and one rule carries
//!   each pin up to its owners, its Helm release and its Namespace (`guards/pins.rs`), where it is the reason `Cascade`.
//! - **A keep mark is checked in `guards/keep_mark.rs`**: on the object, its Namespace, a claim's volume, the Jobs or other
//!   work that own it, and the owners that the rule links it to. But for those last, the same check is the pin.
//!   No rule can ignore it, and only `maxDelay` ends one, after a notice.
//! - **What is not known keeps.** A read that failed or was not made is a `Doubt`, and a doubt is a guard like any other.
//!   A threshold counts what is in doubt as gone, so that a failed read never costs a newer object.
//! - **A date that was announced holds** (`guards/promised.rs`), and what shows a last use is recorded before it is deleted.
//! - **A hypothetical is the same algorithm** under other [`Assumptions`]. Only a plan with none is carried out.
//! - **Order does not matter.** Objects and rules are sorted by name before anything is decided.
//!
//! `properties/` tests these on generated clusters, against an oracle that shares no code with the planner.

mod assumptions;
mod explain;
mod facts;
pub mod guards;
pub mod lean;
pub mod needs;
#[cfg(test)]
mod properties;
pub mod reads;
mod result;
pub mod schedule;
mod solve;
pub mod triggers;
mod verdict;
mod verdicts;

pub use assumptions::{Amendment, Assumptions, Waits};
pub use explain::{
    Effect, Notice, Patch, Remark, Reservation, Stamping, UnmetLink, UnusedStamping, Whereabouts, is_for_the_bin,
};
pub use facts::{Ownership, Stray, Unit, path_of_mention};
pub use guards::{Guard, Hold};
pub use result::{Count, Plan};
pub use triggers::Timing;
pub use verdict::{Age, Decision, LivingOwner, Reason, Verdict, WhyDeleted, WhyKept};
