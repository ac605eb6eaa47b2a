//! Orbital fixing (Margot, 2003; Ostrowski, Linderoth, Rossi and Smriglio, 2011), around any brancher.
//!
//! A branch drops an option only after the branch that takes it. So a solution with a node's taken options and one
//! of its dropped ones lies further left in the tree, or costs too much. A symmetry of what the taken options leave
//! turns a solution with any option of the same orbit into such a one. So the whole orbit can go, and the leftmost
//! of the cheapest solutions stays. On the branch that drops an option, this is orbital branching.
//!
//! It holds only while every drop has such a reason, which dominance does not give: of two equal options it drops
//! one. Nodes that no reduction has touched are [marked](super::node::OpenNode::is_unreduced).

use super::dive::{Branched, Brancher};
use super::orbits::Orbits;
use super::tuning::{FIRST_ORBIT_WORK, ORBIT_PART, ORBIT_PAYBACK, SYMMETRY_MISSES};
use crate::LEAN;
use crate::Stop;
use crate::optimize::context::Context;
use crate::optimize::partial::Fate;

/// A brancher that never drops an option for the sake of another.
pub(crate) trait Excluding: Brancher {
    /// Drops a free option from the current node.
    fn exclude(&mut self, option: u32);
}

/// What is known of the symmetries of the nodes that have branched on the same taken options.
#[derive(Clone)]
struct Level {
    orbits: Option<Orbits>,
    /// The levels in a row above it that had little symmetry. One more option can bring some back.
    misses: u32,
}

pub(crate) struct Orbital<B> {
    inner: B,
    level: Level,
    /// The meter's reading when the current node was put off, if it was.
    put_off_at: Option<u64>,
    /// The work of all searches for orbits, and of the latest.
    spent: u64,
    latest: u64,
}

pub(crate) struct OrbitalSibling<S> {
    inner: S,
    level: Level,
    put_off_at: u64,
}

/// What a dive knows of the symmetries of its first node.
#[derive(Clone)]
pub(crate) enum Symmetry {
    /// There are next to none, or they must not be used.
    Unused,
    Unknown,
    Known(Orbits),
}

impl<B: Excluding> Orbital<B> {
    pub fn new(inner: B, symmetry: Symmetry, context: &Context) -> Self {
        let level = match symmetry {
            Symmetry::Unused => Level { orbits: None, misses: SYMMETRY_MISSES },
            Symmetry::Unknown => Level { orbits: None, misses: 0 },
            Symmetry::Known(orbits) => Level { orbits: Some(orbits), misses: 0 },
        };
        let latest = FIRST_ORBIT_WORK * context.whole.size();
        Self { inner, level, put_off_at: None, spent: 0, latest }
    }

    /// Orbits cost far more than a cheap node. They get a part of all work, and more where the branch that took an
    /// option was long, since each other option of its orbit would be as long.
    fn is_worth_orbits(&self, work: u64) -> bool {
        let beside = self.put_off_at.map_or(0, |before| work - before);
        ORBIT_PART * (self.spent + self.latest) <= work || beside >= ORBIT_PAYBACK * self.latest
    }

    fn find_orbits(&mut self, context: &mut Context) -> Result<(), Stop> {
        let before = context.meter.work();
        let taken: Vec<u32> = context.matrix.origin.lift(self.inner.describe(None).0).collect();
        let budget = before.max(ORBIT_PAYBACK * self.latest);
        self.level.orbits = Some(Orbits::after(context.whole, &taken, budget, context.meter)?);
        self.latest = context.meter.work() - before;
        self.spent += self.latest;
        Ok(())
    }

    /// Drops the orbits of dropped options. Gives `false` if one of them holds an option that has been forced.
    fn fix(&mut self, context: &mut Context) -> bool {
        let Some(orbits) = self.level.orbits.as_ref().filter(|orbits| !orbits.is_empty()) else {
            return true;
        };
        let origin = &context.matrix.origin;
        let (taken, free) = self.inner.describe(None);
        let mut fates = vec![(Fate::Dropped, 0); context.whole.option_count()];
        for option in origin.lift(taken) {
            fates[option as usize].0 = Fate::Taken;
        }
        for own in free {
            fates[origin.options[own as usize] as usize] = (Fate::Free, own);
        }
        context.meter.charge(6 * fates.len() as u64 + 100);
        for option in orbits.spoilt(|option| fates[option as usize].0 == Fate::Dropped) {
            match fates[option as usize] {
                (Fate::Taken, _) => return false,
                (Fate::Free, own) => self.inner.exclude(own),
                (Fate::Dropped, _) => {}
            }
        }
        true
    }
}

impl<B: Excluding> Brancher for Orbital<B> {
    type Sibling = OrbitalSibling<B::Sibling>;

    #[inline]
    fn step(&mut self, context: &mut Context) -> Result<Branched<Self::Sibling>, Stop> {
        if !LEAN && self.level.misses < SYMMETRY_MISSES {
            if self.level.orbits.is_none() && self.is_worth_orbits(context.meter.work()) {
                self.find_orbits(context)?;
            }
            if !self.fix(context) {
                return Ok(Branched::Closed);
            }
        }
        let Branched::Split { other, bound, share } = self.inner.step(context)? else {
            return Ok(Branched::Closed);
        };
        let misses = match &self.level.orbits {
            Some(orbits) if orbits.are_ample => 0,
            Some(_) => self.level.misses + 1,
            None => self.level.misses,
        };
        let level = std::mem::replace(&mut self.level, Level { orbits: None, misses });
        self.put_off_at = None;
        let other = OrbitalSibling { inner: other, level, put_off_at: context.meter.work() };
        Ok(Branched::Split { other, bound, share })
    }

    #[inline]
    fn resume(&mut self, open: Self::Sibling) {
        self.inner.resume(open.inner);
        self.level = open.level;
        self.put_off_at = Some(open.put_off_at);
    }

    fn describe(&self, open: Option<&Self::Sibling>) -> (Vec<u32>, Vec<u32>) {
        self.inner.describe(open.map(|open| &open.inner))
    }
}
