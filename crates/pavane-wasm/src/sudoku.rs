//! Sudoku grids.

use pavane::{Limits, Outcome, Settings, Stop};
use pavane_puzzles::sudoku::{
    Answer, Candidate, HintRequest, Layout, NotUnique, RecipeRequest, Step, Sudoku, Symbols,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::call::{Call, Result, Thrown, from_json, refuse, to_json};
use crate::problem::{Core, Reply};

/// All of a grid, which JavaScript keeps between calls.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct State {
    board: Vec<u8>,
    rules: String,
    candidates: Vec<u64>,
    /// The puzzle's text, where it has symbols of its own.
    source: Option<String>,
}

impl State {
    fn of(grid: &Sudoku, source: Option<&str>) -> Self {
        let source = source.filter(|_| grid.symbols() != Symbols::usual(grid.rules().side())).map(Into::into);
        Self { board: grid.board(), rules: grid.rules().to_string(), candidates: grid.candidates(), source }
    }
}

#[wasm_bindgen]
pub struct Grid {
    sudoku: Sudoku,
    source: Option<String>,
}

/// A puzzle's searches do not say what stopped them, but their limits do.
fn within<T>(call: &Call, job: impl FnOnce(&Settings) -> T) -> (T, impl Fn() -> Stop) {
    let limits = Limits::start(&call.settings());
    (job(limits.settings()), move || limits.check().err().unwrap_or(Stop::MemoryLimit))
}

fn refusal(error: NotUnique, stop: impl Fn() -> Stop) -> Thrown {
    if error == NotUnique::Stopped { stop().into() } else { refuse(error) }
}

#[wasm_bindgen]
impl Grid {
    #[wasm_bindgen(constructor)]
    pub fn new(state: &str) -> Result<Grid> {
        let State { board, rules, candidates, source } = serde_json::from_str(state).map_err(refuse)?;
        let mut sudoku = Sudoku::from_digits(board, &rules.parse()?)?.with_candidates(&candidates)?;
        if let Some(source) = &source {
            sudoku = sudoku.with_symbols(source.parse::<Sudoku>()?.symbols())?;
        }
        Ok(Self { sudoku, source })
    }

    /// The state of the one puzzle in a text.
    pub fn parse(text: &str, rules: &str) -> Result<String> {
        let sudoku = Sudoku::parse(text, &rules.parse()?)?;
        to_json(&State::of(
            &sudoku,
            Some(&if rules.is_empty() { text.into() } else { format!("{rules}\n{text}") }),
        ))
    }

    /// The state of a new puzzle.
    pub fn generate(call: &Call, request: &str) -> Result<String> {
        let puzzles =
            from_json::<RecipeRequest>(request)?.recipe()?.generate(1, &call.settings())?.complete()?;
        to_json(&State::of(&puzzles[0], None))
    }

    pub fn state(&self) -> Result<String> {
        to_json(&self.state_of(&self.sudoku))
    }

    pub fn text(&self, is_line: bool) -> String {
        self.sudoku.to_text(if is_line { Layout::Line } else { Layout::Grid })
    }

    pub fn svg(&self, solution: Option<Grid>) -> String {
        self.sudoku.to_svg(solution.as_ref().map(|solution| &solution.sudoku))
    }

    pub fn problem(&self, call: &Call) -> Result<Core> {
        Ok(self.sudoku.problem_within(&Limits::start(&call.settings()))?.into())
    }

    /// A solution's state and whether it is the only one, or `null`.
    pub fn solve(&self, call: &Call) -> Result<String> {
        let (answer, stop) = within(call, |settings| self.sudoku.solve(settings));
        let found = match answer {
            Answer::None => self.sudoku.clash().map_or(Ok(None), |clash| Err(refuse(clash)))?,
            Answer::Unique(solution) => Some((self.state_of(&solution), true)),
            Answer::Multiple(solution) => Some((self.state_of(&solution), false)),
            Answer::Stopped(_) => return Err(stop().into()),
        };
        to_json(&found)
    }

    pub fn count(&self, call: &Call, most: Option<f64>) -> Result<Reply> {
        let most = most.map(|most| most as u64);
        let (count, stop) = within(call, |settings| self.sudoku.count(most, settings));
        let is_done = count.exact || most.is_some_and(|most| count.solutions >= most.into());
        Reply::of_count(Outcome::from_parts(count.solutions, (!is_done).then(stop)))
    }

    pub fn grade(&self, call: &Call) -> Result<String> {
        let (grade, stop) = within(call, |settings| self.sudoku.grade(settings));
        let grade = grade.map_err(|error| refusal(error, stop))?;
        let fields = json!({
            "rating": grade.rating.value(),
            "level": grade.level.name(),
            "technique": grade.technique,
            "exact": grade.exact,
        });
        Ok(fields.to_string())
    }

    pub fn hint(&self, call: &Call, start: Option<Grid>, to_digit: bool) -> Result<String> {
        let request = HintRequest { start: start.as_ref().map(|start| &start.sudoku), to_digit };
        let (hint, stop) = within(call, |settings| self.sudoku.hint(request, settings));
        let hint = hint.map_err(|error| {
            let fault = if error == NotUnique::None { self.sudoku.fault(&call.settings()) } else { None };
            fault.map_or_else(|| refusal(error, stop), |fault| refuse(format!("{error}: {fault}")))
        })?;
        let mistakes = hint.mistake.as_ref().map_or(&[][..], |mistake| &mistake.cells);
        let fields = json!({
            "text": hint.to_string(),
            "steps": hint.steps.iter().map(|step| self.step(step)).collect::<Value>(),
            "mistakes": self.places(mistakes),
            "after": self.state_of(&hint.after()),
            "svg": hint.to_svg(),
        });
        Ok(fields.to_string())
    }

    fn step(&self, step: &Step) -> Value {
        let candidate = |option: &Candidate| {
            let (row, column) = self.sudoku.rules().place(option.cell);
            json!({ "row": row, "column": column, "digit": option.digit })
        };
        json!({
            "technique": step.technique,
            "rating": step.rating.value(),
            "placed": step.placed.as_ref().map(candidate),
            "removed": step.removed.iter().map(candidate).collect::<Value>(),
            "cells": self.places(step.cells()),
            "text": step.text,
        })
    }

    fn places(&self, cells: &[usize]) -> Value {
        let place = |&cell: &usize| {
            let (row, column) = self.sudoku.rules().place(cell);
            json!({ "row": row, "column": column })
        };
        cells.iter().map(place).collect()
    }

    fn state_of(&self, grid: &Sudoku) -> State {
        State::of(grid, self.source.as_deref())
    }
}
