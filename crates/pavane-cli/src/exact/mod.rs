//! The commands for exact cover.

mod check;
mod convert;
mod count;
mod estimate;
mod sample;
mod solve;

use pavane::{Group, OptionId, Problem, Search, Settings};

use crate::exit::Exit;
use crate::output::note;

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

/// The group for `--distinct`, whose order goes to standard error.
fn automorphisms(problem: &Problem, search: &Search) -> anyhow::Result<Group> {
    anyhow::ensure!(
        problem.place().is_none(),
        "--distinct needs the whole problem: a part lacks its symmetries"
    );
    let group = search.automorphisms()?;
    note(format_args!("group order {}", group.order()));
    Ok(group)
}

/// Options forced in or out.
#[derive(clap::Args)]
pub struct Forced {
    /// Keep only solutions with these options, by number or name
    #[arg(long, value_name = "OPTIONS")]
    include: Vec<String>,
    /// Keep only solutions without these options
    #[arg(long, value_name = "OPTIONS")]
    exclude: Vec<String>,
}

/// The flags as they were given, each after a space.
impl std::fmt::Display for Forced {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.include.iter().try_for_each(|options| write!(f, " --include {options}"))?;
        self.exclude.iter().try_for_each(|options| write!(f, " --exclude {options}"))
    }
}

impl Forced {
    fn is_empty(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty()
    }

    pub fn search<'a>(&self, problem: &'a Problem, settings: &Settings) -> anyhow::Result<Search<'a>> {
        let options = |lists: &[String], flag: &str| -> anyhow::Result<Vec<OptionId>> {
            if lists.is_empty() {
                return Ok(Vec::new());
            }
            pavane::format::parse_solution(problem, &lists.join("\n"))
                .map_err(|error| anyhow::anyhow!("{flag}: {}", error.cause))
        };
        let search = problem.search().settings(settings);
        Ok(search.include(options(&self.include, "--include")?).exclude(options(&self.exclude, "--exclude")?))
    }
}
