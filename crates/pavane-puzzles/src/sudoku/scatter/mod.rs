//! Rules that are drawn at random for each new puzzle: jigsaw regions and killer cages.

mod cages;
mod regions;

use fastrand::Rng;
use pavane::Limits;

use super::propagate::Network;
use super::solver::Solver;
use super::{Rules, shuffle};
use crate::Result;
use crate::error::bail;

/// What is drawn anew for each puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scatter {
    /// Whether jigsaw regions are, each in one piece.
    pub regions: bool,
    /// Whether killer cages are, and the most cells in one. They cover the grid and fix it without any clue.
    pub cages: Option<usize>,
}

impl Scatter {
    /// The most cells in a cage of a newspaper's killer.
    pub const USUAL_CAGE: usize = 5;

    /// Whether nothing is drawn.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// New rules on top of `rules`, and a full grid that keeps them; `None` if stopped.
    pub(super) fn draw(
        &self,
        rules: &Rules,
        rng: &mut Rng,
        limits: &Limits,
    ) -> Result<Option<(Rules, Vec<u8>)>> {
        self.check(rules)?;
        let grid = match rules.plain_boxes() {
            Some(boxes) => Some(shuffle::random_grid(boxes, rng)),
            None => Solver::new(rules, limits).random_grid(rng)?,
        };
        let Some(mut grid) = grid else { return Ok(None) };
        let mut rules = rules.clone();
        if self.regions {
            rules = regions::redraw(&rules, &mut grid, rng, limits);
        }
        if let Some(largest) = self.cages {
            let Some(caged) = cages::cover(&rules, &grid, largest, rng, limits)? else { return Ok(None) };
            rules = caged;
        }
        Ok(limits.check().is_ok().then_some((rules, grid)))
    }

    fn check(&self, rules: &Rules) -> Result<()> {
        if self.regions && rules.is_samurai() {
            bail!("a Samurai has the usual boxes, so its regions cannot be drawn at random");
        }
        let Some(largest) = self.cages else { return Ok(()) };
        let side = rules.side();
        if !Network::fits(rules) {
            bail!("random cages are for grids up to 16x16, not {side}x{side}");
        }
        if rules.all_cages().next().is_some() {
            bail!("these rules have cages already, and random ones cover the whole grid");
        }
        if largest < 2 {
            bail!("the largest random cage must have at least 2 cells, not {largest}");
        }
        Ok(())
    }
}

/// One of some cells or regions, the same on every machine.
fn pick(choices: Vec<usize>, rng: &mut Rng) -> Option<usize> {
    (!choices.is_empty()).then(|| choices[rng.u32(..choices.len() as u32) as usize])
}

impl Rules {
    /// Rules from which to draw random regions: the usual boxes, or the rows where the side is 5, 7, 11 or 13.
    pub fn for_jigsaw(side: usize) -> Result<Self> {
        match side {
            5 | 7 | 11 | 13 => Self::jigsaw(&(0..side * side).map(|cell| cell / side).collect::<Vec<_>>()),
            _ => Self::classic(side),
        }
    }
}

#[cfg(test)]
mod tests {
    use pavane::{Engine, Settings};

    use super::*;
    use crate::sudoku::{Answer, Global, Sudoku};

    fn draw(scatter: Scatter, rules: &Rules, seed: u64) -> (Rules, Vec<u8>) {
        let limits = Limits::start(&Settings::default());
        scatter.draw(rules, &mut Rng::with_seed(seed), &limits).unwrap().unwrap()
    }

    fn solve(rules: &Rules, clues: Vec<u8>) -> Answer {
        Sudoku::new(rules.clone(), clues)
            .unwrap()
            .solve(&Settings { engine: Engine::Links, ..Settings::default() })
    }

    #[test]
    fn regions_are_whole_and_new_and_have_their_grid() {
        let sides = [4, 5, 6, 7, 9, 11, 12, 20].map(|side| Rules::for_jigsaw(side).unwrap());
        for start in sides.into_iter().chain([Rules::classic(9).unwrap().with(Global::AntiKing)]) {
            let (rules, grid) = draw(Scatter { regions: true, cages: None }, &start, 1);
            assert_ne!(rules.regions(), start.regions());
            for (cell, &region) in rules.regions().iter().enumerate() {
                assert_eq!(rules.piece(cell, |other| rules.regions()[other] == region).len(), rules.side());
            }
            assert!(matches!(solve(&rules, grid), Answer::Unique(_)), "{rules}");
        }
    }

    #[test]
    fn cages_are_whole_and_fix_their_grid() {
        for (seed, (side, largest)) in (0..).zip([(4, 2), (4, 9), (5, 3), (6, 2), (6, 4), (9, 3), (9, 4)]) {
            let scatter = Scatter { regions: side == 5, cages: Some(largest) };
            let (rules, grid) = draw(scatter, &Rules::for_jigsaw(side).unwrap(), seed);
            assert_eq!(rules.cages().iter().map(|cage| cage.cells.len()).sum::<usize>(), grid.len());
            for cells in rules.cages().iter().map(|cage| &cage.cells) {
                assert!(cells.len() <= largest);
                assert_eq!(rules.piece(cells[0], |cell| cells.contains(&cell)).len(), cells.len());
            }
            assert_eq!(solve(&rules, vec![0; grid.len()]), Answer::Unique(Sudoku::new(rules, grid).unwrap()));
        }
    }
}
