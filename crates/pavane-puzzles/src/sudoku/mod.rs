//! Sudoku from 4x4 to 36x36, in many variants: solved, counted, graded and generated.
//!
//! ```
//! use pavane::Settings;
//! use pavane_puzzles::sudoku::{Answer, Sudoku};
//!
//! let puzzle: Sudoku = "1... ..1. .2.. ...3".parse()?;
//! let Answer::Unique(solution) = puzzle.solve(&Settings::default()) else { panic!("it has one solution") };
//! assert_eq!(solution.to_string(), "1432\n2314\n3241\n4123");
//! # Ok::<(), pavane_puzzles::Error>(())
//! ```
//!
//! Every variant becomes an exact cover ([`Sudoku::problem`]) for the general engines. Classic 9x9 and 16x16
//! grids go to a vector kernel that is fastest on many puzzles at once: see [`solve_all`] and [`stream`].
//! Variants up to 16x16 have kernels of their own.
//!
//! For setters there are [`Recipe`], [`Sudoku::grade`], [`Sudoku::hint`] and [`Sudoku::canonical`].

mod batches;
mod board;
mod canonical;
mod constraints;
mod digit_sets;
mod effort;
mod generate;
mod grade;
mod groups;
mod hint;
mod lanes;
mod logic;
mod markings;
mod model;
mod moved;
mod pairs;
mod picture;
mod pipeline;
mod plain_data;
mod planes;
mod propagate;
mod rating;
mod rules;
mod scatter;
mod sheet;
mod shuffle;
mod solver;
mod stream;
mod symmetry;
mod text;
mod thin;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use pavane::{Limits, Problem, Settings, Stop};

pub use canonical::canonical_all;
pub use generate::Recipe;
pub use grade::{Candidate, Grade, Step, grade_all};
pub use hint::{Hint, HintRequest, Mistake};
pub use markings::{Global, Mark, Marking};
pub use plain_data::RecipeRequest;
pub use rating::{Level, Rating};
pub use rules::{Cage, Rules, SIDES};
pub use scatter::Scatter;
pub use sheet::{Entry, sheet};
pub use solver::Verdict;
pub use stream::{Job, Place, Summary, Task, stream};
pub use symmetry::Symmetry;
pub use text::layout::Layout;
pub use text::symbols::Symbols;
pub(crate) use text::title::is_label;
pub use text::variant::Variant;

use crate::error::bail;
use crate::limits::{share, to_the_end};
use crate::{Error, Result};
use solver::Solver;
use text::chunk::Form;
use text::reader::Reader;

/// A grid under its rules: a puzzle, or a solution if no cell is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sudoku {
    rules: Arc<Rules>,
    cells: Vec<u8>,
    /// The symbols that it was written in, where they are known.
    symbols: Option<Arc<Symbols>>,
}

/// How many solutions a puzzle has, with one of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// It has none.
    None,
    /// It has this one alone.
    Unique(Sudoku),
    /// It has this one and others.
    Multiple(Sudoku),
    /// A limit or an interrupt ended the search, perhaps after it found a solution.
    Stopped(Option<Sudoku>),
}

/// Why a task that needs a puzzle with one solution has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotUnique {
    /// The puzzle has no solution.
    #[error("the puzzle has no solution")]
    None,
    /// It has several.
    #[error("the puzzle has several solutions")]
    Multiple,
    /// A limit or an interrupt ended the search.
    #[error("the search was stopped before it ended")]
    Stopped,
}

/// A number of solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    /// The solutions counted.
    pub solutions: pavane::BigUint,
    /// Whether those are all. If not, the count met its limit or was stopped.
    pub exact: bool,
}

impl Sudoku {
    /// A grid of digits from 1 in reading order, with 0 for an empty cell.
    pub fn new(rules: impl Into<Arc<Rules>>, cells: Vec<u8>) -> Result<Self> {
        let rules: Arc<Rules> = rules.into();
        let side = rules.side();
        if cells.len() != rules.cell_count() {
            let shape = if rules.is_samurai() { "Samurai".into() } else { format!("{side}x{side}") };
            bail!("a {shape} grid has {} cells, not {}", rules.cell_count(), cells.len());
        }
        if let Some(cell) = cells.iter().position(|&digit| usize::from(digit) > side) {
            bail!("{} holds {}, and the digits go up to {side}", rules.cell_name(cell), cells[cell]);
        }
        Ok(Self { rules, cells, symbols: None })
    }

