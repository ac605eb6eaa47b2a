//! The checkpoint file: a line with the version and a checksum, then a line of JSON.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64;

use super::{JobError, fingerprint};
use crate::replace::Replacement;
use crate::{Search, Subproblem};

const MAGIC: &str = "pavane checkpoint ";
const VERSION: &str = "1";

/// A file in which a search saves its progress, and from which the same search resumes.
///
/// It is saved at the start, at intervals, when a limit or an interrupt stops the search, and at the end.
/// A file from another search, or a damaged one, is refused and left as it is.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// The file.
    pub path: PathBuf,
    /// The time between saves.
    pub every: Duration,
}

#[derive(Serialize, Deserialize)]
struct Body<S> {
    problem: String,
    forced: Subproblem,
    question: String,
    state: S,
}

/// A checkpoint together with the search that it is for.
pub(super) struct Store<'a> {
    path: &'a Path,
    identity: Body<()>,
}

impl Checkpoint {
    /// A checkpoint that is saved once a minute.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), every: Duration::from_secs(60) }
    }

    pub(super) fn store(&self, search: &Search, question: String) -> Store<'_> {
        let (problem, forced) = (fingerprint(search.problem), search.subproblem.clone());
        Store { path: &self.path, identity: Body { problem, forced, question, state: () } }
    }
}

impl Store<'_> {
    /// The saved state, or `None` if there is no file yet.
    pub fn load<S: DeserializeOwned>(&self) -> Result<Option<S>, JobError> {
        let refuse = |cause: &str| JobError::new(self.path, format!("{cause}; it was left as it is"));
        let mut start = Vec::new();
        match File::open(self.path).and_then(|file| file.take(MAGIC.len() as u64).read_to_end(&mut start)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(JobError::new(self.path, error)),
            Ok(_) if start != MAGIC.as_bytes() => {
                return Err(refuse("this is no checkpoint, or a damaged one"));
            }
            Ok(_) => {}
        }
        let bytes = fs::read(self.path).map_err(|error| JobError::new(self.path, error))?;
        let damaged = || refuse("the checkpoint is damaged");
        let text =
            str::from_utf8(&bytes).ok().and_then(|text| text.strip_prefix(MAGIC)).ok_or_else(damaged)?;
        let (head, json) = text.split_once('\n').ok_or_else(damaged)?;
        let (version, checksum) = head.split_once(' ').ok_or_else(damaged)?;
        if version != VERSION {
            return Err(refuse("the checkpoint is of a version that this release cannot read"));
        }
        let body = serde_json::from_str::<Body<&RawValue>>(json).ok();
        let body = body.filter(|_| checksum == checksum_of(json)).ok_or_else(damaged)?;
        if (&body.problem, &body.forced) != (&self.identity.problem, &self.identity.forced) {
            return Err(refuse("the checkpoint is for another problem"));
        }
        if body.question != self.identity.question {
            let (saved, asked) = (body.question, &self.identity.question);
            return Err(refuse(&format!("the checkpoint is for `{saved}`, not for `{asked}`")));
        }
        serde_json::from_str(body.state.get()).map(Some).map_err(|_| damaged())
    }

    /// Replaces the file in one step, so that a crash leaves the old state or the new.
    pub fn save(&self, state: &impl Serialize) -> Result<(), JobError> {
        let write = || -> io::Result<()> {
            let Body { problem, forced, question, .. } = &self.identity;
            let body =
                Body { problem: problem.clone(), forced: forced.clone(), question: question.clone(), state };
            let json = serde_json::to_string(&body)? + "\n";
            let mut file = Replacement::new(self.path)?;
            file.write_all(format!("{MAGIC}{VERSION} {}\n", checksum_of(&json)).as_bytes())?;
            file.write_all(json.as_bytes())?;
            file.commit_to_disk()
        };
        write().map_err(|error| JobError::new(self.path, format!("cannot save the checkpoint: {error}")))
    }
}

fn checksum_of(json: &str) -> String {
    format!("{:016x}", xxh3_64(json.as_bytes()))
}
