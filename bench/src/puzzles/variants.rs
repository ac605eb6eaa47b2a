//! Sudoku variants against Interactive Sudoku Solver, on one thread.
//!
//! Both read a puzzle and search until they meet a second solution, timed within their process. The peer is `iss` on
//! PATH: it takes a constraint string on standard input, and prints the solutions found and its milliseconds.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use fastrand::Rng;
use pavane::Settings;
use pavane_puzzles::sudoku::{Answer, Global, Mark, Recipe, Rules, Scatter, Sudoku};

use super::cell;
use crate::runner::{Runner, geometric_mean};

/// The puzzles of each generated family.
const FAMILY_SIZE: usize = 12;

/// The random lines that are tried for one puzzle, and the runs of which the fastest counts.
const ATTEMPTS: usize = 3000;
const RUNS: usize = 3;

/// The peer's milliseconds from which a puzzle counts as hard.
const HARD: f64 = 50.0;

/// Each kind of marking with how many to draw, and their cells.
const MARKED: [(Mark, usize, usize); 6] = [
    (Mark::Thermometer, 14, 3),
    (Mark::Arrow { circle: 1 }, 12, 3),
    (Mark::Renban, 14, 3),
    (Mark::Whisper { gap: 5 }, 8, 3),
    (Mark::WhiteDot, 16, 2),
    (Mark::BlackDot, 8, 2),
];

/// A family's name, and the text of a puzzle.
type Case = (String, String);

/// Random lines on free cells, each of which one random grid keeps.
fn random_lines((mark, count, length): (Mark, usize, usize), seed: u64) -> anyhow::Result<Rules> {
    let mut rng = Rng::with_seed(seed);
    let settings = Settings { threads: 1, seed, ..Settings::default() };
    let mut rules = Rules::classic(9)?;
    let full = Recipe { clues: Some(81..=81), ..Recipe::new(rules.clone()) };
    let grid = full.generate(1, &settings)?.complete()?.swap_remove(0);
    for _ in 0..ATTEMPTS {
        let mut line = vec![rng.usize(..81)];
        while line.len() < length {
            let step = [1, 8, 9, 10][rng.usize(..4)];
            line.push((line[line.len() - 1] + if rng.bool() { step } else { 81 - step }) % 81);
        }
        let is_free =
            rules.markings().iter().all(|other| other.cells.iter().all(|cell| !line.contains(cell)));
        if let Ok(more) = rules.clone().with_marking(mark, line)
            && is_free
            && rules.markings().len() < count
            && Sudoku::new(more.clone(), grid.cells().to_vec())?.solve(&settings) != Answer::None
        {
            rules = more;
        }
    }
    Ok(rules)
}

/// Puzzles with no spare clue.
fn generated(runner: &Runner) -> anyhow::Result<Vec<Case>> {
    let classic = Rules::classic(9)?;
    let mut cases = Vec::new();
    for seed in (0..FAMILY_SIZE as u64).map(|index| runner.seed * FAMILY_SIZE as u64 + index) {
        let mut recipes = Vec::new();
        for largest in [Scatter::USUAL_CAGE, 8] {
            let scatter = Scatter { cages: Some(largest), ..Scatter::default() };
            recipes
                .push((format!("cages up to {largest}"), Recipe { scatter, ..Recipe::new(classic.clone()) }));
        }
        for global in [Global::AntiKnight, Global::AntiKing, Global::NonConsecutive] {
            recipes.push((global.name().into(), Recipe::new(classic.clone().with(global))));
        }
        for marked in MARKED {
            recipes.push((marked.0.name().into(), Recipe::new(random_lines(marked, seed)?)));
        }
        let named = recipes.into_iter().map(|(name, recipe)| (format!("random: {name}"), recipe));
        for (name, recipe) in named.filter(|(name, _)| runner.is_selected(name)) {
            let puzzle =
                recipe.generate(1, &Settings { seed, ..Settings::default() })?.complete()?.swap_remove(0);
            cases.push((name, format!("{}{puzzle}", puzzle.rules())));
        }
    }
    Ok(cases)
}

/// The corpus has a folder for each family in sudoku/variants, and there a file for each puzzle.
fn collected(runner: &Runner) -> anyhow::Result<Vec<Case>> {
    let mut cases = Vec::new();
    for family in runner.corpus.iter().flat_map(|corpus| corpus.join("sudoku/variants").read_dir()).flatten()
    {
        let family = family?;
        for file in family.path().read_dir()? {
            cases.push((
                family.file_name().to_string_lossy().into(),
                pavane::input::read_text(&file?.path())?,
            ));
        }
    }
    Ok(cases)
}

