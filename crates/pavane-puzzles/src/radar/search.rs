//! The least radius and the fewest sites, found on the cities that matter.
//!
//! A few cities decide the answer. If K sites cannot reach just those, they cannot reach all; if they can, the
//! cities that they miss join the few. So each cover problem stays small however many cities there are.

use pavane::optimize::Goal;
use pavane::{Limits, Outcome, Settings, Stop};

use super::{Map, Plan};
use crate::error::bail;
use crate::fewest::fewest_within;
use crate::{Failure, Fewest, Result};

/// With fewer cities than this for each site of a greedy choice, most cities matter, and all are modelled.
const CITIES_PER_SITE: usize = 100;

/// Chosen sites, with each city's gap to the nearest of them and which that is.
struct Choice {
    sites: Vec<usize>,
    nearest: Vec<(f64, usize)>,
}

impl Choice {
    /// Takes `sites`, and then the one nearest to the farthest city, until there are `most` or none is beyond `gap`.
    /// Once the limits are spent it adds no more, but it always has one.
    fn new(map: &Map, sites: &[usize], most: usize, gap: f64, limits: &Limits) -> Self {
        let mut choice = Self { sites: Vec::new(), nearest: vec![(f64::INFINITY, 0); map.cities.len()] };
        let mut meter = limits.meter();
        let mut given = sites.iter().copied();
        loop {
            let next = given.next().or_else(|| {
                let is_short = choice.sites.len() < most && choice.gap() > gap;
                let nearest = is_short.then(|| map.nearest(choice.farthest(), 0..map.sites.len()))?;
                nearest.filter(|site| !choice.sites.contains(site))
            });
            let Some(site) = next else { return choice };
            choice.add(map, site);
            if meter.spend((map.cities.len() + map.sites.len()) as u64).is_err() {
                return choice;
            }
        }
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
        let limits = Limits::start(settings);
        let mut best = Choice::new(self, &[], count, 0.0, &limits);
        let mut bound = 0.0;
        let stop = Failure::split(self.shrink_radius(count, &mut best, &mut bound, &limits))?.err();
        best.sites.sort_unstable();
        let radius = self.surface.distance(best.gap());
        Ok(Outcome::from_parts(Plan { radius, bound: self.surface.distance(bound), sites: best.sites }, stop))
    }

    /// Improves the best choice of `count` sites and the bound on its gap, until they meet.
    fn shrink_radius(
        &self,
        count: usize,
        best: &mut Choice,
        bound: &mut f64,
        limits: &Limits,
    ) -> Result<(), Failure> {
        let (remotest, least) = self.remotest(limits)?;
        let mut key_cities = vec![remotest];
        *bound = least;
        while *bound < best.gap() {
            let open = *bound..best.gap();
            let mut memory = limits.reserve(0)?;
            let mut meter = limits.meter();
            let mut gaps = Vec::new();
            for &city in &key_cities {
                meter.spend(self.sites.len() as u64)?;
                memory.resize(2 * size_of_val(&gaps[..]))?;
                gaps.extend(
                    (0..self.sites.len()).map(|site| self.gap(city, site)).filter(|gap| open.contains(gap)),
                );
            }
            // The bound is itself the gap of a key city, so there is always one to try.
            let middle = (gaps.len() - 1) / 2;
            let (_, &mut gap, larger) = gaps.select_nth_unstable_by(middle, f64::total_cmp);
            let next_gap = larger.iter().copied().filter(|&other| other > gap).fold(open.end, f64::min);
            drop((gaps, memory));
            let Some(sites) = self.cover_with(count, &key_cities, gap, limits)? else {
                *bound = next_gap;
                continue;
            };
            let choice = Choice::new(self, &sites, count, 0.0, limits);
            key_cities.extend(choice.missed(gap));
            if choice.gap() < best.gap() {
                *best = choice;
            }
        }
        Ok(())
    }

    /// The city that is farthest from all sites, and its gap to the nearest.
    pub(super) fn remotest(&self, limits: &Limits) -> Result<(usize, f64), Stop> {
        let sites: Vec<usize> = (0..self.sites.len()).collect();
        let all = Choice::new(self, &sites, 0, 0.0, limits);
        limits.check()?;
        Ok((all.farthest(), all.gap()))
    }

    /// The fewest sites that reach every city with `radius`; none if some city is beyond them all.
    pub fn fewest_sites(&self, radius: f64, settings: &Settings) -> Result<Outcome<Option<Fewest<usize>>>> {
        let limits = Limits::start(settings);
        let gap = self.reach(radius)?;
        let mut best = Choice::new(self, &[], usize::MAX, gap, &limits);
        if best.gap() > gap {
            return Ok(Outcome::from_parts(None, limits.check().err()));
        }
        let mut bound = 1;
        let stop = if self.cities.len() < CITIES_PER_SITE * best.sites.len() {
            let problem = Failure::split(self.whole_model(radius, &[], &limits))?;
            let (found, stop) = fewest_within(problem, &limits, |site| site).into_parts();
            if let Some(found) = found {
                bound = found.bound;
                if found.chosen.len() <= best.sites.len() {
                    best.sites = found.chosen;
                }
            }
            stop
        } else {
            Failure::split(self.shrink_choice(gap, &mut best, &mut bound, &limits))?.err()
        };
        best.sites.sort_unstable();
        Ok(Outcome::from_parts(Some(Fewest { chosen: best.sites, bound }), stop))
    }

    /// Improves the best choice within `gap` and the bound on its size, until they meet.
    fn shrink_choice(
        &self,
        gap: f64,
        best: &mut Choice,
        bound: &mut usize,
        limits: &Limits,
    ) -> Result<(), Failure> {
        let mut key_cities = vec![0];
        while *bound < best.sites.len() {
            let Some(sites) = self.cover_with(*bound, &key_cities, gap, limits)? else {
                *bound += 1;
                continue;
            };
            key_cities.extend(Choice::new(self, &sites, *bound, gap, limits).missed(gap));
            let choice = Choice::new(self, &sites, best.sites.len() - 1, gap, limits);
            if choice.gap() <= gap {
                *best = choice;
            }
        }
        Ok(())
    }

    /// At most `count` sites that have all of `cities` within `gap`, if there are such.
    fn cover_with(
        &self,
        count: usize,
        cities: &[usize],
        gap: f64,
        limits: &Limits,
    ) -> Result<Option<Vec<usize>>, Failure> {
        limits.check()?;
        let goal = Goal { at_most: Some((count as u64).into()), any: true, ..Goal::cover() };
        let problem = self.model(cities, gap, &[], limits)?;
        let found = problem.search().settings(&limits.rest()).cheapest(&goal).complete()?;
        Ok(found.best().map(|cover| cover.options.iter().map(|site| site.index()).collect()))
    }
}
