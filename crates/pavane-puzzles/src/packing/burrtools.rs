//! BurrTools' `.xmpuzzle` files.

use pavane::Limits;
use roxmltree::{Document, Node};

use super::grid::{Cell, Grid};
use super::puzzle::{MOST_CELLS, Need, Piece, Puzzle, Site};
use crate::error::{Blame, bail};
use crate::{Error, Failure, Result};

/// BurrTools' grids, by their `gridType`.
const GRIDS: [Grid; 5] = [Grid::Cube, Grid::Prism, Grid::Sphere, Grid::Rhombic, Grid::TetraOcta];

/// Each element that matters, with the attributes and the elements that it may hold. Of those, weights and groups
/// bear only on taking a puzzle apart, and the rest that are not read are names, colours to show, or old results.
const SCHEMA: [(&str, &str, &str); 10] = [
    ("puzzle", "version", "gridType colors shapes problems comment"),
    ("gridType", "type", ""),
    ("shapes", "", "voxel shape"),
    ("voxel", "x y z hx hy hz weight name type", ""),
    ("problems", "", "problem"),
    ("problem", "name state assemblies solutions time maxHoles", "shapes result bitmap assembler solutions"),
    ("shape", "id count min max group", "group"),
    ("result", "id", ""),
    ("bitmap", "", "pair"),
    ("pair", "piece result", ""),
];

/// Refuses whatever BurrTools does not write, for it might change the answer.
fn check_schema(node: Node) -> Result<()> {
    let tag = node.tag_name().name();
    let Some((_, attributes, elements)) = SCHEMA.iter().find(|known| known.0 == tag) else { return Ok(()) };
    let has = |list: &str, name| list.split(' ').any(|known| known == name);
    if let Some(attribute) = node.attributes().find(|attribute| !has(attributes, attribute.name())) {
        return Err(fault(node, format!("<{tag}> has the unknown attribute `{}`", attribute.name())));
    }
    // The file's list holds shapes' voxels, and a problem's list its pieces.
    let in_problem = node.parent().is_some_and(|parent| parent.has_tag_name("problem"));
    let misplaced = if in_problem { "voxel" } else { "shape" };
    for child in node.children().filter(Node::is_element) {
        let name = child.tag_name().name();
        if !has(elements, name) || name == misplaced {
            return Err(fault(child, format!("<{tag}> holds the unknown element <{name}>")));
        }
        if matches!(name, "gridType" | "result")
            && child.prev_siblings().skip(1).any(|it| it.has_tag_name(name))
        {
            return Err(fault(child, format!("<{tag}> holds <{name}> twice")));
        }
        check_schema(child)?;
    }
    Ok(())
}

/// A cell of a shape that is filled, or else variable.
struct Voxel {
    cell: Cell,
    filled: bool,
    colour: u8,
}

fn children<'a, 'b>(
    node: Node<'a, 'b>,
    list: &'static str,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'b>> {
    let lists = node.children().filter(move |child| child.has_tag_name(list));
    lists.flat_map(|list| list.children()).filter(move |child| child.has_tag_name(name))
}

fn fault(node: Node, cause: String) -> Error {
    Error::new(cause).on_line(node.document().text_pos_at(node.range().start).row as usize)
}

fn number(node: Node, name: &str) -> Result<Option<usize>> {
    let parse = |text: &str| {
        text.trim().parse().map_err(|_| fault(node, format!("{name}=\"{text}\" is no whole number")))
    };
    node.attribute(name).filter(|text| !text.is_empty()).map(parse).transpose()
}

fn required(node: Node, name: &str) -> Result<usize> {
    number(node, name)?.ok_or_else(|| fault(node, format!("<{}> has no `{name}`", node.tag_name().name())))
}

/// A file, already unzipped.
pub(super) struct File<'a> {
    document: Document<'a>,
    grid: Grid,
}

impl<'a> File<'a> {
    pub(super) fn new(xml: &'a str) -> Result<Self> {
        let document = Document::parse(xml.trim_start())
            .map_err(|error| Error::new(format!("this is broken XML: {error}")))?;
        let root = document.root_element();
        if !root.has_tag_name("puzzle") {
            bail!("this XML is no BurrTools puzzle: it starts with <{}>", root.tag_name().name());
        }
        if let Some(version @ 3..) = number(root, "version")? {
            bail!("this Pavane reads BurrTools files up to version 2, not version {version}");
        }
        let node = root.children().find(|child| child.has_tag_name("gridType"));
        let kind = node.map_or(Ok(0), |node| required(node, "type"))?;
        let Some(&grid) = GRIDS.get(kind) else {
            bail!("BurrTools has the grid types 0 to 4, and this is {kind}")
        };
        check_schema(root)?;
        Ok(Self { document, grid })
    }

    pub(super) fn count(&self) -> usize {
        children(self.document.root_element(), "problems", "problem").count()
    }

    /// One of the [`Self::count`] problems. One that is not fully set up leaves the others usable.
    pub(super) fn puzzle(&self, index: usize, limits: &Limits) -> Result<Puzzle, Failure> {
        let root = self.document.root_element();
        let shapes: Vec<Node> = children(root, "shapes", "voxel").collect();
        let has_colours = children(root, "colors", "color").next().is_some();
        let problem = children(root, "problems", "problem").nth(index).expect("the index is below the count");
        read_problem(problem, &shapes, self.grid, has_colours, limits)
    }
}

