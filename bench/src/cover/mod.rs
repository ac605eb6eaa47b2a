//! The tables for cheapest solutions.

mod hard;
mod pace;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use crate::runner::{Runner, geometric_mean};

const PEERS: [&str; 3] = ["highs", "scip", "cpsat"];

#[derive(clap::Subcommand)]
pub enum Table {
    /// Seconds to a proof, on the files that some MIP solver proves
    #[command(name = "cover-proofs")]
    Proofs {
        /// A script that takes `SOLVER FILE --limit S` and prints `status cost bound seconds`
        #[arg(long)]
        peer_script: Option<PathBuf>,
    },
    /// Cost and bound after 10 seconds, on the files that no MIP solver proves
    #[command(name = "cover-limits")]
    Limits,
    /// A fuzzing corpus: 100,000 options, 1,000,000 items and 20 million ones
    #[command(name = "cover-huge")]
    Huge,
    /// Seconds to a proof on hard/optimize, against HiGHS and CP-SAT
    #[command(name = "cover-hard")]
    Hard {
        /// A script that takes `SOLVER FILE` and prints `cost seconds` [default: the times in the corpus]
        #[arg(long)]
        peer_script: Option<PathBuf>,
    },
    /// Proofs within 15 seconds on the exact files of PACE 2025
    #[command(name = "cover-pace-exact")]
    PaceExact(PacePeer),
    /// Covers after 10 seconds, against a peer's after 20, on the heuristic files of PACE 2025
    #[command(name = "cover-pace-heuristic")]
    PaceHeuristic(PacePeer),
}

#[derive(clap::Args)]
pub struct PacePeer {
    /// A solver that reads standard input; `{kind}` in it stands for `ds` or `hs` [default: the figures in the corpus]
    #[arg(long, value_name = "PROGRAM")]
    peer: Option<String>,
}

/// What `pavane cover --json` printed, and how long the process took.
struct Answer {
    is_optimal: bool,
    cost: u64,
    bound: u64,
    seconds: f64,
}

/// A row of `cover/expected.tsv`.
struct Case {
    path: PathBuf,
    name: String,
    format: String,
    family: String,
    cost: Option<u64>,
    bound: u64,
    /// The peers, fastest first by the table, and whether the first one has a proof there.
    peers: Vec<&'static str>,
    is_proved: bool,
}

impl Table {
    pub fn print(self, runner: &Runner) -> anyhow::Result<()> {
        match self {
            Self::Proofs { peer_script } => proofs(runner, peer_script.as_deref()),
            Self::Limits => limits(runner),
            Self::Huge => huge(runner),
            Self::Hard { peer_script } => hard::print(runner, peer_script.as_deref()),
            Self::PaceExact(PacePeer { peer }) => pace::exact(runner, peer.as_deref()),
            Self::PaceHeuristic(PacePeer { peer }) => pace::heuristic(runner, peer.as_deref()),
        }
    }
}

fn cases(runner: &Runner) -> anyhow::Result<Vec<Case>> {
    let case = |row: Vec<String>| {
        let seconds = |peer: &usize| row[5 + peer].parse().unwrap_or(f64::INFINITY);
        let mut order = [0, 1, 2];
        order.sort_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        Ok(Case {
            path: runner.corpus.join("cover").join(&row[0]),
            name: row[0].split('.').next().unwrap_or_default().into(),
            format: row[1].clone(),
            family: row[2].clone(),
            cost: row[3].parse().ok(),
            bound: row[4].parse()?,
            peers: order.map(|peer| PEERS[peer]).into(),
            is_proved: seconds(&order[0]).is_finite(),
        })
    };
    runner.rows("cover/expected.tsv")?.into_iter().map(case).collect()
}

fn solve(runner: &Runner, verb: &str, file: &Path, format: &str, limit: f64) -> anyhow::Result<Answer> {
    let mut command = runner.pavane()?;
    command.arg(verb).arg(file).args(["--format", format, "--json", "--threads", "1"]);
    let run =
        runner.best(command.args(["--time-limit", &limit.to_string()]), None)?.context("pavane overran")?;
    let json: serde_json::Value = serde_json::from_str(&run.stdout).context(run.stderr)?;
    let number = |field: &str| json[field].as_u64().with_context(|| format!("no {field} for {file:?}"));
    let (is_optimal, seconds) = (json["status"] == "optimal", run.seconds);
    Ok(Answer { is_optimal, cost: number("cost")?, bound: number("bound")?, seconds })
}

