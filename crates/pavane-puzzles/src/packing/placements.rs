//! Every way to lay every piece on the board.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use pavane::Limits;

use super::Placed;
use super::grid::{Cell, add, bounds, subtract};
use super::puzzle::{MOST_CELLS, Need, Puzzle};
use super::shape::Shape;
use crate::error::bail;
use crate::limits::BYTES_PER_ONE;
use crate::{Failure, Result};

/// The most cells that all placements may have together, counted before any is ruled out.
const MOST_ONES: usize = 200_000_000;

/// What a cell of the board takes in all tables, and the work of entering it in one.
const BYTES_PER_SITE: usize = 200;
pub(super) const SITE_WORK: u64 = 20;

/// The places that are tried between two draws on the memory limit.
const RESERVE_EVERY: usize = 256;

/// Pieces that are not told apart.
pub(super) struct Kind {
    /// The pieces, with the fewest and most copies of each that are free to move.
    pub(super) members: Vec<(usize, usize, usize)>,
    /// Its orientations, in [`Placements::shapes`].
    pub(super) shapes: Range<usize>,
    pub(super) size: usize,
    pub(super) least: usize,
    pub(super) most: usize,
}

/// One orientation of a kind in one place.
pub(super) struct Placement {
    pub(super) kind: usize,
    pub(super) shape: usize,
    sites: Range<usize>,
}

/// Sites are indices into the puzzle's board.
pub(super) struct Placements {
    pub(super) kinds: Vec<Kind>,
    pub(super) shapes: Vec<Shape>,
    /// By shape, and then by first cell.
    pub(super) all: Vec<Placement>,
    /// The sites that are neither blocked nor under a fixed piece, in reading order.
    pub(super) open: Vec<usize>,
    pub(super) fixed: Vec<Placed>,
    pub(super) site_at: HashMap<Cell, usize>,
    sites: Vec<u32>,
}

impl Placements {
    /// Groups the pieces and lays down the fixed ones. [`Self::list`] does the rest.
    pub(super) fn new(puzzle: &Puzzle, limits: &Limits) -> Result<Self, Failure> {
        validate(puzzle)?;
        let mut bytes = puzzle.board.len() * BYTES_PER_SITE;
        let mut memory = limits.reserve(bytes)?;
        let mut meter = limits.meter();
        let motions = puzzle.grid.motions().len();
        let site_at: HashMap<Cell, usize> = puzzle.board.iter().map(|site| site.cell).zip(0..).collect();
        if site_at.len() != puzzle.board.len() {
            bail!("the board has a cell twice");
        }
        let mut free: Vec<bool> = puzzle.board.iter().map(|site| site.need != Need::Blocked).collect();
        let mut kinds = Vec::<Kind>::new();
        let mut shapes = Vec::new();
        let mut fixed = Vec::new();
        let mut kind_of = HashMap::new();
        for (index, piece) in puzzle.pieces.iter().enumerate() {
            // The orientations are kept twice: in a list, and as the key to their kind.
            let most_bytes = 2 * motions * size_of_val(&piece.cells[..]);
            memory.resize(bytes + most_bytes)?;
            meter.spend(most_bytes as u64)?;
            let shape = Shape::new(puzzle.grid, piece.cells.clone());
            let orientations = shape.orientations(puzzle.grid, piece.turn, piece.flips(puzzle.grid));
            let mut least = *piece.copies.start();
            let mut most = *piece.copies.end();
            if let Some(cells) = &piece.fixed {
                let name = puzzle.piece_name(index);
                let outline = Shape::plain(puzzle.grid, cells.iter().copied());
                if most == 0 || !orientations.iter().any(|shape| shape.cells().eq(outline.cells())) {
                    bail!("piece {name} cannot lie on the cells that it is fixed to");
                }
                let take = |cell| site_at.get(cell).copied().filter(|&site| std::mem::take(&mut free[site]));
                let Some(sites) = cells.iter().map(take).collect() else {
                    bail!("piece {name} is fixed off the board, on a blocked cell or on another fixed piece");
                };
                fixed.push(Placed { piece: index, sites });
                least = least.saturating_sub(1);
                most = most - usize::from(most < usize::MAX);
            }
            let key = (orientations, puzzle.tell_apart.then_some(index));
            let kind = *kind_of.entry(key).or_insert_with_key(|(orientations, _)| {
                let range = shapes.len()..shapes.len() + orientations.len();
                bytes += most_bytes / motions * orientations.len();
                shapes.extend_from_slice(orientations);
                kinds.push(Kind {
                    members: Vec::new(),
                    shapes: range,
                    size: piece.cells.len(),
                    least: 0,
                    most: 0,
                });
                kinds.len() - 1
            });
            let kind = &mut kinds[kind];
            kind.members.push((index, least, most));
            kind.least = kind.least.saturating_add(least);
            kind.most = kind.most.saturating_add(most);
        }
        let mut open: Vec<usize> = (0..free.len()).filter(|&site| free[site]).collect();
        open.sort_by_key(|&site| puzzle.board[site].cell);
        Ok(Self { kinds, shapes, all: Vec::new(), open, fixed, site_at, sites: Vec::new() })
    }

