//! The commands for the best solutions.

pub mod asked;
mod curve;
mod optimize;

use pavane::optimize::{Budgets, Goal, Question};

use self::asked::Partial;
use crate::exit::Exit;
use crate::flags::Demand;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find the cheapest solution, or the most valuable, and prove it
    #[command(after_help = "\
Examples:
  pavane optimize crews.dlx
  pavane optimize crews.dlx --best 5
  pavane optimize bids.sets --maximize --packing
  pavane optimize sppnw41.txt --time-limit 60 --json")]
    Optimize {
        /// Read costs as values, and find the most
        #[arg(long, conflicts_with = "at_most")]
        maximize: bool,
        /// Let items stay uncovered: "exactly u times" becomes "at most u"
        #[arg(long, requires = "maximize")]
        packing: bool,
        #[command(flatten)]
        args: optimize::Args,
    },
    /// Find the fewest or cheapest options that cover every item, or the most that a budget covers
    #[command(after_help = "\
Examples:
  pavane cover .coverage --names
  pavane cover graph.gr --at-most 40
  pavane cover sites.sets --demand 2 --all
  pavane cover sites.sets --weights people.csv --budget 12
  pavane cover sites.sets --reach 95%
  pavane cover sites.sets --curve -o curve.svg")]
    #[command(mut_arg("at_most", |arg| arg.conflicts_with_all(["budget", "reach"])))]
    Cover {
        #[command(flatten)]
        demand: Demand,
        #[command(flatten)]
        partial: Partial,
        /// Print the weight that each budget buys, up to --budget; -o PLOT.svg draws it too
        #[arg(long, conflicts_with_all = ["reach", "best", "all", "at_most", "numbers", "names", "pace", "proof"])]
        curve: bool,
        /// A curve with more steps is taken at round budgets
        #[arg(long, value_name = "N", default_value = "100", requires = "curve")]
        #[arg(value_parser = clap::value_parser!(u32).range(1..=Budgets::MOST_STEPS as i64))]
        steps: u32,
        #[command(flatten)]
        args: optimize::Args,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Optimize { maximize: true, packing, args } => args
                .run(if packing { Question::packing() } else { Question::maximize() }, &Partial::default()),
            Self::Optimize { args, .. } => args.run(args.goal(Goal::default()).into(), &Partial::default()),
            Self::Cover { demand, partial, curve: true, steps, args } => {
                args.draw_curve(&partial, demand.goal().demand, steps as usize)
            }
            Self::Cover { demand, partial, args, .. } => {
                let goal = args.goal(demand.goal());
                let question = partial.question()?.map(|question| question.demand(goal.demand));
                args.run(question.unwrap_or_else(|| goal.into()), &partial)
            }
        }
    }
}
