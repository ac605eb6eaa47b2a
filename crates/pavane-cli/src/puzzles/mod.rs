//! The commands for puzzles.

mod judge;
mod pack;
mod queens;
mod radar;
mod sudoku;

use std::io::{IsTerminal, Write};
use std::path::Path;

use pavane::{Limits, Problem, Settings, Stop};
use pavane_puzzles::{Failure, Sheet};

use crate::exit::Exit;
use crate::output::{Kind, Output};
use crate::session::{SearchArgs, Session};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve, check, count, grade or generate Sudoku, or get a hint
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

/// A session whose limits hold for reading, modelling and searching together. If it is slow to stop it is
/// ended, until [`crate::stopping::keep_results`] says that it has something to lose.
struct Run {
    session: Session,
    limits: Limits,
}

impl Run {
    fn new(search: &SearchArgs) -> Self {
        Self::of(search.start_expendable())
    }

    /// For a command that prints while it searches.
    fn streaming(search: &SearchArgs) -> Self {
        Self::of(search.start_expendable().without_bar())
    }

    fn of(session: Session) -> Self {
        // Only searches have progress to show.
        let limits = Limits::start(&Settings { progress: None, ..session.settings.clone() });
        Self { session, limits }
    }

    /// Settings for a search, with the time that is left.
    fn settings(&self) -> Settings {
        Settings { progress: self.session.settings.progress.clone(), ..self.limits.rest() }
    }
}

/// Makes a fault of the puzzle an error, in the file if there is one. The inner error is a stop.
fn blame<T>(result: Result<T, Failure>, file: Option<&Path>) -> anyhow::Result<Result<T, Stop>> {
    Ok(Failure::split(result).map_err(|error| match file {
        Some(file) => error.in_file(file),
        None => error,
    })?)
}

/// Prints a puzzle's problem for `--emit`.
fn emit(problem: &Problem, mut out: Output) -> anyhow::Result<Exit> {
    pavane::format::write_named_dlx(problem, &mut out)?;
    out.finish()?;
    Ok(Exit::Done)
}

/// Writes a sheet as the kind of file that was asked for.
fn write_sheet(sheet: &Sheet, mut out: Output) -> std::io::Result<()> {
    out.write_all(if out.kind == Kind::Html { sheet.to_html() } else { sheet.to_svg() }.as_bytes())?;
    out.finish()
}

/// Whether standard output is a terminal that takes colours.
fn shows_colours() -> bool {
    let out = std::io::stdout();
    out.is_terminal() && anstream::AutoStream::choice(&out) != anstream::ColorChoice::Never
}
