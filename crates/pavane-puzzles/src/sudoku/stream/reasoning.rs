//! Grades and hints for a chunk.

use pavane::Limits;
use serde::Serialize;

use super::page::Page;
use super::{Job, Task};
use crate::Error;
use crate::sudoku::logic::{Matrix, Walk};
use crate::sudoku::text::chunk::{Chunk, Record};
use crate::sudoku::{Candidate, Grade, Hint, HintRequest, Layout, NotUnique, Rules, Step, Sudoku, Verdict};

pub(super) struct Reasoner<'a> {
    chunk: &'a Chunk,
    job: &'a Job,
    limits: &'a Limits,
    matrix: Matrix,
}

pub(super) enum Finding {
    Grade(Grade, Vec<Step>),
    Hint(Hint),
}

/// With no finding, the verdict is the answer.
pub(super) struct Reasoned {
    pub(super) verdict: Verdict,
    pub(super) finding: Option<Finding>,
}

impl<'a> Reasoner<'a> {
    pub(super) fn new(chunk: &'a Chunk, job: &'a Job, limits: &'a Limits) -> Self {
        Self { chunk, job, limits, matrix: Matrix::new(&chunk.rules) }
    }

    pub(super) fn answer(
        &self,
        record: &Record,
        clues: &[u8],
        verdict: Verdict,
        solution: &[u8],
        page: &mut Page,
    ) -> Reasoned {
        let puzzle = Sudoku::read(&self.chunk.rules, &record.form, clues);
        let finding = if let Task::Hint { to_digit } = self.job.task {
            let request = HintRequest { start: self.job.start.as_ref(), to_digit };
            let solution = NotUnique::check(verdict).map(|()| solution.to_vec());
            let hint = puzzle.hint_within(request, solution, &self.matrix, self.limits);
            if hint == Err(NotUnique::None) {
                page.notes
                    .extend(puzzle.fault_within(self.limits).map(|fault| Error::at(record.line, fault)));
            }
            hint.map(Finding::Hint)
        } else {
            NotUnique::check(verdict).and_then(|()| {
                let walk = Walk::new(&self.matrix, clues, solution, self.limits);
                let (grade, steps) =
                    Grade::of(walk, self.job.json.then_some(&puzzle)).or(Err(NotUnique::Stopped))?;
                Ok(Finding::Grade(grade, steps))
            })
        };
        let verdict = match &finding {
            Ok(Finding::Hint(Hint { mistake: Some(_), .. })) | Err(NotUnique::None) => Verdict::None,
            Ok(_) => Verdict::Unique,
            Err(NotUnique::Multiple) => Verdict::Multiple,
            Err(NotUnique::Stopped) => Verdict::Stopped { solved: false },
        };
        Reasoned { verdict, finding: finding.ok() }
    }
}

#[derive(Serialize)]
struct GradeReply<'a> {
    line: usize,
    status: &'a str,
    rating: f64,
    level: &'a str,
    technique: Option<&'a str>,
    exact: bool,
    steps: Vec<StepReply<'a>>,
}

#[derive(Serialize)]
struct HintReply<'a> {
    line: usize,
    status: &'a str,
    steps: Vec<StepReply<'a>>,
    grid: String,
}

#[derive(Serialize)]
struct MistakeReply<'a> {
    line: usize,
    status: &'a str,
    cells: Vec<String>,
    text: &'a str,
}

#[derive(Serialize)]
struct StepReply<'a> {
    technique: &'a str,
    rating: f64,
    placed: Option<CandidateReply>,
    removed: Vec<CandidateReply>,
    text: &'a str,
}

#[derive(Serialize)]
struct CandidateReply {
    cell: String,
    digit: u8,
}

fn replies<'a>(steps: &'a [Step], rules: &Rules) -> Vec<StepReply<'a>> {
    let named =
        |option: &Candidate| CandidateReply { cell: rules.cell_name(option.cell), digit: option.digit };
    let reply = |step: &'a Step| StepReply {
        technique: step.technique,
        rating: step.rating.value(),
        placed: step.placed.as_ref().map(named),
        removed: step.removed.iter().map(named).collect(),
        text: &step.text,
    };
    steps.iter().map(reply).collect()
}

impl Finding {
    pub(super) fn write(&self, chunk: &Chunk, record: &Record, job: &Job, page: &mut Page) {
        let rules = &chunk.rules;
        let line = record.line;
        match self {
            Self::Grade(grade, _) if !job.json => {
                page.write(chunk, record, job, &[], None, &grade.to_string())
            }
            Self::Hint(hint) if !job.json => page.write(chunk, record, job, &[], None, &hint.to_string()),
            Self::Grade(grade, steps) => page.write_reply(&GradeReply {
                line,
                status: "unique",
                rating: grade.rating.value(),
                level: grade.level.name(),
                technique: grade.technique,
                exact: grade.exact,
                steps: replies(steps, rules),
            }),
            Self::Hint(Hint { mistake: Some(mistake), .. }) => {
                let cells = mistake.cells.iter().map(|&cell| rules.cell_name(cell)).collect();
                page.write_reply(&MistakeReply { line, status: "mistake", cells, text: &mistake.text });
            }
            Self::Hint(hint) => {
                let status = if hint.steps.is_empty() { "solved" } else { "unique" };
                let grid = hint.after().to_text(Layout::Line);
                page.write_reply(&HintReply { line, status, steps: replies(&hint.steps, rules), grid });
            }
        }
    }
}
