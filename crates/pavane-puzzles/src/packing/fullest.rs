//! The packing that covers the most cells.
//!
//! Where pieces are limited, their areas bound it well, and each larger area is a search for one packing.
//! Where they are not, their shapes decide, and it is the cheapest solution when each hole costs 1.

use pavane::{ItemId, Limits, Outcome, Problem, Settings};

use super::area::reachable;
use super::loose::Loose;
use super::placements::{Placements, SITE_WORK};
use super::{Need, Packer, Packing, Puzzle};
use crate::{Error, Failure, Result};

impl Puzzle {
    /// A packing that covers as many cells as can be, where pieces may be left out and any cell left empty.
    /// A stopped search gives the fullest that it found.
    pub fn fullest(&self, settings: &Settings) -> Result<Outcome<Packing>> {
        let mut best = Packing::default();
        let stop = Failure::split(self.fill(&mut best, &Limits::start(settings)))?.err();
        Ok(Outcome::from_parts(best, stop))
    }

    /// Improves `best` until none is fuller.
    fn fill(&self, best: &mut Packing, limits: &Limits) -> Result<(), Failure> {
        let (mut loose, placements) = self.loosened(limits)?;
        best.pieces = placements.placed(Loose::new(&loose, &placements).start(limits).into_iter());
        let room = placements.open.len();
        let areas = reachable(&placements.kinds, room, limits)?;
        let under_fixed = loose.board.iter().filter(|site| site.need != Need::Blocked).count() - room;
        let is_unlimited =
            placements.kinds.iter().all(|kind| kind.most == 0 || kind.most >= room / kind.size);
        // The largest area is tried first, as the likeliest; then each search must beat the best so far.
        let mut top = room;
        let mut tries_top = true;
        loop {
            let mut larger = (best.area() - under_fixed + 1..=top).filter(|&area| areas[area]);
            let Some(wanted) = (if tries_top { larger.next_back() } else { larger.next() }) else {
                return Ok(());
            };
            if is_unlimited && !tries_top {
                let (found, stop) = fewest_holes(&loose, &placements, limits)?.into_parts();
                if let Some(found) = found.filter(|found| found.area() > best.area()) {
                    *best = found;
                }
                return stop.map_or(Ok(()), |stop| Err(stop.into()));
            }
            loose.most_holes = Some(room - wanted);
            let packer = Packer::within(&loose, limits)?;
            tries_top &= packer.obstacle().is_some();
            limits.check()?;
            match packer.solve(&limits.rest()).complete()? {
                Some(packing) => *best = packing,
                None => top = wanted - 1,
            }
        }
    }

    /// The same puzzle with nothing required but its fixed pieces, and without the pieces that fit nowhere.
    fn loosened(&self, limits: &Limits) -> Result<(Self, Placements), Failure> {
        let mut loose = Self { most_holes: None, ..self.clone() };
        loose.allow_holes();
        for piece in &mut loose.pieces {
            piece.copies = usize::from(piece.fixed.is_some()).min(*piece.copies.end())..=*piece.copies.end();
        }
        let mut placements = Placements::new(&loose, limits)?;
        placements.list(&loose, limits)?;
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
    limits: &Limits,
) -> Result<Outcome<Option<Packing>>, Failure> {
    let mut meter = limits.meter();
    let mut problem = Problem::with_items(puzzle.board.len()).map_err(Error::new)?;
    let laid = placements.all.iter().map(|placement| (placements.sites(placement).collect(), 0));
    for (sites, cost) in laid.chain((0..puzzle.board.len()).map(|site| (vec![site], 1u64))) {
        meter.spend(SITE_WORK * sites.len() as u64)?;
        let entries = sites.into_iter().map(|site| (ItemId::new(site), None));
        problem.add_option_with(entries, Some(cost.into())).map_err(Error::new)?;
    }
    Ok(problem.search().settings(&limits.rest()).optimize().map(|found| {
        Some(Packing { pieces: placements.placed(found.best()?.options.iter().map(|option| option.index())) })
    }))
}
