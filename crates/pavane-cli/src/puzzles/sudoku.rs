//! `pavane sudoku`

use std::io::{BufReader, Cursor, IsTerminal, Write};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use pavane::input;
use pavane_puzzles::sudoku::{self, Job, Layout, Recipe, Sudoku, Symbols, Symmetry, Task, Variant};

use super::{Run, emit, shows_colours};
use crate::exit::Exit;
use crate::flags::LimitArgs;
use crate::output::{Files, Kind, Output, is_stream, note};
use crate::session::SearchArgs;
use crate::source::{is_typed, read_text};
use crate::stopping::Watched;

/// The most grids on one SVG sheet.
const MOST_DRAWN: usize = 1000;

/// The most cells on it, so that it is soon drawn after a stop.
const MOST_CELLS_DRAWN: usize = MOST_DRAWN * 16 * 16;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print each puzzle's solution, in the layout that it came in
    #[command(after_help = "\
`none` or `invalid` stands in place of a missing solution, and `multiple` follows one that is not unique.

Examples:
  pavane sudoku solve puzzles.txt
  pavane sudoku solve killer.txt -o solution.svg")]
    Solve {
        #[command(flatten)]
        file: FileArgs,
        #[command(flatten)]
        look: Look,
    },
    /// Say of each puzzle: none, unique or multiple
    #[command(after_help = "Example:\n  pavane sudoku check puzzles.txt --minimal")]
    Check {
        /// Say minimal or not-minimal for unique, and name the spare clues on standard error
        #[arg(long, conflicts_with = "emit")]
        minimal: bool,
        #[command(flatten)]
        file: FileArgs,
    },
    /// Print each puzzle's number of solutions
    #[command(after_help = "Example:\n  pavane sudoku count puzzles.txt --limit 1000")]
    Count {
        /// Stop each count at N, and print it as N+
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), conflicts_with = "emit")]
        limit: Option<u64>,
        #[command(flatten)]
        file: FileArgs,
    },
    /// Remove clues from each puzzle until none is spare
    #[command(after_help = "Example:\n  pavane sudoku minimize puzzles.txt --seed 7")]
    Minimize {
        #[command(flatten)]
        file: FileArgs,
        #[command(flatten)]
        look: Look,
    },
    /// Make new puzzles that have one solution
    Generate(Generate),
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// The boxes' rows and columns, such as 2x3 [default: as square as can be]
    #[arg(long, value_name = "RxC", value_parser = Variant::parse_boxes)]
    boxes: Option<(usize, usize)>,
    /// Both long diagonals hold each digit once (Sudoku X)
    #[arg(long)]
    diagonals: bool,
    /// The shaded windows hold each digit once (Windoku)
    #[arg(long)]
    windows: bool,
    /// The symbols, such as 1-9A-G, 0-F, A-P or numbers [default: by the content]
    #[arg(long, value_name = "LIST")]
    symbols: Option<Symbols>,
    /// A file of regions, extra groups and cages that hold for every puzzle
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

fn agree<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
    one.is_none() || other.is_none() || one == other
}

