//! Nine problems from online judges, read and answered in the judges' own formats.
//!
//! ```
//! use pavane_puzzles::judge::Judge;
//!
//! let cases = Judge::find("poj1084").expect("it is one of the nine").read("1  2 0")?;
//! assert_eq!(cases.answer(&pavane::Settings::default())?.complete()?, "3\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod read;
mod tokens;

use pavane::{Limits, Outcome, Problem, Settings, Stop};

use crate::error::Blame;
use crate::limits::unlimited;
use crate::sudoku::{self, Answer, Layout, NotUnique, Sudoku};
use crate::{Error, Failure, Fewest, Result, bombs, matches, radar};
use tokens::Tokens;

/// What even a small case takes, with its answer.
const BYTES_PER_CASE: usize = 1 << 10;

/// One judge's problem.
pub struct Judge {
    /// The judge's name and its number for the problem.
    pub id: &'static str,
    /// What it asks.
    pub summary: &'static str,
    /// Whether the input starts with the number of cases.
    counted: bool,
    read_case: fn(&mut Tokens) -> Result<Case>,
}

/// Every problem.
pub static JUDGES: [Judge; 9] = [
    Judge::new("poj3740", "rows of a 0/1 matrix with one 1 in every column", false, read::matrix),
    Judge::new("poj2676", "9x9 Sudoku, as grids", true, read::sudoku_grid),
    Judge::new("poj3074", "9x9 Sudoku, one a line", false, read::sudoku_line),
    Judge::new("poj3076", "16x16 Sudoku", false, read::sudoku_letters),
    Judge::new("hdu4069", "jigsaw Sudoku: no solution, one, or several", true, read::jigsaw),
    Judge::new("hdu3909", "Sudoku of order 2 to 4: unique and minimal?", false, read::sudoku_of_order),
    Judge::new("hdu3529", "the fewest bombs that destroy every wall", false, read::room),
    Judge::new("hdu2295", "the least radius with which K radars reach every city", true, read::radar),
    Judge::new("poj1084", "the fewest matches to take so that no square stays whole", true, read::matches),
];

enum Case {
    Matrix(Problem),
    Sudoku(Sudoku, Question),
    Bombs(bombs::Room),
    Radar(radar::Map, usize),
    Matches(matches::Grid),
}

/// What a judge wants to hear of a Sudoku.
#[derive(Clone, Copy)]
enum Question {
    Solution(Layout),
    /// The solution, with an empty line between cases.
    SpacedSolution,
    Unique,
    Minimal,
}

/// The cases of one input, each with the line that it starts on.
pub struct Cases(Vec<(usize, Case)>);

impl Judge {
    const fn new(
        id: &'static str,
        summary: &'static str,
        counted: bool,
        read_case: fn(&mut Tokens) -> Result<Case>,
    ) -> Self {
        Self { id, summary, counted, read_case }
    }

    /// The problem with this id, in either case.
    pub fn find(id: &str) -> Option<&'static Self> {
        JUDGES.iter().find(|judge| judge.id.eq_ignore_ascii_case(id))
    }

    /// Reads an input. The judge's own limits on size do not apply.
    pub fn read(&self, text: &str) -> Result<Cases> {
        unlimited(|limits| self.read_within(text, limits))
    }

    /// Like [`Self::read`], within limits.
    pub fn read_within(&self, text: &str, limits: &Limits) -> Result<Cases, Failure> {
        let mut tokens = Tokens::new(text);
        let mut memory = limits.reserve(0)?;
        let count = self
            .counted
            .then(|| tokens.number::<usize>("the number of cases"))
            .transpose()
            .on_line(tokens.line())?;
        let mut cases = Vec::new();
        while count.map_or(tokens.peek().is_some_and(|word| !word.eq_ignore_ascii_case("end")), |count| {
            cases.len() < count
        }) {
            limits.check()?;
            memory.resize(cases.len() * BYTES_PER_CASE)?;
            let line = tokens.next_line();
            cases.push((line, (self.read_case)(&mut tokens).on_line(tokens.line())?));
        }
        if count.is_none() && tokens.peek().is_some() {
            tokens.word("end")?;
        }
        if tokens.peek().is_some() {
            let end = count.map_or("`end`".into(), |count| format!("the {count} cases that were announced"));
            return Err(Error::at(tokens.next_line(), format!("more follows {end}")).into());
        }
        Ok(Cases(cases))
    }
}

