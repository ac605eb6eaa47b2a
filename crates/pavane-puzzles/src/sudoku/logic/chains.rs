//! Static chains: an option removes those that it conflicts with, and each of those leaves an item's other option.
//!
//! What every option implies within `k` such steps is one table, made from the table for `k - 1`. So all chains
//! are found at once, the shortest first.

use super::deduction::{Deduction, Finds, Inference, Kind, Link, Reason};
use super::graph::Graph;
use super::matrix::Item;
use super::sets::{Bits, Table};
use super::work::{Halt, Work};

/// Which links a chain may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Links {
    /// Those within one digit.
    X,
    /// Cells with two digits, each sharing a digit with the next.
    Y,
    All,
}

impl Links {
    fn chain(self) -> Option<Kind> {
        match self {
            Self::X => Some(("X-chain", 66)),
            Self::Y => None,
            Self::All => Some(("forcing chain", 70)),
        }
    }

    fn cycle(self) -> Kind {
        match self {
            Self::X => ("X-cycle", 65),
            Self::Y => ("Y-cycle", 65),
            Self::All => ("cycle", 70),
        }
    }

    pub(super) fn allows_item(self, item: Item) -> bool {
        self == Self::All || matches!(item, Item::Cell(_)) == (self == Self::Y)
    }

    pub(super) fn allows_conflict(self, graph: &Graph, one: usize, other: usize) -> bool {
        self == Self::All || graph.options[one].digit == graph.options[other].digit
    }
}

/// An item with two options: `off` goes, which leaves `on`.
#[derive(Clone, Copy)]
struct Strong {
    item: usize,
    off: usize,
    on: usize,
}

/// That an option is chosen, or that it is not, as `2 * option + is_on`.
pub(super) type Literal = usize;

pub(super) fn literal(option: usize, is_on: bool) -> Literal {
    2 * option + usize::from(is_on)
}

pub(super) fn parts(literal: Literal) -> (usize, bool) {
    (literal / 2, literal % 2 == 1)
}

/// The name and rating of a chain from each option of an item.
pub(super) fn forcing_name(item: Item) -> &'static str {
    if matches!(item, Item::Cell(_)) { "cell forcing chains" } else { "region forcing chains" }
}

const MULTIPLE: u8 = 80;

struct Reach<'a> {
    graph: &'a Graph<'a>,
    links: Links,
    strong: Vec<Strong>,
    /// The options that each option implies in one step.
    implied: Table,
    steps: Vec<(u32, u32)>,
    /// For each number of steps: in row `literal(a, true)` the options that `a` chooses, and in row
    /// `literal(a, false)` those that it removes.
    levels: Vec<Table>,
}

impl<'a> Reach<'a> {
    fn new(graph: &'a Graph<'a>, links: Links) -> Self {
        let mut strong = Vec::new();
        for item in (0..graph.items.len()).filter(|&item| links.allows_item(graph.items[item])) {
            if let &[one, other] = graph.members(item) {
                strong.extend([Strong { item, off: one, on: other }, Strong { item, off: other, on: one }]);
            }
        }
        let mut implied = graph.table(graph.len());
        let mut steps = Vec::new();
        for link in &strong {
            for from in graph.conflicts[link.off].members() {
                if from != link.on
                    && links.allows_conflict(graph, from, link.off)
                    && !implied[from].has(link.on)
                {
                    implied[from].put(link.on);
                    steps.push((from as u32, link.on as u32));
                }
            }
        }
        let mut first = graph.table(2 * graph.len());
        for option in 0..graph.len() {
            first[literal(option, false)].copy_from_slice(&graph.conflicts[option]);
            first[literal(option, true)].put(option);
        }
        Self { graph, links, strong, implied, steps, levels: vec![first] }
    }

    fn last(&self) -> &Table {
        &self.levels[self.levels.len() - 1]
    }

    /// Goes one step further, and says whether that reached anything new.
    fn deepen(&mut self, work: &mut Work) -> Result<bool, Halt> {
        let count = self.graph.len();
        work.hold(Table::bytes(2 * count * (self.levels.len() + 1), count))?;
        work.spend(Table::bytes(self.steps.len() + count, count) / 4)?;
        let last = self.last();
        let mut next = last.clone();
        for &(from, to) in &self.steps {
            for is_on in [false, true] {
                next[literal(from as usize, is_on)].unite(&last[literal(to as usize, is_on)]);
            }
        }
        let is_new = next != *last;
        if is_new {
            self.levels.push(next);
        }
        Ok(is_new)
    }

