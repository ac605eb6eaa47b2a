//! New puzzles: a random full grid, less every clue that can go.

use std::ops::{ControlFlow, RangeInclusive};
use std::str::FromStr;
use std::sync::Arc;

use fastrand::Rng;
use pavane::{Limits, Outcome, Settings};

use super::solver::{Solver, batch_size, clue_count};
use super::thin::Thinning;
use super::{Rules, Sudoku, pipeline, shuffle};
use crate::error::bail;
use crate::limits::{reason, share};
use crate::{Error, Result};

/// Failed attempts in a row after which a recipe for classic 9x9 puzzles is given up.
const CLASSIC_PATIENCE: usize = 500_000;

/// The same for other grids, in cells over all attempts.
const PATIENCE_IN_CELLS: usize = 200_000;

/// The symmetry of the pattern of clues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// Any pattern.
    #[default]
    None,
    /// The same after half a turn, as in newspapers.
    HalfTurn,
    /// The same after a quarter turn.
    QuarterTurn,
    /// Left mirrors right.
    Mirror,
    /// Top mirrors bottom.
    Flip,
    /// Mirrored in the main diagonal.
    Diagonal,
    /// Mirrored in the other diagonal.
    Antidiagonal,
    /// All of these.
    Full,
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "none" => Self::None,
            "half-turn" | "180" | "rotate180" | "rotational" | "central" => Self::HalfTurn,
            "quarter-turn" | "90" | "rotate90" => Self::QuarterTurn,
            "mirror" => Self::Mirror,
            "flip" => Self::Flip,
            "diagonal" => Self::Diagonal,
            "antidiagonal" => Self::Antidiagonal,
            "full" | "dihedral" => Self::Full,
            _ => bail!("choose none, half-turn, quarter-turn, mirror, flip, diagonal, antidiagonal or full"),
        })
    }
}

impl Symmetry {
    /// The sets of cells that are clues together or not at all.
    fn orbits(self, side: usize) -> Vec<Vec<usize>> {
        let orbit = |cell: usize| {
            let r = cell / side;
            let c = cell % side;
            let u = side - 1 - r;
            let v = side - 1 - c;
            let images = [(r, c), (u, v), (c, u), (v, r), (r, v), (u, c), (c, r), (v, u)];
            let chosen: &[usize] = match self {
                Self::None => &[0],
                Self::HalfTurn => &[0, 1],
                Self::QuarterTurn => &[0, 1, 2, 3],
                Self::Mirror => &[0, 4],
                Self::Flip => &[0, 5],
                Self::Diagonal => &[0, 6],
                Self::Antidiagonal => &[0, 7],
                Self::Full => &[0, 1, 2, 3, 4, 5, 6, 7],
            };
            let mut orbit: Vec<usize> = chosen.iter().map(|&i| images[i].0 * side + images[i].1).collect();
            orbit.sort_unstable();
            orbit.dedup();
            (orbit[0] == cell).then_some(orbit)
        };
        (0..side * side).filter_map(orbit).collect()
    }
}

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
}

impl Recipe {
    /// Puzzles with few clues in any pattern.
    pub fn new(rules: Rules) -> Self {
        Self { rules: Arc::new(rules), symmetry: Symmetry::None, clues: None, minimal: false }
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
        let orbits = self.symmetry.orbits(self.rules.side());
        let targets = self.targets(&orbits)?;
        let batch = (batch_size(&self.rules) / 8).max(1);
        let may_fail = self.clues.is_some() || self.minimal && self.symmetry != Symmetry::None;
        let (threads, limits) = share(settings, if may_fail { usize::MAX } else { count.div_ceil(batch) });
        let patience = if self.rules.plain_boxes() == Some((3, 3)) {
            CLASSIC_PATIENCE
        } else {
            PATIENCE_IN_CELLS / self.rules.cell_count()
        };
        let mut next = 0;
        let attempts = || {
            let size = if next < count { batch.min(count - next) } else { batch.min(next) };
            next += size;
            (size > 0 && (may_fail || next <= count)).then(|| next - size..next)
        };
        let attempt = |numbers| self.attempt(numbers, &orbits, &targets, &limits);
        let mut made = 0;
        let mut failures = 0;
        let mut error = None;
        let mut stop = None;
        pipeline::in_order(threads, &limits, attempts, attempt, |results| {
            let results = results.unwrap_or_else(|fault| {
                error = Some(fault);
                None
            });
            stop = results.is_none().then(|| reason(&limits));
            for result in results.map_or(ControlFlow::Break(()), ControlFlow::Continue)? {
                failures = if result.is_some() { 0 } else { failures + 1 };
                if let Some(cells) = result {
                    made += 1;
                    visit(Sudoku { rules: self.rules.clone(), cells, symbols: None })?;
                }
                if made == count || failures == patience {
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        });
        if failures == patience {
            bail!(
                "{patience} attempts in a row made no such puzzle: allow more clues, or ask for less symmetry"
            );
        }
        error.map_or(Ok(Outcome::from_parts(made, stop)), Err)
    }

    /// The numbers of clues at which an attempt may stop removing them.
    fn targets(&self, orbits: &[Vec<usize>]) -> Result<Vec<usize>> {
        let side = self.rules.side();
        let cells = self.rules.cell_count();
        let Some(range) = &self.clues else {
            let percent = if side <= 16 || self.minimal { 0 } else { 32 + side * 3 / 4 };
            return Ok(vec![cells * percent / 100]);
        };
        let fewest = match self.rules.plain_boxes() {
            // Proved by McGuire, Tugemann and Civario.
            Some((3, 3)) => 17,
            // Two digits that no clue shows could trade places.
            _ if self.rules.cages().is_empty() && !self.rules.has_candidates() => side - 1,
            _ => 0,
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

    /// The puzzle that each numbered attempt makes, if it meets the recipe; nothing at all if stopped.
    fn attempt(
        &self,
        numbers: std::ops::Range<usize>,
        orbits: &[Vec<usize>],
        targets: &[usize],
        limits: &Limits,
    ) -> Result<Option<Vec<Option<Vec<u8>>>>> {
        let solver = Solver::new(&self.rules, limits);
        let mut grids = Vec::new();
        let mut plans = Vec::new();
        for number in numbers {
            let mut rng = Rng::with_seed(
                Rng::with_seed(limits.settings().seed).u64(..) ^ Rng::with_seed(!(number as u64)).u64(..),
            );
            let grid = match self.rules.plain_boxes() {
                Some(boxes) => Some(shuffle::random_grid(boxes, &mut rng)),
                None => solver.random_grid(&mut rng)?,
            };
            let Some(grid) = grid else { return Ok(None) };
            grids.extend(grid);
            let floor = targets[rng.u32(..targets.len() as u32) as usize];
            plans.push(Thinning::new(orbits, floor, &mut rng));
        }
        if !solver.thin(&mut grids, &mut plans) {
            return Ok(None);
        }
        let mut results = Vec::new();
        for cells in grids.chunks(self.rules.cell_count()) {
            let mut fits = self.clues.as_ref().is_none_or(|range| range.contains(&clue_count(cells)));
            // No whole orbit is spare by now, but a single clue may be.
            if fits && self.minimal && self.symmetry != Symmetry::None {
                let Some(minimal) = solver.is_minimal(cells) else { return Ok(None) };
                fits = minimal;
            }
            results.push(fits.then(|| cells.to_vec()));
        }
        Ok(Some(results))
    }
}
