//! The tables of cheapest covers on public files and on a huge one.

mod pace;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use pavane::format::{self, Format, Target};
use tempfile::NamedTempFile;

use crate::case::{Case, Question};
use crate::families::model::Goal;
use crate::runner::Runner;
use crate::versus;

#[derive(clap::Subcommand)]
pub enum Table {
    /// OR-Library's scp*, rail* and spp* in CORPUS/cover, against HiGHS, SCIP and CP-SAT
    OrLibrary,
    /// Proofs on the files of PACE 2025 in CORPUS/pace/exact
    PaceExact(PacePeer),
    /// Covers after 10 seconds, against a peer's after 20, on the files in CORPUS/pace/heuristic
    PaceHeuristic(PacePeer),
    /// A fuzzing corpus: 100,000 options, 1,000,000 items and 20 million ones
    HugeCover,
}

#[derive(clap::Args)]
pub struct PacePeer {
    /// A solver that reads standard input; `{kind}` in it stands for `ds` or `hs`
    #[arg(long, value_name = "PROGRAM")]
    peer: Option<String>,
}

impl Table {
    pub fn print(self, runner: &Runner) -> anyhow::Result<()> {
        match self {
            Self::OrLibrary => or_library(runner),
            Self::PaceExact(PacePeer { peer }) => pace::exact(runner, peer.as_deref()),
            Self::PaceHeuristic(PacePeer { peer }) => pace::heuristic(runner, peer.as_deref()),
            Self::HugeCover => huge(runner),
        }
    }
}

/// What `pavane cover --json` printed, and how long the process took.
struct Cover {
    is_optimal: bool,
    cost: u64,
    bound: u64,
    seconds: f64,
}

impl Cover {
    fn find(runner: &Runner, file: &Path, format: &str, limit: f64) -> anyhow::Result<Self> {
        let mut command = runner.pavane()?;
        command.arg("cover").arg(file).args(["--format", format, "--json", "--threads", "1"]);
        let run = runner
            .best(command.args(["--time-limit", &limit.to_string()]), None)?
            .context("pavane overran")?;
        let json: serde_json::Value = serde_json::from_str(&run.stdout).context(run.stderr)?;
        let number = |field: &str| json[field].as_u64().with_context(|| format!("no {field} for {file:?}"));
        let is_optimal = json["status"] == "optimal";
        Ok(Self { is_optimal, cost: number("cost")?, bound: number("bound")?, seconds: run.seconds })
    }

    /// Fails unless it allows an optimum between a peer's `bound` and `cost`.
    fn check(&self, name: &str, bound: u64, cost: u64) -> anyhow::Result<()> {
        let agrees = self.cost >= bound && self.bound <= cost;
        ensure!(agrees, "{name}: cost {} and bound {} contradict the peer", self.cost, self.bound);
        Ok(())
    }
}

fn or_library(runner: &Runner) -> anyhow::Result<()> {
    let files = runner.files("cover", &["txt"])?;
    let mut table = versus::Table::begin();
    for (name, path) in files {
        let layout = if name.starts_with("scp") { Format::OrlibRows } else { Format::OrlibColumns };
        let goal = if name.starts_with("spp") { Goal::Cheapest } else { Goal::Cover };
        let mut dlx = Vec::new();
        format::write(
            &format::parse(&pavane::input::read_text(&path)?, Some(layout))?.problem,
            Target::Dlx,
            &mut dlx,
        )?;
        table.row(runner, &name, &[Case::new(Question::Optimize, goal, &String::from_utf8(dlx)?)?])?;
    }
    table.end();
    Ok(())
}

/// Both the items' frequencies and the options' lengths follow power laws.
fn huge(runner: &Runner) -> anyhow::Result<()> {
    const ITEMS: usize = 1_000_000;
    const OPTIONS: usize = 100_000;
    let mut rng = fastrand::Rng::with_seed(runner.seed);
    let mut options = vec![Vec::new(); OPTIONS];
    for item in 1..=ITEMS {
        let frequency = (5.2 * (1.0 - rng.f64()).powf(-0.8)).min(OPTIONS as f64) as usize;
        for _ in 0..frequency.max(4) - 3 {
            options[(rng.f64().powi(2) * OPTIONS as f64) as usize].push(item);
        }
    }
    let mut file = std::io::BufWriter::new(NamedTempFile::new()?);
    writeln!(file, "{ITEMS} {OPTIONS}")?;
    for items in &mut options {
        items.dedup();
        write!(file, "1 {}", items.len())?;
        items.iter().try_for_each(|item| write!(file, " {item}"))?;
        writeln!(file)?;
    }
    let file = file.into_inner()?;
    let Cover { cost, bound, seconds, .. } = Cover::find(runner, file.path(), "orlib-columns", 4.0)?;
    let ones: usize = options.iter().map(Vec::len).sum();
    println!("{ones} ones: cost {cost}, bound {bound}, {seconds:.2} s with reading");
    Ok(())
}