    /// Reads a text that holds one puzzle, under the rules of `variant` and any that the text states.
    pub fn parse(text: &str, variant: &Variant) -> Result<Self> {
        let mut puzzles = Self::parse_all(text, variant).into_iter().collect::<Result<Vec<_>>>()?;
        if puzzles.len() != 1 {
            bail!("expected one puzzle, and found {}", puzzles.len());
        }
        Ok(puzzles.swap_remove(0))
    }

    /// Reads every puzzle in a text, in any layout that the command reads. `variant` applies to all of them.
    pub fn parse_all(text: &str, variant: &Variant) -> Vec<Result<Self>> {
        let mut reader = Reader::new(text.trim_start_matches('\u{feff}').as_bytes(), variant.clone(), false);
        let mut puzzles = Vec::new();
        while let Some(chunk) = reader.chunk(solver::batch_size, Vec::new()).transpose() {
            let Ok(chunk) = chunk.map_err(|error| puzzles.push(Err(error))) else { break };
            puzzles.extend(chunk.entries().map(|(record, clues)| match &record.form {
                Form::Invalid(error) => Err((**error).clone()),
                form => Ok(Self::read(&chunk.rules, form, clues)),
            }));
        }
        puzzles
    }

    fn read(rules: &Arc<Rules>, form: &Form, cells: &[u8]) -> Self {
        let symbols = match form {
            Form::Drawn(drawn) if drawn.template.symbols != Symbols::usual(rules.side()) => {
                Some(drawn.template.symbols.clone())
            }
            _ => None,
        };
        Self { rules: rules.clone(), cells: cells.to_vec(), symbols: symbols.map(Arc::new) }
    }

    fn with_cells(&self, cells: &[u8]) -> Self {
        Self { rules: self.rules.clone(), cells: cells.to_vec(), symbols: self.symbols.clone() }
    }

    /// The same grid, to be written in other symbols.
    pub fn with_symbols(self, symbols: Symbols) -> Result<Self> {
        symbols.check(self.rules.side())?;
        Ok(Self { symbols: Some(Arc::new(symbols)), ..self })
    }

    /// Its rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Its digits in reading order, with 0 for an empty cell.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The number of cells that are not empty.
    pub fn clue_count(&self) -> usize {
        solver::clue_count(&self.cells)
    }

    /// The symbols that it is written in.
    pub fn symbols(&self) -> Symbols {
        self.symbols.as_deref().cloned().unwrap_or_else(|| Symbols::usual(self.rules.side()))
    }

    /// Names two clues that break a rule, if any do.
    pub fn clash(&self) -> Option<String> {
        self.rules.clash(&self.rules.groups(), &self.cells)
    }

    /// Finds a solution and proves whether it is the only one.
    pub fn solve(&self, settings: &Settings) -> Answer {
        solve_all(std::slice::from_ref(self), settings).swap_remove(0)
    }

    /// Counts the solutions, up to `limit` if there is one.
    pub fn count(&self, limit: Option<u64>, settings: &Settings) -> Count {
        Solver::new(&self.rules, &Limits::start(settings)).count(&self.cells, limit).swap_remove(0)
    }

    /// The cells whose clue could go, each alone, and leave the solution unique. A minimal puzzle has none.
    pub fn spare_clues(&self, settings: &Settings) -> Result<Vec<usize>, NotUnique> {
        let limits = Limits::start(settings);
        let solver = Solver::new(&self.rules, &limits);
        NotUnique::check(solver.verdicts(&self.cells, &mut [])[0])?;
        solver.spare_clues(&self.cells).ok_or(NotUnique::Stopped)
    }

    /// Whether every clue is needed. This stops at the first spare one.
    pub fn is_minimal(&self, settings: &Settings) -> Result<bool, NotUnique> {
        let limits = Limits::start(settings);
        let solver = Solver::new(&self.rules, &limits);
        NotUnique::check(solver.verdicts(&self.cells, &mut [])[0])?;
        solver.is_minimal(&self.cells).ok_or(NotUnique::Stopped)
    }

