//! One case of each judge's input.

use pavane::{ItemId, Problem};

use super::tokens::Tokens;
use super::{Case, Question};
use crate::error::bail;
use crate::radar::{Map, Place, Surface};
use crate::sudoku::{Layout, Rules, Sudoku, Symbols};
use crate::{Error, Result, bombs, matches};

fn size(tokens: &mut Tokens) -> Result<(usize, usize)> {
    Ok((tokens.number("the number of rows")?, tokens.number("the number of columns")?))
}

pub(super) fn matrix(tokens: &mut Tokens) -> Result<Case> {
    let (rows, columns) = size(tokens)?;
    let mut options = Vec::new();
    for _ in 0..if columns > 0 { rows } else { 0 } {
        let row = tokens.characters(columns, "a row of 0 and 1")?;
        if let Some(other) = row.chars().find(|c| !matches!(c, '0' | '1')) {
            bail!("expected 0 or 1, and found `{other}`");
        }
        options.push(row);
    }
    // Without rows, one column is as hopeless as many.
    let mut problem =
        Problem::with_items(if rows > 0 { columns } else { columns.min(1) }).map_err(Error::new)?;
    for row in options {
        problem
            .add_option(row.match_indices('1').map(|(column, _)| ItemId::new(column)))
            .map_err(Error::new)?;
    }
    Ok(Case::Matrix(problem))
}

/// A classic grid, in `symbols` or else in digits and then letters.
fn classic(tokens: &mut Tokens, side: usize, symbols: Option<&str>) -> Result<Sudoku> {
    let rules = Rules::classic(side)?;
    let mut cells = Vec::new();
    let symbols = symbols.map_or(Ok(Symbols::usual(side)), str::parse)?;
    while cells.len() < side * side {
        let is_whole = cells.is_empty() && tokens.peek().is_some_and(|word| word.len() > 2 * side);
        for symbol in
            tokens.characters(if is_whole { side * side } else { side }, "a line of the Sudoku")?.chars()
        {
            let Some(digit) = symbols.read(symbol.encode_utf8(&mut [0; 4]), side) else {
                bail!("`{symbol}` is neither a blank nor one of {}", symbols.describe(side));
            };
            cells.push(digit);
        }
    }
    Sudoku::new(rules, cells)?.with_symbols(symbols)
}

pub(super) fn sudoku_grid(tokens: &mut Tokens) -> Result<Case> {
    Ok(Case::Sudoku(classic(tokens, 9, None)?, Question::Solution(Layout::Grid)))
}

pub(super) fn sudoku_line(tokens: &mut Tokens) -> Result<Case> {
    Ok(Case::Sudoku(classic(tokens, 9, None)?, Question::Solution(Layout::Line)))
}

pub(super) fn sudoku_letters(tokens: &mut Tokens) -> Result<Case> {
    Ok(Case::Sudoku(classic(tokens, 16, Some("A-P"))?, Question::SpacedSolution))
}

pub(super) fn sudoku_of_order(tokens: &mut Tokens) -> Result<Case> {
    let order: usize = tokens.number("the order")?;
    if !(2..=5).contains(&order) {
        bail!("the order must be from 2 to 5, not {order}");
    }
    Ok(Case::Sudoku(classic(tokens, order * order, None)?, Question::Minimal))
}

pub(super) fn jigsaw(tokens: &mut Tokens) -> Result<Case> {
    let cells: Vec<u8> = (0..81).map(|_| tokens.number("a cell from 0 to 255")).collect::<Result<_>>()?;
    for (cell, &walls) in cells.iter().enumerate() {
        let differs =
            |wall: u8, other: usize, facing: u8| (walls & wall == 0) != (cells[other] & facing == 0);
        if cell % 9 < 8 && differs(32, cell + 1, 128) || cell < 72 && differs(64, cell + 9, 16) {
            bail!("r{}c{} and its neighbour disagree on the wall between them", cell / 9 + 1, cell % 9 + 1);
        }
    }
    let mut regions = [0; 81];
    for start in 0..81 {
        let mut frontier = vec![start];
        while let Some(cell) = frontier.pop() {
            if regions[cell] == 0 {
                regions[cell] = start + 1;
                let sides =
                    [(16, cell >= 9, -9), (32, cell % 9 < 8, 1), (64, cell < 72, 9), (128, cell % 9 > 0, -1)];
                let open = sides.into_iter().filter(|&(wall, inside, _)| inside && cells[cell] & wall == 0);
                frontier.extend(open.map(|(.., step)| cell.wrapping_add_signed(step)));
            }
        }
    }
    let clues = cells.iter().map(|cell| cell & 15).collect();
    Ok(Case::Sudoku(Sudoku::new(Rules::jigsaw(&regions)?, clues)?, Question::Unique))
}

pub(super) fn room(tokens: &mut Tokens) -> Result<Case> {
    let (rows, columns) = size(tokens)?;
    let rows =
        (0..if columns > 0 { rows } else { 0 }).map(|_| tokens.characters(columns, "a row of the room"));
    Ok(Case::Bombs(bombs::Room::new(&rows.collect::<Result<Vec<_>>>()?)?))
}

pub(super) fn radar(tokens: &mut Tokens) -> Result<Case> {
    let cities = tokens.number("the number of cities")?;
    let sites = tokens.number("the number of sites")?;
    let count = tokens.number("the number of radars")?;
    let mut places = |count: usize, kind: &str| -> Result<Vec<Place>> {
        let place = |number| {
            Ok(Place { name: format!("{kind}{number}"), x: tokens.number("an x")?, y: tokens.number("a y")? })
        };
        (1..=count).map(place).collect()
    };
    Ok(Case::Radar(Map::new(Surface::Plane, places(cities, "city")?, places(sites, "site")?)?, count))
}

pub(super) fn matches(tokens: &mut Tokens) -> Result<Case> {
    let side: usize = tokens.number("the size of the grid")?;
    let count: usize = tokens.number("the number of missing matches")?;
    let index = |_| Ok(tokens.number::<std::num::NonZeroUsize>("a match's number from 1")?.get() - 1);
    Ok(Case::Matches(matches::Grid::new(side, &(0..count).map(index).collect::<Result<Vec<_>>>()?)?))
}
