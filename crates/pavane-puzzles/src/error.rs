//! Errors: the library's own, with the line at fault where there is one.

use pavane::Stop;
pub use pavane::input::ReadError as Error;

/// A result whose error says why a puzzle could not be read or built.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job that works within limits has no result.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The puzzle is at fault.
    #[error("the puzzle cannot be used")]
    Invalid(#[from] Error),
    /// A limit or an interrupt ended the job.
    #[error("the puzzle was left unfinished")]
    Stopped(#[from] Stop),
}

impl Failure {
    /// Sets a fault of the puzzle, outside, apart from a stop, inside.
    pub fn split<T>(result: Result<T, Self>) -> Result<Result<T, Stop>> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Self::Invalid(error)) => Err(error),
            Err(Self::Stopped(stop)) => Ok(Err(stop)),
        }
    }
}

pub(crate) trait Blame {
    /// Blames a line, unless one is blamed already.
    fn on_line(self, line: usize) -> Self;
}

impl Blame for Error {
    fn on_line(self, line: usize) -> Self {
        let mut placed = self;
        placed.line.get_or_insert(line);
        placed
    }
}

impl<T> Blame for Result<T> {
    fn on_line(self, line: usize) -> Self {
        self.map_err(|error| error.on_line(line))
    }
}

/// Returns an [`Error`] with a formatted cause.
macro_rules! bail {
    ($($cause:tt)*) => { return Err($crate::Error::new(format!($($cause)*)).into()) };
}
pub(crate) use bail;
