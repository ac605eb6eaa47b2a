//! One connected part of a problem, and the turns that threads take on it.

mod turns;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use parking_lot::Mutex;

use super::core_share::CoreRecord;
use super::effort::Effort;
use super::effort::Technique::{
    self, CheapTree, Cores, LinearTree, Local, Price, Region, RootDive, Sweep, Tables,
};
use super::tuning::{
    CHEAP_TREE_DELAY, DENSE_GRAPH, ENUMERATION_DELAY, MOST_ITEMS_TO_PRICE_BRIEFLY, MOST_PROGRAM_WORK,
    PROGRAM_WORK, SHORTEST_SLICE, SMALL,
};
use crate::LEAN;
use crate::decompose::CheapestByTree;
use crate::optimize::bound::lagrange::Volume;
use crate::optimize::cores::CoreSearch;
use crate::optimize::enumeration::Enumeration;
use crate::optimize::heuristics::bargains::bargains;
use crate::optimize::heuristics::greedy::greedy;
use crate::optimize::heuristics::local::LocalSearch;
use crate::optimize::heuristics::packing::pack;
use crate::optimize::incumbents::Incumbents;
use crate::optimize::lp::program::WarmStart;
use crate::optimize::matrix::Matrix;
use crate::optimize::partial::Partial;
use crate::optimize::plan::Keep;
use crate::optimize::sweep::CostSweep;
use crate::optimize::tree::explore::History;
use crate::optimize::tree::node::OpenNode;
use crate::optimize::tree::{bit_cover, bit_graph};
use crate::{Limits, Meter, Reservation, Stop};

pub(crate) struct ComponentSearch<'a> {
    pub matrix: &'a Matrix,
    pub incumbents: Incumbents<'a>,
    /// Locked before either of the others.
    pub effort: Mutex<Effort>,
    limits: &'a Limits,
    history: Mutex<History>,
    paused: Mutex<Paused<'a>>,
    /// For the open nodes and the sweep, as of the last turn.
    reservation: Mutex<Reservation<'a>>,
}

/// What the methods keep from turn to turn. A thread takes out what it works on.
#[derive(Default)]
struct Paused<'a> {
    /// How far the root's linear program has come. Its only cuts are clashes, so it suits any node.
    warm_start: Option<Arc<WarmStart>>,
    volume: Option<Volume>,
    /// Each with its core of options.
    locals: Vec<(Matrix, LocalSearch)>,
    cores: Vec<CoreSearch<'a>>,
    tables: Option<Box<CheapestByTree<'a>>>,
    sweep: Option<Box<CostSweep>>,
    enumeration: Option<Box<Enumeration>>,
    /// How many options of the best solution a region frees.
    region_size: f64,
}

impl<'a> ComponentSearch<'a> {
    /// `only` confines the search to one tree, and no heuristics, so that no solution is met twice.
    pub fn new(
        matrix: &'a Matrix,
        incumbents: Incumbents<'a>,
        only: Option<Technique>,
        limits: &'a Limits,
    ) -> Self {
        let mut effort = Effort::new(SHORTEST_SLICE.0 + SHORTEST_SLICE.1 * matrix.size());
        let is_covering = matrix.is_covering() && matrix.low.iter().all(|&low| low > 0);
        let keep = incumbents.plan.keep;
        let is_graph = keep == Keep::Cheapest && bit_graph::suits(matrix);
        effort.is_dense_graph = is_graph && matrix.item_count() >= DENSE_GRAPH * matrix.option_count();
        effort.has_bits = is_graph || bit_cover::suits(matrix);
        let has_knapsack = matrix.knapsack.is_some();
        let has_cheap_tree = !is_covering || effort.has_bits;
        effort.prices_first = has_knapsack && matrix.item_count() > MOST_ITEMS_TO_PRICE_BRIEFLY;
        if has_cheap_tree && only != Some(LinearTree) {
            effort.plant(CheapTree, [OpenNode::root(matrix.option_count())]);
        }
        if !has_cheap_tree || only != Some(CheapTree) {
            effort.plant(LinearTree, [OpenNode::root(matrix.option_count())]);
        }
        if only.is_none() {
            if matrix.size() > SMALL && !is_graph {
                effort.postpone(CheapTree, CHEAP_TREE_DELAY * matrix.size());
            }
            if effort.prices_first {
                effort.postpone(Region, CHEAP_TREE_DELAY * matrix.size());
            }
            for method in [Price, RootDive, Region] {
                effort.standing(method).enabled = true;
            }
            effort.standing(Local).enabled = is_covering;
            effort.standing(Cores).enabled = !LEAN && keep == Keep::Cheapest && !has_knapsack;
            effort.cores = CoreRecord::new(matrix);
            effort.standing(Tables).enabled = !LEAN && keep == Keep::Cheapest && !has_knapsack;
            effort.has_equal_costs = matrix.has_equal_costs();
            effort.program_work =
                (matrix.item_count() as u64).pow(2).saturating_mul(PROGRAM_WORK).min(MOST_PROGRAM_WORK);
            // A sweep adds options only where an item needs them.
            effort.standing(Sweep).enabled =
                !LEAN && !has_knapsack && (keep != Keep::Every || matrix.optional().is_empty());
            effort.standing(Technique::Enumeration).enabled =
                !has_knapsack && keep != Keep::Minimal && matrix.high.contains(&1);
            effort.postpone(Technique::Enumeration, ENUMERATION_DELAY * matrix.size());
        }
        Self {
            matrix,
            incumbents,
            effort: effort.into(),
            limits,
            history: Mutex::default(),
            paused: Mutex::default(),
            reservation: limits.empty_reservation().into(),
        }
    }

