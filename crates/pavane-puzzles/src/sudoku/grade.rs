//! A puzzle's grade, and the steps that it comes from.

use std::fmt;

use pavane::{Limits, Settings, Stop};

use super::batches::{SLOW, in_batches};
use super::logic::{Matrix, Walk};
use super::solver::Solver;
use super::{Level, NotUnique, Rating, Sudoku};

/// A digit in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Candidate {
    /// The cell, numbered from 0 in reading order.
    pub cell: usize,
    /// The digit, from 1.
    pub digit: u8,
}

/// One deduction. It fills a cell, or else removes candidates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Its name among players, such as `hidden single` or `XY-wing`.
    pub technique: &'static str,
    /// How hard it is to see.
    pub rating: Rating,
    /// The digit that it places.
    pub placed: Option<Candidate>,
    /// The candidates that it removes.
    pub removed: Vec<Candidate>,
    /// Why, and what follows, in words.
    pub text: String,
    pub(super) figure: Figure,
}

/// What a picture of a step shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Figure {
    pub(super) cells: Vec<usize>,
    pub(super) pattern: Vec<Candidate>,
    pub(super) arrows: Vec<(Candidate, Candidate)>,
}

impl Step {
    /// The cells to look at.
    pub fn cells(&self) -> &[usize] {
        &self.figure.cells
    }

    /// The candidates that the reasoning is about.
    pub fn pattern(&self) -> &[Candidate] {
        &self.figure.pattern
    }
}

/// `hidden single (1.2): 5 has only one place in box 3, so r1c7 is 5.`
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}): {}", self.technique, self.rating, self.text)
    }
}

/// How hard a puzzle is for a player who always takes the easiest step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// The rating of the hardest step; 0 for a full grid.
    pub rating: Rating,
    /// The level of that rating.
    pub level: Level,
    /// The technique of that step.
    pub technique: Option<&'static str>,
    /// False if a step was beyond the techniques or their fixed budget of work. The rating is then a lower bound.
    pub exact: bool,
}

/// The rating, the level and the technique, with tabs between them. A `+` follows a lower bound.
impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let more = if self.exact { "" } else { "+" };
        write!(f, "{}{more}\t{}\t{}", self.rating, self.level, self.technique.unwrap_or("-"))
    }
}

impl Grade {
    /// Walks to the end. The steps are put in words if the puzzle is given.
    pub(super) fn of(mut walk: Walk, explained: Option<&Sudoku>) -> Result<(Self, Vec<Step>), Stop> {
        let mut steps = Vec::new();
        while let Some(step) = explained.map_or(Ok(None), |puzzle| walk.step(puzzle))? {
            steps.push(step);
        }
        walk.run(Rating::MAX)?;
        let rating = walk.hardest.map(|hardest| hardest.0).unwrap_or_default();
        let technique = walk.hardest.map(|hardest| hardest.1);
        Ok((Self { rating, level: rating.level(), technique, exact: !walk.is_beyond }, steps))
    }
}

impl Sudoku {
    /// Grades a puzzle that has one solution.
    ///
    /// ```
    /// use pavane::Settings;
    /// use pavane_puzzles::sudoku::{Level, Sudoku};
    ///
    /// let puzzle: Sudoku = "1... ..1. .2.. ...3".parse()?;
    /// let grade = puzzle.grade(&Settings::default())?;
    /// assert_eq!((grade.level, grade.technique), (Level::Easy, Some("hidden single")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn grade(&self, settings: &Settings) -> Result<Grade, NotUnique> {
        grade_all(std::slice::from_ref(self), settings).swap_remove(0)
    }

    /// Like [`Self::grade`], with every step from the clues to the solution.
    pub fn explain(&self, settings: &Settings) -> Result<(Grade, Vec<Step>), NotUnique> {
        let limits = Limits::start(settings);
        let solution = self.only_solution(&limits)?;
        let matrix = Matrix::new(&self.rules);
        Grade::of(Walk::new(&matrix, &self.cells, &solution, &limits), Some(self)).or(Err(NotUnique::Stopped))
    }

    pub(super) fn only_solution(&self, limits: &Limits) -> Result<Vec<u8>, NotUnique> {
        let mut solution = self.cells.clone();
        NotUnique::check(Solver::new(&self.rules, limits).verdicts(&self.cells, &mut solution)[0])?;
        Ok(solution)
    }
}

/// Grades many puzzles on all threads, and gives the grades in order. The time limit is for all together.
pub fn grade_all(puzzles: &[Sudoku], settings: &Settings) -> Vec<Result<Grade, NotUnique>> {
    in_batches(puzzles, settings, SLOW, |batch, clues, limits| {
        let rules = &batch[0].rules;
        let matrix = Matrix::new(rules);
        let mut solutions = clues.to_vec();
        let verdicts = Solver::new(rules, limits).verdicts(clues, &mut solutions);
        let grade = |((puzzle, verdict), solution): ((&Sudoku, _), &[u8])| {
            NotUnique::check(verdict)?;
            let graded = Grade::of(Walk::new(&matrix, &puzzle.cells, solution, limits), None);
            graded.map(|(grade, _)| grade).or(Err(NotUnique::Stopped))
        };
        batch.iter().zip(verdicts).zip(solutions.chunks(rules.cell_count())).map(grade).collect()
    })
}
