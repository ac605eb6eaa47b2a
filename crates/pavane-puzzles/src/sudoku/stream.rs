//! Answering a file of puzzles, in order and in constant memory.

use std::io::{BufRead, Write};
use std::ops::ControlFlow;

use pavane::report::{self, Exact};
use pavane::{Limits, Settings, Stop};
use serde::Serialize;

use super::pipeline::Spares;
use super::solver::{Solver, Verdict, batch_size};
use super::text::reader::{Chunk, Form, Reader, Record};
use super::text::{layout, plain};
use super::{Layout, Sudoku, Variant, pipeline};
use crate::Error;
use crate::limits::{Limited, reason, share};

/// What to say of each puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Its solution, with `multiple` after it if there are others; or `none`.
    #[default]
    Solve,
    /// `none`, `unique` or `multiple`.
    Check,
    /// The same, with `minimal` or `not-minimal` for `unique`. The spare clues go into a note.
    CheckMinimal,
    /// Its number of solutions. A `+` follows a count that met this limit or was stopped.
    Count(Option<u64>),
    /// The puzzle with no spare clue; or `none` or `multiple`.
    Minimize,
}

/// How to read a file and what to write. A bad puzzle gets `invalid`, and one cut short gets `stopped`.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// What to say of each puzzle.
    pub task: Task,
    /// Rules for every puzzle.
    pub variant: Variant,
    /// How to print grids.
    pub layout: Layout,
    /// Whether each answer is a line of JSON instead: `{"line": 1, "status": "unique", "grid": "..."}`.
    pub json: bool,
    /// Whether to keep titles, comments, ids and ratings round the answers.
    pub keep_text: bool,
    /// How many of the first grids to hand back in [`Summary::grids`].
    pub keep_grids: usize,
    /// Whether the input may pause, as a pipe does. What has come is then answered before waiting for more.
    pub is_live: bool,
}

/// What a file held.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The puzzles, valid or not.
    pub puzzles: u64,
    /// Those that could not be read.
    pub invalid: u64,
    /// Those with no solution.
    pub none: u64,
    /// Those with several.
    pub multiple: u64,
    /// What ended the run early, if anything did.
    pub stopped: Option<Stop>,
    /// The first puzzles, as minimized if that was the task, and their solutions if that was.
    pub grids: Vec<(Sudoku, Option<Sudoku>)>,
    /// Why the input could not be read to its end.
    pub read_error: Option<Error>,
}

/// One answer as JSON.
#[derive(Serialize)]
struct Reply<'a> {
    line: usize,
    status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<Exact<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<String>,
}

/// The answers to one chunk.
#[derive(Default)]
struct Page {
    text: Vec<u8>,
    notes: Vec<Error>,
    summary: Summary,
    stopped: bool,
    /// Whether the first answer, and whether the last, takes several lines.
    tall: (bool, bool),
}

/// The chunks of a file, each with the number of its grids to keep, until a fault or a limit.
struct Supply<'a, R> {
    reader: Reader<R>,
    task: Task,
    limits: &'a Limits,
    spares: &'a Spares,
    /// It is answered even after a stop, so that the output says `stopped`.
    first: Option<Chunk>,
    grids_wanted: usize,
    read_error: Option<Error>,
    stopped: Option<Stop>,
}

