//! The tables for puzzles.

use crate::runner::Runner;

#[derive(clap::Subcommand)]
pub enum Table {}

impl Table {
    pub fn print(self, _runner: &Runner) -> anyhow::Result<()> {
        match self {}
    }
}
