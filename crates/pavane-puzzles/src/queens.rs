//! Queens on a square board: N that leave each other alone, or the fewest that attack every square.
//!
//! ```
//! use pavane::Settings;
//! use pavane_puzzles::queens;
//!
//! assert_eq!(queens::problem(8)?.count(), 92u8.into());
//! let columns = queens::place(100, &Settings::default())?.complete()?.expect("there is a way");
//! assert_eq!(columns.len(), 100);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use fastrand::Rng;
use pavane::{ItemId, ItemKind, Limits, Outcome, Problem, Settings, Stop};

use crate::error::bail;
use crate::fewest::fewest_within;
use crate::limits::{BYTES_PER_ONE, or_nothing, unlimited};
use crate::{Error, Failure, Fewest, Result};

/// A square, as its row and column from 0.
pub type Square = (usize, usize);

/// The queens that [`place`] leaves to the search at first.
const SEARCHED: usize = 32;

/// The random tries, for each queen, after which the rest are left to the search.
const TRIES: usize = 50;

/// The longest sides: for one board, for the whole exact cover, and for domination.
const LONGEST_PLACED: usize = 1_000_000;
const LONGEST_MODELLED: usize = 3000;
const LONGEST_DOMINATED: usize = 200;

/// What a row takes in [`place`].
const BYTES_PER_ROW: usize = 128;

/// The work of adding one square's option.
const SQUARE_WORK: u64 = 50;

fn check_side(side: usize, most: usize) -> Result<()> {
    if !(1..=most).contains(&side) {
        bail!("the board's side must be from 1 to {most}, not {side}");
    }
    Ok(())
}

/// The row, column and two diagonals through a square, numbered in that order.
fn lines(side: usize, (row, column): Square) -> [usize; 4] {
    [row, side + column, 2 * side + row + column, 5 * side - 2 + row - column]
}

/// An option for each of the squares. A row or column takes one queen, and a diagonal at most one.
fn model(
    side: usize,
    needed: impl IntoIterator<Item = usize>,
    squares: impl ExactSizeIterator<Item = Square>,
    limits: &Limits,
) -> Result<Problem, Failure> {
    let _memory = limits.reserve(squares.len() * 5 * BYTES_PER_ONE)?;
    let mut meter = limits.meter();
    let mut problem = Problem::new();
    let mut items: Vec<Option<ItemId>> = vec![None; 6 * side - 2];
    for line in needed {
        items[line] = Some(problem.add_item(ItemKind::ONCE).map_err(Error::new)?);
    }
    for square in squares {
        meter.spend(SQUARE_WORK)?;
        for line in lines(side, square) {
            if items[line].is_none() {
                items[line] = Some(problem.add_item(ItemKind::Secondary).map_err(Error::new)?);
                problem
                    .name_item(ItemId::new(problem.item_count() - 1), &format!("d{}", line - 2 * side + 1));
            }
        }
        problem
            .add_option(lines(side, square).into_iter().filter_map(|line| items[line]))
            .map_err(Error::new)?;
    }
    Ok(problem)
}

fn all_squares(side: usize) -> impl ExactSizeIterator<Item = Square> {
    (0..side * side).map(move |index| (index / side, index % side))
}

/// N queens as an exact cover, for N up to 3,000. Option `row * N + column` puts a queen there.
pub fn problem(side: usize) -> Result<Problem> {
    unlimited(|limits| problem_within(side, limits))
}

/// Like [`problem`], within limits.
pub fn problem_within(side: usize, limits: &Limits) -> Result<Problem, Failure> {
    check_side(side, LONGEST_MODELLED)?;
    let mut problem = model(side, 0..2 * side, all_squares(side), limits)?;
    for line in 0..side {
        problem.name_item(ItemId::new(line), &format!("r{}", line + 1));
        problem.name_item(ItemId::new(side + line), &format!("c{}", line + 1));
    }
    Ok(problem)
}

/// The column of each row's queen, for N up to 1,000,000.
///
/// On a large board most queens are put down at random, and the last few are an exact cover. While
/// that has no solution, more queens are picked up again.
pub fn place(side: usize, settings: &Settings) -> Result<Outcome<Option<Vec<usize>>>> {
    check_side(side, LONGEST_PLACED)?;
    Ok(or_nothing(Failure::split(place_within(side, &Limits::start(settings)).map(Outcome::Complete))?))
}

