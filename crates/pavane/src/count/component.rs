//! Counts one instance by the cheapest means: a short search, then factors, then a race, and at last listing.

use std::sync::Arc;
use std::time::Duration;

use super::listing::{Due, Listing, SavedListing, is_past};
use super::orbits::OrbitTree;
use super::race::{Race, SavedRace, Verdict};
use super::tally::{Sampler, Tally};
use super::tuning::{FIRST_PROBES, OPENING, OVERRUN, SAVE_RATE};
use crate::core::instance::{Bounds, Instance};
use crate::core::restrict::Whole;
use crate::decompose::{Question, Tables};
use crate::search::driver::{OpenWork, Walk};
use crate::search::sparse::Sparse;
use crate::search::tuning::SLICE;
use crate::search::walker::Batch;
use crate::{BigUint, Limits, Meter, Stop, Subproblem};

pub(super) struct Component<'a> {
    /// Detached.
    instance: Arc<Instance>,
    question: Question,
    limits: &'a Limits,
    phase: Phase<'a>,
    /// The most solutions that an earlier phase has seen.
    floor: BigUint,
}

enum Phase<'a> {
    Opening,
    Racing(Box<Race<'a>>),
    /// With the work at which it goes back to the race.
    Listing(Listing, u64),
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct SavedProgress {
    phase: SavedPhase,
    floor: BigUint,
}

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum SavedPhase {
    Opening,
    Racing(Box<SavedRace>),
    Listing(SavedListing, u64),
}

pub(super) enum Finding {
    Tally(Tally),
    /// Every solution is these forced options with a solution of each part.
    Factors(Vec<u32>, Vec<Instance>),
}

impl<'a> Component<'a> {
    pub fn new(instance: Instance, question: Question, limits: &'a Limits) -> Self {
        Self { instance: Arc::new(instance), question, limits, phase: Phase::Opening, floor: BigUint::ZERO }
    }

    pub fn save<'t>(&'t mut self, tables: &mut Tables<'t>) -> SavedProgress {
        let floor = self.found();
        let phase = match &mut self.phase {
            Phase::Opening => SavedPhase::Opening,
            Phase::Racing(race) => SavedPhase::Racing(race.save(tables).into()),
            Phase::Listing(listing, until) => SavedPhase::Listing(listing.save(), *until),
        };
        SavedProgress { phase, floor }
    }

    pub fn restore(&mut self, saved: SavedProgress, tables: Tables) -> Option<()> {
        self.floor = saved.floor;
        self.phase = match saved.phase {
            SavedPhase::Opening => Phase::Opening,
            SavedPhase::Racing(race) => {
                Phase::Racing(Race::restore(Arc::clone(&self.instance), *race, tables, self.limits)?.into())
            }
            SavedPhase::Listing(listing, until) => Phase::Listing(listing.into(), until),
        };
        Some(())
    }

    /// There are at least this many solutions.
    pub fn found(&self) -> BigUint {
        let listed = match &self.phase {
            Phase::Opening => &self.floor,
            Phase::Racing(race) => &race.listing.count,
            Phase::Listing(listing, _) => &listing.count,
        };
        listed.max(&self.floor).clone()
    }

    /// `None` at a pause.
    pub fn advance(&mut self, due: Due) -> Result<Option<Finding>, Stop> {
        let started = self.limits.elapsed();
        loop {
            let finding = match &mut self.phase {
                Phase::Opening => self.open()?,
                Phase::Racing(race) => match race.step()? {
                    Some(verdict) => self.follow(verdict)?.map(Finding::Tally),
                    None => {
                        // Large tables take a while to save, so the race ends early, but by at most half its time.
                        let saving = Duration::from_secs_f64(race.table_bytes() as f64 / SAVE_RATE);
                        let margin = saving.min(self.limits.elapsed() - started);
                        if due.is_some() && self.limits.time_left().is_some_and(|left| left < margin) {
                            self.limits.halt(Stop::TimeLimit);
                        }
                        None
                    }
                },
                Phase::Listing(listing, until) => {
                    listing.advance(&*self.instance, *until, self.limits, due)?;
                    if listing.is_over() {
                        let count = listing.count.clone();
                        let work = listing.work;
                        return self.listed(count, work).map(|tally| Some(Finding::Tally(tally)));
                    }
                    if listing.work >= *until {
                        let estimate = OVERRUN * listing.work as f64;
                        let listing = std::mem::take(listing);
                        self.race(listing, estimate);
                    }
                    None
                }
            };
            if finding.is_some() || is_past(due) {
                return Ok(finding);
            }
        }
    }

    fn open(&mut self) -> Result<Option<Finding>, Stop> {
        if self.question == Question::Count && self.is_one_item() {
            self.limits.update(|progress| progress.method = "binomials");
            let count =
                subsets(self.instance.option_count(), self.instance.bounds[0], &mut self.limits.meter())?;
            return Ok(Some(Finding::Tally(Tally::of(count))));
        }
        let walk = Walk::counting(&*self.instance, self.limits);
        let mut plain = OpenWork::whole(&Subproblem::default());
        let mut batch = Batch::new(false, u64::MAX);
        let opening = OPENING + self.instance.part_cost();
        while !plain.is_empty() && batch.work < opening {
            self.limits.check()?;
            let work = SLICE.min(opening - batch.work);
            walk.step(&mut plain, &mut batch, work);
            self.floor = batch.count.into();
        }
        let Some(running) = &mut plain.running else {
            return self.listed(batch.count.into(), batch.work).map(|tally| Some(Finding::Tally(tally)));
        };
        if let Some(factors) = factors(&self.instance) {
            return Ok(Some(factors));
        }
        let probe =
            running.walker.probe(FIRST_PROBES, &mut self.limits.random(0), &mut self.limits.meter())?;
        // Probes can miss a large subtree, so what the search itself reports is a floor.
        let pace = batch.work as f64 / batch.nodes.max(1) as f64;
        let estimate = probe.work.min(pace * probe.nodes).max(batch.work as f64).min(1e300);
        self.race(Listing::new(batch.count, plain), estimate);
        Ok(None)
    }

    fn is_one_item(&self) -> bool {
        let instance = &self.instance;
        instance.item_count() == 1
            && instance.one_count() == instance.option_count()
            && !instance.has_colours()
    }

    fn race(&mut self, listing: Listing, estimate: f64) {
        let race = Race::new(Arc::clone(&self.instance), self.question, listing, estimate, self.limits);
        self.phase = Phase::Racing(race.into());
    }

    fn follow(&mut self, verdict: Verdict) -> Result<Option<Tally>, Stop> {
        self.floor = self.found();
        let Phase::Racing(race) = std::mem::replace(&mut self.phase, Phase::Opening) else {
            return Ok(None);
        };
        let (tree, listing) = race.into_parts();
        match verdict {
            Verdict::Counted(counted) => {
                let options = self.instance.option_count();
                Tally::from_counted(counted, self.question, options, &mut self.limits.meter()).map(Some)
            }
            Verdict::List if tree.is_split() && !self.question.is_plain() => {
                Tally::from_leaves(Arc::clone(&self.instance), tree, self.question, self.limits).map(Some)
            }
            Verdict::List => {
                let listing = if tree.is_split() { tree.listing() } else { listing };
                self.phase = Phase::Listing(listing, (OVERRUN * tree.work()) as u64);
                Ok(None)
            }
        }
    }

    /// The answer, now that a listing with no regard to symmetry, or for a plain count, is over.
    fn listed(&self, count: BigUint, work: u64) -> Result<Tally, Stop> {
        let instance = Arc::clone(&self.instance);
        let tree = || OrbitTree::new(work as f64);
        Ok(match self.question {
            question if question.is_plain() => Tally::of(count),
            Question::Sample => {
                let sampler = Sampler::Leaves(instance, tree(), vec![count.clone()]);
                Tally { sampler: Some(sampler.into()), ..Tally::of(count) }
            }
            question => Tally::from_leaves(instance, tree(), question, self.limits)?,
        })
    }
}

