//! Writing rules as the `keyword:` lines that state them.

use std::fmt;

use crate::sudoku::markings::usual_gap;
use crate::sudoku::rules::usual_box;
use crate::sudoku::{Mark, Marking, Rules};

/// The `keyword:` lines that state these rules above a grid. The usual boxes need none, and pencil
/// marks are written in the grid itself.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.boxes() {
            _ if self.is_samurai() => writeln!(f, "shape: samurai")?,
            Some((rows, columns)) if self.boxes() != usual_box(self.side()) => {
                writeln!(f, "boxes: {rows}x{columns}")?
            }
            Some(_) => {}
            None => {
                writeln!(f, "regions:")?;
                for row in self.regions().chunks(self.side()) {
                    let label = |&region: &usize| char::from_digit((region as u32 + 10) % 36, 36);
                    writeln!(f, "{}", row.iter().filter_map(label).collect::<String>())?;
                }
            }
        }
        let mut unnamed = self.extras().to_vec();
        for (name, groups) in [("diagonals", self.diagonals()), ("windows", self.windows())] {
            if self.has_extras(&groups) {
                writeln!(f, "extra: {name}")?;
                unnamed.retain(|group| !groups.contains(group));
            }
        }
        for cells in &unnamed {
            writeln!(f, "extra: {}", self.cell_names(cells))?;
        }
        for global in self.globals() {
            writeln!(f, "extra: {}", global.name())?;
        }
        for cage in self.cages() {
            writeln!(f, "cage: {} {}", cage.sum, self.cell_names(&cage.cells))?;
        }
        self.markings().iter().try_for_each(|marking| self.write_marking(marking, f))
    }
}

impl Rules {
    pub(in crate::sudoku) fn cell_names(&self, cells: &[usize]) -> String {
        cells.iter().map(|&cell| self.cell_name(cell)).collect::<Vec<_>>().join(" ")
    }

    fn write_marking(&self, Marking { mark, cells }: &Marking, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.cell_names(cells);
        match *mark {
            Mark::Odd => writeln!(f, "odd: {names}"),
            Mark::Even => writeln!(f, "even: {names}"),
            Mark::Thermometer => writeln!(f, "thermo: {names}"),
            Mark::Arrow { circle: 1 } => writeln!(f, "arrow: {names}"),
            Mark::Arrow { circle } => {
                let (pill, shaft) = cells.split_at(circle);
                writeln!(f, "arrow: {} = {}", self.cell_names(pill), self.cell_names(shaft))
            }
            Mark::WhiteDot => writeln!(f, "white-dot: {names}"),
            Mark::BlackDot => writeln!(f, "black-dot: {names}"),
            Mark::Whisper { gap } if gap == usual_gap(self.side()) => writeln!(f, "whisper: {names}"),
            Mark::Whisper { gap } => writeln!(f, "whisper: {gap} {names}"),
            Mark::Renban => writeln!(f, "renban: {names}"),
            Mark::Cage => writeln!(f, "cage: {names}"),
        }
    }
}
