//! The state of a solver, which the other files of this folder work on.

use fastrand::Rng;

use super::analyse::Analysis;
use super::bounds::Bound;
use super::clauses::{Clauses, Watch};
use super::decide::Phases;
use super::heap::Heap;
use super::literal::Literal;
use super::restart::Schedule;
use super::sink::{Log, Meaning, Sink};
use super::table::Tables;
use super::trail::Trail;
use crate::core::lists::Lists;
use crate::{Limits, Reservation};

/// A constraint other than a clause that must hear when a literal comes to hold.
#[derive(Clone, Copy)]
pub(super) enum Hook {
    Group(u32),
    Bound { bound: u32, slot: u32 },
    Table { table: u32, probe: u32 },
}

/// How often each technique has done something.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Statistics {
    pub conflicts: u64,
    pub restarts: u64,
    pub reductions: u64,
    /// Reductions that the memory limit forced.
    pub squeezes: u64,
    /// Literals that left learnt clauses in these three ways.
    pub minimised: u64,
    pub shrunk: u64,
    pub vivified: u64,
    /// Reasons that were asked of bounds and of tables.
    pub bound_reasons: u64,
    pub table_reasons: u64,
    pub flips: u64,
}

pub(crate) struct Solver<'a> {
    pub(super) trail: Trail,
    /// How much of the trail the implications, the hooks and the watches have seen.
    pub(super) implied: usize,
    pub(super) hooked: usize,
    pub(super) watched: usize,
    /// These three are by literal, and are visited when it comes to hold.
    pub(super) implications: Vec<Vec<Literal>>,
    pub(super) watches: Vec<Vec<Watch>>,
    /// It ends at the last literal that has any.
    pub(super) hooks: Vec<Vec<Hook>>,
    /// Scratch for the watches whose clauses must be fetched, each with its false literal.
    pub(super) unblocked: Vec<(Watch, Literal)>,
    pub(super) clauses: Clauses,
    /// At most one literal of each holds.
    pub(super) groups: Lists<Literal>,
    pub(super) bounds: Vec<Bound>,
    pub(super) tables: Tables,
    /// The clauses that went with eliminated variables, each with the literal last that can make it true.
    pub(super) eliminated: Lists<Literal>,
    /// The first level decides all of these, in order.
    pub(super) assumptions: Vec<Literal>,
    /// Whether the constraints conflict with nothing assumed.
    pub(super) is_refuted: bool,
    pub(super) analysis: Analysis,
    pub(super) heap: Heap,
    pub(super) phases: Phases,
    pub(super) schedule: Schedule,
    pub(super) random: Rng,
    pub(super) log: Log<'a>,
    /// The bytes of all but the clauses, and what is drawn from the memory limit.
    pub(super) fixed_bytes: usize,
    pub(super) reserved: usize,
    pub(super) memory: Reservation<'a>,
    /// All work so far, and how much of it a meter has been told of.
    pub(super) work: u64,
    pub(super) billed: u64,
    pub statistics: Statistics,
}

impl<'a> Solver<'a> {
    pub fn new(limits: &'a Limits, seed: u64, sink: Option<&'a mut dyn Sink>) -> Self {
        Self {
            trail: Trail::default(),
            implied: 0,
            hooked: 0,
            watched: 0,
            unblocked: Vec::new(),
            implications: Vec::new(),
            watches: Vec::new(),
            hooks: Vec::new(),
            clauses: Clauses::default(),
            groups: Lists::default(),
            bounds: Vec::new(),
            tables: Tables::default(),
            eliminated: Lists::default(),
            assumptions: Vec::new(),
            is_refuted: false,
            analysis: Analysis::default(),
            heap: Heap::default(),
            phases: Phases::default(),
            schedule: Schedule::default(),
            random: Rng::with_seed(seed),
            log: Log { sink, meanings: Vec::new() },
            fixed_bytes: 0,
            reserved: 0,
            memory: limits.empty_reservation(),
            work: 0,
            billed: 0,
            statistics: Statistics::default(),
        }
    }

    pub fn variable_count(&self) -> usize {
        self.trail.facts.len()
    }

    /// Whether a literal holds in the solution that was just found.
    pub fn holds(&self, literal: Literal) -> bool {
        self.trail.value(literal) > 0
    }

    pub(super) fn is_clausal(&self) -> bool {
        self.groups.is_empty() && self.bounds.is_empty() && self.tables.is_empty()
    }

    pub(super) fn meaning(&self, variable: usize) -> Meaning {
        self.log.meanings[variable]
    }
}
