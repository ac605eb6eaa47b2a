//! Random jigsaw regions, made by trading cells between neighbours.
//!
//! Many layouts have no full grid, so one is kept in hand. Trades of equal digits keep it. Other trades stand only
//! if a new grid is quickly found.

use fastrand::Rng;
use pavane::Limits;

use crate::sudoku::Rules;
use crate::sudoku::rules::numbered;
use crate::sudoku::solver::Solver;

/// How often trades of both kinds are made.
const ROUNDS: usize = 12;

/// The trades that are tried in a round, for each cell: of any digits, and of equal ones.
const FREE_TRADES: usize = 2;
const EQUAL_TRADES: usize = 4;

/// The guesses that a new grid may take.
const PATIENCE: u32 = 3000;

/// The same rules with other regions. `grid` keeps the old rules, and is made to keep the new.
pub(super) fn redraw(rules: &Rules, grid: &mut Vec<u8>, rng: &mut Rng, limits: &Limits) -> Rules {
    let mut regions = rules.regions().to_vec();
    let mut free_trades = FREE_TRADES * grid.len();
    for _ in (0..ROUNDS).take_while(|_| limits.check().is_ok()) {
        let mut bolder = regions.clone();
        for _ in 0..free_trades {
            trade(rules, &mut bolder, rng, |_, _| true);
        }
        match Solver::new(&with_labels(rules, &bolder), limits).quick_search(1, PATIENCE, Some(rng)) {
            Some((tally, found)) if tally.found > 0 => {
                regions = bolder;
                *grid = found;
            }
            _ => free_trades /= 2,
        }
        for _ in 0..EQUAL_TRADES * grid.len() {
            trade(rules, &mut regions, rng, |one, other| grid[one] == grid[other]);
        }
    }
    with_labels(rules, &regions)
}

fn with_labels(rules: &Rules, labels: &[usize]) -> Rules {
    rules.clone().with_regions(numbered(labels))
}

/// Tries to give a random cell to the region next to it, for one that `may_trade` allows.
fn trade(rules: &Rules, regions: &mut [usize], rng: &mut Rng, may_trade: impl Fn(usize, usize) -> bool) {
    let given = rng.u32(..regions.len() as u32) as usize;
    let giver = regions[given];
    let others = rules.neighbours(given).map(|cell| regions[cell]).filter(|&region| region != giver);
    let Some(taker) = super::pick(others.collect(), rng) else { return };
    let is_offered = |&cell: &usize| {
        regions[cell] == taker
            && may_trade(given, cell)
            && rules.neighbours(cell).any(|next| regions[next] == giver)
    };
    let Some(taken) = super::pick((0..regions.len()).filter(is_offered).collect(), rng) else { return };
    regions.swap(given, taken);
    let is_whole =
        |start: usize| rules.piece(start, |cell| regions[cell] == regions[start]).len() == rules.side();
    if !is_whole(given) || !is_whole(taken) {
        regions.swap(given, taken);
    }
}