    /// The fewest steps from an option to a literal that it reaches.
    fn distance(&self, from: usize, target: Literal) -> usize {
        let (option, is_on) = parts(target);
        self.levels.partition_point(|level| !level[literal(from, is_on)].has(option))
    }

    /// The strong links of a shortest way there.
    fn path(&self, mut from: usize, target: Literal) -> Vec<Strong> {
        let graph = self.graph;
        let (option, is_on) = parts(target);
        let mut path = Vec::new();
        for level in self.levels[..self.distance(from, target)].iter().rev() {
            let nearer = self.implied[from].members().filter(|&next| level[literal(next, is_on)].has(option));
            let mut links = nearer.flat_map(|on| {
                graph
                    .items_of(on)
                    .filter_map(move |item| Some(Strong { item, off: graph.partner(item, on)?, on }))
            });
            let is_step = |link: &Strong| {
                self.links.allows_item(graph.items[link.item])
                    && self.links.allows_conflict(graph, from, link.off)
                    && graph.conflicts[from].has(link.off)
            };
            let link = links.find(is_step).expect("each level was made by such a step");
            path.push(link);
            from = link.on;
        }
        path
    }

    /// The chain that starts with a link and reaches a literal.
    fn chain(&self, first: Strong, target: Literal, kind: Kind, is_cycle: bool) -> Deduction {
        let graph = self.graph;
        let mut path = self.path(first.on, target);
        path.insert(0, first);
        // One of the two options at each gap between links is chosen. An open chain knows that of its ends alone.
        let gaps = (0..path.len()).map(|at| (path[at].on, path[(at + 1) % path.len()].off));
        let gaps = gaps.skip(if is_cycle { 0 } else { path.len() - 1 });
        let gaps = gaps.filter(|&(on, off)| !is_cycle || graph.options[on].cell != graph.options[off].cell);
        let mut removed =
            graph.candidates(gaps.flat_map(|(on, off)| graph.conflicts[on].shared(&graph.conflicts[off])));
        removed.sort_unstable();
        removed.dedup();
        let link = |link: &Strong| Link {
            item: graph.items[link.item],
            off: vec![graph.options[link.off]],
            on: vec![graph.options[link.on]],
        };
        let bases = path.iter().map(|link| graph.items[link.item]).collect();
        let reason = Reason::Links { links: path.iter().map(link).collect(), is_cycle };
        Deduction::new(kind, bases, removed, reason).of_length(2 * (path.len() as u32 + u32::from(!is_cycle)))
    }

