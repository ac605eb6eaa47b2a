//! Errors: the library's own, with the line at fault where there is one.

pub use pavane::input::ReadError as Error;

/// A result whose error says why a puzzle could not be read or built.
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) trait Blame {
    /// Blames a line, unless one is blamed already.
    fn on_line(self, line: usize) -> Self;
}

impl Blame for Error {
    fn on_line(self, line: usize) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }
}

impl<T> Blame for Result<T> {
    fn on_line(self, line: usize) -> Self {
        self.map_err(|error| error.on_line(line))
    }
}

/// Returns an [`Error`] with a formatted cause.
macro_rules! bail {
    ($($cause:tt)*) => { return Err($crate::Error::new(format!($($cause)*))) };
}
pub(crate) use bail;
