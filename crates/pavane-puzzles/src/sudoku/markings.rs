//! The rules of variants: those that hold everywhere, and those that are drawn on some cells.

use super::Rules;
use crate::Result;
use crate::error::bail;

/// A rule that holds all over the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Global {
    /// Cells a knight's move apart differ.
    AntiKnight,
    /// Cells that touch at a corner differ.
    AntiKing,
    /// Cells that share an edge hold no consecutive digits, unless a dot is on that edge.
    NonConsecutive,
    /// All Kropki dots are given: across an edge with none, digits are neither consecutive nor in the ratio 1:2.
    AllDots,
}

impl Global {
    pub(super) const ALL: [Self; 4] = [Self::AntiKnight, Self::AntiKing, Self::NonConsecutive, Self::AllDots];

    /// Its name in a rules file.
    pub fn name(self) -> &'static str {
        match self {
            Self::AntiKnight => "anti-knight",
            Self::AntiKing => "anti-king",
            Self::NonConsecutive => "non-consecutive",
            Self::AllDots => "all-dots",
        }
    }
}

/// The kinds of rule that are drawn on cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mark {
    /// Each of the cells holds an odd digit.
    Odd,
    /// Each holds an even digit.
    Even,
    /// The digits rise from the first cell, the bulb.
    Thermometer,
    /// The first cells, read as a decimal number, are the sum of the others. Digits may repeat.
    Arrow {
        /// How many cells that number has: 1 for a circle, 2 or 3 for a pill.
        circle: usize,
    },
    /// Two cells with a common edge hold consecutive digits.
    WhiteDot,
    /// One of two such cells holds twice the other.
    BlackDot,
    /// Neighbours along the line differ by the gap or more. A loop ends with its first cell.
    Whisper {
        /// 5 for German whispers on a 9x9 grid, and 4 for Dutch.
        gap: usize,
    },
    /// The cells hold a run of consecutive digits, in any order. A loop ends with its first cell.
    Renban,
    /// A cage without a sum: its digits differ.
    Cage,
}

impl Mark {
    /// What players call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Odd => "odd cell",
            Self::Even => "even cell",
            Self::Thermometer => "thermometer",
            Self::Arrow { .. } => "arrow",
            Self::WhiteDot => "white dot",
            Self::BlackDot => "black dot",
            Self::Whisper { .. } => "whisper line",
            Self::Renban => "renban line",
            Self::Cage => "cage",
        }
    }

    pub(super) fn is_dot(self) -> bool {
        matches!(self, Self::WhiteDot | Self::BlackDot)
    }
}

/// A rule that is drawn on some cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marking {
    /// Its kind.
    pub mark: Mark,
    /// Its cells, in order along a line.
    pub cells: Vec<usize>,
}

/// The most cells in a pill. Four would need a shaft longer than a 9x9 grid has cells.
const LONGEST_PILL: usize = 3;

/// The gap of German whispers: more than half the range of digits, so that low and high ones alternate.
pub(super) fn usual_gap(side: usize) -> usize {
    side.div_ceil(2)
}

impl Marking {
    /// Its cells, without the repeat that closes a loop.
    pub(super) fn distinct_cells(&self) -> &[usize] {
        match (self.mark, &self.cells[..]) {
            (Mark::Whisper { .. } | Mark::Renban, [first, _, _, .., last]) if first == last => {
                &self.cells[..self.cells.len() - 1]
            }
            _ => &self.cells,
        }
    }

    /// Each cell of an arrow with the weight that makes them add up to 0. Other markings have none.
    pub(super) fn terms(&self) -> Vec<(usize, i32)> {
        let Mark::Arrow { circle } = self.mark else { return Vec::new() };
        let weight = |index| if index < circle { 10i32.pow((circle - 1 - index) as u32) } else { -1 };
        self.cells.iter().enumerate().map(|(index, &cell)| (cell, weight(index))).collect()
    }

    /// The earlier cell that the line runs from to reach the one at `index`. A renban line may fork, and a shaft
    /// may leave a pill anywhere.
    pub(super) fn joint(&self, index: usize, rules: &Rules) -> Option<usize> {
        let may_fork = self.mark == Mark::Renban || self.mark == Mark::Arrow { circle: index };
        let earlier = &self.cells[if may_fork { 0 } else { index - 1 }..index];
        let distance = |&&cell: &&usize| rules.neighbours(cell).all(|next| next != self.cells[index]);
        let touching = earlier.iter().rev().filter(|&&cell| rules.touch(cell, self.cells[index]));
        if self.mark == Mark::Renban {
            touching.copied().next()
        } else {
            touching.min_by_key(distance).copied()
        }
    }

    /// Refuses a marking that cannot be drawn on the grid, or that no digits could ever keep.
    pub(super) fn check(&self, rules: &Rules) -> Result<()> {
        let side = rules.side();
        let name = self.mark.name();
        let cells = self.distinct_cells();
        rules.check_cells(cells)?;
        let sizes = match self.mark {
            Mark::Odd | Mark::Even if cells.is_empty() => bail!("no {name} is named"),
            Mark::Odd | Mark::Even => return Ok(()),
            Mark::Cage => 1..=side,
            Mark::Thermometer | Mark::Renban => 2..=side,
            Mark::WhiteDot | Mark::BlackDot => 2..=2,
            Mark::Whisper { gap } if !(1..side).contains(&gap) => {
                bail!("a whisper's gap is from 1 to {}, not {gap}", side - 1)
            }
            Mark::Whisper { .. } => 2..=rules.cell_count(),
            Mark::Arrow { circle } if !(1..=LONGEST_PILL).contains(&circle) => {
                bail!(
                    "an arrow starts with a circle of 1 cell or a pill of up to {LONGEST_PILL}, not {circle}"
                )
            }
            Mark::Arrow { circle } if circle > 1 && side > 9 => {
                bail!("a pill is a decimal number, so it needs a grid of up to 9x9")
            }
            Mark::Arrow { circle } => {
                circle + 1..=rules.cell_count().min(circle + side * (10usize.pow(circle as u32) / 9))
            }
        };
        if !sizes.contains(&cells.len()) {
            let (least, most) = sizes.into_inner();
            let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
            bail!("this {name} must have {range} cells, not {}", cells.len());
        }
        if self.mark.is_dot() && rules.neighbours(cells[0]).all(|next| next != cells[1]) {
            bail!("{} and {} share no edge for a dot", rules.cell_name(cells[0]), rules.cell_name(cells[1]));
        }
        if let Mark::Arrow { circle } = self.mark
            && !cells[..circle].is_sorted()
        {
            bail!("a pill reads from left to right or from top to bottom: list its cells in that order");
        }
        let apart = (1..self.cells.len()).find(|&index| self.joint(index, rules).is_none());
        if let Some(index) = apart.filter(|_| self.mark != Mark::Cage) {
            let from = rules.cell_name(self.cells[index - 1]);
            let to = rules.cell_name(self.cells[index]);
            bail!("this {name} jumps from {from} to {to}: list every cell of it, in order");
        }
        Ok(())
    }
}
