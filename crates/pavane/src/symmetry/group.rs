//! Groups of symmetries, as callers see them.

use std::sync::Arc;

use super::automorphisms::Finder;
use super::graph::Graph;
use super::permutation::{Orbit, Permutation};
use super::tuning::{FEW_ELEMENTS, FEW_ENTRIES};
use crate::core::instance::{Bounds, Instance};
use crate::core::product::product;
use crate::core::request::NO_LIMIT;
use crate::{BigUint, ItemKind, Limits, Meter, OptionId, Problem, Search, Settings, Stop, Subproblem};

/// The most that a caller's group may have of its order times the number of options.
const MAX_ENTRIES: usize = 1 << 27;

/// For each option, its image.
pub(crate) type Element = Arc<[u32]>;

/// Symmetries of one problem: permutations of its options that take solutions to solutions.
///
/// ```
/// use pavane::format::{self, Format};
///
/// // Dominoes on a 2 x 3 board: three tilings, of which two are mirror images.
/// let board = "a b c d e f\na b\nb c\nd e\ne f\na d\nb e\nc f\n";
/// let problem = format::parse(board, Some(Format::Dlx))?.problem;
/// let group = problem.search().automorphisms()?;
/// assert_eq!(group.order().to_string(), "4");
/// assert_eq!(problem.search().count_distinct(&group).complete()?.to_string(), "2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Group {
    order: BigUint,
    options: usize,
    /// Missing only from a large group of all automorphisms.
    listed: Option<Listed>,
}

/// A group by its elements. The first is the identity.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    pub elements: Vec<Element>,
    pub generators: Vec<Element>,
}

/// Why permutations were refused as symmetries. They are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GroupError {
    /// It does not name every option once.
    #[error("generator {0} is not a permutation of the options")]
    NotAPermutation(usize),
    /// No renaming of items and colours goes with it.
    #[error("generator {0} is not a symmetry of the problem")]
    NotASymmetry(usize),
    /// The order times the number of options passes 2^27.
    #[error("the group has over {0} elements, the limit for this many options")]
    TooLarge(usize),
}

impl Listed {
    /// `None` if there are more than `limit` elements.
    fn new(
        generators: Vec<Element>,
        options: usize,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let product = |second: &Element, first: &Element| {
            meter.spend(2 * options as u64)?;
            Ok(first.iter().map(|&it| second[it as usize]).collect())
        };
        let orbit = Orbit::of((0..options as u32).collect(), &generators, limit, product)?;
        Ok(orbit.map(|orbit| Self { elements: orbit.members, generators }))
    }
}

impl Group {
    /// The group that `generators` generate. Each lists the image of option 0, of option 1, and so on.
    pub fn new(problem: &Problem, generators: &[Vec<OptionId>]) -> Result<Self, GroupError> {
        let options = problem.option_count();
        let mut elements = Vec::new();
        let unmoved = constraints(problem, &problem.options().collect::<Vec<_>>());
        for (number, images) in generators.iter().enumerate() {
            let mut sorted = images.clone();
            sorted.sort_unstable();
            if !sorted.into_iter().eq(problem.options()) {
                return Err(GroupError::NotAPermutation(number));
            }
            if constraints(problem, images) != unmoved {
                return Err(GroupError::NotASymmetry(number));
            }
            elements.push(images.iter().map(|image| image.index() as u32).collect());
        }
        let limit = MAX_ENTRIES / options.max(32);
        let unlimited = Limits::start(&Settings::default());
        let listed = Listed::new(elements, options, limit, &mut unlimited.meter()).expect(NO_LIMIT);
        let listed = listed.ok_or(GroupError::TooLarge(limit))?;
        Ok(Self { order: listed.elements.len().into(), options, listed: Some(listed) })
    }

    /// The number of symmetries.
    pub fn order(&self) -> &BigUint {
        &self.order
    }

    /// The same group of automorphisms, as if it were too large to list.
    #[cfg(test)]
    pub(super) fn unlisted(&self) -> Self {
        Self { listed: None, ..self.clone() }
    }

