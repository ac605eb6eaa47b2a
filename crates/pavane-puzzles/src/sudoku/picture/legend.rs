//! The key under a grid. It names the rules that leave no mark, and says what each kind of mark means.

use super::UNIT;
use super::groups::{lettered_extras, parts};
use super::marks::Shape;
use crate::sudoku::{Global, Mark, Rules};
use crate::svg::{Picture, size_within, text_width};

const FONT: f64 = 10.5;
const ROW: f64 = 17.0;

/// The room above the key, and between two entries in a row.
const MARGIN: f64 = 6.0;
const GAP: f64 = 8.0;

/// The size of a sample against the mark in the grid.
const SCALE: f64 = 0.4;

fn rule(global: Global) -> &'static str {
    match global {
        Global::AntiKnight => "Anti-knight: a knight's move apart, digits differ",
        Global::AntiKing => "Anti-king: digits that touch differ",
        Global::NonConsecutive => "Non-consecutive: neighbours never differ by 1",
        Global::AllDots => "All dots are given",
    }
}

fn meaning(mark: Mark) -> String {
    match mark {
        Mark::Odd => "odd".into(),
        Mark::Even => "even".into(),
        Mark::Thermometer => "rises from the bulb".into(),
        Mark::Arrow { .. } => "adds up to the ring".into(),
        Mark::WhiteDot => "consecutive".into(),
        Mark::BlackDot => "double".into(),
        Mark::Whisper { gap } => format!("steps of {gap} or more"),
        Mark::Renban => "a run, in any order".into(),
        Mark::Cage => "a cage's digits differ".into(),
    }
}

/// A mark on a cell or two.
fn sample(mark: Mark) -> Picture {
    let ends = [(UNIT / 2.0, UNIT / 2.0), (1.5 * UNIT, UNIT / 2.0)];
    let (cells, points) = match mark {
        Mark::Cage => (0.0, Vec::new()),
        Mark::Odd | Mark::Even => (1.0, vec![ends[0]]),
        Mark::WhiteDot | Mark::BlackDot => (1.0, vec![(0.0, UNIT / 2.0), (UNIT, UNIT / 2.0)]),
        _ => (2.0, ends.to_vec()),
    };
    let mut picture = Picture::new(cells * UNIT, UNIT);
    Shape { mark, points, steps: vec![ends] }.draw(&mut picture);
    picture
}

fn entries(rules: &Rules) -> Vec<(Option<Mark>, String)> {
    // Under a small grid, a rule's name must do.
    let has_room = |words: &&str| text_width(words, FONT) <= rules.span() as f64 * UNIT;
    let words = |&global: &Global| Some(rule(global)).filter(has_room).unwrap_or(global.name());
    let mut entries: Vec<_> = rules.globals().iter().map(|global| (None, words(global).to_owned())).collect();
    let kind = |mark| if matches!(mark, Mark::Arrow { .. }) { Mark::Arrow { circle: 1 } } else { mark };
    let mut marks: Vec<Mark> = rules.markings().iter().map(|marking| kind(marking.mark)).collect();
    marks.sort_unstable();
    marks.dedup();
    entries.extend(marks.into_iter().map(|mark| (Some(mark), meaning(mark))));
    if rules.all_cages().any(|(_, cells)| parts(rules, cells).len() > 1) {
        entries.push((None, "a, b: cages in parts".into()));
    }
    if !lettered_extras(rules).is_empty() {
        entries.push((None, "A, B: no repeats".into()));
    }
    entries
}

/// The key, as wide as the board. It has no height if there is nothing to explain.
pub(super) fn legend(rules: &Rules) -> Picture {
    let mut legend = Picture::new(rules.span() as f64 * UNIT, 0.0);
    let mut left = f64::INFINITY;
    for (mark, words) in entries(rules) {
        let sample = mark.map_or(Picture::new(0.0, 0.0), sample);
        // A dot is small already.
        let scale = if mark.is_some_and(Mark::is_dot) { 2.0 * SCALE } else { SCALE };
        let indent = sample.width * SCALE + if sample.width > 0.0 { 2.0 } else { 0.0 };
        let size = size_within(&words, FONT, legend.width - indent);
        let width = indent + text_width(&words, size);
        if left + width > legend.width {
            legend.height = legend.height.max(MARGIN) + ROW;
            left = 0.0;
        }
        let middle = legend.height - ROW / 2.0;
        let at = (left + sample.width * (SCALE - scale) / 2.0, middle - scale * sample.height / 2.0);
        legend.place(&sample, at, scale);
        legend.text((left + indent, middle), size, r#" text-anchor="start""#, &words);
        left += width + GAP;
    }
    legend
}
