//! Exit codes, and the errors that end a command.

use std::process::ExitCode;

use crate::archive::ArchiveError;
use crate::cluster::LoginError;
use crate::policy::Problems;
use crate::printable::Printable;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Exit {
    Done = 0,
    Partial = 1,
    BadInput = 2,
    Unreachable = 3,
    Refused = 4,
    Interrupted = 130,
    Terminated = 143,
}

pub struct Failure {
    pub exit: Exit,
    /// Ready to print: users' text in them is already harmless.
    pub messages: Vec<String>,
}

impl Exit {
    pub fn partial_if(partial: bool) -> Self {
        if partial { Self::Partial } else { Self::Done }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

impl Failure {
    pub fn new(exit: Exit, message: impl ToString) -> Self {
        Self { exit, messages: vec![Printable(&message.to_string()).to_string()] }
    }

    pub fn bad_input(message: impl ToString) -> Self {
        Self::new(Exit::BadInput, message)
    }

    pub fn partial(message: impl ToString) -> Self {
        Self::new(Exit::Partial, message)
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self { exit: Exit::BadInput, messages: problems.into_sorted().iter().map(ToString::to_string).collect() }
    }
}

impl From<ArchiveError> for Failure {
    fn from(error: ArchiveError) -> Self {
        Self::new(if matches!(error, ArchiveError::Locked { .. }) { Exit::BadInput } else { Exit::Partial }, error)
    }
}

impl From<LoginError> for Failure {
    fn from(error: LoginError) -> Self {
        let exit = match error {
            LoginError::Unreadable { .. } | LoginError::NoContext { .. } => Exit::BadInput,
            LoginError::NoCluster | LoginError::Credentials { .. } => Exit::Unreachable,
        };
        Self::new(exit, error)
    }
}