    /// Removes clues, in an order that the seed picks, until none is spare.
    pub fn minimize(&self, settings: &Settings) -> Result<Self, NotUnique> {
        let mut minimal = self.clone();
        NotUnique::check(Solver::new(&self.rules, &Limits::start(settings)).minimize(&mut minimal.cells)[0])?;
        Ok(minimal)
    }

    /// The puzzle as an exact cover, with named items and options.
    pub fn problem(&self) -> Problem {
        to_the_end(|limits| self.problem_within(limits))
    }

    /// Like [`Self::problem`]. Many large cages make a large one.
    pub fn problem_within(&self, limits: &Limits) -> Result<Problem, Stop> {
        Ok(model::Model::new(&self.rules, &self.rules.groups(), &self.cells, limits)?.named(&self.rules))
    }

    /// The grid as text, without a final newline.
    pub fn to_text(&self, layout: Layout) -> String {
        text::layout::write(layout, &self.rules, &self.symbols(), &self.cells, &self.cells)
    }

    /// The grid as a printable SVG file, with a solution filled in if one is given.
    ///
    /// # Panics
    /// It may if the solution has another size.
    pub fn to_svg(&self, solution: Option<&Self>) -> String {
        sheet(&[(self.clone(), solution.cloned())])
    }
}

impl NotUnique {
    fn check(verdict: Verdict) -> Result<(), Self> {
        match verdict {
            Verdict::Unique => Ok(()),
            Verdict::None => Err(Self::None),
            Verdict::Multiple => Err(Self::Multiple),
            Verdict::Stopped { .. } => Err(Self::Stopped),
        }
    }
}

/// Solves many puzzles on all threads, and gives the answers in order. The time limit is for all together.
pub fn solve_all(puzzles: &[Sudoku], settings: &Settings) -> Vec<Answer> {
    batches::in_batches(puzzles, settings, batches::SOLVED, |batch, clues, limits| {
        let mut solutions = vec![0; clues.len()];
        let verdicts = Solver::new(&batch[0].rules, limits).verdicts(clues, &mut solutions);
        let answer = |((puzzle, verdict), solution): ((&Sudoku, Verdict), &[u8])| match verdict {
            Verdict::None => Answer::None,
            Verdict::Unique => Answer::Unique(puzzle.with_cells(solution)),
            Verdict::Multiple => Answer::Multiple(puzzle.with_cells(solution)),
            Verdict::Stopped { solved } => Answer::Stopped(solved.then(|| puzzle.with_cells(solution))),
        };
        batch.iter().zip(verdicts).zip(solutions.chunks(batch[0].cells.len())).map(answer).collect()
    })
}

/// Solves grids that lie end to end, a byte a cell as in [`Sudoku::new`], on all threads.
///
/// Each grid that has a solution is filled in with one. This is the fastest way to solve many puzzles.
pub fn solve_in_place(rules: &Rules, grids: &mut [u8], settings: &Settings) -> Result<Vec<Verdict>> {
    let size = rules.cell_count();
    let side = rules.side();
    if !grids.len().is_multiple_of(size) {
        bail!("{} cells are no whole number of {side}x{side} grids", grids.len());
    }
    if let Some(digit) = grids.iter().copied().max().filter(|&digit| usize::from(digit) > side) {
        bail!("a cell holds {digit}, and the digits go up to {side}");
    }
    let mut verdicts = Vec::with_capacity(grids.len() / size);
    let mut batches = grids.chunks_mut(size * solver::batch_size(rules));
    let (threads, limits) = share(settings, batches.len());
    let solve = |batch: &mut [u8]| Solver::new(rules, &limits).verdicts(&Vec::from(&*batch), batch);
    pipeline::in_order(
        threads,
        &limits,
        || batches.next(),
        solve,
        |batch| {
            verdicts.extend(batch);
            std::ops::ControlFlow::Continue(())
        },
    );
    Ok(verdicts)
}

impl FromStr for Sudoku {
    type Err = Error;

    /// Reads a text that holds one puzzle.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Variant::default())
    }
}

impl fmt::Display for Sudoku {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(Layout::Grid))
    }
}
