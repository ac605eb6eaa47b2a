//! Random full grids for plain boxes, with no search.
//!
//! A move swaps two digits, or two lines of a band, along the shortest chain of cells that keeps the grid
//! valid. Each move is its own inverse and as likely as it, so the walk favours no grid that it can reach.

use fastrand::Rng;

/// A random full grid with boxes of the given height and width.
pub(super) fn random_grid((height, width): (usize, usize), rng: &mut Rng) -> Vec<u8> {
    let side = height * width;
    let mut digits: Vec<u8> = (1..=side as u8).collect();
    rng.shuffle(&mut digits);
    let (rows, columns) = (line_order(side, height, rng), line_order(side, width, rng));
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
    bands.iter_mut().for_each(|band| rng.shuffle(band));
    rng.shuffle(&mut bands);
    bands.into_iter().flat_map(|band| &*band).copied().collect()
}

/// Swaps cells between two lines of a band until neither holds a digit twice.
fn swap_lines(grid: &mut [u8], side: usize, band: usize, (across, along): (usize, usize), rng: &mut Rng) {
    let first = rng.u32(..side as u32) as usize;
    let second = first / band * band + (first + rng.u32(1..band.max(2) as u32) as usize) % band;
    let mut place = [0; 37];
    for at in 0..side {
        place[usize::from(grid[first * across + at * along])] = at;
    }
    let start = rng.u32(..side as u32) as usize;
    let mut at = start;
    loop {
        grid.swap(first * across + at * along, second * across + at * along);
        at = place[usize::from(grid[first * across + at * along])];
        if at == start {
            return;
        }
    }
}

/// Swaps two digits in one cell, and then in every cell that would clash.
fn swap_digits(grid: &mut [u8], (height, width): (usize, usize), rng: &mut Rng) {
    let side = height * width;
    let start = rng.u32(..grid.len() as u32) as usize;
    let pair = [grid[start], rng.u8(1..=side as u8)];
    let units = |cell: usize| [cell / side, cell % side, cell / side / height * height + cell % side / width];
    let holds = |cell: &usize| pair.contains(&grid[*cell]) && *cell != start;
    let mut others: Vec<(usize, [usize; 3])> =
        (0..grid.len()).filter(holds).map(|cell| (cell, units(cell))).collect();
    let mut chain = vec![(start, units(start))];
    while let Some((cell, own)) = chain.pop() {
        grid[cell] ^= pair[0] ^ pair[1];
        chain.extend(others.extract_if(.., |other| (0..3).any(|kind| other.1[kind] == own[kind])));
    }
}