impl RuleArgs {
    fn variant(&self, limits: &LimitArgs) -> anyhow::Result<Variant> {
        let read = |path| read_text(path, limits)?.parse::<Variant>().map_err(|error| error.in_file(path));
        let mut variant = self.rules.as_deref().map(read).transpose()?.unwrap_or_default();
        ensure!(agree(&self.boxes, &variant.boxes), "--boxes differs from the boxes in --rules");
        ensure!(agree(&self.symbols, &variant.symbols), "--symbols differs from the symbols in --rules");
        variant.boxes = self.boxes.or(variant.boxes);
        variant.diagonals |= self.diagonals;
        variant.windows |= self.windows;
        variant.symbols = self.symbols.clone().or(variant.symbols);
        Ok(variant)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LayoutName {
    /// As each puzzle came
    Same,
    /// A line for each grid
    Line,
    /// A line for each row
    Grid,
    /// With lines round the boxes
    Ruled,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = None)]
pub struct Look {
    /// How to print grids [default: ruled on a terminal, else same]
    #[arg(long, value_name = "NAME", ignore_case = true, conflicts_with = "emit")]
    layout: Option<LayoutName>,
    /// Write to this file; a name that ends in .svg gets a printable picture
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Look {
    /// Opens the output for text, and that for a picture if one is wanted. `kinds` are those of the text.
    fn open(&self, mut files: Files, kinds: &[Kind]) -> anyhow::Result<(Output, Option<Output>)> {
        let out = files.create(self.output.as_deref(), &[kinds, &[Kind::Svg]].concat())?;
        Ok(if out.kind == Kind::Svg { (files.stdout()?, Some(out)) } else { (out, None) })
    }

    fn layout(&self, out: &Output) -> Layout {
        let on_terminal = out.is_stdout() && std::io::stdout().is_terminal();
        match self.layout.unwrap_or(if on_terminal { LayoutName::Ruled } else { LayoutName::Same }) {
            LayoutName::Same => Layout::Same,
            LayoutName::Line => Layout::Line,
            LayoutName::Grid => Layout::Grid,
            LayoutName::Ruled if on_terminal && shows_colours() => Layout::Coloured,
            LayoutName::Ruled => Layout::Ruled,
        }
    }
}

/// Draws the first of `valid` puzzles.
fn draw(mut picture: Output, grids: &[(Sudoku, Option<Sudoku>)], valid: u64) -> std::io::Result<()> {
    if grids.is_empty() {
        note("no picture was drawn");
        return Ok(());
    }
    let mut cells = 0;
    let fits = |grid: &&(Sudoku, _)| {
        cells += grid.0.cells().len();
        cells <= MOST_CELLS_DRAWN
    };
    let grids = &grids[..grids.iter().take_while(fits).count()];
    if valid > grids.len() as u64 {
        note(format_args!("the picture shows the first {} puzzles", grids.len()));
    }
    picture.write_all(sudoku::sheet(grids).as_bytes())?;
    picture.finish()
}

#[derive(clap::Args)]
pub struct FileArgs {
    /// The puzzles, perhaps gzipped; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Keep titles, comments, ids and ratings round the answers
    #[arg(long)]
    keep_text: bool,
    /// Print a JSON object for each puzzle, one a line
    #[arg(long, conflicts_with = "keep_text")]
    json: bool,
    /// Print the puzzle as a dlx problem instead
    #[arg(long, conflicts_with_all = ["json", "keep_text"])]
    emit: bool,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    search: SearchArgs,
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Solve { file, look } => file.run(Task::Solve, &look),
            Self::Check { minimal: true, file } => file.run(Task::CheckMinimal, &Look::default()),
            Self::Check { file, .. } => file.run(Task::Check, &Look::default()),
            Self::Count { limit, file } => file.run(Task::Count(limit), &Look::default()),
            Self::Minimize { file, look } => file.run(Task::Minimize, &look),
            Self::Generate(generate) => generate.run(),
        }
    }
}

