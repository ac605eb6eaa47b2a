//! Writing a grid: in the layout that a puzzle came in, or in a standard one.

use std::ops::Range;

use super::pencil;
use super::symbols::Symbols;
use crate::sudoku::Rules;

/// A puzzle's text with the place of each cell, so that other digits can be put in.
#[derive(Clone, Debug)]
pub(in crate::sudoku) struct Template {
    pub(super) text: String,
    pub(super) slots: Vec<Range<usize>>,
    pub(in crate::sudoku) symbols: Symbols,
    /// What stands for the unsolved puzzle, where that is no grid but a killer string.
    pub(super) unsolved: Option<String>,
}

impl Template {
    pub(in crate::sudoku) fn is_one_line(&self) -> bool {
        !self.text.contains('\n')
    }

    /// Whether the cells stand apart.
    pub(super) fn is_spaced(slots: &[Range<usize>]) -> bool {
        slots.windows(2).all(|pair| pair[0].end < pair[1].start)
    }

    /// The text with `cells` in place of `clues`.
    pub(in crate::sudoku) fn fill(&self, clues: &[u8], cells: &[u8]) -> String {
        if let Some(text) = self.unsolved.as_ref().filter(|_| clues == cells) {
            return text.clone();
        }
        let first_blank = clues.iter().position(|&clue| clue == 0);
        let blank = first_blank.map_or(".", |cell| &self.text[self.slots[cell].clone()]);
        let highest = cells.iter().copied().max().unwrap_or(0);
        let symbols: Vec<String> = (1..=highest).map(|digit| self.symbols.write(digit)).collect();
        let mut filled = String::with_capacity(self.text.len());
        let has_columns = blank != "-1" || self.text.contains("  ");
        let mut done = 0;
        for ((slot, &clue), &digit) in self.slots.iter().zip(clues).zip(cells) {
            if digit == clue {
                continue;
            }
            let symbol = if digit == 0 { blank } else { &symbols[usize::from(digit) - 1] };
            if slot.len() == 1 && symbol.len() == 1 {
                filled.extend([&self.text[done..slot.start], symbol]);
                done = slot.end;
                continue;
            }
            // A wider symbol takes a spare space before it, so that columns stay in line.
            let before = &self.text[..slot.start];
            let spare = before.strip_suffix(' ').is_some_and(|b| b.is_empty() || b.ends_with([' ', '\n']));
            let start = slot.start - usize::from(spare && symbol.len() > slot.len() && slot.start > done);
            filled.push_str(&self.text[done..start]);
            let aligned = has_columns && (before.is_empty() || before.ends_with([' ', '\n']));
            let width = if aligned { self.text[start..slot.end].chars().count() } else { 0 };
            filled.extend(std::iter::repeat_n(' ', width.saturating_sub(symbol.chars().count())));
            filled.push_str(symbol);
            done = slot.end;
        }
        filled + &self.text[done..]
    }
}

/// How grids are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// As each puzzle came; a new puzzle takes one line.
    #[default]
    Same,
    /// One line a grid.
    Line,
    /// One line a row.
    Grid,
    /// Rows with lines round the boxes or regions.
    Ruled,
    /// Ruled, with terminal colours that set the clues apart.
    Coloured,
}

/// Writes `cells` in a standard layout, without a final newline.
pub(in crate::sudoku) fn write(
    layout: Layout,
    rules: &Rules,
    symbols: &Symbols,
    clues: &[u8],
    cells: &[u8],
) -> String {
    if rules.has_candidates() && cells.contains(&0) {
        return pencil::write(rules, cells, matches!(layout, Layout::Same | Layout::Line));
    }
    let side = rules.side();
    let width = symbols.width(side);
    let symbol = |digit: u8| if digit == 0 { ".".to_owned() } else { symbols.write(digit) };
    let padded = |cell: usize| format!("{:>width$}", symbol(cells[cell]));
    let gap = if width > 1 { " " } else { "" };
    match layout {
        Layout::Same | Layout::Line => cells.iter().map(|&digit| symbol(digit)).collect::<Vec<_>>().join(gap),
        Layout::Grid => {
            let row = |row: usize| {
                let place = |column| rules.cell_at(row, column).map_or_else(|| " ".repeat(width), padded);
                (0..rules.span()).map(place).collect::<Vec<_>>().join(gap).trim_end().to_owned()
            };
            (0..rules.span()).map(row).collect::<Vec<_>>().join("\n")
        }
        Layout::Ruled => ruled(rules, width, padded),
        Layout::Coloured => ruled(rules, width, |cell| {
            let style = match (clues[cell], cells[cell]) {
                (_, 0) => "2",
                (0, _) => "36",
                _ => "1",
            };
            format!("\x1b[{style}m{}\x1b[0m", padded(cell))
        }),
    }
}

/// Draws the walls between regions. A line of the lattice that holds no wall takes no room.
fn ruled(rules: &Rules, width: usize, symbol: impl Fn(usize) -> String) -> String {
    // By the walls that meet: up, down, left and right, from the lowest bit.
    const CORNERS: [char; 16] =
        [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];
    let side = rules.span();
    let region = |row: usize, column: usize| rules.cell_at(row, column).map(|cell| rules.regions()[cell]);
    let wall_left = |row: usize, column: usize| region(row, column.wrapping_sub(1)) != region(row, column);
    let wall_above = |row: usize, column: usize| region(row.wrapping_sub(1), column) != region(row, column);
    let walled: Vec<bool> = (0..=side).map(|column| (0..side).any(|row| wall_left(row, column))).collect();
    let mut lines = Vec::new();
    for row in 0..=side {
        let mut ruling = String::new();
        let mut digits = String::new();
        for (column, &walled) in walled.iter().enumerate() {
            let stroke = if wall_above(row, column) { "─" } else { " " };
            if walled {
                let up = wall_left(row.wrapping_sub(1), column);
                let left = wall_above(row, column.wrapping_sub(1));
                let walls = [wall_above(row, column), left, wall_left(row, column), up];
                ruling.push(CORNERS[walls.iter().fold(0, |bits, &wall| 2 * bits + usize::from(wall))]);
                ruling.push_str(stroke);
                digits.push_str(if wall_left(row, column) { "│ " } else { "  " });
            }
            if column < side {
                ruling.push_str(&stroke.repeat(width + 1));
                digits
                    .push_str(&(rules.cell_at(row, column).map_or_else(|| " ".repeat(width), &symbol) + " "));
            }
        }
        if (0..side).any(|column| wall_above(row, column)) {
            lines.push(ruling.trim_end().to_owned());
        }
        if row < side {
            lines.push(digits.trim_end().to_owned());
        }
    }
    lines.join("\n")
}
