//! Finding where a grid ends when the next follows with no empty line, even if it has a row too few or too many.

use super::rows::{Row, counts};
use crate::sudoku::rules::SIDES;

/// The later grids that must line up to show where a faulty one ends.
pub(super) const WITNESSES: usize = 6;

/// Whether rows have a symbol twice in a column or a box, as rows from two grids mostly do.
pub(super) fn clashes(rows: &[Row], band: Option<usize>) -> bool {
    let side = rows.len();
    let mut in_column = vec![0u64; side];
    let mut in_box = vec![0u64; side];
    for (index, row) in rows.iter().enumerate() {
        for (column, rank) in row.ranks.iter().enumerate().take(side) {
            // Letters start at 10, and what lies beyond them is a blank.
            let Some(rank) = rank.filter(|rank| (1..side + 10).contains(rank)) else { continue };
            let own_box = band.and_then(|band| in_box.get_mut(index / band * band + column * band / side));
            for seen in own_box.into_iter().chain([&mut in_column[column]]) {
                if *seen >> rank & 1 == 1 {
                    return true;
                }
                *seen |= 1 << rank;
            }
        }
    }
    false
}

/// Whether unruled grids follow each other, and the first or the second looks like rows from two.
pub(super) fn may_be_shifted(rows: &[Row], side: usize, band: Option<usize>) -> bool {
    let is_odd = |grid: &[Row]| grid.len() < side || clashes(grid, band);
    SIDES.contains(&side)
        && rows.len() > side
        && bands(rows).len() == 1
        && rows.chunks(side).take(2).any(is_odd)
}

/// The rows of the first grid of a run, if the later grids are sound only when it is not `side` rows high.
pub(super) fn shifted_height(run: &[Row], side: usize, band: Option<usize>) -> Option<usize> {
    let lines_up = |height: usize| {
        let is_sound = |grid: &[Row]| grid.len() == side && !clashes(grid, band);
        height < run.len() && run[height..].chunks(side).take(WITNESSES).all(is_sound)
    };
    if lines_up(side) {
        return None;
    }
    [side - 1, side + 1].into_iter().find(|&height| lines_up(height))
}

/// The numbers of rows between one ruling and the next.
pub(super) fn bands(rows: &[Row]) -> Vec<usize> {
    rows.chunk_by(|_, next| !next.after_ruling).map(<[Row]>::len).collect()
}

/// The rows of the first of several ruled grids. Its rulings show where it ends, even if it lacks a row.
fn ruled_height(rows: &[Row], side: usize, band: usize) -> Option<usize> {
    let bands = bands(rows);
    let (&last, upper) = bands.get(..side / band).filter(|own| own.len() < bands.len())?.split_last()?;
    let is_band = |height: usize| height.abs_diff(band) <= 1;
    if band < 3 || !upper.contains(&band) || !upper.iter().all(|&height| is_band(height)) {
        return None;
    }
    // Without a frame, the last band runs on into the next grid's first.
    let last = if is_band(last) { last } else { last.checked_sub(band).filter(|&own| is_band(own))? };
    Some(upper.iter().sum::<usize>() + last)
}

/// Keeps the rows of the first grid, where others follow with no empty line between. Says if its end is sure.
pub(super) fn cut_at_next_grid(rows: &mut Vec<Row>, side: usize, band: Option<usize>) -> bool {
    let steps = rows.windows(2).filter(|pair| pair[0].cells.len() != pair[1].cells.len()).count();
    // With spaces for blanks, the rows of a single grid have all kinds of length.
    let is_ragged =
        steps > 2 && rows.len() < 2 * 9 && rows.iter().take(side).any(|row| row.cells.len() != side);
    if is_ragged || !SIDES.contains(&side) {
        return true;
    }
    if let Some(height) = band.and_then(|band| ruled_height(rows, side, band)) {
        rows.truncate(height);
    } else if rows.len() == side + 1 && counts(&rows[0].ranks) && rows[side].cells.len() == side {
        rows.remove(0);
    } else if rows.len() >= 2 * side || rows.get(side).is_some_and(|next| next.cells.len().abs_diff(side) > 1)
    {
        rows.truncate(side);
    } else if rows.len() > side + side / 3 {
        // These are two grids, and either may be the short one.
        rows.truncate(side);
        return false;
    }
    true
}
