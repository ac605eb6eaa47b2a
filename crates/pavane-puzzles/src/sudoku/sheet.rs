//! Puzzles on numbered pages, each in a numbered place.

use super::picture::{UNIT, draw};
use super::{Answer, Place, Sudoku, Verdict};
use crate::sheet::{Figure, READING_SCALE, Section, WORKING_SCALE};
use crate::svg::{INK, Picture};
use crate::{Sheet, Solutions};

/// A place on a sheet.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Nothing leaves the place empty.
    pub puzzle: Option<Sudoku>,
    /// What is filled in, where the sheet shows solutions.
    pub solution: Option<Sudoku>,
    /// What stands beside its number.
    pub remark: String,
}

impl Entry {
    /// A puzzle with its solution, marked unless it has just one.
    pub fn answered(puzzle: Sudoku, answer: Answer) -> Self {
        let (verdict, solution) = match answer {
            Answer::None => (Verdict::None, None),
            Answer::Unique(solution) => (Verdict::Unique, Some(solution)),
            Answer::Multiple(solution) => (Verdict::Multiple, Some(solution)),
            Answer::Stopped(solution) => (Verdict::Stopped { solved: solution.is_some() }, solution),
        };
        Self { puzzle: Some(puzzle), solution, remark: remark(verdict).into() }
    }
}

impl From<Place> for Entry {
    fn from(Place { line, verdict, puzzle, solution, grade, .. }: Place) -> Self {
        let remark = match (verdict, grade) {
            _ if puzzle.is_none() => format!("invalid (line {line})"),
            (_, Some(grade)) => {
                format!("{}, {}{}", grade.level, grade.rating, if grade.exact { "" } else { "+" })
            }
            (verdict, None) => verdict.map_or("", remark).into(),
        };
        Self { puzzle, solution, remark }
    }
}

impl From<(Sudoku, Option<Sudoku>)> for Entry {
    fn from((puzzle, solution): (Sudoku, Option<Sudoku>)) -> Self {
        Self { puzzle: Some(puzzle), solution, remark: String::new() }
    }
}

fn remark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::None => "no solution",
        Verdict::Unique => "",
        Verdict::Multiple => "several solutions",
        Verdict::Stopped { .. } => "stopped before an answer",
    }
}

/// An SVG file of puzzles, each filled in with the solution beside it in the list, if there is one.
pub fn sheet(grids: &[(Sudoku, Option<Sudoku>)]) -> String {
    let entries: Vec<Entry> = grids.iter().cloned().map(Entry::from).collect();
    Sheet::of_sudoku("", &entries, Solutions::Inside).to_svg()
}

impl Sheet {
    /// Sudoku for printing. Clues are bold and black, and solved cells light and blue.
    pub fn of_sudoku(title: &str, entries: &[Entry], solutions: Solutions) -> Self {
        let first = figures(entries, solutions == Solutions::Inside);
        let mut sections =
            vec![Section { heading: title.into(), figures: first, least_scale: WORKING_SCALE }];
        if solutions == Solutions::Apart {
            sections.push(Section::of_solutions(title, figures(entries, true), READING_SCALE));
        }
        Self::new(if title.is_empty() { "Sudoku" } else { title }, &sections)
    }
}

fn figures(entries: &[Entry], are_solved: bool) -> Vec<Figure> {
    let draw =
        |entry: &Entry| Some(draw(entry.puzzle.as_ref()?, entry.solution.as_ref().filter(|_| are_solved)));
    // An empty place is as large as the grid before it, or the first.
    let mut length = UNIT
        * entries.iter().find_map(|entry| entry.puzzle.as_ref()).map_or(9, |first| first.rules().span())
            as f64;
    let figure = |(entry, number): (&Entry, usize)| {
        let picture = draw(entry).unwrap_or_else(|| crossed_out(length));
        length = picture.width;
        Figure { number: Some(number), remark: entry.remark.clone(), picture }
    };
    entries.iter().zip(1..).map(figure).collect()
}

fn crossed_out(length: f64) -> Picture {
    let mut picture = Picture::new(length, length);
    let path = format!("M0 0H{length}V{length}H0zL{length} {length}M{length} 0L0 {length}");
    picture.stroke(&path, INK, 1.0, r#" stroke-dasharray="4 6""#);
    picture
}
