//! Exact cover: listing, counting, finding one solution, and the fixed costs around them.

pub mod corpus;
mod find;
mod overheads;

use std::path::PathBuf;

use crate::runner::Runner;

#[derive(clap::Subcommand)]
pub enum Table {
    /// dlx/list: `count --enumerate` and `count` against Knuth's listing programs
    List {
        /// Shuffle items and options with this seed
        #[arg(long)]
        shuffle: Option<u64>,
    },
    /// dlx/list: every engine's count and time
    Engines,
    /// dlx/count: `count` against Knuth's dlx6
    Count {
        /// Shuffle items and options with this seed
        #[arg(long)]
        shuffle: Option<u64>,
    },
    /// hard/count: `count` as written and shuffled, against Ganak
    HardCount {
        /// A script that takes `ganak FILE` and prints `COUNT SECONDS`
        #[arg(long)]
        peer_script: Option<PathBuf>,
    },
    /// dlx/find: `solve` against Knuth's programs and SAT solvers, by the median of five shuffles
    Find {
        /// A script that takes `cadical|kissat|cpsat FILE` and prints `yes|no SECONDS`
        #[arg(long)]
        peer_script: Option<PathBuf>,
        /// Take hard/find in its place
        #[arg(long)]
        hard: bool,
    },
    /// Threads, streaming, and tiny, dense and huge inputs; needs no corpus files
    Overheads,
}

impl Table {
    pub fn print(self, runner: &Runner) -> anyhow::Result<()> {
        match self {
            Self::List { shuffle } => corpus::list(runner, shuffle),
            Self::Engines => corpus::engines(runner),
            Self::Count { shuffle } => corpus::count(runner, shuffle),
            Self::HardCount { peer_script } => corpus::hard_count(runner, peer_script.as_deref()),
            Self::Find { peer_script, hard } => {
                find::print(runner, if hard { "hard" } else { "dlx" }, peer_script.as_deref())
            }
            Self::Overheads => overheads::print(runner),
        }
    }
}
