//! The shape of a grid and the groups of cells whose digits must differ.

use std::fmt;

use super::digit_sets::digit_sets;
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
/// use pavane_puzzles::sudoku::Rules;
///
/// let sudoku_x = Rules::classic(9)?.with_diagonals();
/// assert_eq!(sudoku_x.extras().len(), 2);
/// # Ok::<(), pavane_puzzles::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    side: usize,
    boxes: Option<(usize, usize)>,
    regions: Vec<usize>,
    extras: Vec<Vec<usize>>,
    cages: Vec<Cage>,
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
        Ok(Self {
            side,
            boxes: Some((rows, columns)),
            regions,
            extras: Vec::new(),
            cages: Vec::new(),
            struck: Vec::new(),
        })
    }

    /// Jigsaw regions in place of boxes: a label for each cell, equal within a region.
    pub fn jigsaw<T: PartialEq + fmt::Display>(labels: &[T]) -> Result<Self> {
        let side = labels.len().isqrt();
        if side * side != labels.len() {
            bail!("the regions cover {} cells, which is no square", labels.len());
        }
        check_side(side)?;
        let mut regions = vec![0; labels.len()];
        for (region, (label, cells)) in group_by_label(labels).into_iter().enumerate() {
            if cells.len() != side {
                bail!("region {label} has {} cells, and each must have {side}", cells.len());
            }
            for cell in cells {
                regions[cell] = region;
            }
        }
        Ok(Self { side, boxes: None, regions, extras: Vec::new(), cages: Vec::new(), struck: Vec::new() })
    }

    /// Adds both long diagonals, as in Sudoku X.
    pub fn with_diagonals(mut self) -> Self {
        let side = self.side;
        self.add_extra((0..side).map(|i| i * side + i).collect());
        self.add_extra((0..side).map(|i| i * side + side - 1 - i).collect());
        self
    }

    /// Adds the box-sized windows of Windoku, one cell in from the edge and one cell apart.
    pub fn with_windows(mut self) -> Result<Self> {
        let side = self.side;
        let size = side.isqrt();
        if size * size != side {
            bail!("windows need a grid whose side is a square, such as 9 or 16, not {side}");
        }
        let starts = (0..size - 1).map(|i| 1 + i * (size + 1));
        for top in starts.clone() {
            for left in starts.clone() {
                self.add_extra((0..side).map(|i| (top + i / size) * side + left + i % size).collect());
            }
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
        let few = digit_sets(sum, size, side, !0, 0, &mut |_| {
            sets += 1;
            sets <= MOST_DIGIT_SETS
        });
        if !few {
            bail!("the cage at {} can make its sum in over {MOST_DIGIT_SETS} ways", self.cell_name(cells[0]));
        }
        if let Some(&cell) = self.cages.iter().flat_map(|cage| &cage.cells).find(|cell| cells.contains(cell))
        {
            bail!("{} is in two cages", self.cell_name(cell));
        }
        self.cages.push(Cage { sum, cells });
        Ok(self)
    }

    /// Keeps each cell of a 9x9 grid to its candidates: a set for each cell, with digit `d` as bit `d`.
    pub fn with_candidates(mut self, candidates: &[u64]) -> Result<Self> {
        if self.side != 9 || candidates.len() != self.cell_count() {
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

    /// Whether the pencil marks, if there are any, leave a cell this digit.
    pub fn allows(&self, cell: usize, digit: u8) -> bool {
        self.struck.get(cell).is_none_or(|struck| struck.unbounded_shr(digit.into()) & 1 == 0)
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
        if let Some(&cell) = cells.iter().find(|&&cell| cell >= self.cell_count()) {
            bail!("{} is outside the grid", self.cell_name(cell));
        }
        if let Some(pair) = cells.windows(2).find(|pair| pair[0] == pair[1]) {
            bail!("{} is listed twice", self.cell_name(pair[0]));
        }
        Ok(cells)
    }

    /// The number of rows, of columns and of digits.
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

    /// The killer cages.
    pub fn cages(&self) -> &[Cage] {
        &self.cages
    }

    /// A cell's name, such as `r1c9` for the top right corner of a 9x9 grid.
    pub fn cell_name(&self, cell: usize) -> String {
        format!("r{}c{}", cell / self.side + 1, cell % self.side + 1)
    }

    /// The rows and columns of a box, unless the regions are a jigsaw.
    pub(super) fn boxes(&self) -> Option<(usize, usize)> {
        self.boxes
    }

    /// The boxes, if rows, columns and boxes are the only rules.
    pub(super) fn plain_boxes(&self) -> Option<(usize, usize)> {
        self.boxes.filter(|_| self.extras.is_empty() && self.cages.is_empty() && !self.has_candidates())
    }

    /// Every group of cells whose digits differ.
    pub(super) fn groups(&self) -> Vec<Group> {
        let side = self.side;
        let region = if self.boxes.is_some() { "box" } else { "region" };
        let mut groups: Vec<Group> = ["row", "column", region]
            .into_iter()
            .flat_map(|kind| {
                (1..=side).map(move |number| Group {
                    kind,
                    number,
                    cells: Vec::with_capacity(side),
                    sum: None,
                })
            })
            .collect();
        for (cell, &region) in self.regions.iter().enumerate() {
            for index in [cell / side, side + cell % side, 2 * side + region] {
                groups[index].cells.push(cell);
            }
        }
        let group = |kind, number, cells: &[usize], sum| Group { kind, number, cells: cells.to_vec(), sum };
        groups.extend(self.extras.iter().zip(1..).map(|(cells, number)| group("extra", number, cells, None)));
        let rests: Vec<Cage> = groups.iter().filter_map(|house| self.rest_of(&house.cells)).collect();
        for (kind, cages) in [("cage", &self.cages), ("rest", &rests)] {
            groups.extend(
                cages.iter().zip(1..).map(|(cage, number)| group(kind, number, &cage.cells, Some(cage.sum))),
            );
        }
        groups
    }

    /// What the cages within a row, column or region leave of it is a cage too, for its whole sum is known.
    fn rest_of(&self, house: &[usize]) -> Option<Cage> {
        // On a larger grid the rest could make its sum in too many ways.
        if self.cages.is_empty() || house.len() != self.side || self.side > 16 {
            return None;
        }
        let mut rest = Cage { sum: self.side * (self.side + 1) / 2, cells: house.to_vec() };
        for cage in self.cages.iter().filter(|cage| cage.cells.iter().all(|cell| house.contains(cell))) {
            rest.sum = rest.sum.saturating_sub(cage.sum);
            rest.cells.retain(|cell| !cage.cells.contains(cell));
        }
        (1..self.side).contains(&rest.cells.len()).then_some(rest)
    }

    /// Names the first two clues that break a rule.
    pub(super) fn clash(&self, groups: &[Group], clues: &[u8]) -> Option<String> {
        for (cell, &clue) in clues.iter().enumerate().take(self.struck.len()) {
            let fits = |digit| (clue == 0 || clue == digit) && self.allows(cell, digit);
            if !(1..=self.side as u8).any(fits) {
                return Some(format!("the pencil marks leave {} no digit", self.cell_name(cell)));
            }
        }
        groups.iter().find_map(|Group { kind, number, cells, .. }| {
            let mut seen = [None; *SIDES.end() + 1];
            let (first, second) = cells
                .iter()
                .filter(|&&cell| clues[cell] != 0)
                .find_map(|&cell| Some((seen[usize::from(clues[cell])].replace(cell)?, cell)))?;
            let first = self.cell_name(first);
            let second = self.cell_name(second);
            Some(format!("{first} and {second} clash: the same clue twice in {kind} {number}"))
        })
    }
}

/// The `keyword:` lines that state these rules above a grid. The usual boxes need none, and pencil
/// marks are written in the grid itself.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.boxes {
            Some((rows, columns)) if self.boxes != usual_box(self.side) => {
                writeln!(f, "boxes: {rows}x{columns}")?
            }
            Some(_) => {}
            None => {
                writeln!(f, "regions:")?;
                for row in self.regions.chunks(self.side) {
                    let label = |&region: &usize| char::from_digit((region as u32 + 10) % 36, 36);
                    writeln!(f, "{}", row.iter().filter_map(label).collect::<String>())?;
                }
            }
        }
        let names =
            |cells: &[usize]| cells.iter().map(|&cell| self.cell_name(cell)).collect::<Vec<_>>().join(" ");
        let bare = Self { extras: Vec::new(), ..self.clone() };
        let mut unnamed = self.extras.clone();
        for (name, rules) in
            [("diagonals", Ok(bare.clone().with_diagonals())), ("windows", bare.with_windows())]
        {
            if let Ok(Self { extras, .. }) = rules
                && extras.iter().all(|group| self.extras.contains(group))
            {
                writeln!(f, "extra: {name}")?;
                unnamed.retain(|group| !extras.contains(group));
            }
        }
        unnamed.iter().try_for_each(|cells| writeln!(f, "extra: {}", names(cells)))?;
        self.cages.iter().try_for_each(|cage| writeln!(f, "cage: {} {}", cage.sum, names(&cage.cells)))
    }
}

/// Cells whose digits differ, with a name such as "row 3".
pub(super) struct Group {
    pub(super) kind: &'static str,
    pub(super) number: usize,
    pub(super) cells: Vec<usize>,
    /// What the digits add up to, in a cage.
    pub(super) sum: Option<usize>,
}

impl Group {
    /// A name that leaves room for `=` and a digit within the eight characters of Knuth's programs.
    pub(super) fn short_name(&self) -> String {
        let kind = match self.kind {
            "extra" => "x",
            "cage" => "k",
            "rest" => "s",
            house => &house[..3],
        };
        format!("{kind}{}", self.number)
    }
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
