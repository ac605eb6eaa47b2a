//! Finds each name a place near its mark, where it covers no other name or mark.

use std::f64::consts::FRAC_1_SQRT_2 as SLANT;

use crate::svg::{HALO, Picture, Point, polyline, text_width};

const SIZE: f64 = 11.0;
/// The distances from its mark at which a name is tried. From the second on, a line leads to it.
const DISTANCES: [f64; 4] = [9.0, 22.0, 38.0, 56.0];
const DIRECTIONS: [Point; 8] = [
    (0.0, 1.0),
    (0.0, -1.0),
    (1.0, 0.0),
    (-1.0, 0.0),
    (SLANT, SLANT),
    (SLANT, -SLANT),
    (-SLANT, SLANT),
    (-SLANT, -SLANT),
];

/// A box, by its middle and half its width and height.
#[derive(Clone, Copy)]
struct Patch(Point, Point);

#[derive(Default)]
pub(super) struct Labels {
    taken: Vec<Patch>,
    /// The names that found no place.
    pub(super) left_out: usize,
}

impl Labels {
    /// Keeps names off a mark.
    pub(super) fn avoid(&mut self, mark: Point, radius: f64) {
        self.taken.push(Patch(mark, (radius, radius)));
    }

    fn is_free(&self, Patch(middle, half): Patch) -> bool {
        let overlaps = |other: &Patch| {
            (middle.0 - other.0.0).abs() < half.0 + other.1.0
                && (middle.1 - other.0.1).abs() < half.1 + other.1.1
        };
        !self.taken.iter().any(overlaps)
    }

    pub(super) fn write(&mut self, picture: &mut Picture, mark: Point, name: &str, style: &str) {
        let half = (text_width(name, SIZE) / 2.0, 0.62 * SIZE);
        for distance in DISTANCES {
            for (dx, dy) in DIRECTIONS {
                let along = |length: f64| (mark.0 + dx * length, mark.1 + dy * length);
                // The name's nearest side or corner is at that distance.
                let side = |step: f64| if step == 0.0 { 0.0 } else { step.signum() };
                let (x, y) = along(distance);
                let patch = Patch((x + side(dx) * half.0, y + side(dy) * half.1), half);
                let lengths =
                    (0..).map(|step| DISTANCES[0] + 4.0 * f64::from(step)).take_while(|&it| it < distance);
                let leader: Vec<Patch> = lengths.map(|length| Patch(along(length), (1.0, 1.0))).collect();
                if !self.is_free(patch) || !leader.iter().all(|&dot| self.is_free(dot)) {
                    continue;
                }
                if !leader.is_empty() {
                    picture.stroke(&polyline([along(5.0), along(distance)]), "#6b7484", 0.7, "");
                }
                let anchor = ["end", "middle", "start"][(side(dx) + 1.0) as usize];
                let style = format!(r#" text-anchor="{anchor}"{HALO}{style}"#);
                picture.text((x, patch.0.1), SIZE, &style, name);
                self.taken.extend(leader.into_iter().chain([patch]));
                return;
            }
        }
        self.left_out += 1;
    }
}
