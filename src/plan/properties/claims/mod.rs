//! The properties themselves.

mod cascade;
mod failed_reads;
mod lean;
mod notices;
mod stability;
mod times;
mod unused;
mod users;
mod vetoes;
