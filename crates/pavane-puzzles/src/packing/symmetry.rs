//! The rotations and reflections of a board, and what they do to packings.
//!
//! Most take every packing to a packing, and the search can use them. Some take only a few packings to
//! packings: a mirror image may need a piece that the puzzle lacks, or more copies than it has. Those are
//! tried on each packing that the search finds.

use foldhash::{HashMap, HashSet};
use pavane::{Group, GroupError, Limits, OptionId, Stop};

use super::grid::{Cell, Motion, add, bounds, subtract};
use super::model::Model;
use super::placements::{Placements, SITE_WORK};
use super::shape::Shape;
use super::{Grid, Puzzle};

/// What a placement takes in the index of all, and then for each symmetry.
const INDEX_BYTES: usize = 48;
const IMAGE_BYTES: usize = 24;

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
pub(super) fn symmetries(
    puzzle: &Puzzle,
    placements: &Placements,
    limits: &Limits,
) -> Result<Vec<Symmetry>, Stop> {
    let mut meter = limits.meter();
    let mut memory = limits.reserve(placements.all.len() * INDEX_BYTES)?;
    let mut index = HashMap::with_capacity_and_hasher(placements.all.len(), Default::default());
    for (placement, number) in placements.all.iter().zip(0u32..) {
        meter.spend(SITE_WORK)?;
        index.insert((placement.shape, placements.site(placement, 0)), number);
    }
    let poses = Poses::new(puzzle.grid, placements);
    let places = placements.places();
    let mut found = Vec::<Symmetry>::new();
    for &motion in puzzle.grid.motions() {
        meter.spend(SITE_WORK * puzzle.board.len() as u64)?;
        let Some(sites) = move_board(puzzle, placements, motion) else { continue };
        memory
            .resize((placements.all.len() + sites.len()) * (INDEX_BYTES + (found.len() + 1) * IMAGE_BYTES))?;
        let (kinds, shapes) = poses.moved(placements, motion);
        let mut images: Vec<Option<u32>> = Vec::with_capacity(placements.all.len());
        for copies in placements.all.chunk_by(|a, b| a.shape == b.shape) {
            meter.spend(SITE_WORK * copies.len() as u64)?;
            // The same cell of a shape comes first after the motion, wherever the shape lies.
            let moved = || placements.sites(&copies[0]).map(|site| places[sites[site]]);
            let least = moved().min();
            let first = moved().position(|place| Some(place) == least).unwrap_or(0);
            images.extend(copies.iter().map(|placement| {
                index.get(&(shapes[placement.shape]?, sites[placements.site(placement, first)])).copied()
            }));
        }
        let mut movable = vec![false; kinds.len()];
        for (placement, image) in placements.all.iter().zip(&images) {
            movable[placement.kind] |= image.is_some();
        }
        let pairs =
            || placements.kinds.iter().zip(&kinds).map(|(kind, &other)| (kind, &placements.kinds[other]));
        let possible = pairs().zip(movable).all(|((kind, _), movable)| movable || kind.least == 0);
        let total = !images.contains(&None) && pairs().all(|(a, b)| (a.least, a.most) == (b.least, b.most));
        if possible && !found.iter().any(|other| other.placements == images && other.sites == sites) {
            found.push(Symmetry { reflects: motion.reflects(), sites, placements: images, total });
        }
    }
    Ok(found)
}

