//! The commands for puzzles.

mod pack;
mod sudoku;

use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::Context;
use pavane::Problem;
use pavane::format::Target;

use crate::exit::Exit;
use crate::output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve, check, count, generate or minimize Sudoku
    #[command(subcommand)]
    Sudoku(sudoku::Command),
    /// Pack polyominoes, polycubes and other pieces into a board
    Pack(pack::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Sudoku(command) => command.run(),
            Self::Pack(args) => args.run(),
        }
    }
}

/// Prints a puzzle's problem for `--emit`.
fn emit(problem: &Problem) -> anyhow::Result<Exit> {
    let mut out = output::open(None)?;
    pavane::format::write(problem, Target::Dlx, &mut out)?;
    out.flush()?;
    Ok(Exit::Done)
}

fn is_svg(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"))
}

fn save_picture(path: &Path, svg: &str) -> anyhow::Result<()> {
    std::fs::write(path, svg).with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses to write over the file that is being read.
fn keep_input(input: &Path, output: Option<&Path>) -> anyhow::Result<()> {
    let same = output.is_some_and(|output| same_file::is_same_file(input, output).unwrap_or(false));
    anyhow::ensure!(!same, "{} is the input: write the output to another file", input.display());
    Ok(())
}

/// Whether standard output is a terminal that takes colours.
fn shows_colours() -> bool {
    let out = std::io::stdout();
    out.is_terminal() && anstream::AutoStream::choice(&out) != anstream::ColorChoice::Never
}
