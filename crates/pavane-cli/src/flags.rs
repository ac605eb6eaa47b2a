//! The flags that commands share, each declared once.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pavane::jobs::Checkpoint;
use pavane::{OptionId, Problem, Search, Settings};

use crate::output::{self, Files, Kind, Output};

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
    pub fn is_empty(&self) -> bool {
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
