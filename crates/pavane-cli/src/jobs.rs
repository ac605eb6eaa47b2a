//! `pavane split`, `pavane merge` and `--checkpoint`

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use pavane::Problem;
use pavane::format::{self, Target};
use pavane::jobs::{self, Balance, Checkpoint, Merged};

use crate::cheapest;
use crate::exact::Forced;
use crate::exit::Exit;
use crate::output::{self, Files, note};
use crate::session::seconds;
use crate::source::Source;

#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct CheckpointArgs {
    /// Save progress in this file, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between saves
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, requires = "checkpoint")]
    checkpoint_every: Duration,
}

impl CheckpointArgs {
    pub fn reserve(&self, files: &mut Files) -> anyhow::Result<Option<Checkpoint>> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        anyhow::ensure!(!output::is_dash(path), "a checkpoint needs a file, not standard output");
        files.reserve(path, "the checkpoint")?;
        Ok(Some(Checkpoint { path: path.clone(), every: self.checkpoint_every }))
    }
}

/// For a part, the JSON fields by which `merge` knows its result. They start with a comma.
pub fn stamp(problem: &Problem, question: &str, forced: &Forced) -> String {
    let fields = |place: &jobs::Place| {
        let [part, question] =
            [place.to_string(), format!("{question}{forced}")].map(serde_json::Value::from);
        format!(", \"part\": {part}, \"question\": {question}")
    };
    problem.place().map(fields).unwrap_or_default()
}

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
        /// Print one JSON object, with the cheapest solution's options
        #[arg(long)]
        json: bool,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Split { source, parts, cover, output } => {
                let balance = if cover { Balance::Covers } else { Balance::Solutions };
                split(&source.read()?, parts as usize, balance, output)
            }
            Self::Merge { folder, json } => merge(folder, json),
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
        Merged::Count(count) if json => {
            writeln!(out, "{{\"status\": \"{}\", \"count\": {count}}}", stop.map_or("complete", |_| "limit"))?
        }
        Merged::Count(count) => writeln!(out, "{}{count}", stop.map_or("", |_| "at least "))?,
        Merged::Cheapest(found) if json => writeln!(out, "{{{}}}", cheapest::json_fields(found, stop))?,
        Merged::Cheapest(found) => {
            if let Some(best) = found.best() {
                writeln!(out, "{}{}", if found.is_optimal() { "" } else { "at most " }, best.cost)?;
            }
            note(cheapest::summary(found, stop).unwrap_or("no solution".into()));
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
