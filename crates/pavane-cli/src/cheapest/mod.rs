//! The commands for cheapest solutions.

mod optimize;

use pavane::optimize::Goal;

use crate::exit::Exit;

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
        /// Cover every item at least this many times
        #[arg(long, value_name = "D", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
        demand: u32,
        #[command(flatten)]
        args: optimize::Args,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Optimize(args) => args.run(Goal::default()),
            Self::Cover { demand, args } => args.run(Goal { demand, ..Goal::cover() }),
        }
    }
}
