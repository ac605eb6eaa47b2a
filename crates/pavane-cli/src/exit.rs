//! Exit codes, and the messages that go with them.

use std::io;

use pavane::Stop;

use crate::output::note;
use crate::stopping::exit_code;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Exit {
    Done = 0,
    /// Proved that there is no solution, or that a claimed one is wrong.
    NoSolution = 1,
    BadInput = 2,
    Limit = exit_code(Stop::TimeLimit),
    Interrupted = exit_code(Stop::Interrupted),
}

impl From<Stop> for Exit {
    fn from(stop: Stop) -> Self {
        if stop == Stop::Interrupted { Self::Interrupted } else { Self::Limit }
    }
}

impl Exit {
    /// Says that the search was cut short, and what that means for the output.
    pub fn stopped(stop: Stop, consequence: &str) -> Self {
        note(format_args!("{stop}: {consequence}"));
        stop.into()
    }

    /// Reports an error that ended a command. A closed pipe is none.
    pub fn from_error(error: &anyhow::Error) -> Self {
        if let Some(&stop) = error.downcast_ref::<Stop>() {
            return Self::stopped(stop, "the answer is not known");
        }
        let is_caused_by = |kind| {
            error
                .chain()
                .filter_map(|cause| cause.downcast_ref::<io::Error>())
                .any(|cause| cause.kind() == kind)
        };
        if is_caused_by(io::ErrorKind::BrokenPipe) {
            return Self::Done;
        }
        let mut message = error.to_string();
        for cause in error.chain().skip(1).map(ToString::to_string) {
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        note(format_args!("error: {message}"));
        if is_caused_by(io::ErrorKind::OutOfMemory) { Self::Limit } else { Self::BadInput }
    }
}
