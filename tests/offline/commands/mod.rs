//! Each command's own behaviour: what it prints, and how it exits.

mod builtin;
mod compare;
mod formats;
mod init;
mod policy_tests;
mod screen;
mod terminal;
mod usage;
mod validate;
mod why;
mod why_advice;
mod why_layout;
