//! Sudoku grids.

use pavane::{Limits, Outcome, Settings, Stop};
use pavane_puzzles::sudoku::{
    Answer, Candidate, HintRequest, Layout, NotUnique, RecipeRequest, Step, Sudoku, Symbols,
};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::call::{Call, Result, Thrown, from_js, refuse, to_js};
use crate::problem::Core;
use crate::reply::counted;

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

#[derive(Serialize)]
struct GradeFields {
    rating: f64,
    level: &'static str,
    technique: Option<&'static str>,
    exact: bool,
}

/// A cell, or with a digit a candidate.
#[derive(Serialize)]
struct Place {
    row: usize,
    column: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    digit: Option<u8>,
}

#[derive(Serialize)]
struct StepFields<'a> {
    technique: &'static str,
    rating: f64,
    placed: Option<Place>,
    removed: Vec<Place>,
    cells: Vec<Place>,
    text: &'a str,
}

#[derive(Serialize)]
struct HintFields<'a> {
    text: String,
    steps: Vec<StepFields<'a>>,
    mistakes: Vec<Place>,
    after: State,
}

#[wasm_bindgen]
pub struct Grid {
    sudoku: Sudoku,
    source: Option<String>,
}

/// A puzzle's searches do not say what stopped them, but their limits do.
fn within<T>(call: &Call, job: impl FnOnce(&Settings) -> T) -> (T, impl Fn() -> Stop) {
    let limits = Limits::start(&call.settings());
    (job(limits.settings()), move || limits.reason())
}

fn refusal(error: NotUnique, stop: impl Fn() -> Stop) -> Thrown {
    if error == NotUnique::Stopped { stop().into() } else { refuse(error) }
}

#[wasm_bindgen]
impl Grid {
    #[wasm_bindgen(constructor)]
    pub fn new(state: JsValue) -> Result<Grid> {
        let State { board, rules, candidates, source } = from_js(state)?;
        let mut sudoku = Sudoku::from_digits(board, &rules.parse()?)?.with_candidates(&candidates)?;
        if let Some(source) = &source {
            sudoku = sudoku.with_symbols(source.parse::<Sudoku>()?.symbols())?;
        }
        Ok(Self { sudoku, source })
    }

    /// The state of the one puzzle in a text.
    pub fn parse(text: &str, rules: &str) -> Result<JsValue> {
        let sudoku = Sudoku::parse(text, &rules.parse()?)?;
        to_js(&State::of(
            &sudoku,
            Some(&if rules.is_empty() { text.into() } else { format!("{rules}\n{text}") }),
        ))
    }

    /// The state of a new puzzle.
    pub fn generate(call: &Call, request: JsValue) -> Result<JsValue> {
        let puzzles =
            from_js::<RecipeRequest>(request)?.recipe()?.generate(1, &call.settings())?.complete()?;
        to_js(&State::of(&puzzles[0], None))
    }

    pub fn state(&self) -> Result<JsValue> {
        to_js(&self.state_of(&self.sudoku))
    }

    pub fn text(&self, is_line: bool) -> String {
        self.sudoku.to_text(if is_line { Layout::Line } else { Layout::Grid })
    }

    /// The region of each cell of the board, and each cage as its sum and its places.
    pub fn layout(&self) -> Result<JsValue> {
        let rules = self.sudoku.rules();
        let span = rules.span();
        let region = |place| Some(rules.regions()[rules.cell_at(place / span, place % span)?]);
        let cages: Vec<_> = rules.cages().iter().map(|cage| (cage.sum, self.places(&cage.cells))).collect();
        to_js(&((0..span * span).map(region).collect::<Vec<_>>(), cages))
    }

    pub fn problem(&self, call: &Call) -> Result<Core> {
        Ok(self.sudoku.problem_within(&Limits::start(&call.settings()))?.into())
    }

    /// A solution's state and whether it is the only one, or `null`.
    pub fn solve(&self, call: &Call) -> Result<JsValue> {
        let (answer, stop) = within(call, |settings| self.sudoku.solve(settings));
        let found = match answer {
            Answer::None => self.sudoku.clash().map_or(Ok(None), |clash| Err(refuse(clash)))?,
            Answer::Unique(solution) => Some((self.state_of(&solution), true)),
            Answer::Multiple(solution) => Some((self.state_of(&solution), false)),
            Answer::Stopped(_) => return Err(stop().into()),
        };
        to_js(&found)
    }

    pub fn count(&self, call: &Call, most: Option<f64>) -> Result<JsValue> {
        let most = most.map(|most| most as u64);
        let (count, stop) = within(call, |settings| self.sudoku.count(most, settings));
        let is_done = count.exact || most.is_some_and(|most| count.solutions >= most.into());
        counted(Outcome::from_parts(count.solutions, (!is_done).then(stop)))
    }

    pub fn grade(&self, call: &Call) -> Result<JsValue> {
        let (grade, stop) = within(call, |settings| self.sudoku.grade(settings));
        let grade = grade.map_err(|error| refusal(error, stop))?;
        to_js(&GradeFields {
            rating: grade.rating.value(),
            level: grade.level.name(),
            technique: grade.technique,
            exact: grade.exact,
        })
    }

    pub fn hint(&self, call: &Call, start: Option<Grid>, to_digit: bool) -> Result<JsValue> {
        let request = HintRequest { start: start.as_ref().map(|start| &start.sudoku), to_digit };
        let (hint, stop) = within(call, |settings| self.sudoku.hint(request, settings));
        let hint = hint.map_err(|error| {
            let fault = if error == NotUnique::None { self.sudoku.fault(&call.settings()) } else { None };
            fault.map_or_else(|| refusal(error, stop), |fault| refuse(format!("{error}: {fault}")))
        })?;
        let mistakes = hint.mistake.as_ref().map_or(&[][..], |mistake| &mistake.cells);
        to_js(&HintFields {
            text: hint.to_string(),
            steps: hint.steps.iter().map(|step| self.step(step)).collect(),
            mistakes: self.places(mistakes),
            after: self.state_of(&hint.after()),
        })
    }

    fn step<'a>(&self, step: &'a Step) -> StepFields<'a> {
        let candidate = |option: &Candidate| Place { digit: Some(option.digit), ..self.place(option.cell) };
        StepFields {
            technique: step.technique,
            rating: step.rating.value(),
            placed: step.placed.as_ref().map(candidate),
            removed: step.removed.iter().map(candidate).collect(),
            cells: self.places(step.cells()),
            text: &step.text,
        }
    }

    fn place(&self, cell: usize) -> Place {
        let (row, column) = self.sudoku.rules().place(cell);
        Place { row, column, digit: None }
    }

    fn places(&self, cells: &[usize]) -> Vec<Place> {
        cells.iter().map(|&cell| self.place(cell)).collect()
    }

    fn state_of(&self, grid: &Sudoku) -> State {
        State::of(grid, self.source.as_deref())
    }
}
