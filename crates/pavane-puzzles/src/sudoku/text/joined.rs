//! Finding where a grid ends when the next follows with no empty line, even if it has a row too few or too many.

use std::io::BufRead;

use super::ahead::{Row, counts, rows_ahead};
use super::source::Source;
use crate::Result;
use crate::sudoku::rules::SIDES;

/// The later grids that are looked at to tell where one ends.
const WITNESSES: usize = 8;

/// So many of them in a row are seldom sound by chance.
const FEWEST_WITNESSES: usize = 3;

/// Whether rows have a symbol twice in a column or a box, as rows from two grids mostly do.
fn clashes(rows: &[Row], band: Option<usize>) -> bool {
    let side = rows.len();
    let mut in_column = [0u64; *SIDES.end()];
    let mut in_box = [0u64; *SIDES.end()];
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

/// For each grid that `rows` would be cut into, whether it is whole and free of clashes.
fn soundness(rows: &[Row], side: usize, band: Option<usize>) -> impl Iterator<Item = bool> {
    rows.chunks(side).map(move |grid| grid.len() == side && !clashes(grid, band))
}

/// The heights of a run's first grid from which the later grids line up better than they do from `side`.
fn shifted_heights(run: &[Row], side: usize, band: Option<usize>) -> Vec<usize> {
    let witnesses = |start: usize| soundness(&run[start..], side, band).take(WITNESSES);
    let all_sound = |start: usize| start < run.len() && witnesses(start).all(|is_sound| is_sound);
    if all_sound(side) {
        return Vec::new();
    }
    let sound_in_place = witnesses(side).filter(|&is_sound| is_sound).count();
    // A second fault may follow the first.
    let starts_sound = |start: usize| {
        let streak = witnesses(start).take_while(|&is_sound| is_sound).count();
        streak >= FEWEST_WITNESSES && streak > sound_in_place
    };
    // The least damage that explains the run counts, be it in this grid or the next: copies of one grid also
    // line up a whole band further on.
    for damage in 1..side - side / 3 {
        let mut heights = vec![side - damage, side + damage];
        heights.retain(|&height| height < run.len() && height <= side + side / 3);
        let is_in_next = heights.iter().any(|&height| all_sound(height + side));
        heights.retain(|&height| all_sound(height) || starts_sound(height));
        if is_in_next || !heights.is_empty() {
            return heights;
        }
    }
    Vec::new()
}

/// Where unruled grids follow each other and the later ones are out of step, keeps the rows of the first.
/// Says if its end is sure.
pub(super) fn cut_before_shift<R: BufRead>(
    source: &mut Source<R>,
    rows: &mut Vec<Row>,
    side: usize,
    band: Option<usize>,
) -> Result<bool> {
    let is_joined = SIDES.contains(&side) && rows.len() > side && bands(rows).len() == 1;
    if !is_joined || rows[0].number < source.in_step_before {
        return Ok(true);
    }
    let mut run = rows_ahead(source, 2 * WITNESSES * side)?;
    let goes_on = |row: &&Row| !row.after_gap && row.cells.len().abs_diff(side) <= 1;
    run.truncate(1 + run.iter().skip(1).take_while(goes_on).count());
    if run.len() <= side {
        return Ok(true);
    }
    // The grids that have all their witnesses here need no second look.
    if soundness(&run, side, band).all(|is_sound| is_sound) {
        source.in_step_before = run.get(WITNESSES * side).unwrap_or(&run[run.len() - 1]).number;
        return Ok(true);
    }
    match shifted_heights(&run, side, band)[..] {
        [] => Ok(true),
        [height] if clashes(&rows[..side], band) => {
            rows.truncate(height);
            Ok(true)
        }
        // This grid or the next is at fault, and nothing shows which.
        _ => Ok(false),
    }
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