    /// Offers the shortest chain or cycle, and says whether there is one.
    fn offer_shortest(&mut self, work: &mut Work, finds: &mut Finds) -> Result<bool, Halt> {
        let graph = self.graph;
        while self.deepen(work)? {
            let mut is_found = false;
            for &link in &self.strong {
                let excluded = &graph.conflicts[link.off];
                let Some(victim) = excluded.shared(&self.last()[literal(link.on, false)]).next() else {
                    continue;
                };
                let closes = |&end: &usize| {
                    graph.options[end].digit == graph.options[link.off].digit
                        && excluded.meets(&graph.conflicts[end])
                };
                if let Some(end) = excluded.shared(&self.last()[literal(link.on, true)]).find(closes) {
                    finds.offer(self.chain(link, literal(end, true), self.links.cycle(), true));
                    return Ok(true);
                }
                if let Some(kind) = self.links.chain() {
                    finds.offer(self.chain(link, literal(victim, false), kind, false));
                    is_found = true;
                }
            }
            if is_found {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds a shortest chain for every option that has one.
    fn add_all(&mut self, work: &mut Work, finds: &mut Finds) -> Result<(), Halt> {
        let graph = self.graph;
        let kind = self.links.chain().unwrap_or(self.links.cycle());
        let mut is_removed = vec![false; graph.len()];
        while self.deepen(work)? {
            for &link in &self.strong {
                for victim in graph.conflicts[link.off].shared(&self.last()[literal(link.on, false)]) {
                    if !is_removed[victim] {
                        work.spend(1000)?;
                        let found = self.chain(link, literal(victim, false), kind, false);
                        for &option in &found.removed {
                            is_removed[graph.number(option)] = true;
                        }
                        finds.list.push(found);
                    }
                }
            }
        }
        Ok(())
    }

    /// The chains from each option of an item to a literal.
    fn branches(&self, item: usize, target: Literal, length: u32) -> Deduction {
        let graph = self.graph;
        let (option, is_on) = parts(target);
        let mut bases = vec![graph.items[item]];
        let branch = |&start: &usize| {
            let path = self.path(start, target);
            bases.extend(path.iter().map(|link| graph.items[link.item]));
            let steps = path.iter().flat_map(|link| [(link.off, false), (link.on, true)]);
            let mut after = None;
            let inference = |(option, is_on): (usize, bool)| {
                let option = graph.options[option];
                Inference { option, is_on, after: after.replace(option), technique: None }
            };
            [(start, true)]
                .into_iter()
                .chain(steps)
                .chain((!is_on).then_some((option, false)))
                .map(inference)
                .collect()
        };
        let branches = graph.members(item).iter().map(branch).collect();
        let reason = Reason::Forcing { item: Some(graph.items[item]), branches };
        conclude(graph, (forcing_name(graph.items[item]), MULTIPLE), bases, target, reason).of_length(length)
    }
}

/// The deduction of a literal.
pub(super) fn conclude(
    graph: &Graph,
    kind: Kind,
    bases: Vec<Item>,
    target: Literal,
    reason: Reason,
) -> Deduction {
    let (option, is_on) = parts(target);
    let found = Deduction::new(kind, bases, vec![graph.options[option]], reason);
    if is_on { found.placing(graph.options[option]) } else { found }
}

/// Chains that start from one strong link.
pub(super) fn single(graph: &Graph, work: &mut Work, finds: &mut Finds) -> Result<(), Halt> {
    work.spend(40 * graph.len())?;
    let mut reach = Reach::new(graph, Links::All);
    if finds.wants_all {
        return reach.add_all(work, finds);
    }
    if reach.offer_shortest(work, finds)? {
        for links in [Links::X, Links::Y] {
            Reach::new(graph, links).offer_shortest(work, finds)?;
        }
    }
    Ok(())
}

/// Chains from every option of an item that has three or more, to the same end.
pub(super) fn multiple(graph: &Graph, work: &mut Work, finds: &mut Finds) -> Result<(), Halt> {
    work.spend(40 * graph.len())?;
    let mut reach = Reach::new(graph, Links::All);
    while reach.deepen(work)? {}
    let mut shortest = Shortest::new(graph, finds);
    let mut common = graph.table(1);
    for item in (0..graph.items.len()).filter(|&item| graph.members(item).len() > 2) {
        let starts = graph.members(item);
        for is_on in [true, false] {
            common[0].copy_from_slice(&reach.last()[literal(starts[0], is_on)]);
            for &start in &starts[1..] {
                common[0].intersect(&reach.last()[literal(start, is_on)]);
            }
            for target in common[0].members().map(|option| literal(option, is_on)) {
                work.spend(20 * starts.len())?;
                let statements = |&start: &usize| 2 * reach.distance(start, target) + 2 - usize::from(is_on);
                shortest.offer(target, starts.iter().map(statements).sum::<usize>() as u32, item);
            }
        }
    }
    finds.list.extend(shortest.sorted().map(|(length, target, item)| reach.branches(item, target, length)));
    Ok(())
}

/// The shortest proof so far of each literal, or of any if only one is wanted.
pub(super) struct Shortest<T>(Vec<Option<(u32, Literal, T)>>);

impl<T: Copy> Shortest<T> {
    pub(super) fn new(graph: &Graph, finds: &Finds) -> Self {
        Self(vec![None; if finds.wants_all { 2 * graph.len() } else { 1 }])
    }

    pub(super) fn would_take(&self, target: Literal, length: u32) -> bool {
        self.0[target.min(self.0.len() - 1)].is_none_or(|best| length < best.0)
    }

    pub(super) fn offer(&mut self, target: Literal, length: u32, proof: T) {
        if self.would_take(target, length) {
            let slot = target.min(self.0.len() - 1);
            self.0[slot] = Some((length, target, proof));
        }
    }

    pub(super) fn sorted(self) -> impl Iterator<Item = (u32, Literal, T)> {
        let mut proofs: Vec<_> = self.0.into_iter().flatten().collect();
        proofs.sort_by_key(|proof| proof.0);
        proofs.into_iter()
    }
}
