//! Samurai as people save it: as a picture of 21 rows, as one line, or as its five grids in turn.

use std::io::BufRead;
use std::ops::Range;

use super::line::{Kind, characters, is_separator};
use super::rows::Drawing;
use super::source::{Line, Source};
use crate::Result;
use crate::error::bail;
use crate::sudoku::Rules;
use crate::sudoku::board::{SAMURAI_CELLS, SAMURAI_SPAN, SAMURAI_SQUARES, is_on_samurai};

/// The cells of five grids, in which those of the shared boxes come twice.
const FIVE_GRIDS: usize = 5 * 81;

/// The most lines that are looked through for one puzzle: its rows, and rulings or empty lines between them.
const MOST_LINES: usize = 100;

fn is_clue(text: &str) -> bool {
    matches!(text.as_bytes(), [b'1'..=b'9'])
}

/// The places of a line's cells. A row that starts with `#` for a gap looks like a comment.
fn slots_of(line: &Line) -> Vec<Range<usize>> {
    match &line.kind {
        Kind::Cells(cells) => cells.clone(),
        Kind::Word(word) => characters(&line.text, word.clone()).collect(),
        _ => {
            let all = characters(&line.text, 0..line.text.len());
            all.filter(|slot| !line.text[slot.clone()].starts_with(is_separator)).collect()
        }
    }
}

/// The slots that are cells, of those in a row of the board. The gaps may be left out, or filled with anything but
/// clues.
fn cells_in_row(text: &str, slots: &[Range<usize>], row: usize) -> Option<Vec<Range<usize>>> {
    let wanted = (0..SAMURAI_SPAN).filter(|&column| is_on_samurai(row, column)).count();
    if slots.len() == wanted {
        return Some(slots.to_vec());
    }
    let mut cells = Vec::new();
    for (column, slot) in slots.iter().enumerate() {
        if column < SAMURAI_SPAN && is_on_samurai(row, column) {
            cells.push(slot.clone());
        } else if column >= SAMURAI_SPAN || is_clue(&text[slot.clone()]) {
            return None;
        }
    }
    (cells.len() == wanted).then_some(cells)
}

/// Whether a full square of 21 rows is a Samurai though nothing says so: it has clues, and none is above 9.
fn has_only_small_clues(Drawing { text, slots }: &Drawing) -> bool {
    let cells = || slots.iter().map(|slot| &text[slot.clone()]);
    cells().any(is_clue) && cells().all(|cell| cell.len() < 2 && !cell.starts_with(char::is_alphabetic))
}

/// The picture of 21 rows that comes next, if one does, and how many lines it takes.
fn picture<R: BufRead>(source: &mut Source<R>, is_declared: bool) -> Result<Option<(Drawing, usize)>> {
    let mut drawing = Drawing { text: String::new(), slots: Vec::new() };
    let mut row = 0;
    let mut has_gaps = false;
    for index in 0..MOST_LINES {
        let line = source.peek(index)?;
        if row == SAMURAI_SPAN {
            let ruling = line.filter(|line| line.kind == Kind::Ruling);
            drawing.text.extend(ruling.map(|line| &line.text[..]));
            drawing.text.truncate(drawing.text.trim_end_matches('\n').len());
            let is_samurai = is_declared || has_gaps || has_only_small_clues(&drawing);
            return Ok(is_samurai.then_some((drawing, index + usize::from(ruling.is_some()))));
        }
        let Some(line) = line else { break };
        let slots = slots_of(line);
        let may_be_row = !matches!(line.kind, Kind::Ruling | Kind::Directive);
        match cells_in_row(&line.text, &slots, row).filter(|_| may_be_row) {
            Some(cells) if line.kind != Kind::Comment || slots.len() > cells.len() => {
                let offset = drawing.text.len();
                drawing.slots.extend(cells.iter().map(|cell| cell.start + offset..cell.end + offset));
                has_gaps |= slots.len() < SAMURAI_SPAN;
                row += 1;
            }
            _ if matches!(line.kind, Kind::Empty | Kind::Ruling | Kind::Comment) => {}
            _ => break,
        }
        drawing.text.extend([&line.text, "\n"]);
    }
    Ok(None)
}

