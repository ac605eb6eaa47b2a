//! Two to four strong links on one digit, whose ends may be several cells: skyscrapers, kites and their kin.

use super::deduction::{Deduction, Finds, Kind, Link, Reason};
use super::graph::Graph;
use super::matrix::{Item, Role};
use super::sets::{Bits, Table};
use super::work::{Halt, Work};

/// By the number of links, from two.
const PATTERNS: [Kind; 3] = [("turbot fish", 40), ("three strong links", 54), ("four strong links", 58)];

/// The strong links of each digit. End `e` and end `e ^ 1` together are the options of an item.
pub(super) struct Ends {
    /// The group and digit of each end, and its places.
    ends: Vec<(usize, u8, u64)>,
    members: Table,
    /// What conflicts with all the options of each end.
    excluded: Table,
    /// The ends that each end excludes, and where those of each start.
    next: Vec<usize>,
    starts: Vec<usize>,
}

/// The ways to cut an item's places in two, so that each part is one cell or lies within another group.
fn cuts(graph: &Graph, group: usize, places: u64, mut add: impl FnMut(u64)) {
    let crossings = &graph.marks.matrix.crossings;
    if places.count_ones() == 2 {
        return add(1 << places.trailing_zeros());
    }
    let first = crossings.partition_point(|crossing| crossing.base < group);
    let parts = crossings[first..].iter().take_while(|crossing| crossing.base == group);
    let parts = parts.map(|crossing| crossing.in_base & places).filter(|&part| part.count_ones() > 1);
    for part in parts.clone().filter(|&part| part != places) {
        let rest = places & !part;
        // Two parts that do not overlap would each find the other.
        let holds_rest = |other: u64| rest & !other == 0 && (other != rest || part < rest);
        if rest.is_power_of_two() || parts.clone().any(holds_rest) {
            add(part);
        }
    }
}

impl Ends {
    pub(super) fn new(graph: &Graph, work: &mut Work) -> Result<Self, Halt> {
        let matrix = graph.marks.matrix;
        let mut ends = Vec::new();
        for digit in matrix.all_digits() {
            for group in 0..matrix.full {
                let places = graph.marks.left(Item::Digit(group, digit));
                if places != 0 {
                    let add = |part: u64| ends.extend([part, places & !part].map(|end| (group, digit, end)));
                    cuts(graph, group, places, add);
                }
            }
        }
        work.hold(Table::bytes(2 * ends.len(), graph.len()))?;
        let mut members = graph.table(ends.len());
        let mut excluded = graph.table(ends.len());
        let mut firsts = Vec::with_capacity(ends.len());
        for (end, &(group, digit, places)) in ends.iter().enumerate() {
            let options =
                || matrix.options(Item::Digit(group, digit), places).map(|option| graph.number(option));
            for option in options() {
                members[end].put(option);
            }
            graph.exclude(options(), &mut excluded[end]);
            firsts.extend(options().next());
        }
        let mut next = Vec::new();
        let mut starts = vec![0];
        for of_digit in ends.chunk_by(|one, other| one.1 == other.1) {
            work.spend(2 * of_digit.len().pow(2))?;
            let range = starts.len() - 1..starts.len() - 1 + of_digit.len();
            for end in range.clone() {
                let excluded = &excluded[end];
                let follows =
                    |&other: &usize| excluded.has(firsts[other]) && members[other].is_within(excluded);
                next.extend(range.clone().filter(follows).filter(|&other| ends[other].0 != ends[end].0));
                starts.push(next.len());
            }
        }
        Ok(Self { ends, members, excluded, next, starts })
    }

    /// Offers each chain of `count` links whose two outer ends exclude the same option.
    pub(super) fn find(
        &self,
        graph: &Graph,
        count: usize,
        work: &mut Work,
        finds: &mut Finds,
    ) -> Result<(), Halt> {
        let mut path = Vec::with_capacity(count);
        for first in 0..self.ends.len() {
            path.push(first);
            let steps = self.extend(graph, &mut path, count, finds);
            path.pop();
            work.spend(8 * steps)?;
        }
        Ok(())
    }

    /// The path holds the end at which each link is entered. Returns the steps taken.
    fn extend(&self, graph: &Graph, path: &mut Vec<usize>, count: usize, finds: &mut Finds) -> usize {
        let last = path[path.len() - 1] ^ 1;
        let mut steps = 1;
        for &next in &self.next[self.starts[last]..self.starts[last + 1]] {
            steps += 1;
            let is_last = path.len() + 1 == count;
            if is_last && (next ^ 1 < path[0] || !self.excluded[path[0]].meets(&self.excluded[next ^ 1])) {
                continue;
            }
            let overlaps = |&end: &usize| {
                [end, end ^ 1].iter().any(|&end| {
                    [next, next ^ 1].iter().any(|&new| self.members[end].meets(&self.members[new]))
                })
            };
            if path.iter().any(overlaps) {
                continue;
            }
            path.push(next);
            if is_last {
                finds.offer(self.deduction(graph, path));
            } else {
                steps += self.extend(graph, path, count, finds);
            }
            path.pop();
        }
        steps
    }

    fn deduction(&self, graph: &Graph, path: &[usize]) -> Deduction {
        let link = |&end: &usize| Link {
            item: Item::Digit(self.ends[end].0, self.ends[end].1),
            off: graph.candidates(self.members[end].members()),
            on: graph.candidates(self.members[end ^ 1].members()),
        };
        let links: Vec<Link> = path.iter().map(link).collect();
        let is_outside = |&option: &usize| {
            path.iter().all(|&end| !self.members[end].has(option) && !self.members[end ^ 1].has(option))
        };
        let removed =
            self.excluded[path[0]].shared(&self.excluded[path[path.len() - 1] ^ 1]).filter(is_outside);
        let uses = |role| path.iter().any(|&end| graph.marks.matrix.roles[self.ends[end].0] == role);
        let is_grouped = links.iter().any(|link| link.off.len() + link.on.len() > 2);
        let is_crossed = uses(Role::Row) && uses(Role::Column);
        let (usual, tenths) = PATTERNS[path.len() - 2];
        let added = if is_grouped || uses(Role::Other) {
            3
        } else {
            u8::from(is_crossed) + u8::from(uses(Role::Region))
        };
        let name = match added {
            _ if path.len() > 2 => usual,
            0 => "skyscraper",
            1 if is_crossed => "two-string kite",
            3 if is_grouped => "grouped turbot fish",
            _ => usual,
        };
        let bases = links.iter().map(|link| link.item).collect();
        Deduction::new(
            (name, tenths + added),
            bases,
            graph.candidates(removed),
            Reason::Links { links, is_cycle: false },
        )
    }
}