impl FileArgs {
    fn run(&self, task: Task, look: &Look) -> anyhow::Result<Exit> {
        let variant = self.rules.variant(&self.search.limits)?;
        let mut files = Files::reading(self.rules.rules.iter().chain([&self.file]));
        if self.emit {
            ensure!(
                task != Task::Minimize,
                "--emit prints the puzzle as it is: pipe the minimized one to `solve --emit`"
            );
            let out = files.create(look.output.as_deref(), &[Kind::Text])?;
            let puzzle = Sudoku::parse(&read_text(&self.file, &self.search.limits)?, &variant);
            let run = Run::new(&self.search);
            let problem = puzzle.map_err(|error| error.in_file(&self.file))?.problem_within(&run.limits)?;
            return emit(&problem, out);
        }
        ensure!(!self.json || look.layout.is_none(), "--json has a layout of its own: leave out --layout");
        let (mut out, picture) =
            look.open(files, if self.json { &[Kind::Json, Kind::Text] } else { &[Kind::Text] })?;
        let puzzles = if is_typed(&self.file) {
            Box::new(Cursor::new(read_text(&self.file, &self.search.limits)?))
        } else {
            input::open(&self.file)?
        };
        let puzzles = BufReader::with_capacity(1 << 18, Watched(puzzles));
        let keep_grids = if picture.is_some() { MOST_DRAWN } else { 0 };
        let job = Job {
            task,
            variant,
            layout: look.layout(&out),
            json: self.json,
            keep_text: self.keep_text,
            keep_grids,
            is_live: is_stream(&self.file),
        };
        let session = self.search.start_streaming();
        let started = Instant::now();
        let report = |remark: input::ReadError| note(remark.in_file(&self.file).to_string());
        let summary = sudoku::stream(puzzles, &mut out, &job, &session.settings, report)?;
        drop(session);
        if self.search.stats {
            let sudoku::Summary { puzzles, invalid, none, multiple, .. } = summary;
            let seconds = started.elapsed().as_secs_f64();
            note(format_args!(
                "puzzles {puzzles}, invalid {invalid}, none {none}, multiple {multiple}, seconds {seconds:.6}"
            ));
        }
        let is_empty = summary.puzzles == 0 && summary.stopped.is_none();
        let empty = is_empty.then(|| input::ReadError::new("there is no puzzle in it"));
        if let Some(error) = summary.read_error.or(empty) {
            return Err(error.in_file(&self.file).into());
        }
        out.finish()?;
        if let Some(picture) = picture {
            let sudoku::Summary { puzzles, invalid, none, multiple, .. } = summary;
            if invalid + none + multiple > 0 {
                note(format_args!(
                    "the picture leaves out invalid puzzles ({invalid}), and does not mark those with no \
                     solution ({none}) or several ({multiple})"
                ));
            }
            draw(picture, &summary.grids, puzzles - invalid)?;
        }
        if let Some(stop) = summary.stopped {
            return Ok(Exit::stopped(stop, "the answers are partial"));
        }
        Ok(match task {
            _ if summary.invalid > 0 => Exit::BadInput,
            Task::Solve | Task::Minimize if summary.none > 0 => Exit::NoSolution,
            _ => Exit::Done,
        })
    }
}

#[derive(clap::Args)]
#[command(after_help = "\
The same --seed gives the same puzzles, on any number of threads; without it they differ on each run.

Examples:
  pavane sudoku generate -n 1000 --minimal --seed 1
  pavane sudoku generate -n 6 --symmetry half-turn --clues 28-32 -o sheet.svg
  pavane sudoku generate --size 6")]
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
    fn run(self) -> anyhow::Result<Exit> {
        let variant = self.rules.variant(&self.search.limits)?;
        let rules = variant.rules(self.size.or(variant.side()).unwrap_or(9))?;
        let recipe = Recipe {
            symmetry: self.symmetry,
            clues: self.clues,
            minimal: self.minimal,
            ..Recipe::new(rules)
        };
        let mut files = Files::reading(&self.rules.rules);
        let mut session = self.search.start_streaming();
        session.settings.seed = self
            .search
            .seed
            .unwrap_or_else(|| std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()));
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
        // The rules go with the puzzles, so that the file can be read back.
        let heading = recipe.rules.to_string();
        let is_tall = !matches!(layout, Layout::Same | Layout::Line);
        let mut written = Ok(());
        let mut drawn = Vec::new();
        let mut first = true;
        let made = recipe.for_each(self.number, &session.settings, |mut puzzle| {
            if let Some(symbols) = &variant.symbols {
                puzzle = puzzle.with_symbols(symbols.clone()).expect("the rules took these symbols");
            }
            let gap = if is_tall && !first { "\n" } else { "" };
            let heading = if std::mem::take(&mut first) || is_tall { &heading[..] } else { "" };
            written = writeln!(out, "{gap}{heading}{}", puzzle.to_text(layout));
            if picture.is_some() && drawn.len() < MOST_DRAWN {
                drawn.push((puzzle, None));
            }
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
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
            draw(picture, &drawn, made as u64)?;
        }
        Ok(stop.map_or(Exit::Done, |stop| {
            Exit::stopped(stop, &format!("{made} of {} puzzles were made", self.number))
        }))
    }
}
