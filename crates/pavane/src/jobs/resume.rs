//! The counts and lists that save checkpoints.
//!
//! A walk is paused for each save, so that every solution is either counted or in one of the saved tasks.

use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::checkpoint::Store;
use super::{Checkpoint, JobError};
use crate::core::subproblem::Task;
use crate::count::factors::{Factors, SavedFactors};
use crate::count::listing::{Listing, SavedListing, pause_when};
use crate::decompose::{Question, Tables};

use crate::search::driver::{OpenWork, Walk};
use crate::{BigUint, Limits, OptionId, Outcome, Search};

#[derive(Serialize, Deserialize)]
struct SavedCount {
    /// A count that was begun by version 1 has only this: tasks of the whole problem.
    #[serde(flatten)]
    listing: SavedListing,
    factors: Option<SavedFactors>,
}

#[derive(Serialize, Deserialize)]
struct SavedOutput {
    count: u64,
    tasks: Vec<Task>,
    mark: OutputEnd,
}

/// The length of the output, and a hash of its last bytes to know it by.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct OutputEnd(u64, u64);

/// Where a resumable listing goes.
#[derive(Clone, Copy, Debug)]
pub struct SolutionFile<'a> {
    /// The file. On resuming, what was written after the last save is cut off and written again. `None` is
    /// standard output, where nothing can be cut off, so that only a stop in good order repeats nothing.
    pub path: Option<&'a Path>,
    /// Names the way that solutions are written, which must stay the same.
    pub layout: &'a str,
}

impl Checkpoint {
    /// [`Search::count`], resumable.
    pub fn count(&self, search: &Search) -> Result<Outcome<BigUint>, JobError> {
        let store = self.store(search, "count".into());
        let limits = Limits::start(&search.settings);
        let mut is_saved = false;
        let mut factors = match store.load(&limits)? {
            None | Some((None, _)) => search.factors(Question::Count, &limits),
            Some((Some(SavedCount { listing, factors: None }), _)) => {
                return list_on(listing.into(), search, &store, &limits);
            }
            Some((Some(SavedCount { factors: Some(saved), .. }), tables)) => {
                is_saved = true;
                let factors = Factors::restore(search.problem, saved, tables, &limits);
                factors.ok_or_else(|| {
                    store.refuse("the checkpoint's tables do not fit the problem or the memory limit")
                })?
            }
        };
        // Loading may have taken all the time, and then there is nothing new to save.
        let mut ending = if is_saved && !factors.is_over() { limits.check() } else { Ok(()) };
        loop {
            if !std::mem::take(&mut is_saved) {
                let mut tables = Tables::new();
                let saved =
                    SavedCount { listing: SavedListing::default(), factors: Some(factors.save(&mut tables)) };
                store.save(&saved, &tables)?;
            }
            if ending.is_err() || factors.is_over() {
                return Ok(limits.finish(factors.count(), ending));
            }
            ending = factors.advance(Some(store.next_save()));
        }
    }

    /// [`Search::enumerate`], resumable.
    pub fn enumerate(&self, search: &Search) -> Result<Outcome<BigUint>, JobError> {
        let store = self.store(search, "count --enumerate".into());
        let limits = Limits::start(&search.settings);
        let saved = store.load::<Option<SavedListing>>(&limits)?.and_then(|(saved, _)| saved);
        let listing = saved.map_or_else(|| Listing::new(0, OpenWork::whole(&search.subproblem)), Into::into);
        list_on(listing, search, &store, &limits)
    }

    /// Writes every solution to a file exactly once, however often the process dies. `write` takes a solution
    /// and the number of those before it. Returns how many the file holds.
    pub fn list(
        &self,
        search: &Search,
        output: SolutionFile,
        write: impl FnMut(&[OptionId], u64, &mut dyn Write) -> io::Result<()>,
    ) -> Result<Outcome<u64>, JobError> {
        self.list_to(search, output, io::stdout(), write)
    }

