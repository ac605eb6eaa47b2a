//! `pavane sudoku`

mod generate;
mod look;
mod rules;

use std::io::{BufReader, Cursor};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use pavane::input;
use pavane_puzzles::sudoku::{self, Job, Sudoku, Task};

use self::generate::Generate;
use self::look::{Look, MOST_DRAWN};
use self::rules::RuleArgs;
use super::{Run, emit};
use crate::exit::Exit;
use crate::output::{Files, Kind, is_stream, note};
use crate::session::SearchArgs;
use crate::source::{is_typed, read_text};
use crate::stopping::Watched;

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
            let entries = summary.places.into_iter().map(Into::into).collect();
            let draw = if task == Task::Solve { Look::draw_solved } else { Look::draw_unsolved };
            draw(look, picture, entries, summary.puzzles)?;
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
