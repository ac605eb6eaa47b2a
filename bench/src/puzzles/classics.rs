//! The judges' problems, matches, queens and radar, on one thread.

use std::fmt::Write;
use std::path::Path;

use anyhow::ensure;
use pavane_puzzles::judge::JUDGES;

use super::time_command;
use crate::runner::Runner;

/// Cities and sites at random in a square of 1,000.
fn random_map(cities: usize, sites: usize, seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut table = String::from("name,kind,x,y\n");
    for place in 0..cities + sites {
        let kind = if place < cities { "city" } else { "site" };
        let [x, y] = [(); 2].map(|()| rng.f64() * 1e3);
        _ = writeln!(table, "{place},{kind},{x:.3},{y:.3}");
    }
    table
}

pub fn print(runner: &Runner, judges: Option<&Path>) -> anyhow::Result<()> {
    println!("| problem | milliseconds |\n|---|--:|");
    let row = |name: &str, seconds: f64| println!("| {name} | {:.0} |", seconds * 1e3);
    for (id, judges) in JUDGES.iter().filter_map(|judge| Some((judge.id, judges?))) {
        let run = time_command(runner, ["judge", id], Some(&judges.join(id).join("open.in")))?;
        ensure!(run.stdout == std::fs::read_to_string(judges.join(id).join("open.out"))?, "{id} is wrong");
        row(&format!("`judge {id}`"), run.seconds);
    }
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, "1 7 0")?;
    let run = time_command(runner, ["judge", "poj1084"], Some(file.path()))?;
    ensure!(run.stdout == "26\n", "the 7x7 grid is wrong");
    row("a full 7x7 grid of matches", run.seconds);
    for arguments in ["queens 1000", "queens 1000000 --numbers", "queens 14 --count", "queens 9 --dominate"] {
        row(&format!("`{arguments}`"), time_command(runner, arguments.split(' '), None)?.seconds);
    }
    let mut times = Vec::new();
    for seed in runner.seed..runner.seed + 5 {
        std::fs::write(&file, random_map(1000, 300, seed))?;
        times.push(time_command(runner, ["radar", "-k", "20"], Some(file.path()))?.seconds);
    }
    times.sort_by(f64::total_cmp);
    row("`radar -k 20`, 1,000 cities and 300 sites: the median of five maps", times[2]);
    row("the slowest of the five", times[4]);
    Ok(())
}
