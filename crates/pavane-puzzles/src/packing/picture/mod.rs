//! Packings as SVG: outlined pieces, and for solids a view from above beside the layers.

mod layer;
mod solid;
mod spheres;

use super::grid::{Cell, Grid};
use super::paint::{PALETTE, Painter};
use super::{Need, Packing, Placed, Puzzle, Site};
use crate::sheet::{Figure, READING_SCALE, Section, WORKING_SCALE};
use crate::svg::{Picture, Point};
use crate::{Sheet, Solutions};

/// The side of a square, and the width of a hexagon or a sphere.
const UNIT: f64 = 36.0;
const SINE_60: f64 = 0.866_025_403_784_438_6;
const FAINT: &str = r#" stroke-opacity=".14""#;
/// The least scale of a solid packing, whose letters must be read.
const SOLID_SCALE: f64 = 0.55;
/// A cell that is empty, one that is blocked, and one that is blocked to show its name.
const EMPTY: [u8; 3] = [0xf6, 0xf7, 0xf9];
const BLOCKED: [u8; 3] = [0x45, 0x4d, 0x5c];
const SHOWN: [u8; 3] = [0xd5, 0xd9, 0xe0];

/// The most pieces that are drawn under an empty board.
const MOST_PIECES_DRAWN: usize = 200;

fn shade([red, green, blue]: [u8; 3], light: f64) -> String {
    let [red, green, blue] = [red, green, blue].map(|channel| (f64::from(channel) * light) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Where a point in space is drawn, and how near the eye it is. The axes are those of a cell, in cells' widths.
fn project([up, towards, right]: [f64; 3]) -> (Point, f64) {
    // No face or row of any grid is seen edge on from here.
    let (turn_sine, turn_cosine) = 0.38_f64.sin_cos();
    let (tilt_sine, tilt_cosine) = 0.52_f64.sin_cos();
    let x = right * turn_cosine - towards * turn_sine;
    let near = towards * turn_cosine + right * turn_sine;
    ((UNIT * x, UNIT * (near * tilt_sine - up * tilt_cosine)), near * tilt_cosine + up * tilt_sine)
}

/// One packing, ready to draw.
struct Scene<'a> {
    painter: &'a Painter<'a>,
    grid: Grid,
    packing: &'a Packing,
    owners: Vec<Option<usize>>,
    colours: Vec<usize>,
    letters: Vec<char>,
    /// Each with its cell, in reading order.
    sites: Vec<(Cell, usize)>,
}

impl Painter<'_> {
    /// One packing as an SVG file, or several on numbered pages.
    pub fn svg(&self, packings: &[Packing]) -> String {
        self.sheet(packings, Solutions::Inside).to_svg()
    }

    /// Packings for printing. Unless the solutions are inside, the empty board and the pieces come first.
    pub fn sheet(&self, packings: &[Packing], solutions: Solutions) -> Sheet {
        let title = &self.puzzle.title;
        let mut sections = Vec::new();
        if solutions != Solutions::Inside {
            let picture = Picture::column(&[self.draw(&self.start()), self.draw_pieces()], UNIT);
            let figures = vec![Figure { number: None, remark: String::new(), picture }];
            sections.push(Section { heading: title.clone(), figures, least_scale: WORKING_SCALE });
        }
        let figure = |(packing, number): (&Packing, usize)| Figure {
            number: Some(number),
            remark: String::new(),
            picture: self.draw(packing),
        };
        let figures = || packings.iter().zip(1..).map(figure).collect();
        let least_scale = if self.puzzle.grid.is_solid() { SOLID_SCALE } else { READING_SCALE };
        match solutions {
            Solutions::Inside => {
                sections.push(Section { heading: title.clone(), figures: figures(), least_scale })
            }
            Solutions::Apart => sections.push(Section::of_solutions(title, figures(), least_scale)),
            Solutions::None => {}
        }
        Sheet::new(if title.is_empty() { "Packing" } else { title }, &sections)
    }

    /// The fixed pieces alone.
    fn start(&self) -> Packing {
        let fixed = self.puzzle.pieces.iter().enumerate().filter_map(|(piece, own)| {
            let sites = own.fixed.as_ref()?.iter().filter_map(|cell| self.site_at.get(cell).copied());
            Some(Placed { piece, sites: sites.collect() })
        });
        Packing { pieces: fixed.collect() }
    }

    fn scene<'a>(&'a self, packing: &'a Packing) -> Scene<'a> {
        let mut sites: Vec<(Cell, usize)> = self.puzzle.board.iter().map(|site| site.cell).zip(0..).collect();
        sites.sort_unstable();
        Scene {
            painter: self,
            grid: self.puzzle.grid,
            packing,
            owners: self.owners(packing),
            colours: self.colours(packing),
            letters: self.letters(packing),
            sites,
        }
    }

    fn draw(&self, packing: &Packing) -> Picture {
        self.scene(packing).draw()
    }

    /// Each piece by itself, over its name and its number of copies.
    fn draw_pieces(&self) -> Picture {
        let pieces = &self.puzzle.pieces;
        let draw = |index: usize| {
            let piece = &pieces[index];
            let board = piece.cells.iter().map(|&(cell, _)| Site::new(cell, Need::Required)).collect();
            let alone =
                Puzzle { grid: self.puzzle.grid, board, pieces: vec![piece.clone()], ..Puzzle::default() };
            let packing =
                Packing { pieces: vec![Placed { piece: 0, sites: (0..piece.cells.len()).collect() }] };
            let painter = Painter::new(&alone);
            let scene =
                Scene { colours: vec![index % PALETTE.len()], letters: vec![' '], ..painter.scene(&packing) };
            let picture = if scene.is_flat() { scene.draw() } else { scene.view(0.0) };
            let name = self.puzzle.piece_name(index);
            let caption = match (*piece.copies.start(), *piece.copies.end()) {
                (1, 1) => name,
                (least, usize::MAX) => format!("{name} × {least} or more"),
                (least, most) if least == most => format!("{name} × {least}"),
                (least, most) => format!("{name} × {least} to {most}"),
            };
            captioned(picture, &caption)
        };
        let mut pictures: Vec<Picture> = (0..pieces.len().min(MOST_PIECES_DRAWN)).map(draw).collect();
        if pieces.len() > MOST_PIECES_DRAWN {
            pictures.push(captioned(
                Picture::new(UNIT, 0.0),
                &format!("and {} more", pieces.len() - MOST_PIECES_DRAWN),
            ));
        }
        Picture::sheet(&pictures, pictures.len().isqrt() + 1, UNIT / 2.0)
    }
}

