//! How grids are printed and drawn.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use pavane_puzzles::sudoku::{self, Layout, Sudoku};

use crate::output::{Files, Kind, Output, note};
use crate::puzzles::shows_colours;

/// The most grids on one SVG sheet.
pub const MOST_DRAWN: usize = 1000;

/// The most cells on it, so that it is soon drawn after a stop.
const MOST_CELLS_DRAWN: usize = MOST_DRAWN * 16 * 16;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LayoutName {
    /// As each puzzle came
    Same,
    /// A line for each grid
    Line,
    /// A line for each row
    Grid,
    /// With lines round the boxes
    Ruled,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = None)]
pub struct Look {
    /// How to print grids [default: ruled on a terminal, else same]
    #[arg(long, value_name = "NAME", ignore_case = true, conflicts_with = "emit")]
    pub layout: Option<LayoutName>,
    /// Write to this file; a name that ends in .svg gets a printable picture
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Look {
    /// Opens the output for text, and that for a picture if one is wanted. `kinds` are those of the text.
    pub fn open(&self, mut files: Files, kinds: &[Kind]) -> anyhow::Result<(Output, Option<Output>)> {
        let out = files.create(self.output.as_deref(), &[kinds, &[Kind::Svg]].concat())?;
        Ok(if out.kind == Kind::Svg { (files.stdout()?, Some(out)) } else { (out, None) })
    }

    pub fn layout(&self, out: &Output) -> Layout {
        let on_terminal = out.is_stdout() && std::io::stdout().is_terminal();
        match self.layout.unwrap_or(if on_terminal { LayoutName::Ruled } else { LayoutName::Same }) {
            LayoutName::Same => Layout::Same,
            LayoutName::Line => Layout::Line,
            LayoutName::Grid => Layout::Grid,
            LayoutName::Ruled if on_terminal && shows_colours() => Layout::Coloured,
            LayoutName::Ruled => Layout::Ruled,
        }
    }
}

/// Draws the first of `valid` puzzles.
pub fn draw(mut picture: Output, grids: &[(Sudoku, Option<Sudoku>)], valid: u64) -> std::io::Result<()> {
    if grids.is_empty() {
        note("no picture was drawn");
        return Ok(());
    }
    let mut cells = 0;
    let fits = |grid: &&(Sudoku, _)| {
        cells += grid.0.cells().len();
        cells <= MOST_CELLS_DRAWN
    };
    let grids = &grids[..grids.iter().take_while(fits).count()];
    if valid > grids.len() as u64 {
        note(format_args!("the picture shows the first {} puzzles", grids.len()));
    }
    picture.write_all(sudoku::sheet(grids).as_bytes())?;
    picture.finish()
}
