//! The flags that say what the optimiser is asked, for the commands that answer it and for `check` and `convert`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use pavane::optimize::{Question, Share};
use pavane::{Cost, Problem, Weights, format};

use crate::flags::{CoverArgs, LimitArgs};
use crate::output::{Files, is_dash, note};
use crate::source::{Source, read_text};

#[derive(clap::Args, Default)]
pub struct Partial {
    /// Cover the most weight within this cost; with no costs, so many options
    #[arg(long, value_name = "COST", allow_negative_numbers = true)]
    pub budget: Option<Cost>,
    /// Cover at least this share of the weight, such as 95%
    #[arg(long, value_name = "SHARE", conflicts_with = "budget")]
    pub reach: Option<Share>,
    /// A line for each `item,weight` [default: 1 for each]
    #[arg(long, value_name = "CSV")]
    pub weights: Option<PathBuf>,
}

impl Partial {
    /// The question, as yet without its weights.
    pub fn question(&self) -> anyhow::Result<Option<Question>> {
        let question = self.budget.map(Question::budget).or(self.reach.map(Question::reach));
        ensure!(
            question.is_some() || self.weights.is_none(),
            "--weights goes with --budget, --reach or --curve"
        );
        Ok(question)
    }

    /// The files that the problem and its weights are read from.
    pub fn files(&self, source: &Source) -> anyhow::Result<Files> {
        let is_shared =
            self.weights.as_deref().is_some_and(is_dash) && source.inputs().any(|path| is_dash(path));
        ensure!(!is_shared, "name the problem or its weights: only one can be standard input");
        Ok(Files::reading(source.inputs().chain(&self.weights)))
    }

    pub fn read_weights(&self, problem: &Problem, limits: &LimitArgs) -> anyhow::Result<Weights> {
        let Some(path) = &self.weights else { return Ok(Weights::default()) };
        let table =
            format::parse_weights(&read_text(path, limits)?, problem).map_err(|error| error.in_file(path))?;
        if let Some((first, _)) = table.unknown.first() {
            let who = match table.unknown.len() {
                1 => format!("`{first}` is no item of the problem, so it counts"),
                count => {
                    format!("`{first}` and {} more are no items of the problem, so they count", count - 1)
                }
            };
            note(format_args!("warning: {}: {who} as never covered", path.display()));
        }
        table.weights(problem).with_context(|| path.display().to_string())
    }
}

/// Any question, for a command that does not answer it.
#[derive(clap::Args)]
pub struct Asked {
    #[command(flatten)]
    pub cover: CoverArgs,
    #[command(flatten)]
    pub partial: Partial,
    /// Take the question that `pavane optimize --maximize` asks
    #[arg(long, conflicts_with_all = ["cover", "demand", "budget", "reach"])]
    pub maximize: bool,
    /// With it, let items stay uncovered
    #[arg(long, requires = "maximize")]
    packing: bool,
}

impl Asked {
    /// The question, unless it is for the cheapest solution or cover, which the problem itself can state.
    pub fn special(&self, problem: &Problem, limits: &LimitArgs) -> anyhow::Result<Option<Question>> {
        Ok(match self.partial.question()? {
            Some(question) => {
                let weights = self.partial.read_weights(problem, limits)?;
                Some(question.demand(self.cover.demand.goal().demand).weights(weights))
            }
            None if self.packing => Some(Question::packing()),
            None => self.maximize.then(Question::maximize),
        })
    }
}
