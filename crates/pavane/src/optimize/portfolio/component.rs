//! One connected part of a problem, and the turns that threads take on it.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use fastrand::Rng;
use parking_lot::Mutex;

use super::core_share::CoreRecord;
use super::effort::Effort;
use super::effort::Technique::{
    self, CheapTree, Cores, LinearTree, Local, Price, Region, RootDive, Sweep, Tables,
};
use super::frontier::{Discard, Requeue};
use super::tuning::{
    CHEAP_TREE_DELAY, COVERING_STEPS, DENSE_GRAPH, ENUMERATION_DELAY, FIRST_PRICING_WORK, HOPELESS_TABLES,
    LARGEST_REGION, MOST_ITEMS_TO_PRICE_BRIEFLY, MOST_PROGRAM_WORK, PARTITIONING_STEPS, PATIENCE,
    PROGRAM_WORK, REGION_GROWTH, REGION_SHRINKAGE, REGIONS_PER_SLICE, SEEKING_PATIENCE, SHORTEST_SLICE,
    SMALL, SMALLEST_REGION, SWEEP_SLICES,
};
use crate::core::scheduler::{Method, Status};
use crate::decompose::CheapestByTree;
use crate::optimize::bound::exact::ExactBound;
use crate::optimize::bound::lagrange::Volume;
use crate::optimize::context::Context;
use crate::optimize::cores::CoreSearch;
use crate::optimize::enumeration::Enumeration;
use crate::optimize::heuristics::bargains::bargains;
use crate::optimize::heuristics::greedy::greedy;
use crate::optimize::heuristics::local::LocalSearch;
use crate::optimize::heuristics::packing::pack;
use crate::optimize::heuristics::region::outside_region;
use crate::optimize::incumbents::Incumbents;
use crate::optimize::lp::program::WarmStart;
use crate::optimize::matrix::Matrix;
use crate::optimize::memory::{fits, room};
use crate::optimize::partial::Partial;
use crate::optimize::plan::Keep;
use crate::optimize::sweep::CostSweep;
use crate::optimize::tree::dive::DiveBudget;
use crate::optimize::tree::explore::{Explorer, History};
use crate::optimize::tree::linear::Aim;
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
    /// How far the root's linear program has come. It has no cuts, so it suits any node.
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
            effort.standing(Cores).enabled = keep == Keep::Cheapest && !has_knapsack;
            effort.cores = CoreRecord::new(matrix);
            effort.standing(Tables).enabled = keep == Keep::Cheapest && !has_knapsack;
            effort.has_equal_costs = matrix.has_equal_costs();
            effort.program_work =
                (matrix.item_count() as u64).pow(2).saturating_mul(PROGRAM_WORK).min(MOST_PROGRAM_WORK);
            // A sweep adds options only where an item needs them.
            effort.standing(Sweep).enabled =
                !has_knapsack && (keep != Keep::Every || matrix.optional().is_empty());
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
            (Cores, _) => self.seek_cores(turn.slice, seed, meter),
            (Tables, _) => self.tabulate(turn.slice, meter),
            (Sweep, _) => self.sweep(turn.slice, meter),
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

    fn explorer(&self) -> Explorer<'_, 'a> {
        let effort = self.effort.lock();
        Explorer {
            matrix: self.matrix,
            incumbents: &self.incumbents,
            history: &self.history,
            floor: effort.floor,
            spent: effort.scheduler.spent,
        }
    }

    fn prices(&self) -> Arc<Vec<f64>> {
        Arc::clone(&self.history.lock().prices)
    }

    fn root(&self) -> OpenNode {
        OpenNode {
            warm_start: self.paused.lock().warm_start.clone(),
            ..OpenNode::root(self.matrix.option_count())
        }
    }

    fn raise_floor(&self, bound: u128) {
        let mut effort = self.effort.lock();
        effort.floor = effort.floor.max(bound);
    }

    fn grow(
        &self,
        tree: Technique,
        node: &Arc<OpenNode>,
        slice: u64,
        idle_threads: &AtomicUsize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let frontier = Requeue {
            effort: &self.effort,
            tree,
            node,
            option_count: self.matrix.option_count(),
            idle_threads,
            limits: meter.limits(),
            warm_start: OnceCell::new(),
            is_unreduced: false.into(),
        };
        let aim = (tree == LinearTree).then_some(Aim::Prove);
        let dived =
            self.explorer().explore(node, aim, &frontier, DiveBudget { slice, patience: PATIENCE }, meter)?;
        let mut effort = self.effort.lock();
        if tree == LinearTree {
            effort.is_cutting = dived.is_cutting;
        }
        if let Some(searched) = dived.searched {
            effort.tree(tree).searched += searched;
            effort.tree(tree).release(node);
        }
        Ok(())
    }

    fn price(&self, slice: u64, meter: &mut Meter) -> Result<(), Stop> {
        let matrix = self.matrix;
        let first_steps = if matrix.has_no_clashes() { COVERING_STEPS } else { PARTITIONING_STEPS };
        let paused = self.paused.lock().volume.take();
        let (mut volume, steps) = match paused {
            Some(volume) => (volume, slice / matrix.size() + 5),
            None => (Volume::new(matrix, None, meter)?, first_steps.min(FIRST_PRICING_WORK / matrix.size())),
        };
        let ending = volume.improve(matrix, self.incumbents.cutoff() as f64, steps, meter);
        let prices = Arc::new(volume.prices());
        let mut exact = ExactBound::new(matrix);
        meter.charge(exact.evaluate(&Partial::new(matrix), prices.iter().copied()));
        self.raise_floor(exact.bound());
        ending?;
        let mut effort = self.effort.lock();
        if effort.standing(RootDive).enabled {
            self.history.lock().prices = Arc::clone(&prices);
        }
        // The simplex method does better, if it ends soon.
        effort.prices_first &= !volume.has_converged();
        effort.standing(Price).enabled = effort.prices_first;
        self.paused.lock().volume = Some(volume).filter(|volume| !volume.has_converged());
        drop(effort);
        if matrix.knapsack.is_none() && exact.bound() < self.incumbents.cutoff() {
            self.offer_greedy(Some(&prices), meter);
        }
        Ok(())
    }

    fn dive_from_root(&self, slice: u64, meter: &mut Meter) -> Result<(), Stop> {
        let frontier = Discard { warm_start: Some(OnceCell::new()), ..Discard::default() };
        let cutoff = self.incumbents.cutoff();
        let budget = DiveBudget { slice: slice.max(self.effort.lock().account(RootDive).spent), patience: 1 };
        let dived = self.explorer().explore(&self.root(), Some(Aim::Find(0)), &frontier, budget, meter);
        let is_exhausted = dived.as_ref().is_ok_and(|dived| dived.searched.is_some());
        self.raise_floor(if is_exhausted { u128::MAX } else { frontier.bound.get().min(cutoff) });
        let prices = dived?.prices;
        let mut effort = self.effort.lock();
        let mut paused = self.paused.lock();
        paused.warm_start = frontier.warm_start.and_then(OnceCell::into_inner).map(Arc::new);
        effort.standing(RootDive).enabled = prices.is_none();
        effort.standing(Price).enabled = prices.is_none() && paused.volume.is_some();
        if let Some(prices) = prices {
            self.history.lock().prices = Arc::new(prices);
            // Better prices choose a better core, but a search that has all options keeps its weights.
            paused.locals.retain(|(core, _)| core.option_count() == self.matrix.option_count());
            effort.tree(LinearTree).warm_root(paused.warm_start.clone());
        }
        Ok(())
    }

    fn seek_cores(&self, slice: u64, seed: u64, meter: &mut Meter) -> Result<(), Stop> {
        match self.advance_cores(slice, seed, meter) {
            Ok(cores) => self.paused.lock().cores.push(cores),
            Err(_) if meter.check().is_ok() => {
                // There was no room for this search.
                let mut effort = self.effort.lock();
                effort.cores.most_searches = effort.account(Cores).running - 1;
                effort.standing(Cores).enabled = effort.cores.most_searches > 0;
            }
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    fn advance_cores(&self, slice: u64, seed: u64, meter: &mut Meter) -> Result<CoreSearch<'a>, Stop> {
        let paused = self.paused.lock().cores.pop();
        let mut cores = paused.map_or_else(|| CoreSearch::new(self.matrix, seed, self.limits, meter), Ok)?;
        let before = cores.bound();
        let ending = cores.run(&self.incumbents, meter.work() + slice, meter);
        let record = &mut self.effort.lock().cores;
        record.first_bound.get_or_insert(before);
        record.bound = record.bound.max(cores.bound());
        ending.map(|()| cores)
    }

    fn tabulate(&self, slice: u64, meter: &mut Meter) -> Result<(), Stop> {
        let paused = self.paused.lock().tables.take();
        let Some(mut tables) = paused else {
            // The next turn cannot pause, so it must be earned first.
            let tables =
                CheapestByTree::new(self.matrix.instance.clone(), room(usize::MAX, self.limits), self.limits);
            self.effort.lock().table_set_up = tables.set_up();
            self.paused.lock().tables = Some(tables.into());
            return meter.spend(self.matrix.size());
        };
        let until = meter.work() + slice;
        let goes_on = loop {
            match tables.advance(meter, until) {
                Ok(Status::Found(solution)) => self.incumbents.offer(self.matrix, solution),
                Ok(Status::Paused) => break tables.forecast().is_none_or(|work| work < HOPELESS_TABLES),
                Ok(Status::Exhausted) => {
                    self.raise_floor(u128::MAX);
                    break false;
                }
                Ok(Status::Retired) | Err(_) => break false,
            }
        };
        let mut effort = self.effort.lock();
        effort.standing(Tables).enabled = goes_on;
        effort.table_set_up = tables.set_up();
        effort.table_forecast = tables.forecast();
        self.paused.lock().tables = goes_on.then_some(tables);
        meter.check()
    }

    fn sweep(&self, slice: u64, meter: &mut Meter) -> Result<(), Stop> {
        let mut sweep = self.paused.lock().sweep.take();
        if sweep.is_none() {
            sweep = CostSweep::new(self.matrix, self.incumbents.plan.wanted, meter)?.map(Box::new);
        }
        if let Some(sweep) = &mut sweep
            && let Some(bound) =
                sweep.run(self.matrix, &self.prices(), &self.incumbents, SWEEP_SLICES * slice, meter)?
        {
            self.effort.lock().sweep_bound = bound;
            self.raise_floor(bound);
        }
        sweep.take_if(|sweep| !fits(sweep.bytes(), meter.limits()));
        self.effort.lock().standing(Sweep).enabled = sweep.is_some();
        self.paused.lock().sweep = sweep;
        Ok(())
    }

    fn enumerate(&self, slice: u64, meter: &mut Meter) -> Result<(), Stop> {
        let paused = self.paused.lock().enumeration.take();
        let mut enumeration = paused.unwrap_or_else(|| Box::new(Enumeration::new(self.matrix, meter)));
        if enumeration.run(self.matrix, &self.incumbents, slice, meter)? {
            self.effort.lock().standing(Technique::Enumeration).enabled = false;
            self.raise_floor(u128::MAX);
        } else {
            self.effort.lock().enumeration_left = enumeration.share_left();
            self.paused.lock().enumeration = Some(enumeration);
        }
        Ok(())
    }

    fn search_locally(&self, slice: u64, seed: u64, meter: &mut Meter) -> Result<(), Stop> {
        let paused = self.paused.lock().locals.pop();
        let fresh =
            || LocalSearch::around(self.matrix, &self.incumbents.cheapest()?, &self.prices(), seed, meter);
        let Some((core, mut search)) = paused.or_else(fresh) else { return Ok(()) };
        search.run(&mut Context::new(self.matrix, &core, &self.incumbents, meter), slice)?;
        self.paused.lock().locals.push((core, search));
        Ok(())
    }

    /// Keeps most of the best solution and solves the rest again. Regions grow while they are solved in time.
    fn solve_region(&self, slice: u64, seed: u64, meter: &mut Meter) -> Result<(), Stop> {
        let frontier = Discard::default();
        let Some(mut solution) = self.incumbents.cheapest() else {
            // With nothing to keep, the region is everything, and each dive takes another way.
            let slice = slice.max(self.effort.lock().account(RootDive).spent / 2);
            let budget = DiveBudget { slice, patience: SEEKING_PATIENCE };
            self.explorer().explore(&self.root(), Some(Aim::Find(seed | 1)), &frontier, budget, meter)?;
            return Ok(());
        };
        solution.retain(|&option| !self.matrix.is_waiver(option));
        let size = self.paused.lock().region_size.max(SMALLEST_REGION + (solution.len() as f64).sqrt());
        let kept =
            outside_region(self.matrix, &self.prices(), &solution, size as usize, &mut Rng::with_seed(seed));
        let free = self.matrix.option_numbers().filter(|option| kept.binary_search(option).is_err());
        let node = OpenNode::new(kept.clone(), free, self.matrix.option_count());
        meter.charge(10 * self.matrix.option_count() as u64 + 2000 * size as u64);
        let budget = DiveBudget { slice: slice / REGIONS_PER_SLICE, patience: PATIENCE };
        let dived = self.explorer().explore(&node, Some(Aim::Find(0)), &frontier, budget, meter)?;
        let growth = if dived.searched.is_some() { REGION_GROWTH } else { REGION_SHRINKAGE };
        self.paused.lock().region_size = (size * growth).min(LARGEST_REGION * solution.len() as f64);
        Ok(())
    }
}
