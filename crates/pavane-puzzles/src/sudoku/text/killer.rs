//! Killer strings, as the forums pass them round: `3x3::k:` and a number for each cell, 256 times the sum of its
//! cage plus the cage's own number. Their short form has a character for each cell: the sum of its cage, or a
//! pointer to another cell of it.

use super::variant::Variant;
use crate::Result;
use crate::error::bail;
use crate::sudoku::Rules;
use crate::sudoku::rules::{SIDES, group_by_label};

/// What a cage's sum is multiplied by.
const RADIX: usize = 256;

/// The sums from 0 to 45 in the short form.
const SUMS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghij";

/// Its pointers, to the cells round one in reading order.
const POINTERS: &str = "`^'< >,v.";

/// The side of its grid.
const SIDE: usize = 9;

/// Whether a line is a killer in the short form. Pointers that no other puzzle has must make up a part of it.
fn is_short(text: &str) -> bool {
    text.len() == SIDE * SIDE
        && text.chars().all(|c| SUMS.contains(c) || c != ' ' && POINTERS.contains(c))
        && text.matches(['<', '>', '^', '`']).count() >= SIDE
        && text.contains(|c| SUMS.contains(c))
}

/// The rows and columns of cells, from 1.
fn places(cells: &[usize], side: usize) -> Vec<(usize, usize)> {
    cells.iter().map(|cell| (cell / side + 1, cell % side + 1)).collect()
}

fn read_short(text: &str, line: usize, variant: &mut Variant) -> Result<()> {
    let grid = Rules::classic(SIDE)?;
    let place_in = |alphabet: &str, cell: usize| alphabet.find(char::from(text.as_bytes()[cell]));
    let mut heads = Vec::with_capacity(text.len());
    for start in 0..text.len() {
        let mut cell = start;
        for _ in 0..text.len() {
            let Some(way) = place_in(POINTERS, cell).map(|way| way as isize) else { break };
            let Some(next) = grid.step(cell, (way / 3 - 1, way % 3 - 1)) else {
                bail!("{} of this killer string points off the grid", grid.cell_name(cell));
            };
            cell = next;
        }
        let Some(sum) = place_in(SUMS, cell) else {
            bail!("the pointers from {} of this killer string never reach a sum", grid.cell_name(start));
        };
        heads.push((cell, sum));
    }
    for (&(_, sum), members) in group_by_label(&heads) {
        add_cage(variant, line, sum, places(&members, SIDE));
    }
    Ok(())
}

/// A cell in no cage is written as a cage of its own without a sum.
fn add_cage(variant: &mut Variant, line: usize, sum: usize, places: Vec<(usize, usize)>) {
    if sum > 0 || places.len() > 1 {
        variant.add_cage(line, sum, places);
    }
}

/// Whether a line starts as a killer string does, or is one in the short form.
pub(super) fn is_string(text: &str) -> bool {
    if is_short(text.trim()) {
        return true;
    }
    let mut fields = text.trim_start().splitn(4, ':');
    matches!(fields.next().map(str::as_bytes), Some([b'1'..=b'9', b'x' | b'X', b'1'..=b'9']))
        && fields.nth(1).is_some_and(|kind| kind.trim().eq_ignore_ascii_case("k"))
}

/// Adds a killer string's rules to `variant`, and gives the side of its grid.
pub(super) fn read(text: &str, line: usize, variant: &mut Variant) -> Result<usize> {
    if is_short(text.trim()) {
        return read_short(text.trim(), line, variant).map(|()| SIDE);
    }
    let fields: Vec<&str> = text.trim().trim_end_matches(':').split(':').map(str::trim).collect();
    let [shape, flags, _, numbers @ ..] = &fields[..] else { bail!("a killer string starts with `3x3::k:`") };
    let (rows, columns) = Variant::parse_boxes(shape)?;
    let side = rows * columns;
    if rows != columns || !SIDES.contains(&side) {
        bail!("a killer string must have square boxes from 2x2 to 6x6, not {shape}");
    }
    match *flags {
        "" => {}
        "d" | "D" => variant.diagonals = true,
        _ => bail!("`{flags}` in a killer string is no known rule: only `d`, for diagonals, is"),
    }
    let mut cells = Vec::with_capacity(numbers.len());
    for number in numbers {
        let Ok(number) = number.parse::<usize>() else { bail!("`{number}` in a killer string is no number") };
        cells.push(number);
    }
    let size = side * side;
    let ends_with_solution =
        cells.len() == 2 * size && cells[size..].iter().all(|digit| (1..=side).contains(digit));
    if cells.len() != size && !ends_with_solution {
        bail!("this killer string has {} numbers, and its grid has {size} cells", cells.len());
    }
    // A plain 0 is a cell in no cage, though some cage may have the number 0.
    let cages: Vec<_> = cells[..size].iter().map(|&number| (number != 0).then_some(number % RADIX)).collect();
    for (cage, members) in group_by_label(&cages) {
        let Some(cage) = cage else { continue };
        let sum = cells[members[0]] / RADIX;
        if let Some(&other) = members.iter().find(|&&cell| cells[cell] / RADIX != sum) {
            bail!("cage {cage} of this killer string has two sums, {sum} and {}", cells[other] / RADIX);
        }
        add_cage(variant, line, sum, places(&members, side));
    }
    Ok(side)
}
