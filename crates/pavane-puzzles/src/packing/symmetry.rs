//! The rotations and reflections of a board, and what they do to packings.
//!
//! Most take every packing to a packing, and the search can use them. Some take only a few packings to
//! packings: a mirror image may need a piece that the puzzle lacks, or more copies than it has. Those are
//! tried on each packing that the search finds.

use foldhash::{HashMap, HashSet};
use pavane::{Group, OptionId};

use super::grid::{Motion, Shape, add, bounds, is_even, subtract};
use super::model::Model;
use super::placements::Placements;
use super::{Grid, Puzzle};

/// One symmetry of the board.
pub(super) struct Symmetry {
    pub(super) reflects: bool,
    /// The image of each site that is not blocked.
    pub(super) sites: Vec<usize>,
    /// The image of each placement, where the puzzle has it.
    pub(super) placements: Vec<Option<u32>>,
    /// Whether it takes every packing to a packing.
    pub(super) total: bool,
}

/// The symmetries that may take some packing to a packing, each once, the identity first.
pub(super) fn symmetries(puzzle: &Puzzle, placements: &Placements) -> Vec<Symmetry> {
    let first_site = |placement| placements.sites(placement).next().unwrap_or_default();
    let index: HashMap<(usize, usize), u32> =
        placements.all.iter().map(|placement| (placement.shape, first_site(placement))).zip(0..).collect();
    let mut found: Vec<Symmetry> = Vec::new();
    for motion in puzzle.grid.motions() {
        let Some(sites) = move_board(puzzle, placements, motion) else { continue };
        let (kinds, shapes) = move_kinds(puzzle.grid, placements, motion);
        let image = |placement: &super::placements::Placement| {
            let anchor = placements
                .sites(placement)
                .map(|site| sites[site])
                .min_by_key(|&site| puzzle.board[site].cell)?;
            index.get(&(shapes[placement.shape]?, anchor)).copied()
        };
        let images: Vec<Option<u32>> = placements.all.iter().map(image).collect();
        let mut movable = vec![false; kinds.len()];
        placements
            .all
            .iter()
            .zip(&images)
            .for_each(|(placement, image)| movable[placement.kind] |= image.is_some());
        let pairs =
            || placements.kinds.iter().zip(&kinds).map(|(kind, &other)| (kind, &placements.kinds[other]));
        let possible = pairs().zip(movable).all(|((kind, _), movable)| movable || kind.least == 0);
        let total = !images.contains(&None) && pairs().all(|(a, b)| (a.least, a.most) == (b.least, b.most));
        if possible && !found.iter().any(|other| other.placements == images && other.sites == sites) {
            found.push(Symmetry { reflects: motion.reflects, sites, placements: images, total });
        }
    }
    found
}

/// Where a motion takes each site, if it takes the board and its fixed pieces to themselves.
fn move_board(puzzle: &Puzzle, placements: &Placements, motion: Motion) -> Option<Vec<usize>> {
    let fixed = placements.fixed.iter().flat_map(|placed| &placed.sites);
    let used = placements.open.iter().chain(fixed).copied();
    let moved = |site: usize| puzzle.grid.apply(motion, puzzle.board[site].cell);
    let corner = bounds(used.clone().map(|site| puzzle.board[site].cell)).0;
    let shift = subtract(corner, bounds(used.clone().map(moved)).0);
    if puzzle.grid == Grid::Triangle && !is_even(shift) {
        return None;
    }
    let mut sites: Vec<usize> = (0..puzzle.board.len()).collect();
    for site in used {
        sites[site] = *placements.site_at.get(&add(moved(site), shift))?;
        let (from, to) = (&puzzle.board[site], &puzzle.board[sites[site]]);
        if (from.need, from.colour) != (to.need, to.colour) {
            return None;
        }
    }
    let patches = |image: &dyn Fn(usize) -> usize| -> HashSet<Vec<usize>> {
        let patch = |placed: &super::Placed| {
            let mut patch: Vec<usize> = placed.sites.iter().map(|&site| image(site)).collect();
            patch.sort_unstable();
            patch
        };
        placements.fixed.iter().map(patch).collect()
    };
    (patches(&|site| site) == patches(&|site| sites[site])).then_some(sites)
}

