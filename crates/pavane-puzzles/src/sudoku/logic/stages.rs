//! The techniques, in the order in which Sudoku Explainer tries them.

use super::constrained::Constraints;
use super::deduction::Finds;
use super::dynamic::{Depth, dynamic};
use super::graph::Graph;
use super::links::Ends;
use super::marks::Marks;
use super::work::{Halt, Work};
use super::{chains, confined, constrained, singles, uniqueness, wings};
use crate::sudoku::Rating;

/// A number is the size of the pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    HiddenSingle,
    NakedSingle,
    Constraints(Constraints),
    DirectLocked,
    DirectHidden(usize),
    Locked,
    Naked(usize),
    Hidden(usize),
    Fish(usize),
    Exclusion,
    LockedInSets,
    Links(usize),
    Wing(usize),
    Loop,
    Grave,
    AlignedPair,
    Chains,
    Multiple,
    Dynamic(Depth),
}

/// Each with a rating, in tenths, below which neither it nor any later one finds anything.
pub(super) const STAGES: [(Stage, u8); 41] = [
    (Stage::HiddenSingle, 10),
    (Stage::Constraints(Constraints::NearlyFull), 15),
    (Stage::DirectLocked, 17),
    (Stage::DirectHidden(2), 20),
    (Stage::NakedSingle, 23),
    (Stage::Constraints(Constraints::Drawn), 24),
    (Stage::DirectHidden(3), 25),
    (Stage::Constraints(Constraints::ShortDerived), 25),
    (Stage::Locked, 26),
    (Stage::Exclusion, 29),
    (Stage::LockedInSets, 29),
    (Stage::Naked(2), 30),
    (Stage::Fish(2), 32),
    (Stage::Hidden(2), 34),
    (Stage::Constraints(Constraints::Derived), 35),
    (Stage::Naked(3), 36),
    (Stage::Fish(3), 38),
    (Stage::Hidden(3), 40),
    (Stage::Links(2), 40),
    (Stage::Wing(3), 42),
    (Stage::Loop, 45),
    (Stage::Naked(4), 50),
    (Stage::Fish(4), 52),
    (Stage::Hidden(4), 54),
    (Stage::Links(3), 54),
    (Stage::Wing(4), 55),
    (Stage::Grave, 56),
    (Stage::Links(4), 58),
    (Stage::Wing(5), 62),
    (Stage::AlignedPair, 62),
    (Stage::Wing(6), 65),
    (Stage::Chains, 65),
    (Stage::Wing(7), 75),
    (Stage::Dynamic(Depth::Nishio), 75),
    (Stage::Multiple, 80),
    (Stage::Dynamic(Depth::Plain), 85),
    (Stage::Dynamic(Depth::Plus), 90),
    (Stage::Dynamic(Depth::Chains), 95),
    (Stage::Dynamic(Depth::Multiple), 100),
    (Stage::Dynamic(Depth::Dynamic), 105),
    (Stage::Dynamic(Depth::Deepest), 105),
];

/// Whether some step may have this rating. Most tenths below 4.0 belong to no technique.
pub(in crate::sudoku) fn is_on_scale(rating: Rating) -> bool {
    const TOP: u8 = 130;
    matches!(rating.tenths(), 10 | 12 | 15 | 17 | 19 | 20 | 23..=26 | 28..=30 | 32 | 34..=36 | 38 | 40..=TOP)
}

/// One look at a grid. What several techniques need is built once, when the first asks.
pub(super) struct Scan<'a> {
    marks: &'a Marks<'a>,
    graph: Option<Graph<'a>>,
    ends: Option<Ends>,
}

impl<'a> Scan<'a> {
    pub(super) fn new(marks: &'a Marks<'a>) -> Self {
        Self { marks, graph: None, ends: None }
    }

    pub(super) fn run(&mut self, stage: Stage, work: &mut Work, finds: &mut Finds) -> Result<(), Halt> {
        let marks = self.marks;
        let matrix = marks.matrix;
        _ = match stage {
            Stage::HiddenSingle => singles::hidden(marks, finds),
            Stage::NakedSingle => singles::naked(marks, finds),
            Stage::Constraints(which) => return constrained::alone(marks, which, work, finds),
            Stage::DirectLocked => confined::locked(marks, true, finds),
            Stage::Locked => confined::locked(marks, false, finds),
            Stage::DirectHidden(size) => confined::hidden(marks, size, true, finds),
            Stage::Hidden(size) => confined::hidden(marks, size, false, finds),
            Stage::Naked(size) => confined::naked(marks, size, finds),
            Stage::Fish(size) => confined::fish(marks, size, finds),
            Stage::Exclusion if matrix.is_classic => return Ok(()),
            Stage::LockedInSets if matrix.constraints.is_empty() => return Ok(()),
            Stage::Grave if !matrix.has_only_groups => return Ok(()),
            _ => return self.run_on_graph(stage, work, finds),
        };
        work.charge(6 * matrix.groups.len() * matrix.side)
    }

    fn run_on_graph(&mut self, stage: Stage, work: &mut Work, finds: &mut Finds) -> Result<(), Halt> {
        work.spend(0)?;
        let graph = match &self.graph {
            Some(graph) => graph,
            None => self.graph.insert(Graph::new(self.marks, work)?),
        };
        match stage {
            Stage::Exclusion => _ = graph.exclusions(finds),
            Stage::LockedInSets => constrained::locked(graph, work, finds)?,
            Stage::Links(count) => {
                let ends = match &self.ends {
                    Some(ends) => ends,
                    None => self.ends.insert(Ends::new(graph, work)?),
                };
                ends.find(graph, count, work, finds)?;
            }
            Stage::Wing(size) => wings::wings(graph, size, work, finds)?,
            Stage::Loop => uniqueness::loops(graph, work, finds)?,
            Stage::Grave => uniqueness::grave(graph, finds),
            Stage::AlignedPair => _ = wings::aligned_pairs(graph, finds),
            Stage::Chains => chains::single(graph, work, finds)?,
            Stage::Multiple => chains::multiple(graph, work, finds)?,
            Stage::Dynamic(depth) => dynamic(graph, depth, work, finds)?,
            _ => unreachable!("the others need no graph"),
        }
        Ok(())
    }
}
