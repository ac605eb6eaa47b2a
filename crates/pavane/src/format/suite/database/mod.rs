//! coverage.py's data file, which is an SQLite database.

#[cfg(feature = "sqlite")]
mod tables;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::input::ReadError;
use crate::{Problem, Settings};

const SIGNATURE: &[u8; 16] = b"SQLite format 3\0";

pub(in crate::format) fn is_database(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// A pipe is not looked at, since that would use up its bytes.
pub(in crate::format) fn is_database_file(path: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && is_database(&start)
}

#[cfg_attr(not(feature = "sqlite"), allow(dead_code))]
pub(in crate::format) enum Database<'a> {
    File(&'a Path),
    /// From a pipe, or unzipped.
    Bytes(Vec<u8>),
}

impl Database<'_> {
    #[cfg(feature = "sqlite")]
    pub fn read(self, settings: &Settings, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
        let size = match &self {
            Self::File(path) => path.metadata()?.len(),
            Self::Bytes(bytes) => bytes.len() as u64,
        };
        let hits = tables::read(self)?;
        let afford = |bytes: usize| {
            let memory = || crate::Limits::start(settings).memory() as u64;
            Ok(crate::input::check_growth("the problem", size, bytes as u64, memory)?)
        };
        super::contexts::problem(&hits, &afford, warnings)
    }

    #[cfg(not(feature = "sqlite"))]
    pub fn read(self, _: &Settings, _: &mut Vec<String>) -> Result<Problem, ReadError> {
        Err(ReadError::new("coverage.py's data files need the feature `sqlite`"))
    }
}