    /// Like [`list`](Self::list), with `stream` in place of standard output.
    pub fn list_to(
        &self,
        search: &Search,
        output: SolutionFile,
        stream: impl Write,
        mut write: impl FnMut(&[OptionId], u64, &mut dyn Write) -> io::Result<()>,
    ) -> Result<Outcome<u64>, JobError> {
        let question = format!("solve --all{}{}", output.layout, output.path.map_or("", |_| " -o FILE"));
        let store = self.store(search, question);
        let limits = Limits::start(&search.settings);
        let name = output.path.unwrap_or("<stdout>".as_ref());
        let failed = |error: io::Error| JobError::new(name, error);
        let saved: Option<SavedOutput> = store.load(&limits)?.map(|(saved, _)| saved);
        if std::path::absolute(&self.path).ok() == std::path::absolute(name).ok() {
            return Err(JobError::new(name, "the checkpoint and the output need a file each"));
        }
        let mut state = saved.unwrap_or_else(|| SavedOutput {
            count: 0,
            tasks: vec![Task::whole(&search.subproblem)],
            mark: OutputEnd(0, xxh3_64(b"")),
        });
        store.save(&state, &Tables::new())?;
        let file = output.path.map(|path| reopen(path, state.mark)).transpose().map_err(failed)?;
        let sink: Box<dyn Write> = if let Some(file) = &file { Box::new(file) } else { Box::new(stream) };
        let mut out = BufWriter::with_capacity(1 << 16, sink);
        loop {
            let due = Some(store.next_save());
            let mut open = OpenWork::new(state.tasks);
            let mut written = Ok(());
            let mut work = 0;
            let ending =
                Walk { resumable: true, ..Walk::listing(search.problem, &limits) }.run(&mut open, |batch| {
                    for solution in batch.solutions.iter() {
                        if written.is_ok() {
                            written = write(solution, state.count, &mut out);
                        }
                        state.count += 1;
                    }
                    work += batch.work;
                    if written.is_ok() { pause_when(due, work) } else { ControlFlow::Break(()) }
                });
            state.tasks = open.tasks();
            written.and_then(|()| out.flush()).map_err(failed)?;
            state.mark = file.as_ref().map_or(Ok(state.mark), commit).map_err(failed)?;
            store.save(&state, &Tables::new())?;
            let result = if state.tasks.is_empty() { Ok(()) } else { ending.and_then(|()| limits.check()) };
            if result.is_err() || state.tasks.is_empty() {
                return Ok(limits.finish(state.count, result));
            }
        }
    }
}

fn list_on(
    mut listing: Listing,
    search: &Search,
    store: &Store,
    limits: &Limits,
) -> Result<Outcome<BigUint>, JobError> {
    let mut ending = Ok(());
    loop {
        store.save(&listing.save(), &Tables::new())?;
        if ending.is_err() || listing.is_over() {
            return Ok(limits.finish(listing.count, ending));
        }
        ending = listing.advance(search.problem, u64::MAX, limits, Some(store.next_save()));
    }
}

/// Leaves the file positioned at `length`.
fn mark_at(mut file: &File, length: u64) -> io::Result<OutputEnd> {
    let mut tail = Vec::new();
    let start = file.seek(SeekFrom::Start(length.saturating_sub(4096)))?;
    file.take(length - start).read_to_end(&mut tail)?;
    Ok(OutputEnd(length, xxh3_64(&tail)))
}

fn reopen(path: &Path, mark: OutputEnd) -> io::Result<File> {
    let file = File::options().read(true).write(true).create(mark.0 == 0).truncate(false).open(path)?;
    // Some cluster file systems have no locks, which is no reason to stop.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(io::Error::other("another run is writing to this file"));
    }
    if mark_at(&file, mark.0)? != mark {
        return Err(io::Error::other("this is not the output that the checkpoint was saved with"));
    }
    file.set_len(mark.0)?;
    Ok(file)
}

/// The output must be on disk before a checkpoint counts on it.
fn commit(mut file: &File) -> io::Result<OutputEnd> {
    file.sync_data()?;
    let length = file.stream_position()?;
    mark_at(file, length)
}
