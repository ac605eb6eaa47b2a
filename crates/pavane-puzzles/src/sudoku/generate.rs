//! New puzzles: a random full grid, less every clue that can go.

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;

use fastrand::Rng;
use pavane::{Limits, Outcome, Settings, Stop};

use super::logic::{Matrix, Walk, is_on_scale};
use super::solver::{Solver, batch_size, clue_count};
use super::thin::Thinning;
use super::{Rating, Rules, Scatter, Sudoku, Symmetry, Variant, pipeline, shuffle};
use crate::error::bail;
use crate::limits::share;
use crate::{Failure, Result};

/// Failed attempts in a row after which a recipe for classic 9x9 puzzles is given up.
const CLASSIC_PATIENCE: usize = 500_000;

/// The same where each attempt is graded.
const GRADED_PATIENCE: usize = 100_000;

/// The same for other grids, in cells over all attempts.
const PATIENCE_IN_CELLS: usize = 200_000;

/// What kind of puzzle to make. Every puzzle has exactly one solution.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The rules of the puzzles.
    pub rules: Arc<Rules>,
    /// The symmetry of their clues.
    pub symmetry: Symmetry,
    /// How many clues they may have. Without a range they get few: up to 16x16 as few as come, and above
    /// that about half the cells, where proofs are still quick.
    pub clues: Option<RangeInclusive<usize>>,
    /// Whether no single clue may be spare.
    pub minimal: bool,
    /// The ratings that they may have, such as those of a [`Level`](super::Level).
    pub ratings: Option<RangeInclusive<Rating>>,
    /// The regions and cages that each puzzle gets of its own. Such cages need no clue.
    pub scatter: Scatter,
}

/// Where clues may stand, and how many.
struct Pattern {
    /// The sets of cells that are clues together or not at all.
    orbits: Vec<Vec<usize>>,
    /// The numbers of clues at which an attempt may stop removing them.
    targets: Vec<usize>,
}