    /// The elements that keep the forced options of `search`, if the group is small enough to list.
    pub(crate) fn listed_for(&self, search: &Search) -> Option<Listed> {
        assert_eq!(self.options, search.problem.option_count(), "the group is of another problem");
        let mut listed = self.listed.clone()?;
        let marks = forcing_marks(self.options, &search.subproblem);
        let keeps = |element: &Element| element.iter().map(|&it| &marks[it as usize]).eq(&marks);
        if !listed.generators.iter().all(keeps) {
            listed.elements.retain(keeps);
            listed.generators.clone_from(&listed.elements);
        }
        Some(listed)
    }
}

/// Whether an item's options give it a colour, and those that give the same.
type Run = (bool, Vec<OptionId>);

/// Each item's kind and its options, colour by colour, in an order that forgets which item it was.
fn constraints(problem: &Problem, images: &[OptionId]) -> Vec<(ItemKind, Vec<Run>)> {
    let mut columns = vec![Vec::new(); problem.item_count()];
    for (option, &image) in problem.options().zip(images) {
        for (item, colour) in problem.entries(option) {
            columns[item.index()].push((colour, image));
        }
    }
    let mut constraints = Vec::new();
    for (item, mut column) in problem.items().zip(columns) {
        column.sort_unstable();
        let runs = column.chunk_by(|a, b| a.0 == b.0);
        let mut runs: Vec<_> =
            runs.map(|run| (run[0].0.is_some(), run.iter().map(|it| it.1).collect())).collect();
        runs.sort_unstable();
        constraints.push((problem.kind(item), runs));
    }
    constraints.sort_unstable();
    constraints
}

fn forcing_marks(options: usize, subproblem: &Subproblem) -> Vec<u64> {
    let mut marks = vec![0; options];
    for (mark, forced) in [(1, &subproblem.included), (2, &subproblem.excluded)] {
        for option in forced.iter().filter(|it| it.index() < options) {
            marks[option.index()] |= mark;
        }
    }
    marks
}

/// The problem as written, labelled with kinds, colours, costs and forced options. The lowest bit of
/// each option's label is left free.
pub(super) fn labelled_graph(search: &Search) -> Graph {
    let problem = search.problem;
    let mut instance = Instance::verbatim(problem).with_costs(|option| problem.cost_units(option));
    // No primary item has these bounds.
    let secondary = problem.items().filter(|&item| !problem.kind(item).is_primary());
    for item in secondary {
        instance.bounds[item.index()] = Bounds { min: u32::MAX, max: 0 }
    }
    let mut graph = Graph::of(&instance);
    let marks = forcing_marks(graph.options, &search.subproblem);
    for option in problem.options() {
        graph.edge_labels[option.index()] |= marks[option.index()] << 1;
        for (place, (_, colour)) in problem.entries(option).enumerate() {
            if let Some(colour) = colour {
                let point = graph.edge(option.index())[place];
                graph.point_labels[point as usize] = u64::MAX << 32 | (colour.index() as u64 + 1);
            }
        }
    }
    graph
}

impl Search<'_> {
    /// The permutations of items and options that keep incidence, kinds, bounds, colours, costs and the
    /// forced options.
    pub fn automorphisms(&self) -> Result<Group, Stop> {
        let limits = Limits::start(&self.settings);
        let mut meter = limits.meter();
        let graph = labelled_graph(self);
        let (found, ending) = Finder::new(&graph, &mut meter).find(None);
        ending?;
        let options = graph.options;
        let entries = limits.room(4 * FEW_ENTRIES.min(FEW_ELEMENTS * options), 2) / 4;
        let limit = (entries / options.max(1)).max(64);
        let moving: Vec<&Permutation> = found.generators.iter().filter(|it| !it.moved().is_empty()).collect();
        let dense = |generator: &&Permutation| (0..options as u32).map(|it| generator.apply(it)).collect();
        let listed = match moving.len() {
            0..64 => Listed::new(moving.iter().map(dense).collect(), options, limit, &mut meter)?,
            _ => None,
        };
        let order = product(found.factors.into_iter().map(BigUint::from).collect(), &mut meter)?;
        Ok(Group { order, options, listed })
    }
}
