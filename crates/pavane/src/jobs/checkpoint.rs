//! The checkpoint file: a line with the version and a checksum, a line of JSON, and any tables.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64;

use super::{JobError, fingerprint, tables};
use crate::decompose::Tables;
use crate::replace::{Replacement, remove_abandoned_drafts};
use crate::{Limits, Search, Subproblem};

const MAGIC: &str = "pavane checkpoint ";
const VERSION: &str = "2";
/// Each state of version 1 is still one that a search can have.
const READABLE: [&str; 2] = ["1", VERSION];
/// A search works at least this many times as long as its last save took.
const WORK_PER_SAVE: u32 = 10;

/// A file in which a search saves its progress, and from which the same search resumes.
///
/// It is saved at the start, at intervals, when a limit or an interrupt stops the search, and at the end.
/// A file from another search, or a damaged one, is refused and left as it is.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// The file.
    pub path: PathBuf,
    /// The time between saves. It is stretched so that saving takes no more than a tenth of the time.
    pub every: Duration,
}

#[derive(Serialize, Deserialize)]
struct Body<S> {
    problem: String,
    forced: Subproblem,
    question: String,
    state: S,
    /// The words in each table.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tables: Vec<usize>,
}

/// A checkpoint together with the search that it is for.
pub(super) struct Store<'a> {
    checkpoint: &'a Checkpoint,
    identity: Body<()>,
    last_save: Mutex<Duration>,
}

impl Checkpoint {
    /// A checkpoint that is saved once a minute.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), every: Duration::from_secs(60) }
    }

    pub(super) fn store(&self, search: &Search, question: String) -> Store<'_> {
        remove_abandoned_drafts(&self.path);
        let problem = fingerprint(search.problem);
        let forced = search.subproblem.clone();
        let identity = Body { problem, forced, question, state: (), tables: Vec::new() };
        Store { checkpoint: self, identity, last_save: Mutex::default() }
    }
}

impl Store<'_> {
    pub fn refuse(&self, cause: &str) -> JobError {
        JobError::new(&self.checkpoint.path, format!("{cause}; it was left as it is"))
    }

    /// The saved state and its tables, or `None` if there is no file yet.
    pub fn load<S: DeserializeOwned>(
        &self,
        limits: &Limits,
    ) -> Result<Option<(S, Tables<'static>)>, JobError> {
        let damaged = || self.refuse("the checkpoint is damaged");
        let failed = |error: io::Error| match error.kind() {
            io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => damaged(),
            _ => JobError::new(&self.checkpoint.path, error),
        };
        let mut file = match File::open(&self.checkpoint.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => BufReader::new(file.map_err(failed)?),
        };
        let mut start = Vec::new();
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start).map_err(failed)?;
        if start != MAGIC.as_bytes() {
            return Err(self.refuse("this is no checkpoint, or a damaged one"));
        }
        let mut head = String::new();
        file.read_line(&mut head).map_err(failed)?;
        let (version, checksum) = head.trim_end().split_once(' ').ok_or_else(damaged)?;
        if !READABLE.contains(&version) {
            return Err(self.refuse("the checkpoint is of a version that this release cannot read"));
        }
        let mut json = String::new();
        file.read_line(&mut json).map_err(failed)?;
        // An editor or a checkout may have changed how the line ends.
        let json = format!("{}\n", json.trim_end());
        let body = serde_json::from_str::<Body<&RawValue>>(&json).ok();
        let body = body.filter(|_| checksum == checksum_of(&json)).ok_or_else(damaged)?;
        if (&body.problem, &body.forced) != (&self.identity.problem, &self.identity.forced) {
            return Err(self.refuse("the checkpoint is for another problem"));
        }
        if body.question != self.identity.question {
            let saved = body.question;
            let asked = &self.identity.question;
            return Err(self.refuse(&format!("the checkpoint is for `{saved}`, not for `{asked}`")));
        }
        let bytes =
            body.tables.iter().fold(0, |bytes: usize, words| bytes.saturating_add(words.saturating_mul(8)));
        if limits.reserve(bytes).is_err() {
            let cause =
                format!("the checkpoint's tables take {} MiB, more than the memory limit", bytes >> 20);
            return Err(self.refuse(&cause));
        }
        let tables = tables::read(&body.tables, &mut file).map_err(failed)?.ok_or_else(damaged)?;
        Ok(Some((serde_json::from_str(body.state.get()).map_err(|_| damaged())?, tables)))
    }

    /// Replaces the file in one step, so that a crash leaves the old state or the new.
    pub fn save(&self, state: &impl Serialize, tables: &Tables) -> Result<(), JobError> {
        let started = Instant::now();
        let write = || -> io::Result<()> {
            let body = Body {
                problem: self.identity.problem.clone(),
                forced: self.identity.forced.clone(),
                question: self.identity.question.clone(),
                state,
                tables: tables.iter().map(|table| table.len()).collect(),
            };
            let json = serde_json::to_string(&body)? + "\n";
            let mut file = Replacement::new(&self.checkpoint.path)?;
            file.write_all(format!("{MAGIC}{VERSION} {}\n", checksum_of(&json)).as_bytes())?;
            file.write_all(json.as_bytes())?;
            tables::write(tables, &mut file)?;
            file.commit_to_disk()
        };
        let failed =
            |error| JobError::new(&self.checkpoint.path, format!("cannot save the checkpoint: {error}"));
        write().map_err(failed)?;
        *self.last_save.lock() = started.elapsed();
        Ok(())
    }

    /// When to save next.
    pub fn next_save(&self) -> Instant {
        let every = self.checkpoint.every.max(*self.last_save.lock() * WORK_PER_SAVE);
        // An instant cannot lie any distance off.
        Instant::now() + every.min(Duration::from_secs(1 << 28))
    }
}

fn checksum_of(json: &str) -> String {
    format!("{:016x}", xxh3_64(json.as_bytes()))
}
