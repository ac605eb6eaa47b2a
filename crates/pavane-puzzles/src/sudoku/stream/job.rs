//! What is asked of a file, and what comes of it.

use pavane::Stop;

use crate::Error;
use crate::sudoku::{Grade, Hint, Layout, Sudoku, Variant, Verdict};

/// What to say of each puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Its solution, with `multiple` after it if there are others; or `none`.
    #[default]
    Solve,
    /// `none`, `unique` or `multiple`.
    Check,
    /// The same, with `minimal` or `not-minimal` for `unique`. The spare clues go into a note.
    CheckMinimal,
    /// Its number of solutions. A `+` follows a count that met this limit or was stopped.
    Count(Option<u64>),
    /// The puzzle with no spare clue; or `none` or `multiple`.
    Minimize,
    /// Its [`Grade`], and in JSON every step; or `none` or `multiple`.
    Grade,
    /// Its [`Hint`]; or `none` or `multiple`. The cells that may hold a wrong digit go into a note.
    Hint {
        /// Whether to go on until a step fills a cell.
        to_digit: bool,
    },
    /// Its [canonical form](Sudoku::canonical), in the usual symbols, with any rules that the job does not state.
    Canonical,
}

/// How to read a file and what to write. A bad puzzle gets `invalid`, and one cut short gets `stopped`.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// What to say of each puzzle.
    pub task: Task,
    /// Rules for every puzzle.
    pub variant: Variant,
    /// How to print grids.
    pub layout: Layout,
    /// Whether each answer is a line of JSON instead: `{"line": 1, "status": "unique", "grid": "..."}`.
    pub json: bool,
    /// Whether to keep titles, comments, ids and ratings round the answers.
    pub keep_text: bool,
    /// How many of the first puzzles to hand back in [`Summary::places`].
    pub keep_grids: usize,
    /// Whether the input may pause, as a pipe does. What has come is then answered before waiting for more.
    pub is_live: bool,
    /// For hints: the puzzle as it was set.
    pub start: Option<Sudoku>,
}

/// What a file held.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The puzzles, valid or not.
    pub puzzles: u64,
    /// Those that could not be read.
    pub invalid: u64,
    /// Those with no solution, or in which a hint found a mistake.
    pub none: u64,
    /// Those with several.
    pub multiple: u64,
    /// What ended the run early, if anything did.
    pub stopped: Option<Stop>,
    /// The first puzzles, valid or not.
    pub places: Vec<Place>,
    /// Why the input could not be read to its end.
    pub read_error: Option<Error>,
}

/// A puzzle of a file, and what became of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Place {
    /// The line on which it starts.
    pub line: usize,
    /// How many solutions it has, or that a limit cut it short. Nothing if it is invalid, or the task does not tell.
    pub verdict: Option<Verdict>,
    /// The puzzle, as minimized or canonical if that was the task. Nothing if it is invalid.
    pub puzzle: Option<Sudoku>,
    /// A solution, if the task was to solve or grade it and one was found.
    pub solution: Option<Sudoku>,
    /// Its grade, if that was the task and it has one.
    pub grade: Option<Grade>,
    /// A hint, if that was the task and there is one.
    pub hint: Option<Hint>,
}
