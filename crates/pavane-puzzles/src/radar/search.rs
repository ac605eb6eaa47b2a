//! The least radius and the fewest sites, found on the cities that matter.
//!
//! A few cities decide the answer. If K sites cannot reach just those, they cannot reach all; if they can, the
//! cities that they miss join the few. So each cover problem stays small however many cities there are.

use pavane::optimize::Goal;
use pavane::{Outcome, Settings, Stop};

use super::{Map, Plan};
use crate::budget::Budget;
use crate::error::bail;
use crate::fewest::fewest;
use crate::{Fewest, Result};

/// Chosen sites, with each city's gap to the nearest of them and which that is.
struct Choice {
    sites: Vec<usize>,
    nearest: Vec<(f64, usize)>,
}

impl Choice {
    /// Takes `sites`, and then the one nearest to the farthest city, until there are `most` or none is beyond `gap`.
    fn new(map: &Map, sites: impl Iterator<Item = usize>, most: usize, gap: f64) -> Self {
        let mut choice = Self { sites: Vec::new(), nearest: vec![(f64::INFINITY, 0); map.cities.len()] };
        sites.for_each(|site| choice.add(map, site));
        while choice.sites.len() < most && choice.gap() > gap {
            match map.nearest(choice.farthest(), 0..map.sites.len()) {
                Some(site) if !choice.sites.contains(&site) => choice.add(map, site),
                _ => break,
            }
        }
        choice
    }

    fn add(&mut self, map: &Map, site: usize) {
        for (city, nearest) in self.nearest.iter_mut().enumerate() {
            let gap = map.gap(city, site);
            if gap < nearest.0 {
                *nearest = (gap, self.sites.len());
            }
        }
        self.sites.push(site);
    }

    fn farthest(&self) -> usize {
        (0..self.nearest.len()).max_by(|&a, &b| self.nearest[a].0.total_cmp(&self.nearest[b].0)).unwrap_or(0)
    }

    fn gap(&self) -> f64 {
        self.nearest[self.farthest()].0
    }

    /// Each site's farthest city, where that lies beyond `gap`.
    fn missed(&self, gap: f64) -> impl Iterator<Item = usize> {
        let mut worst = vec![(gap, None); self.sites.len()];
        for (city, &(gap, site)) in self.nearest.iter().enumerate() {
            if gap > worst[site].0 {
                worst[site] = (gap, Some(city));
            }
        }
        worst.into_iter().filter_map(|(_, city)| city)
    }
}

impl Map {
    /// The least radius with which at most `count` sites reach every city, and those sites.
    /// A stopped search gives the best plan that it found.
    pub fn least_radius(&self, count: usize, settings: &Settings) -> Result<Outcome<Plan>> {
        if count == 0 {
            bail!("no radius reaches a city with 0 sites");
        }
        let budget = Budget::new(settings);
        let all = Choice::new(self, 0..self.sites.len(), 0, 0.0);
        let (mut key_cities, mut bound) = (vec![all.farthest()], all.gap());
        let mut best = Choice::new(self, std::iter::empty(), count, 0.0);
        let mut stop = None;
        while bound < best.gap() && stop.is_none() {
            // The bound is itself the gap of a key city, so there is always one to try.
            let open = bound..best.gap();
            let mut gaps: Vec<f64> = self.gaps(&key_cities).filter(|gap| open.contains(gap)).collect();
            let middle = (gaps.len() - 1) / 2;
            let gap = *gaps.select_nth_unstable_by(middle, f64::total_cmp).1;
            match self.cover_with(count, &key_cities, gap, &budget)? {
                Ok(Some(sites)) => {
                    let choice = Choice::new(self, sites.into_iter(), count, 0.0);
                    key_cities.extend(choice.missed(gap));
                    best = if choice.gap() < best.gap() { choice } else { best };
                }
                Ok(None) => {
                    bound = self.gaps(&key_cities).filter(|&other| other > gap).fold(best.gap(), f64::min)
                }
                Err(reason) => stop = Some(reason),
            }
        }
        let (radius, bound) = (self.surface.distance(best.gap()), self.surface.distance(bound));
        best.sites.sort_unstable();
        Ok(Outcome::from_parts(Plan { radius, bound, sites: best.sites }, stop))
    }

    /// The fewest sites that reach every city with `radius`; none if some city is beyond them all.
    pub fn fewest_sites(&self, radius: f64, settings: &Settings) -> Result<Outcome<Option<Fewest<usize>>>> {
        let (budget, gap) = (Budget::new(settings), self.reach(radius)?);
        let mut best = Choice::new(self, std::iter::empty(), usize::MAX, gap);
        if best.gap() > gap {
            return Ok(Outcome::Complete(None));
        }
        // Where a site reaches few cities, most cities matter.
        if self.cities.len() < 100 * best.sites.len() {
            return Ok(fewest(&self.problem(radius)?, settings, |site| site));
        }
        let (mut key_cities, mut bound, mut stop) = (vec![0], 1, None);
        while bound < best.sites.len() && stop.is_none() {
            match self.cover_with(bound, &key_cities, gap, &budget)? {
                Ok(Some(sites)) => {
                    key_cities.extend(Choice::new(self, sites.iter().copied(), bound, gap).missed(gap));
                    let choice = Choice::new(self, sites.into_iter(), best.sites.len() - 1, gap);
                    best = if choice.gap() <= gap { choice } else { best };
                }
                Ok(None) => bound += 1,
                Err(reason) => stop = Some(reason),
            }
        }
        best.sites.sort_unstable();
        Ok(Outcome::from_parts(Some(Fewest { chosen: best.sites, bound }), stop))
    }

    /// At most `count` sites that have all of `cities` within `gap`, if there are such.
    fn cover_with(
        &self,
        count: usize,
        cities: &[usize],
        gap: f64,
        budget: &Budget,
    ) -> Result<Result<Option<Vec<usize>>, Stop>> {
        let goal = Goal { at_most: Some((count as u64).into()), any: true, ..Goal::cover() };
        let problem = self.model(cities, gap)?;
        let found = budget.check().and(problem.search().settings(&budget.rest()).cheapest(&goal).complete());
        Ok(found
            .map(|found| found.best().map(|cover| cover.options.iter().map(|site| site.index()).collect())))
    }

    fn gaps(&self, cities: &[usize]) -> impl Iterator<Item = f64> {
        cities.iter().flat_map(move |&city| (0..self.sites.len()).map(move |site| self.gap(city, site)))
    }
}
