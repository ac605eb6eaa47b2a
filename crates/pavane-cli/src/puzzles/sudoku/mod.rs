//! `pavane sudoku`

mod file;
mod generate;
mod hint;
mod look;
mod rules;

use anyhow::bail;
use pavane_puzzles::sudoku::Task;

use self::file::FileArgs;
use self::generate::Generate;
use self::hint::Hint;
use self::look::Look;
use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print each puzzle's solution, in the layout that it came in
    #[command(after_help = "\
`none` or `invalid` stands in place of a missing solution, and `multiple` follows one that is not unique.

Examples:
  pavane sudoku solve puzzles.txt
  pavane sudoku solve killer.txt -o solution.svg")]
    Solve {
        #[command(flatten)]
        file: FileArgs,
        #[command(flatten)]
        look: Look,
    },
    /// Say of each puzzle: none, unique or multiple
    #[command(after_help = "Example:\n  pavane sudoku check puzzles.txt --minimal")]
    Check {
        /// Say minimal or not-minimal for unique, and name the spare clues on standard error
        #[arg(long, conflicts_with = "emit")]
        minimal: bool,
        #[command(flatten)]
        file: FileArgs,
    },
    /// Print each puzzle's number of solutions
    #[command(after_help = "Example:\n  pavane sudoku count puzzles.txt --limit 1000")]
    Count {
        /// Stop each count at N, and print it as N+
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), conflicts_with = "emit")]
        limit: Option<u64>,
        #[command(flatten)]
        file: FileArgs,
    },
    /// Remove clues from each puzzle until none is spare
    #[command(after_help = "Example:\n  pavane sudoku minimize puzzles.txt --seed 7")]
    Minimize {
        #[command(flatten)]
        file: FileArgs,
        #[command(flatten)]
        look: Look,
    },
    /// Print each puzzle's rating, its level and its hardest technique
    #[command(after_help = "\
The rating is on Sudoku Explainer's scale. The levels are easy (to 1.5), medium (to 2.5), hard (to 3.9), expert
(to 6.9) and extreme. --json gives every step.

Examples:
  pavane sudoku grade puzzles.txt
  pavane sudoku grade puzzles.txt -o sheet.html --solutions apart")]
    Grade {
        #[command(flatten)]
        file: FileArgs,
        #[command(flatten)]
        look: Look,
    },
    /// Tell the easiest next step in each grid
    Hint(Hint),
    /// Print one fixed form for all puzzles that differ only by symmetry
    #[command(after_help = "Example:\n  pavane sudoku canonical puzzles.txt | sort | uniq -d")]
    Canonical {
        #[command(flatten)]
        file: FileArgs,
        #[command(flatten)]
        look: Look,
    },
    /// Make new puzzles that have one solution
    Generate(Generate),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Solve { file, look } => file.run(Task::Solve, &look),
            Self::Check { minimal: true, file } => file.run(Task::CheckMinimal, &Look::default()),
            Self::Check { file, .. } => file.run(Task::Check, &Look::default()),
            Self::Count { limit, file } => file.run(Task::Count(limit), &Look::default()),
            Self::Minimize { file, look } => file.run(Task::Minimize, &look),
            Self::Grade { look, .. } if look.layout.is_some() => {
                bail!("grade prints no grid: leave out --layout")
            }
            Self::Grade { file, look } => file.run(Task::Grade, &look),
            Self::Hint(hint) => hint.run(),
            Self::Canonical { file, look } => file.run(Task::Canonical, &look),
            Self::Generate(generate) => generate.run(),
        }
    }
}
