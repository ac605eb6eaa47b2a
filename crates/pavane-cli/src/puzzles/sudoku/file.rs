//! Answering each puzzle of a file.

use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::ensure;
use pavane::input;
use pavane_puzzles::sudoku::{self, Job, Sudoku, Summary, Task};

use super::look::{Look, MOST_DRAWN};
use super::rules::RuleArgs;
use crate::exit::Exit;
use crate::output::{Files, Kind, Output, is_stream, note};
use crate::puzzles::{Run, emit};
use crate::session::SearchArgs;
use crate::source::{is_typed, read_text};
use crate::stopping::Watched;

#[derive(clap::Args)]
pub struct FileArgs {
    /// The puzzles, perhaps gzipped; `-` is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Keep titles, comments, ids and ratings round the answers
    #[arg(long)]
    keep_text: bool,
    /// Print a JSON object for each puzzle, one a line
    #[arg(long, conflicts_with = "keep_text")]
    json: bool,
    /// Print the puzzle as a dlx problem instead
    #[arg(long, conflicts_with_all = ["json", "keep_text"])]
    pub emit: bool,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    pub search: SearchArgs,
}

impl FileArgs {
    /// Does a task whose picture is a sheet of the puzzles.
    pub fn run(&self, task: Task, look: &Look) -> anyhow::Result<Exit> {
        if self.emit {
            return self.emit(task, look.output.as_deref());
        }
        let mut job = self.job(task)?;
        ensure!(!self.json || look.layout.is_none(), "--json has a layout of its own: leave out --layout");
        let (out, picture) = look.open(Files::reading(self.inputs()), self.kinds())?;
        job.layout = look.layout(&out);
        job.keep_grids = if picture.is_some() { MOST_DRAWN } else { 0 };
        let mut summary = self.answer(&job, out)?;
        if let Some(picture) = picture {
            let entries = summary.places.drain(..).map(Into::into).collect();
            if task == Task::Solve {
                look.draw_solved(picture, entries, summary.puzzles)?;
            } else {
                let stop = look.draw_unsolved(picture, entries, summary.puzzles, &self.search.limits)?;
                summary.stopped = summary.stopped.or(stop);
            }
        }
        Ok(Self::exit(task, &summary))
    }

    pub fn emit(&self, task: Task, output: Option<&Path>) -> anyhow::Result<Exit> {
        ensure!(
            matches!(task, Task::Solve | Task::Check | Task::Count(_)),
            "--emit prints the puzzle as it is: use it with `sudoku solve`"
        );
        let variant = self.rules.variant(&self.search.limits)?;
        let out = Files::reading(self.inputs()).create(output, &[Kind::Text])?;
        let puzzle = Sudoku::parse(&read_text(&self.file, &self.search.limits)?, &variant);
        let run = Run::new(&self.search);
        let problem = puzzle.map_err(|error| error.in_file(&self.file))?.problem_within(&run.limits)?;
        emit(&problem, out)
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.rules.rules.iter().chain([&self.file])
    }

    /// The kinds of file that may take the answers.
    pub fn kinds(&self) -> &'static [Kind] {
        if self.json { &[Kind::Json, Kind::Text] } else { &[Kind::Text] }
    }

    pub fn job(&self, task: Task) -> anyhow::Result<Job> {
        Ok(Job {
            task,
            variant: self.rules.variant(&self.search.limits)?,
            json: self.json,
            keep_text: self.keep_text,
            is_live: is_stream(&self.file),
            ..Job::default()
        })
    }

    /// Writes the answers, and finishes the output unless the file could not be read.
    pub fn answer(&self, job: &Job, mut out: Output) -> anyhow::Result<Summary> {
        let puzzles = if is_typed(&self.file) {
            Box::new(Cursor::new(read_text(&self.file, &self.search.limits)?))
        } else {
            input::open(&self.file)?
        };
        let puzzles = BufReader::with_capacity(1 << 18, Watched(puzzles));
        let session = self.search.start_streaming();
        let started = Instant::now();
        let report = |remark: input::ReadError| note(remark.in_file(&self.file));
        let mut summary = sudoku::stream(puzzles, &mut out, job, &session.settings, report)?;
        drop(session);
        if self.search.stats {
            let Summary { puzzles, invalid, none, multiple, .. } = summary;
            let seconds = started.elapsed().as_secs_f64();
            note(format_args!(
                "puzzles {puzzles}, invalid {invalid}, none {none}, multiple {multiple}, seconds {seconds:.6}"
            ));
        }
        let is_empty = summary.puzzles == 0 && summary.stopped.is_none();
        let empty = is_empty.then(|| input::ReadError::new("there is no puzzle in it"));
        if let Some(error) = summary.read_error.take().or(empty) {
            return Err(error.in_file(&self.file).into());
        }
        out.finish()?;
        Ok(summary)
    }

    pub fn exit(task: Task, summary: &Summary) -> Exit {
        if let Some(stop) = summary.stopped {
            return Exit::stopped(stop, "the answers are partial");
        }
        match task {
            _ if summary.invalid > 0 => Exit::BadInput,
            Task::Solve | Task::Minimize | Task::Grade | Task::Hint { .. } if summary.none > 0 => {
                Exit::NoSolution
            }
            _ => Exit::Done,
        }
    }
}
