//! A map as SVG.

mod chart;
mod labels;

use std::f64::consts::PI;

use self::chart::Chart;
use self::labels::Labels;
use super::{Map, Place, Surface};
use crate::svg::{BLUE, BOLD, INK, Picture, Point, frame, polyline, short};

/// The longer side of the map.
const SIZE: f64 = 720.0;
const AMBER: &str = "#e8a013";
const RED: &str = "#d1453b";
const GREY: &str = "#9aa3b2";

/// With more cities none is named, and no more chosen sites are.
const MOST_NAMED_CITIES: usize = 60;
const MOST_NAMED_SITES: usize = 300;

impl Map {
    /// The cities, the sites, and the reach of the chosen ones. Cities out of reach are amber rings. Latitude and
    /// longitude are drawn as a plain grid that is true to scale at the map's middle.
    pub fn to_svg(&self, chosen: &[usize], radius: f64) -> String {
        let chart = Chart::new(self);
        let places = || self.cities.iter().chain(&self.sites).map(|place| chart.locate(place));
        // An endless reach is drawn just beyond all places.
        let (least, most) = frame(places());
        let across = 2.0 * (most.0 - least.0).hypot(most.1 - least.1);
        let drawn_radius =
            if self.surface == Surface::Plane && !radius.is_finite() { across } else { radius };
        let reaches: Vec<_> =
            chosen.iter().map(|&site| chart.reach(&self.sites[site], drawn_radius)).collect();
        let shaded = reaches.iter().flat_map(|reach| reach.areas.iter().flatten().copied());
        let (least, most) = frame(places().chain(shaded));
        let width = (most.0 - least.0) * chart.squeeze;
        let height = most.1 - least.1;
        let scale = SIZE / width.max(height).max(1e-12);
        let project =
            |(x, y): Point| (short((x - least.0) * chart.squeeze * scale), short((most.1 - y) * scale));
        let path = |lines: &[Vec<Point>], end: &str| -> String {
            lines.iter().map(|line| polyline(line.iter().copied().map(project)) + end).collect()
        };

        let mut picture = Picture::new(width * scale, height * scale);
        if self.surface == Surface::Earth {
            picture.stroke(&path(&graticule(chart.meridian, least, most), ""), "#e3e6ec", 1.0, "");
        }
        for reach in &reaches {
            let area = path(&reach.areas, "z");
            picture.add(format_args!(r#"<path class="reach" d="{area}" fill="{BLUE}" fill-opacity=".09"/>"#));
            picture.stroke(&path(&reach.rims, ""), BLUE, 1.0, r#" stroke-opacity=".5""#);
        }
        let mark = |place: &Place| project(chart.locate(place));
        let reached = self.draw_marks(&mut picture, chosen, radius, mark);
        let left_out = self.draw_names(&mut picture, chosen, mark);

        let mut picture = picture.with_room_for_text();
        let unit = if self.surface == Surface::Plane { "" } else { " km" };
        let cities = self.cities.len();
        let some = if reached == cities { String::new() } else { format!("{reached} of ") };
        let sites = self.sites.len();
        let caption = format!(
            "{} of {sites} sites reach {some}{cities} cities with radius {radius:.3}{unit}",
            chosen.len()
        );
        picture.text((picture.width / 2.0, picture.height + 28.0), 14.0, "", &caption);
        if left_out > 0 {
            picture.text(
                (picture.width / 2.0, picture.height + 48.0),
                11.0,
                "",
                &format!("names without room: {left_out}"),
            );
        }
        picture.finish("Radar sites")
    }

    /// Gives the number of cities within reach.
    fn draw_marks(
        &self,
        picture: &mut Picture,
        chosen: &[usize],
        radius: f64,
        mark: impl Fn(&Place) -> Point,
    ) -> usize {
        let triangle = |place: &Place, size: f64| {
            let (x, y) = mark(place);
            polyline([(x, y - size), (x + size, y + 0.75 * size), (x - size, y + 0.75 * size)]) + "z"
        };
        picture.stroke(&self.sites.iter().map(|site| triangle(site, 3.0)).collect::<String>(), GREY, 1.0, "");
        let reach = self.reach(radius).unwrap_or(0.0);
        let is_reached = |&city: &usize| chosen.iter().any(|&site| self.gap(city, site) <= reach);
        let (reached, missed): (Vec<usize>, Vec<usize>) = (0..self.cities.len()).partition(is_reached);
        let dot = if self.cities.len() > 300 { 3.5 } else { 6.0 };
        for (cities, colour, width) in
            [(&reached, INK, dot), (&missed, AMBER, 1.5 * dot), (&missed, "#fff", 0.7 * dot)]
        {
            let dots: String = cities
                .iter()
                .map(|&city| mark(&self.cities[city]))
                .map(|(x, y)| format!("M{x} {y}h0"))
                .collect();
            picture.stroke(&dots, colour, short(width), "");
        }
        picture.fill(&chosen.iter().map(|&site| triangle(&self.sites[site], 7.0)).collect::<String>(), RED);
        reached.len()
    }

    /// Gives the number of names that are left out.
    fn draw_names(&self, picture: &mut Picture, chosen: &[usize], mark: impl Fn(&Place) -> Point) -> usize {
        let sites: Vec<&Place> =
            chosen.iter().take(MOST_NAMED_SITES).map(|&site| &self.sites[site]).collect();
        let cities = if self.cities.len() <= MOST_NAMED_CITIES { &self.cities[..] } else { &[] };
        let cities: Vec<&Place> = cities.iter().filter(|city| !sites.contains(city)).collect();
        let mut labels = Labels::default();
        for (places, radius) in [(&sites, 7.0), (&cities, 3.5)] {
            for place in places {
                labels.avoid(mark(place), radius);
            }
        }
        for (places, style) in [(&sites, &format!(r#"{BOLD} fill="{RED}""#)[..]), (&cities, "")] {
            for place in places {
                labels.write(picture, mark(place), &place.name, style);
            }
        }
        labels.left_out + chosen.len() - sites.len()
    }
}

/// Lines of latitude and longitude within a frame, at a round number of degrees.
fn graticule(meridian: f64, least: Point, most: Point) -> Vec<Vec<Point>> {
    let span = (most.0 - least.0).max(most.1 - least.1).to_degrees();
    let step = [0.01, 0.1, 0.5, 1.0, 5.0, 10.0].into_iter().find(|step| span < 12.0 * step).unwrap_or(30.0)
        * PI
        / 180.0;
    let multiples = |from: f64, to: f64| {
        ((from / step).ceil() as i64..=(to / step).floor() as i64).map(|n| n as f64 * step)
    };
    let meridians = multiples(least.0 + meridian, most.0 + meridian)
        .map(|x| vec![(x - meridian, least.1), (x - meridian, most.1)]);
    meridians.chain(multiples(least.1, most.1).map(|y| vec![(least.0, y), (most.0, y)])).collect()
}
