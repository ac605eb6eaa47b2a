//! The best sites for a given radius, by their costs and the cities' weights.

use pavane::optimize::{Answer, Goal, Question, Share};
use pavane::{Cost, Limits, OptionId, Outcome, Problem, Settings, Weights};

use super::Map;
use crate::{Error, Failure, Result};

/// Which sites are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Siting {
    /// The cheapest that reach every city.
    Everywhere,
    /// At most so many that reach the most weight. Costs only choose between sites that can stand for each other.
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
        let problem = match Failure::split(self.whole_model(radius, costs, &limits))? {
            Ok(problem) => problem,
            Err(reason) => {
                return Ok(Outcome::Stopped { reason, partial: Answer::unknown(question.objective()) });
            }
        };
        let weights = Weights::new(&problem, self.weights.iter().copied()).map_err(Error::new)?;
        let question = question.weights(weights);
        let (mut found, stop) = problem.search().settings(&limits.rest()).answer(&question).into_parts();
        if matches!(siting, Siting::Count(_)) && !self.costs.is_empty() && stop.is_none() {
            for best in &mut found.solutions {
                self.prefer_cheap(&problem, &mut best.options, &limits);
            }
        }
        Ok(Outcome::from_parts(found, stop))
    }

    /// Replaces each site of a best choice by the cheapest that reaches all the cities that no other does.
    fn prefer_cheap(&self, problem: &Problem, sites: &mut [OptionId], limits: &Limits) {
        for place in (0..sites.len()).take_while(|_| limits.check().is_ok()) {
            let mut is_own = vec![false; problem.item_count()];
            let others = sites.iter().filter(|&&site| site != sites[place]);
            for (&site, is_marked) in
                [(&sites[place], true)].into_iter().chain(others.map(|site| (site, false)))
            {
                for city in problem.items_of(site) {
                    is_own[city.index()] = is_marked;
                }
            }
            let own =
                |site: OptionId| problem.items_of(site).iter().filter(|city| is_own[city.index()]).count();
            let needed = own(sites[place]);
            let stand_ins = problem.options().filter(|&site| needed > 0 && own(site) == needed);
            sites[place] = stand_ins.min_by_key(|site| self.costs[site.index()]).unwrap_or(sites[place]);
        }
        sites.sort_unstable();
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
