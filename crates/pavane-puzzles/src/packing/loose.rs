//! Packings that leave cells empty, by beam search.
//!
//! With room to spare, an exact search learns of its waste only at the far end of the board. This one passes over the
//! cells in reading order, fills each or leaves it empty, and keeps the few layouts with the fewest holes and the
//! smoothest edge. It proves nothing: where it fails, the exact search follows.

use std::ops::Range;

use foldhash::HashSet;
use pavane::{Limits, Stop};

use super::placements::Placements;
use super::{Need, Puzzle};

/// What counts against a layout: each side of a cell on its edge, each hole, and the last copy of a kind while others
/// are untouched. Checked on pieces of seven cells in 3x3 boxes, and on pentominoes.
const SIDE_PENALTY: i64 = 16;
const HOLE_PENALTY: i64 = 64;
const IMBALANCE_PENALTY: f64 = 256.0;

/// Each pass keeps so many times the layouts of the last, up to the second number.
const WIDENING: usize = 4;
const WIDEST: usize = 4096;
/// The most layouts times placements: in a search for any packing, and for a start on the fullest.
const MOST_WORK: usize = 200_000_000;
const STARTING_WORK: usize = 2_000_000;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Layout {
    penalty: i64,
    holes: usize,
    area: usize,
    /// The area of the copies that it still needs.
    owed: usize,
    /// Its last entry in the trail.
    last: u32,
}

/// Layouts at one cell. Each has a row of words: the cells ahead that are taken, in a ring, and then its copies of each kind.
#[derive(Default)]
struct Beam {
    layouts: Vec<Layout>,
    rows: Vec<u64>,
}

/// Cells are known here by their places in reading order.
pub(super) struct Loose<'a> {
    puzzle: &'a Puzzle,
    placements: &'a Placements,
    /// By site.
    places: Vec<u32>,
    /// By place, `degree` each, filled up with [`NONE`].
    neighbours: Vec<u32>,
    degree: usize,
    /// The placements of each shape, and the sides on which its cells touch each other, counted from both.
    shapes: Vec<(Range<usize>, i64)>,
    /// The bits in a ring: a power of two, and more than any placement spans.
    ring: usize,
}

