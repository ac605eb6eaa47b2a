//! Taking clues away while the solution stays unique.
//!
//! Grids are thinned in step, a trial from each in every round, so that the kernel's lanes stay full.

use fastrand::Rng;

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

/// For each cell, the cells that must differ from it.
struct Peers(Vec<Vec<u16>>);

impl Peers {
    /// Whether the other clues leave an empty cell only one digit.
    fn force(&self, cell: usize, clues: &[u8], side: usize) -> bool {
        let seen = self.0[cell].iter().fold(1u64, |seen, &peer| seen | 1 << clues[usize::from(peer)]);
        seen.count_ones() as usize == side
    }
}

impl Solver<'_> {
    fn peers(&self) -> Peers {
        let mut peers = vec![Vec::new(); self.rules.cell_count()];
        for group in self.groups() {
            for &cell in &group.cells {
                peers[cell].extend(group.cells.iter().filter(|&&peer| peer != cell).map(|&peer| peer as u16));
            }
        }
        for list in &mut peers {
            list.sort_unstable();
            list.dedup();
        }
        Peers(peers)
    }

    /// Whether each trial keeps its solution unique; `None` if stopped.
    fn harmless(&self, trials: &[Trial]) -> Option<Vec<bool>> {
        self.budget.check().ok()?;
        let size = self.rules.cell_count();
        let mut grids = Vec::with_capacity(trials.len() * size);
        for trial in trials {
            let start = grids.len();
            grids.extend_from_slice(trial.clues);
            trial.cells.iter().for_each(|&cell| grids[start + cell] = 0);
        }
        let tallies = self.tallies(&grids, &mut [], 2);
        let judge = |((tally, trial), grid): ((super::lanes::Tally, &Trial), &[u8])| match tally.complete {
            true => Some(tally.found == 1),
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
        let (size, side, peers) = (self.rules.cell_count(), self.rules.side(), self.peers());
        loop {
            let mut tried = Vec::new();
            for (index, (grid, plan)) in grids.chunks_mut(size).zip(plans.iter_mut()).enumerate() {
                let mut left = if plan.floor == 0 { size } else { clue_count(grid) };
                while let Some(cells) = plan.untried.pop() {
                    if grid[cells[0]] == 0 || left < plan.floor + cells.len() {
                        continue;
                    }
                    if let &[cell] = cells
                        && peers.force(cell, grid, side)
                    {
                        (grid[cell], left) = (0, left - 1);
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
            for ((index, cells), _) in tried.into_iter().zip(harmless).filter(|&(_, harmless)| harmless) {
                cells.iter().for_each(|&cell| grids[index * size + cell] = 0);
            }
        }
    }

    /// Judges each grid, and takes every spare clue from those with one solution.
    pub(super) fn minimize(&self, grids: &mut [u8]) -> Vec<Verdict> {
        let mut verdicts = self.verdicts(grids, &mut []);
        let cells: Vec<Vec<usize>> = (0..self.rules.cell_count()).map(|cell| vec![cell]).collect();
        let plan = |&verdict: &Verdict| {
            let cells = if verdict == Verdict::Unique { &cells[..] } else { &[] };
            Thinning::new(cells, 0, &mut Rng::with_seed(self.budget.seed()))
        };
        if !self.thin(grids, &mut verdicts.iter().map(plan).collect::<Vec<_>>()) {
            let unfinished = verdicts.iter_mut().filter(|verdict| **verdict == Verdict::Unique);
            unfinished.for_each(|verdict| *verdict = Verdict::Stopped { solved: true });
        }
        verdicts
    }
}
