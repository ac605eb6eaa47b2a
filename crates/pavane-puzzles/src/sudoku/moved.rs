//! Rules after the board is turned or reflected, in one fixed form.

use super::rules::group_by_label;
use super::{Global, Mark, Marking, Rules};

impl Rules {
    /// The rules after each cell goes to its `image` under a turn or reflection of the board. Rules that differ only
    /// in how they were written come out equal. `None` if boxes would change shape, or a pill would read backwards.
    pub(super) fn moved(&self, image: &[usize]) -> Option<Self> {
        let moved = |cells: &[usize]| cells.iter().map(|&cell| image[cell]).collect::<Vec<_>>();
        let sorted = |cells: &[usize]| {
            let mut cells = moved(cells);
            cells.sort_unstable();
            cells
        };
        let mut regions = vec![0; image.len()];
        let mut candidates = vec![0; image.len()];
        for (cell, &to) in image.iter().enumerate() {
            regions[to] = self.regions()[cell];
            candidates[to] = self.pencil_marks(cell);
        }
        let mut rules = match self.boxes() {
            _ if self.is_samurai() => Self::samurai(),
            Some((rows, columns)) => Self::with_boxes(rows, columns).ok()?,
            None => Self::jigsaw(&regions).ok()?,
        };
        let is_whole =
            |cells: &[usize]| cells.iter().all(|&cell| rules.regions()[cell] == rules.regions()[cells[0]]);
        if !group_by_label(&regions).iter().all(|(_, cells)| is_whole(cells)) {
            return None;
        }
        if self.has_candidates() {
            rules = rules.with_candidates(&candidates).ok()?;
        }
        rules = self.globals().iter().copied().fold(rules, Self::with);

        let mut extras: Vec<_> = self.extras().iter().map(|cells| sorted(cells)).collect();
        extras.sort_unstable();
        rules = extras.into_iter().try_fold(rules, Self::with_extra).ok()?;
        let mut cages: Vec<_> = self.cages().iter().map(|cage| (sorted(&cage.cells), cage.sum)).collect();
        cages.sort_unstable();
        rules = cages.into_iter().try_fold(rules, |rules, (cells, sum)| rules.with_cage(sum, cells)).ok()?;

        let mut markings: Vec<(Mark, Vec<usize>)> = Vec::new();
        for marking @ &Marking { mark, ref cells } in self.markings() {
            match (mark, markings.iter_mut().find(|known| known.0 == mark)) {
                (Mark::Odd | Mark::Even, Some((_, all))) => {
                    all.extend(moved(cells));
                    all.sort_unstable();
                    all.dedup();
                }
                (Mark::Thermometer | Mark::Arrow { .. }, _) => markings.push((mark, moved(cells))),
                (Mark::Whisper { .. }, _) => markings.push((mark, least_reading(moved(cells)))),
                (Mark::Renban, _) => {
                    markings.push((mark, self.in_drawing_order(sorted(marking.distinct_cells()))))
                }
                _ => markings.push((mark, sorted(cells))),
            }
        }
        markings.sort_unstable();
        markings.into_iter().try_fold(rules, |rules, (mark, cells)| rules.with_marking(mark, cells)).ok()
    }

    /// Puts ascending cells that hang together in the least order in which each touches an earlier one.
    fn in_drawing_order(&self, mut cells: Vec<usize>) -> Vec<usize> {
        for done in 1..cells.len() {
            let joins = |&next: &usize| cells[..done].iter().any(|&cell| self.touch(cell, cells[next]));
            let next = (done..cells.len()).find(joins).unwrap_or(done);
            cells[done..=next].rotate_right(1);
        }
        cells
    }

    /// Whether cages, lines, dots and global rules stay as they are when the digits are counted from the other end.
    pub(super) fn survives_reversal(&self) -> bool {
        let minds = |mark| matches!(mark, Mark::Thermometer | Mark::Arrow { .. } | Mark::BlackDot);
        self.cages().is_empty()
            && !self.globals().contains(&Global::AllDots)
            && !self.markings().iter().any(|marking| minds(marking.mark))
    }
}

/// The least way to list a line that reads the same both ways. A loop may start anywhere.
fn least_reading(mut cells: Vec<usize>) -> Vec<usize> {
    if cells.first() == cells.last() {
        cells.pop();
        let least = (0..cells.len()).min_by_key(|&index| cells[index]).unwrap_or(0);
        cells.rotate_left(least);
        cells.push(cells[0]);
    }
    let backwards = cells.iter().rev().copied().collect();
    cells.min(backwards)
}
