//! The commands for cheapest solutions.

mod optimize;

use pavane::optimize::Goal;

use crate::exit::Exit;
use crate::flags::Demand;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find the cheapest solution, and prove it
    #[command(after_help = "\
Examples:
  pavane optimize crews.dlx
  pavane optimize crews.dlx --best 5
  pavane optimize sppnw41.txt --time-limit 60 --json")]
    Optimize(optimize::Args),
    /// Find the fewest or cheapest options that cover every item at least once
    #[command(after_help = "\
Examples:
  pavane cover tests.csv --names
  pavane cover graph.gr --at-most 40
  pavane cover sites.sets --demand 2 --all")]
    Cover {
        #[command(flatten)]
        demand: Demand,
        #[command(flatten)]
        args: optimize::Args,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Optimize(args) => args.run(Goal::default()),
            Self::Cover { demand, args } => args.run(demand.goal()),
        }
    }
}
