//! The public files of PACE 2025, against solvers that keep to its rules: they read standard input, and print the
//! size of their cover first.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;

use super::{Answer, solve, unzipped};
use crate::runner::{Run, Runner, geometric_mean};

/// The seconds for a proof, for Pavane's cover, and for the peer's cover.
const PROOF_LIMIT: f64 = 15.0;
const OWN_LIMIT: f64 = 10.0;
const PEER_LIMIT: f64 = 20.0;
/// The seconds that a peer gets to print after SIGTERM.
const GRACE: f64 = 10.0;

struct Case {
    name: String,
    path: PathBuf,
    /// `ds` for dominating set, `hs` for hitting set.
    kind: &'static str,
}

impl Case {
    fn new(runner: &Runner, file: &str) -> Self {
        let name = file.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(file);
        let kind = if file.contains(".hgr") { "hs" } else { "ds" };
        Self { name: name.into(), path: runner.corpus.join("pace").join(file), kind }
    }

    fn solve(&self, runner: &Runner, limit: f64) -> anyhow::Result<Answer> {
        solve(runner, "cover", &self.path, if self.kind == "hs" { "hgr" } else { "gr" }, limit)
    }

    fn program(&self, peer: &str) -> String {
        peer.replace("{kind}", self.kind)
    }

    /// The size of the peer's cover and its seconds, unless it passes `limit`.
    fn run(&self, runner: &Runner, peer: &mut Command, limit: f64) -> anyhow::Result<Option<(u64, f64)>> {
        let input = unzipped(&self.path)?;
        let runner = Runner { limit, ..runner.clone() };
        let Some(Run { stdout, seconds, .. }) = runner.time(peer, Some(input.path()))? else {
            return Ok(None);
        };
        let size = stdout.lines().find_map(|line| line.trim().parse().ok());
        Ok(Some((size.with_context(|| format!("{peer:?} gave no cover of {}", self.name))?, seconds)))
    }
}

pub fn exact(runner: &Runner, peer: Option<&str>) -> anyhow::Result<()> {
    println!("| file | cost | bound | Pavane, s | peer, s |\n|---|--:|--:|--:|--:|");
    let shown = |seconds: Option<f64>| seconds.map_or("-".into(), |seconds| format!("{seconds:.2}"));
    let rows = runner.rows("pace/exact.tsv")?;
    let mut proved = [0, 0];
    let mut ratios = Vec::new();
    for row in &rows {
        let case = Case::new(runner, &row[0]);
        let answer = case.solve(runner, PROOF_LIMIT)?;
        answer.check(&case.name, row[2].parse()?, row[1].parse().ok())?;
        let mut theirs = row[3].parse().ok();
        if let Some(peer) = peer.filter(|_| !runner.no_peers) {
            let proof = case.run(runner, &mut Command::new(case.program(peer)), PROOF_LIMIT)?;
            proof.map_or(Ok(()), |(least, _)| answer.check(&case.name, least, Some(least)))?;
            theirs = proof.map(|(_, seconds)| seconds);
        }
        let own = answer.is_optimal.then_some(answer.seconds);
        println!(
            "| {} | {} | {} | {} | {} |",
            case.name,
            answer.cost,
            answer.bound,
            shown(own),
            shown(theirs)
        );
        proved[0] += usize::from(own.is_some());
        proved[1] += usize::from(theirs.is_some());
        ratios.extend(own.zip(theirs).map(|(own, theirs)| theirs / own));
    }
    println!(
        "proved, of {}: Pavane {}, the peer {}, both {}",
        rows.len(),
        proved[0],
        proved[1],
        ratios.len()
    );
    println!("geometric mean where both prove: {:.1}", geometric_mean(&ratios));
    Ok(())
}

pub fn heuristic(runner: &Runner, peer: Option<&str>) -> anyhow::Result<()> {
    println!("| file | Pavane, {OWN_LIMIT} s | its bound | peer, {PEER_LIMIT} s |\n|---|--:|--:|--:|");
    for row in runner.rows("pace/heuristic.tsv")? {
        let case = Case::new(runner, &row[0]);
        let answer = case.solve(runner, OWN_LIMIT)?;
        let mut theirs = row[1].parse()?;
        if let Some(peer) = peer.filter(|_| !runner.no_peers) {
            let mut ended =
                runner.peer("timeout").context("the peer is ended by `timeout`, which is missing")?;
            ended.arg(PEER_LIMIT.to_string()).arg(case.program(peer));
            theirs = case.run(runner, &mut ended, PEER_LIMIT + GRACE)?.context("the peer overran")?.0;
        }
        answer.check(&case.name, 0, Some(theirs))?;
        println!("| {} | {} | {} | {theirs} |", case.name, answer.cost, answer.bound);
    }
    Ok(())
}
