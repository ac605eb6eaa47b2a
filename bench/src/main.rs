//! The benchmark runner: a table for each feature. See `docs/benchmarks.md`.

mod budget;
mod cover;
mod exact;
mod proofs;
mod puzzles;
mod runner;

use clap::{Parser, Subcommand};
use runner::Runner;

/// Times Pavane and the peers on PATH side by side, and checks every answer.
#[derive(Parser)]
struct Cli {
    #[command(flatten)]
    runner: Runner,
    #[command(subcommand)]
    table: Table,
}

#[derive(Subcommand)]
enum Table {
    #[command(flatten)]
    Exact(exact::Table),
    #[command(flatten)]
    Cover(cover::Table),
    /// Seconds to a proof for `cover --budget` and `--reach`
    Budget(budget::Table),
    #[command(flatten)]
    Proofs(proofs::Table),
    #[command(flatten)]
    Puzzle(puzzles::Table),
}

fn main() -> anyhow::Result<()> {
    let Cli { runner, table } = Cli::parse();
    match table {
        Table::Exact(table) => table.print(&runner),
        Table::Cover(table) => table.print(&runner),
        Table::Budget(table) => table.print(&runner),
        Table::Proofs(table) => table.print(&runner),
        Table::Puzzle(table) => table.print(&runner),
    }
}