/// A puzzle with the usual boxes as the peer reads it.
fn constraint_string(puzzle: &Sudoku) -> anyhow::Result<String> {
    let rules = puzzle.rules();
    let side = rules.side();
    ensure!(rules.regions() == Rules::classic(side)?.regions(), "only the usual boxes are translated");
    let name = |cell: usize| {
        let [row, column] =
            [cell / side, cell % side].map(|index| char::from_digit(index as u32 + 1, 17).unwrap_or('?'));
        format!("~R{row}C{column}")
    };
    let names = |cells: &[usize]| cells.iter().map(|&cell| name(cell)).collect::<String>();
    let mut parts = vec![format!("Shape~{side}x{side}")];
    let mut extras = rules.extras().to_vec();
    // The peer derives more from windows and diagonals than from their cells.
    if let Ok(windoku) = Rules::classic(side)?.with_windows()
        && windoku.extras().iter().all(|window| extras.contains(window))
    {
        extras.retain(|extra| !windoku.extras().contains(extra));
        parts.push("Windoku".into());
    }
    let diagonals = Rules::classic(side)?.with_diagonals();
    parts.extend(extras.iter().map(
        |extra| match diagonals.extras().iter().position(|other| other == extra) {
            Some(index) => format!("Diagonal~{}", [-1, 1][index]),
            None => format!("AllDifferent{}", names(extra)),
        },
    ));
    parts.extend(rules.cages().iter().map(|cage| format!("Cage~{}{}", cage.sum, names(&cage.cells))));
    for global in rules.globals() {
        parts.push(match global {
            Global::AntiKnight => "AntiKnight".into(),
            Global::AntiKing => "AntiKing".into(),
            Global::NonConsecutive => "AntiConsecutive".into(),
            Global::AllDots => "StrictKropki".into(),
            _ => bail!("{global:?} is not translated"),
        });
    }
    for marking in rules.markings() {
        let kind = match marking.mark {
            Mark::Odd | Mark::Even => continue,
            Mark::Thermometer => "Thermo".into(),
            Mark::Arrow { circle: 1 } => "Arrow".into(),
            Mark::Arrow { circle } => format!("PillArrow~{circle}"),
            Mark::WhiteDot => "WhiteDot".into(),
            Mark::BlackDot => "BlackDot".into(),
            Mark::Whisper { gap } => format!("Whisper~{gap}"),
            Mark::Renban => "Renban".into(),
            Mark::Cage => "AllDifferent".into(),
            mark => bail!("{mark:?} is not translated"),
        };
        parts.push(kind + &names(&marking.cells));
    }
    for (cell, &clue) in puzzle.cells().iter().enumerate() {
        let digits =
            (1..=side as u8).filter(|&digit| rules.allows(cell, digit) && (clue == 0 || clue == digit));
        let digits: Vec<String> = digits.map(|digit| format!("_{digit}")).collect();
        if digits.len() < side {
            parts.push(name(cell) + &digits.concat());
        }
    }
    Ok(format!(".{}", parts.join(".")))
}

/// The solutions up to two, and the milliseconds of the fastest of a few runs.
fn time_pavane(runner: &Runner, text: &str) -> anyhow::Result<(u64, f64)> {
    let settings = Settings {
        threads: 1,
        time_limit: Some(Duration::from_secs_f64(runner.limit)),
        ..Settings::default()
    };
    let mut best = f64::MAX;
    let mut solutions = 0;
    for _ in 0..RUNS {
        let started = Instant::now();
        solutions = match text.parse::<Sudoku>()?.solve(&settings) {
            Answer::None => 0,
            Answer::Unique(_) => 1,
            Answer::Multiple(_) => 2,
            Answer::Stopped(_) => bail!("Pavane passed the limit on\n{text}"),
        };
        best = best.min(started.elapsed().as_secs_f64() * 1e3);
        if best > HARD {
            break;
        }
    }
    Ok((solutions, best))
}

/// The peer's milliseconds, or the limit if it passed that.
fn time_peer(runner: &Runner, text: &str, solutions: u64) -> anyhow::Result<Option<f64>> {
    let Some(mut peer) = runner.peer("iss") else { return Ok(None) };
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, constraint_string(&text.parse()?)?)?;
    let Some(run) = runner.time(&mut peer, Some(file.path()))? else { return Ok(Some(runner.limit * 1e3)) };
    let (found, time) =
        run.stdout.trim().split_once(' ').with_context(|| format!("iss failed: {}", run.stderr))?;
    ensure!(found.parse() == Ok(solutions), "iss finds {found} solutions and Pavane {solutions} of\n{text}");
    Ok(Some(time.parse()?))
}

pub fn print(runner: &Runner) -> anyhow::Result<()> {
    let mut families: BTreeMap<String, Vec<(f64, Option<f64>)>> = BTreeMap::new();
    for (family, text) in
        collected(runner)?.into_iter().chain(generated(runner)?).filter(|case| runner.is_selected(&case.0))
    {
        let (solutions, own) = time_pavane(runner, &text)?;
        families.entry(family).or_default().push((own, time_peer(runner, &text, solutions)?));
    }
    let all = families.values().flatten().copied().collect();
    println!(
        "| family | puzzles | Pavane, ms | ISS, ms | speed-up | least | least where ISS takes over {HARD} ms |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (family, times) in families.into_iter().chain([("all".into(), all)]) {
        let own = geometric_mean(&times.iter().map(|time| time.0).collect::<Vec<_>>());
        let peer =
            times.iter().map(|time| time.1).collect::<Option<Vec<_>>>().map(|all| geometric_mean(&all));
        let least = |from: f64| {
            let ratios =
                times.iter().filter_map(|&(own, peer)| Some(peer.filter(|&peer| peer > from)? / own));
            cell(ratios.reduce(f64::min), 1)
        };
        let speed_up = cell(peer.map(|peer| peer / own), 1);
        println!(
            "| {family} | {} | {own:.2} | {} | {speed_up} | {} | {} |",
            times.len(),
            cell(peer, 1),
            least(0.0),
            least(HARD)
        );
    }
    Ok(())
}
