//! The properties themselves.

mod cascade;
mod failed_reads;
mod histories;
mod lean;
mod limits;
mod marks_and_times;
mod notices;
mod releases;
mod stability;
mod times;
mod unused;
mod users;
mod vetoes;
