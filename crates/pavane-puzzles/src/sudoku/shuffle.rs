//! Random full grids for plain boxes, with no search.
//!
//! A move swaps two digits, or two lines of a band, along the shortest chain of cells that keeps the grid
//! valid. Each move is its own inverse and as likely as it, so the walk favours no grid that it can reach.

use fastrand::Rng;

/// A random full grid with boxes of the given height and width.
pub(super) fn random_grid(boxes: (usize, usize), rng: &mut Rng) -> Vec<u8> {
    // The usual size gets code of its own, in which every division is by a constant.
    if boxes == (3, 3) { walk((3, 3), rng) } else { walk(boxes, rng) }
}

#[inline(always)]
fn walk((height, width): (usize, usize), rng: &mut Rng) -> Vec<u8> {
    let side = height * width;
    let mut digits: Vec<u8> = (1..=side as u8).collect();
    rng.shuffle(&mut digits);
    let rows = line_order(side, height, rng);
    let columns = line_order(side, width, rng);
    let pattern = |row: usize, column: usize| digits[(row % height * width + row / height + column) % side];
    let mut grid: Vec<u8> =
        (0..side * side).map(|cell| pattern(rows[cell / side], columns[cell % side])).collect();
    for round in 0..side * side {
        swap_lines(&mut grid, side, height, (side, 1), rng);
        swap_lines(&mut grid, side, width, (1, side), rng);
        if round % 4 == 0 {
            swap_digits(&mut grid, (height, width), rng);
        }
    }
    grid
}

/// A random order of lines that keeps each band together.
fn line_order(side: usize, band: usize, rng: &mut Rng) -> Vec<usize> {
    let mut lines: Vec<usize> = (0..side).collect();
    let mut bands: Vec<&mut [usize]> = lines.chunks_mut(band).collect();
    for band in &mut bands {
        rng.shuffle(band);
    }
    rng.shuffle(&mut bands);
    bands.into_iter().flat_map(|band| &*band).copied().collect()
}

/// Swaps cells between two lines of a band until neither holds a digit twice.
#[inline(always)]
fn swap_lines(grid: &mut [u8], side: usize, band: usize, (across, along): (usize, usize), rng: &mut Rng) {
    let first = rng.u32(..side as u32) as usize;
    let second = first / band * band + (first + rng.u32(1..band.max(2) as u32) as usize) % band;
    let mut place = [0u8; 64];
    for at in 0..side {
        place[usize::from(grid[first * across + at * along] % 64)] = at as u8;
    }
    let start = rng.u32(..side as u32) as usize;
    let mut at = start;
    loop {
        grid.swap(first * across + at * along, second * across + at * along);
        at = usize::from(place[usize::from(grid[first * across + at * along] % 64)]);
        if at == start {
            return;
        }
    }
}

/// Swaps two digits in one cell, and then in every cell that would clash.
#[inline(always)]
fn swap_digits(grid: &mut [u8], (height, width): (usize, usize), rng: &mut Rng) {
    let side = height * width;
    let start = rng.u32(..grid.len() as u32) as usize;
    let pair = [grid[start], rng.u8(1..=side as u8)];
    // Both cells of a row swap together, so the chain is one of rows, joined by columns and boxes.
    let mut columns = [[0; 2]; 36];
    let mut units = [0u128; 36];
    for (row, digits) in grid.chunks_exact(side).enumerate() {
        let column_of =
            |digit: u8| (0..side).fold(0, |at, column| at | (usize::from(digits[column] == digit) * column));
        columns[row] = pair.map(column_of);
        let [a, b] =
            columns[row].map(|column| [1u64 << column, 1 << (row / height * height + column / width)]);
        units[row] = u128::from(a[0] | b[0]) << 64 | u128::from(a[1] | b[1]);
    }
    let mut chain = units[start / side];
    let mut before = 0;
    while chain != before {
        before = chain;
        for &units in &units[..side] {
            chain |= if units & chain != 0 { units } else { 0 }
        }
    }
    for row in 0..side {
        let [from, other] = columns[row].map(|column| row * side + column);
        grid.swap(from, if units[row] & chain != 0 { other } else { from });
    }
}
