//! Dynamic chains, in which each statement may rest on all before it.
//!
//! An option goes if assuming it ends in a contradiction, and a statement holds if every option of an item leads
//! to it. Other techniques, chains among them, may be nested within an assumption.

use super::chains::{Links, Literal, Shortest, conclude, literal, parts};
use super::constrained::Constraints;
use super::deduction::{Deduction, Finds, Inference, Kind, Reason};
use super::graph::Graph;
use super::stages::Stage;
use super::trace::{Cause, Trace, Tracer};
use super::work::{Halt, Work};

/// What an assumption may use besides singles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// Nothing, and only the hidden singles of its own digit.
    Nishio,
    /// Nothing but the drawn constraints and short sums.
    Plain,
    /// Locked candidates, pairs, X-wings and all constraints.
    Plus,
    /// Those, and static chains.
    Chains,
    /// Those, and multiple chains.
    Multiple,
    /// Those of `Plus`, and plain dynamic chains.
    Dynamic,
    /// The same, with dynamic chains that have nested ones.
    Deepest,
}

impl Depth {
    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Nishio => ("Nishio", 75),
            Self::Plain => ("dynamic forcing chains", 85),
            Self::Plus => ("dynamic forcing chains plus", 90),
            Self::Chains => ("nested forcing chains", 95),
            Self::Multiple => ("nested multiple chains", 100),
            Self::Dynamic | Self::Deepest => ("nested dynamic chains", 105),
        }
    }

    fn stages(self, has_constraints: bool) -> Vec<Stage> {
        let mut stages = Vec::new();
        if has_constraints && self != Self::Nishio {
            stages.extend([Constraints::Drawn, Constraints::ShortDerived].map(Stage::Constraints));
        }
        if !matches!(self, Self::Nishio | Self::Plain) {
            stages.extend([
                Stage::Locked,
                Stage::Hidden(2),
                Stage::Naked(2),
                Stage::Fish(2),
                Stage::Exclusion,
                Stage::LockedInSets,
                Stage::Constraints(Constraints::Derived),
            ]);
        }
        stages.extend_from_slice(match self {
            Self::Nishio | Self::Plain | Self::Plus => &[],
            Self::Chains => &[Stage::Chains],
            Self::Multiple => &[Stage::Chains, Stage::Multiple],
            Self::Dynamic => &[Stage::Dynamic(Self::Plain)],
            Self::Deepest => &[Stage::Dynamic(Self::Plain), Stage::Dynamic(Self::Plus)],
        });
        stages
    }
}

/// Where a literal's proof starts.
#[derive(Clone, Copy)]
enum Source {
    /// At the option that contradicts itself.
    Option(usize),
    /// At each option of the item with this index.
    Item(usize),
}

struct Prover<'a> {
    graph: &'a Graph<'a>,
    traces: Vec<Trace>,
    is_needed: Vec<bool>,
    proof: Vec<usize>,
    nested: Vec<u32>,
}

