//! Help for a player who is stuck, or has gone wrong.

mod picture;

use std::fmt;

use pavane::{Limits, Settings};

use super::logic::{Matrix, Walk, list};
use super::solver::{Solver, Verdict};
use super::{NotUnique, Rules, Step, Sudoku};

/// What a hint is to know, and how far it is to go.
#[derive(Clone, Copy, Debug, Default)]
pub struct HintRequest<'a> {
    /// The puzzle as it was set. With it, a wrong digit is named as a mistake.
    pub start: Option<&'a Sudoku>,
    /// Whether to go on until a step fills a cell.
    pub to_digit: bool,
}

/// What a player got wrong. It does not give the right digits away.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// The cells whose digit or pencil marks are wrong.
    pub cells: Vec<usize>,
    /// The same in words.
    pub text: String,
}

/// The easiest next step, or a mistake to mend first. A full and right grid has neither.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// One step, or those up to the next digit if that was asked.
    pub steps: Vec<Step>,
    /// If there is one, there are no steps.
    pub mistake: Option<Mistake>,
    puzzle: Sudoku,
    /// The digits left to each cell before the first step.
    candidates: Vec<u64>,
}

impl Hint {
    /// The grid after the steps. A 9x9 grid gets pencil marks if a candidate was removed, so that its hint is the
    /// step after these.
    pub fn after(&self) -> Sudoku {
        let mut after = self.puzzle.clone();
        let mut candidates = self.candidates.clone();
        for step in &self.steps {
            for option in &step.removed {
                candidates[option.cell] &= !(1 << option.digit);
            }
            if let Some(option) = step.placed {
                after.cells[option.cell] = option.digit;
            }
        }
        if candidates != self.candidates || after.rules.has_candidates() && !self.steps.is_empty() {
            let kept =
                candidates.iter().zip(&after.cells).map(|(&left, &digit)| if digit == 0 { left } else { !0 });
            if let Ok(rules) = after.rules.without_candidates().with_candidates(&kept.collect::<Vec<_>>()) {
                after.rules = rules.into();
            }
        }
        after
    }

    fn of_mistake(puzzle: &Sudoku, mistake: Mistake) -> Self {
        Self { steps: Vec::new(), mistake: Some(mistake), puzzle: puzzle.clone(), candidates: Vec::new() }
    }
}

/// A line for each step, or `mistake:` and what it is, or `solved`.
impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.mistake {
            Some(mistake) => write!(f, "mistake: {}", mistake.text),
            None if self.steps.is_empty() => f.write_str("solved"),
            None => f.write_str(&self.steps.iter().map(Step::to_string).collect::<Vec<_>>().join("\n")),
        }
    }
}

fn cell_names(rules: &Rules, cells: &[usize], joint: &str) -> String {
    list(cells.iter().map(|&cell| rules.cell_name(cell)), joint)
}

impl Sudoku {
    /// The easiest next step. Pencil marks are taken as the candidates that are left.
    ///
    /// Pencil marks that lack a digit of the solution are a [`Mistake`]. So is a wrong digit, if the request has
    /// the puzzle as it was set; without that the error is [`NotUnique::None`], and [`Self::suspects`] may help.
    pub fn hint(&self, request: HintRequest, settings: &Settings) -> Result<Hint, NotUnique> {
        let limits = Limits::start(settings);
        self.hint_within(request, self.only_solution(&limits), &Matrix::new(&self.rules), &limits)
    }

