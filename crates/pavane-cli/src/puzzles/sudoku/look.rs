//! How grids are printed and drawn.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use pavane::{Limits, Stop};
use pavane_puzzles::sudoku::{Answer, Entry, Layout};
use pavane_puzzles::{Sheet, Solutions};

use crate::flags::LimitArgs;
use crate::output::{Files, Kind, Output, note};
use crate::puzzles::{shows_colours, write_sheet};

/// The most grids on one sheet.
pub const MOST_DRAWN: usize = 1000;

/// The most cells on it, so that it is soon drawn after a stop.
const MOST_CELLS_DRAWN: usize = MOST_DRAWN * 16 * 16;

/// Puzzles that were made before the time ran out still get so long for their solutions.
const SOLVING_GRACE: Duration = Duration::from_millis(300);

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
    /// Write to this file; a name that ends in .svg or .html gets a printable sheet
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Where the sheet shows solutions: inside, apart or none [default: inside for solve, else none]
    #[arg(long, value_name = "WHERE", requires = "output", conflicts_with = "emit")]
    solutions: Option<Solutions>,
    /// A heading for the sheet's pages
    #[arg(long, value_name = "TEXT", requires = "output", conflicts_with = "emit")]
    title: Option<String>,
}

/// Opens the output for text, and that for a picture if `path` asks for one. `kinds` are those of the text.
pub fn open_outputs(
    mut files: Files,
    path: Option<&Path>,
    kinds: &[Kind],
) -> anyhow::Result<(Output, Option<Output>)> {
    let out = files.create(path, &[kinds, &[Kind::Svg, Kind::Html]].concat())?;
    Ok(if matches!(out.kind, Kind::Svg | Kind::Html) { (files.stdout()?, Some(out)) } else { (out, None) })
}

impl Look {
    /// Like [`open_outputs`], and refuses the flags for a sheet if there is none.
    pub fn open(&self, files: Files, kinds: &[Kind]) -> anyhow::Result<(Output, Option<Output>)> {
        let (out, picture) = open_outputs(files, self.output.as_deref(), kinds)?;
        ensure!(
            picture.is_some() || self.solutions.is_none() && self.title.is_none(),
            "--solutions and --title are for a sheet: give -o a name that ends in .svg or .html"
        );
        Ok((out, picture))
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

    /// Draws the first of `count` puzzles with the solutions that were found.
    pub fn draw_solved(&self, picture: Output, entries: Vec<Entry>, count: u64) -> std::io::Result<()> {
        self.draw(picture, drawable(entries, count), self.solutions.unwrap_or(Solutions::Inside))
    }

    /// Draws the first of `count` puzzles, and solves them if the sheet is to show that. Gives what cut that short.
    pub fn draw_unsolved(
        &self,
        picture: Output,
        entries: Vec<Entry>,
        count: u64,
        limits: &LimitArgs,
    ) -> std::io::Result<Option<Stop>> {
        let mut entries = drawable(entries, count);
        let solutions = self.solutions.unwrap_or(Solutions::None);
        let mut settings = limits.settings();
        settings.time_limit = settings.time_limit.map(|left| left.max(SOLVING_GRACE));
        let limits = Limits::start(&settings);
        let mut stop = None;
        for entry in
            entries.iter_mut().filter(|entry| solutions != Solutions::None && entry.remark.is_empty())
        {
            if let Some(puzzle) = entry.puzzle.take() {
                let answer = puzzle.solve(&limits.rest());
                if matches!(answer, Answer::Stopped(_)) {
                    stop = Some(limits.reason());
                }
                *entry = Entry::answered(puzzle, answer);
            }
        }
        self.draw(picture, entries, solutions).map(|()| stop)
    }

    fn draw(&self, picture: Output, entries: Vec<Entry>, solutions: Solutions) -> std::io::Result<()> {
        if entries.is_empty() {
            note("no picture was drawn");
            return Ok(());
        }
        write_sheet(
            &Sheet::of_sudoku(self.title.as_deref().unwrap_or_default(), &entries, solutions),
            picture,
        )
    }
}

/// As many as a sheet holds.
fn drawable(mut entries: Vec<Entry>, count: u64) -> Vec<Entry> {
    let mut cells = 0;
    entries.retain(|entry| {
        cells += entry.puzzle.as_ref().map_or(0, |puzzle| puzzle.cells().len());
        cells <= MOST_CELLS_DRAWN
    });
    if count > entries.len() as u64 && !entries.is_empty() {
        note(format_args!("the picture shows the first {} puzzles", entries.len()));
    }
    entries
}
