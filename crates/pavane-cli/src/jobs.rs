//! `pavane split` and `pavane merge`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use pavane::Problem;
use pavane::format::{self, Target};
use pavane::jobs::{self, Balance, Merged};
use pavane::report;

use crate::exit::Exit;
use crate::flags::{Json, LimitArgs};
use crate::output::{Files, Kind, Output, is_dash, note};
use crate::source::Source;
use crate::stopping::{self, Scrap};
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
        #[command(flatten)]
        limits: LimitArgs,
    },
    /// Print the total count or the cheapest cost of a split's parts
    #[command(after_help = "Examples:\n  pavane merge parts\n  pavane merge parts --json")]
    Merge {
        /// The folder with each NAME.part, and its --json output as NAME.part.result
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        json: Json,
        #[command(flatten)]
        limits: LimitArgs,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Split { source, parts, cover, output, limits } => {
                let balance = if cover { Balance::Covers } else { Balance::Solutions };
                split(&source.read(&limits)?.problem, parts as usize, balance, output, &limits)
            }
            Self::Merge { folder, json, .. } => merge(folder, json),
        }
    }
}

fn split(
    problem: &Problem,
    count: usize,
    balance: Balance,
    folder: PathBuf,
    limits: &LimitArgs,
) -> anyhow::Result<Exit> {
    anyhow::ensure!(!is_dash(&folder), "parts need a folder, not standard output");
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for entry in folder.read_dir()? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let is_taken = name.ends_with(".part") || name.ends_with(".part.result");
        anyhow::ensure!(!is_taken, "{} already holds {name}; choose another folder", folder.display());
    }
    let digits = count.to_string().len();
    // Half a split is of no use, so the parts go if the command is ended.
    let mut written = Vec::new();
    for (number, part) in (1..).zip(jobs::split(problem, count, balance, &limits.settings())?) {
        let path = folder.join(format!("{number:0digits$}.part"));
        written.push(Scrap::new(&path));
        let mut out = Output::to_file(&path, Kind::Json)?;
        format::write(&part.of(problem), Target::Json, &mut out)?;
        out.finish()?;
    }
    stopping::keep_results();
    while written.pop().is_some() {}
    Ok(Exit::Done)
}

fn merge(folder: PathBuf, json: Json) -> anyhow::Result<Exit> {
    let mut out = Files::default().stdout()?;
    let (outcome, report) = jobs::merge_stamped(&folder)?;
    let (merged, stop) = outcome.into_parts();
    let merged = match merged {
        Merged::Cheapest(found) => Merged::Best(found.into()),
        merged => merged,
    };
    match &merged {
        Merged::Count(count) if !json.is_on => writeln!(out, "{}{count}", stop.map_or("", |_| "at least "))?,
        Merged::Best(found) if !json.is_on => {
            if let Some(score) = found.score() {
                let hedge = if found.objective.wants_most() { "at least " } else { "at most " };
                writeln!(out, "{}{score}", if found.is_optimal() { "" } else { hedge })?;
            }
            note(
                summary(found, None, stop)
                    .unwrap_or_else(|| format!("no solution to `{}`", report.question())),
            );
        }
        _ => report::write_line(&mut out, &report)?,
    }
    out.finish()?;
    if stop.is_some() {
        note("a part was stopped before its end: the result is partial");
        return Ok(Exit::Limit);
    }
    Ok(if matches!(merged, Merged::Best(found) if found.best().is_none()) {
        Exit::NoSolution
    } else {
        Exit::Done
    })
}
