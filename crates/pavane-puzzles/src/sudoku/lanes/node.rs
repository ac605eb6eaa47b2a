//! One node of a search, as a lane holds it.

/// The digits that each triad may still hold, as `[direction][band][box][line]`.
///
/// A triad is the `B` cells that a box shares with a line. Direction 0 has the rows and direction 1 the
/// columns. A cell is where two triads of a box cross, and may hold what both of them may.
pub(super) type Triads<T, const B: usize> = [[[[T; B]; B]; B]; 2];

/// The set of all digits.
pub(super) const fn all_digits<const B: usize>() -> u16 {
    ((1u32 << (B * B)) - 1) as u16
}

/// The set that holds each clue's digit alone, and the empty set for a blank.
static DIGIT_SETS: [u16; 256] = {
    let mut sets = [0; 256];
    let mut digit = 1;
    while digit <= 16 {
        sets[digit] = 1 << (digit - 1);
        digit += 1;
    }
    sets
};

/// The clues in the row triads and in the column triads of one box.
#[inline(always)]
fn clues_by_triad<const B: usize>(clues: &[u8], band: usize, stack: usize) -> [[u16; B]; 2] {
    let mut triads = [[0; B]; 2];
    for i in 0..B {
        for j in 0..B {
            let digit = DIGIT_SETS[usize::from(clues[(band * B + i) * B * B + stack * B + j])];
            triads[0][i] |= digit;
            triads[1][j] |= digit;
        }
    }
    triads
}

/// Whether a digit is given twice in some row, column or box.
#[inline(always)]
pub(in crate::sudoku) fn has_clash<const B: usize>(clues: &[u8]) -> bool {
    let clues = &clues[..B * B * B * B];
    let mut units = [[[0u16; B]; B]; 3];
    for band in 0..B {
        for stack in 0..B {
            let [rows, columns] = clues_by_triad::<B>(clues, band, stack);
            for i in 0..B {
                units[0][band][i] |= rows[i];
                units[1][stack][i] |= columns[i];
                units[2][band][stack] |= rows[i];
            }
        }
    }
    let distinct: u16 = units.as_flattened().as_flattened().iter().map(|set| set.count_ones() as u16).sum();
    distinct != 3 * clues.iter().map(|&clue| u16::from(clue != 0)).sum::<u16>()
}

/// The root of a puzzle: a clue keeps its digit out of the other triads of its box.
#[inline(always)]
pub(super) fn root<const B: usize>(clues: &[u8]) -> Triads<u16, B> {
    let clues = &clues[..B * B * B * B];
    let mut node = [[[[0; B]; B]; B]; 2];
    for band in 0..B {
        for stack in 0..B {
            let [rows, columns] = clues_by_triad::<B>(clues, band, stack);
            for i in 0..B {
                let elsewhere = |lines: &[u16; B]| (1..B).fold(0, |set, step| set | lines[(i + step) % B]);
                node[0][band][stack][i] = all_digits::<B>() & !elsewhere(&rows);
                node[1][stack][band][i] = all_digits::<B>() & !elsewhere(&columns);
            }
        }
    }
    node
}

/// Writes out the digits of a solved node.
#[inline(always)]
pub(super) fn write_digits<const B: usize>(node: &Triads<u16, B>, cells: &mut [u8]) {
    let cells = &mut cells[..B * B * B * B];
    for band in 0..B {
        for stack in 0..B {
            for i in 0..B {
                for j in 0..B {
                    let digit = node[0][band][stack][i] & node[1][stack][band][j];
                    cells[(band * B + i) * B * B + stack * B + j] = digit.trailing_zeros() as u8 + 1;
                }
            }
        }
    }
}

/// A digit that one branch puts in a triad of a band and the other keeps out of it.
pub(super) struct Guess {
    pub(super) digit: u16,
    pub(super) place: usize,
    pub(super) line: usize,
}

/// Picks a guess in a band that is not settled, for a digit with as few ways left as can be seen cheaply.
#[inline(always)]
pub(super) fn guess<const B: usize>(band: &[[u16; B]; B]) -> Guess {
    let (mut twice, mut thrice) = ([0; B], [0; B]);
    for place in 0..B {
        let mut once = 0;
        for triad in band[place] {
            thrice[place] |= twice[place] & triad;
            twice[place] |= once & triad;
            once |= triad;
        }
    }
    let union = |sets: [u16; B]| sets.into_iter().fold(0, |all, set| all | set);
    let pairs: [u16; B] = std::array::from_fn(|place| twice[place] & !thrice[place]);
    let narrow = union(pairs) & !union(thrice);
    let places = if union(pairs) != 0 { pairs } else { twice };
    let digits = if narrow != 0 { narrow } else { union(places) };
    let digit = digits & digits.wrapping_neg();
    let first = |sets: [u16; B]| (0..B).rev().fold(0, |at, i| if sets[i] & digit != 0 { i } else { at });
    let place = first(places);
    Guess { digit, place, line: first(band[place]) }
}
