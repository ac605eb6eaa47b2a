//! The tables of finding one solution: the median of five shuffles, on one thread.

use std::path::Path;

use anyhow::ensure;
use pavane::{Problem, format};
use tempfile::NamedTempFile;

use super::corpus::{Case, cases, has_bounds, reported, script_seconds};
use crate::runner::{Runner, geometric_mean};

/// The seconds that are added to both sides of a ratio, so that start-up does not decide it.
const START_UP: f64 = 0.005;

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

/// A peer's seconds to settle one file, or the limit.
fn peer_seconds(
    runner: &Runner,
    name: &str,
    script: Option<&Path>,
    file: &Path,
    answer: &str,
) -> anyhow::Result<f64> {
    if name.starts_with("ss") {
        let Some(mut peer) = runner.peer(name) else { return Ok(f64::INFINITY) };
        let Some(run) = runner.time(peer.arg("t1"), Some(file))? else { return Ok(runner.limit) };
        ensure!(
            reported(&run.stderr) == Some(if answer == "yes" { "1" } else { "0" }),
            "{name} says {}",
            run.stderr
        );
        return Ok(run.seconds);
    }
    script_seconds(runner, name, script, file, answer)
}

/// Pavane's seconds on one copy, or infinity at the limit.
fn own_seconds(
    runner: &Runner,
    case: &Case,
    (file, problem): &(NamedTempFile, Problem),
) -> anyhow::Result<f64> {
    let mut command = runner.pavane()?;
    command.args(["solve", "--numbers", "--threads", "1"]).arg(file.path());
    let Some(run) = runner.time(&mut command, None)? else { return Ok(f64::INFINITY) };
    let is_right = match case.answer.as_str() {
        "yes" => problem.check(&format::parse_solution(problem, &run.stdout)?).is_ok(),
        _ => run.code == Some(1),
    };
    ensure!(is_right, "{}: wrong answer {}{}", case.name, run.stdout, run.stderr);
    Ok(run.seconds)
}

/// The peer with the least median, if any is within the limit.
fn fastest_peer(
    runner: &Runner,
    script: Option<&Path>,
    case: &Case,
    copies: &[(NamedTempFile, Problem)],
) -> anyhow::Result<Option<(&'static str, f64)>> {
    let knuth = if has_bounds(&copies[0].1) { "ssmcc" } else { "ssxcc-wtd" };
    let mut fastest = None;
    for name in ["cadical", knuth, "kissat", "cpsat"] {
        // A peer gets only as long as the best so far, and three such time-outs settle its median.
        let runner = runner.within(fastest.map_or(runner.limit, |(_, seconds)| seconds));
        let mut seconds = Vec::new();
        for (file, _) in copies {
            let is_beaten = seconds.iter().filter(|&&it| it >= runner.limit).count() >= 3;
            let peer = || peer_seconds(&runner, name, script, file.path(), &case.answer);
            seconds.push(if is_beaten { runner.limit } else { peer()? });
        }
        let median = median(seconds);
        if median < runner.limit {
            fastest = Some((name, median));
        }
    }
    Ok(fastest)
}

pub fn print(runner: &Runner, corpus: &str, script: Option<&Path>) -> anyhow::Result<()> {
    println!("| file | answer | median s | worst s | fastest peer | its median s | ratio |");
    println!("|---|---|--:|--:|---|--:|--:|");
    let shown = |seconds: f64| if seconds.is_finite() { format!("{seconds:.3}") } else { "-".into() };
    let mut ratios = Vec::new();
    for case in cases(runner, corpus, "find/")? {
        let copies = (1..=5).map(|seed| case.copy(Some(seed))).collect::<Result<Vec<_>, _>>()?;
        let own =
            copies.iter().map(|copy| own_seconds(runner, &case, copy)).collect::<Result<Vec<_>, _>>()?;
        let worst = own.iter().copied().fold(0.0, f64::max);
        let own = median(own);
        print!("| {} | {} | {} | {} |", case.name, case.answer, shown(own), shown(worst));
        let Some((name, seconds)) = fastest_peer(runner, script, &case, &copies)? else {
            println!(" none | - | |");
            continue;
        };
        let ratio = (seconds + START_UP) / (own + START_UP);
        println!(" {name} | {seconds:.3} | {ratio:.1} |");
        ratios.push(ratio);
    }
    println!("| geometric mean | | | | | | {:.1} |", geometric_mean(&ratios));
    Ok(())
}
