//! Sudoku, on one thread and with the check for a second solution.
//!
//! `tdoku` and `sudoku-crate` are drivers of those libraries: they read a puzzle a line from standard input and
//! print `none`, `unique` or `multiple`. `sudoku-crate generate N` prints N minimal puzzles.

use std::time::Instant;

use anyhow::{Context, ensure};
use pavane::Settings;
use pavane::format::Target;
use pavane_puzzles::sudoku::{Sudoku, Verdict, solve_in_place};

use super::sets::{draw, save};
use super::{cell, time_command};
use crate::runner::{Run, Runner, geometric_mean};

/// Each set, how many puzzles to draw from it, and what they all are.
const SETS: [(&str, usize, Verdict); 8] = [
    ("easy", 1_000_000, Verdict::Unique),
    ("minimal", 400_000, Verdict::Unique),
    ("17-clue", 400_000, Verdict::Unique),
    ("top1465", 100_000, Verdict::Unique),
    ("hardest-11", 20_000, Verdict::Unique),
    ("hardest-1106", 10_000, Verdict::Unique),
    ("several-solutions", 400_000, Verdict::Multiple),
    ("no-solution", 1_000_000, Verdict::None),
];

/// Checks the command's answers against the rules alone.
fn verify(puzzles: &[Sudoku], expected: Verdict, output: &str) -> anyhow::Result<()> {
    ensure!(output.lines().count() == puzzles.len(), "answers are missing");
    for (puzzle, line) in puzzles.iter().zip(output.lines()).step_by(puzzles.len().div_ceil(5000)) {
        ensure!((line == "none") == (expected == Verdict::None), "wrong: {line}");
        ensure!(line.ends_with("multiple") == (expected == Verdict::Multiple), "wrong: {line}");
        if expected != Verdict::None {
            let solution: Sudoku = line.parse()?;
            let keeps = |(&clue, &digit): (&u8, &u8)| digit != 0 && (clue == 0 || clue == digit);
            ensure!(
                solution.clash().is_none() && puzzle.cells().iter().zip(solution.cells()).all(keeps),
                "wrong: {line}"
            );
        }
    }
    Ok(())
}

fn solve_file(runner: &Runner, file: &tempfile::NamedTempFile) -> anyhow::Result<Option<Run>> {
    runner.best(runner.pavane()?.args(["sudoku", "solve", "--threads", "1"]).arg(file.path()), None)
}

