//! `pavane split` and `pavane merge`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use pavane::Problem;
use pavane::format::{self, Target};
use pavane::jobs::{self, Balance, Merged};
use pavane::report::{self, Report};

use crate::exit::Exit;
use crate::flags::Json;
use crate::output::{self, note};
use crate::source::Source;
use crate::verdict::summary;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Split a problem into parts of about equal work, each a file that any command takes
    #[command(after_help = "\
Example:
  pavane split problem.dlx --parts 100 -o parts
  parallel 'pavane count {} --threads 1 --json > {}.result' ::: parts/*.part
  pavane merge parts")]
    Split {
        #[command(flatten)]
        source: Source,
        /// How many parts to write
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=jobs::MAX_PARTS as u64))]
        parts: u64,
        /// Even out the work of `pavane cover`, not that of counting
        #[arg(long)]
        cover: bool,
        /// The folder to write them to, which must hold no parts yet
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
    /// Print the total count or the cheapest cost of a split's parts
    #[command(after_help = "Examples:\n  pavane merge parts\n  pavane merge parts --json")]
    Merge {
        /// The folder with each NAME.part, and its --json output as NAME.part.result
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        json: Json,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Split { source, parts, cover, output } => {
                let balance = if cover { Balance::Covers } else { Balance::Solutions };
                split(&source.read()?, parts as usize, balance, output)
            }
            Self::Merge { folder, json } => merge(folder, json.is_on),
        }
    }
}

fn split(problem: &Problem, count: usize, balance: Balance, folder: PathBuf) -> anyhow::Result<Exit> {
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for entry in folder.read_dir()? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let is_taken = name.ends_with(".part") || name.ends_with(".part.result");
        anyhow::ensure!(!is_taken, "{} already holds {name}; choose another folder", folder.display());
    }
    let digits = count.to_string().len();
    for (number, part) in (1..).zip(jobs::split(problem, count, balance, &Default::default())?) {
        let mut out = output::open(Some(&folder.join(format!("{number:0digits$}.part"))))?;
        format::write(&part.of(problem), Target::Json, &mut out)?;
        out.finish()?;
    }
    Ok(Exit::Done)
}

fn merge(folder: PathBuf, json: bool) -> anyhow::Result<Exit> {
    let (merged, stop) = jobs::merge(&folder)?.into_parts();
    let mut out = std::io::stdout();
    match &merged {
        Merged::Count(count) if json => report::write_line(&mut out, &Report::count(count.clone(), stop))?,
        Merged::Count(count) => writeln!(out, "{}{count}", stop.map_or("", |_| "at least "))?,
        Merged::Cheapest(found) if json => {
            report::write_line(&mut out, &Report::cheapest(&Problem::new(), found, stop))?
        }
        Merged::Cheapest(found) => {
            if let Some(best) = found.best() {
                writeln!(out, "{}{}", if found.is_optimal() { "" } else { "at most " }, best.cost)?;
            }
            note(summary(found, stop).unwrap_or("no solution".into()));
        }
    }
    if stop.is_some() {
        note("a part was stopped before its end: the result is partial");
        return Ok(Exit::Limit);
    }
    Ok(if matches!(merged, Merged::Cheapest(found) if found.best().is_none()) {
        Exit::NoSolution
    } else {
        Exit::Done
    })
}
