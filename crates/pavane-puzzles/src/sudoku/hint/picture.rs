//! A hint as SVG. Each mark has a shape of its own, so that it reads in black and white too.

use super::Hint;
use crate::Sheet;
use crate::sheet::{Figure, Section, WORKING_SCALE};
use crate::sudoku::picture::{
    UNIT, candidate_place, candidate_size, corner, draw_candidates, draw_digits, draw_rules, square,
};
use crate::sudoku::{Candidate, Level, Step, Sudoku};
use crate::svg::{BLUE, Picture, Point, polyline, short};

const LOOK_HERE: &str = "#fdf3c9";
const WRONG_HERE: &str = "#fbd9d6";
const GREEN: &str = "#13803c";
const RED: &str = "#d1242f";

const CAPTION_SIZE: f64 = 13.0;
const CAPTION_LEADING: f64 = 17.0;

/// The width of a caption's average character, with some to spare.
const CHARACTER: f64 = 0.52 * CAPTION_SIZE;

/// The narrowest caption, for small grids.
const LEAST_WIDTH: f64 = 6.0 * UNIT;

impl Hint {
    /// A picture of each step above its words. The cells to look at are shaded, the candidates that it uses are
    /// ringed, those that it removes are crossed out, and the digit that it places is framed.
    pub fn to_svg(&self) -> String {
        self.sheet().to_svg()
    }

    /// Those pictures, numbered and on pages if there are several.
    pub fn sheet(&self) -> Sheet {
        let mut candidates = self.candidates.clone();
        let mut pictures = Vec::new();
        for step in &self.steps {
            pictures.push(draw_step(&self.puzzle, &candidates, step));
            for option in &step.removed {
                candidates[option.cell] &= !(1 << option.digit);
            }
        }
        if pictures.is_empty() {
            let wrong = self.mistake.as_ref().map_or(&[][..], |mistake| &mistake.cells);
            let mut picture = draw_grid(&self.puzzle, wrong, WRONG_HERE);
            for &cell in wrong {
                picture.stroke(&square(self.puzzle.rules(), cell, 3.0), RED, 2.0, "");
            }
            add_caption(&mut picture, &self.to_string());
            pictures.push(picture);
        }
        // Figures of one size stand side by side.
        let height = pictures.iter().map(|picture| picture.height).fold(0.0, f64::max);
        let figure = |(mut picture, number): (Picture, usize)| {
            picture.height = height;
            Figure { number: Some(number), remark: String::new(), picture }
        };
        let figures = pictures.into_iter().zip(1..).map(figure).collect();
        Sheet::new("Sudoku hint", &[Section { heading: String::new(), figures, least_scale: WORKING_SCALE }])
    }
}

fn draw_grid(puzzle: &Sudoku, shaded: &[usize], colour: &str) -> Picture {
    let rules = puzzle.rules();
    let mut picture = draw_rules(rules);
    let path: String = shaded.iter().map(|&cell| square(rules, cell, 0.0)).collect();
    // Multiplied, the shade leaves the lines and the grid's own shading to be seen.
    picture.add(format_args!(
        r#"<path d="{path}" fill="{colour}" opacity="0.7" style="mix-blend-mode:multiply"/>"#
    ));
    draw_digits(&mut picture, puzzle, None);
    picture
}

fn draw_step(puzzle: &Sudoku, candidates: &[u64], step: &Step) -> Picture {
    let rules = puzzle.rules();
    let mut picture = draw_grid(&puzzle.without_marks(), step.cells(), LOOK_HERE);
    let place = |option: &Candidate| candidate_place(rules, option.cell, option.digit);
    let radius = short(0.56 * candidate_size(rules));
    // The easiest steps are seen without pencil marks.
    if step.rating.level() > Level::Easy || rules.has_candidates() {
        for (from, to) in step.figure.arrows.iter().filter(|(from, to)| from.cell != to.cell) {
            picture.stroke(&arrow(place(from), place(to), radius), BLUE, 1.0, r#" opacity="0.75""#);
        }
        let is_open = |cell: usize| step.placed.is_none_or(|placed| placed.cell != cell);
        for centre in step
            .pattern()
            .iter()
            .filter(|option| is_open(option.cell) && !step.removed.contains(option))
            .map(place)
        {
            picture.circle(
                centre,
                radius,
                &format!(r##"fill="#dbe7fb" stroke="{BLUE}" stroke-width="0.8""##),
            );
        }
        for (cell, &digits) in candidates.iter().enumerate().filter(|(cell, _)| is_open(*cell)) {
            draw_candidates(&mut picture, puzzle, cell, digits);
        }
        for (x, y) in step.removed.iter().map(place) {
            let cross =
                [radius, -radius].map(|rise| polyline([(x - radius, y - rise), (x + radius, y + rise)]));
            picture.stroke(&cross.concat(), RED, 1.1, "");
        }
    }
    if let Some(Candidate { cell, digit }) = step.placed {
        let (x, y) = corner(rules, cell);
        picture.stroke(&square(rules, cell, 3.0), GREEN, 2.0, "");
        let style = format!(r#" fill="{GREEN}""#);
        picture.text((x + UNIT / 2.0, y + UNIT / 2.0), 23.0, &style, &puzzle.symbols().write(digit));
    }
    add_caption(&mut picture, &step.to_string());
    picture
}

/// From the edge of one ring to the edge of another. It bends, so as not to run through the candidates in line.
fn arrow(from: Point, to: Point, radius: f64) -> String {
    const BEND: f64 = 9.0;
    const BARB: f64 = 4.0;
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    let bend = BEND.min(length / 6.0) / length;
    let control =
        ((from.0 + to.0) / 2.0 + (to.1 - from.1) * bend, (from.1 + to.1) / 2.0 - (to.0 - from.0) * bend);
    let towards_control = |(x, y): Point, turn: f64, distance: f64| {
        let angle = (control.1 - y).atan2(control.0 - x) + turn;
        (short(x + distance * angle.cos()), short(y + distance * angle.sin()))
    };
    let start = towards_control(from, 0.0, radius);
    let tip = towards_control(to, 0.0, radius);
    let head = polyline([towards_control(tip, 0.45, BARB), tip, towards_control(tip, -0.45, BARB)]);
    format!("{}Q{} {} {} {}{head}", polyline([start]), short(control.0), short(control.1), tip.0, tip.1)
}

fn add_caption(picture: &mut Picture, text: &str) {
    picture.width = picture.width.max(LEAST_WIDTH);
    let room = (picture.width / CHARACTER) as usize;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < room => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    picture.height += CAPTION_LEADING / 2.0;
    for line in lines {
        picture.text(
            (0.0, picture.height + CAPTION_LEADING / 2.0),
            CAPTION_SIZE,
            r#" text-anchor="start""#,
            &line,
        );
        picture.height += CAPTION_LEADING;
    }
}