    /// Finds the placements. It stops early if they and a problem made of them would pass the memory limit.
    pub(super) fn list(&mut self, puzzle: &Puzzle, limits: &Limits) -> Result<(), Failure> {
        limits.check()?;
        let mut memory = limits.reserve(0)?;
        let mut meter = limits.meter();
        let open: HashMap<Cell, usize> =
            self.open.iter().map(|&site| (puzzle.board[site].cell, site)).collect();
        if self.shapes.len().saturating_mul(open.len()) > MOST_ONES / 4 {
            bail!(
                "{} orientations of pieces on {} cells are too many to list",
                self.shapes.len(),
                open.len()
            );
        }
        let (least, most) = bounds(open.keys().copied());
        // A shape lies with its first cell at home, and can slide only to cells with that home.
        let mut anchors: HashMap<Cell, Vec<Cell>> = HashMap::new();
        for cell in self.open.iter().map(|&site| puzzle.board[site].cell) {
            anchors.entry(puzzle.grid.home(cell)).or_default().push(cell);
        }
        let may_meet =
            |piece: u8, board: u8| piece == 0 || board == 0 || puzzle.colours.contains(&(piece, board));
        for (index, kind) in self.kinds.iter().enumerate().filter(|(_, kind)| kind.most > 0) {
            for shape in kind.shapes.clone() {
                let cells = &self.shapes[shape].0;
                let (low, high) = bounds(self.shapes[shape].cells());
                let lowest = subtract(least, low);
                let highest = subtract(most, high);
                let shifts = anchors
                    .get(&cells[0].0)
                    .into_iter()
                    .flatten()
                    .map(|&anchor| subtract(anchor, cells[0].0));
                let stays_inside =
                    |shift: &Cell| (0..3).all(|axis| (lowest[axis]..=highest[axis]).contains(&shift[axis]));
                meter.spend(open.len() as u64)?;
                for (tried, shift) in shifts.filter(stays_inside).enumerate() {
                    meter.spend(SITE_WORK * cells.len() as u64)?;
                    if tried % RESERVE_EVERY == 0 {
                        let bytes = 2 * self.sites.len() * BYTES_PER_ONE + 2 * size_of_val(&self.all[..]);
                        memory.resize(bytes + puzzle.board.len() * BYTES_PER_SITE)?;
                    }
                    let start = self.sites.len();
                    self.sites.extend(cells.iter().map_while(|&(cell, colour)| {
                        let site = *open.get(&add(cell, shift))?;
                        may_meet(colour, puzzle.board[site].colour).then_some(site as u32)
                    }));
                    if self.sites.len() - start == cells.len() {
                        self.all.push(Placement { kind: index, shape, sites: start..self.sites.len() });
                    } else {
                        self.sites.truncate(start);
                    }
                    if self.sites.len() > MOST_ONES {
                        bail!("the placements of the pieces pass the limit of {MOST_ONES} cells in all");
                    }
                }
            }
        }
        Ok(())
    }

