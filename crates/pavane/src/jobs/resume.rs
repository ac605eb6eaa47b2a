//! The searches that save checkpoints.
//!
//! A walk is paused for each save, so that every solution is either counted or in one of the saved tasks.

use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Checkpoint, JobError};
use crate::core::subproblem::Task;
use crate::count::census;
use crate::optimize::{self, Cheapest, Goal, Saving, Snapshot};
use crate::search::driver::{Ending, Walk};
use crate::search::walker::Batch;
use crate::{BigUint, Engine, Limits, OptionId, Outcome, Search, Stop};

#[derive(Serialize, Deserialize)]
struct Counting {
    count: BigUint,
    /// Tasks to enumerate, with the number of solutions that each of their solutions stands for.
    batches: Vec<(BigUint, Vec<Task>)>,
}

#[derive(Serialize, Deserialize)]
struct Listing {
    count: u64,
    tasks: Vec<Task>,
    mark: Mark,
}

/// The length of the output, and a hash of its last bytes to know it by.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Mark(u64, u64);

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
        self.count_by(search, "count", |limits| {
            census::plan(search, limits).map(|(count, batches)| Counting { count, batches })
        })
    }

    /// [`Search::enumerate`], resumable.
    pub fn enumerate(&self, search: &Search) -> Result<Outcome<BigUint>, JobError> {
        self.count_by(search, "count --enumerate", |_| Ok(whole(search)))
    }

    fn count_by(
        &self,
        search: &Search,
        question: &str,
        plan: impl FnOnce(&Limits) -> Result<Counting, Stop>,
    ) -> Result<Outcome<BigUint>, JobError> {
        let (store, limits) = (self.store(search, question.into()), Limits::start(&search.settings));
        let saved: Option<Counting> = store.load()?.flatten();
        store.save(&saved)?;
        let mut state = match saved.map_or_else(|| plan(&limits), Ok) {
            Ok(state) => state,
            Err(stop) => return Ok(limits.finish(BigUint::ZERO, Err(stop))),
        };
        loop {
            let (due, mut result) = (Instant::now().checked_add(self.every), Ok(()));
            while let Some((weight, tasks)) = state.batches.pop() {
                let mut count = 0;
                let ending = walk_until(due, search, &limits, false, tasks, |batch| {
                    count += batch.count;
                    true
                });
                (state.count, result) =
                    (state.count + &weight * count, ending.result.and_then(|()| limits.check()));
                state.batches.extend((!ending.unfinished.is_empty()).then_some((weight, ending.unfinished)));
                if result.is_err() || is_past(due) {
                    break;
                }
            }
            store.save(&Some(&state))?;
            if result.is_err() || state.batches.is_empty() {
                return Ok(limits.finish(state.count, if state.batches.is_empty() { Ok(()) } else { result }));
            }
        }
    }

    /// Writes every solution to a file exactly once, however often the process dies. `write` takes a solution
    /// and the number of those before it. Returns how many the file holds.
    pub fn list(
        &self,
        search: &Search,
        output: SolutionFile,
        mut write: impl FnMut(&[OptionId], u64, &mut dyn Write) -> io::Result<()>,
    ) -> Result<Outcome<u64>, JobError> {
        let question = format!("solve --all{}{}", output.layout, output.path.map_or("", |_| " -o FILE"));
        let (store, limits) = (self.store(search, question), Limits::start(&search.settings));
        let name = output.path.unwrap_or("<stdout>".as_ref());
        let failed = |error: io::Error| JobError::new(name, error);
        let saved: Option<Listing> = store.load()?;
        if std::path::absolute(&self.path).ok() == std::path::absolute(name).ok() {
            return Err(JobError::new(name, "the checkpoint and the output need a file each"));
        }
        let mut state = saved.unwrap_or_else(|| Listing {
            count: 0,
            tasks: vec![Task::whole(&search.subproblem)],
            mark: Mark(0, xxh3_64(b"")),
        });
        store.save(&state)?;
        let file = output.path.map(|path| reopen(path, state.mark)).transpose().map_err(failed)?;
        let sink: Box<dyn Write> =
            if let Some(file) = &file { Box::new(file) } else { Box::new(io::stdout().lock()) };
        let mut out = BufWriter::with_capacity(1 << 16, sink);
        loop {
            let (due, mut written) = (Instant::now().checked_add(self.every), Ok(()));
            let ending = walk_until(due, search, &limits, true, state.tasks, |batch| {
                for solution in batch.solutions.iter() {
                    written = std::mem::replace(&mut written, Ok(()))
                        .and_then(|()| write(solution, state.count, &mut out));
                    state.count += 1;
                }
                written.is_ok()
            });
            state.tasks = ending.unfinished;
            written.and_then(|()| out.flush()).map_err(failed)?;
            state.mark = file.as_ref().map_or(Ok(state.mark), commit).map_err(failed)?;
            store.save(&state)?;
            let result =
                if state.tasks.is_empty() { Ok(()) } else { ending.result.and_then(|()| limits.check()) };
            if result.is_err() || state.tasks.is_empty() {
                return Ok(limits.finish(state.count, result));
            }
        }
    }

    /// [`Search::cheapest`], resumable. It saves the best solutions and the open nodes of its trees.
    pub fn cheapest(&self, search: &Search, goal: &Goal) -> Result<Outcome<Cheapest>, JobError> {
        if search.settings.engine == Engine::Links {
            return Err(JobError::new(&self.path, "the links engine saves no checkpoint when it optimises"));
        }
        let store = self.store(search, goal.to_string());
        let resume: Option<Snapshot> = store.load()?.flatten();
        store.save(&resume)?;
        let saved = Mutex::new(Ok(()));
        let save = |snapshot: Snapshot| {
            store.save(&Some(snapshot)).map_err(|error| *saved.lock() = Err(error)).is_ok()
        };
        let saving = Saving { resume: resume.as_ref(), every: self.every, save: &save };
        let outcome = optimize::run::cheapest(search, goal, Some(saving));
        saved.into_inner().map(|()| outcome)
    }
}

fn whole(search: &Search) -> Counting {
    Counting { count: BigUint::ZERO, batches: vec![(1u8.into(), vec![Task::whole(&search.subproblem)])] }
}

fn is_past(due: Option<Instant>) -> bool {
    due.is_some_and(|due| Instant::now() >= due)
}

/// Walks until a save is due, or `visit` gives `false`.
fn walk_until(
    due: Option<Instant>,
    search: &Search,
    limits: &Limits,
    keeps: bool,
    tasks: Vec<Task>,
    mut visit: impl FnMut(&Batch) -> bool,
) -> Ending {
    // However short the interval, some work must be done between two saves.
    let mut work = 0;
    Walk { problem: search.problem, limits, keeps, resumable: true }.run(tasks, |batch| {
        work += batch.work;
        let goes_on = visit(batch) && (work < 1_000_000 || !is_past(due));
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
}

/// Leaves the file positioned at `length`.
fn mark_at(mut file: &File, length: u64) -> io::Result<Mark> {
    let mut tail = Vec::new();
    let start = file.seek(SeekFrom::Start(length.saturating_sub(4096)))?;
    file.take(length - start).read_to_end(&mut tail)?;
    Ok(Mark(length, xxh3_64(&tail)))
}

fn reopen(path: &Path, mark: Mark) -> io::Result<File> {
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
fn commit(mut file: &File) -> io::Result<Mark> {
    file.sync_data()?;
    let length = file.stream_position()?;
    mark_at(file, length)
}
