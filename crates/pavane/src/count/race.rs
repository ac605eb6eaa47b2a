//! Gives each way of counting a share of the time, and all together a small share of what listing would take.
//!
//! Work is counted, not timed, so the same method wins on every run.

use super::census::{Question, Tally};
use super::leaves::Leaves;
use super::memo::Memo;
use super::sweep::Sweeps;
use crate::core::instance::Instance;
use crate::{Limits, Stop};

pub(super) enum Verdict {
    Answered(Tally),
    /// Nothing beats listing the leaves.
    List,
}

/// How a contender's turn ended.
pub(super) enum Turn {
    Paused,
    Answered(Tally),
    /// It cannot answer this question, or not within the memory limit.
    Retired,
}

pub(super) trait Contender {
    /// The work done so far, or before the first turn, that of setting up.
    fn work(&self) -> u64;
    /// Works for about `budget`.
    fn advance(&mut self, budget: u64) -> Result<Turn, Stop>;
    /// Spends about `budget` on a guess at the work that is left.
    fn forecast(&mut self, _budget: u64) -> f64 {
        f64::INFINITY
    }
}

struct Entrant<'a> {
    contender: Box<dyn Contender + 'a>,
    /// The share of the listing's work that it may spend in vain.
    share: f64,
    /// What it may spend whatever its share, because it is small or has shown promise.
    credit: f64,
    /// Its work when its last forecast was too high.
    refused_at: u64,
}

impl Entrant<'_> {
    fn may_run(&mut self, listing: f64) -> bool {
        let work = self.contender.work();
        if work as f64 <= self.credit + self.share * listing {
            return true;
        }
        if self.refused_at == work || work as f64 > listing {
            return false;
        }
        // Forecasts fall as their samples widen, so before a long listing a near miss earns another look.
        let bar = if listing > 3e9 && (work as f64) < 0.1 * listing { 3.0 } else { 0.7 };
        let promises =
            self.contender.forecast(work.max((listing / 15.0).min(2e6) as u64) / 3) < bar * listing;
        let work = self.contender.work();
        (self.credit, self.refused_at) = if promises { (2.5 * work as f64, 0) } else { (self.credit, work) };
        promises
    }
}

/// Symmetry gets its turn as if this were its share. It limits itself.
const SYMMETRY_SHARE: f64 = 0.006;

pub(super) fn run(
    instance: &Instance,
    leaves: &mut Leaves,
    question: Question,
    limits: &Limits,
) -> Result<Verdict, Stop> {
    let entrant = |contender, share, credit| Entrant { contender, share, credit, refused_at: 0 };
    let mut entrants = vec![
        entrant(
            Box::new(Sweeps::new(instance, question, leaves.work(), limits)) as Box<dyn Contender>,
            0.04,
            (leaves.work() / 4.0).min(600_000.0),
        ),
        entrant(Box::new(Memo::new(instance, question, limits)), 0.005, 0.0),
    ];
    loop {
        limits.check()?;
        let listing = leaves.work();
        let turns = entrants.iter_mut().enumerate().filter_map(|(place, entrant)| {
            entrant.may_run(listing).then(|| (entrant.contender.work() as f64 / entrant.share, place))
        });
        let next = turns.min_by(|a, b| a.0.total_cmp(&b.0));
        let symmetry =
            leaves.tree.next_cost(instance).map(|cost| (leaves.tree.spent + cost) as f64 / SYMMETRY_SHARE);
        if symmetry.is_some_and(|own| next.is_none_or(|next| own < next.0)) {
            leaves.tree.grow(instance, limits)?;
        } else if let Some((_, place)) = next {
            let contender = &mut entrants[place].contender;
            match contender.advance((contender.work() / 8).clamp(50_000, 30_000_000))? {
                Turn::Paused => {}
                Turn::Answered(tally) => return Ok(Verdict::Answered(tally)),
                Turn::Retired => drop(entrants.remove(place)),
            }
        } else if entrants.is_empty() || leaves.list_on(instance, limits)? {
            return Ok(Verdict::List);
        }
    }
}