/// The solutions where all of so many options hold one item, and nothing else: a sum of binomial coefficients.
fn subsets(options: usize, Bounds { min, max }: Bounds, meter: &mut Meter) -> Result<BigUint, Stop> {
    let mut sizes = min as usize..=options.min(max as usize);
    if sizes.is_empty() {
        return Ok(BigUint::ZERO);
    }
    // Their complements may be fewer steps away.
    if options - sizes.start() < *sizes.end() {
        sizes = options - sizes.end()..=options - sizes.start();
    }
    let mut sum = BigUint::ZERO;
    let mut binomial = BigUint::from(1u8);
    for size in 0..=*sizes.end() {
        meter.spend(20 + binomial.bits() / 8)?;
        if sizes.contains(&size) {
            sum += &binomial;
        }
        binomial = binomial * (options - size) / (size + 1);
    }
    Ok(sum)
}

/// Makes the forced moves, and splits what is left into parts that share no item. `None` if that changes little.
pub(super) fn factors(instance: &Instance) -> Option<Finding> {
    let mut state = Sparse::new(instance.clone());
    let mut forced = Vec::new();
    if state.propagate(&mut forced).is_err() {
        return Some(Finding::Tally(Tally::default()));
    }
    let rest = instance.restrict(&forced, state.all_live_options(), |item, _| state.binds(item))?;
    drop(state);
    let parts = rest.components();
    let is_much_the_same = matches!(&parts[..], [only] if 2 * only.option_count() > instance.option_count());
    (!is_much_the_same).then_some(Finding::Factors(forced, parts))
}
