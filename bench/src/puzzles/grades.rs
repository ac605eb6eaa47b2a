//! Grades, puzzles made to a level, and canonical forms, on one thread.
//!
//! `serate` is a driver of SukakuExplainer: it reads a puzzle a line from standard input, and prints its rating.

use std::collections::HashSet;

use anyhow::{Context, ensure};
use fastrand::Rng;
use pavane::Settings;
use pavane_puzzles::sudoku::{Level, Rating, Sudoku, grade_all};

use super::sets::{draw, permuted, save};
use super::{cell, time_command};
use crate::runner::{Run, Runner};

/// How far apart, in tenths, two ratings may be and still count as close.
const CLOSE: u8 = 3;

fn ratings(run: &Run) -> anyhow::Result<Vec<Rating>> {
    let rating = |line: &str| line.split(['\t', '+']).next().unwrap_or_default().parse();
    Ok(run.stdout.lines().map(rating).collect::<Result<_, _>>()?)
}

/// Prints a row. The ratings to meet are the peer's.
fn compare(runner: &Runner, name: &str, puzzles: &[Sudoku]) -> anyhow::Result<()> {
    let file = save(puzzles)?;
    let own = time_command(runner, ["sudoku", "grade"], Some(file.path()))?;
    let peer = runner.peer("serate").map(|mut peer| runner.time(&mut peer, Some(file.path())));
    let peer = peer.transpose()?.flatten();
    let expected = peer.as_ref().map(ratings).transpose()?;
    let found = ratings(&own)?;
    ensure!(
        expected.iter().chain([&found]).all(|all| all.len() == puzzles.len()),
        "{name}: ratings are missing"
    );
    let percent = |tenths: u8| {
        let pairs = expected.as_ref()?.iter().zip(&found);
        let close = pairs.filter(|(one, other)| one.tenths().abs_diff(other.tenths()) <= tenths);
        Some(100.0 * close.count() as f64 / puzzles.len() as f64)
    };
    let rate = |run: &Run| puzzles.len() as f64 / run.seconds;
    let shares = [0, CLOSE].map(|tenths| cell(percent(tenths), 1)).join(" | ");
    println!(
        "| {name} | {} | {shares} | {:.0} | {} |",
        puzzles.len(),
        rate(&own),
        cell(peer.as_ref().map(rate), 1)
    );
    Ok(())
}

pub fn grades(runner: &Runner) -> anyhow::Result<()> {
    println!("| set | puzzles | equal, % | within 0.3, % | a second | SukakuExplainer, a second |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, count) in [("minimal", 1000), ("extreme", 200), ("17-clue", 1000), ("top1465", 80)] {
        if let Some(puzzles) = draw(runner, name, count)? {
            compare(runner, name, &puzzles)?;
        }
    }
    Ok(())
}

pub fn levels(runner: &Runner) -> anyhow::Result<()> {
    println!("Seconds for 100 puzzles.\n\n| level | seconds |\n|---|--:|");
    let seed = runner.seed.to_string();
    let mut total = 0.0;
    for level in Level::ALL {
        let run = time_command(
            runner,
            ["sudoku", "generate", "-n", "100", "--seed", &seed, "--level", level.name()],
            None,
        )?;
        let puzzles: Vec<Sudoku> = run.stdout.lines().map(str::parse).collect::<Result<_, _>>()?;
        let grades = grade_all(&puzzles, &Settings::default());
        let right = grades.iter().flatten().filter(|grade| grade.level == level).count();
        ensure!(right == 100, "{right} puzzles are {level}");
        total += run.seconds;
        println!("| {level} | {:.3} |", run.seconds);
    }
    println!("| all | {total:.3} |");
    Ok(())
}

/// Each puzzle is given twice, in different disguises.
pub fn canonical(runner: &Runner) -> anyhow::Result<()> {
    println!("| set | puzzles | different forms | forms a second |\n|---|--:|--:|--:|");
    let mut rng = Rng::with_seed(2);
    for (name, count) in [("17-clue", 49_158), ("minimal", 20_000), ("easy", 10_000)] {
        let Some(mut puzzles) = draw(runner, name, count)? else { continue };
        for index in 0..count {
            puzzles.push(permuted(&puzzles[index], &mut rng)?);
        }
        let run = time_command(runner, ["sudoku", "canonical"], Some(save(&puzzles)?.path()))?;
        let forms: Vec<&str> = run.stdout.lines().collect();
        let (first, second) = forms.split_at_checked(count).context("forms are missing")?;
        ensure!(first == second, "{name}: a disguise changed a form");
        let different = first.iter().collect::<HashSet<_>>().len();
        println!("| {name} | {count} | {different} | {:.0} |", forms.len() as f64 / run.seconds);
    }
    Ok(())
}
