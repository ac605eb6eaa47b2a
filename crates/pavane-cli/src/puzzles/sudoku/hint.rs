//! `pavane sudoku hint`

use std::path::PathBuf;

use anyhow::ensure;
use pavane_puzzles::sudoku::{Job, Place, Sudoku, Task};

use super::file::FileArgs;
use super::look::open_outputs;
use crate::exit::Exit;
use crate::output::{Files, Output, is_dash, note};
use crate::puzzles::write_sheet;
use crate::source::read_text;

#[derive(clap::Args)]
#[command(after_help = "\
The grid may hold a player's digits, or pencil marks. With --json, `grid` is the grid after the step.

Examples:
  pavane sudoku hint stuck.txt -o hint.svg
  pavane sudoku hint stuck.txt --start puzzle.txt --to-digit")]
pub struct Hint {
    /// Go on until a step fills a cell
    #[arg(long, conflicts_with = "emit")]
    to_digit: bool,
    /// The puzzle as it was set, so that a wrong digit can be named
    #[arg(long, value_name = "FILE", conflicts_with = "emit")]
    start: Option<PathBuf>,
    /// Write to this file; a name that ends in .svg or .html gets a picture of the first hint
    #[arg(short, long, value_name = "FILE", conflicts_with = "emit")]
    output: Option<PathBuf>,
    #[command(flatten)]
    file: FileArgs,
}

impl Hint {
    pub fn run(self) -> anyhow::Result<Exit> {
        let task = Task::Hint { to_digit: self.to_digit };
        if self.file.emit {
            return self.file.emit(task, None);
        }
        let mut job = self.file.job(task)?;
        job.start = self.read_start(&job)?;
        let files = Files::reading(self.file.inputs().chain(&self.start));
        let (out, picture) = open_outputs(files, self.output.as_deref(), self.file.kinds())?;
        job.keep_grids = usize::from(picture.is_some());
        let summary = self.file.answer(&job, out)?;
        if let Some(picture) = picture {
            draw(summary.places.first(), summary.puzzles, picture)?;
        }
        Ok(FileArgs::exit(task, &summary))
    }

    fn read_start(&self, job: &Job) -> anyhow::Result<Option<Sudoku>> {
        let Some(path) = &self.start else { return Ok(None) };
        ensure!(!(is_dash(path) && is_dash(&self.file.file)), "standard input cannot hold both grids");
        let text = read_text(path, &self.file.search.limits)?;
        Ok(Some(Sudoku::parse(&text, &job.variant).map_err(|error| error.in_file(path))?))
    }
}

fn draw(first: Option<&Place>, puzzles: u64, picture: Output) -> std::io::Result<()> {
    let Some(hint) = first.and_then(|place| place.hint.as_ref()) else {
        note("no picture was drawn");
        return Ok(());
    };
    if puzzles > 1 {
        note("the picture shows the first hint");
    }
    write_sheet(&hint.sheet(), picture)
}
