//! Radar: choose sites so that every city is within reach of one.
//!
//! For a given radius each city is an item, and each site an option that covers the cities in its reach.
//! The least radius for K sites is the distance from some city to some site, so a search over those is exact.
//!
//! ```
//! use pavane_puzzles::radar::Map;
//!
//! let map: Map = "name,kind,x,y\nA,city,0,0\nB,city,6,8\nP,site,3,4\nQ,site,0,1".parse()?;
//! let plan = map.least_radius(1, &pavane::Settings::default())?.complete()?;
//! assert_eq!((plan.radius, &plan.sites[..]), (5.0, &[0][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod picture;
mod search;
mod siting;
mod table;

use pavane::{Cost, ItemId, Limits, Problem, Stop};
pub use siting::Siting;

use crate::error::bail;
use crate::limits::{BYTES_PER_ONE, unlimited};
use crate::names::name_briefly;
use crate::{Error, Failure, Result};

/// The mean radius of the Earth, in kilometres.
const EARTH_RADIUS: f64 = 6371.0088;

/// The most pairs of a city and a site.
pub const MOST_PAIRS: usize = 2_000_000_000;

/// What a place without a name is called, before the number of its line.
const UNNAMED: &str = "line ";

/// A city or a site.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// What it is called.
    pub name: String,
    /// Its x, or its longitude in degrees.
    pub x: f64,
    /// Its y, or its latitude in degrees.
    pub y: f64,
}

/// How distances are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surface {
    /// Straight lines, in the unit of the coordinates.
    Plane,
    /// Great circles, in kilometres, on a sphere of the Earth's mean radius.
    Earth,
}

/// Cities to reach, and the sites to choose from. It parses from CSV.
#[derive(Clone, Debug)]
pub struct Map {
    surface: Surface,
    cities: Vec<Place>,
    sites: Vec<Place>,
    /// For each site and for each city, or empty if none are given.
    costs: Vec<Cost>,
    weights: Vec<Cost>,
    /// The cities and the sites as points in space, where nearer always means a shorter straight line.
    points: [Vec<[f64; 3]>; 2],
}

/// Sites, and the radius with which they reach every city.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The distance from the farthest city to its nearest chosen site.
    pub radius: f64,
    /// No radius below this can do. After a complete search it is `radius`.
    pub bound: f64,
    /// The chosen sites, as ascending indices into [`Map::sites`].
    pub sites: Vec<usize>,
}

impl Surface {
    fn point(self, place: &Place) -> Result<[f64; 3]> {
        let &Place { ref name, x, y } = place;
        match self {
            Self::Plane if x.abs() <= 1e100 && y.abs() <= 1e100 => Ok([x, y, 0.0]),
            Self::Plane => bail!("the coordinates of {name} must be numbers of at most 100 digits"),
            Self::Earth if x.abs() <= 360.0 && y.abs() <= 90.0 => {
                let x = x.to_radians();
                let y = y.to_radians();
                Ok([y.cos() * x.cos(), y.cos() * x.sin(), y.sin()])
            }
            Self::Earth => bail!("{name} is at latitude {y} and longitude {x}, which is not on Earth"),
        }
    }

    /// The distance between two places with this [`Map::gap`].
    fn distance(self, gap: f64) -> f64 {
        match self {
            Self::Plane => gap.sqrt(),
            Self::Earth => 2.0 * EARTH_RADIUS * (gap.sqrt() / 2.0).min(1.0).asin(),
        }
    }
}

impl Map {
    /// A map with at least one city and one site.
    pub fn new(surface: Surface, cities: Vec<Place>, sites: Vec<Place>) -> Result<Self> {
        if cities.is_empty() || sites.is_empty() {
            bail!("a map needs cities and sites, and this has {} and {}", cities.len(), sites.len());
        }
        if cities.len().saturating_mul(sites.len()) > MOST_PAIRS {
            bail!("{} cities and {} sites pass the limit of {MOST_PAIRS} pairs", cities.len(), sites.len());
        }
        let points =
            |places: &[Place]| places.iter().map(|place| surface.point(place)).collect::<Result<_>>();
        let points = [points(&cities)?, points(&sites)?];
        Ok(Self { points, surface, cities, sites, costs: Vec::new(), weights: Vec::new() })
    }

    /// The sites' costs. Where there are none, each costs 1.
    pub fn costs(&self) -> &[Cost] {
        &self.costs
    }