impl Prover<'_> {
    /// The statements that a proof ends in, each with the option whose trace holds it.
    fn ends(&self, source: Source, target: Literal) -> Vec<(usize, usize)> {
        match source {
            Source::Option(option) => {
                let trace = &self.traces[option];
                trace
                    .contradicted
                    .into_iter()
                    .chain([trace.statements.len() - 1])
                    .map(|end| (option, end))
                    .collect()
            }
            Source::Item(item) => self
                .graph
                .members(item)
                .iter()
                .map(|&option| (option, self.traces[option].find(target)))
                .collect(),
        }
    }

    /// The statements of all branches. A nested chain counts once in a trace, however often it is used.
    fn length(&mut self, source: Source, target: Literal) -> u32 {
        let mut length = 0;
        for ends in self.ends(source, target).chunk_by(|one, other| one.0 == other.0) {
            let trace = &self.traces[ends[0].0];
            self.nested.clear();
            for &(_, end) in ends {
                trace.prove(end, &mut self.is_needed, &mut self.proof);
                length += self.proof.len() as u32;
                if !trace.nested.is_empty() {
                    self.nested.extend(self.proof.iter().filter_map(|&statement| {
                        match trace.statements[statement].cause {
                            Cause::Nested(index) => Some(index),
                            _ => None,
                        }
                    }));
                }
            }
            self.nested.sort_unstable();
            self.nested.dedup();
            length += self.nested.iter().map(|&index| trace.nested[index as usize].length).sum::<u32>();
        }
        length
    }

    fn deduction(&mut self, kind: Kind, source: Source, target: Literal) -> Deduction {
        let graph = self.graph;
        let item = if let Source::Item(item) = source { Some(graph.items[item]) } else { None };
        let mut bases = Vec::from_iter(item);
        let mut branches = Vec::new();
        for ends in self.ends(source, target).chunk_by(|one, other| one.0 == other.0) {
            let trace = &self.traces[ends[0].0];
            let mut statements = Vec::new();
            for &(_, end) in ends {
                trace.prove(end, &mut self.is_needed, &mut self.proof);
                statements.extend_from_slice(&self.proof);
            }
            statements.sort_unstable();
            statements.dedup();
            let stated = |statement: usize| parts(trace.statements[statement].literal as usize);
            let inference = |statement: usize| {
                let mut technique = None;
                match trace.statements[statement].cause {
                    Cause::Plain => {}
                    Cause::Last(item) => bases.push(graph.items[item as usize]),
                    Cause::Nested(index) => {
                        bases.extend_from_slice(&trace.nested[index as usize].bases);
                        technique = Some(trace.nested[index as usize].technique);
                    }
                }
                let (option, is_on) = stated(statement);
                let after = trace.grounds(statement).max().map(|ground| graph.options[stated(ground).0]);
                Inference { option: graph.options[option], is_on, after, technique }
            };
            branches.push(statements.into_iter().map(inference).collect());
        }
        conclude(graph, kind, bases, target, Reason::Forcing { item, branches })
    }
}

pub(super) fn dynamic(graph: &Graph, depth: Depth, work: &mut Work, finds: &mut Finds) -> Result<(), Halt> {
    let stages = depth.stages(!graph.marks.matrix.constraints.is_empty());
    let links = if depth == Depth::Nishio { Links::X } else { Links::All };
    let mut tracer = Tracer::new(graph, links, &stages);
    let mut shortest = Shortest::new(graph, finds);
    let mut prover =
        Prover { graph, traces: Vec::new(), is_needed: Vec::new(), proof: Vec::new(), nested: Vec::new() };
    let mut bytes = 0;
    for option in 0..graph.len() {
        let trace = tracer.follow(option, work)?;
        bytes += trace.bytes();
        work.hold(bytes)?;
        let is_absurd = trace.contradicted.is_some();
        prover.traces.push(trace);
        if is_absurd {
            let target = literal(option, false);
            shortest.offer(target, prover.length(Source::Option(option), target), Source::Option(option));
        }
    }
    // For each literal, how many branches of the item reach it, and a lower bound on their length.
    let mut reached = vec![(0, 0); 2 * graph.len()];
    let mut common = Vec::new();
    for item in (0..graph.items.len()).filter(|_| depth != Depth::Nishio) {
        let starts = graph.members(item);
        let first = &prover.traces[starts[0]].statements;
        for (branch, &start) in (0..).zip(starts) {
            let statements = &prover.traces[start].statements;
            work.spend(2 * statements.len())?;
            for statement in statements {
                let (count, least) = &mut reached[statement.literal as usize];
                if *count == branch {
                    *count += 1;
                    *least += statement.depth;
                }
            }
        }
        for target in first.iter().map(|statement| statement.literal as usize) {
            let (count, least) = std::mem::take(&mut reached[target]);
            if count == starts.len() {
                common.push((target, least));
            }
        }
        for (target, least) in common.drain(..) {
            if shortest.would_take(target, least) {
                let length = prover.length(Source::Item(item), target);
                work.spend(200 + 10 * length as usize)?;
                shortest.offer(target, length, Source::Item(item));
            }
        }
    }
    for (length, target, source) in shortest.sorted() {
        work.spend(1000)?;
        finds.list.push(prover.deduction(depth.kind(), source, target).of_length(length));
    }
    Ok(())
}
