//! The tables for puzzles.

mod sudoku;

use crate::runner::Runner;

#[derive(clap::Subcommand)]
pub enum Table {
    /// 9x9 Sudoku against tdoku, Schoku and the `sudoku` crate
    Sudoku,
    /// 16x16 and 25x25 Sudoku against Knuth's ssxcc-wtd
    LargeSudoku,
    /// Generating minimal 9x9 puzzles against the `sudoku` crate
    Generate,
}

impl Table {
    pub fn print(self, runner: &Runner) -> anyhow::Result<()> {
        match self {
            Self::Sudoku => sudoku::classic(runner),
            Self::LargeSudoku => sudoku::large(runner),
            Self::Generate => sudoku::generate(runner),
        }
    }
}

/// A table cell for a figure that may be missing.
fn cell(figure: Option<f64>, decimals: usize) -> String {
    figure.map_or("-".into(), |figure| format!("{figure:.decimals$}"))
}
