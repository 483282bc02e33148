//! The properties themselves.

mod cascade;
mod failed_reads;
mod lean;
mod notices;
mod stability;
mod times;
mod users;
mod vetoes;