/// A copy of a corpus file for peers that cannot unzip it.
fn unzipped(file: &Path) -> anyhow::Result<NamedTempFile> {
    let mut copy = NamedTempFile::new()?;
    copy.write_all(pavane::input::read_text(file)?.as_bytes())?;
    Ok(copy)
}

impl Answer {
    /// Fails unless it allows an optimum between a known `bound` and a known `cost`.
    fn check(&self, name: &str, bound: u64, cost: Option<u64>) -> anyhow::Result<()> {
        let agrees = self.cost >= bound && cost.is_none_or(|cost| self.bound <= cost);
        ensure!(agrees, "{name}: cost {} and bound {} contradict what is known", self.cost, self.bound);
        Ok(())
    }
}

impl Case {
    fn solve(&self, runner: &Runner) -> anyhow::Result<Answer> {
        let verb = if self.family == "partition" { "optimize" } else { "cover" };
        let answer = solve(runner, verb, &self.path, &self.format, 10.0)?;
        answer.check(&self.name, self.bound, self.cost)?;
        Ok(answer)
    }

    /// The fastest peer and its CPU seconds, reading left out. Each gets only as long as the best so far.
    fn race(&self, runner: &Runner, script: &Path) -> anyhow::Result<Option<(&str, f64)>> {
        let mut fastest = None;
        for &peer in &self.peers {
            let Some(mut python) = runner.peer("python3") else { break };
            let limit = fastest.map_or(15.0, |(_, seconds)| seconds);
            python.arg(script).arg(peer).arg(&self.path).args(["--limit", &limit.to_string()]);
            let Some(run) = runner.time(&mut python, None)? else { continue };
            if let ["optimal", _, _, seconds] = run.stdout.split_whitespace().collect::<Vec<_>>()[..] {
                let seconds: f64 = seconds.parse()?;
                fastest = if seconds < limit { Some((peer, seconds)) } else { fastest };
            }
        }
        Ok(fastest)
    }
}

fn proofs(runner: &Runner, script: Option<&Path>) -> anyhow::Result<()> {
    println!("| file | optimum | Pavane, s | fastest peer | its s | ratio |\n|---|--:|--:|---|--:|--:|");
    let mut ratios: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    for case in cases(runner)?.iter().filter(|case| case.is_proved) {
        let Answer { is_optimal, cost, seconds, .. } = case.solve(runner)?;
        ensure!(is_optimal, "{} was not proved", case.name);
        let mut peer = "| | |".into();
        if let Some((name, theirs)) = script.map(|script| case.race(runner, script)).transpose()?.flatten() {
            for family in [case.family.as_str(), "all"] {
                ratios.entry(family.into()).or_default().push(theirs / seconds);
            }
            peer = format!("{name} | {theirs:.3} | {:.1} |", theirs / seconds);
        }
        println!("| {} | {cost} | {seconds:.4} | {peer}", case.name);
    }
    for (family, ratios) in ratios {
        println!("geometric mean, {family}: {:.1}", geometric_mean(&ratios));
    }
    Ok(())
}

fn limits(runner: &Runner) -> anyhow::Result<()> {
    println!("| file | cost | bound | seconds | peers' cost | peers' bound |\n|---|--:|--:|--:|--:|--:|");
    for case in cases(runner)?.iter().filter(|case| !case.is_proved) {
        let Answer { cost, bound, seconds, .. } = case.solve(runner)?;
        let theirs = case.cost.map_or("none".into(), |cost| cost.to_string());
        println!("| {} | {cost} | {bound} | {seconds:.2} | {theirs} | {} |", case.name, case.bound);
    }
    Ok(())
}

/// Both the items' frequencies and the options' lengths follow power laws.
fn huge(runner: &Runner) -> anyhow::Result<()> {
    const ITEMS: usize = 1_000_000;
    const OPTIONS: usize = 100_000;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut options = vec![Vec::new(); OPTIONS];
    for item in 1..=ITEMS {
        let frequency = (5.2 * (1.0 - rng.f64()).powf(-0.8)).min(OPTIONS as f64) as usize;
        (0..frequency.max(4) - 3)
            .for_each(|_| options[(rng.f64().powi(2) * OPTIONS as f64) as usize].push(item));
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
    let Answer { cost, bound, seconds, .. } = solve(runner, "cover", file.path(), "orlib-columns", 4.0)?;
    let ones: usize = options.iter().map(Vec::len).sum();
    println!("{ones} ones: cost {cost}, bound {bound}, {seconds:.2} s with reading");
    Ok(())
}
