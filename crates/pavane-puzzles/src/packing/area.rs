//! What counting cells says before any search.

use super::placements::Kind;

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
pub(super) fn reachable(kinds: &[Kind], room: usize) -> Vec<bool> {
    let mut reached = vec![false; room + 1];
    let (base, _) = span(kinds.iter().map(|kind| (kind.size, kind.least, 0)));
    if base <= room {
        reached[base] = true;
    }
    for kind in kinds.iter().filter(|kind| kind.most > kind.least) {
        // The fewest more copies that reach each area.
        let mut copies: Vec<usize> =
            reached.iter().map(|&reached| if reached { 0 } else { usize::MAX }).collect();
        for area in kind.size..=room {
            if !reached[area] && copies[area - kind.size] < kind.most - kind.least {
                (reached[area], copies[area]) = (true, copies[area - kind.size] + 1);
            }
        }
    }
    reached
}

/// The areas between `need` and `room` that the pieces can have, or why there is none.
pub(super) fn areas(kinds: &[Kind], need: usize, room: usize) -> Result<Areas, String> {
    let (least, most) = span(kinds.iter().map(|kind| (kind.size, kind.least, kind.most)));
    let (at_least, at_most) = if least == most { ("", "") } else { ("at least ", "at most ") };
    if least > room {
        return Err(format!("the pieces have {at_least}{least} cells, and the board has room for {room}"));
    }
    if most < need {
        return Err(format!("the pieces have {at_most}{most} cells, and the board needs {need} covered"));
    }
    let reached = reachable(kinds, room);
    let mut fitting = (need..=room).filter(|&area| reached[area]);
    let Some(least) = fitting.next() else {
        let wanted = if need == room { need.to_string() } else { format!("{need} to {room}") };
        return Err(format!("no choice of the pieces has the {wanted} cells that the board needs"));
    };
    Ok(Areas { least, most: fitting.next_back().unwrap_or(least) })
}
