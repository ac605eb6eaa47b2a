//! One node of a search.

/// The digits that each triad may still hold, as `[direction][line][band][stack]`. Spare places hold none.
///
/// A triad is the `B` cells that a box shares with a line. Direction 0 has the rows and direction 1 the
/// columns. A cell is where two triads of a box cross, and may hold what both of them may.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Node<const B: usize>(pub(super) [[[[u16; 4]; 4]; B]; 2]);

/// A digit that one branch puts in a triad and the other keeps out of it.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    pub(super) digit: u16,
    pub(super) direction: usize,
    pub(super) line: usize,
    pub(super) band: usize,
    pub(super) stack: usize,
}

impl Guess {
    /// The guesses, for its row and its column, that together put a digit in a cell.
    #[inline(always)]
    pub(super) fn of_cell<const B: usize>(cell: usize, digit: u8) -> [Self; 2] {
        let row = cell / (B * B);
        let column = cell % (B * B);
        let digit = DIGIT_SETS[usize::from(digit)];
        let across = Self { digit, direction: 0, line: row % B, band: row / B, stack: column / B };
        [across, Self { direction: 1, line: column % B, ..across }]
    }
}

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

/// Whether a digit is given twice in some row, column or box of a 9x9 grid.
pub(in crate::sudoku) fn has_clash(clues: &[u8]) -> bool {
    // Each digit has four bits of a word, in which a sum counts it.
    static COUNTERS: [u64; 16] = {
        let mut counters = [0; 16];
        let mut digit = 1;
        while digit < 16 {
            counters[digit] = 1 << (4 * digit);
            digit += 1;
        }
        counters
    };
    let mut columns = [0; 9];
    let mut all = 0;
    for band in clues[..81].as_chunks::<27>().0 {
        let mut boxes = [0; 3];
        for row in band.as_chunks::<9>().0 {
            let mut line = 0;
            for column in 0..9 {
                let counter = COUNTERS[usize::from(row[column] % 16)];
                line += counter;
                columns[column] += counter;
                boxes[column / 3] += counter;
            }
            all |= line;
        }
        all |= boxes[0] | boxes[1] | boxes[2];
    }
    columns.iter().fold(all, |all, column| all | column) & 0xeeee_eeee_eeee_eeee != 0
}

impl<const B: usize> Node<B> {
    pub(super) const EMPTY: Self = Self([[[[0; 4]; 4]; B]; 2]);

    /// The root of a puzzle: a clue keeps its digit out of the other triads of its box.
    #[inline(always)]
    pub(super) fn root(clues: &[u8]) -> Self {
        let clues = &clues[..B * B * B * B];
        let mut node = Self::EMPTY;
        for band in 0..B {
            for stack in 0..B {
                for (given, triads) in clues_by_triad::<B>(clues, band, stack).iter().zip(&mut node.0) {
                    for line in 0..B {
                        let elsewhere = (1..B).fold(0, |set, step| set | given[(line + step) % B]);
                        triads[line][band][stack] = all_digits::<B>() & !elsewhere;
                    }
                }
            }
        }
        node
    }

    /// Writes out the digits of a solved node.
    #[inline(always)]
    pub(super) fn write_digits(&self, cells: &mut [u8]) {
        let cells = &mut cells[..B * B * B * B];
        for band in 0..B {
            for stack in 0..B {
                for i in 0..B {
                    for j in 0..B {
                        let digit = self.0[0][i][band][stack] & self.0[1][j][band][stack];
                        cells[(band * B + i) * B * B + stack * B + j] = digit.trailing_zeros() as u8 + 1;
                    }
                }
            }
        }
    }

    /// Picks a guess in the band that `key` names, for a digit with as few ways left as can be seen cheaply.
    #[inline(always)]
    pub(super) fn guess(&self, key: u16) -> Guess {
        let direction = usize::from(key & 7) / B % 2;
        let index = usize::from(key & 7) % B;
        let (start, stride) = if direction == 0 { (4 * index, 1) } else { (index, 4) };
        let triads = |place: usize| -> [u16; B] {
            std::array::from_fn(|line| self.0[direction][line].as_flattened()[(start + place * stride) % 16])
        };
        let mut twice = [0; B];
        let mut thrice = [0; B];
        for place in 0..B {
            let mut once = 0;
            for triad in triads(place) {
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
        let at = start + place * stride;
        Guess { digit, direction, line: first(triads(place)), band: at / 4 % 4, stack: at % 4 }
    }

    /// Takes a guess as true.
    #[inline(always)]
    pub(super) fn grant(&mut self, guess: Guess) {
        for step in 1..B {
            self.deny(Guess { line: (guess.line + step) % B, ..guess });
        }
    }

    /// Takes a guess as false.
    #[inline(always)]
    pub(super) fn deny(&mut self, Guess { digit, direction, line, band, stack }: Guess) {
        self.0[direction][line][band][stack] &= !digit;
    }
}