    /// Finds a first solution where that is easy.
    pub fn start(&self, meter: &mut Meter) {
        if !self.incumbents.is_streaming() {
            self.offer_greedy(None, meter);
        }
    }

    fn offer_greedy(&self, prices: Option<&[f64]>, meter: &mut Meter) {
        let matrix = self.matrix;
        let solution = if matrix.is_covering() {
            Some(greedy(matrix, prices.unwrap_or(&vec![0.0; matrix.item_count()]), meter))
        } else if matrix.knapsack.is_some() {
            bargains(Partial::new(matrix), &[], meter)
        } else {
            pack(matrix, prices, meter)
        };
        if let Some(solution) = solution {
            self.incumbents.offer(matrix, solution);
        }
    }

    /// No solution under the ceiling costs less, and whether all solutions of interest have been found.
    pub fn bound(&self) -> (u128, bool) {
        // In this order, since a node is released only after its solutions are offered.
        let open = self.effort.lock().bound();
        let cutoff = self.incumbents.cutoff();
        (open.min(cutoff).min(self.incumbents.cost().unwrap_or(u128::MAX)), open >= cutoff)
    }

    /// Runs the method whose turn it is. Gives `false` if other threads hold all the work.
    pub fn take_turn(&self, seed: u64, idle_threads: &AtomicUsize, meter: &mut Meter) -> Result<bool, Stop> {
        let cutoff = self.incumbents.cutoff();
        let cost = self.incumbents.cost();
        let mut effort = self.effort.lock();
        let Some((method, turn)) = effort.begin(cutoff, cost.is_some()) else { return Ok(false) };
        let node = if matches!(method, CheapTree | LinearTree) { effort.tree(method).claim() } else { None };
        drop(effort);
        let ending = match (method, node) {
            (tree, Some(node)) => self.grow(tree, &node, turn.slice, idle_threads, meter),
            (Price, _) => self.price(turn.slice, meter),
            (Local, _) => self.search_locally(turn.slice, seed, meter),
            (Cores, _) if !LEAN => self.seek_cores(turn.slice, seed, meter),
            (Tables, _) if !LEAN => self.tabulate(turn.slice, meter),
            (Sweep, _) if !LEAN => self.sweep(turn.slice, meter),
            (Technique::Enumeration, _) => self.enumerate(turn.slice, meter),
            (RootDive, _) => self.dive_from_root(turn.slice, meter),
            _ => self.solve_region(turn.slice, seed, meter),
        };
        let has_improved = self.incumbents.cost() != cost;
        self.effort.lock().end(turn, meter.work(), has_improved);
        self.account_for_memory().inspect_err(|&stop| meter.limits().halt(stop))?;
        ending.map(|()| true)
    }

    fn account_for_memory(&self) -> Result<(), Stop> {
        let (_, is_closed) = self.bound();
        if is_closed {
            *self.paused.lock() = Paused::default();
        }
        let nodes: usize = self.effort.lock().trees().map(|(_, tree)| tree.bytes()).sum();
        let states = self.paused.lock().sweep.as_ref().map_or(0, |sweep| sweep.bytes());
        if is_closed { Ok(()) } else { self.reservation.lock().resize(nodes + states) }
    }
}
