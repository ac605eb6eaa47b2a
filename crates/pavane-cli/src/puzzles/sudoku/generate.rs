//! `pavane sudoku generate`

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::ops::RangeInclusive;
use std::time::Instant;

use anyhow::ensure;
use pavane_puzzles::sudoku::{Layout, Level, Rating, Recipe, Scatter, Symmetry};

use super::look::{Look, MOST_DRAWN};
use super::rules::RuleArgs;
use crate::exit::Exit;
use crate::output::{Files, Kind, flow, note};
use crate::puzzles::{Run, emit};
use crate::session::SearchArgs;

#[derive(clap::Args)]
#[command(after_help = "\
The same --seed gives the same puzzles, on any number of threads; without it they differ on each run.

Examples:
  pavane sudoku generate -n 1000 --minimal --seed 1
  pavane sudoku generate -n 6 --symmetry half-turn --clues 28-32 -o sheet.svg
  pavane sudoku generate -n 100 --level hard
  pavane sudoku generate -n 6 --killer --level hard -o killers.html
  pavane sudoku generate --size 6 --jigsaw")]
pub struct Generate {
    /// How many puzzles
    #[arg(short = 'n', long, visible_alias = "count", value_name = "N", default_value_t = 1)]
    number: usize,
    /// The side of the grid, from 4 to 36 [default: 9]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// The clues' symmetry: none, half-turn, quarter-turn, mirror, flip, diagonal, antidiagonal or full
    #[arg(long, value_name = "NAME", default_value = "none")]
    symmetry: Symmetry,
    /// How many clues, such as 30 or 26-30 [default: few]
    #[arg(long, value_name = "RANGE", value_parser = clue_range)]
    clues: Option<RangeInclusive<usize>>,
    /// Leave no spare clue
    #[arg(long)]
    minimal: bool,
    /// How hard: easy, medium, hard, expert or extreme
    #[arg(long, value_name = "NAME", conflicts_with = "rating")]
    level: Option<Level>,
    /// The rating on Sudoku Explainer's scale, such as 4.2, 4-5 or 8+
    #[arg(long, value_name = "RANGE", value_parser = Rating::range)]
    rating: Option<RangeInclusive<Rating>>,
    /// Give each puzzle random regions in place of boxes
    #[arg(long)]
    jigsaw: bool,
    /// Cover each puzzle with random cages, which need no clue
    #[arg(long)]
    killer: bool,
    /// The most cells in such a cage
    #[arg(long, value_name = "N", requires = "killer", default_value_t = Scatter::USUAL_CAGE)]
    largest_cage: usize,
    /// Print one new puzzle as a dlx problem instead
    #[arg(long)]
    emit: bool,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    search: SearchArgs,
}

fn clue_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (least, most) = text.split_once("..").or(text.split_once(['-', ':'])).unwrap_or((text, text));
    let range = least.trim().parse().ok().zip(most.trim().parse().ok()).map(|(least, most)| least..=most);
    range.filter(|range| !range.is_empty()).ok_or("expected a number or a range, such as 30 or 26-30")
}

impl Generate {
    pub fn run(self) -> anyhow::Result<Exit> {
        let variant = self.rules.variant(&self.search.limits)?;
        let scatter = Scatter { regions: self.jigsaw, cages: self.killer.then_some(self.largest_cage) };
        let recipe = Recipe {
            symmetry: self.symmetry,
            clues: self.clues,
            minimal: self.minimal,
            ratings: self.rating.or(self.level.map(Level::ratings)),
            ..Recipe::of_variant(&variant, self.size, scatter)?
        };
        let mut files = Files::reading(&self.rules.rules);
        let mut session = self.search.start_streaming();
        session.settings.seed = self.search.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        if self.emit {
            ensure!(self.number == 1, "--emit prints one puzzle: leave out -n");
            let out = files.create(self.look.output.as_deref(), &[Kind::Text])?;
            let run = Run::of(session);
            let puzzles = recipe.generate(1, &run.settings())?.complete()?;
            return emit(&puzzles[0].problem_within(&run.limits)?, out);
        }
        let (mut out, picture) = self.look.open(files, &[Kind::Text])?;
        let layout = self.look.layout(&out);
        let started = Instant::now();
        let is_tall = !matches!(layout, Layout::Same | Layout::Line) || !recipe.scatter.is_empty();
        let mut written = Ok(());
        let mut drawn = Vec::new();
        let mut first = true;
        let made = recipe.for_each(self.number, &session.settings, |mut puzzle| {
            if let Some(symbols) = &variant.symbols {
                puzzle = puzzle.with_symbols(symbols.clone()).expect("the rules took these symbols");
            }
            let gap = if is_tall && !first { "\n" } else { "" };
            // The rules go with the puzzles, so that the file can be read back.
            let heading = if std::mem::take(&mut first) || is_tall {
                puzzle.rules().to_string()
            } else {
                String::new()
            };
            written = writeln!(out, "{gap}{heading}{}", puzzle.to_text(layout));
            if picture.is_some() && drawn.len() < MOST_DRAWN {
                drawn.push((puzzle, None).into());
            }
            flow(&written, false)
        });
        written?;
        // Puzzles that were made before a failure are kept, but an older file is not replaced by none.
        if made.is_ok() || !first {
            out.finish()?;
        }
        let (made, stop) = made?.into_parts();
        if self.search.stats {
            let seed = session.settings.seed;
            let seconds = started.elapsed().as_secs_f64();
            note(format_args!("puzzles {made}, seed {seed}, seconds {seconds:.6}"));
        }
        if let Some(picture) = picture {
            let unsolved = self.look.draw_unsolved(picture, drawn, made as u64, &self.search.limits)?;
            if let (None, Some(stop)) = (stop, unsolved) {
                return Ok(Exit::stopped(stop, "the sheet lacks some solutions"));
            }
        }
        Ok(stop.map_or(Exit::Done, |stop| {
            Exit::stopped(stop, &format!("{made} of {} puzzles were made", self.number))
        }))
    }
}
