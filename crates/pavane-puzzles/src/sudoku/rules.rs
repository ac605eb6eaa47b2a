//! Everything about a Sudoku but its clues.

use std::fmt;

use super::board::{SAMURAI_SPAN, is_on_samurai};
use super::digit_sets::digit_sets;
use super::{Global, Mark, Marking};
use crate::Result;
use crate::error::bail;

/// The sides of the grids that can be solved.
pub const SIDES: std::ops::RangeInclusive<usize> = 4..=36;

/// The most sets of digits that may make one cage's sum. No cage on a grid up to 20x20 has so many.
const MOST_DIGIT_SETS: usize = 50_000;

/// A killer cage: different digits with a given sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cage {
    /// The sum of the digits.
    pub sum: usize,
    /// The cells, numbered from 0 in reading order, ascending.
    pub cells: Vec<usize>,
}

/// Everything about a Sudoku but its clues. Cells are numbered from 0 in reading order.
///
/// ```
/// use pavane_puzzles::sudoku::{Global, Mark, Rules};
///
/// let sudoku_x = Rules::classic(9)?.with_diagonals();
/// assert_eq!(sudoku_x.extras().len(), 2);
/// let rules = Rules::classic(9)?.with(Global::AntiKnight).with_marking(Mark::Thermometer, vec![0, 1, 10])?;
/// assert_eq!(rules.to_string(), "extra: anti-knight\nthermo: r1c1 r1c2 r2c2\n");
/// # Ok::<(), pavane_puzzles::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    side: usize,
    boxes: Option<(usize, usize)>,
    regions: Vec<usize>,
    extras: Vec<Vec<usize>>,
    cages: Vec<Cage>,
    globals: Vec<Global>,
    markings: Vec<Marking>,
    /// The digits that odd and even cells lack, digit `d` as bit `d`. Empty if there are none.
    barred: Vec<u64>,
    /// The digits that pencil marks rule out of each cell, digit `d` as bit `d`. Empty if there are none.
    struck: Vec<u64>,
}

/// The rows and columns of the usual box for a side: as square as can be, and wider than tall.
pub(super) fn usual_box(side: usize) -> Option<(usize, usize)> {
    (2..=side.isqrt()).rev().find(|&rows| side.is_multiple_of(rows)).map(|rows| (rows, side / rows))
}

fn check_side(side: usize) -> Result<()> {
    if !SIDES.contains(&side) {
        bail!("a grid must be from 4x4 to 36x36, not {side}x{side}");
    }
    Ok(())
}

impl Rules {
    /// The usual boxes for a side: 3x3 for 9, two rows of three for 6, three rows of four for 12.
    pub fn classic(side: usize) -> Result<Self> {
        check_side(side)?;
        let Some((rows, columns)) = usual_box(side) else {
            bail!("a {side}x{side} grid cannot be cut into boxes, so it needs `regions:`");
        };
        Self::with_boxes(rows, columns)
    }

    /// Boxes of the given height and width.
    pub fn with_boxes(rows: usize, columns: usize) -> Result<Self> {
        let side = rows.saturating_mul(columns);
        check_side(side)?;
        let regions =
            (0..side * side).map(|cell| cell / side / rows * rows + cell % side / columns).collect();
        Ok(Self::bare(side, Some((rows, columns)), regions))
    }

    fn bare(side: usize, boxes: Option<(usize, usize)>, regions: Vec<usize>) -> Self {
        Self {
            side,
            boxes,
            regions,
            extras: Vec::new(),
            cages: Vec::new(),
            globals: Vec::new(),
            markings: Vec::new(),
            barred: Vec::new(),
            struck: Vec::new(),
        }
    }

    /// Five 9x9 grids, of which the middle one shares a corner box with each of the others. Its 369 cells are
    /// numbered in reading order across the whole board, and named from `r1c1` to `r21c21`.
    pub fn samurai() -> Self {
        let places = (0..SAMURAI_SPAN.pow(2)).map(|place| (place / SAMURAI_SPAN, place % SAMURAI_SPAN));
        let boxes: Vec<(usize, usize)> = places
            .filter(|&(row, column)| is_on_samurai(row, column))
            .map(|(row, column)| (row / 3, column / 3))
            .collect();
        Self::bare(9, Some((3, 3)), numbered(&boxes))
    }

    /// Jigsaw regions in place of boxes: a label for each cell, equal within a region.
    pub fn jigsaw<T: PartialEq + fmt::Display>(labels: &[T]) -> Result<Self> {
        let side = labels.len().isqrt();
        if side * side != labels.len() {
            bail!("the regions cover {} cells, which is no square", labels.len());
        }
        check_side(side)?;
        if let Some((label, cells)) = group_by_label(labels).iter().find(|(_, cells)| cells.len() != side) {
            bail!("region {label} has {} cells, and each must have {side}", cells.len());
        }
        Ok(Self::bare(side, None, numbered(labels)))
    }

