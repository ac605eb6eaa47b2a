//! The flags that commands share, each declared once.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pavane::format::Labels;
use pavane::jobs::Checkpoint;
use pavane::optimize::Goal;
use pavane::{Problem, Search, Settings, Subproblem};

use crate::output::{self, Files, Kind, Output};
use crate::stopping;

/// Parses one of the library's named choices, and lists them in help and completions.
pub fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = pavane::UnknownName> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, such as 60 or 0.5")
}

fn size(text: &str) -> Result<u64, &'static str> {
    parse_size::Config::new()
        .with_binary()
        .parse_size(text)
        .map_err(|_| "expected a size, such as 500M or 4G")
}

#[derive(clap::Args, Clone)]
pub struct LimitArgs {
    /// Stop after this long, reading included, with exit code 3
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// The most memory beside the problem itself, such as 500M or 4G [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<u64>,
}

impl LimitArgs {
    /// Settings with the time that is left, which a signal interrupts.
    pub fn settings(&self) -> Settings {
        Settings {
            time_limit: stopping::time_left(),
            memory_limit: self.memory_limit,
            interrupt: Some(stopping::INTERRUPT.clone()),
            ..Settings::default()
        }
    }
}

#[derive(clap::Args)]
pub struct Demand {
    /// Cover every item at least this many times [default: 1]
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..))]
    demand: Option<u32>,
}

impl Demand {
    pub fn goal(&self) -> Goal {
        Goal { demand: self.demand.unwrap_or(1), ..Goal::cover() }
    }
}

#[derive(clap::Args)]
pub struct CoverArgs {
    /// Take the question that `pavane cover` asks, in which options may overlap
    #[arg(id = "cover", long)]
    pub is_on: bool,
    #[command(flatten)]
    pub demand: Demand,
}

impl CoverArgs {
    /// The problem whose solutions are the answers to the question.
    pub fn apply(&self, problem: Problem) -> anyhow::Result<Problem> {
        anyhow::ensure!(self.is_on || self.demand.demand.is_none(), "--demand goes with --cover");
        Ok(if self.is_on { self.demand.goal().apply(&problem) } else { problem })
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct Json {
    /// Print one JSON object
    #[arg(id = "json", long)]
    pub is_on: bool,
}

#[derive(clap::Args)]
pub struct Destination {
    /// Write to this file; `-` is standard output
    #[arg(id = "output", short, long, value_name = "FILE")]
    pub path: Option<PathBuf>,
}

impl Destination {
    pub fn create(&self, files: &mut Files, is_json: bool) -> anyhow::Result<Output> {
        files.create(self.path.as_deref(), if is_json { &[Kind::Json, Kind::Text] } else { &[Kind::Text] })
    }
}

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

/// Options forced in or out.
#[derive(clap::Args)]
pub struct Forced {
    /// Keep only solutions with these options, by name or else number; `@3` is always number 3
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    include: Vec<String>,
    /// Keep only solutions without these options
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    exclude: Vec<String>,
}

impl Forced {
    pub fn subproblem(&self, problem: &Problem) -> anyhow::Result<Subproblem> {
        let mut forced = Subproblem::default();
        if self.include.is_empty() && self.exclude.is_empty() {
            return Ok(forced);
        }
        let labels = Labels::new(problem);
        for list in &self.include {
            forced.included.extend(labels.parse_list(list, false).context("--include")?);
        }
        for list in &self.exclude {
            forced.excluded.extend(labels.parse_list(list, true).context("--exclude")?);
        }
        Ok(forced)
    }

    pub fn search<'a>(&self, problem: &'a Problem, settings: &Settings) -> anyhow::Result<Search<'a>> {
        Ok(problem.search().settings(settings).within(&self.subproblem(problem)?))
    }
}
