//! The turns and reflections of a board.

use std::str::FromStr;

use super::Rules;
use crate::error::bail;
use crate::{Error, Result};

/// The symmetry of the pattern of clues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// Any pattern.
    #[default]
    None,
    /// The same after half a turn, as in newspapers.
    HalfTurn,
    /// The same after a quarter turn.
    QuarterTurn,
    /// Left mirrors right.
    Mirror,
    /// Top mirrors bottom.
    Flip,
    /// Mirrored in the main diagonal.
    Diagonal,
    /// Mirrored in the other diagonal.
    Antidiagonal,
    /// All of these.
    Full,
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "none" => Self::None,
            "half-turn" | "180" | "rotate180" | "rotational" | "central" => Self::HalfTurn,
            "quarter-turn" | "90" | "rotate90" => Self::QuarterTurn,
            "mirror" => Self::Mirror,
            "flip" => Self::Flip,
            "diagonal" => Self::Diagonal,
            "antidiagonal" => Self::Antidiagonal,
            "full" | "dihedral" => Self::Full,
            _ => bail!("choose none, half-turn, quarter-turn, mirror, flip, diagonal, antidiagonal or full"),
        })
    }
}

/// Where each cell goes under each turn and reflection of the board.
pub(super) fn turns(rules: &Rules) -> [Vec<usize>; 8] {
    std::array::from_fn(|turn| {
        let image = |cell| {
            let (r, c) = rules.place(cell);
            let u = rules.span() - 1 - r;
            let v = rules.span() - 1 - c;
            let (row, column) = [(r, c), (u, v), (c, u), (v, r), (r, v), (u, c), (c, r), (v, u)][turn];
            rules.cell_at(row, column).expect("every board has the symmetries of a square")
        };
        (0..rules.cell_count()).map(image).collect()
    })
}

impl Symmetry {
    /// The sets of cells that are clues together or not at all.
    pub(super) fn orbits(self, rules: &Rules) -> Vec<Vec<usize>> {
        let turns = turns(rules);
        let chosen: &[usize] = match self {
            Self::None => &[0],
            Self::HalfTurn => &[0, 1],
            Self::QuarterTurn => &[0, 1, 2, 3],
            Self::Mirror => &[0, 4],
            Self::Flip => &[0, 5],
            Self::Diagonal => &[0, 6],
            Self::Antidiagonal => &[0, 7],
            Self::Full => &[0, 1, 2, 3, 4, 5, 6, 7],
        };
        let orbit = |cell: usize| {
            let mut orbit: Vec<usize> = chosen.iter().map(|&turn| turns[turn][cell]).collect();
            orbit.sort_unstable();
            orbit.dedup();
            (orbit[0] == cell).then_some(orbit)
        };
        (0..rules.cell_count()).filter_map(orbit).collect()
    }
}
