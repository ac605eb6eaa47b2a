//! Random jigsaw regions, made by trading cells between neighbours.
//!
//! Many layouts have no full grid, so one is kept in hand. Trades of equal digits keep it. Other trades stand only
//! if a new grid is quickly found.

use std::ops::RangeInclusive;

use fastrand::Rng;
use pavane::Limits;

use super::pick;
use crate::sudoku::Rules;
use crate::sudoku::propagate::Network;
use crate::sudoku::rules::{group_by_label, numbered};
use crate::sudoku::solver::Solver;

/// How often trades of both kinds are made. They go on past the least while a region is a rectangle.
const ROUNDS: RangeInclusive<usize> = 6..=60;

/// The trades of each kind that are tried in a round, for each cell.
const TRIES_PER_CELL: usize = 6;

/// A trade that lengthens the walls is made with this chance in 100 for each edge. Without that, regions get stringy.
const CHANCE_PER_EDGE: u8 = 40;

/// The guesses for each cell that a new grid may take. Every lane guesses on the way down.
const PATIENCE_PER_CELL: u32 = 80;

/// The same rules with other regions. `grid` keeps the old rules, and is made to keep the new.
pub(super) fn redraw(rules: &Rules, grid: &mut Vec<u8>, rng: &mut Rng, limits: &Limits) -> Rules {
    let tries = TRIES_PER_CELL * grid.len();
    let mut regions = rules.regions().to_vec();
    let mut most_trades = rules.side();
    let mut best = (usize::MAX, regions.clone(), grid.clone());
    for round in (1..=*ROUNDS.end()).take_while(|_| limits.check().is_ok()) {
        let mut bolder = regions.clone();
        let trades = (0..tries)
            .filter(|_| trade(rules, &mut bolder, rng, CHANCE_PER_EDGE, |_, _| true))
            .take(most_trades)
            .count();
        let trial = rules.clone().with_regions(numbered(&bolder));
        match Solver::new(&trial, limits).quick_search(1, PATIENCE_PER_CELL * grid.len() as u32, Some(rng)) {
            Some((tally, found)) if tally.found > 0 => {
                regions = bolder;
                *grid = found;
                most_trades = 2 * trades + 1;
            }
            _ => most_trades = trades / 2 + 1,
        }
        // Where no grid is searched for, the few trades of equal digits are all there is.
        let chance = if Network::fits(rules) { CHANCE_PER_EDGE } else { 100 };
        for _ in 0..tries {
            trade(rules, &mut regions, rng, chance, |one, other| grid[one] == grid[other]);
        }
        let rectangles =
            group_by_label(&regions).iter().filter(|region| is_rectangle(rules, &region.1)).count();
        if ROUNDS.contains(&round) && rectangles <= best.0 {
            best = (rectangles, regions.clone(), grid.clone());
        }
        if best.0 == 0 {
            break;
        }
    }
    *grid = best.2;
    rules.clone().with_regions(numbered(&best.1))
}

/// Whether cells in reading order fill a box or a line.
fn is_rectangle(rules: &Rules, cells: &[usize]) -> bool {
    let (top, left) = rules.place(cells[0]);
    let (bottom, right) = rules.place(cells[cells.len() - 1]);
    cells.iter().all(|&cell| (left..=right).contains(&rules.place(cell).1))
        && (bottom - top + 1) * (right - left + 1) == cells.len()
}

/// Tries to give a random cell to the region next to it, for one that `may_trade` allows.
fn trade(
    rules: &Rules,
    regions: &mut [usize],
    rng: &mut Rng,
    chance_per_edge: u8,
    may_trade: impl Fn(usize, usize) -> bool,
) -> bool {
    let given = rng.u32(..regions.len() as u32) as usize;
    let giver = regions[given];
    let others = rules.neighbours(given).map(|cell| regions[cell]).filter(|&region| region != giver);
    let Some(taker) = pick(others.collect(), rng) else { return false };
    let is_offered = |&cell: &usize| {
        regions[cell] == taker
            && may_trade(given, cell)
            && rules.neighbours(cell).any(|next| regions[next] == giver)
    };
    let Some(taken) = pick((0..regions.len()).filter(is_offered).collect(), rng) else { return false };
    let walls = |regions: &[usize]| -> usize {
        let round =
            |cell: usize| rules.neighbours(cell).filter(|&next| regions[next] != regions[cell]).count();
        round(given) + round(taken)
    };
    let before = walls(regions);
    regions.swap(given, taken);
    let is_whole =
        |start: usize| rules.piece(start, |cell| regions[cell] == regions[start]).len() == rules.side();
    let stands = (before..walls(regions)).all(|_| rng.u8(..100) < chance_per_edge)
        && is_whole(given)
        && is_whole(taken);
    if !stands {
        regions.swap(given, taken);
    }
    stands
}