fn place_within(side: usize, limits: &Limits) -> Result<Option<Vec<usize>>, Failure> {
    let _memory = limits.reserve(side * BYTES_PER_ROW)?;
    let mut rng = Rng::with_seed(limits.settings().seed);
    let Scattered { mut queens, mut rows, mut columns, mut taken } = scatter(side, &mut rng, limits)?;
    loop {
        let squares = rows.iter().flat_map(|&row| columns.iter().map(move |&column| (row, column)));
        let mut free: Vec<Square> =
            squares.filter(|&square| lines(side, square).iter().all(|&line| !taken[line])).collect();
        // In reading order the first choices crowd a corner, and the search can take minutes to undo them.
        rng.shuffle(&mut free);
        let rest = model(side, (0..2 * side).filter(|&line| !taken[line]), free.iter().copied(), limits)?;
        limits.check()?;
        if let Some(options) = rest.search().settings(&limits.rest()).solve().complete()? {
            for (row, column) in options.iter().map(|option| free[option.index()]) {
                queens[row] = column;
            }
            return Ok(Some(queens));
        }
        if rows.len() == side {
            return Ok(None);
        }
        for row in (0..rows.len()).map(|_| rng.usize(..side)) {
            if taken[row] {
                for &line in &lines(side, (row, queens[row])) {
                    taken[line] = false;
                }
                rows.push(row);
                columns.push(queens[row]);
            }
        }
    }
}

/// A board that lacks a few queens.
struct Scattered {
    /// The column of each row's queen.
    queens: Vec<usize>,
    /// The rows and the columns that are left.
    rows: Vec<usize>,
    columns: Vec<usize>,
    /// Whether each line has a queen.
    taken: Vec<bool>,
}

/// Puts all but a few queens on random free squares.
fn scatter(side: usize, rng: &mut Rng, limits: &Limits) -> Result<Scattered, Stop> {
    let mut meter = limits.meter();
    let mut rows: Vec<usize> = (0..side).collect();
    let mut columns = rows.clone();
    let mut queens = vec![0; side];
    let mut taken = vec![false; 6 * side - 2];
    for _ in 0..TRIES * side {
        meter.spend(SQUARE_WORK)?;
        if rows.len() <= SEARCHED {
            break;
        }
        let [row, column] = [(); 2].map(|()| rng.u32(..rows.len() as u32) as usize);
        let through = lines(side, (rows[row], columns[column]));
        if through.iter().all(|&line| !taken[line]) {
            for &line in &through {
                taken[line] = true;
            }
            queens[rows.swap_remove(row)] = columns.swap_remove(column);
        }
    }
    Ok(Scattered { queens, rows, columns, taken })
}

/// Domination as a minimum cover, for N up to 200: each square is an item, and an option that covers
/// whatever a queen there reaches.
pub fn domination(side: usize) -> Result<Problem> {
    unlimited(|limits| domination_within(side, limits))
}

/// Like [`domination`], within limits.
pub fn domination_within(side: usize, limits: &Limits) -> Result<Problem, Failure> {
    check_side(side, LONGEST_DOMINATED)?;
    let _memory = limits.reserve(4 * side.pow(3) * BYTES_PER_ONE)?;
    let mut meter = limits.meter();
    let squares: Vec<Square> = all_squares(side).collect();
    let mut on_line = vec![Vec::new(); 6 * side - 2];
    let mut problem = Problem::with_items(squares.len()).map_err(Error::new)?;
    for (item, &square) in problem.items().zip(&squares) {
        for line in lines(side, square) {
            on_line[line].push(item);
        }
        problem.name_item(item, &format!("r{}c{}", square.0 + 1, square.1 + 1));
    }
    for (own, &square) in problem.items().zip(&squares) {
        meter.spend(side as u64 * SQUARE_WORK)?;
        let others =
            lines(side, square).into_iter().flat_map(|line| &on_line[line]).filter(|&&item| item != own);
        problem.add_option([own].into_iter().chain(others.copied())).map_err(Error::new)?;
    }
    Ok(problem)
}

/// The fewest queens that attack or stand on every square.
pub fn dominate(side: usize, settings: &Settings) -> Result<Outcome<Option<Fewest<Square>>>> {
    let limits = Limits::start(settings);
    let problem = Failure::split(domination_within(side, &limits))?;
    Ok(fewest_within(problem, &limits, |option| (option / side, option % side)))
}