impl Cases {
    /// The covering problem of the case at `index`. For radar it is that of the least radius.
    pub fn problem(&self, index: usize, settings: &Settings) -> Result<Problem, Failure> {
        let limits = Limits::start(settings);
        let missing =
            || Error::new(format!("there is no case {}: the input has {}", index + 1, self.0.len()));
        match &self.0.get(index).ok_or_else(missing)?.1 {
            Case::Matrix(problem) => Ok(problem.clone()),
            Case::Sudoku(puzzle, _) => Ok(puzzle.problem_within(&limits)?),
            Case::Bombs(room) => Ok(room.problem().clone()),
            Case::Radar(map, count) => {
                map.problem_within(map.least_radius(*count, settings)?.complete()?.radius, &limits)
            }
            Case::Matches(grid) => Ok(grid.problem_within(&limits)?),
        }
    }

    /// What the judge expects. A stopped run gives the answers to the first cases.
    ///
    /// Fails on a case with no solution where the judge has no words for that.
    pub fn answer(&self, settings: &Settings) -> Result<Outcome<String>> {
        let limits = Limits::start(settings);
        let puzzles = self.0.iter().filter_map(|(_, case)| {
            if let Case::Sudoku(puzzle, _) = case { Some(puzzle.clone()) } else { None }
        });
        let mut solved = sudoku::solve_all(&puzzles.collect::<Vec<_>>(), settings).into_iter();
        let mut text = String::new();
        for (index, (line, case)) in self.0.iter().enumerate() {
            if let Err(reason) = limits.check() {
                return Ok(Outcome::Stopped { reason, partial: text });
            }
            let settings = &limits.rest();
            let size = |chosen: Option<usize>| chosen.map(|count| count.to_string());
            let answer = match case {
                Case::Matrix(problem) => {
                    problem.search().settings(settings).solve().complete().map(|found| {
                        Some(if found.is_some() { "Yes, I found it" } else { "It is impossible" }.into())
                    })
                }
                Case::Sudoku(puzzle, question) => {
                    question.answer(puzzle, solved.next().unwrap_or(Answer::Stopped(None)), index, &limits)
                }
                Case::Bombs(room) => {
                    room.clear(settings).complete().map(|found| size(found.map(|Fewest { bound, .. }| bound)))
                }
                Case::Matches(grid) => grid
                    .destroy(settings)
                    .complete()
                    .map(|found| size(found.map(|Fewest { bound, .. }| bound))),
                Case::Radar(map, count) => map
                    .least_radius(*count, settings)
                    .on_line(*line)?
                    .complete()
                    .map(|plan| Some(format!("{:.6}", plan.radius))),
            };
            match answer {
                Ok(Some(answer)) => text.extend([&answer[..], "\n"]),
                Ok(None) => return Err(Error::at(*line, format!("case {} has no solution", index + 1))),
                Err(reason) => return Ok(Outcome::Stopped { reason, partial: text }),
            }
        }
        Ok(Outcome::Complete(text))
    }
}

impl Question {
    fn answer(
        self,
        puzzle: &Sudoku,
        answer: Answer,
        index: usize,
        limits: &Limits,
    ) -> Result<Option<String>, Stop> {
        let heading = match self {
            Self::Unique => format!("Case {}:\n", index + 1),
            Self::SpacedSolution if index > 0 => "\n".into(),
            _ => String::new(),
        };
        let body = match (self, answer) {
            (_, Answer::Stopped(_)) => return Err(limits.reason()),
            (Self::Unique, Answer::None) => "No solution".into(),
            (Self::Minimal, Answer::None) => "No Solution".into(),
            (_, Answer::None) => return Ok(None),
            (Self::Unique | Self::Minimal, Answer::Multiple(_)) => "Multiple Solutions".into(),
            (Self::Solution(layout), Answer::Unique(solution) | Answer::Multiple(solution)) => {
                solution.to_text(layout)
            }
            (Self::Minimal, _)
                if !puzzle.is_minimal(&limits.rest()).map_err(|_: NotUnique| limits.reason())? =>
            {
                "Not Minimal".into()
            }
            (_, Answer::Unique(solution) | Answer::Multiple(solution)) => solution.to_string(),
        };
        Ok(Some(heading + &body))
    }
}
