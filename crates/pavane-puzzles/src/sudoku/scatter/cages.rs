//! Random killer cages that fix a grid without any clue.
//!
//! While another grid has the same sums, the cages round a cell where it differs are drawn again. If that goes on
//! for long they are drawn smaller, down to single cells, so the work ends.

use fastrand::Rng;
use pavane::Limits;

use super::pick;
use crate::Result;
use crate::sudoku::Rules;
use crate::sudoku::solver::Solver;

/// The guesses that a proof of uniqueness may take. A layout that needs more is too hard for any player.
const PATIENCE: u32 = 20_000;

/// How often the cage of one cell is drawn again before it gets a cell smaller.
const TRIES_PER_SIZE: usize = 4;

/// Where a proof takes too long, one cell in so many gets a smaller cage.
const CELLS_PER_EASING: usize = 16;

struct Layout<'a> {
    rules: &'a Rules,
    grid: &'a [u8],
    cages: Vec<Vec<usize>>,
    /// The most cells in the cage of each cell.
    largest: Vec<usize>,
}

impl Layout<'_> {
    fn can_join(&self, cage: &[usize], cell: usize) -> bool {
        let has_room = |&member: &usize| cage.len() < self.largest[member];
        cage.iter().chain([&cell]).all(has_room)
            && cage.iter().all(|&member| self.grid[member] != self.grid[cell])
    }

    /// Cuts cells into cages. Those with the fewest free neighbours start first, so that few are left alone.
    fn fill(&mut self, mut free: Vec<usize>, rng: &mut Rng) {
        rng.shuffle(&mut free);
        loop {
            let freedom =
                |&&cell: &&usize| self.rules.neighbours(cell).filter(|next| free.contains(next)).count();
            let Some(&start) = free.iter().min_by_key(freedom) else { return };
            let size = rng.u32(2..=self.largest[start].max(2) as u32) as usize;
            let mut cage = Vec::new();
            let mut next = Some(start);
            while let Some(cell) = next.filter(|_| cage.len() < size) {
                cage.push(cell);
                free.retain(|&other| other != cell);
                let around = cage.iter().flat_map(|&member| self.rules.neighbours(member));
                next = pick(
                    around.filter(|&cell| free.contains(&cell) && self.can_join(&cage, cell)).collect(),
                    rng,
                );
            }
            let takes_it = |other: &Vec<usize>| self.touches(other, start) && self.can_join(other, start);
            match self.cages.iter().position(takes_it).filter(|_| cage.len() == 1) {
                Some(host) => self.cages[host].push(start),
                None => self.cages.push(cage),
            }
        }
    }

    fn touches(&self, cage: &[usize], cell: usize) -> bool {
        self.rules.neighbours(cell).any(|next| cage.contains(&next))
    }

    /// Draws the cages of a cell and its neighbours again.
    fn redraw_round(&mut self, cell: usize, rng: &mut Rng) {
        let cages = std::mem::take(&mut self.cages).into_iter();
        let (near, far): (Vec<_>, _) =
            cages.partition(|cage| cage.contains(&cell) || self.touches(cage, cell));
        self.cages = far;
        self.fill(near.concat(), rng);
    }

    fn shrink(&mut self, cell: usize) {
        self.largest[cell] = (self.largest[cell] - 1).max(1);
    }

    fn to_rules(&self) -> Result<Rules> {
        let mut cages: Vec<&Vec<usize>> = self.cages.iter().collect();
        cages.sort_by_key(|cage| cage.iter().min());
        cages.into_iter().try_fold(self.rules.clone(), |rules, cage| {
            rules.with_cage(cage.iter().map(|&cell| usize::from(self.grid[cell])).sum(), cage.clone())
        })
    }
}

/// The same rules with cages of up to `largest` cells, under which `grid` is the only solution; `None` if stopped.
pub(super) fn cover(
    rules: &Rules,
    grid: &[u8],
    largest: usize,
    rng: &mut Rng,
    limits: &Limits,
) -> Result<Option<Rules>> {
    let size = grid.len();
    let mut layout =
        Layout { rules, grid, cages: Vec::new(), largest: vec![largest.min(rules.side()); size] };
    layout.fill((0..size).collect(), rng);
    let mut tries = vec![0usize; size];
    while limits.check().is_ok() {
        let caged = layout.to_rules()?;
        let Some((tally, grids)) = Solver::new(&caged, limits).quick_search(2, PATIENCE, None) else { break };
        if tally.complete && tally.found == 1 {
            return Ok(Some(caged));
        }
        let differs = |&cell: &usize| grids.chunks(size).any(|other| other[cell] != grid[cell]);
        if let Some(cell) = pick((0..size).filter(differs).collect(), rng) {
            tries[cell] += 1;
            if tries[cell].is_multiple_of(TRIES_PER_SIZE) {
                layout.shrink(cell);
            }
            layout.redraw_round(cell, rng);
        } else {
            for _ in 0..size.div_ceil(CELLS_PER_EASING) {
                let cell = rng.u32(..size as u32) as usize;
                layout.shrink(cell);
                layout.redraw_round(cell, rng);
            }
        }
    }
    Ok(None)
}