fn captioned(mut picture: Picture, caption: &str) -> Picture {
    picture.text((picture.width / 2.0, picture.height + 14.0), 13.0, "", caption);
    picture.height += 22.0;
    picture.with_room_for_text()
}

impl Scene<'_> {
    fn is_flat(&self) -> bool {
        self.painter.least[0] == self.painter.most[0] && self.grid.block() == 1
    }

    fn draw(&self) -> Picture {
        if self.grid.block() > 1 {
            // Layers of tetrahedra would tell nobody anything, so the pieces are drawn apart too.
            let apart = (!self.packing.pieces.is_empty()).then(|| self.view(solid::EXPLOSION));
            return Picture::sheet(&[self.view(0.0)].into_iter().chain(apart).collect::<Vec<_>>(), 2, UNIT);
        }
        let frame = self.frame();
        if self.is_flat() {
            return self.layer(&self.sites, frame);
        }
        let layer = |sites: &[(Cell, usize)]| {
            captioned(
                self.layer(sites, frame),
                &format!("layer {}", sites[0].0[0] - self.painter.least[0] + 1),
            )
        };
        let layers: Vec<Picture> = self.sites.chunk_by(|a, b| a.0[0] == b.0[0]).map(layer).collect();
        let columns = if layers.len() <= 4 { 4 } else { layers.len().isqrt() + 1 };
        Picture::sheet(&[self.view(0.0), Picture::sheet(&layers, columns, UNIT / 2.0)], 2, UNIT)
    }

    /// The whole in space, with each piece moved outwards by `explosion` times its distance from the middle.
    fn view(&self, explosion: f64) -> Picture {
        if self.grid.is_spheres() { self.stack() } else { self.solid(explosion) }
    }

    /// The corners of the box round any layer.
    fn frame(&self) -> (Point, Point) {
        if self.grid.is_spheres() { self.sphere_frame() } else { self.polygon_frame() }
    }

    fn layer(&self, sites: &[(Cell, usize)], frame: (Point, Point)) -> Picture {
        if self.grid.is_spheres() {
            self.sphere_layer(sites, frame)
        } else {
            self.polygon_layer(sites, frame)
        }
    }

    fn owner(&self, cell: Cell) -> Option<usize> {
        self.owners[*self.painter.site_at.get(&cell)?]
    }

    /// The sites that a view in space shows: those under pieces, or all of an empty board.
    fn shown(&self) -> impl Iterator<Item = (Cell, usize)> {
        let is_shown = |site: usize| match self.packing.pieces.is_empty() {
            true => self.painter.puzzle.board[site].need != Need::Blocked,
            false => self.owners[site].is_some(),
        };
        self.sites.iter().copied().filter(move |&(_, site)| is_shown(site))
    }

    fn colour(&self, site: usize) -> [u8; 3] {
        let own = &self.painter.puzzle.board[site];
        match self.owners[site] {
            Some(owner) => PALETTE[self.colours[owner]].0,
            None if own.need == Need::Blocked && own.name.is_empty() => BLOCKED,
            None if own.need == Need::Blocked => SHOWN,
            None => EMPTY,
        }
    }
}