    /// The kinds that fit nowhere.
    pub(super) fn misfits(&self) -> Vec<usize> {
        let mut fits = vec![false; self.kinds.len()];
        for placement in &self.all {
            fits[placement.kind] = true;
        }
        (0..fits.len()).filter(|&kind| !fits[kind]).collect()
    }

    /// Names a piece that fits nowhere, or a required cell that no piece can cover.
    pub(super) fn misfit(&self, puzzle: &Puzzle) -> Option<String> {
        let mut covered = vec![false; puzzle.board.len()];
        for site in self.all.iter().flat_map(|placement| self.sites(placement)) {
            covered[site] = true;
        }
        if let Some(kind) =
            self.misfits().into_iter().map(|kind| &self.kinds[kind]).find(|kind| kind.least > 0)
        {
            return Some(format!("piece {} fits nowhere on the board", puzzle.piece_name(kind.members[0].0)));
        }
        let &bare =
            self.open.iter().find(|&&site| !covered[site] && puzzle.board[site].need == Need::Required)?;
        Some(format!("no piece can cover {}", puzzle.address_name(puzzle.addresses()[bare])))
    }

    /// For each site of the board, its place in [`Self::open`], or else `u32::MAX`.
    pub(super) fn places(&self) -> Vec<u32> {
        let mut places = vec![u32::MAX; self.site_at.len()];
        for (&site, place) in self.open.iter().zip(0..) {
            places[site] = place;
        }
        places
    }

    /// The sites under a placement, in reading order.
    pub(super) fn sites(&self, placement: &Placement) -> impl Iterator<Item = usize> + Clone {
        self.sites[placement.sites.clone()].iter().map(|&site| site as usize)
    }

    /// One of [`Self::sites`].
    pub(super) fn site(&self, placement: &Placement, index: usize) -> usize {
        self.sites[placement.sites.start + index] as usize
    }

    /// Names the pieces of a solution. Equal pieces are used up in the order listed.
    pub(super) fn placed(&self, chosen: impl Iterator<Item = usize>) -> Vec<Placed> {
        let mut chosen: Vec<&Placement> = chosen.filter_map(|index| self.all.get(index)).collect();
        chosen.sort_unstable_by_key(|placement| (placement.kind, self.sites[placement.sites.start]));
        let mut placed = self.fixed.clone();
        for copies in chosen.chunk_by(|a, b| a.kind == b.kind) {
            let members = &self.kinds[copies[0].kind].members;
            let needed = members.iter().flat_map(|&(piece, least, _)| std::iter::repeat_n(piece, least));
            let spare =
                members.iter().flat_map(|&(piece, least, most)| std::iter::repeat_n(piece, most - least));
            let place = |(placement, piece): (&&Placement, usize)| Placed {
                piece,
                sites: self.sites(placement).collect(),
            };
            placed.extend(copies.iter().zip(needed.chain(spare)).map(place));
        }
        placed
    }
}

fn validate(puzzle: &Puzzle) -> Result<()> {
    if puzzle.board.is_empty() {
        bail!("the puzzle has no board");
    }
    if puzzle.pieces.is_empty() {
        bail!("the puzzle has no pieces");
    }
    let on_grid = |cell: Cell| cell.iter().all(|axis| axis.unsigned_abs() < 1 << 24) && puzzle.grid.has(cell);
    if puzzle.board.len() > MOST_CELLS || !puzzle.board.iter().all(|site| on_grid(site.cell)) {
        bail!("the board must have at most {MOST_CELLS} cells, all on its grid");
    }
    for (index, piece) in puzzle.pieces.iter().enumerate() {
        let mut cells: Vec<Cell> = piece.cells.iter().map(|&(cell, _)| cell).collect();
        cells.sort_unstable();
        let distinct = cells.windows(2).all(|pair| pair[0] != pair[1]);
        if cells.is_empty()
            || !distinct
            || !cells.iter().chain(piece.fixed.iter().flatten()).all(|&cell| on_grid(cell))
        {
            bail!(
                "piece {} must have one or more different cells, all on the board's grid",
                puzzle.piece_name(index)
            );
        }
        if piece.copies.is_empty() {
            bail!("piece {} has a least number of copies above its most", puzzle.piece_name(index));
        }
    }
    Ok(())
}
