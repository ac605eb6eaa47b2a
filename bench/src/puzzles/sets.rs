//! Sets of Sudoku: generated from the seed, or public ones from CORPUS/sudoku.

use fastrand::Rng;
use pavane::Settings;
use pavane_puzzles::sudoku::{Answer, Layout, Level, Recipe, Rules, Sudoku, Variant};

use crate::runner::Runner;

/// The most puzzles that are generated for a set. More are disguises of those.
const MOST_GENERATED: usize = 20_000;

/// The same puzzle with its digits, bands, stacks and lines shuffled, and perhaps transposed.
pub fn permuted(puzzle: &Sudoku, rng: &mut Rng) -> anyhow::Result<Sudoku> {
    let side = puzzle.rules().side();
    let mut shuffled = |count: usize| {
        let mut order: Vec<usize> = (0..count).collect();
        rng.shuffle(&mut order);
        order
    };
    let [rows, columns] = [(); 2].map(|()| {
        let bands = shuffled(side.isqrt()).into_iter().map(|band| band * side.isqrt());
        bands
            .flat_map(|first| shuffled(side.isqrt()).into_iter().map(move |line| first + line))
            .collect::<Vec<_>>()
    });
    let digits = shuffled(side);
    let steps = if rng.bool() { (side, 1) } else { (1, side) };
    let clue = |cell: usize| puzzle.cells()[rows[cell / side] * steps.0 + columns[cell % side] * steps.1];
    let renamed = |clue: u8| clue.checked_sub(1).map_or(0, |digit| digits[usize::from(digit)] as u8 + 1);
    Ok(Sudoku::new(puzzle.rules().clone(), (0..side * side).map(clue).map(renamed).collect())?)
}

/// A puzzle with one more clue, which is wrong but repeats no digit.
fn spoilt(puzzle: &Sudoku, rng: &mut Rng) -> anyhow::Result<Sudoku> {
    loop {
        let mut cells = puzzle.cells().to_vec();
        let cell = rng.usize(..cells.len());
        if std::mem::replace(&mut cells[cell], rng.u8(1..=9)) == 0 {
            let changed = Sudoku::new(puzzle.rules().clone(), cells)?;
            if changed.clash().is_none() && matches!(changed.solve(&Settings::default()), Answer::None) {
                return Ok(changed);
            }
        }
    }
}

/// `None` for a name that is no generated set's.
fn generated(name: &str, count: usize, seed: u64) -> anyhow::Result<Option<Vec<Sudoku>>> {
    let minimal = |side| anyhow::Ok(Recipe { minimal: true, ..Recipe::new(Rules::classic(side)?) });
    let recipe = match name {
        "easy" => Recipe { clues: Some(34..=34), ..Recipe::new(Rules::classic(9)?) },
        "minimal" | "no-solution" => minimal(9)?,
        "extreme" => Recipe { ratings: Some(Level::Extreme.ratings()), ..minimal(9)? },
        "16x16" => minimal(16)?,
        "25x25" => Recipe { clues: Some(285..=285), ..Recipe::new(Rules::classic(25)?) },
        _ => return Ok(None),
    };
    let settings = Settings { seed, ..Settings::default() };
    let mut set = recipe.generate(count.min(MOST_GENERATED), &settings)?.complete()?;
    if name == "no-solution" {
        let mut rng = Rng::with_seed(seed);
        set = set.iter().map(|puzzle| spoilt(puzzle, &mut rng)).collect::<Result<_, _>>()?;
    }
    Ok(Some(set))
}

fn public(runner: &Runner, name: &str) -> anyhow::Result<Option<Vec<Sudoku>>> {
    let files = if runner.corpus.is_some() { runner.files("sudoku", &["txt"])? } else { Vec::new() };
    let Some((_, path)) = files.iter().find(|file| file.0 == name) else { return Ok(None) };
    let set = Sudoku::parse_all(&pavane::input::read_text(path)?, &Variant::default());
    Ok(Some(set.into_iter().collect::<Result<_, _>>()?))
}

/// So many permuted puzzles from a set, spread evenly over it. `None` if it is not selected, or public and not at hand.
pub fn draw(runner: &Runner, name: &str, count: usize) -> anyhow::Result<Option<Vec<Sudoku>>> {
    if !runner.is_selected(name) {
        return Ok(None);
    }
    let set = generated(name, count, runner.seed).transpose().or_else(|| public(runner, name).transpose());
    let Some(set) = set.transpose()? else { return Ok(None) };
    let mut rng = Rng::with_seed(runner.seed);
    let spread = set.iter().step_by((set.len() / count).max(1)).cycle().take(count);
    spread.map(|puzzle| permuted(puzzle, &mut rng).map(Some)).collect()
}

pub fn save(puzzles: &[Sudoku]) -> anyhow::Result<tempfile::NamedTempFile> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(
        &file,
        puzzles.iter().map(|puzzle| puzzle.to_text(Layout::Line) + "\n").collect::<String>(),
    )?;
    Ok(file)
}
