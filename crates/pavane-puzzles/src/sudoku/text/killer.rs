//! Killer strings, as the forums pass them round: `3x3::k:` and a number for each cell, 256 times the sum of its
//! cage plus the cage's own number.

use super::variant::Variant;
use crate::Result;
use crate::error::bail;
use crate::sudoku::rules::{SIDES, group_by_label};

/// What a cage's sum is multiplied by.
const RADIX: usize = 256;

/// Whether a line starts as a killer string does.
pub(super) fn is_string(text: &str) -> bool {
    let mut fields = text.trim_start().splitn(4, ':');
    matches!(fields.next().map(str::as_bytes), Some([b'1'..=b'9', b'x' | b'X', b'1'..=b'9']))
        && fields.nth(1).is_some_and(|kind| kind.trim().eq_ignore_ascii_case("k"))
}

/// Adds a killer string's rules to `variant`, and gives the side of its grid.
pub(super) fn read(text: &str, line: usize, variant: &mut Variant) -> Result<usize> {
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
    let cages: Vec<usize> = cells[..size].iter().map(|number| number % RADIX).collect();
    for (cage, members) in group_by_label(&cages) {
        let sum = cells[members[0]] / RADIX;
        if let Some(&other) = members.iter().find(|&&cell| cells[cell] / RADIX != sum) {
            bail!("cage {cage} of this killer string has two sums, {sum} and {}", cells[other] / RADIX);
        }
        // A cell in no cage is written as a cage of its own without a sum.
        if sum > 0 || members.len() > 1 {
            let places = members.iter().map(|cell| (cell / side + 1, cell % side + 1)).collect();
            variant.add_cage(line, sum, places);
        }
    }
    Ok(side)
}
