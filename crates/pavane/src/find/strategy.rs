//! The strategies of the portfolio, and what each costs.

use std::ops::Range;

use super::beams::Beams;
use super::beliefs::Beliefs;
use super::dives::Dives;
use super::ejection::Ejection;
use super::learning::Learning;
use super::modular::Modular;
use super::quotients::Quotients;
use super::relaxation::Farkas;
use super::seeker::{Quest, Seeker};
use super::tuning::{
    BEAM_SHARE, BELIEF_SHARE, EVEN_BRANCHING, LEARNING_POWER, LEARNING_SHARE, LOCAL_SHARE, PLAIN_SHARE,
    RESTART_SHARE, UNIQUENESS_LEARNING,
};
use super::weights::Weights;
use crate::LEAN;
use crate::core::instance::Instance;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strategy {
    Restarts,
    Systematic,
    Modular,
    Beams,
    Beliefs,
    Learning,
    Relaxation,
    Ejection,
    Quotients,
}

use Strategy as S;

/// In the order of their first turns, where those cost the same.
pub(super) const STRATEGIES: [Strategy; 9] = [
    S::Restarts,
    S::Systematic,
    S::Modular,
    S::Beams,
    S::Beliefs,
    S::Learning,
    S::Relaxation,
    S::Ejection,
    S::Quotients,
];

/// Those of which a spare thread may run another, with its own seed.
pub(super) const RANDOMISED: [Strategy; 5] = [S::Learning, S::Ejection, S::Restarts, S::Beliefs, S::Beams];

impl Strategy {
    pub fn is_built(self) -> bool {
        !LEAN || !matches!(self, S::Quotients | S::Ejection | S::Relaxation | S::Beams | S::Beliefs)
    }

    /// Plain search goes by the name of its engine.
    pub fn name(self) -> Option<&'static str> {
        Some(match self {
            S::Systematic => return None,
            S::Restarts => "restarts",
            S::Modular => "residues",
            S::Beams => "beams",
            S::Beliefs => "beliefs",
            S::Learning => "learning",
            S::Relaxation => "relaxation",
            S::Ejection => "local search",
            S::Quotients => "symmetry",
        })
    }

    /// Its share of the work, as measured on the finding benchmarks.
    ///
    /// Where items have few options, learnt clauses are short and beliefs are sharp, the latter only if the items are
    /// to be covered exactly. Where they have many, a beam has more to choose from. The local search moves best
    /// where most items may be left uncovered.
    pub fn share(self, quest: &Quest) -> f64 {
        let narrowness = EVEN_BRANCHING / quest.branching;
        let within = |share: f64, range: Range<f64>| share.clamp(range.start, range.end);
        match self {
            S::Systematic => within(PLAIN_SHARE.end / narrowness, PLAIN_SHARE),
            S::Modular => 0.3,
            S::Relaxation => 0.15,
            S::Restarts => within(RESTART_SHARE.end * 2.0 / narrowness, RESTART_SHARE),
            S::Quotients => 1.0,
            S::Ejection => within(LOCAL_SHARE.start / quest.exactness, LOCAL_SHARE),
            S::Learning if quest.wants_one => within(narrowness.powf(LEARNING_POWER), LEARNING_SHARE),
            S::Learning => UNIQUENESS_LEARNING * within(narrowness, LEARNING_SHARE).powi(2),
            S::Beliefs => within(BELIEF_SHARE.start * (narrowness * quest.exactness).powi(2), BELIEF_SHARE),
            S::Beams => within(1.5 / narrowness, BEAM_SHARE),
        }
    }

    /// The work that it must earn before its first turn.
    pub fn set_up(self, instance: &Instance) -> u64 {
        instance.size()
            * match self {
                S::Quotients => 100,
                S::Beams => 50,
                // With colours its model may turn out small, and its share rests on knowing that.
                S::Learning if !instance.has_colours() => 30,
                S::Modular | S::Relaxation | S::Ejection => 4,
                _ => 0,
            }
    }

    /// About the memory that it takes to set up.
    pub fn bytes(self, instance: &Instance) -> usize {
        let for_each_one = match self {
            S::Systematic | S::Learning => 0,
            S::Modular | S::Relaxation => 10,
            S::Restarts | S::Beams | S::Ejection => 24,
            S::Beliefs => 48,
            S::Quotients => 100,
        };
        let matrix = if self == S::Modular { Modular::matrix_bytes(instance) } else { 0 };
        for_each_one * instance.size() as usize + matrix
    }

    /// `None` for plain search, which is under way already.
    pub fn start<'a>(self, quest: &'a Quest<'a>, seed: u64) -> Option<Box<dyn Seeker + 'a>> {
        let Quest { instance, limits, .. } = *quest;
        Some(match self {
            S::Systematic => return None,
            S::Quotients | S::Ejection | S::Relaxation | S::Beams | S::Beliefs if LEAN => return None,
            S::Restarts => Box::new(Dives::new(instance, Weights::new(instance), seed)),
            S::Modular => Box::new(Modular::new(instance, &Modular::POWERS)),
            S::Beams => Box::new(Beams::new(instance, seed, limits)),
            S::Beliefs => Box::new(Dives::new(instance, Beliefs::new(instance), seed)),
            S::Learning => Box::new(Learning::new(quest, seed)),
            S::Quotients => Box::new(Quotients::new(quest, seed)),
            S::Ejection => Box::new(Ejection::new(instance, seed)),
            S::Relaxation => Box::new(Farkas::new(instance)),
        })
    }
}