    /// The same rules with other regions of a square grid, numbered in the order of their first cells.
    pub(super) fn with_regions(self, regions: Vec<usize>) -> Self {
        Self { boxes: None, regions, ..self }
    }

    /// Adds both long diagonals, as in Sudoku X; in a Samurai, those of each grid.
    pub fn with_diagonals(mut self) -> Self {
        for diagonal in self.diagonals() {
            self.add_extra(diagonal);
        }
        self
    }

    /// Adds the box-sized windows of Windoku, one cell in from the edge and one cell apart.
    pub fn with_windows(mut self) -> Result<Self> {
        let windows = self.windows();
        if windows.is_empty() {
            bail!("windows need a grid whose side is a square, such as 9 or 16, not {}", self.side);
        }
        for window in windows {
            self.add_extra(window);
        }
        Ok(self)
    }

    /// Adds a rule that holds all over the grid.
    pub fn with(mut self, global: Global) -> Self {
        if let Err(place) = self.globals.binary_search(&global) {
            self.globals.insert(place, global);
        }
        self
    }

    /// Adds a rule that is drawn on some cells. Those of a line go in order, each touching the one before.
    pub fn with_marking(mut self, mark: Mark, mut cells: Vec<usize>) -> Result<Self> {
        const EVEN_DIGITS: u64 = 0x5555_5555_5555_5555;
        if mark.is_dot() || mark == Mark::Cage {
            cells.sort_unstable();
        }
        let marking = Marking { mark, cells };
        marking.check(&self)?;
        match mark {
            Mark::Cage => self.check_uncaged(&marking.cells)?,
            Mark::Odd | Mark::Even => {
                self.barred.resize(self.cell_count(), 0);
                for &cell in &marking.cells {
                    self.barred[cell] |= if mark == Mark::Odd { EVEN_DIGITS } else { !EVEN_DIGITS };
                }
            }
            _ => {}
        }
        if !self.markings.contains(&marking) {
            self.markings.push(marking);
        }
        Ok(self)
    }

    /// Adds a group of cells whose digits must differ.
    pub fn with_extra(mut self, cells: Vec<usize>) -> Result<Self> {
        let cells = self.checked_group(cells)?;
        self.add_extra(cells);
        Ok(self)
    }

    /// Adds a killer cage.
    pub fn with_cage(mut self, sum: usize, cells: Vec<usize>) -> Result<Self> {
        let cells = self.checked_group(cells)?;
        let side = self.side;
        let size = cells.len();
        let least = size * (size + 1) / 2;
        let most = least + size * (side - size);
        if !(least..=most).contains(&sum) {
            let first = self.cell_name(cells[0]);
            bail!("the {size} cells of the cage at {first} can add up to {least} to {most}, not to {sum}");
        }
        let mut sets = 0;
        let few = digit_sets(sum, size, side, 0, &mut |_| {
            sets += 1;
            sets <= MOST_DIGIT_SETS
        });
        if !few {
            bail!("the cage at {} can make its sum in over {MOST_DIGIT_SETS} ways", self.cell_name(cells[0]));
        }
        self.check_uncaged(&cells)?;
        self.cages.push(Cage { sum, cells });
        Ok(self)
    }

    /// Keeps each cell of a 9x9 grid to its candidates: a set for each cell, with digit `d` as bit `d`.
    pub fn with_candidates(mut self, candidates: &[u64]) -> Result<Self> {
        if self.span() != 9 || candidates.len() != self.cell_count() {
            bail!("pencil marks are for the 81 cells of a 9x9 grid");
        }
        let digits = (2 << self.side) - 2;
        self.struck = candidates.iter().map(|kept| digits & !kept).collect();
        if self.struck.iter().all(|&struck| struck == 0) {
            self.struck.clear();
        }
        Ok(self)
    }

    /// Whether pencil marks rule any digit out of any cell.
    pub fn has_candidates(&self) -> bool {
        !self.struck.is_empty()
    }

    /// The same rules without pencil marks.
    pub fn without_candidates(&self) -> Self {
        Self { struck: Vec::new(), ..self.clone() }
    }

    /// Whether pencil marks, and marks for odd and even, leave a cell this digit.
    pub fn allows(&self, cell: usize, digit: u8) -> bool {
        self.lacking(cell).unbounded_shr(digit.into()) & 1 == 0
    }

    /// The digits that pencil marks alone leave a cell, with digit `d` as bit `d`.
    pub(super) fn pencil_marks(&self, cell: usize) -> u64 {
        ((2 << self.side) - 2) & !self.struck.get(cell).unwrap_or(&0)
    }

    fn lacking(&self, cell: usize) -> u64 {
        self.struck.get(cell).unwrap_or(&0) | self.barred.get(cell).unwrap_or(&0)
    }

    /// The digits that those marks leave a cell, with digit `d` as bit `d`.
    pub(super) fn digits(&self, cell: usize) -> u64 {
        ((2 << self.side) - 2) & !self.lacking(cell)
    }