fn read_problem(
    problem: Node,
    shapes: &[Node],
    grid: Grid,
    has_colours: bool,
    limits: &Limits,
) -> Result<Puzzle, Failure> {
    let shape = |node: Node| {
        let id = required(node, "id")?;
        let shape = *shapes
            .get(id)
            .ok_or_else(|| fault(node, format!("<{}> names no shape of the file", node.tag_name().name())))?;
        let name = shape
            .attribute("name")
            .filter(|name| !name.is_empty())
            .map_or(format!("S{}", id + 1), str::to_owned);
        Ok::<_, Error>((name, voxels(shape, grid, has_colours)?))
    };
    let title = problem.attribute("name").unwrap_or_default().to_owned();
    let mut puzzle = Puzzle { title, grid, tell_apart: true, ..Puzzle::default() };

    let result = problem.children().find(|child| child.has_tag_name("result"));
    let result = result.ok_or_else(|| fault(problem, "the problem has no result shape".into()))?;
    for Voxel { cell, filled, colour } in shape(result)?.1 {
        puzzle
            .board
            .push(Site { colour, ..Site::new(cell, if filled { Need::Required } else { Need::Optional }) });
    }
    let mut memory = limits.reserve(0)?;
    let mut bytes = 0;
    for part in children(problem, "shapes", "shape") {
        let (name, voxels) = shape(part)?;
        limits.check()?;
        bytes += size_of_val(&voxels[..]);
        memory.resize(bytes)?;
        let copies = match (number(part, "count")?, number(part, "min")?, number(part, "max")?) {
            (Some(count), None, None) => count..=count,
            (None, Some(least), Some(most)) if least > most => {
                return Err(fault(part, "min is above max".into()).into());
            }
            (None, Some(least), Some(most)) => least..=most,
            (None, None, None) => 1..=1,
            _ => return Err(fault(part, "a piece has either a count, or both min and max".into()).into()),
        };
        if voxels.iter().any(|voxel| !voxel.filled) {
            return Err(fault(
                part,
                format!("piece {name} has variable voxels, which only a result may have"),
            )
            .into());
        }
        let cells = voxels.iter().map(|voxel| (voxel.cell, voxel.colour)).collect();
        puzzle.pieces.push(Piece { cells, copies, ..Piece::new(name, []) });
    }
    for pair in children(problem, "bitmap", "pair") {
        // The list counts colours from 0, and voxels count them from 1.
        let colour = |name| Ok::<_, Error>(required(pair, name)?.min(254) as u8 + 1);
        puzzle.colours.push((colour("piece")?, colour("result")?));
    }
    // BurrTools ignores the limit when the number of every piece is exact.
    if puzzle.pieces.iter().any(|piece| piece.copies.start() != piece.copies.end()) {
        puzzle.most_holes = number(problem, "maxHoles")?;
    }
    Ok(puzzle)
}

/// The cell of a voxel, if it has one. y runs away from the viewer, and rows run towards them.
fn cell_of(grid: Grid, [x, y, z]: [i32; 3], height: i32) -> Option<Cell> {
    let cell = match grid {
        Grid::Sphere if (x + y + z) % 2 != 0 => return None,
        Grid::Sphere => grid.cell_at([x, -y, z]),
        Grid::Prism => [z, -y, x],
        Grid::Cube => [z, height - 1 - y, x],
        _ => [z, -1 - y, x],
    };
    grid.has(cell).then_some(cell)
}

fn voxels(shape: Node, grid: Grid, has_colours: bool) -> Result<Vec<Voxel>> {
    let width = required(shape, "x")?;
    let height = required(shape, "y")?;
    let depth = required(shape, "z")?;
    let volume = width.saturating_mul(height).saturating_mul(depth);
    let text = shape.text().unwrap_or_default().trim();
    let is_state = |c: char| matches!(c, '#' | '+' | '_');
    let found = text.matches(is_state).count();
    if found != volume
        || volume > 8 * MOST_CELLS
        || !text.starts_with(is_state)
        || number(shape, "type")? > Some(0)
    {
        return Err(fault(
            shape,
            format!("a shape of {width}x{height}x{depth} cannot be read from these {found} voxels"),
        ));
    }
    let mut voxels = Vec::new();
    for (index, (state, digits)) in text.matches(is_state).zip(text.split(is_state).skip(1)).enumerate() {
        let colour =
            if digits.is_empty() { Some(0) } else { digits.parse().ok().filter(|&colour: &u8| colour < 64) };
        let colour = colour
            .ok_or_else(|| fault(shape, format!("`{}` is no colour of a voxel", digits.escape_debug())))?;
        if state != "_" {
            let place = [index % width, index / width % height, index / width / height].map(|n| n as i32);
            let cell = cell_of(grid, place, height as i32)
                .ok_or_else(|| fault(shape, format!("the {} grid has no voxel at {place:?}", grid.name())))?;
            voxels.push(Voxel { cell, filled: state == "#", colour: if has_colours { colour } else { 0 } });
        }
    }
    Ok(voxels)
}
