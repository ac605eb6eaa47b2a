//! The benchmark runner: a table for each feature. See `docs/benchmarks.md`.

mod case;
mod cover;
mod families;
mod overheads;
mod proofs;
mod puzzles;
mod runner;
mod versus;

use std::path::PathBuf;

use case::Question;
use clap::{Args, Parser, Subcommand};
use runner::Runner;
use versus::Draw;

/// Times Pavane and its peers side by side, and checks that they agree.
#[derive(Parser)]
struct Cli {
    #[command(flatten)]
    runner: Runner,
    #[command(subcommand)]
    table: Table,
}

#[derive(Args)]
struct Families {
    /// The problems of each family, from successive seeds
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,
    #[command(flatten)]
    draw: Draw,
}

#[derive(Subcommand)]
enum Table {
    /// Visiting every solution, against Knuth's programs
    List(Families),
    /// Counting, against Ganak and Knuth's programs
    Count(Families),
    /// Finding one solution, against CaDiCaL, Kissat, CP-SAT and Knuth's programs
    Solve(Families),
    /// Proving the best solution, against HiGHS, SCIP and CP-SAT
    Optimize(Families),
    /// `cover --budget` and `--reach`, against the same
    Budget(Families),
    /// Write the problems of one of those tables as dlx files
    Write {
        question: Question,
        folder: PathBuf,
        #[command(flatten)]
        draw: Draw,
    },
    /// Threads, streaming, and tiny, dense and huge inputs
    Overheads,
    /// Seconds to write a proof, its size, and seconds for `veripb` to check it
    Veripb,
    #[command(flatten)]
    Cover(cover::Table),
    #[command(flatten)]
    Puzzle(puzzles::Table),
}

fn main() -> anyhow::Result<()> {
    let Cli { runner, table } = Cli::parse();
    let print = |question, Families { runs, draw }| draw.print(&runner, question, runs);
    match table {
        Table::List(families) => print(Question::List, families),
        Table::Count(families) => print(Question::Count, families),
        Table::Solve(families) => print(Question::Solve, families),
        Table::Optimize(families) => print(Question::Optimize, families),
        Table::Budget(families) => print(Question::Budget, families),
        Table::Write { question, folder, draw } => draw.write(&runner, question, &folder),
        Table::Overheads => overheads::print(&runner),
        Table::Veripb => proofs::print(&runner),
        Table::Cover(table) => table.print(&runner),
        Table::Puzzle(table) => table.print(&runner),
    }
}