/// Lays five grids over each other, and writes the board a row a line.
fn join(cells: &[String]) -> Result<Drawing> {
    let rules = Rules::samurai();
    let mut board: Vec<Option<&str>> = vec![None; SAMURAI_SPAN.pow(2)];
    for (index, cell) in cells.iter().enumerate() {
        let square = SAMURAI_SQUARES[index / 81];
        let row = square.top + index % 81 / 9;
        let column = square.left + index % 9;
        let known = board[row * SAMURAI_SPAN + column].get_or_insert(cell);
        if known != cell && (is_clue(known) || is_clue(cell)) {
            bail!(
                "the five grids differ at {}, which two of them share: their order is top left, top right, middle, \
                 bottom left, bottom right",
                rules.cell_name(rules.cell_at(row, column).unwrap_or(0))
            );
        }
    }
    let mut drawing = Drawing { text: String::new(), slots: Vec::new() };
    for row in board.chunks(SAMURAI_SPAN) {
        for cell in row {
            let start = drawing.text.len();
            drawing.text += cell.map_or(" ", |cell| if cell.is_empty() { "." } else { cell });
            drawing.slots.extend(cell.map(|_| start..drawing.text.len()));
        }
        drawing.text.truncate(drawing.text.trim_end().len());
        drawing.text.push('\n');
    }
    drawing.text.pop();
    Ok(drawing)
}

/// The five grids that come next, and how many lines they take.
fn five_grids<R: BufRead>(source: &mut Source<R>) -> Result<(Result<Drawing>, usize)> {
    let mut cells = Vec::new();
    let mut lines = 0;
    while cells.len() < FIVE_GRIDS && lines < MOST_LINES {
        let Some(line) = source.peek(lines)? else { break };
        match line.kind {
            Kind::Cells(_) | Kind::Word(_) => {
                cells.extend(slots_of(line).into_iter().map(|slot| line.text[slot].to_owned()))
            }
            Kind::Empty | Kind::Ruling | Kind::Comment => {}
            _ => break,
        }
        lines += 1;
    }
    if cells.len() != FIVE_GRIDS {
        let fault = format!("a Samurai is 21 rows, {SAMURAI_CELLS} cells on a line, or five 9x9 grids");
        return Ok((
            Err(crate::Error::new(format!("{fault}, and these {} cells are none of those", cells.len()))),
            lines,
        ));
    }
    Ok((join(&cells), lines))
}

/// Takes the Samurai that starts at the next line, which has `length` cells, if it is one of several lines. The
/// inner error is a fault in that puzzle alone.
pub(super) fn take_lines<R: BufRead>(
    source: &mut Source<R>,
    length: usize,
    is_declared: bool,
) -> Result<Option<Result<Drawing>>> {
    let may_be_picture = length == SAMURAI_SPAN || length == 18;
    let (drawing, lines) = match if may_be_picture { picture(source, is_declared)? } else { None } {
        Some((drawing, lines)) => (Ok(drawing), lines),
        None if length == FIVE_GRIDS || is_declared && length <= 81 => five_grids(source)?,
        None => return Ok(None),
    };
    for _ in 0..lines {
        source.take()?;
    }
    Ok(Some(drawing))
}

/// Drops the gaps from a Samurai that is written as a full square on one line.
pub(super) fn without_gaps(drawing: Drawing, is_declared: bool) -> Drawing {
    if drawing.slots.len() != SAMURAI_SPAN.pow(2) {
        return drawing;
    }
    let rows = drawing.slots.chunks(SAMURAI_SPAN).enumerate();
    let rows: Option<Vec<_>> = rows.map(|(row, slots)| cells_in_row(&drawing.text, slots, row)).collect();
    let cells = rows.map(|rows| Drawing { text: drawing.text.clone(), slots: rows.concat() });
    cells.filter(|cells| is_declared || has_only_small_clues(cells)).unwrap_or(drawing)
}
