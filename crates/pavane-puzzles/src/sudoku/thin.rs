//! Taking clues away while the solution stays unique.
//!
//! Grids are thinned in step, a trial from each in every round, so that the kernel's lanes stay full.

use fastrand::Rng;

use super::Rules;
use super::effort::Tally;
use super::groups::Group;
use super::solver::{Solver, Verdict, clue_count};

/// The order in which to try a grid's clues.
pub(super) struct Thinning<'a> {
    /// Sets of cells that go together, the next to try last.
    untried: Vec<&'a [usize]>,
    /// The fewest clues to leave.
    floor: usize,
}

impl<'a> Thinning<'a> {
    pub(super) fn new(orbits: &'a [Vec<usize>], floor: usize, rng: &mut Rng) -> Self {
        let mut untried: Vec<&[usize]> = orbits.iter().map(Vec::as_slice).collect();
        rng.shuffle(&mut untried);
        Self { untried, floor }
    }
}

/// Cells to empty in a puzzle with one solution.
struct Trial<'a> {
    clues: &'a [u8],
    cells: &'a [usize],
}

/// The groups that each cell is in, `width` to a cell. A cell in fewer repeats one.
struct Memberships<'a> {
    groups: &'a [Group],
    of_cells: Vec<u16>,
    width: usize,
    side: usize,
}

impl<'a> Memberships<'a> {
    fn new(groups: &'a [Group], rules: &Rules) -> Self {
        let mut counts = vec![0; rules.cell_count()];
        for &cell in groups.iter().flat_map(|group| &group.cells) {
            counts[cell] += 1;
        }
        let width = counts.iter().copied().max().unwrap_or(0);
        counts.fill(0);
        let mut of_cells = vec![0; rules.cell_count() * width];
        for (index, group) in groups.iter().enumerate() {
            for &cell in &group.cells {
                of_cells[cell * width..][counts[cell]..width].fill(index as u16);
                counts[cell] += 1;
            }
        }
        Self { groups, of_cells, width, side: rules.side() }
    }

    fn of(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.of_cells[cell * self.width..][..self.width].iter().map(|&group| usize::from(group))
    }

    /// The digits given in each group, digit `d` as bit `d`.
    fn given(&self, clues: &[u8]) -> impl Iterator<Item = u64> {
        self.groups.iter().map(|group| group.cells.iter().fold(1, |set, &cell| set | 1 << clues[cell]))
    }

    /// Whether the other clues plainly put a clue back: as the cell's last digit, or the digit's last cell.
    fn force(&self, cell: usize, clues: &[u8], given: &[u64]) -> bool {
        let seen = self.of(cell).fold(0, |seen, group| seen | given[group]);
        let takes = |&other: &usize| {
            (clues[other] == 0)
                & (self.of(other).fold(0, |seen, group| seen | given[group]) >> clues[cell] & 1 == 0)
        };
        let is_last_cell = |cells: &[usize]| {
            cells.len() == self.side && cells.iter().filter(|other| takes(other)).count() == 0
        };
        seen.count_ones() as usize == self.side
            || self.of(cell).any(|group| is_last_cell(&self.groups[group].cells))
    }

    /// Enters a clue in its groups, or strikes it from them.
    fn mark(&self, cell: usize, digit: u8, is_given: bool, given: &mut [u64]) {
        for group in self.of(cell) {
            given[group] = given[group] & !(1 << digit) | u64::from(is_given) << digit;
        }
    }
}

