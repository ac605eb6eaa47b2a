//! Answering a file of puzzles, in order and in constant memory.

mod answer;
mod forms;
mod job;
mod page;
mod reasoning;

use std::io::{BufRead, Write};
use std::ops::ControlFlow;

use pavane::{Limits, Settings, Stop};

pub use job::{Job, Place, Summary, Task};

use super::batches;
use super::pipeline::{self, Spares};
use super::text::chunk::Chunk;
use super::text::reader::Reader;
use crate::Error;
use crate::limits::{Limited, share};
use answer::{Wanted, answer};
use page::Page;

/// The chunks of a file, each with the number of its places to keep, until a fault or a limit.
struct Supply<'a, R> {
    reader: Reader<R>,
    task: Task,
    limits: &'a Limits,
    spares: &'a Spares,
    /// It is answered even after a stop, so that the output says `stopped`.
    first: Option<Chunk>,
    wanted: Wanted,
    read_error: Option<Error>,
    stopped: Option<Stop>,
}

impl<R: BufRead> Supply<'_, R> {
    fn read(&mut self) -> Option<Chunk> {
        if self.read_error.is_some() || self.stopped.is_some() {
            return None;
        }
        let size = match self.task {
            Task::Solve | Task::Check => batches::SOLVED,
            Task::Grade | Task::Hint { .. } => batches::SLOW,
            Task::Canonical => batches::UNSEARCHED,
            _ => batches::SEARCHED,
        };
        let chunk = self.reader.chunk(size, self.spares.take());
        self.read_error = chunk.as_ref().err().cloned();
        chunk.ok()?
    }

    fn next(&mut self) -> Option<(Chunk, Wanted)> {
        let chunk = match self.first.take() {
            Some(first) => first,
            None => {
                let chunk = self.read()?;
                self.stopped = self.limits.check().err();
                self.stopped.is_none().then_some(chunk)?
            }
        };
        let wanted = self.wanted.take(&chunk);
        Some((chunk, wanted))
    }
}

/// Reads puzzles from `input` and writes an answer for each to `output`, on all threads and in input order.
///
/// `note` hears, with its line, of each bad puzzle, clash of clues and list of spare clues. The time limit is
/// for the whole file. The only error is one of writing.
pub fn stream(
    input: impl BufRead + Send,
    output: &mut (dyn Write + Send),
    job: &Job,
    settings: &Settings,
    mut note: impl FnMut(Error) + Send,
) -> std::io::Result<Summary> {
    let whole = Limits::start(&Settings { progress: None, ..settings.clone() });
    let mut reader = Reader::new(Limited::new(input, &whole), job.variant.clone(), job.keep_text);
    reader.set_live(job.is_live);
    let spares = Spares::default();
    let mut supply = Supply {
        reader,
        task: job.task,
        limits: &whole,
        spares: &spares,
        first: None,
        wanted: Wanted { places: job.keep_grids },
        read_error: None,
        stopped: None,
    };
    supply.first = supply.read();

    let mut total = Summary::default();
    let mut written = Ok(());
    let mut last_tall = None;
    let mut deliver = |page: Page| {
        let gap: &[u8] = if last_tall.is_some_and(|tall| tall || page.tall.0) { b"\n" } else { b"" };
        last_tall = Some(page.tall.1);
        written =
            output.write_all(gap).and_then(|()| output.write_all(&page.text)).and_then(|()| output.flush());
        spares.give(page.text);
        for remark in page.notes {
            note(remark);
        }
        total.puzzles += page.summary.puzzles;
        total.invalid += page.summary.invalid;
        total.none += page.summary.none;
        total.multiple += page.summary.multiple;
        total.stopped = page.summary.stopped;
        total.places.extend(page.summary.places);
        if page.stopped || written.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let share_among = |jobs| {
        share(&Settings { progress: settings.progress.clone().filter(|_| jobs <= 1), ..whole.rest() }, jobs)
    };
    let mut flow = ControlFlow::Continue(());
    // Whether the first chunk is the only one, and may have all threads, cannot be known without waiting.
    if supply.reader.may_wait()
        && let Some((chunk, wanted)) = supply.next()
    {
        flow = deliver(answer(chunk, job, wanted, &share_among(1).1, &spares));
    }
    if flow.is_continue() {
        let is_alone = supply.reader.is_done().unwrap_or(false);
        let (threads, limits) = share_among(if is_alone { 1 } else { usize::MAX });
        let work = |(chunk, wanted)| answer(chunk, job, wanted, &limits, &spares);
        pipeline::in_order(threads, &limits, || supply.next(), work, deliver);
    }
    // A limit ends the reading with an error.
    if supply.read_error.is_some()
        && let Err(stop) = whole.check()
    {
        supply.read_error = None;
        supply.stopped = Some(stop);
    }
    written.map(|()| Summary {
        read_error: supply.read_error,
        stopped: total.stopped.or(supply.stopped),
        ..total
    })
}
