//! All that follows from assuming one option, with the grounds for each statement.

use super::chains::{Links, Literal, literal, parts};
use super::deduction::{Deduction, Finds};
use super::graph::Graph;
use super::marks::Marks;
use super::matrix::Item;
use super::sets::Bits;
use super::stages::{Scan, Stage};
use super::work::{Halt, Work};

const UNKNOWN: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) enum Cause {
    /// It is assumed, or its ground conflicts with it.
    Plain,
    /// It is the last option of the item at this index.
    Last(u32),
    /// The nested deduction at this index removes it.
    Nested(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Statement {
    pub(super) literal: u32,
    pub(super) cause: Cause,
    /// Where its grounds start and end.
    grounds: (u32, u32),
    /// A lower bound on the length of its proof.
    pub(super) depth: u32,
}

/// Statements in the order of their finding, so each comes after its grounds.
#[derive(Default)]
pub(super) struct Trace {
    pub(super) statements: Vec<Statement>,
    grounds: Vec<u32>,
    pub(super) nested: Vec<Deduction>,
    /// The earlier statement that the last one contradicts, if it does.
    pub(super) contradicted: Option<usize>,
}

impl Trace {
    pub(super) fn grounds(&self, statement: usize) -> impl Iterator<Item = usize> {
        let (start, end) = self.statements[statement].grounds;
        self.grounds[start as usize..end as usize].iter().map(|&ground| ground as usize)
    }

    pub(super) fn find(&self, literal: Literal) -> usize {
        let place = self.statements.iter().position(|statement| statement.literal as usize == literal);
        place.expect("the trace reached it")
    }

    /// Makes `proof` a statement and all that it rests on.
    pub(super) fn prove(&self, statement: usize, is_needed: &mut Vec<bool>, proof: &mut Vec<usize>) {
        is_needed.resize(is_needed.len().max(self.statements.len()), false);
        proof.clear();
        proof.push(statement);
        let mut done = 0;
        while let Some(&next) = proof.get(done) {
            done += 1;
            proof.extend(
                self.grounds(next).filter(|&ground| !std::mem::replace(&mut is_needed[ground], true)),
            );
        }
        for &statement in &*proof {
            is_needed[statement] = false;
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.statements[..]) + size_of_val(&self.grounds[..]) + 1000 * self.nested.len()
    }
}

/// Follows assumptions, one after another.
pub(super) struct Tracer<'a> {
    graph: &'a Graph<'a>,
    links: Links,
    /// The techniques to try, in order, whenever singles run out.
    stages: &'a [Stage],
    /// For each item, how many options it has left, and the exclusive or of their numbers.
    at_start: Vec<(u32, u32)>,
    left: Vec<(u32, u32)>,
    /// Each literal's place in the trace.
    places: Vec<u32>,
    /// The statements that choose options, and those that remove them.
    queues: [Vec<u32>; 2],
    trace: Trace,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(graph: &'a Graph<'a>, links: Links, stages: &'a [Stage]) -> Self {
        let of_item = |item| {
            graph.members(item).iter().fold((0, 0), |(count, all), &option| (count + 1, all ^ option as u32))
        };
        let at_start: Vec<_> = (0..graph.items.len()).map(of_item).collect();
        let places = vec![UNKNOWN; 2 * graph.len()];
        Self {
            graph,
            links,
            stages,
            left: at_start.clone(),
            at_start,
            places,
            queues: Default::default(),
            trace: Trace::default(),
        }
    }

    /// Adds a statement on the grounds that were pushed from `start` on, unless it is known.
    #[inline]
    fn state(&mut self, literal: Literal, cause: Cause, start: usize) {
        let trace = &mut self.trace;
        if self.places[literal] != UNKNOWN || trace.contradicted.is_some() {
            return;
        }
        let grounds = &trace.grounds[start..];
        let deepest =
            grounds.iter().map(|&ground| trace.statements[ground as usize].depth).max().unwrap_or(0);
        let depth = deepest + 1;
        self.places[literal] = trace.statements.len() as u32;
        self.queues[literal % 2].push(self.places[literal]);
        let grounds = (start as u32, trace.grounds.len() as u32);
        trace.statements.push(Statement { literal: literal as u32, cause, grounds, depth });
        if self.places[literal ^ 1] != UNKNOWN {
            trace.contradicted = Some(self.places[literal ^ 1] as usize);
        }
    }

    pub(super) fn follow(&mut self, assumed: usize, work: &mut Work) -> Result<Trace, Halt> {
        self.left.copy_from_slice(&self.at_start);
        for queue in &mut self.queues {
            queue.clear();
        }
        self.trace.statements.reserve(64);
        self.trace.grounds.reserve(64);
        self.state(literal(assumed, true), Cause::Plain, 0);
        let mut done = [0, 0];
        let mut marks: Option<Marks> = None;
        let mut shown = 0;
        while self.trace.contradicted.is_none() {
            if let Some(&chosen) = self.queues[1].get(done[1]) {
                done[1] += 1;
                self.choose(chosen);
            } else if let Some(&removed) = self.queues[0].get(done[0]) {
                done[0] += 1;
                self.remove(removed);
            } else if self.stages.is_empty() || shown == self.trace.statements.len() {
                break;
            } else {
                let marks = marks.get_or_insert_with(|| self.graph.marks.clone());
                for statement in &self.trace.statements[shown..] {
                    let (option, is_on) = parts(statement.literal as usize);
                    if is_on {
                        marks.fill(self.graph.options[option])
                    } else {
                        marks.remove(self.graph.options[option])
                    }
                }
                shown = self.trace.statements.len();
                self.nest(marks, work)?;
            }
        }
        for statement in &self.trace.statements {
            self.places[statement.literal as usize] = UNKNOWN;
        }
        work.spend(25 * self.trace.statements.len() + self.left.len())?;
        Ok(std::mem::take(&mut self.trace))
    }

    fn choose(&mut self, statement: u32) {
        let graph = self.graph;
        let (chosen, _) = parts(self.trace.statements[statement as usize].literal as usize);
        let start = self.trace.grounds.len();
        self.trace.grounds.push(statement);
        for other in graph.conflicts[chosen].members() {
            if self.links.allows_conflict(graph, chosen, other) {
                self.state(literal(other, false), Cause::Plain, start);
            }
        }
    }

    fn remove(&mut self, statement: u32) {
        let graph = self.graph;
        let (removed, _) = parts(self.trace.statements[statement as usize].literal as usize);
        for item in graph.items_of(removed) {
            let (count, all) = &mut self.left[item];
            *count -= 1;
            *all ^= removed as u32;
            let last = *all as usize;
            if *count == 1
                && self.places[literal(last, true)] == UNKNOWN
                && self.links.allows_item(graph.items[item])
            {
                let start = self.trace.grounds.len();
                let others = graph.members(item).iter().filter(|&&other| other != last);
                self.trace.grounds.extend(others.map(|&other| self.places[literal(other, false)]));
                self.state(literal(last, true), Cause::Last(item as u32), start);
            }
        }
    }

    /// States all that the first fruitful technique finds in the grid as the trace has left it.
    fn nest(&mut self, marks: &Marks, work: &mut Work) -> Result<(), Halt> {
        let graph = self.graph;
        let known = self.trace.statements.len();
        let mut scan = Scan::new(marks);
        for &stage in self.stages {
            let mut finds = Finds::new(true);
            scan.run(stage, work, &mut finds)?;
            for found in finds.list {
                let start = self.trace.grounds.len();
                let options = found.bases.iter().flat_map(|&item| graph.marks.options(item));
                let gone = options.filter(|&option| !marks.has(option));
                let grounds = gone.map(|option| self.places[literal(graph.number(option), false)]);
                self.trace.grounds.extend(grounds.filter(|&place| place != UNKNOWN));
                // What needs no assumption is left to the technique itself.
                if self.trace.grounds.len() == start {
                    continue;
                }
                let rivals = found.placed.into_iter().flat_map(|placed| {
                    marks.options(Item::Cell(placed.cell)).filter(move |&rival| rival != placed)
                });
                let before = self.trace.statements.len();
                let cause = Cause::Nested(self.trace.nested.len() as u32);
                for option in
                    found.removed.iter().copied().chain(rivals).filter(|&option| graph.marks.has(option))
                {
                    self.state(literal(graph.number(option), false), cause, start);
                }
                if self.trace.statements.len() > before {
                    self.trace.nested.push(found);
                } else {
                    self.trace.grounds.truncate(start);
                }
            }
            if self.trace.statements.len() > known {
                break;
            }
        }
        Ok(())
    }
}
