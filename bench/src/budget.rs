//! The table for budgets and reaches.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::runner::{Runner, geometric_mean};

const PEERS: [&str; 2] = ["highs", "scip"];

#[derive(clap::Args)]
pub struct Table {
    /// A script that takes `SOLVER FILE WEIGHTS budget|reach AMOUNT` and prints `optimum seconds`
    #[arg(long)]
    peer_script: Option<PathBuf>,
}

/// A row of `budget/expected.tsv`.
struct Case<'a> {
    sets: PathBuf,
    weights: PathBuf,
    question: &'a str,
    amount: &'a str,
    answer: &'a str,
}

impl Case<'_> {
    fn solve(&self, runner: &Runner) -> anyhow::Result<f64> {
        let (sign, sought) = if self.question == "reach" { ("%", "cost") } else { ("", "covered") };
        let mut command = runner.pavane()?;
        command.arg("cover").arg(&self.sets).arg("--weights").arg(&self.weights);
        command.arg(format!("--{}={}{sign}", self.question, self.amount)).args(["--json", "--threads", "1"]);
        let run = runner.best(&mut command, None)?.context("pavane overran")?;
        let json: serde_json::Value = serde_json::from_str(&run.stdout).context(run.stderr)?;
        let is_right = json["status"] == "optimal" && json[sought].as_u64() == Some(self.answer.parse()?);
        ensure!(is_right, "{}: the answer is {}, not {json}", self.sets.display(), self.answer);
        Ok(run.seconds)
    }

    /// The faster peer and its CPU seconds, reading left out.
    fn race(&self, runner: &Runner, script: &Path) -> anyhow::Result<Option<(&str, f64)>> {
        let mut times = Vec::new();
        for peer in PEERS {
            let Some(mut python) = runner.peer("python3") else { break };
            python.arg(script).arg(peer).args([&self.sets, &self.weights]).args([self.question, self.amount]);
            let Some(run) = runner.time(&mut python, None)? else { continue };
            let (answer, seconds) = run.stdout.trim().split_once(' ').context(run.stderr)?;
            ensure!(answer == self.answer, "{peer} says {answer}, not {}", self.answer);
            times.push((peer, seconds.parse::<f64>()?));
        }
        Ok(times.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)))
    }
}

impl Table {
    pub fn print(self, runner: &Runner) -> anyhow::Result<()> {
        println!(
            "| file | question | answer | Pavane, ms | faster peer | its ms | ratio |\n|---|---|--:|--:|---|--:|--:|"
        );
        let mut ratios = Vec::new();
        for row in runner.rows("budget/expected.tsv")? {
            let [name, question, amount, answer, ..] = &row[..] else { anyhow::bail!("a row is too short") };
            let path = |extension| runner.corpus.join(format!("budget/{name}.{extension}"));
            let case = Case { sets: path("sets"), weights: path("weights.csv"), question, amount, answer };
            let seconds = case.solve(runner)?;
            let peer =
                self.peer_script.as_deref().map(|script| case.race(runner, script)).transpose()?.flatten();
            ratios.extend(peer.map(|(_, theirs)| theirs / seconds));
            let peer = peer.map_or("| |".into(), |(peer, theirs)| {
                format!("{peer} | {:.0} | {:.1}", 1e3 * theirs, theirs / seconds)
            });
            println!("| {name} | {question} {amount} | {answer} | {:.0} | {peer} |", 1e3 * seconds);
        }
        if !ratios.is_empty() {
            println!("geometric mean: {:.1}", geometric_mean(&ratios));
        }
        Ok(())
    }
}
