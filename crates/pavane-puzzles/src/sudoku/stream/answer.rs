//! Doing the task on each puzzle of a chunk.

use pavane::Limits;

use super::page::Page;
use super::reasoning::{Finding, Reasoner};
use super::{Job, Place, Task, forms};
use crate::Error;
use crate::sudoku::pipeline::Spares;
use crate::sudoku::solver::{Solver, Verdict};
use crate::sudoku::text::chunk::{Chunk, Form};
use crate::sudoku::text::plain;
use crate::sudoku::{Layout, Sudoku};

/// How many places the summary is to keep.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub(super) places: usize,
}

impl Wanted {
    /// The share of the next chunk.
    pub(super) fn take(&mut self, chunk: &Chunk) -> Self {
        let places = self.places.min(chunk.records.len());
        self.places -= places;
        Self { places }
    }

    pub(super) fn keep(self, page: &mut Page, place: Place) {
        if page.summary.places.len() < self.places {
            page.summary.places.push(place);
        }
    }
}

pub(super) fn answer(own: Chunk, job: &Job, wanted: Wanted, limits: &Limits, spares: &Spares) -> Page {
    let chunk = &own;
    if job.task == Task::Canonical {
        return forms::answer(chunk, job, wanted, limits);
    }
    let solver = Solver::new(&chunk.rules, limits);
    let reasoner =
        matches!(job.task, Task::Grade | Task::Hint { .. }).then(|| Reasoner::new(chunk, job, limits));
    let size = chunk.rules.cell_count();
    let shows_grids = matches!(job.task, Task::Solve | Task::Minimize);
    let mut grids = spares.take();
    grids.extend_from_slice(if shows_grids || reasoner.is_some() { &chunk.cells } else { &[] });
    let mut counts = Vec::new();
    let verdicts = match job.task {
        Task::Minimize => solver.minimize(&mut grids),
        Task::Count(limit) => {
            counts = solver.count(&chunk.cells, limit);
            counts.iter().map(|count| Verdict::of_count(count, limit)).collect()
        }
        _ => solver.verdicts(&chunk.cells, &mut grids),
    };

    let mut page = Page { text: spares.take(), ..Page::default() };
    page.text.reserve(grids.len() + 10 * chunk.records.len());
    let is_terse = !job.json
        && matches!(job.layout, Layout::Same | Layout::Line)
        && matches!(job.task, Task::Solve | Task::Check);
    let mut results = verdicts.into_iter().enumerate();
    for (record, clues) in chunk.entries() {
        if let Form::Invalid(error) = &record.form {
            page.refuse(chunk, record, job, (**error).clone());
            wanted.keep(&mut page, Place { line: record.line, ..Place::default() });
            continue;
        }
        let Some((index, verdict)) = results.next() else { break };
        // Nearly every line of a large file takes this short way.
        if is_terse
            && verdict == Verdict::Unique
            && index > wanted.places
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
        let reasoned = reasoner.as_ref().map(|reasoner| {
            reasoner.answer(record, clues, verdict, &grids[index * size..][..size], &mut page)
        });
        let verdict = reasoned.as_ref().map_or(verdict, |reasoned| reasoned.verdict);
        let count;
        let mut word = match verdict {
            Verdict::None => "none",
            Verdict::Unique if shows_grids => "",
            Verdict::Unique => "unique",
            Verdict::Multiple => "multiple",
            Verdict::Stopped { .. } => "stopped",
        };
        // A count that meets a limit below 2 leaves the verdict open.
        let is_open =
            matches!(job.task, Task::Count(Some(limit @ ..2)) if counts[index].solutions == limit.into());
        page.summary.none += u64::from(verdict == Verdict::None && !is_open);
        page.summary.multiple += u64::from(verdict == Verdict::Multiple && !is_open);
        page.stopped |= matches!(verdict, Verdict::Stopped { .. });
        if verdict == Verdict::None && !matches!(job.task, Task::Hint { .. }) {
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
        let finding = reasoned.and_then(|reasoned| reasoned.finding);
        match &finding {
            Some(finding) => finding.write(chunk, record, job, &mut page),
            None => page.write(chunk, record, job, clues, grid, word),
        }
        if index < wanted.places {
            let read = |cells| Sudoku::read(&chunk.rules, &record.form, cells);
            let solved = job.task == Task::Solve;
            let puzzle = read(grid.filter(|_| !solved).unwrap_or(clues));
            let solution = grid.filter(|_| solved).map(read);
            let verdict = if word == "stopped" { Verdict::Stopped { solved: has_grid } } else { verdict };
            let mut place = Place {
                line: record.line,
                verdict: (!is_open).then_some(verdict),
                puzzle: Some(puzzle),
                solution,
                ..Place::default()
            };
            match finding {
                Some(Finding::Grade(grade, _)) => {
                    place.grade = Some(grade);
                    place.solution = Some(read(&grids[index * size..][..size]));
                }
                Some(Finding::Hint(hint)) => place.hint = Some(hint),
                None => {}
            }
            wanted.keep(&mut page, place);
        }
    }
    page.summary.stopped = page.stopped.then(|| limits.reason());
    spares.give(grids);
    spares.give(own.cells);
    page
}
