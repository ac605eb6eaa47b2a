//! The commands for puzzles.

mod judge;
mod pack;
mod queens;
mod radar;
mod sudoku;

use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::Context;
use pavane::format::Target;
use pavane::{BigUint, Outcome, Problem};

use crate::exit::{Exit, stop_name};
use crate::output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve, check, count, generate or minimize Sudoku
    #[command(subcommand)]
    Sudoku(sudoku::Command),
    /// Pack polyominoes, polycubes and other pieces into a board
    Pack(pack::Args),
    /// Place N queens that do not attack each other, or count the ways
    Queens(queens::Args),
    /// Choose radar sites that reach every city
    Radar(radar::Args),
    /// Answer an online judge's problem in its own format
    Judge(judge::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Sudoku(command) => command.run(),
            Self::Pack(args) => args.run(),
            Self::Queens(args) => args.run(),
            Self::Radar(args) => args.run(),
            Self::Judge(args) => args.run(),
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

/// Prints a count, and says if it is partial.
fn print_count(count: Outcome<BigUint>, json: bool) -> anyhow::Result<Exit> {
    let (count, stop) = count.into_parts();
    let line = match (json, stop) {
        (true, _) => {
            format!("{{\"status\": \"{}\", \"count\": {count}}}", stop.map_or("complete", stop_name))
        }
        (false, Some(_)) => format!("at least {count}"),
        (false, None) => count.to_string(),
    };
    writeln!(std::io::stdout(), "{line}")?;
    Ok(stop.map_or(Exit::Done, |stop| Exit::stopped(stop, "the count is partial")))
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
