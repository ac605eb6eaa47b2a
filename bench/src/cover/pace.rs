//! The public files of PACE 2025, against solvers that keep to its rules: they read standard input, and print the
//! size of their cover first.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;

use super::Cover;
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
    fn all(runner: &Runner, folder: &str) -> anyhow::Result<Vec<Self>> {
        let case = |(name, path): (String, PathBuf)| {
            let kind = if path.to_string_lossy().contains(".hgr") { "hs" } else { "ds" };
            Self { name, path, kind }
        };
        Ok(runner.files(folder, &["gr", "hgr"])?.into_iter().map(case).collect())
    }

    fn solve(&self, runner: &Runner, limit: f64) -> anyhow::Result<Cover> {
        Cover::find(runner, &self.path, if self.kind == "hs" { "hgr" } else { "gr" }, limit)
    }

    fn program(&self, peer: &str) -> String {
        peer.replace("{kind}", self.kind)
    }

    /// The size of the peer's cover and its seconds, unless it passes `limit`.
    fn run(&self, runner: &Runner, peer: &mut Command, limit: f64) -> anyhow::Result<Option<(u64, f64)>> {
        let input = tempfile::NamedTempFile::new()?;
        std::fs::write(&input, pavane::input::read_text(&self.path)?)?;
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
    let cases = Case::all(runner, "pace/exact")?;
    let mut proved = [0, 0];
    let mut ratios = Vec::new();
    for case in &cases {
        let answer = case.solve(runner, PROOF_LIMIT)?;
        let mut theirs = None;
        if let Some(peer) = peer.filter(|_| !runner.no_peers) {
            let proof = case.run(runner, &mut Command::new(case.program(peer)), PROOF_LIMIT)?;
            proof.map_or(Ok(()), |(least, _)| answer.check(&case.name, least, least))?;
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
        cases.len(),
        proved[0],
        proved[1],
        ratios.len()
    );
    println!("geometric mean where both prove: {:.1}", geometric_mean(&ratios));
    Ok(())
}

pub fn heuristic(runner: &Runner, peer: Option<&str>) -> anyhow::Result<()> {
    println!("| file | Pavane, {OWN_LIMIT} s | its bound | peer, {PEER_LIMIT} s |\n|---|--:|--:|--:|");
    for case in Case::all(runner, "pace/heuristic")? {
        let answer = case.solve(runner, OWN_LIMIT)?;
        let mut theirs = "-".into();
        if let Some(peer) = peer.filter(|_| !runner.no_peers) {
            let mut ended = runner.required("timeout")?;
            ended.arg(PEER_LIMIT.to_string()).arg(case.program(peer));
            let (size, _) = case.run(runner, &mut ended, PEER_LIMIT + GRACE)?.context("the peer overran")?;
            answer.check(&case.name, 0, size)?;
            theirs = size.to_string();
        }
        println!("| {} | {} | {} | {theirs} |", case.name, answer.cost, answer.bound);
    }
    Ok(())
}