impl<'a> Loose<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, placements: &'a Placements) -> Self {
        let places = placements.places();
        let around = |site: usize| puzzle.grid.neighbours(puzzle.board[site].cell);
        let degree = around(0).count();
        let place_of = |cell| placements.site_at.get(&cell).map_or(NONE, |&site| places[site]);
        let neighbours = placements.open.iter().flat_map(|&site| around(site).map(place_of)).collect();
        let mut shapes: Vec<(Range<usize>, i64)> = Vec::new();
        for run in placements.all.chunk_by(|a, b| a.shape == b.shape) {
            let start = shapes.last().map_or(0, |shape| shape.0.end);
            let cells: HashSet<_> = placements.shapes[run[0].shape].cells().collect();
            let inner = cells
                .iter()
                .flat_map(|&cell| puzzle.grid.neighbours(cell))
                .filter(|next| cells.contains(next));
            shapes.push((start..start + run.len(), inner.count() as i64));
        }
        let spans = placements.all.iter().map(|placement| {
            let last = placements.kinds[placement.kind].size - 1;
            places[placements.site(placement, last)] - places[placements.site(placement, 0)]
        });
        let ring = (spans.max().unwrap_or(0) as usize + 1).next_power_of_two().max(64);
        Self { puzzle, placements, places, neighbours, degree, shapes, ring }
    }

    /// The placements of a packing, from ever wider passes. A small puzzle gets few, for the exact search is quick too.
    pub(super) fn find(&self, limits: &Limits) -> Result<Option<Vec<usize>>, Stop> {
        let count = self.placements.all.len().max(1);
        let widest = (count / WIDENING).min(MOST_WORK / count).clamp(1, WIDEST);
        for width in
            std::iter::successors(Some(1), |width| Some(width * WIDENING)).take_while(|&it| it <= widest)
        {
            let (chosen, ending) = self.pass(width, limits);
            ending?;
            if chosen.is_some() {
                return Ok(chosen);
            }
        }
        Ok(None)
    }

    /// A full packing for a puzzle that requires nothing. If the limits end the pass, it is what there was by then.
    pub(super) fn start(&self, limits: &Limits) -> Vec<usize> {
        let width = (STARTING_WORK / self.placements.all.len().max(1)).clamp(1, WIDEST.isqrt());
        self.pass(width, limits).0.unwrap_or_default()
    }

    /// The placements of the fullest layout that is left at the end, or at a stop.
    fn pass(&self, width: usize, limits: &Limits) -> (Option<Vec<usize>>, Result<(), Stop>) {
        let kinds = &self.placements.kinds;
        let owed = kinds.iter().map(|kind| kind.least * kind.size).sum();
        let first = Layout { penalty: 0, holes: 0, area: 0, owed, last: NONE };
        let mut beam = Beam { layouts: vec![first], rows: vec![0; self.ring / 64 + kinds.len()] };
        let mut trail = Vec::new();
        let ending = self.scan(width, &mut beam, &mut trail, limits);
        let chosen = beam.layouts.iter().max_by_key(|layout| layout.area).map(|layout| {
            let entries =
                std::iter::successors(trail.get(layout.last as usize), |entry| trail.get(entry.0 as usize));
            entries.map(|entry| entry.1 as usize).collect()
        });
        (chosen, ending)
    }

    /// An entry of the `trail` is the entry before it and a placement.
    fn scan(
        &self,
        width: usize,
        beam: &mut Beam,
        trail: &mut Vec<(u32, u32)>,
        limits: &Limits,
    ) -> Result<(), Stop> {
        let Self { puzzle, placements, ring, .. } = *self;
        let mut meter = limits.meter();
        let mut memory = limits.reserve(0)?;
        let length = beam.rows.len();
        let room = placements.open.len();
        let most_holes = puzzle.most_holes.unwrap_or(room);
        let mut shapes = self.shapes.clone();
        let mut here: Vec<(usize, i64)> = Vec::new();
        let mut children: Vec<(Layout, usize, u32)> = Vec::new();
        let mut next = Beam::default();
        for (place, &site) in placements.open.iter().enumerate() {
            here.clear();
            for (queue, inner) in shapes.iter_mut().filter(|shape| !shape.0.is_empty()) {
                if placements.site(&placements.all[queue.start], 0) == site {
                    here.extend(queue.next().map(|index| (index, *inner)));
                }
            }
            meter.spend((4 * shapes.len() + beam.layouts.len() * (8 * here.len() + 4 * length)) as u64)?;
            if place % 64 == 0 {
                let most_children = width * (shapes.len() + 1) * size_of::<(Layout, usize, u32)>();
                memory.resize(16 * trail.len() + 16 * width * length + 2 * most_children)?;
            }
            for (parent, (&layout, row)) in beam.layouts.iter().zip(beam.rows.chunks(length)).enumerate() {
                if self.is_filled(row, place, place) {
                    children.push((layout, parent, NONE));
                    continue;
                }
                for &(index, inner) in &here {
                    children.extend(
                        self.lay(layout, row, place, index, inner).map(|it| (it, parent, index as u32)),
                    );
                }
                if puzzle.board[site].need == Need::Optional && layout.holes < most_holes {
                    let penalty =
                        layout.penalty + HOLE_PENALTY + SIDE_PENALTY * self.edge_change(row, place, place);
                    children.push((Layout { penalty, holes: layout.holes + 1, ..layout }, parent, NONE));
                }
            }
            children.retain(|(layout, ..)| layout.holes + layout.area + layout.owed <= room);
            let key = |&(layout, parent, index): &(Layout, usize, u32)| (layout.penalty, parent, index);
            if children.len() > 2 * width {
                children.select_nth_unstable_by_key(2 * width, key);
                children.truncate(2 * width);
            }
            children.sort_unstable_by_key(key);
            next.layouts.clear();
            next.rows.clear();
            let mut seen = HashSet::default();
            for (mut layout, parent, index) in children.drain(..) {
                let start = next.rows.len();
                next.rows.extend_from_slice(&beam.rows[parent * length..][..length]);
                let row = &mut next.rows[start..];
                if let Some(placement) = placements.all.get(index as usize) {
                    for bit in placements.sites(placement).map(|site| self.places[site] as usize & (ring - 1))
                    {
                        row[bit / 64] |= 1 << (bit % 64);
                    }
                    row[ring / 64 + placement.kind] += 1;
                }
                row[(place & (ring - 1)) / 64] &= !(1 << (place % 64));
                // Two rows that share this by chance only narrow the beam.
                let fingerprint = row
                    .iter()
                    .fold(0u64, |sum, word| (sum.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
                if next.layouts.len() == width || !seen.insert(fingerprint) {
                    next.rows.truncate(start);
                    continue;
                }
                if index != NONE {
                    trail.push((std::mem::replace(&mut layout.last, trail.len() as u32), index));
                }
                next.layouts.push(layout);
            }
            std::mem::swap(beam, &mut next);
            if beam.layouts.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Whether a cell is taken, or lies behind the `current` one.
    fn is_filled(&self, row: &[u64], current: usize, place: usize) -> bool {
        let bit = place & (self.ring - 1);
        place < current || (place - current < self.ring && row[bit / 64] >> (bit % 64) & 1 == 1)
    }

    /// The sides that filling one cell adds to the edge.
    fn edge_change(&self, row: &[u64], current: usize, place: usize) -> i64 {
        let around =
            self.neighbours[place * self.degree..][..self.degree].iter().filter(|&&next| next != NONE);
        around.map(|&next| if self.is_filled(row, current, next as usize) { -1 } else { 1 }).sum()
    }

    /// The layout with one more placement, if that fits.
    fn lay(&self, layout: Layout, row: &[u64], current: usize, index: usize, inner: i64) -> Option<Layout> {
        let placement = &self.placements.all[index];
        let kind = &self.placements.kinds[placement.kind];
        let copies = row[self.ring / 64 + placement.kind] as usize;
        let places = self.placements.sites(placement).map(|site| self.places[site] as usize);
        if copies == kind.most || places.clone().any(|place| self.is_filled(row, current, place)) {
            return None;
        }
        let edge = places.map(|place| self.edge_change(row, current, place)).sum::<i64>() - inner;
        // Pieces that fit well must not all go first.
        let progress = layout.area as f64 / (layout.area + layout.owed).max(1) as f64;
        let lead =
            if copies < kind.least { copies as f64 / kind.least as f64 - progress } else { 1.0 - progress };
        let imbalance = if layout.owed == 0 { 0 } else { (IMBALANCE_PENALTY * lead) as i64 };
        Some(Layout {
            penalty: layout.penalty + SIDE_PENALTY * edge + imbalance,
            area: layout.area + kind.size,
            owed: layout.owed - if copies < kind.least { kind.size } else { 0 },
            ..layout
        })
    }
}
