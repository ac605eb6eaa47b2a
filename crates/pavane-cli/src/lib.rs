//! The `pavane` command, as a function: it parses, calls the library and prints.

mod allocator;
mod cheapest;
mod exact;
mod exit;
mod flags;
mod jobs;
mod output;
mod printer;
mod proof;
mod puzzles;
mod session;
mod source;
mod stopping;
mod trace;
mod verdict;

use std::ffi::OsString;
use std::io::Write;
use std::time::Duration;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use exit::Exit;

/// Exact cover, minimum cover, and the puzzles that they model.
#[derive(Parser)]
#[command(
    name = "pavane",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  pavane solve problem.dlx
  pavane count problem.dlx --time-limit 60
  pavane cover tests.csv

Exit codes: 0 done, 1 no solution, 2 bad input, 3 stopped by a limit, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Exact(exact::Command),
    #[command(flatten)]
    Cheapest(cheapest::Command),
    /// Write a web page that steps through the search
    Trace(trace::Args),
    #[command(flatten)]
    Jobs(jobs::Command),
    #[command(flatten)]
    Puzzle(puzzles::Command),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  pavane completions bash > ~/.local/share/bash-completion/completions/pavane"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the manual pages, one for each command
    #[command(after_help = "Example:\n  pavane manual ~/.local/share/man/man1")]
    Manual {
        /// The folder to write them to; without it, the main page goes to standard output
        folder: Option<std::path::PathBuf>,
    },
}

impl Command {
    fn run(self) -> anyhow::Result<Exit> {
        let mut text = Vec::new();
        match self {
            Self::Exact(command) => return command.run(),
            Self::Cheapest(command) => return command.run(),
            Self::Trace(args) => return args.run(),
            Self::Jobs(command) => return command.run(),
            Self::Puzzle(command) => return command.run(),
            Self::Completions { shell } => {
                clap_complete::generate(shell, &mut Cli::command(), "pavane", &mut text)
            }
            Self::Manual { folder: None } => clap_mangen::Man::new(Cli::command()).render(&mut text)?,
            Self::Manual { folder: Some(folder) } => {
                std::fs::create_dir_all(&folder)?;
                clap_mangen::generate_to(Cli::command(), folder)?;
            }
        }
        std::io::stdout().write_all(&text)?;
        Ok(Exit::Done)
    }
}

/// The `--time-limit` of whichever command was chosen. Its clock starts before any input is read.
fn time_limit(matches: &ArgMatches) -> Option<Duration> {
    match matches.subcommand() {
        Some((_, inner)) => time_limit(inner),
        None => matches.try_get_one("time_limit").ok().flatten().copied(),
    }
}

/// Runs a command line, whose first word is the program's name, and returns the exit code.
///
/// It takes over the process: it catches signals, and may exit at a limit. Call it once.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let parsed = Cli::command()
        .try_get_matches_from(arguments)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, time_limit(&matches))));
    let exit = match parsed {
        Ok((cli, time_limit)) => {
            stopping::watch(time_limit);
            cli.command.run().unwrap_or_else(|error| Exit::from_error(&error))
        }
        Err(usage) => {
            _ = usage.print();
            if usage.use_stderr() { Exit::BadInput } else { Exit::Done }
        }
    };
    exit as u8
}