/// The kind that a motion makes of each kind, and the shape that it makes of each shape.
fn move_kinds(grid: Grid, placements: &Placements, motion: Motion) -> (Vec<usize>, Vec<Option<usize>>) {
    let own = |kind: usize| &placements.shapes[placements.kinds[kind].shapes.clone()];
    let mut alike: HashMap<&[Shape], Vec<usize>> = HashMap::default();
    (0..placements.kinds.len()).for_each(|kind| alike.entry(own(kind)).or_default().push(kind));
    let (mut kinds, mut shapes) = (Vec::new(), Vec::new());
    for kind in 0..placements.kinds.len() {
        let moved: Vec<Shape> = own(kind).iter().map(|shape| shape.moved(grid, motion)).collect();
        let mut sorted = moved.clone();
        sorted.sort_unstable();
        // Pieces of one shape that are told apart pair off with their mirror images in order.
        let rank = alike[own(kind)].iter().position(|&other| other == kind).unwrap_or(0);
        let image = alike.get(&sorted[..]).and_then(|others| others.get(rank)).copied().unwrap_or(kind);
        let start = placements.kinds[image].shapes.start;
        shapes.extend(
            moved.iter().map(|shape| own(image).binary_search(shape).ok().map(|index| start + index)),
        );
        kinds.push(image);
    }
    (kinds, shapes)
}

impl Symmetry {
    /// The image of each of the model's options, for a total symmetry.
    fn options(&self, model: &Model) -> Vec<OptionId> {
        let hole_at: HashMap<usize, usize> =
            model.holes.iter().copied().zip(self.placements.len()..).collect();
        let placements = self.placements.iter().flatten().map(|&placement| placement as usize);
        placements
            .chain(model.holes.iter().map(|&site| hole_at[&self.sites[site]]))
            .map(OptionId::new)
            .collect()
    }

    /// The image of a packing, sorted, if it is a packing too.
    fn image(&self, placements: &Placements, packing: &[usize]) -> Option<Vec<u32>> {
        let mut image: Vec<u32> =
            packing.iter().map(|&placement| self.placements[placement]).collect::<Option<_>>()?;
        image.sort_unstable();
        let mut copies = vec![0; placements.kinds.len()];
        image.iter().for_each(|&placement| copies[placements.all[placement as usize].kind] += 1);
        let allowed = placements
            .kinds
            .iter()
            .zip(copies)
            .all(|(kind, copies)| (kind.least..=kind.most).contains(&copies));
        allowed.then_some(image)
    }
}

/// Adds every product of `elements` and `generators`.
fn close(elements: &mut Vec<Vec<OptionId>>, generators: &[Vec<OptionId>]) {
    let mut done = 0;
    while done < elements.len() {
        for generator in generators {
            let product = elements[done].iter().map(|option| generator[option.index()]).collect();
            if !elements.contains(&product) {
                elements.push(product);
            }
        }
        done += 1;
    }
}

/// A puzzle's symmetries, parted into a group that the search uses and the rest.
pub(super) struct Classes {
    pub(super) group: Group,
    searched: Vec<Symmetry>,
    tried: Vec<Symmetry>,
}

impl Classes {
    pub(super) fn new(symmetries: Vec<Symmetry>, model: &Model) -> Self {
        let (total, mut tried): (Vec<_>, Vec<_>) = symmetries.into_iter().partition(|it| it.total);
        let (mut group, mut generators) =
            (Group::new(&model.problem, &[]).expect("the identity is a symmetry"), Vec::new());
        let mut elements: Vec<Vec<OptionId>> = vec![model.problem.options().collect()];
        let images: Vec<Vec<OptionId>> = total.iter().map(|symmetry| symmetry.options(model)).collect();
        for image in &images {
            if elements.contains(image) {
                continue;
            }
            generators.push(image.clone());
            // A model may leave out a bound that the areas imply, and keep that of the mirror image.
            let Ok(larger) = Group::new(&model.problem, &generators) else {
                generators.pop();
                continue;
            };
            group = larger;
            close(&mut elements, &generators);
        }
        let mut searched = Vec::new();
        for (symmetry, image) in total.into_iter().zip(&images) {
            if elements.contains(image) { searched.push(symmetry) } else { tried.push(symmetry) }
        }
        Self { group, searched, tried }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Symmetry> + Clone {
        self.searched.iter().chain(&self.tried)
    }

    /// Whether the group's classes are the puzzle's.
    pub(super) fn are_the_groups(&self) -> bool {
        self.tried.is_empty()
    }

    /// Whether the group takes a packing to the least of its class. Of the group's classes, just one in each of
    /// the puzzle's does.
    pub(super) fn leads(&self, placements: &Placements, options: &[OptionId]) -> bool {
        if self.are_the_groups() {
            return true;
        }
        let packing: Vec<usize> = options
            .iter()
            .map(|option| option.index())
            .filter(|&index| index < placements.all.len())
            .collect();
        let least = |among: &[Symmetry]| among.iter().filter_map(|it| it.image(placements, &packing)).min();
        least(&self.tried).is_none_or(|other| least(&self.searched) <= Some(other))
    }
}