    pub(super) fn hint_within(
        &self,
        request: HintRequest,
        solution: Result<Vec<u8>, NotUnique>,
        matrix: &Matrix,
        limits: &Limits,
    ) -> Result<Hint, NotUnique> {
        let at_fault = |fault: &str| {
            let text = format!("The puzzle that was started {fault}.");
            Hint::of_mistake(self, Mistake { cells: Vec::new(), text })
        };
        let intended = match request.start {
            Some(start) if start.rules.without_candidates() != self.rules.without_candidates() => {
                return Ok(at_fault("has other rules than this grid"));
            }
            Some(start) => match start.only_solution(limits) {
                Err(NotUnique::None) => return Ok(at_fault("has no solution")),
                Err(NotUnique::Multiple) => return Ok(at_fault("has several solutions")),
                solution => Some(solution?),
            },
            None if solution == Err(NotUnique::None) && self.rules.has_candidates() => {
                match self.without_marks().only_solution(limits) {
                    Err(NotUnique::Stopped) => return Err(NotUnique::Stopped),
                    bare => bare.ok(),
                }
            }
            None => None,
        };
        if let Some(mistake) = intended.and_then(|intended| self.mistake(&intended)) {
            return Ok(Hint::of_mistake(self, mistake));
        }
        let solution = solution?;
        let mut walk = Walk::new(matrix, &self.cells, &solution, limits);
        let candidates = walk.candidates().to_vec();
        let mut steps: Vec<Step> = Vec::new();
        while steps.last().is_none_or(|last| request.to_digit && last.placed.is_none())
            && let Some(step) = walk.step(self).or(Err(NotUnique::Stopped))?
        {
            steps.push(step);
        }
        Ok(Hint { steps, mistake: None, puzzle: self.clone(), candidates })
    }

    fn without_marks(&self) -> Self {
        Self { rules: self.rules.without_candidates().into(), ..self.clone() }
    }

    fn mistake(&self, solution: &[u8]) -> Option<Mistake> {
        let is_wrong = |&cell: &usize| match self.cells[cell] {
            0 => !self.rules.allows(cell, solution[cell]),
            digit => digit != solution[cell],
        };
        let cells: Vec<usize> = (0..solution.len()).filter(is_wrong).collect();
        let (marks, digits): (Vec<usize>, Vec<usize>) =
            cells.iter().partition(|&&cell| self.cells[cell] == 0);
        let mut sentences = Vec::new();
        if !digits.is_empty() {
            let verb = if digits.len() == 1 { "is" } else { "are" };
            sentences.push(format!("{} {verb} wrong.", cell_names(&self.rules, &digits, "and")));
        }
        if !marks.is_empty() {
            sentences.push(format!(
                "The pencil marks of {} lack the right digit.",
                cell_names(&self.rules, &marks, "and")
            ));
        }
        (!cells.is_empty()).then(|| Mistake { cells, text: sentences.join(" ") })
    }

    /// For a grid with no solution: the cells that could each hold its one wrong digit, since emptying that cell
    /// alone leaves a solution. Pencil marks are set aside. Nothing if the search was stopped.
    pub fn suspects(&self, settings: &Settings) -> Option<Vec<usize>> {
        self.suspects_within(&Limits::start(settings))
    }

    /// For a grid with no solution: where it may have gone wrong, in words, if that is easily told.
    pub fn fault(&self, settings: &Settings) -> Option<String> {
        self.fault_within(&Limits::start(settings))
    }

    pub(super) fn fault_within(&self, limits: &Limits) -> Option<String> {
        self.clash().or_else(|| {
            let suspects = self.suspects_within(limits).filter(|suspects| !suspects.is_empty())?;
            Some(format!(
                "a digit is wrong: emptying {} leaves a solution",
                cell_names(&self.rules, &suspects, "or")
            ))
        })
    }

    fn suspects_within(&self, limits: &Limits) -> Option<Vec<usize>> {
        let rules = self.rules.without_candidates();
        let solver = Solver::new(&rules, limits);
        let filled: Vec<usize> = (0..self.cells.len()).filter(|&cell| self.cells[cell] != 0).collect();
        let mut grids = self.cells.repeat(filled.len() + 1);
        for (grid, &cell) in grids.chunks_mut(self.cells.len()).skip(1).zip(&filled) {
            grid[cell] = 0;
        }
        let is_solved = |verdict| match verdict {
            Verdict::Stopped { solved } => solved.then_some(true),
            verdict => Some(verdict != Verdict::None),
        };
        let solved: Vec<bool> =
            solver.verdicts(&grids, &mut []).into_iter().map(is_solved).collect::<Option<_>>()?;
        Some(
            filled
                .into_iter()
                .zip(&solved[1..])
                .filter(|(_, helps)| **helps && !solved[0])
                .map(|(cell, _)| cell)
                .collect(),
        )
    }
}
