//! The commands for exact cover.

mod check;
mod convert;
mod count;
mod distinct;
mod estimate;
mod sample;
mod solve;

use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find one solution, or many
    Solve(solve::Args),
    /// Count the solutions
    Count(count::Args),
    /// Draw solutions uniformly at random
    Sample(sample::Args),
    /// Estimate the number of solutions, and the time to list them
    Estimate(estimate::Args),
    /// Check a solution, or an explanation of why there is none
    Check(check::Args),
    /// Write the problem in another format
    Convert(convert::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Solve(args) => args.run(),
            Self::Count(args) => args.run(),
            Self::Sample(args) => args.run(),
            Self::Estimate(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Convert(args) => args.run(),
        }
    }
}
