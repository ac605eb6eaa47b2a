//! The walk through the tree: all lanes take their nodes from one stack, and put their other branches on it.

use std::time::Duration;

use fastrand::Rng;
use fearless_simd::prelude::*;

use super::network::{Digits, Network};
use super::revise::Fitting;
use super::sum::Floor;
use super::tuning::{
    FIRST_PROOF, FIRST_RESTART, PASSES_PER_CHECK, PASSES_PER_RANKING, PROGRESS_TO_KEEP, PROOF_SHARE,
    RESTART_GROWTH, STALLED,
};
use super::vector::{LANES, Lanes, bits, lanes_of};
use super::weights::{Item, Weights};
use crate::sudoku::effort::{Effort, Tally};

/// Another method. Given some time, it may prove that the puzzle has no solution, or just the one that it gives.
pub(in crate::sudoku) type Prover<'a> = dyn Fn(Duration) -> Option<Option<Vec<u8>>> + 'a;

/// How a node came about.
#[derive(Clone, Copy)]
struct Origin {
    /// The cell of the last branching.
    cell: usize,
    /// The node's share of the tree, if every branching halves it.
    share: f32,
}

const ROOT: Origin = Origin { cell: 0, share: 1.0 };

pub(super) struct Search<'a, S: Simd> {
    simd: S,
    network: &'a Network,
    weights: Weights,
    rng: Option<&'a mut Rng>,
    /// The digits of each cell in each lane.
    grid: Vec<Lanes<S>>,
    origins: [Origin; LANES],
    /// The lanes that hold a node, a bit each.
    busy: u32,
    /// How many candidates each had before the pass.
    candidates: Lanes<S>,
    /// The nodes that wait, and their cells end to end.
    waiting: Vec<Origin>,
    waiting_cells: Vec<Digits>,
    /// The shares of the nodes that have died since the last chance of a restart.
    progress: f32,
    fittings: Vec<Fitting<S>>,
    floors: Vec<[Floor<S>; 2]>,
}

