//! Packing, on one thread: the classic boxes, and BurrTools files beside its `burrTxt`.

use anyhow::{Context, ensure};

use super::{cell, time_command};
use crate::runner::{Runner, geometric_mean};

/// Pieces, board, further arguments, and the number of distinct packings.
const BOXES: [(&str, &str, &str, usize); 11] = [
    ("pentominoes", "6x10", "--all", 2339),
    ("pentominoes", "6x10", "--count", 2339),
    ("pentominoes", "5x12", "--count", 1010),
    ("pentominoes", "4x15", "--count", 368),
    ("pentominoes", "3x20", "--count", 2),
    ("pentominoes", "8x8", "--block r4-5c4-5 --count", 65),
    ("pentominoes", "3x4x5", "--count", 3940),
    ("pentominoes", "2x5x6", "--count", 264),
    ("pentominoes", "2x3x10", "--count", 12),
    ("soma", "3x3x3", "--count", 240),
    ("kanoodle", "pyramid-5", "--count", 306),
];

/// The same, where one packing is asked for.
const SEARCHES: [(&str, &str, &str, usize); 3] = [
    ("hexominoes", "15x15", "--block r7-9c6-10", 1),
    ("pentominoes", "40x40", "--copies 22 --optional all", 1),
    ("hexominoes", "50x50", "--copies 10 --optional all", 1),
];

/// A file is small if burrTxt takes less.
const SMALL_MILLISECONDS: f64 = 100.0;

pub fn boxes(runner: &Runner) -> anyhow::Result<()> {
    println!("| pieces | board | asked | packings | milliseconds |\n|---|---|---|--:|--:|");
    for (pieces, board, more, expected) in BOXES.into_iter().chain(SEARCHES) {
        let arguments = ["pack", "--pieces", pieces, "--board", board].into_iter().chain(more.split(' '));
        let run = time_command(runner, arguments.chain((expected > 1).then_some("--distinct")), None)?;
        let found = run.stdout.trim().parse().unwrap_or_else(|_| run.stdout.split("\n\n").count());
        ensure!(found == expected, "{pieces} in {board}: {found} packings");
        println!("| {pieces} | {board} | `{more}` | {found} | {:.0} |", run.seconds * 1e3);
    }
    Ok(())
}

pub fn burrs(runner: &Runner) -> anyhow::Result<()> {
    println!("Milliseconds.\n\n| file | assemblies | Pavane | `burrTxt` | ratio |\n|---|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for (name, path) in runner.files("burrtools", &["xmpuzzle"])? {
        let path = path.to_str().context("the corpus has an unreadable name")?;
        let run = time_command(runner, ["pack", path, "--count", "--distinct"], None)?;
        let expected = run.stdout.trim();
        let peer = runner.peer("burrTxt").map(|mut peer| runner.best(peer.args(["-q", path]), None));
        let peer = peer.transpose()?.flatten();
        let agrees = peer.as_ref().is_none_or(|peer| peer.stdout.contains(&format!("{expected} assemblies")));
        ensure!(agrees, "{name}: burrTxt disagrees");
        let own = run.seconds * 1e3;
        let peer = peer.map(|peer| peer.seconds * 1e3);
        ratios.extend(peer.filter(|&peer| peer > SMALL_MILLISECONDS).map(|peer| peer / own));
        let ratio = cell(peer.map(|peer| peer / own), 1);
        println!("| {name} | {expected} | {own:.1} | {} | {ratio} |", cell(peer, 1));
    }
    if !ratios.is_empty() {
        println!(
            "\nWhere burrTxt takes over {SMALL_MILLISECONDS} ms, the geometric mean is {:.0}.",
            geometric_mean(&ratios)
        );
    }
    Ok(())
}
