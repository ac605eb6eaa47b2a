//! Drawing lines, dots, and odd and even cells. Each has a shape of its own, so colour is never needed.
//!
//! A thermometer is a grey tube with a bulb, a renban line a hollow tube, a whisper line a zigzag, and an arrow a
//! thin line from a ring.

use super::{UNIT, centre};
use crate::sudoku::{Mark, Marking, Rules};
use crate::svg::{INK, Picture, Point, polyline};

const PARITY: &str = "#e2e2e2";
const THERMOMETER: &str = "#c2c6cd";
const RENBAN: &str = "#a476c9";
const WHISPER: &str = "#55b06c";
const ARROW: &str = "#737c8c";

const RING: f64 = 16.5;
const BULB: f64 = 13.0;
const DOT: f64 = 4.5;

/// Half the side of an even cell's square, and the radius of an odd cell's disc.
const SQUARE: f64 = 14.0;
const DISC: f64 = 15.0;

/// A zigzag's turns between two cells, and how far they swing out.
const TURNS: usize = 6;
const SWING: f64 = 3.0;

/// The length of an arrow's barbs, and their angle to the shaft in radians.
const BARB: f64 = 9.0;
const BARB_ANGLE: f64 = 0.55;

/// How far an arrow's tip is beyond the middle of its cell, so that a digit does not hide it.
const OVERSHOOT: f64 = 14.0;

/// A marking as points.
pub(super) struct Shape {
    pub(super) mark: Mark,
    /// The middles of its cells.
    pub(super) points: Vec<Point>,
    /// The steps of its line.
    pub(super) steps: Vec<[Point; 2]>,
}

/// The point at a distance from one towards another, and so far to the side of that way.
fn towards(from: Point, to: Point, distance: f64, aside: f64) -> Point {
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    let way = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    (from.0 + distance * way.0 - aside * way.1, from.1 + distance * way.1 + aside * way.0)
}

fn zigzag([from, to]: [Point; 2]) -> String {
    let stride = (to.0 - from.0).hypot(to.1 - from.1) / TURNS as f64;
    let turn = |turn: usize| {
        towards(from, to, (turn as f64 + 0.5) * stride, if turn.is_multiple_of(2) { SWING } else { -SWING })
    };
    polyline([from].into_iter().chain((0..TURNS).map(turn)).chain([to]))
}

impl Shape {
    fn of(marking: &Marking, rules: &Rules) -> Self {
        let points: Vec<Point> = marking.cells.iter().map(|&cell| centre(rules, cell)).collect();
        let step = |index: usize| Some([centre(rules, marking.joint(index, rules)?), points[index]]);
        Self { mark: marking.mark, steps: (1..points.len()).filter_map(step).collect(), points }
    }

    pub(super) fn draw(&self, picture: &mut Picture) {
        let line = || self.steps.iter().copied().map(polyline).collect::<String>();
        let dotted = format!(r#"fill="{PARITY}" stroke="{ARROW}" stroke-dasharray="0.1 2.5""#);
        match self.mark {
            Mark::Odd => {
                for &point in &self.points {
                    picture.circle(point, DISC, &dotted);
                }
            }
            Mark::Even => {
                let side = 2.0 * SQUARE;
                for (x, y) in self.points.iter().map(|(x, y)| (x - SQUARE, y - SQUARE)) {
                    picture.add(format_args!(r#"<path d="M{x} {y}h{side}v{side}h-{side}z" {dotted}/>"#));
                }
            }
            Mark::Thermometer => {
                picture.stroke(&line(), THERMOMETER, 11.0, "");
                picture.circle(self.points[0], BULB, &format!(r#"fill="{THERMOMETER}""#));
            }
            Mark::Renban => {
                picture.stroke(&line(), RENBAN, 8.0, "");
                picture.stroke(&line(), "#fff", 5.0, "");
            }
            Mark::Whisper { .. } => {
                picture.stroke(&self.steps.iter().copied().map(zigzag).collect::<String>(), WHISPER, 2.0, "");
            }
            Mark::Arrow { circle } => self.draw_arrow(picture, circle),
            Mark::WhiteDot | Mark::BlackDot => {
                let fill = if self.mark == Mark::WhiteDot { "#fff" } else { INK };
                let edge = towards(self.points[0], self.points[1], UNIT / 2.0, 0.0);
                picture.circle(edge, DOT, &format!(r#"fill="{fill}" stroke="{INK}" stroke-width="1.2""#));
            }
            Mark::Cage => {}
        }
    }

    fn draw_arrow(&self, picture: &mut Picture, circle: usize) {
        let shaft = &self.steps[circle - 1..];
        let [from, to] = shaft[shaft.len() - 1];
        let tip = towards(to, from, -OVERSHOOT, 0.0);
        let barb = |side: f64| towards(tip, from, BARB * BARB_ANGLE.cos(), side * BARB * BARB_ANGLE.sin());
        let start = towards(shaft[0][0], shaft[0][1], RING, 0.0);
        let path = polyline([start].into_iter().chain(shaft.iter().map(|step| step[1])).chain([tip]))
            + &polyline([barb(1.0), tip, barb(-1.0)]);
        picture.stroke(&path, ARROW, 1.6, "");
        if circle == 1 {
            picture.circle(
                self.points[0],
                RING,
                &format!(r#"fill="none" stroke="{ARROW}" stroke-width="1.6""#),
            );
        } else {
            // A pill may bend, so its rim is what a narrower stroke leaves of a wide one.
            let pill = polyline(self.points[..circle].iter().copied());
            picture.stroke(&pill, ARROW, 2.0 * RING + 1.6, "");
            picture.stroke(&pill, "#fff", 2.0 * RING - 1.6, "");
        }
    }
}

/// What is drawn first lies beneath: wide shapes go under narrow ones.
fn layer(mark: Mark) -> u8 {
    match mark {
        Mark::Arrow { circle: 2.. } => 0,
        Mark::Odd | Mark::Even => 1,
        Mark::Thermometer => 2,
        Mark::Renban => 3,
        _ => 4,
    }
}

/// Draws the markings that `is_due` picks.
pub(super) fn draw_markings(picture: &mut Picture, rules: &Rules, is_due: impl Fn(Mark) -> bool) {
    let mut markings: Vec<&Marking> =
        rules.markings().iter().filter(|marking| is_due(marking.mark)).collect();
    markings.sort_by_key(|marking| layer(marking.mark));
    for marking in markings {
        Shape::of(marking, rules).draw(picture);
    }
}

/// Where whisper lines differ in their gaps, writes each one's on its first step.
pub(super) fn label_whispers(picture: &mut Picture, rules: &Rules) {
    let whisper = |marking: &Marking| match marking.mark {
        Mark::Whisper { gap } => Some((gap, marking.cells[0], marking.cells[1])),
        _ => None,
    };
    let whispers: Vec<_> = rules.markings().iter().filter_map(whisper).collect();
    if whispers.iter().any(|other| other.0 != whispers[0].0) {
        for (gap, first, second) in whispers {
            let from = centre(rules, first);
            let to = centre(rules, second);
            let middle = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
            picture.circle(middle, 6.5, &format!(r##"fill="#fff" stroke="{WHISPER}""##));
            picture.text(middle, 9.0, "", &gap.to_string());
        }
    }
}