impl Solver<'_> {
    /// Whether each trial keeps its solution unique; `None` if stopped.
    fn harmless(&self, trials: &[Trial]) -> Option<Vec<bool>> {
        self.limits.check().ok()?;
        let size = self.rules.cell_count();
        let mut grids = Vec::with_capacity(trials.len() * size);
        for trial in trials {
            let start = grids.len();
            grids.extend_from_slice(trial.clues);
            for &cell in trial.cells {
                grids[start + cell] = 0;
            }
        }
        // With one cell emptied, it is quicker to look for a rival than to count to two.
        let ban =
            |trial: &Trial| (trial.cells.len() == 1).then(|| (trial.cells[0], trial.clues[trial.cells[0]]));
        let bans: Vec<_> = trials.iter().map(ban).collect::<Option<_>>().unwrap_or_default();
        let limit = if bans.is_empty() { 2 } else { 1 };
        let tallies = self.tallies(&grids, &mut [], limit, &bans);
        let judge = |((tally, trial), grid): ((Tally, &Trial), &[u8])| match tally.complete {
            true => Some(tally.found < limit),
            false => self.has_rival(grid, trial.clues, trial.cells).ok().map(|rival| !rival),
        };
        tallies.into_iter().zip(trials).zip(grids.chunks(size)).map(judge).collect()
    }

    /// The cells whose clue could go, each alone, from a puzzle with one solution; `None` if stopped.
    pub(super) fn spare_clues(&self, clues: &[u8]) -> Option<Vec<usize>> {
        let given: Vec<usize> = (0..clues.len()).filter(|&cell| clues[cell] != 0).collect();
        let trials: Vec<Trial> = given.chunks(1).map(|cells| Trial { clues, cells }).collect();
        let spare = self.harmless(&trials)?;
        Some(given.iter().zip(spare).filter_map(|(&cell, spare)| spare.then_some(cell)).collect())
    }

    /// Whether a puzzle with one solution needs every clue; `None` if stopped.
    pub(super) fn is_minimal(&self, clues: &[u8]) -> Option<bool> {
        let given: Vec<usize> = (0..clues.len()).filter(|&cell| clues[cell] != 0).collect();
        let trials: Vec<Trial> = given.chunks(1).map(|cells| Trial { clues, cells }).collect();
        for trials in trials.chunks(16) {
            if self.harmless(trials)?.contains(&true) {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Thins puzzles that have one solution each. Returns false if stopped; they have one still.
    pub(super) fn thin(&self, grids: &mut [u8], plans: &mut [Thinning]) -> bool {
        let size = self.rules.cell_count();
        let groups = Memberships::new(self.groups(), self.rules);
        let mut given: Vec<u64> = grids.chunks(size).flat_map(|grid| groups.given(grid)).collect();
        let mut given: Vec<&mut [u64]> = given.chunks_mut(self.groups().len()).collect();
        let mut tried = Vec::with_capacity(plans.len());
        loop {
            for (index, (grid, plan)) in grids.chunks_mut(size).zip(plans.iter_mut()).enumerate() {
                let mut left = if plan.floor == 0 { size } else { clue_count(grid) };
                while let Some(cells) = plan.untried.pop() {
                    if grid[cells[0]] == 0 || left < plan.floor + cells.len() {
                        continue;
                    }
                    for &cell in cells {
                        groups.mark(cell, grid[cell], false, given[index]);
                    }
                    if let &[cell] = cells
                        && groups.force(cell, grid, given[index])
                    {
                        grid[cell] = 0;
                        left -= 1;
                    } else {
                        tried.push((index, cells));
                        break;
                    }
                }
            }
            if tried.is_empty() {
                return true;
            }
            let trial = |&(index, cells): &(usize, _)| Trial { clues: &grids[index * size..][..size], cells };
            let Some(harmless) = self.harmless(&tried.iter().map(trial).collect::<Vec<_>>()) else {
                return false;
            };
            for ((index, cells), harmless) in tried.drain(..).zip(harmless) {
                for &cell in cells {
                    let clue = &mut grids[index * size + cell];
                    groups.mark(cell, *clue, !harmless, given[index]);
                    *clue *= u8::from(!harmless);
                }
            }
        }
    }

    /// Judges each grid, and takes every spare clue from those with one solution.
    pub(super) fn minimize(&self, grids: &mut [u8]) -> Vec<Verdict> {
        let mut verdicts = self.verdicts(grids, &mut []);
        let cells: Vec<Vec<usize>> = (0..self.rules.cell_count()).map(|cell| vec![cell]).collect();
        let plan = |&verdict: &Verdict| {
            let cells = if verdict == Verdict::Unique { &cells[..] } else { &[] };
            Thinning::new(cells, 0, &mut Rng::with_seed(self.limits.settings().seed))
        };
        if !self.thin(grids, &mut verdicts.iter().map(plan).collect::<Vec<_>>()) {
            let unfinished = verdicts.iter_mut().filter(|verdict| **verdict == Verdict::Unique);
            for verdict in unfinished {
                *verdict = Verdict::Stopped { solved: true };
            }
        }
        verdicts
    }
}