impl<'a, S: Simd> Search<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, network: &'a Network, rng: Option<&'a mut Rng>) -> Self {
        let none = Lanes::splat(simd, 0);
        Self {
            simd,
            network,
            weights: Weights::new(network),
            rng,
            grid: vec![none; network.digits.len()],
            origins: [ROOT; LANES],
            busy: 0,
            candidates: none,
            waiting: Vec::new(),
            waiting_cells: Vec::new(),
            progress: 0.0,
            fittings: (network.groups.iter())
                .map(|group| Fitting { lanes: vec![0; group.sets.as_ref().map_or(0, Vec::len)], count: none })
                .collect(),
            floors: Vec::new(),
        }
    }

    /// Counts the solutions under a node, and gives the first two end to end.
    #[inline(always)]
    pub(super) fn run(mut self, root: &[Digits], effort: Effort, prover: &Prover) -> (Tally, Vec<u8>) {
        let started = effort.limits.elapsed();
        let mut first = Vec::new();
        let mut found = 0;
        let mut guesses = 0;
        let mut passes = 0;
        let mut restart = FIRST_RESTART;
        let mut left = 1.0;
        self.start(root);
        let complete = loop {
            self.fill_lanes();
            if self.busy == 0 || found == effort.limit {
                break true;
            }
            if guesses > effort.patience || passes % PASSES_PER_CHECK == 0 && effort.limits.check().is_err() {
                break false;
            }
            passes += 1;
            self.revise();
            let (solved, stalled) = self.judge();
            for lane in bits(solved) {
                let digits = self.grid.iter().map(|cell| cell[lane].trailing_zeros() as u8 + 1);
                // After a restart the first solution may be met again.
                if found == effort.limit || digits.clone().eq(first.iter().copied().take(root.len())) {
                    continue;
                }
                if found < 2 {
                    first.extend(digits);
                }
                found += 1;
                guesses = 0;
            }
            self.busy &= !solved;
            self.weights.age();
            if passes % PASSES_PER_RANKING == 0 {
                self.weights.rank_digits();
            }
            self.branch(stalled);
            guesses = guesses.saturating_add(stalled.count_ones());
            if passes == restart {
                restart *= RESTART_GROWTH;
                if found < 2
                    && passes >= FIRST_PROOF
                    && let Some(solutions) = prover((effort.limits.elapsed() - started) / PROOF_SHARE)
                {
                    let fits = |solution: &Vec<u8>| {
                        root.iter().zip(solution).all(|(digits, digit)| digits >> (digit - 1) & 1 == 1)
                    };
                    let solution = solutions.filter(fits);
                    found = solution.is_some().into();
                    first = solution.unwrap_or_default();
                    break true;
                }
                if found < 2 && self.progress < PROGRESS_TO_KEEP * left {
                    self.start(&self.hull());
                    left = 1.0;
                } else {
                    left -= std::mem::take(&mut self.progress);
                }
            }
        };
        (Tally { found, complete }, first)
    }

    /// The least node that holds all that are left, so that a restart keeps what the top of the tree ruled out.
    fn hull(&self) -> Vec<Digits> {
        let in_lanes = |cell: &Lanes<S>| bits(self.busy).fold(0, |digits, lane| digits | cell[lane]);
        let mut hull: Vec<Digits> = self.grid.iter().map(in_lanes).collect();
        for node in self.waiting_cells.chunks(hull.len()) {
            for (all, digits) in hull.iter_mut().zip(node) {
                *all |= digits;
            }
        }
        hull
    }

    fn start(&mut self, root: &[Digits]) {
        self.busy = 0;
        self.progress = 0.0;
        self.waiting = vec![ROOT];
        self.waiting_cells = root.to_vec();
    }

    #[inline(always)]
    fn fill_lanes(&mut self) {
        for lane in bits(!self.busy) {
            let Some(origin) = self.waiting.pop() else { break };
            let lane = lane % LANES;
            let start = self.waiting.len() * self.grid.len();
            for (cell, &digits) in self.grid.iter_mut().zip(&self.waiting_cells[start..]) {
                cell[lane] = digits;
            }
            self.waiting_cells.truncate(start);
            self.origins[lane] = origin;
            self.candidates[lane] = u16::MAX;
            self.busy |= 1 << lane;
        }
    }

    /// One pass over the constraints. The first that a node breaks takes the blame.
    #[inline(always)]
    fn revise(&mut self) {
        let Self { simd, network, .. } = *self;
        for link in &network.links {
            let broken = link.revise(simd, &mut self.grid, network.side) & self.busy;
            if broken != 0 {
                self.weights.blame_cells(&link.to, broken.count_ones() as f32);
                self.weights.blame_cells(&[link.from], broken.count_ones() as f32);
                self.abandon(broken);
            }
        }
        for (index, group) in network.groups.iter().enumerate() {
            let (broken, culprits) =
                group.revise(simd, &mut self.grid, network.side, &mut self.fittings[index]);
            let broken = broken & self.busy;
            if broken != 0 {
                self.weights.blame_cells(&group.cells, broken.count_ones() as f32);
                if group.sets.is_some() {
                    self.weights.blame_set(index, broken.count_ones() as f32);
                } else if group.cells.len() == network.side {
                    for lane in bits(broken) {
                        self.weights.blame_digits(index, culprits[lane]);
                    }
                }
                self.abandon(broken);
            }
        }
        for leftovers in &network.leftovers {
            let broken = leftovers.revise(simd, &mut self.grid) & self.busy;
            if broken != 0 {
                for cells in &leftovers.0 {
                    self.weights.blame_cells(cells, broken.count_ones() as f32);
                }
                self.abandon(broken);
            }
        }
        for sum in &network.sums {
            let broken = sum.revise(simd, &mut self.grid, network.side, &mut self.floors) & self.busy;
            if broken != 0 {
                for part in &sum.parts {
                    let conflicts = broken.count_ones() as f32 * f32::from(part.weight.abs());
                    self.weights.blame_cells(&part.cells, conflicts);
                }
                self.abandon(broken);
            }
        }
    }

    #[inline(always)]
    fn abandon(&mut self, lanes: u32) {
        self.busy &= !lanes;
        for lane in bits(lanes) {
            self.weights.blame_cells(&[self.origins[lane].cell], 1.0);
            self.progress += self.origins[lane].share;
        }
    }

    /// The lanes that are solved, and those that have stalled.
    #[inline(always)]
    fn judge(&mut self) -> (u32, u32) {
        let mut candidates = Lanes::splat(self.simd, 0);
        let mut least = !candidates;
        for &digits in &self.grid {
            candidates += digits.count_ones();
            least = least.min(digits);
        }
        self.abandon(self.busy & lanes_of(least.simd_eq(0)));
        let removed = self.candidates - candidates;
        self.candidates = candidates;
        let is_full = candidates.simd_eq(self.grid.len() as u16);
        // Only a pass that began with a full grid has checked all of it.
        let solved = lanes_of(is_full & removed.simd_eq(0));
        (self.busy & solved, self.busy & lanes_of(!is_full & removed.simd_le(STALLED)))
    }

    #[inline(always)]
    fn branch(&mut self, lanes: u32) {
        if lanes == 0 {
            return;
        }
        let items = self.weights.choose(self.simd, self.network, &self.grid, &self.fittings);
        for lane in bits(lanes) {
            let lane = lane % LANES;
            match self.weights.item(items[lane]) {
                Item::Cell(cell) => {
                    let digits = self.first_digits(self.grid[cell][lane]);
                    self.split_cell(lane, cell, digits);
                }
                Item::Digit(house, digit) => {
                    // If all its places are settled, the next pass sees the repeat.
                    if let Some(cell) = self.heaviest_place(lane, house, 1 << digit) {
                        self.split_cell(lane, cell, 1 << digit);
                    }
                }
                Item::Set(group) => self.split_sets(lane, group),
            }
        }
    }

    /// The digits of a cell to try first. Half their range tells sums and lines more than one digit would.
    #[inline(always)]
    fn first_digits(&mut self, digits: Digits) -> Digits {
        let middle = (digits.trailing_zeros() + digits.ilog2()) / 2;
        let random = |rng: &mut &mut Rng| bits(digits).nth(rng.u32(..digits.count_ones()) as usize);
        self.rng.as_mut().and_then(random).map_or(digits & ((2 << middle) - 1), |digit| 1 << digit)
    }

    #[inline(always)]
    fn heaviest_place(&self, lane: usize, house: usize, digit: Digits) -> Option<usize> {
        let is_place = |&cell: &usize| self.grid[cell][lane] & digit != 0 && self.grid[cell][lane] != digit;
        let places = self.network.groups[house].cells.iter().copied().filter(is_place);
        places.max_by_key(|&cell| self.weights.of_cell(cell).to_bits())
    }

    /// Puts a copy of a lane's node on the stack, and gives its cells.
    #[inline(always)]
    fn push(&mut self, lane: usize, origin: Origin) -> &mut [Digits] {
        let start = self.waiting_cells.len();
        self.waiting.push(origin);
        self.waiting_cells.extend(self.grid.iter().map(|cell| cell[lane]));
        &mut self.waiting_cells[start..]
    }

    /// Keeps a cell to some digits, and lets the others wait.
    #[inline(always)]
    fn split_cell(&mut self, lane: usize, cell: usize, digits: Digits) {
        let later = self.grid[cell][lane] & !digits;
        self.origins[lane] = Origin { cell, share: self.origins[lane].share / 2.0 };
        self.push(lane, self.origins[lane])[cell] = later;
        self.grid[cell][lane] = digits;
        self.candidates[lane] -= later.count_ones() as u16;
    }

    /// Makes a node for each set that fits a group. All of them wait.
    #[inline(always)]
    fn split_sets(&mut self, lane: usize, index: usize) {
        let group = &self.network.groups[index];
        let share = self.origins[lane].share / f32::from(self.fittings[index].count[lane]);
        for (number, &set) in group.sets.iter().flatten().enumerate() {
            if self.fittings[index].lanes[number] >> lane & 1 == 1 {
                let node = self.push(lane, Origin { cell: group.cells[0], share });
                for &cell in &group.cells {
                    node[cell] &= set;
                }
            }
        }
        self.busy &= !(1 << lane);
    }
}
