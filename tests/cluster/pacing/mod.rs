//! How fast a run goes, when it yields, and how it stops.

mod ceilings;
mod fairness;
mod load;
mod progress;
mod stopping;
mod yielding;