    /// Those of them that agree with the cell's clue, which is 0 if it has none.
    pub(super) fn candidates(&self, cell: usize, clue: u8) -> u64 {
        self.digits(cell) & if clue == 0 { !0 } else { 1 << clue }
    }

    fn add_extra(&mut self, cells: Vec<usize>) {
        if !self.extras.contains(&cells) {
            self.extras.push(cells);
        }
    }

    fn checked_group(&self, mut cells: Vec<usize>) -> Result<Vec<usize>> {
        cells.sort_unstable();
        if !(1..=self.side).contains(&cells.len()) {
            bail!("a group of different digits has 1 to {} cells, not {}", self.side, cells.len());
        }
        self.check_cells(&cells)?;
        Ok(cells)
    }

    /// Refuses a cell that is outside the grid, or is listed twice.
    pub(super) fn check_cells(&self, cells: &[usize]) -> Result<()> {
        for (index, &cell) in cells.iter().enumerate() {
            if cell >= self.cell_count() {
                bail!("{} is outside the grid", self.cell_name(cell));
            }
            if cells[..index].contains(&cell) {
                bail!("{} is listed twice", self.cell_name(cell));
            }
        }
        Ok(())
    }

    fn check_uncaged(&self, cells: &[usize]) -> Result<()> {
        if let Some(&cell) = self.all_cages().flat_map(|cage| cage.1).find(|cell| cells.contains(cell)) {
            bail!("{} is in two cages", self.cell_name(cell));
        }
        Ok(())
    }

    /// The sum, if it has one, and the cells of every cage.
    pub(super) fn all_cages(&self) -> impl Iterator<Item = (Option<usize>, &[usize])> {
        let without_sums = self.markings.iter().filter(|marking| marking.mark == Mark::Cage);
        let with_sums = self.cages.iter().map(|cage| (Some(cage.sum), &cage.cells[..]));
        with_sums.chain(without_sums.map(|marking| (None, &marking.cells[..])))
    }

    /// The number of digits, and of the rows and columns of a square grid.
    pub fn side(&self) -> usize {
        self.side
    }

    /// The number of cells.
    pub fn cell_count(&self) -> usize {
        self.regions.len()
    }

    /// The box or jigsaw region of each cell.
    pub fn regions(&self) -> &[usize] {
        &self.regions
    }

    /// The extra groups: diagonals, windows and any others.
    pub fn extras(&self) -> &[Vec<usize>] {
        &self.extras
    }

    /// The killer cages that have a sum.
    pub fn cages(&self) -> &[Cage] {
        &self.cages
    }

    /// The rules that hold all over the grid.
    pub fn globals(&self) -> &[Global] {
        &self.globals
    }

    /// The lines, dots, odd and even cells, and cages without a sum.
    pub fn markings(&self) -> &[Marking] {
        &self.markings
    }

    /// Whether there are such groups, and all are extra groups.
    pub(super) fn has_extras(&self, groups: &[Vec<usize>]) -> bool {
        !groups.is_empty() && groups.iter().all(|group| self.extras.contains(group))
    }

    /// The rows and columns of a box, unless the regions are a jigsaw.
    pub(super) fn boxes(&self) -> Option<(usize, usize)> {
        self.boxes
    }

    /// Whether this is one square grid whose only rules, pencil marks aside, are its rows, columns and regions.
    pub fn is_plain(&self) -> bool {
        self.extras.is_empty()
            && self.cages.is_empty()
            && self.globals.is_empty()
            && self.markings.is_empty()
            && !self.is_samurai()
    }

    /// The boxes, if rows, columns and boxes are the only rules.
    pub(super) fn plain_boxes(&self) -> Option<(usize, usize)> {
        self.boxes.filter(|_| self.is_plain() && !self.has_candidates())
    }

    /// Whether a solution stays one when two digits trade places.
    pub(super) fn has_interchangeable_digits(&self) -> bool {
        self.cages.is_empty()
            && !self.has_candidates()
            && self.markings.iter().all(|marking| marking.mark == Mark::Cage)
            && self.globals.iter().all(|global| matches!(global, Global::AntiKnight | Global::AntiKing))
    }
}

/// The labels as numbers from 0, in order of first use.
pub(super) fn numbered<T: PartialEq>(labels: &[T]) -> Vec<usize> {
    let mut numbers = vec![0; labels.len()];
    for (number, (_, cells)) in group_by_label(labels).into_iter().enumerate() {
        for cell in cells {
            numbers[cell] = number;
        }
    }
    numbers
}

/// The cells of each label, labels in order of first use.
pub(super) fn group_by_label<T: PartialEq>(labels: &[T]) -> Vec<(&T, Vec<usize>)> {
    let mut groups: Vec<(&T, Vec<usize>)> = Vec::new();
    for (cell, label) in labels.iter().enumerate() {
        match groups.iter_mut().find(|group| group.0 == label) {
            Some(group) => group.1.push(cell),
            None => groups.push((label, vec![cell])),
        }
    }
    groups
}
