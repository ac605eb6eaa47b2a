//! Where the cells lie: in one square, or in the five overlapping squares of a Samurai.

use super::Rules;

/// The rows and columns of a Samurai's board.
pub(super) const SAMURAI_SPAN: usize = 21;

/// Its cells: five grids, less the four boxes that two of them share.
pub(super) const SAMURAI_CELLS: usize = 5 * 81 - 4 * 9;

/// One square grid of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Square {
    pub(super) top: usize,
    pub(super) left: usize,
    /// Empty where it is the only one.
    pub(super) name: &'static str,
}

pub(super) const SAMURAI_SQUARES: [Square; 5] = [
    Square { top: 0, left: 0, name: "top left" },
    Square { top: 0, left: 12, name: "top right" },
    Square { top: 6, left: 6, name: "middle" },
    Square { top: 12, left: 0, name: "bottom left" },
    Square { top: 12, left: 12, name: "bottom right" },
];

/// Whether a Samurai has a cell at a row and column of its board.
pub(super) const fn is_on_samurai(row: usize, column: usize) -> bool {
    let in_corner = (row < 9 || row >= 12) && (column < 9 || column >= 12);
    in_corner || row.abs_diff(10) <= 4 && column.abs_diff(10) <= 4
}

/// The place on the board of each cell of a Samurai, in reading order.
static SAMURAI_PLACES: [usize; SAMURAI_CELLS] = {
    let mut places = [0; SAMURAI_CELLS];
    let mut cell = 0;
    let mut place = 0;
    while cell < SAMURAI_CELLS {
        if is_on_samurai(place / SAMURAI_SPAN, place % SAMURAI_SPAN) {
            places[cell] = place;
            cell += 1;
        }
        place += 1;
    }
    places
};

impl Rules {
    /// Whether the board is a Samurai's.
    pub fn is_samurai(&self) -> bool {
        self.cell_count() == SAMURAI_CELLS
    }

    /// The number of rows, and of columns, of the board: the side, or 21 for a Samurai.
    pub fn span(&self) -> usize {
        if self.is_samurai() { SAMURAI_SPAN } else { self.side() }
    }

    /// A cell's row and column on the board, from 0.
    pub fn place(&self, cell: usize) -> (usize, usize) {
        if self.is_samurai() {
            let place = SAMURAI_PLACES
                .get(cell)
                .copied()
                .unwrap_or(cell.saturating_add(SAMURAI_SPAN.pow(2) - SAMURAI_CELLS));
            return (place / SAMURAI_SPAN, place % SAMURAI_SPAN);
        }
        (cell / self.side(), cell % self.side())
    }

    /// The cell at a row and column of the board, if there is one.
    pub fn cell_at(&self, row: usize, column: usize) -> Option<usize> {
        let span = self.span();
        if row >= span || column >= span {
            return None;
        }
        let place = row * span + column;
        if self.is_samurai() { SAMURAI_PLACES.binary_search(&place).ok() } else { Some(place) }
    }

    /// A cell's name, such as `r1c9` for the top right corner of a 9x9 grid.
    pub fn cell_name(&self, cell: usize) -> String {
        let (row, column) = self.place(cell);
        format!("r{}c{}", row + 1, column + 1)
    }

    /// The cell so many rows down and columns to the right, if there is one.
    pub(super) fn step(&self, cell: usize, (down, right): (isize, isize)) -> Option<usize> {
        let (row, column) = self.place(cell);
        self.cell_at(row.checked_add_signed(down)?, column.checked_add_signed(right)?)
    }

    /// The cells that share an edge with a cell.
    pub(super) fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        [(-1, 0), (0, -1), (0, 1), (1, 0)].into_iter().filter_map(move |step| self.step(cell, step))
    }

    /// The cells that `start` reaches from edge to edge through those that `is_member` takes.
    pub(super) fn piece(&self, start: usize, is_member: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut piece = vec![start];
        let mut next = 0;
        while let Some(&cell) = piece.get(next) {
            for neighbour in self.neighbours(cell) {
                if is_member(neighbour) && !piece.contains(&neighbour) {
                    piece.push(neighbour);
                }
            }
            next += 1;
        }
        piece
    }

    /// Whether two cells share an edge or a corner.
    pub(super) fn touch(&self, one: usize, other: usize) -> bool {
        let one = self.place(one);
        let other = self.place(other);
        one.0.abs_diff(other.0).max(one.1.abs_diff(other.1)) == 1
    }

    /// The square grids of the board.
    pub(super) fn squares(&self) -> &'static [Square] {
        if self.is_samurai() { &SAMURAI_SQUARES } else { &[Square { top: 0, left: 0, name: "" }] }
    }

    /// As many cells of a square as there are digits, each at the row and column that `at` gives for its index.
    pub(super) fn cells_of(&self, square: Square, at: impl Fn(usize) -> (usize, usize)) -> Vec<usize> {
        let mut cells = Vec::with_capacity(self.side());
        let places = (0..self.side()).map(at);
        cells.extend(places.filter_map(|(row, column)| self.cell_at(square.top + row, square.left + column)));
        cells
    }

    /// Both long diagonals of each square.
    pub(super) fn diagonals(&self) -> Vec<Vec<usize>> {
        let last = self.side() - 1;
        let both = |&square| [self.cells_of(square, |i| (i, i)), self.cells_of(square, |i| (i, last - i))];
        self.squares().iter().flat_map(both).collect()
    }

    /// The windows of Windoku in each square; none unless the side is a square number.
    pub(super) fn windows(&self) -> Vec<Vec<usize>> {
        let size = self.side().isqrt();
        let count = if size * size == self.side() { size - 1 } else { 0 };
        let mut windows = Vec::new();
        for &square in self.squares() {
            for window in 0..count * count {
                let top = 1 + window / count * (size + 1);
                let left = 1 + window % count * (size + 1);
                windows.push(self.cells_of(square, |i| (top + i / size, left + i % size)));
            }
        }
        windows
    }
}
