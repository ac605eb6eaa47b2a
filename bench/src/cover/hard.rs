//! Cheapest solutions of generated problems, against the faster of HiGHS and CP-SAT.

use std::path::Path;

use anyhow::ensure;

use super::{solve, unzipped};
use crate::exact::corpus::script_seconds;
use crate::runner::{Runner, geometric_mean};

/// The seconds that each solver gets, and that count where no peer ends.
const LIMIT: f64 = 10.0;

/// The least of the seconds in a cell such as `cpsat-min -, highs-min 1.741`.
fn listed_seconds(cell: &str) -> f64 {
    cell.split(", ").filter_map(|peer| peer.split_once(' ')?.1.parse().ok()).fold(LIMIT, f64::min)
}

/// Each peer gets only as long as the best so far.
fn measured_seconds(runner: &Runner, script: &Path, file: &Path, optimum: u64) -> anyhow::Result<f64> {
    let plain = unzipped(file)?;
    let mut fastest = LIMIT;
    for peer in ["highs-min", "cpsat-min"] {
        let seconds =
            script_seconds(&runner.within(fastest), peer, Some(script), plain.path(), &optimum.to_string())?;
        fastest = fastest.min(seconds);
    }
    Ok(fastest)
}

pub fn print(runner: &Runner, script: Option<&Path>) -> anyhow::Result<()> {
    println!("| file | optimum | Pavane, s | faster peer, s | ratio |\n|---|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for row in runner.rows("hard/expected.tsv")? {
        let Some(name) = row[0].strip_prefix("optimize/") else { continue };
        let name = name.trim_end_matches(".dlx.gz");
        let file = runner.corpus.join("hard").join(&row[0]);
        let optimum = row[1].parse()?;
        let answer = solve(runner, "optimize", &file, "dlx", LIMIT)?;
        answer.check(name, optimum, Some(optimum))?;
        ensure!(answer.is_optimal, "{name} was not proved");
        let theirs = match script.filter(|_| !runner.no_peers) {
            Some(script) => measured_seconds(runner, script, &file, optimum)?,
            None => listed_seconds(&row[2]),
        };
        let ratio = theirs / answer.seconds;
        println!("| {name} | {optimum} | {:.3} | {theirs:.3} | {ratio:.1} |", answer.seconds);
        ratios.push(ratio);
    }
    println!("geometric mean: {:.1}", geometric_mean(&ratios));
    Ok(())
}