pub fn classic(runner: &Runner) -> anyhow::Result<()> {
    println!("Microseconds a puzzle.\n");
    println!("| set | library | one by one | command | tdoku | `sudoku` | Schoku | fastest peer / command |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    let mut overheads = Vec::new();
    for (name, count, expected) in SETS {
        let Some(puzzles) = draw(runner, name, count)? else { continue };
        let file = save(&puzzles)?;
        let scratch = tempfile::NamedTempFile::new()?;
        let each = |seconds: f64| seconds * 1e6 / count as f64;
        let mut library = f64::MAX;
        for _ in 0..5 {
            let mut grids: Vec<u8> = puzzles.iter().flat_map(Sudoku::cells).copied().collect();
            let started = Instant::now();
            let verdicts = solve_in_place(
                puzzles[0].rules(),
                &mut grids,
                &Settings { threads: 1, ..Settings::default() },
            )?;
            library = library.min(each(started.elapsed().as_secs_f64()));
            ensure!(verdicts.iter().all(|&verdict| verdict == expected), "{name}: a verdict is wrong");
        }
        let started = Instant::now();
        let settings = Settings::default();
        for puzzle in puzzles.iter().step_by(10) {
            _ = std::hint::black_box(puzzle.solve(&settings));
        }
        let alone = 10.0 * each(started.elapsed().as_secs_f64());
        let run = solve_file(runner, &file)?.context("the command passed the limit")?;
        verify(&puzzles, expected, &run.stdout)?;
        let mut peers = Vec::new();
        for peer in ["tdoku", "sudoku-crate", "schoku"] {
            let mut command = runner.peer(peer);
            if let Some(command) = command.as_mut().filter(|_| peer == "schoku") {
                command.args(["-t1", "-rM", "-c"]).args([file.path(), scratch.path()]);
            }
            let run = command.map(|mut command| runner.best(&mut command, Some(file.path()))).transpose()?;
            peers.push(run.flatten().filter(|run| run.code == Some(0)).map(|run| each(run.seconds)));
        }
        let command = each(run.seconds);
        let ratio = peers.iter().flatten().copied().reduce(f64::min).map(|fastest| fastest / command);
        ratios.extend(ratio);
        overheads.push(command / library);
        let peers = peers.iter().map(|&time| cell(time, 2));
        println!(
            "| {name} | {library:.2} | {alone:.2} | {command:.2} | {} | {} |",
            peers.collect::<Vec<_>>().join(" | "),
            cell(ratio, 1)
        );
    }
    let ratio = geometric_mean(&ratios);
    let overhead = geometric_mean(&overheads);
    println!("\nGeometric means: fastest peer / command {ratio:.2}, command / library {overhead:.2}.");
    Ok(())
}

pub fn large(runner: &Runner) -> anyhow::Result<()> {
    println!(
        "Milliseconds a puzzle. ssxcc-wtd reads each puzzle as a dlx file, less the time to start it.\n"
    );
    println!("| set | puzzles | command | ssxcc-wtd | ratio |\n|---|--:|--:|--:|--:|");
    for (name, count) in [("16x16", 200), ("25x25", 4)] {
        let Some(puzzles) = draw(runner, name, count)? else { continue };
        let each = |seconds: f64| seconds * 1e3 / count as f64;
        let run = solve_file(runner, &save(&puzzles)?)?;
        run.as_ref().map_or(Ok(()), |run| verify(&puzzles, Verdict::Unique, &run.stdout))?;
        let mut peer = None;
        if let Some(mut command) = runner.peer("ssxcc-wtd") {
            let file = tempfile::NamedTempFile::new()?;
            std::fs::write(&file, "a\na\n")?;
            let start = runner.best(&mut command, Some(file.path()))?.map_or(0.0, |run| run.seconds);
            peer = Some(0.0);
            for puzzle in &puzzles {
                // Knuth's programs take names of up to eight characters.
                let mut problem = puzzle.problem();
                for item in problem.items() {
                    problem.name_item(item, &item.index().to_string());
                }
                pavane::format::write(&problem, Target::Dlx, &mut std::fs::File::create(&file)?)?;
                let run = runner.time(&mut command, Some(file.path()))?;
                ensure!(
                    run.as_ref().is_none_or(|run| run.stderr.contains("1 solution")),
                    "ssxcc-wtd disagrees"
                );
                peer = peer.zip(run).map(|(sum, run)| sum + each(run.seconds - start));
            }
        }
        let own = run.map(|run| each(run.seconds));
        let ratio = own.zip(peer).map(|(own, peer)| peer / own);
        println!("| {name} | {count} | {} | {} | {} |", cell(own, 2), cell(peer, 2), cell(ratio, 1));
    }
    Ok(())
}

pub fn generate(runner: &Runner) -> anyhow::Result<()> {
    const COUNT: usize = 5000;
    let count = COUNT.to_string();
    let each = |run: &Run| run.seconds * 1e6 / COUNT as f64;
    let run = time_command(runner, ["sudoku", "generate", "--minimal", "-n", &count], None)?;
    for line in run.stdout.lines().take(200) {
        ensure!(line.parse::<Sudoku>()?.spare_clues(&Settings::default())?.is_empty(), "not minimal: {line}");
    }
    let peer = runner.peer("sudoku-crate").map(|mut peer| runner.best(peer.args(["generate", &count]), None));
    let peer = peer.transpose()?.flatten().as_ref().map(each);
    println!("Microseconds a minimal puzzle.\n\n| command | `sudoku` | ratio |\n|--:|--:|--:|");
    println!("| {:.1} | {} | {} |", each(&run), cell(peer, 1), cell(peer.map(|peer| peer / each(&run)), 1));
    Ok(())
}
