//! The built-in sets of pieces, grown cell by cell.

use std::collections::BTreeSet;

use super::grid::Grid;
use super::puzzle::{Piece, Puzzle};
use super::shape::Shape;
use crate::Result;
use crate::error::bail;

const SIZES: [&[&str]; 8] = [
    &["mono"],
    &["do", "di"],
    &["tro", "tri"],
    &["tetro", "tetra"],
    &["pento", "penta"],
    &["hexo", "hexa"],
    &["hepto", "hepta"],
    &["octo", "octa"],
];
const IAMONDS: [&str; 8] = ["moni", "di", "tri", "tetri", "penti", "hexi", "hepti", "octi"];

/// The customary letters. A slash ends a row, and `2` is two cubes high.
const POLYOMINOES: &str = "M=# D=## I=### V=##/#. I=#### L=###/#.. O=##/## S=.##/##. T=###/.#. F=.##/##./.#. I=##### \
    L=####/#... N=###./..## P=###/##. T=###/.#./.#. U=#.#/### V=#../#../### W=#../##./.## X=.#./###/.#. \
    Y=####/.#.. Z=##./.#./.##";
const SOMA: &str = "V=##/#. L=###/#.. T=###/.#. Z=##./.## A=2#/.# B=#2/#. P=2#/#.";
/// The pieces of Kanoodle and Lonpos, with the letters of their booklets.
const KANOODLE: &str = "A=###/#.. B=###/##. C=####/#... D=####/.#.. E=###./..## F=##/#. G=#../#../### H=#../##./.## \
    I=#.#/### J=#### K=##/## L=.#./###/.#.";
const IQ_PUZZLER_PRO: &str = "A=##/#. B=###/#.. C=###/.#. D=.##/##. E=###/##. F=.##/##./.#. G=####/#... H=####/.#.. \
    I=###./..## J=#.#/### K=#../#../### L=#../##./.##";

fn drawn(table: &str) -> impl Iterator<Item = Piece> {
    table.split(' ').filter_map(|entry| entry.split_once('=')).map(|(name, rows)| {
        let marks = rows
            .split('/')
            .zip(0..)
            .flat_map(|(row, r)| row.chars().zip(0..).map(move |(mark, c)| (mark, r, c)));
        let height = |mark| if mark == '2' { 2 } else { i32::from(mark == '#') };
        Piece::new(name, marks.flat_map(|(mark, r, c)| (0..height(mark)).map(move |layer| [layer, r, c])))
    })
}

/// Every shape of `size` joined cells, told apart up to rotation, and up to reflection if `flip`.
fn polyforms(grid: Grid, size: usize, flip: bool) -> BTreeSet<Shape> {
    let mut shapes = BTreeSet::from([Shape::plain(grid, [[0; 3]])]);
    for _ in 1..size {
        let mut larger = BTreeSet::new();
        // Spheres that lie otherwise may have other neighbours, so a shape grows from each way to lie.
        let ways = |shape: &Shape| shape.orientations(grid, grid.is_spheres(), false);
        for shape in shapes.iter().flat_map(ways) {
            for new in shape.cells().flat_map(|cell| grid.neighbours(cell)) {
                if shape.cells().all(|cell| cell != new) {
                    larger.insert(
                        Shape::plain(grid, shape.cells().chain([new]))
                            .orientations(grid, true, flip)
                            .swap_remove(0),
                    );
                }
            }
        }
        shapes = larger;
    }
    shapes
}

