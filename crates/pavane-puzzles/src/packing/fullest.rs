//! The packing that covers the most cells.
//!
//! Where pieces are limited, their areas bound it well, and each larger area is a search for one packing.
//! Where they are not, their shapes decide, and it is the cheapest solution when each hole costs 1.

use pavane::{ItemId, Outcome, Problem, Settings};

use super::area::reachable;
use super::placements::Placements;
use super::{Need, Packer, Packing, Puzzle};
use crate::budget::Budget;
use crate::{Error, Result};

impl Puzzle {
    /// A packing that covers as many cells as can be, where pieces may be left out and any cell left empty.
    /// A stopped search gives the fullest that it found.
    pub fn fullest(&self, settings: &Settings) -> Result<Outcome<Packing>> {
        let budget = Budget::new(settings);
        let (mut loose, placements) = self.loosened()?;
        let mut best =
            Packing { pieces: placements.placed(placements.greedy(loose.board.len()).into_iter()) };
        let room = placements.open.len();
        let areas = reachable(&placements.kinds, room);
        let under_fixed = loose.board.iter().filter(|site| site.need != Need::Blocked).count() - room;
        let is_unlimited =
            placements.kinds.iter().all(|kind| kind.most == 0 || kind.most >= room / kind.size);
        // The largest area is tried first, as the likeliest; then each search must beat the best so far.
        let (mut top, mut tries_top) = (room, true);
        loop {
            let mut larger = (best.area() - under_fixed + 1..=top).filter(|&area| areas[area]);
            let Some(wanted) = (if tries_top { larger.next_back() } else { larger.next() }) else {
                return Ok(Outcome::Complete(best));
            };
            if is_unlimited && !tries_top {
                let found = fewest_holes(&loose, &placements, &budget.rest())?;
                return Ok(
                    found.map(|found| found.filter(|found| found.area() > best.area()).unwrap_or(best))
                );
            }
            loose.most_holes = Some(room - wanted);
            let packer = Packer::new(&loose)?;
            tries_top &= packer.obstacle().is_some();
            match budget.check().and_then(|()| packer.solve(&budget.rest()).complete()) {
                Ok(Some(packing)) => best = packing,
                Ok(None) => top = wanted - 1,
                Err(reason) => return Ok(Outcome::Stopped { reason, partial: best }),
            }
        }
    }

    /// The same puzzle with nothing required but its fixed pieces, and without the pieces that fit nowhere.
    fn loosened(&self) -> Result<(Self, Placements)> {
        let mut loose = Self { most_holes: None, ..self.clone() };
        loose.allow_holes();
        for piece in &mut loose.pieces {
            piece.copies = usize::from(piece.fixed.is_some()).min(*piece.copies.end())..=*piece.copies.end();
        }
        let mut placements = Placements::new(&loose)?;
        placements.list(&loose)?;
        for kind in placements.misfits() {
            placements.kinds[kind].most = 0;
            for &(piece, ..) in &placements.kinds[kind].members {
                let fixed = *loose.pieces[piece].copies.start();
                loose.pieces[piece].copies = fixed..=fixed;
            }
        }
        Ok((loose, placements))
    }
}

/// The packing with the fewest holes, for pieces in any number.
fn fewest_holes(
    puzzle: &Puzzle,
    placements: &Placements,
    settings: &Settings,
) -> Result<Outcome<Option<Packing>>> {
    let mut problem = Problem::with_items(puzzle.board.len()).map_err(Error::new)?;
    let laid = placements.all.iter().map(|placement| (placements.sites(placement).collect(), 0));
    for (sites, cost) in laid.chain((0..puzzle.board.len()).map(|site| (vec![site], 1u64))) {
        let entries = sites.into_iter().map(|site| (ItemId::new(site), None));
        problem.add_option_with(entries, Some(cost.into())).map_err(Error::new)?;
    }
    Ok(problem.search().settings(settings).optimize().map(|found| {
        Some(Packing { pieces: placements.placed(found.best()?.options.iter().map(|option| option.index())) })
    }))
}
