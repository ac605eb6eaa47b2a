//! The tables for puzzles.

mod classics;
mod grades;
mod packing;
mod sets;
mod sudoku;
mod variants;

use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::runner::{Run, Runner};

#[derive(clap::Subcommand)]
pub enum Table {
    /// 9x9 Sudoku against tdoku, Schoku and the `sudoku` crate
    Sudoku,
    /// 16x16 and 25x25 Sudoku against Knuth's ssxcc-wtd
    LargeSudoku,
    /// Generating minimal 9x9 puzzles against the `sudoku` crate
    Generate,
    /// Ratings of 9x9 puzzles against SukakuExplainer's
    Grades,
    /// Generating 100 puzzles of each level
    Levels,
    /// Canonical forms of 9x9 puzzles
    Canonical,
    /// Killers and other Sudoku variants against Interactive Sudoku Solver
    Variants,
    /// The classic sets in their boxes, and loose packings
    Packing,
    /// BurrTools files against its burrTxt
    Burrs,
    /// The judges' problems, matches, queens and radar
    Classics {
        /// A folder that holds ID/open.in and ID/open.out for each judge's problem
        judges: Option<PathBuf>,
    },
}

impl Table {
    pub fn print(self, runner: &Runner) -> anyhow::Result<()> {
        match self {
            Self::Sudoku => sudoku::classic(runner),
            Self::LargeSudoku => sudoku::large(runner),
            Self::Generate => sudoku::generate(runner),
            Self::Grades => grades::grades(runner),
            Self::Levels => grades::levels(runner),
            Self::Canonical => grades::canonical(runner),
            Self::Variants => variants::print(runner),
            Self::Packing => packing::boxes(runner),
            Self::Burrs => packing::burrs(runner),
            Self::Classics { judges } => classics::print(runner, judges.as_deref()),
        }
    }
}

/// The best run of the command on one thread, which must end within the limit.
fn time_command<'a>(
    runner: &Runner,
    arguments: impl IntoIterator<Item = &'a str>,
    stdin: Option<&Path>,
) -> anyhow::Result<Run> {
    let mut command = runner.pavane()?;
    let run = runner.best(command.args(arguments).args(["--threads", "1"]), stdin)?;
    run.filter(|run| run.code == Some(0)).with_context(|| format!("{command:?} failed or passed the limit"))
}

/// A table cell for a figure that may be missing.
fn cell(figure: Option<f64>, decimals: usize) -> String {
    figure.map_or("-".into(), |figure| format!("{figure:.decimals$}"))
}
