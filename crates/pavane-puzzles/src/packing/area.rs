//! What counting cells says before any search.

use pavane::{Limits, Stop};

use super::placements::{Kind, Placements};
use super::{Cell, Puzzle};

/// The areas that the pieces can cover together and that suit the board.
pub(super) struct Areas {
    pub(super) least: usize,
    pub(super) most: usize,
}

/// The least and most area of some kinds, given the range of copies of each.
pub(super) fn span(kinds: impl Iterator<Item = (usize, usize, usize)>) -> (usize, usize) {
    kinds.fold((0, 0), |(least, most): (usize, usize), (size, fewest, copies)| {
        (least.saturating_add(size.saturating_mul(fewest)), most.saturating_add(size.saturating_mul(copies)))
    })
}

/// For each area up to `room`, whether some choice of copies has it.
pub(super) fn reachable(kinds: &[Kind], room: usize, limits: &Limits) -> Result<Vec<bool>, Stop> {
    let mut meter = limits.meter();
    let mut reached = vec![false; room + 1];
    let (base, _) = span(kinds.iter().map(|kind| (kind.size, kind.least, 0)));
    if base <= room {
        reached[base] = true;
    }
    for kind in kinds.iter().filter(|kind| kind.most > kind.least) {
        meter.spend(room as u64)?;
        // The fewest more copies that reach each area.
        let mut copies: Vec<usize> =
            reached.iter().map(|&reached| if reached { 0 } else { usize::MAX }).collect();
        for area in kind.size..=room {
            if !reached[area] && copies[area - kind.size] < kind.most - kind.least {
                reached[area] = true;
                copies[area] = copies[area - kind.size] + 1;
            }
        }
    }
    Ok(reached)
}

/// The span of the `reached` areas from `need` up, or why there is none.
pub(super) fn areas(kinds: &[Kind], need: usize, reached: &[bool]) -> Result<Areas, String> {
    let room = reached.len() - 1;
    let (least, most) = span(kinds.iter().map(|kind| (kind.size, kind.least, kind.most)));
    let (at_least, at_most) = if least == most { ("", "") } else { ("at least ", "at most ") };
    if least > room {
        return Err(format!("the pieces have {at_least}{least} cells, and the board has room for {room}"));
    }
    if most < need {
        return Err(format!("the pieces have {at_most}{most} cells, and the board needs {need} covered"));
    }
    let mut fitting = (need..=room).filter(|&area| reached[area]);
    let Some(least) = fitting.next() else {
        let wanted = if need == room { need.to_string() } else { format!("{need} to {room}") };
        return Err(format!("no choice of the pieces has the {wanted} cells that the board needs"));
    };
    Ok(Areas { least, most: fitting.next_back().unwrap_or(least) })
}

/// Why the pieces cannot fill the open cells, if colouring those like a chessboard shows it.
///
/// However a piece lies, it covers the same surplus of one colour or the other.
pub(super) fn colours_rule_out(puzzle: &Puzzle, placements: &Placements) -> Option<String> {
    fn surplus(cells: impl Iterator<Item = Cell>) -> usize {
        cells.map(|cell| if cell.iter().sum::<i32>() % 2 == 0 { 1 } else { -1 }).sum::<isize>().unsigned_abs()
    }
    let board = surplus(placements.open.iter().map(|&site| puzzle.board[site].cell));
    // The pieces' surplus is at most `most`, and differs from `base` by a multiple of `step`.
    let mut most = 0;
    let mut base = 0;
    let mut step = 0;
    let room = placements.open.len();
    let needs_all = span(placements.kinds.iter().map(|kind| (kind.size, 0, kind.most))).1 == room;
    for kind in &placements.kinds {
        let least = if needs_all { kind.most } else { kind.least };
        let each = surplus(placements.shapes[kind.shapes.start].cells());
        let copies = kind.most.min(room / kind.size);
        most += each * copies;
        base += each * least;
        let mut other = if copies == 0 {
            0
        } else if least < copies {
            each
        } else {
            2 * each
        };
        while other > 0 {
            (step, other) = (other, step % other);
        }
    }
    let is_met = board <= most && board.abs_diff(base).is_multiple_of(step);
    (puzzle.grid.is_chequered() && !is_met).then(|| {
        let fewer = (room - board) / 2;
        format!("coloured like a chessboard, the board has {fewer} cells of one colour and {} of the other, and the pieces cannot match that", fewer + board)
    })
}
