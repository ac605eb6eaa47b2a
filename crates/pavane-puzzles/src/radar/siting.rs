//! The best sites for a given radius, by their costs and the cities' weights.

use pavane::optimize::{Answer, Goal, Question, Share};
use pavane::{Cost, Limits, Outcome, Settings, Weights};

use super::Map;
use crate::{Error, Failure, Result};

/// Which sites are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Siting {
    /// The cheapest that reach every city.
    Everywhere,
    /// At most so many, whatever they cost, that reach the most weight.
    Count(usize),
    /// Those within this cost that reach the most weight.
    Budget(Cost),
    /// The cheapest that reach this share of the weight.
    Reach(Share),
}

impl Map {
    /// The best sites for a radius. Each option of the answer is an index into [`Self::sites`]. For
    /// [`Siting::Count`], each costs 1 there.
    pub fn best_sites(&self, radius: f64, siting: Siting, settings: &Settings) -> Result<Outcome<Answer>> {
        let question = match siting {
            Siting::Everywhere => Goal::cover().into(),
            Siting::Count(count) => Question::budget((count as u64).into()),
            Siting::Budget(cost) => Question::budget(cost),
            Siting::Reach(share) => Question::reach(share),
        };
        let limits = Limits::start(settings);
        let costs = if matches!(siting, Siting::Count(_)) { &[] } else { self.costs() };
        let problem = match self.whole_model(radius, costs, &limits) {
            Ok(problem) => problem,
            Err(Failure::Stopped(reason)) => {
                return Ok(Outcome::Stopped { reason, partial: Answer::unknown(question.objective()) });
            }
            Err(Failure::Invalid(error)) => return Err(error),
        };
        let weights = Weights::new(&problem, self.weights.iter().copied()).map_err(Error::new)?;
        Ok(problem.search().settings(&limits.rest()).answer(&question.weights(weights)))
    }

    /// The weight of all cities, unless it needs too many digits.
    pub fn total_weight(&self) -> Option<Cost> {
        if self.weights.is_empty() {
            return Some((self.cities.len() as u64).into());
        }
        sum(self.weights.iter().copied())
    }

    /// What these sites cost, if the map has costs and their sum does not need too many digits.
    pub fn cost_of(&self, sites: &[usize]) -> Option<Cost> {
        sum(sites.iter().filter_map(|&site| self.costs.get(site).copied())).filter(|_| !self.costs.is_empty())
    }
}

fn sum(mut amounts: impl Iterator<Item = Cost>) -> Option<Cost> {
    amounts.try_fold(Cost::default(), Cost::checked_add)
}
