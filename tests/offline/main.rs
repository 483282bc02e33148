//! Everything that needs no cluster, through the real binary.

mod architecture;
mod commands;
mod decisions;
mod documentation;
mod harness;
mod input;
mod shipped;
mod survey;
