//! The tables of listing and counting on the corpus's dlx files. Times are of whole processes, on one thread.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use pavane::format::{self, Format};
use pavane::{Engine, ItemKind, Problem};
use tempfile::NamedTempFile;

use crate::runner::{Runner, geometric_mean};

pub struct Case {
    pub name: String,
    pub answer: String,
    path: PathBuf,
}

pub fn cases(runner: &Runner, corpus: &str, folder: &str) -> anyhow::Result<Vec<Case>> {
    let case = |row: Vec<String>| {
        let name = row[0].strip_prefix(folder)?.trim_end_matches(".gz").trim_end_matches(".dlx").into();
        Some(Case { name, answer: row[1].clone(), path: runner.corpus.join(corpus).join(&row[0]) })
    };
    Ok(runner.rows(&format!("{corpus}/expected.tsv"))?.into_iter().filter_map(case).collect())
}

impl Case {
    /// A copy of the file, with primary items, secondary items and options each in a seeded order.
    pub fn copy(&self, shuffle: Option<u64>) -> anyhow::Result<(NamedTempFile, Problem)> {
        let text = pavane::input::read_text(&self.path)?;
        let mut lines = text.lines().filter(|line| !line.starts_with('|') && !line.is_empty());
        let mut items: Vec<&str> = lines.next().context("no items")?.split_whitespace().collect();
        let mut options: Vec<&str> = lines.collect();
        if let Some(mut random) = shuffle.map(fastrand::Rng::with_seed) {
            items.split_mut(|&word| word == "|").for_each(|kind| random.shuffle(kind));
            random.shuffle(&mut options);
        }
        let (text, mut file) =
            (format!("{}\n{}\n", items.join(" "), options.join("\n")), NamedTempFile::with_suffix(".dlx")?);
        file.write_all(text.as_bytes())?;
        Ok((file, format::parse(&text, Some(Format::Dlx))?.problem))
    }

    fn count(&self, runner: &Runner, file: &Path, flags: &[&str]) -> anyhow::Result<f64> {
        let run =
            runner.best(runner.pavane()?.args(["count", "--threads", "1"]).args(flags).arg(file), None)?;
        let run = run.with_context(|| format!("{} passed the limit", self.name))?;
        ensure!(run.stdout.trim() == self.answer, "{}: counted {}{}", self.name, run.stdout, run.stderr);
        Ok(run.seconds)
    }
}

/// The count that one of Knuth's programs reports.
pub fn reported(stderr: &str) -> Option<&str> {
    stderr.split("Altogether ").nth(1)?.split(' ').next()
}

/// The seconds that a script gives for one of its solvers: the limit if that passes, and infinity with no script.
pub fn script_seconds(
    runner: &Runner,
    name: &str,
    script: Option<&Path>,
    file: &Path,
    answer: &str,
) -> anyhow::Result<f64> {
    let (Some(script), Some(mut python)) = (script, runner.peer("python3")) else { return Ok(f64::INFINITY) };
    // The script reports the solve alone, so it gets time to start and to read besides.
    let lenient = Runner { limit: runner.limit + 3.0, ..runner.clone() };
    let Some(run) = lenient.time(python.arg(script).arg(name).arg(file), None)? else {
        return Ok(runner.limit);
    };
    let said = run.stdout.trim().rsplit_once(' ').filter(|said| said.0 == answer);
    let (_, seconds) = said.with_context(|| format!("{name} says {}{}", run.stdout, run.stderr))?;
    Ok(seconds.parse::<f64>()?.clamp(0.001, runner.limit))
}

pub fn has_bounds(problem: &Problem) -> bool {
    problem.items().any(|item| ![ItemKind::ONCE, ItemKind::Secondary].contains(&problem.kind(item)))
}

