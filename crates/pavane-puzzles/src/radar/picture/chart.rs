//! From places and reaches to a flat chart.
//!
//! Latitude and longitude are a plain grid that is true to scale at the map's middle. A reach is the set of points
//! within its radius on the sphere, so it widens towards a pole, may hold one, and goes on at the opposite edge.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use crate::radar::{EARTH_RADIUS, Map, Place, Surface};
use crate::svg::Point;

/// The steps along half a rim.
const RIM_STEPS: u32 = 120;

pub(super) struct Chart {
    surface: Surface,
    /// The longitude in the middle, in radians.
    pub(super) meridian: f64,
    /// The length of a step east, beside one north.
    pub(super) squeeze: f64,
}

/// The part of a reach on the chart: areas to shade, and lines for its rim.
#[derive(Default)]
pub(super) struct Reach {
    pub(super) areas: Vec<Vec<Point>>,
    pub(super) rims: Vec<Vec<Point>>,
}

impl Chart {
    pub(super) fn new(map: &Map) -> Self {
        let places = || map.cities.iter().chain(&map.sites);
        // The edge lies in the widest gap between places.
        let mut longitudes: Vec<f64> = places().map(|place| place.x.to_radians().rem_euclid(TAU)).collect();
        longitudes.sort_by(f64::total_cmp);
        longitudes.push(longitudes[0] + TAU);
        let widest = longitudes.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        let meridian = widest.map_or(0.0, |gap| (gap[0] + gap[1]) / 2.0 + PI);
        let latitude = places().map(|place| place.y).sum::<f64>() / places().count() as f64;
        let squeeze = if map.surface == Surface::Plane { 1.0 } else { latitude.to_radians().cos().max(0.2) };
        Self { surface: map.surface, meridian, squeeze }
    }

    /// In the plane its own x and y, and on Earth radians east of the meridian and north of the equator.
    pub(super) fn locate(&self, place: &Place) -> Point {
        match self.surface {
            Surface::Plane => (place.x, place.y),
            Surface::Earth => {
                ((place.x.to_radians() - self.meridian + PI).rem_euclid(TAU) - PI, place.y.to_radians())
            }
        }
    }

    pub(super) fn reach(&self, site: &Place, radius: f64) -> Reach {
        let (x, y) = self.locate(site);
        let bearings = (0..=RIM_STEPS).map(|step| (f64::from(step) * PI / f64::from(RIM_STEPS)).sin_cos());
        let both_halves = |half: &[Point], x: f64| -> Vec<Point> {
            let west = half.iter().rev().map(|&(east, north)| (x - east, north));
            half.iter().map(|&(east, north)| (x + east, north)).chain(west).collect()
        };
        if self.surface == Surface::Plane {
            let half: Vec<Point> =
                bearings.map(|(sine, cosine)| (radius * sine, y + radius * cosine)).collect();
            return Reach { areas: vec![both_halves(&half, x)], rims: vec![both_halves(&half, x)] };
        }
        let arc = (radius / EARTH_RADIUS).min(PI);
        let on_rim = |(sine, cosine): (f64, f64)| {
            let east = (sine * arc.sin()).atan2(arc.cos() * y.cos() - arc.sin() * y.sin() * cosine);
            (east.abs(), (y.sin() * arc.cos() + y.cos() * arc.sin() * cosine).clamp(-1.0, 1.0).asin())
        };
        let rim: Vec<Point> = bearings.map(on_rim).collect();
        // A pole is the whole top or bottom edge.
        let north = (y + arc > FRAC_PI_2).then_some((PI, FRAC_PI_2));
        let south = (y - arc < -FRAC_PI_2).then_some((PI, -FRAC_PI_2));
        let outline: Vec<Point> = north.into_iter().chain(rim.iter().copied()).chain(south).collect();
        let mut reach = Reach::default();
        for x in [x - TAU, x, x + TAU] {
            let area = both_halves(&outline, x);
            if area.iter().any(|point| point.0 > -PI) && area.iter().any(|point| point.0 < PI) {
                reach.areas.push(within_edges(&area));
            }
            for side in [1.0, -1.0] {
                let line = within_edges(
                    &rim.iter().map(|&(east, north)| (x + side * east, north)).collect::<Vec<_>>(),
                );
                let is_along_an_edge = |a: &Point, b: &Point| a.0.abs() == PI && b.0.abs() == PI;
                let runs = line.chunk_by(|a, b| !is_along_an_edge(a, b));
                reach.rims.extend(runs.filter(|run| run.len() > 1).map(<[Point]>::to_vec));
            }
        }
        reach
    }
}

/// A line that runs along the chart's edge wherever it would be beyond it.
fn within_edges(line: &[Point]) -> Vec<Point> {
    let mut within = Vec::with_capacity(line.len() + 4);
    for (index, &(x, y)) in line.iter().enumerate() {
        let (last_x, last_y) = line[index.saturating_sub(1)];
        for edge in [-PI, PI].into_iter().filter(|edge| (last_x - edge) * (x - edge) < 0.0) {
            within.push((edge, last_y + (y - last_y) * (edge - last_x) / (x - last_x)));
        }
        within.push((x.clamp(-PI, PI), y));
    }
    within
}