/// Where a motion takes each site, if it takes the board and its fixed pieces to themselves.
fn move_board(puzzle: &Puzzle, placements: &Placements, motion: Motion) -> Option<Vec<usize>> {
    let fixed = placements.fixed.iter().flat_map(|placed| &placed.sites);
    let used = placements.open.iter().chain(fixed).copied();
    let cells = used.clone().map(|site| puzzle.board[site].cell);
    let moved: Vec<Cell> = cells.clone().map(|cell| puzzle.grid.apply(motion, cell)).collect();
    let shift = subtract(bounds(cells).0, bounds(moved.iter().copied()).0);
    if !puzzle.grid.slides(shift) {
        return None;
    }
    let mut sites: Vec<usize> = (0..puzzle.board.len()).collect();
    for (site, moved) in used.zip(moved) {
        sites[site] = *placements.site_at.get(&add(moved, shift))?;
        let from = &puzzle.board[site];
        let to = &puzzle.board[sites[site]];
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

/// The shapes that motions make of the pieces, by number. Equal shapes have one number.
struct Poses {
    motions: &'static [Motion],
    /// What each motion makes of a root: the first shape of a kind, and any that no motion makes of an earlier one.
    images: Vec<Vec<usize>>,
    /// For each of the kinds' shapes, its number, a root, and a motion that makes it of that.
    own: Vec<(usize, usize, Motion)>,
    /// The kinds that have just these shapes.
    alike: HashMap<Vec<usize>, Vec<usize>>,
}

impl Poses {
    fn new(grid: Grid, placements: &Placements) -> Self {
        let mut poses =
            Self { motions: grid.motions(), images: Vec::new(), own: Vec::new(), alike: HashMap::default() };
        let mut numbers: HashMap<Shape, usize> = HashMap::default();
        let mut number = |shape: Shape| {
            let next = numbers.len();
            *numbers.entry(shape).or_insert(next)
        };
        for (index, kind) in placements.kinds.iter().enumerate() {
            let shapes = &placements.shapes[kind.shapes.clone()];
            let first_root = poses.images.len();
            let mut own: Vec<usize> = shapes.iter().cloned().map(&mut number).collect();
            for (shape, &own) in shapes.iter().zip(&own) {
                let from =
                    |root: usize| Some((root, poses.images[root].iter().position(|&image| image == own)?));
                let (root, motion) = (first_root..poses.images.len()).find_map(from).unwrap_or_else(|| {
                    poses.images.push(
                        poses.motions.iter().map(|&motion| number(shape.moved(grid, motion))).collect(),
                    );
                    (poses.images.len() - 1, 0)
                });
                poses.own.push((own, root, poses.motions[motion]));
            }
            own.sort_unstable();
            poses.alike.entry(own).or_default().push(index);
        }
        poses
    }

    /// The kind that a motion makes of each kind, and the shape that it makes of each shape.
    fn moved(&self, placements: &Placements, motion: Motion) -> (Vec<usize>, Vec<Option<usize>>) {
        let mut kinds = Vec::new();
        let mut shapes = Vec::new();
        let kinds_with = |shapes: &mut dyn Iterator<Item = usize>| {
            let mut shapes: Vec<usize> = shapes.collect();
            shapes.sort_unstable();
            self.alike.get(&shapes).map_or(&[][..], Vec::as_slice)
        };
        for kind in 0..placements.kinds.len() {
            let own = &self.own[placements.kinds[kind].shapes.clone()];
            let turned = |&(_, root, first): &(usize, usize, Motion)| {
                let both = motion.after(first);
                self.images[root]
                    [self.motions.iter().position(|&other| other == both).expect("the motions are a group")]
            };
            let moved: Vec<usize> = own.iter().map(turned).collect();
            // Pieces of one shape that are told apart pair off with their mirror images in order.
            let rank = kinds_with(&mut own.iter().map(|pose| pose.0)).iter().position(|&other| other == kind);
            let image =
                kinds_with(&mut moved.iter().copied()).get(rank.unwrap_or(0)).copied().unwrap_or(kind);
            let find =
                |&shape: &usize| placements.kinds[image].shapes.clone().find(|&at| self.own[at].0 == shape);
            shapes.extend(moved.iter().map(find));
            kinds.push(image);
        }
        (kinds, shapes)
    }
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
        for &placement in &image {
            copies[placements.all[placement as usize].kind] += 1;
        }
        let allowed = placements
            .kinds
            .iter()
            .zip(copies)
            .all(|(kind, copies)| (kind.least..=kind.most).contains(&copies));
        allowed.then_some(image)
    }
}

/// Adds every product of `elements` and `generators`.
fn close(
    elements: &mut Vec<Vec<OptionId>>,
    generators: &[Vec<OptionId>],
    limits: &Limits,
) -> Result<(), Stop> {
    let mut done = 0;
    while done < elements.len() {
        for generator in generators {
            limits.check()?;
            let product = elements[done].iter().map(|option| generator[option.index()]).collect();
            if !elements.contains(&product) {
                elements.push(product);
            }
        }
        done += 1;
    }
    Ok(())
}

/// A puzzle's symmetries, parted into a group that the search uses and the rest.
pub(super) struct Classes {
    pub(super) group: Group,
    searched: Vec<Symmetry>,
    tried: Vec<Symmetry>,
}

impl Classes {
    pub(super) fn new(symmetries: Vec<Symmetry>, model: &Model, limits: &Limits) -> Result<Self, Stop> {
        let (total, mut tried): (Vec<_>, Vec<_>) = symmetries.into_iter().partition(|it| it.total);
        let image = |symmetry: &Symmetry| limits.check().map(|()| symmetry.options(model));
        let images: Vec<Vec<OptionId>> = total.iter().map(image).collect::<Result<_, _>>()?;
        let mut trusted: Vec<&Vec<OptionId>> = images.iter().collect();
        let (group, elements) = loop {
            let mut elements = vec![model.problem.options().collect()];
            let mut generators = Vec::new();
            for &image in &trusted {
                if !elements.contains(image) {
                    generators.push(image.clone());
                    close(&mut elements, &generators, limits)?;
                }
            }
            match Group::new(&model.problem, &generators) {
                Ok(group) => break (group, elements),
                // A model may leave out a bound that the areas imply, and keep that of the mirror image.
                Err(GroupError::NotASymmetry(index)) => trusted.retain(|&image| *image != generators[index]),
                Err(_) => trusted.clear(),
            }
        };
        let mut searched = Vec::new();
        for (symmetry, image) in total.into_iter().zip(&images) {
            if elements.contains(image) { searched.push(symmetry) } else { tried.push(symmetry) }
        }
        Ok(Self { group, searched, tried })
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