pub fn list(runner: &Runner, shuffle: Option<u64>) -> anyhow::Result<()> {
    println!(
        "| file | fastest peer | its s | `--enumerate` s | ratio | `count` s | ratio |\n|---|---|--:|--:|--:|--:|--:|"
    );
    let mut ratios = [Vec::new(), Vec::new()];
    for case in cases(runner, "dlx", "list/")? {
        let (file, problem) = case.copy(shuffle)?;
        let peers = match (has_bounds(&problem), problem.has_colours()) {
            (true, _) => ["ssmcc", "dlx3"],
            (_, true) => ["ssxcc", "dlx2"],
            _ => ["ssxcc", "dlx1"],
        };
        let mut fastest = ("-", f64::NAN);
        for (name, mut peer) in peers.into_iter().filter_map(|name| Some((name, runner.peer(name)?))) {
            let Some(run) = runner.within(fastest.1).best(&mut peer, Some(file.path()))? else { continue };
            ensure!(reported(&run.stderr) == Some(&case.answer), "{}: {name} says {}", case.name, run.stderr);
            fastest = if run.seconds > fastest.1 { fastest } else { (name, run.seconds) };
        }
        print!("| {} | {} | {:.3} |", case.name, fastest.0, fastest.1);
        for (flags, ratios) in [&["--enumerate"][..], &[]].into_iter().zip(&mut ratios) {
            let seconds = case.count(runner, file.path(), flags)?;
            ratios.push(fastest.1 / seconds);
            print!(" {seconds:.4} | {:.1} |", fastest.1 / seconds);
        }
        println!();
    }
    println!(
        "| geometric mean | | | | {:.1} | | {:.1} |",
        geometric_mean(&ratios[0]),
        geometric_mean(&ratios[1])
    );
    Ok(())
}

pub fn engines(runner: &Runner) -> anyhow::Result<()> {
    println!("| file | {} |\n|---|{}", Engine::NAMES.join(" | "), "--:|".repeat(Engine::NAMES.len()));
    for case in cases(runner, "dlx", "list/")? {
        print!("| {} |", case.name);
        for engine in Engine::NAMES {
            print!(" {:.3} |", case.count(runner, &case.path, &["--enumerate", "--engine", engine])?);
        }
        println!();
    }
    Ok(())
}

pub fn count(runner: &Runner, shuffle: Option<u64>) -> anyhow::Result<()> {
    println!("| file | `count` s | dlx6 s | ratio |\n|---|--:|--:|--:|");
    for case in cases(runner, "dlx", "count/")? {
        let (file, _) = case.copy(shuffle)?;
        let seconds = case.count(runner, file.path(), &[])?;
        let run =
            runner.peer("dlx6").map(|mut peer| runner.time(&mut peer, Some(file.path()))).transpose()?;
        // Its count wraps at 2^64, so only that it finished is checked.
        match run.flatten().filter(|run| reported(&run.stderr).is_some()) {
            Some(run) => println!(
                "| {} | {seconds:.3} | {:.2} | {:.0} |",
                case.name,
                run.seconds,
                run.seconds / seconds
            ),
            None => println!("| {} | {seconds:.3} | - | |", case.name),
        }
    }
    Ok(())
}

pub fn hard_count(runner: &Runner, script: Option<&Path>) -> anyhow::Result<()> {
    println!("| file | `count` s | shuffled s | Ganak s | ratio |\n|---|--:|--:|--:|--:|");
    for case in cases(runner, "hard", "count/")? {
        let (file, _) = case.copy(None)?;
        let seconds = case.count(runner, file.path(), &[])?;
        let shuffled = case.count(runner, case.copy(Some(1))?.0.path(), &[])?;
        print!("| {} | {seconds:.3} | {shuffled:.3} |", case.name);
        match script_seconds(runner, "ganak", script, file.path(), &case.answer)? {
            peer if peer < runner.limit => println!(" {peer:.2} | {:.0} |", peer / seconds),
            _ => println!(" - | |"),
        }
    }
    Ok(())
}
