//! Grades, puzzles made to a level, and canonical forms, on one thread.
//!
//! `serate` is a driver of SukakuExplainer: it reads a puzzle a line from standard input, and prints its rating.

use std::collections::HashSet;

use anyhow::{Context, ensure};
use fastrand::Rng;
use pavane::Settings;
use pavane_puzzles::sudoku::{Level, Rating, Recipe, Rules, Sudoku, grade_all};

use super::sudoku::{draw, permuted, save};
use super::{cell, time_command};
use crate::runner::{Run, Runner};

/// How far apart, in tenths, two ratings may be and still count as close.
const CLOSE: u8 = 3;

fn ratings(run: &Run) -> anyhow::Result<Vec<Rating>> {
    let rating = |line: &str| line.split(['\t', '+']).next().unwrap_or_default().parse();
    Ok(run.stdout.lines().map(rating).collect::<Result<_, _>>()?)
}

/// Prints a row. The ratings to meet are those that are `known`, or else the peer's.
fn compare(
    runner: &Runner,
    name: &str,
    puzzles: &[Sudoku],
    known: Option<Vec<Rating>>,
) -> anyhow::Result<()> {
    let file = save(puzzles)?;
    let own = time_command(runner, ["sudoku", "grade"], Some(file.path()))?;
    let peer = runner.peer("serate").map(|mut peer| runner.time(&mut peer, Some(file.path())));
    let peer = peer.transpose()?.flatten();
    let expected = known.or(peer.as_ref().map(ratings).transpose()?);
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

pub fn grades(runner: &Runner, seed: u64) -> anyhow::Result<()> {
    println!("| set | puzzles | equal, % | within 0.3, % | a second | SukakuExplainer, a second |");
    println!("|---|--:|--:|--:|--:|--:|");
    let is_asked = |name: &str| name.contains(&runner.only);
    if is_asked("rated") {
        let rows = Runner { only: String::new(), ..runner.clone() }.rows("sudoku/rated.tsv")?;
        let puzzles: Vec<Sudoku> = rows.iter().map(|row| row[0].parse()).collect::<Result<_, _>>()?;
        let known = rows.iter().map(|row| row[1].parse()).collect::<Result<_, _>>()?;
        compare(runner, "rated", &puzzles, Some(known))?;
    }
    let classic = Recipe::new(Rules::classic(9)?);
    for (name, level, count) in [("new minimal", None, 1000), ("new extreme", Some(Level::Extreme), 200)] {
        if is_asked(name) {
            let recipe = Recipe { minimal: true, ratings: level.map(Level::ratings), ..classic.clone() };
            let puzzles = recipe.generate(count, &Settings { seed, ..Settings::default() })?.complete()?;
            compare(runner, name, &puzzles, None)?;
        }
    }
    for (name, file, count) in [("17-clue", "17-clue.txt.gz", 1000), ("top1465", "top1465.txt", 80)] {
        if is_asked(name) {
            compare(runner, name, &draw(runner, file, count)?, None)?;
        }
    }
    Ok(())
}

pub fn levels(runner: &Runner, seed: u64) -> anyhow::Result<()> {
    println!("Seconds for 100 puzzles.\n\n| level | seconds |\n|---|--:|");
    let seed = seed.to_string();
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
    for (name, count) in [("17-clue.txt.gz", 49_158), ("minimal.txt.gz", 20_000), ("easy.txt.gz", 10_000)] {
        if !name.contains(&runner.only) {
            continue;
        }
        let mut puzzles = draw(runner, name, count)?;
        for index in 0..count {
            puzzles.push(permuted(&puzzles[index], &mut rng)?);
        }
        let run = time_command(runner, ["sudoku", "canonical"], Some(save(&puzzles)?.path()))?;
        let forms: Vec<&str> = run.stdout.lines().collect();
        let (first, second) = forms.split_at_checked(count).context("forms are missing")?;
        ensure!(first == second, "{name}: a disguise changed a form");
        let different = first.iter().collect::<HashSet<_>>().len();
        let name = name.trim_end_matches(".txt.gz");
        println!("| {name} | {count} | {different} | {:.0} |", forms.len() as f64 / run.seconds);
    }
    Ok(())
}
