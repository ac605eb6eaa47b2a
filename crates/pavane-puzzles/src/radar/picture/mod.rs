//! A map as SVG.

use std::f64::consts::{PI, TAU};

use super::{EARTH_RADIUS, Map, Place, Surface};
use crate::svg::{BLUE, INK, Picture, frame, polyline, short};

/// The longer side of the map.
const SIZE: f64 = 720.0;
const AMBER: &str = "#e8a013";
const RED: &str = "#d1453b";

impl Map {
    /// The cities, the sites, and the reach of the chosen ones. Cities out of reach are amber. Latitude and longitude are drawn as a
    /// plain grid that is true to scale at the map's middle.
    pub fn to_svg(&self, chosen: &[usize], radius: f64) -> String {
        let is_flat = self.surface == Surface::Plane;
        let places = || self.cities.iter().chain(&self.sites);
        let mean = |of: &dyn Fn(&Place) -> f64| places().map(of).sum::<f64>() / places().count() as f64;
        let meridian =
            mean(&|place| place.x.to_radians().sin()).atan2(mean(&|place| place.x.to_radians().cos()));
        let squeeze = if is_flat { 1.0 } else { mean(&|place| place.y).to_radians().cos().max(0.2) };
        let locate = |place: &Place| match self.surface {
            Surface::Plane => (place.x, place.y),
            Surface::Earth => {
                ((place.x.to_radians() - meridian + PI).rem_euclid(TAU) - PI, place.y.to_radians())
            }
        };
        let rim = |&site: &usize| -> Vec<(f64, f64)> {
            let (x, y) = locate(&self.sites[site]);
            let arc = (radius / EARTH_RADIUS).min(PI);
            let point = |bearing: f64| {
                if is_flat {
                    return (x + radius * bearing.sin(), y + radius * bearing.cos());
                }
                let sine = y.sin() * arc.cos() + y.cos() * arc.sin() * bearing.cos();
                (
                    x + (bearing.sin() * arc.sin() * y.cos()).atan2(arc.cos() - y.sin() * sine),
                    sine.clamp(-1.0, 1.0).asin(),
                )
            };
            (0..96).map(|step| point(f64::from(step) * TAU / 96.0)).collect()
        };
        let rims: Vec<_> = chosen.iter().map(rim).collect();
        let (least, most) = frame(places().map(locate).chain(rims.iter().flatten().copied()));
        let width = (most.0 - least.0) * squeeze;
        let height = most.1 - least.1;
        let scale = SIZE / width.max(height).max(1e-12);
        let project =
            |(x, y): (f64, f64)| (short((x - least.0) * squeeze * scale), short((most.1 - y) * scale));

        let mut picture = Picture::new((width * scale).max(420.0), height * scale + 36.0);
        for rim in rims {
            let path = polyline(rim.into_iter().map(project));
            picture.add(format_args!(
                r#"<path d="{path}z" fill="{BLUE}" fill-opacity=".09" stroke="{BLUE}" stroke-opacity=".5"/>"#
            ));
        }
        let triangle = |place: &Place, size: f64| {
            let (x, y) = project(locate(place));
            polyline([(x, y - size), (x + size, y + 0.75 * size), (x - size, y + 0.75 * size)]) + "z"
        };
        picture.stroke(
            &self.sites.iter().map(|site| triangle(site, 3.0)).collect::<String>(),
            "#9aa3b2",
            1.0,
            "",
        );
        let reach = self.reach(radius).unwrap_or(0.0);
        let is_reached = |&city: &usize| chosen.iter().any(|&site| self.gap(city, site) <= reach);
        let (reached, missed): (Vec<usize>, Vec<usize>) = (0..self.cities.len()).partition(is_reached);
        for (cities, colour) in [(&reached, INK), (&missed, AMBER)] {
            let dots = cities.iter().map(|&city| project(locate(&self.cities[city])));
            let dots: String = dots.map(|(x, y)| format!("M{x} {y}h0")).collect();
            picture.stroke(&dots, colour, if self.cities.len() > 300 { 3.5 } else { 6.0 }, "");
        }
        picture.fill(&chosen.iter().map(|&site| triangle(&self.sites[site], 7.0)).collect::<String>(), RED);
        let mut label = |place: &Place, rise: f64, style: &str| {
            let (x, y) = project(locate(place));
            let style = format!(r##" stroke="#fff" stroke-width="3" paint-order="stroke"{style}"##);
            picture.text((x, y - rise), 11.0, &style, &place.name);
        };
        if self.cities.len() <= 60 {
            let is_plain = |city: &&Place| chosen.iter().all(|&site| self.sites[site] != **city);
            for city in self.cities.iter().filter(is_plain) {
                label(city, -12.0, "");
            }
        }
        for &site in chosen {
            label(&self.sites[site], 15.0, &format!(r#" font-weight="bold" fill="{RED}""#));
        }
        let unit = if is_flat { "" } else { " km" };
        let some = if missed.is_empty() { String::new() } else { format!("{} of ", reached.len()) };
        let cities = self.cities.len();
        let caption = format!(
            "{} of {} sites reach {some}{cities} cities with radius {radius:.3}{unit}",
            chosen.len(),
            self.sites.len()
        );
        picture.text((short(picture.width / 2.0), picture.height - 8.0), 14.0, "", &caption);
        picture.finish("Radar sites")
    }
}