/// The grid and the size that a name such as `pentominoes` or `hexiamond` stands for.
fn family(name: &str) -> Option<(Grid, usize)> {
    let stem = |endings: &[&str]| endings.iter().find_map(|ending| name.strip_suffix(ending));
    if let Some(stem) = stem(&["amonds", "amond"]) {
        return Some((Grid::Triangle, IAMONDS.iter().position(|&prefix| prefix == stem)? + 1));
    }
    let (grid, stem) = (stem(&["minoes", "minos", "mino"]).map(|stem| (Grid::Square, stem)))
        .or(stem(&["cubes", "cube"]).map(|stem| (Grid::Cube, stem)))
        .or(stem(&["spheres", "sphere"]).map(|stem| (Grid::Sphere, stem)))
        .or(stem(&["hexes", "hex"]).map(|stem| (Grid::Hexagon, stem)))?;
    let size = SIZES.iter().position(|prefixes| prefixes.contains(&stem))? + 1;
    let largest = match grid {
        Grid::Cube => 6,
        Grid::Sphere => 5,
        _ => SIZES.len(),
    };
    (size <= largest).then_some((grid, size))
}

/// A set by its name, which may end in `:` and the letters of the pieces wanted.
fn named(text: &str) -> Result<(Grid, Vec<Piece>)> {
    let (name, wanted) =
        text.split_once(':').map_or((text, None), |(name, wanted)| (name, Some(wanted.trim())));
    let name = name.trim().to_lowercase();
    let sided = name.strip_prefix("one-sided-");
    let (grid, pieces) = match family(sided.unwrap_or(&name)) {
        None if name == "soma" => (Grid::Cube, drawn(SOMA).collect()),
        None if name == "kanoodle" || name == "lonpos" => (Grid::Square, drawn(KANOODLE).collect()),
        None if name == "iq-puzzler-pro" => (Grid::Square, drawn(IQ_PUZZLER_PRO).collect()),
        Some((Grid::Square, size)) if size <= 5 && sided.is_none() => {
            (Grid::Square, drawn(POLYOMINOES).filter(|piece| piece.cells.len() == size).collect())
        }
        Some((grid, size)) => {
            let flip = !grid.is_solid() && sided.is_none();
            let piece = |(shape, index): (Shape, usize)| {
                let name = super::letter(index).map_or_else(|| (index + 1).to_string(), String::from);
                Piece { flip: sided.map(|_| false), ..Piece::new(name, shape.cells()) }
            };
            (grid, polyforms(grid, size, flip).into_iter().zip(0..).map(piece).collect::<Vec<_>>())
        }
        None => bail!(
            "there is no set `{name}`: choose soma, kanoodle, iq-puzzler-pro, \
             dominoes to octominoes, dicubes to hexacubes, dihexes \
             to octahexes, diamonds to octiamonds or dispheres to pentaspheres, a flat set perhaps with one-sided- \
             before it"
        ),
    };
    let Some(wanted) = wanted else { return Ok((grid, pieces)) };
    if wanted.is_empty() {
        bail!("no letters of pieces follow `{name}:`");
    }
    let mut picked = Vec::new();
    for letter in wanted.chars().map(String::from) {
        let exact = pieces.iter().find(|piece| piece.name == letter);
        let Some(piece) = exact.or(pieces.iter().find(|piece| piece.name.eq_ignore_ascii_case(&letter)))
        else {
            let all: String =
                pieces.iter().map(|piece| piece.name.as_str()).filter(|name| name.len() == 1).collect();
            bail!("`{letter}` is none of the {name}, which are {all}");
        };
        picked.push(piece.clone());
    }
    Ok((grid, picked))
}

impl Puzzle {
    /// Adds built-in sets, apart by commas. `pentominoes:LY` picks pieces of a set by name.
    pub fn add_pieces(&mut self, names: &str) -> Result<()> {
        for name in names.split(',') {
            let (grid, pieces) = named(name.trim())?;
            if self.is_blank() {
                self.grid = grid;
            } else if !self.grid.holds(grid) {
                if !grid.holds(self.grid) {
                    bail!("the {} belong on another grid", name.trim());
                }
                // A flat board stays a layer.
                self.move_to(self.grid.as_spheres().filter(|_| grid.is_spheres()).unwrap_or(grid));
            }
            self.take_pieces(grid, pieces);
        }
        Ok(())
    }
}