impl Recipe {
    /// Puzzles with few clues in any pattern.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules: Arc::new(rules),
            symmetry: Symmetry::None,
            clues: None,
            minimal: false,
            ratings: None,
            scatter: Scatter::default(),
        }
    }

    /// Like [`Self::new`], under the rules of a variant. The side is 9 unless it is given or the variant fixes it.
    pub fn of_variant(variant: &Variant, side: Option<usize>, scatter: Scatter) -> Result<Self> {
        let side = side.or(variant.side()).unwrap_or(9);
        let rules = if scatter.regions { variant.rules_for_jigsaw(side) } else { variant.rules(side) }?;
        Ok(Self { scatter, ..Self::new(rules) })
    }

    /// Makes `count` puzzles, or fewer if the search is stopped.
    pub fn generate(&self, count: usize, settings: &Settings) -> Result<Outcome<Vec<Sudoku>>> {
        let mut puzzles = Vec::new();
        let outcome = self.for_each(count, settings, |puzzle| {
            puzzles.push(puzzle);
            ControlFlow::Continue(())
        })?;
        Ok(outcome.map(|_| puzzles))
    }

    /// Hands over up to `count` puzzles as they are made, and says how many there were.
    ///
    /// The seed alone fixes the sequence, on any number of threads. Fails if the rules have no full grid, or
    /// if a long run of attempts meets the recipe not once.
    pub fn for_each(
        &self,
        count: usize,
        settings: &Settings,
        mut visit: impl FnMut(Sudoku) -> ControlFlow<()> + Send,
    ) -> Result<Outcome<usize>> {
        self.check_ratings()?;
        let orbits = self.symmetry.orbits(&self.rules);
        let pattern = Pattern { targets: self.targets(&orbits)?, orbits };
        let batch = if self.scatter.is_empty() { (batch_size(&self.rules) / 8).max(1) } else { 1 };
        let may_fail =
            self.clues.is_some() || self.ratings.is_some() || self.minimal && self.symmetry != Symmetry::None;
        let (threads, limits) = share(settings, if may_fail { usize::MAX } else { count.div_ceil(batch) });
        let patience = if self.is_classic() {
            if self.ratings.is_some() { GRADED_PATIENCE } else { CLASSIC_PATIENCE }
        } else {
            PATIENCE_IN_CELLS / self.rules.cell_count()
        };
        let mut next = 0;
        let attempts = || {
            let size = if next < count { batch.min(count - next) } else { batch.min(next) };
            next += size;
            (size > 0 && (may_fail || next <= count)).then(|| next - size..next)
        };
        let attempt = |numbers| self.attempt(numbers, &pattern, &limits);
        let mut made = 0;
        let mut failures = 0;
        let mut failure = None;
        pipeline::in_order(threads, &limits, attempts, attempt, |results| {
            let Ok(results) = results.map_err(|cause| failure = Some(cause)) else {
                return ControlFlow::Break(());
            };
            for result in results {
                failures = if result.is_some() { 0 } else { failures + 1 };
                if let Some(puzzle) = result {
                    made += 1;
                    visit(puzzle)?;
                }
                if made == count || failures == patience {
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        });
        if failures == patience {
            let advice = match self.ratings {
                Some(_) => "allow other ratings, or ask for less besides",
                None => "allow more clues, or ask for less symmetry",
            };
            bail!("{patience} attempts in a row made no such puzzle: {advice}");
        }
        let stop = Failure::split(failure.map_or(Ok(()), Err))?.err();
        Ok(Outcome::from_parts(made, stop))
    }

    fn check_ratings(&self) -> Result<()> {
        match self.ratings.clone().map(RangeInclusive::into_inner) {
            None => Ok(()),
            Some((least, most))
                if (least.tenths()..=most.tenths()).map(Rating::from_tenths).any(is_on_scale) =>
            {
                Ok(())
            }
            Some((least, Rating::MAX)) => bail!("no step is rated {least} or more"),
            Some((least, most)) if least == most => bail!("no step is rated {least}"),
            Some((least, most)) => bail!("no step is rated {least} to {most}"),
        }
    }

    /// Whether its puzzles are plain 9x9 ones.
    fn is_classic(&self) -> bool {
        self.scatter.is_empty() && self.rules.plain_boxes() == Some((3, 3))
    }

    fn targets(&self, orbits: &[Vec<usize>]) -> Result<Vec<usize>> {
        let side = self.rules.side();
        let cells = self.rules.cell_count();
        let Some(range) = &self.clues else {
            let percent = if side <= 16 || self.minimal { 0 } else { 32 + side * 3 / 4 };
            return Ok(vec![cells * percent / 100]);
        };
        let fewest = if self.is_classic() {
            // Proved by McGuire, Tugemann and Civario.
            17
        } else if self.scatter.cages.is_none() && self.rules.has_interchangeable_digits() {
            // Two digits that no clue shows could trade places.
            side - 1
        } else {
            0
        };
        if *range.end() < fewest {
            bail!("no such puzzle with fewer than {fewest} clues has a unique solution");
        }
        let mut possible: Vec<bool> = (0..=cells).map(|clues| clues == 0).collect();
        for orbit in orbits {
            for clues in (orbit.len()..=cells).rev() {
                possible[clues] |= possible[clues - orbit.len()];
            }
        }
        let targets: Vec<usize> =
            (0..=cells).filter(|clues| possible[*clues] && range.contains(clues)).collect();
        if targets.is_empty() {
            bail!(
                "no pattern of that symmetry on {cells} cells has {} to {} clues",
                range.start(),
                range.end()
            );
        }
        Ok(if self.minimal { vec![0] } else { targets })
    }

    /// The puzzle that each numbered attempt makes, if it meets the recipe.
    fn attempt(
        &self,
        numbers: Range<usize>,
        pattern: &Pattern,
        limits: &Limits,
    ) -> Result<Vec<Option<Sudoku>>, Failure> {
        let seed = Rng::with_seed(limits.settings().seed).u64(..);
        let rng = |number: usize| Rng::with_seed(seed ^ Rng::with_seed(!(number as u64)).u64(..));
        let mut rngs: Vec<Rng> = numbers.map(rng).collect();
        let stopped = || limits.reason();
        let is_hasty = !self.minimal && self.clues.is_none();
        if !self.scatter.is_empty() {
            let mut puzzles = Vec::new();
            for rng in rngs {
                let mut rngs = [rng];
                let (rules, grid) =
                    self.scatter.draw(&self.rules, &mut rngs[0], limits)?.ok_or_else(stopped)?;
                let rules = Arc::new(rules);
                puzzles.extend(self.carve(
                    &Solver::new(&rules, limits).hasty(is_hasty),
                    &rules,
                    &grid,
                    &mut rngs,
                    pattern,
                )?);
            }
            return Ok(puzzles);
        }
        let solver = Solver::new(&self.rules, limits).hasty(is_hasty);
        let mut grids = Vec::new();
        for rng in &mut rngs {
            grids.extend(match self.rules.plain_boxes() {
                Some(boxes) => shuffle::random_grid(boxes, rng),
                None => solver.random_grid(rng)?.ok_or_else(stopped)?,
            });
        }
        Ok(self.carve(&solver, &self.rules, &grids, &mut rngs, pattern)?)
    }

    /// Makes a puzzle of each full grid, if it meets the recipe.
    fn carve(
        &self,
        solver: &Solver,
        rules: &Arc<Rules>,
        solutions: &[u8],
        rngs: &mut [Rng],
        Pattern { orbits, targets }: &Pattern,
    ) -> Result<Vec<Option<Sudoku>>, Stop> {
        let limits = solver.limits;
        let mut grids = solutions.to_vec();
        let plan =
            |rng: &mut Rng| Thinning::new(orbits, targets[rng.u32(..targets.len() as u32) as usize], rng);
        if self.scatter.cages.is_some() && *targets == [0] {
            grids.fill(0);
        } else if !solver.thin(&mut grids, &mut rngs.iter_mut().map(plan).collect::<Vec<_>>()) {
            return Err(limits.reason());
        }
        let mut puzzles = Vec::new();
        let matrix = self.ratings.as_ref().map(|_| Matrix::new(rules));
        let size = rules.cell_count();
        for ((cells, solution), rng) in grids.chunks_mut(size).zip(solutions.chunks(size)).zip(rngs) {
            let mut fits = self.allows_clues(cells);
            // No whole orbit is spare by now, but a single clue may be.
            if fits && self.minimal && self.symmetry != Symmetry::None {
                fits = solver.is_minimal(cells).ok_or_else(|| limits.reason())?;
            }
            if let Some(matrix) = matrix.as_ref().filter(|_| fits) {
                fits = self.ease(cells, solution, matrix, orbits, rng, limits)?;
            }
            puzzles.push(fits.then(|| Sudoku { rules: rules.clone(), cells: cells.to_vec(), symbols: None }));
        }
        Ok(puzzles)
    }

    fn allows_clues(&self, cells: &[u8]) -> bool {
        self.clues.as_ref().is_none_or(|range| range.contains(&clue_count(cells)))
    }

    /// Whether a puzzle has one of the ratings. While it is too hard, it gets a clue back where a player is stuck.
    fn ease(
        &self,
        cells: &mut [u8],
        solution: &[u8],
        matrix: &Matrix,
        orbits: &[Vec<usize>],
        rng: &mut Rng,
        limits: &Limits,
    ) -> Result<bool, Stop> {
        let Some((least, most)) = self.ratings.clone().map(RangeInclusive::into_inner) else {
            return Ok(true);
        };
        loop {
            let mut walk = Walk::new(matrix, cells, solution, limits);
            // With no upper limit, the first step that is hard enough settles it.
            if most == Rating::MAX {
                let Some(below) = least.tenths().checked_sub(1) else { return Ok(true) };
                return Ok(!walk.run(Rating::from_tenths(below))?);
            }
            if walk.run(most)? {
                return Ok(
                    !walk.is_beyond && walk.hardest.map(|hardest| hardest.0).unwrap_or_default() >= least
                );
            }
            let open: Vec<_> =
                orbits.iter().filter(|orbit| orbit.iter().any(|&cell| walk.filled()[cell] == 0)).collect();
            for &cell in open[rng.u32(..open.len() as u32) as usize] {
                cells[cell] = solution[cell];
            }
            if self.minimal || !self.allows_clues(cells) {
                return Ok(false);
            }
        }
    }
}