impl<R: BufRead> Supply<'_, R> {
    /// A task that takes many searches a puzzle gets smaller chunks, to keep threads busy and output coming.
    const SEARCHES: usize = 16;

    fn read(&mut self) -> Option<Chunk> {
        if self.read_error.is_some() || self.stopped.is_some() {
            return None;
        }
        let searches = if matches!(self.task, Task::Solve | Task::Check) { 1 } else { Self::SEARCHES };
        let chunk = self.reader.chunk(|rules| (batch_size(rules) / searches).max(1), self.spares.take());
        self.read_error = chunk.as_ref().err().cloned();
        chunk.ok()?
    }

    fn next(&mut self) -> Option<(Chunk, usize)> {
        let chunk = match self.first.take() {
            Some(first) => first,
            None => {
                let chunk = self.read()?;
                self.stopped = self.limits.check().err();
                self.stopped.is_none().then_some(chunk)?
            }
        };
        let grids = self.grids_wanted.min(chunk.cells.len() / chunk.rules.cell_count());
        self.grids_wanted -= grids;
        Some((chunk, grids))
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
        grids_wanted: job.keep_grids,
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
        total.grids.extend(page.summary.grids);
        if page.stopped || written.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let share_among = |jobs| share(&Settings { progress: settings.progress.clone(), ..whole.rest() }, jobs);
    let mut flow = ControlFlow::Continue(());
    // Whether the first chunk is the only one, and may have all threads, cannot be known without waiting.
    if supply.reader.may_wait()
        && let Some((chunk, grids)) = supply.next()
    {
        flow = deliver(answer(chunk, job, grids, &share_among(1).1, &spares));
    }
    if flow.is_continue() {
        let is_alone = supply.reader.is_done().unwrap_or(false);
        let (threads, limits) = share_among(if is_alone { 1 } else { usize::MAX });
        let work = |(chunk, grids)| answer(chunk, job, grids, &limits, &spares);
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

fn answer(own: Chunk, job: &Job, grids_wanted: usize, limits: &Limits, spares: &Spares) -> Page {
    let chunk = &own;
    let solver = Solver::new(&chunk.rules, limits);
    let size = chunk.rules.cell_count();
    let shows_grids = matches!(job.task, Task::Solve | Task::Minimize);
    let mut grids = spares.take();
    grids.extend_from_slice(if shows_grids { &chunk.cells } else { &[] });
    let mut counts = Vec::new();
    let verdicts = match job.task {
        Task::Solve => solver.verdicts(&chunk.cells, &mut grids),
        Task::Check | Task::CheckMinimal => solver.verdicts(&chunk.cells, &mut []),
        Task::Minimize => solver.minimize(&mut grids),
        Task::Count(limit) => {
            counts = solver.count(&chunk.cells, limit);
            counts.iter().map(|count| Verdict::of_count(count, limit)).collect()
        }
    };

    let mut page = Page { text: spares.take(), ..Page::default() };
    page.text.reserve(grids.len() + 10 * chunk.records.len());
    let is_terse = !job.json
        && matches!(job.layout, Layout::Same | Layout::Line)
        && matches!(job.task, Task::Solve | Task::Check);
    let mut results = verdicts.into_iter().enumerate();
    for (record, clues) in chunk.entries() {
        if let Form::Invalid(error) = &record.form {
            page.summary.invalid += 1;
            page.notes.push((**error).clone());
            page.write(chunk, record, job, clues, None, "invalid");
            continue;
        }
        let Some((index, verdict)) = results.next() else { break };
        // Nearly every line of a large file takes this short way.
        if is_terse
            && verdict == Verdict::Unique
            && index > grids_wanted
            && !page.tall.1
            && matches!(record.form, Form::Plain(_))
        {
            match grids.get(index * size..).and_then(<[u8]>::first_chunk::<81>) {
                Some(grid) => plain::write_full(grid, &mut page.text),
                None => page.text.extend_from_slice(b"unique"),
            }
            page.text.push(b'\n');
            page.summary.puzzles += 1;
            continue;
        }
        let count;
        let mut word = match verdict {
            Verdict::None => "none",
            Verdict::Unique if shows_grids => "",
            Verdict::Unique => "unique",
            Verdict::Multiple => "multiple",
            Verdict::Stopped { .. } => "stopped",
        };
        page.summary.none += u64::from(verdict == Verdict::None);
        page.summary.multiple += u64::from(verdict == Verdict::Multiple);
        page.stopped |= matches!(verdict, Verdict::Stopped { .. });
        if verdict == Verdict::None {
            let side = chunk.rules.side();
            let reading = if side == 9 { String::new() } else { format!(", read as a {side}x{side} grid") };
            page.notes.extend(solver.clash(clues).map(|clash| Error::at(record.line, clash + &reading)));
        }
        if let Some(found) = counts.get(index) {
            count = format!("{}{}", found.solutions, if found.exact { "" } else { "+" });
            word = &count;
        } else if job.task == Task::CheckMinimal && verdict == Verdict::Unique {
            word = page.judge_minimal(chunk, record, solver.spare_clues(clues));
        }
        let has_grid = match verdict {
            Verdict::Unique | Verdict::Stopped { solved: true } => shows_grids,
            Verdict::Multiple => job.task == Task::Solve,
            _ => false,
        };
        let grid = has_grid.then(|| &grids[index * size..][..size]);
        page.write(chunk, record, job, clues, grid, word);
        if index < grids_wanted {
            let read = |cells| Sudoku::read(&chunk.rules, &record.form, cells);
            let solved = job.task == Task::Solve;
            page.summary
                .grids
                .push((read(grid.filter(|_| !solved).unwrap_or(clues)), grid.filter(|_| solved).map(read)));
        }
    }
    page.summary.stopped = page.stopped.then(|| reason(limits));
    spares.give(grids);
    spares.give(own.cells);
    page
}

impl Page {
    fn judge_minimal(&mut self, chunk: &Chunk, record: &Record, spare: Option<Vec<usize>>) -> &'static str {
        let Some(spare) = spare else {
            self.stopped = true;
            return "stopped";
        };
        if spare.is_empty() {
            return "minimal";
        }
        // A note is cut at some length, so a long list takes several.
        for cells in spare.chunks(60) {
            let names: Vec<String> = cells.iter().map(|&cell| chunk.rules.cell_name(cell)).collect();
            self.notes.push(Error::at(record.line, format!("spare clues: {}", names.join(" "))));
        }
        "not-minimal"
    }

    fn write_json(&mut self, chunk: &Chunk, record: &Record, clues: &[u8], grid: Option<&[u8]>, word: &str) {
        self.summary.puzzles += 1;
        let (status, count) = match word.strip_suffix('+') {
            _ if word.is_empty() => ("unique", None),
            Some(count) => ("at-least", Some(count)),
            None if word.starts_with(char::is_numeric) => ("complete", Some(word)),
            None => (word, None),
        };
        let grid = grid.map(|grid| {
            let symbols = Sudoku::read(&chunk.rules, &record.form, clues).symbols();
            layout::write(Layout::Line, &chunk.rules, &symbols, clues, grid)
        });
        let reply = Reply { line: record.line, status, count: count.map(Exact), grid };
        report::write_line(&mut self.text, &reply).expect("memory takes any text");
    }

    /// Writes one answer: a grid, a word, or a grid and a word after it.
    #[inline]
    fn write(
        &mut self,
        chunk: &Chunk,
        record: &Record,
        job: &Job,
        clues: &[u8],
        grid: Option<&[u8]>,
        word: &str,
    ) {
        if job.json {
            return self.write_json(chunk, record, clues, grid, word);
        }
        let drawn = if let Form::Drawn(drawn) = &record.form { Some(drawn) } else { None };
        let shows_grids = matches!(job.task, Task::Solve | Task::Minimize);
        let tall = shows_grids
            && match job.layout {
                Layout::Same => drawn.is_some_and(|drawn| !drawn.template.is_one_line() || drawn.sets_rules),
                layout => layout != Layout::Line || drawn.is_some_and(|drawn| drawn.sets_rules),
            };
        if self.summary.puzzles == 0 {
            self.tall.0 = tall;
        } else if tall || self.tall.1 {
            self.text.push(b'\n');
        }
        self.summary.puzzles += 1;
        let one_line = job.layout == Layout::Line
            || job.layout == Layout::Same && drawn.is_none_or(|drawn| drawn.template.is_one_line());
        self.tall.1 = tall && !one_line;
        if let Some(drawn) = drawn.filter(|_| shows_grids || job.keep_text) {
            self.text.extend(drawn.before.bytes());
        }
        match (grid, &record.form, job.layout) {
            (None, ..) => {}
            (Some(grid), &Form::Plain(blank), Layout::Same | Layout::Line) => {
                self.text.extend(grid.iter().map(|&digit| if digit == 0 { blank } else { b'0' + digit }));
            }
            (Some(grid), Form::Drawn(drawn), Layout::Same)
                if !chunk.rules.has_candidates() || !grid.contains(&0) =>
            {
                self.text.extend(drawn.template.fill(clues, grid).bytes())
            }
            (Some(grid), form, layout) => {
                let symbols = Sudoku::read(&chunk.rules, form, clues).symbols();
                let layout = if layout == Layout::Same && !one_line { Layout::Grid } else { layout };
                self.text.extend(layout::write(layout, &chunk.rules, &symbols, clues, grid).bytes());
            }
        }
        if grid.is_some() && !word.is_empty() {
            self.text.push(if one_line { b' ' } else { b'\n' });
        }
        self.text.extend_from_slice(word.as_bytes());
        if let Some(drawn) = drawn {
            self.text.extend(drawn.after.bytes());
        }
        self.text.push(b'\n');
    }
}