    /// The cities' weights. Where there are none, each weighs 1.
    pub fn weights(&self) -> &[Cost] {
        &self.weights
    }

    /// How distances are measured.
    pub fn surface(&self) -> Surface {
        self.surface
    }

    /// The cities.
    pub fn cities(&self) -> &[Place] {
        &self.cities
    }

    /// The sites.
    pub fn sites(&self) -> &[Place] {
        &self.sites
    }

    /// The squared straight line from a city to a site. It is exact for whole coordinates below 2^25.
    fn gap(&self, city: usize, site: usize) -> f64 {
        let a = self.points[0][city];
        let b = self.points[1][site];
        (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)
    }

    /// The distance from a city to a site.
    ///
    /// # Panics
    /// If the map has no such city or site.
    pub fn distance(&self, city: usize, site: usize) -> f64 {
        self.surface.distance(self.gap(city, site))
    }

    /// The one of `sites` that is nearest to a city.
    ///
    /// # Panics
    /// If the map has no such city or sites.
    pub fn nearest(&self, city: usize, sites: impl IntoIterator<Item = usize>) -> Option<usize> {
        let gaps = sites.into_iter().map(|site| (self.gap(city, site), site));
        gaps.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|(_, site)| site)
    }

    /// The city that is farthest from all sites, and its distance to the nearest.
    pub fn remotest_city(&self, limits: &Limits) -> Result<(usize, f64), Stop> {
        let (city, gap) = self.remotest(limits)?;
        Ok((city, self.surface.distance(gap)))
    }

    /// An item for each of `cities`, and an option for each site that covers those within `gap`.
    fn model(&self, cities: &[usize], gap: f64, costs: &[Cost], limits: &Limits) -> Result<Problem, Failure> {
        let mut meter = limits.meter();
        let mut memory = limits.reserve(0)?;
        let mut problem = Problem::with_items(cities.len()).map_err(Error::new)?;
        for site in 0..self.sites.len() {
            meter.spend(cities.len() as u64)?;
            memory.resize((problem.one_count() + cities.len()) * BYTES_PER_ONE)?;
            let reached = (0..cities.len()).filter(|&item| self.gap(cities[item], site) <= gap);
            problem
                .add_option_with(reached.map(|item| (ItemId::new(item), None)), costs.get(site).copied())
                .map_err(Error::new)?;
        }
        Ok(problem)
    }

    fn whole_model(&self, radius: f64, costs: &[Cost], limits: &Limits) -> Result<Problem, Failure> {
        self.model(&Vec::from_iter(0..self.cities.len()), self.reach(radius)?, costs, limits)
    }

    /// The greatest [`Self::gap`] within `radius`.
    fn reach(&self, radius: f64) -> Result<f64> {
        if radius.is_nan() || radius < 0.0 {
            bail!("a radius is a number from 0 up, not {radius}");
        }
        let straight = match self.surface {
            Surface::Plane => radius,
            Surface::Earth => 2.0 * (radius / EARTH_RADIUS / 2.0).min(std::f64::consts::FRAC_PI_2).sin(),
        };
        // A city on the very edge is reached, though decimals such as 0.3 are rounded in binary.
        let largest =
            self.points.iter().flatten().flatten().fold(straight, |most, axis| most.max(axis.abs()));
        // It stays finite, since a city with no site yet is at an infinite gap.
        Ok((straight + 4.0 * f64::EPSILON * largest).powi(2).min(f64::MAX))
    }

    /// Reaching every city with `radius`, as a minimum cover with an option for each site in order, at its cost.
    pub fn problem(&self, radius: f64) -> Result<Problem> {
        unlimited(|limits| self.problem_within(radius, limits))
    }

    /// Like [`Self::problem`], within limits.
    pub fn problem_within(&self, radius: f64, limits: &Limits) -> Result<Problem, Failure> {
        let mut problem = self.whole_model(radius, &self.costs, limits)?;
        for (item, city) in problem.items().zip(&self.cities) {
            match city.name.strip_prefix(UNNAMED) {
                Some(line) => name_briefly(&mut problem, item, &format!("L{line}")),
                None => problem.name_item(item, &city.name),
            }
        }
        for (option, site) in problem.options().zip(&self.sites) {
            problem.name_option(option, &site.name);
        }
        Ok(problem)
    }
}
